"""Grades in the online judge when several things change at once: rubrics, extensions, rejudges, failures."""
import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import test_online_course
from server import BOT, Server, problem_files
from test_online_course import CRASH, FUTURE, PAST

admin, course = test_online_course.admin, test_online_course.course


def set_rubric(course, points, most=100):
    rubric = json.loads(problem_files()["rubric.json"])
    rubric["criteria"] = [{"name": "Playing", "points": points, "max": most}]
    assert course.update({"rubric.json": json.dumps(rubric)}, patch=True)["live"]


def preview(course, kind):
    path = "/rejudges/%d" % course.teacher.call("POST", course.problem + "/rejudges", {"kind": kind})["id"]
    course.teacher.await_state(path, "ready")
    return path


def exported(course):
    """Ann's grade and total in grades.csv, and her grade in a Canvas column that is out of 10."""
    row = course.teacher.get(course.path + "/grades.csv").decode().splitlines()[1].split(",")
    sheet = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,10\nA,1,{course.ann.name},x,\n"
    filled = course.teacher.call("POST", course.path + "/export?format=canvas&problem=quick", sheet)
    return *row[-2:], filled["csv"].splitlines()[-1].split(",")[-1]


def test_an_exported_gradebook_is_read_in_the_encoding_that_is_chosen(course):
    course.ann.judged(course.problem)
    sheet = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,10\n許功蓋,1,{course.ann.name},x,\n"
    route = course.path + "/export?format=canvas&problem=quick&encoding="
    for saved, chosen in ("big5", "CP950"), ("utf-8", ""), ("utf-8-sig", "CP950"), ("utf-16", "CP950"):
        filled = course.teacher.call("POST", route + chosen, sheet.encode(saved))
        assert filled["csv"].splitlines()[-1] == f"許功蓋,1,{course.ann.name},x,8.00"
    for saved, chosen, cause in (("big5", "", "line 3: the text is not valid UTF-8. Choose the file's"),
                                 ("utf-8", "WINDOWS-1251", "the text is UTF-8, but"),
                                 ("big5", "BIG6", "is unknown")):
        refused = course.teacher.send("POST", route + chosen, sheet.encode(saved))
        assert refused.status == 400 and cause in refused.body.decode()


def test_an_earlier_zero_does_not_stand_for_a_failure_of_the_judge(course):
    course.set(due_at=PAST)
    set_rubric(course, "80 + 0 / max(5000 - days_late, 0)")
    assert [course.ann.judged(course.problem, files)["verdict"] for files in (CRASH, None)] == ["RTE", "JE"]
    assert exported(course) == ("", "", "")
    course.teacher.call("PUT", f"{course.problem}/grades/{course.ann.name}", {"grade": 50, "comment": ""})
    assert exported(course) == ("50.00", "50.00", "5.00")


def test_a_grade_keeps_the_full_marks_that_it_was_given_under(course):
    course.ann.judged(course.problem)
    set_rubric(course, 9, most=10)
    assert exported(course) == ("8.00", "80.00", "8.00")
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert exported(course) == ("9.00", "90.00", "9.00")


def test_equal_shares_of_other_full_marks_are_a_tie(course):
    """As doubles, 81 / 100 is more than 8.1 / 10."""
    for points, most in (81, 100), (8.1, 10):
        set_rubric(course, points, most)
        last = course.ann.judged(course.problem)
    assert course.ann.get(course.problem)["submission"] == last["id"]


def test_days_late_are_calendar_days_in_the_courses_zone(course):
    """Whatever the season now, the clocks have moved since one of the two due times."""
    zone = ZoneInfo("America/New_York")
    course.teacher.call("PATCH", course.path, {"time_zone": zone.key})
    path = "/submissions/%d" % course.ann.judged(course.problem)["id"]
    for due in datetime(2017, 11, 4, 20, tzinfo=zone), datetime(2017, 12, 4, 20, tzinfo=zone):
        course.set(due_at=due.isoformat())
        shown = course.ann.get(path)
        arrived = datetime.fromisoformat(shown["submitted_at"].replace("Z", "+00:00")).astimezone(zone)
        days = (arrived - due).days  # by the wall clock, since both have one zone
        start, end = ((due + timedelta(days=days + more)).timestamp() for more in (0, 1))
        wanted = days + (arrived.timestamp() - start) / (end - start)
        assert shown["days_late"] == pytest.approx(wanted, abs=1e-6)


@pytest.mark.slow
def test_unpublishing_gives_back_the_grade_from_before_the_tournament(course):
    course.problem = course.add("final", shipped="duel")
    before, _ = (student.judged(course.problem)["grade"] for student in (course.ann, course.bob))
    set_rubric(course, 60)  # which two games' points_percent cannot be
    path = "/tournaments/%d" % course.teacher.call("POST", course.problem + "/tournaments", {})["id"]
    course.teacher.await_state(path, "ready")
    for regrade, own in (False, before), (True, 60):
        course.teacher.call("POST", path + "/publish", {"grades": True})
        assert course.ann.get(course.problem)["grade"] == 60
        if regrade:
            course.teacher.call("POST", preview(course, "regrade") + "/apply")
        course.teacher.call("DELETE", path + "/publish")
        assert course.ann.get(course.problem)["grade"] == own


@pytest.mark.parametrize("kind", ["regrade", "rejudge"])
@pytest.mark.slow
def test_extensions_while_a_change_waits_lose_neither(course, kind):
    course.set(due_at=PAST)
    assert course.ann.judged(course.problem)["grade"] == 40
    set_rubric(course, 90)
    path = preview(course, kind)
    for due in "2002-01-01T00:00:00Z", FUTURE:
        course.teacher.call("PUT", f"{course.problem}/extensions/{course.ann.name}", {"due_at": due})
    assert course.teacher.call("POST", path + "/apply")["skipped"] == 0
    assert course.ann.get(course.problem)["grade"] == 90


def test_a_change_that_another_overtook_says_so(course):
    course.ann.judged(course.problem)
    set_rubric(course, 90)
    first = preview(course, "regrade")
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert course.teacher.get(first)["skipped"] == 1
    assert course.teacher.call("POST", first + "/apply")["skipped"] == 1
    assert course.ann.get(course.problem)["grade"] == 90


def test_games_are_shown_under_the_rules_that_they_were_played_by(course):
    submission = course.ann.judged(course.problem)
    assert course.update(problem_files(rules={"base": "2048", "rows": 3, "columns": 3}))["live"]
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert course.ann.get(f"/submissions/{submission['id']}/replay")["validation"]["verdict"] == "valid"


def test_counting_anew_is_in_the_audit_log(course):
    for files in None, CRASH:
        course.ann.judged(course.problem, files)
    course.set(counting="last")
    assert course.events("grade.counting") == [(course.teacher.name, course.ann.name, "80 to 0")]


def test_a_patch_cannot_undo_one_that_is_being_checked(course):
    slow = {"solutions/a/main.py": "import time; time.sleep(3)",
            "solutions/a/solution.json": '{"format": 1, "verdict": "WA"}'}
    trees = [course.teacher.upload(files) for files in (slow, {"statement.md": "# B"})]
    assert [course.teacher.send("POST", course.problem + "/versions", {"files": tree, "patch": True}).status
            for tree in trees] == [201, 409]
    course.teacher.checked(course.problem)


@pytest.mark.slow
def test_a_tournaments_zero_is_undone_by_the_next(course):
    course.problem = course.add("final", shipped="duel")
    course.ann.judged(course.problem, {"main.py": "held = b'x' * (100 << 20)\n" + BOT})
    course.bob.judged(course.problem)
    verdicts = []
    for memory in 64, 512:
        files = problem_files(kind="duel", games=2, opponents=["random"], limits={"memory_mb": memory})
        assert course.update(files)["live"]
        path = "/tournaments/%d" % course.teacher.call("POST", course.problem + "/tournaments", {})["id"]
        course.teacher.await_state(path, "ready")
        course.teacher.call("POST", path + "/publish", {"grades": True})
        verdicts += [row["verdict"] for row in course.ann.get(course.path + "/submissions")["submissions"]]
    assert verdicts == ["MLE", "AC"]


@pytest.mark.parametrize("rows, says", [("lee,Ann Lee\nx1,X\nLee,Bob Lee", "lines 2 and 4"),
                                        ("1.09551E+11,One", "line 2: a spreadsheet has rounded")])
def test_a_roster_does_not_merge_people(course, rows, says):
    refused = course.teacher.send("POST", course.path + "/roster", f"login,name\n{rows}\n")
    assert refused.status == 400 and says in refused.message


def test_a_roster_with_a_row_twice_is_taken(course):
    made = course.teacher.call("POST", course.path + "/roster", "login,name\nb5,王\nb5,王\n")
    assert made["added"] == 1


def test_a_regrade_applies_a_changed_speed_limit(tmp_path):
    def files(limit):
        rubric = {"format": 1, "criteria": [{"name": "Playing", "points": 80, "max": 100}],
                  "penalties": [{"name": "Slow", "when": "moves_per_second < speed_limit", "percent": 50}]}
        return {**problem_files(limits={"moves_per_second": limit}), "rubric.json": json.dumps(rubric)}

    problem = "/courses/default/problems/quick"
    with Server(tmp_path, problems={"quick": files(1)}) as server:
        student, admin = server.add_user("s001"), server.add_user("root", "--admin")
        done = student.judged(problem)
        admin.call("POST", f"{problem}/versions", {"files": admin.upload(files(100_000_000))})
        assert done["grade"] == 80 and admin.checked(problem)["live"]
        regrade = admin.call("POST", f"{problem}/rejudges", {"kind": "regrade"})
        admin.await_state(f"/rejudges/{regrade['id']}", "ready")
        admin.call("POST", f"/rejudges/{regrade['id']}/apply")
        result = student.get(f"/submissions/{done['id']}")["result"]
        assert (result["grade"], result["metrics"]["speed_limit"]) == (40, 100_000_000)
