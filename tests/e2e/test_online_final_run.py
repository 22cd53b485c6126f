"""Provisional grades, and the final run on one seed for the whole class."""
import statistics
import time
from datetime import datetime, timezone

import pytest
import test_online_course
from server import BOT, Server, problem_files, wait_for
from test_online_course import FUTURE, PAST

admin = test_online_course.admin

# The grade is the score of one game, so it is mostly luck.
LUCKY = problem_files(points="mean_score / 50", games=1, late=0)
PROBLEM = "/courses/default/problems/lucky"


@pytest.fixture
def course(admin):
    made = test_online_course.Course(admin)
    assert made.update(LUCKY)["live"]
    made.set(final_run=True)
    return made


def cell(student, course="/courses/default"):
    return student.get(course + "/gradebook")["students"][0]["grades"][0]


def final(student, course="/courses/default"):
    def look():
        found = cell(student, course)
        return not found["provisional"] and not found["pending"] and found

    return wait_for(look, "the final grade", 120)


def a_moment_ago():
    """A time after all submissions so far, and before the next. A due time includes its whole second."""
    second = int(time.time())
    wait_for(lambda: time.time() > second + 1, "the next second")
    return datetime.fromtimestamp(second, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def causes(student, submission):
    return [row["cause"] for row in student.get(f"/submissions/{submission}/results")["results"]]


class Worker:
    """Takes jobs as a remote worker does, and makes up their results."""

    def __init__(self, server):
        self.client = server.add_worker("w")

    def claim(self):
        return self.client.call("POST", "/jobs/claim", {"format": 2, "worker": "w"})["order"]

    def finish(self, order, grade):
        result = {"format": 1, "verdict": "AC", "kind": "play", "grade": grade, "seed": order["seed"],
                  "metrics": {"days_late": order["days_late"]}}
        self.client.call("POST", f"/jobs/{order['id']}/{order['lease']}/finish",
                         {"files": [], "result": result})


@pytest.mark.slow
def test_thirty_submissions_of_one_program_end_with_the_grade_of_one(course):
    """One program gets one grade on one seed, so the two are equal, and not only on average."""
    files = {"files": course.ann.upload({"main.py": BOT})}
    many = [course.ann.call("POST", course.problem + "/submissions", files)["id"] for _ in range(30)]
    course.bob.judged(course.problem)
    tries = [course.ann.await_state(f"/submissions/{one}", "done")["grade"] for one in many]
    before = cell(course.ann, course.path)
    assert before["provisional"] and before["grade"] == max(tries) > statistics.mean(tries)
    assert course.ann.get(course.problem)["provisional"]
    assert b"provisional" in course.teacher.send("GET", f"/submissions/{many[0]}/gradescope").body
    assert course.teacher.get(course.path + "/grades.csv").decode().count("quick: provisional") == 2
    sheet = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,10\nA,1,{course.ann.name},x,\n"
    note = course.teacher.call("POST", course.path + "/export?format=canvas", sheet)["notes"][-1]
    assert note.startswith("Provisional") and course.ann.name in note

    course.set(due_at=a_moment_ago())
    ann, bob = final(course.ann, course.path), final(course.bob, course.path)
    assert ann["grade"] == bob["grade"] and ann["submission"] == before["submission"]
    assert causes(course.ann, ann["submission"]) == ["final", "submission"]
    places = course.ann.get(course.problem + "/leaderboard")["places"]
    assert [place["grade"] for place in places] == [ann["grade"]] * 2
    assert "provisional" not in course.teacher.get(course.path + "/grades.csv").decode()
    assert course.teacher.send("PATCH", course.problem, {"final_run": False}).status == 409

    for kind in "regrade", "rejudge":
        path = "/rejudges/%d" % course.teacher.call(
            "POST", course.problem + "/rejudges", {"kind": kind, "scope": "counted"})["id"]
        course.teacher.await_state(path, "ready")
        course.teacher.call("POST", path + "/apply")
        assert cell(course.ann, course.path) == ann


def test_nobody_sees_the_seed_or_its_games_while_anyone_can_submit(course):
    route = course.problem + "/final-run"
    talker = {"main.py": "import sys; print('leak', file=sys.stderr)\n" + BOT}
    path = "/submissions/%d" % course.ann.judged(course.problem, talker)["id"]
    assert course.ann.get(path + "/outputs/errors.txt") == b"leak\n"
    course.teacher.call("POST", route)
    final(course.ann, course.path)
    seen = b""
    for reader in course.ann, course.teacher:
        shown = reader.get(path)
        assert (shown["outputs"], shown["result"]["seed"], shown["result"]["summary"]) == ([], None, None)
        for part in "/replay", "/outputs/games.txt", "/outputs/errors.txt":
            assert reader.send("GET", path + part).status == 404
        seen += b"".join(reader.send("GET", one).body for one in (
            path, path + "/results?html=true", path + "/gradescope", route, course.path + "/audit"))
    assert "not closed" in course.teacher.send("POST", route + "/release").message
    course.set(closes_at=PAST)
    extension = f"{course.problem}/extensions/{course.bob.name}"
    course.teacher.call("PUT", extension, {"due_at": FUTURE})
    assert "extension" in course.teacher.send("POST", route + "/release").message
    course.teacher.call("DELETE", extension)
    course.teacher.call("POST", route + "/release")
    seed = course.ann.get(path)["result"]["seed"]
    assert seed.encode() not in seen and b"leak" not in seen
    assert course.ann.get(path + "/replay")["validation"]["games"] == 1

    course.teacher.call("PUT", extension, {"due_at": FUTURE})
    later = "/submissions/%d" % course.bob.judged(course.problem)["id"]
    course.teacher.call("DELETE", extension)
    final(course.bob, course.path)
    course.teacher.call("POST", route + "/release")
    assert course.bob.get(later)["result"]["seed"] not in (seed, None)


@pytest.fixture
def manual(tmp_path):
    with Server(tmp_path, "--workers", "0", problems={"lucky": LUCKY}) as server:
        yield server, server.add_user("root", "--admin"), Worker(server)


def test_late_work_and_extensions_get_one_run_on_the_same_seed(manual):
    server, root, worker = manual
    prompt, late, extended = students = [server.add_user(name) for name in ("prompt", "late", "extended")]

    def submit(student, grade):
        student.submit(PROBLEM)
        worker.finish(order := worker.claim(), grade)
        return order["seed"]

    def waiting():
        rows = root.get(PROBLEM + "/final-run")["students"]
        return [row["user"] for row in rows if row["state"] == "waiting"]

    root.call("PUT", PROBLEM + "/extensions/extended", {"due_at": FUTURE})
    own = [submit(student, 50) for student in (prompt, extended)]
    due = a_moment_ago()
    own += [submit(late, grade) for grade in (60, 90, 70)]
    root.call("PATCH", PROBLEM, {"due_at": due})
    assert wait_for(waiting, "the run at the due time") == ["prompt"]
    worker.finish(first := wait_for(worker.claim, "its job"), 40)
    own += [submit(late, 80), submit(prompt, 30)]
    assert first["seed"] not in own and len(set(own)) == len(own)
    assert [(cell(one)["grade"], cell(one)["provisional"]) for one in students] == [
        (40, False), (90, True), (50, True)]

    root.call("PATCH", PROBLEM, {"closes_at": due})
    assert wait_for(waiting, "the run at the closing time") == ["late"]
    worker.finish(second := worker.claim(), 0)
    root.call("POST", PROBLEM + "/final-run")
    assert waiting() == []
    root.call("DELETE", PROBLEM + "/extensions/extended")
    worker.finish(third := wait_for(worker.claim, "the run after the extension"), 55)
    assert first["seed"] == second["seed"] == third["seed"]
    assert [final(one)["grade"] for one in students] == [40, 0, 55]


def test_a_failure_of_the_judge_in_the_final_run_is_no_grade(manual):
    server, root, worker = manual
    student = server.add_user("s1")
    student.submit(PROBLEM)
    worker.finish(worker.claim(), 70)
    root.call("POST", PROBLEM + "/final-run")
    for _ in range(3):
        order = worker.claim()
        worker.client.call("POST", f"/jobs/{order['id']}/{order['lease']}/fail", {"cause": "The disk broke."})
    row, = root.get(PROBLEM + "/final-run")["students"]
    assert row["state"] == "failed" and "The disk broke." in row["failure"]
    assert [cell(student)[key] for key in ("grade", "provisional", "pending")] == [70, True, True]
    assert root.get("/courses/default/grades.csv").decode().splitlines()[1].split(",")[3:5] == ["", ""]
    root.call("POST", PROBLEM + "/final-run")
    worker.finish(again := worker.claim(), 60)
    assert again["seed"] == order["seed"] and final(student)["grade"] == 60


def test_a_regrade_knows_the_limits_that_the_final_run_had(course):
    course.ann.judged(course.problem)
    assert course.update(problem_files(points=80, games=2))["live"]

    def needs_rejudge():
        return course.teacher.call("POST", course.problem + "/rejudges", {"kind": "regrade"})["needs_rejudge"]

    assert "games" in needs_rejudge()
    course.teacher.call("POST", course.problem + "/final-run")
    final(course.ann, course.path)
    assert needs_rejudge() == []


def test_without_a_final_run_the_best_submission_stands(manual):
    server, root, worker = manual
    student = server.add_user("s1")
    root.call("PATCH", PROBLEM, {"final_run": False})
    student.submit(PROBLEM)
    worker.finish(worker.claim(), 70)
    assert not cell(student)["provisional"]
    assert root.send("POST", PROBLEM + "/final-run").status == 409


def test_a_team_has_one_final_run(manual):
    server, root, worker = manual
    team = [server.add_user(name) for name in ("s1", "s2")]
    root.call("PATCH", PROBLEM, {"teams": True})
    for member in team:
        root.call("PUT", f"/courses/default/members/{member.name}", {"role": "student", "team": "Red"})
    for member, grade in zip(team, (90, 80)):
        member.submit(PROBLEM)
        worker.finish(worker.claim(), grade)
    root.call("POST", PROBLEM + "/final-run")
    assert root.get("/courses/default/queue")["waiting"] == 1
    worker.finish(worker.claim(), 60)
    assert [final(member)["grade"] for member in team] == [60, 60]
