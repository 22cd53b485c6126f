"""Criteria and penalties that staff mark by hand, in the online judge."""
import json

import pytest
import test_online_course
from test_online_course import CRASH, FUTURE, PAST
from test_online_grades import exported, preview
from test_online_teams import TeamCourse

admin = test_online_course.admin


def rubric(points=60):
    return {"rubric.json": json.dumps({
        "format": 1,
        "criteria": [{"name": "Playing", "points": points, "max": 80},
                     {"name": "Report", "by_hand": True, "max": 20}],
        "penalties": [{"name": "Late", "when": "days_late > 0", "percent": 50},
                      {"name": "Style", "by_hand": True, "max": 50}]})}


@pytest.fixture
def course(admin):
    course = TeamCourse(admin)
    assert course.update(rubric(), patch=True)["live"]
    return course


def mark(course, student, **marks):
    return course.teacher.send("PATCH", f"{course.problem}/marks/{student.name}", {"marks": marks})


@pytest.mark.slow
def test_a_grade_that_lacks_a_mark_is_not_exported_and_a_mark_stays(course):
    first = course.ann.judged(course.problem)
    assert (first["grade"], first["unmarked"], exported(course)) == (60, True, ("", "", ""))
    mark(course, course.bob, Report=15)
    assert course.grades() == [75, 75, None] and exported(course) == ("75.00", "75.00", "7.50")
    assert course.events("marks.set") == [
        (course.teacher.name, course.bob.name, "Report: none → 15 (for the team Otters)")]
    assert [detail for _, _, detail in course.events("grade.marks")] == ["60 to 75"] * 2
    assert course.bob.judged(course.problem, CRASH)["grade"] == 15

    for kind, points, report in ("rejudge", 70, 20), ("regrade", 50, 10):
        assert course.update(rubric(points), patch=True)["live"]
        waiting = preview(course, kind)
        mark(course, course.ann, Report=report)
        assert {row["new_grade"] for row in course.teacher.get(waiting)["students"]} == {points + report}
        assert course.teacher.call("POST", waiting + "/apply")["skipped"] == 0
        assert course.grades() == [points + report] * 2 + [None]

    mark(course, course.ann, Style=10)
    course.set(due_at=PAST)
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert course.grades() == [27, 27, None]
    course.teacher.call("PUT", f"{course.problem}/extensions/{course.ann.name}", {"due_at": FUTURE})
    assert course.grades() == [54, 54, None]
    mark(course, course.ann, Report=None)
    course.teacher.call("PUT", f"{course.problem}/grades/{course.bob.name}", {"grade": 9, "comment": ""})
    assert course.grades() == [None, 9, None]


def test_marks_that_the_rubric_does_not_allow(course):
    for marks, complaint in ({"Report": 21}, "from 0 to 20"), ({"Playing": 1}, 'no "Playing"'):
        assert complaint in mark(course, course.cy, **marks).message
    assert course.events("marks.set") == []


@pytest.mark.slow
def test_a_new_criterion_holds_old_grades_back_until_they_are_regraded(admin):
    course = TeamCourse(admin)
    course.cy.judged(course.problem)
    assert mark(course, course.cy, Report=5).status == 409
    assert course.update(rubric(), patch=True)["live"]
    mark(course, course.cy, Report=5)
    assert course.grades() == [None] * 3
    assert course.teacher.get(course.problem + "/marks")["students"][2]["needs_regrade"]
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert course.grades() == [None, None, 65]
    wider = rubric()["rubric.json"].replace('"max": 20', '"max": 40')
    assert course.update({"rubric.json": wider}, patch=True)["live"]
    mark(course, course.cy, Report=30)
    assert course.grades() == [None] * 3, "the old rubric would hold the mark to 20"
    course.teacher.call("POST", preview(course, "regrade") + "/apply")
    assert course.grades() == [None, None, 90]


def test_a_table_of_marks(course):
    def send(text, query=""):
        return course.teacher.send("POST", f"{course.problem}/marks{query}", text)

    ann, bob, cy = course.ann.name, course.bob.name, course.cy.name
    course.ann.judged(course.problem)
    sheet = f"student;Report;Style\r\n{ann};15;\r\n{bob};15;20%\r\n{cy};0;\r\ns999;3;\r\n".encode("utf-16")
    shown = send(sheet, "?preview=true").json
    assert [(row["team"], row["name"], row["new"]) for row in shown["changes"]] == [
        ("Otters", "Report", 15), ("Otters", "Style", 20), (None, "Report", 0)]
    assert shown["unmatched"] == ["line 5: s999"] and course.grades() == [None] * 3
    assert send(sheet).json == shown and send(sheet).json["changes"] == []
    course.cy.judged(course.problem)
    assert course.grades() == [60, 60, 60]
    for text, complaint in [(f"student,Report\n{cy},1\n{ann},21\n", 'line 3: "Report" must be'),
                            (f"student,Report\n{ann},1\n{bob},2\n", "an earlier row"),
                            (f"student,Report\n{cy},17,5\n", "more cells"),
                            (f"student,Essay\n{cy},1\n", "no column")]:
        assert complaint in send(text).message
    assert course.grades() == [60, 60, 60]
    send("team,Report\notters,20\n")
    assert course.grades() == [64, 64, 60]


def test_marks_count_in_a_tournaments_grade_and_after_it(course):
    duel = course.problem = course.add("duel", "duel", teams=True)
    assert course.update(rubric(), patch=True)["live"]
    for student in course.ann, course.cy:
        student.judged(duel)
    mark(course, course.ann, Report=10)
    path = "/tournaments/%d" % course.teacher.call("POST", duel + "/tournaments", {})["id"]
    course.teacher.await_state(path, "ready")

    def standings():
        return {row["user"]: row["grade"] for row in course.teacher.get(path)["standings"]}
    assert standings() == {course.ann.name: 70, course.cy.name: 60}
    course.teacher.call("POST", path + "/publish", {"grades": True})
    assert course.bob.get(duel)["grade"] == 70 and course.cy.get(duel)["unmarked"]
    mark(course, course.bob, Report=20)
    assert standings()[course.ann.name] == 80
    assert course.teacher.get(path)["graded"] and course.ann.get(duel)["grade"] == 80
    course.teacher.call("DELETE", path + "/publish")
    assert course.ann.get(duel)["grade"] == 80
