"""Overrides in the online judge, and what it tells staff about grades that need a look."""
import json

import pytest

import test_online_course
from server import BOT, Server, problem_files, wait_for, write_files

admin, course = test_online_course.admin, test_online_course.course

PICKY = {"main.py": "import sys\nassert sys.argv[1:] == ['--play', 'a b'], sys.argv\n" + BOT}
FIX = {"arguments": "--play 'a b'"}


def settled(student, path):
    """The student's cell in the first problem, once nothing waits."""
    def look():
        cell = student.get(path + "/gradebook")["students"][0]["grades"][0]
        return not cell["pending"] and cell

    return wait_for(look, "the grade")


def test_overrides_judge_again_and_hold_for_later_work_and_rejudges(course):
    route = f"{course.problem}/overrides/{course.ann.name}"
    assert [student.judged(course.problem, PICKY)["verdict"] for student in (course.ann, course.bob)] == [
        "RTE", "RTE"]
    course.teacher.call("PUT", route, FIX)
    assert settled(course.ann, course.path)["grade"] == 80
    assert course.teacher.get(course.problem + "/overrides")["overrides"] == [
        {"user": course.ann.name, "settings": FIX}]
    assert course.ann.judged(course.problem, PICKY)["verdict"] == "AC"
    rejudge = course.teacher.call("POST", course.problem + "/rejudges", {"kind": "rejudge"})
    assert course.teacher.await_state(f"/rejudges/{rejudge['id']}", "ready")["changed"] == 0
    assert settled(course.bob, course.path)["grade"] == 0
    course.teacher.call("DELETE", route)
    assert settled(course.ann, course.path)["grade"] == 0
    (actor, user, detail), = course.events("overrides.set")
    assert (actor, user) == (course.teacher.name, course.ann.name)
    assert json.loads(detail.removeprefix("none → ")) == FIX
    assert len(course.events("overrides.remove")) == 1
    assert [event[2] for event in course.events("grade.overrides")] == ["80 to 0", "0 to 80"]


def test_faulty_overrides_are_refused_by_key(course):
    for settings, cause in (({"argument": "x"}, "arguments"), ({"protocol": "tcp"}, "protocol"),
                            ({"language": "cobol"}, "language"), ({"arguments": "'open"}, "arguments")):
        refused = course.teacher.send("PUT", f"{course.problem}/overrides/{course.ann.name}", settings)
        assert refused.status == 400 and cause in refused.message
    assert course.teacher.get(course.problem + "/overrides")["overrides"] == []


def test_a_tournament_plays_with_the_overrides(course):
    course.problem = course.add("match", shipped="duel")
    course.teacher.call("PUT", f"{course.problem}/overrides/{course.bob.name}", FIX)
    course.ann.judged(course.problem)
    course.bob.judged(course.problem, PICKY)
    path = "/tournaments/%d" % course.teacher.call("POST", course.problem + "/tournaments", {})["id"]
    standings = course.teacher.await_state(path, "ready", "failed")["standings"]
    assert [(row["verdict"], row["forfeits"]) for row in standings] == [("AC", 0)] * 2


def test_a_remote_worker_starts_again_with_new_overrides(tmp_path):
    problem = "/courses/default/problems/quick"
    with Server(tmp_path, "--workers", "0", problems={"quick": problem_files()}) as server:
        student, root = server.add_user("s1"), server.add_user("root", "--admin")
        worker = server.add_worker("w")

        def claim():
            return worker.call("POST", "/jobs/claim", {"format": 2, "worker": "w"})["order"]

        student.submit(problem, PICKY)
        first = claim()
        root.call("PUT", problem + "/overrides/s1", FIX)
        assert worker.send("POST", f"/jobs/{first['id']}/{first['lease']}/renew", {}).status == 409
        assert (first["overrides"], claim()["overrides"]) == (None, FIX)


@pytest.mark.slow
def test_staff_are_told_of_unproven_games_and_unloaded_weights(course, tilejudge, tmp_path):
    player = tmp_path / "player"
    assert course.update(problem_files(kind="record"))["live"]
    problem = write_files(tmp_path / "quick", problem_files(kind="record"))
    assert tilejudge("start", problem, player, "--language", "python").status == 0
    files = {path.name: path.read_text() for path in player.glob("*.py")}
    deaf = {name: text.replace("TILEJUDGE_SEED", "NO_SEED") for name, text in files.items()}
    first = course.ann.judged(course.problem, deaf)
    second = course.bob.judged(course.problem, {**files, "weights.bin": bytes(range(256)) * 8192})
    assert [(one["verdict"], one["unproven"], one["unloaded_weights"]) for one in (first, second)] == [
        ("AC", True, False), ("AC", False, True)]
    rows = course.teacher.get(course.path + "/grades.csv").decode().splitlines()
    assert [row.split(",")[-1] for row in rows] == ["notes", "quick: unproven", "quick: weights not loaded"]
    sheet = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,10\nA,1,{course.ann.name},x,\n"
    notes = course.teacher.call("POST", course.path + "/export?format=canvas", sheet)["notes"]
    assert [(note.split()[0], note.split()[-1]) for note in notes[-2:]] == [
        ("Unproven", course.ann.name), ("Weights", course.bob.name)]
