"""Criteria and penalties that staff mark by hand, in a class and in a tournament."""
import json

import pytest
from classroom import LATE, Classroom, read_csv
from conftest import run_tilejudge
from submissions import write
from test_tournament_class import DUE, GRADEBOOK, Final

RUBRIC = {"format": 1,
          "criteria": [{"name": "Program", "points": 80, "max": 80},
                       {"name": "Report", "by_hand": True, "max": 20}],
          "penalties": [LATE, {"name": "Style", "by_hand": True, "max": 50}]}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    write(room.problem, {"rubric.json": RUBRIC})
    write(tmp_path, {"canvas.csv": GRADEBOOK})
    return room


def table(room, text, name="marks"):
    write(room.folder, {f"{name}.csv": text})
    return f"--{name}={room.folder / name}.csv"


def test_a_missing_mark_is_never_a_zero_and_a_given_one_stays(room):
    report = room.grade_all({"s1.py": room.python(), "s2.py": "1 / 0", "s3.py": room.python()},
                            table(room, "student,Report,Style\ns1,15,\ns2,10,50%\ns3,,\ns9,1,\n"))
    assert room.grades() == {"s1": "95.00", "s2": "5.00", "s3": ""}
    assert report["students"]["s3"]["grade"] is None and "s9" in " ".join(report["notes"])
    for name in "grades.csv", "index.html", "students/s3/feedback.html":
        assert "not marked yet" in (room.out / name).read_text()
    done = run_tilejudge("export", "canvas", room.out, room.folder / "canvas.csv",
                         "--out", room.folder / "up.csv")
    assert done.status == 1 and "Cy (s3): not marked yet" in done.out, done
    assert [row["Final (7)"] for row in read_csv(room.folder / "up.csv")[1:]] == ["95.00", "5.00", ""]
    tests = run_tilejudge("export", "gradescope", room.out / "students/s3").json["tests"]
    assert "score" not in tests[1] and "not marked yet" in tests[1]["output"]

    room.grade_all({"s2.py": room.python()}, "--again=s1")
    assert room.grades() == {"s1": "95.00", "s2": "45.00", "s3": ""}
    table(room, "student,Report\ns1,15\ns2,10\ns3,0\n")
    assert run_tilejudge("regrade", room.out, "--apply").status == 0
    assert room.grades() == {"s1": "95.00", "s2": "90.00", "s3": "80.00"}

    for text, complaint in [("student,Report\ns1,21\n", 'line 2: "Report" must be a number of points'),
                            ("student,Style\ns1,51\n", "percentage from 0 to 50"),
                            ("student,Report\ns1,-1\n", "from 0 to 20"),
                            ("student,Report\ns1,good\n", "is not a number"),
                            ("student,Report\ns1,1\ns1,2\n", "an earlier row"),
                            ("student,Essay\ns1,1\n", "no column")]:
        done = run_tilejudge("regrade", room.out, "--apply", table(room, text))
        assert done.status == 2 and complaint in " ".join(done.err.split()), done
    assert room.result("s1")["hand_marks"] == {"Report": 15}


def test_lateness_takes_from_the_report_and_slowness_does_not(room):
    slow = {"name": "Slow", "when": "cpu_seconds >= 0", "percent": 50}
    write(room.problem, {"rubric.json": {**RUBRIC, "penalties": [slow, LATE]}})
    room.grade_all({"s1.py": room.python(), "s2.py": "1 / 0"}, DUE,
                   table(room, "student,time\ns1,2026-10-04 12:00\ns2,2026-10-04 12:00\n", "times"),
                   table(room, "student,Report\ns1,20\ns2,20\n"))
    assert room.grades() == {"s1": "54.00", "s2": "18.00"}


def test_a_tournament_takes_marks_and_groups(tmp_path):
    final = Final(tmp_path)
    write(final.problem, {"rubric.json": RUBRIC})
    standings = final.play(final.inbox, table(final, "student,Report\ns3,12\n"),
                           table(final, "student,team\ns1,Otters\ns3,Otters\n", "groups"))["standings"]
    assert {row["name"]: row["grade"] for row in standings} == {"s1": 92, "s2": None}
    final.regrade(table(final, "student,Report\ns3,12\ns2,20\n"))
    stored = json.loads((final.out / "standings.json").read_text())["standings"]
    assert {row["name"]: row["grade"] for row in stored} == {"s1": 92, "s2": 100}
    assert {row["student"]: row["grade"] for row in read_csv(final.out / "grades.csv")} == {
        "s1": "92.00", "s2": "100.00", "s3": "92.00"}
    assert final.export().status == 0


def test_a_penalty_that_gives_no_number_is_not_skipped_after_a_crash(room):
    broken = {"name": "Late", "when": "days_late > 0", "percent": "0 / (days_late - days_late)"}
    write(room.problem, {"rubric.json": {**RUBRIC, "penalties": [broken]}})
    write(room.inbox, {"s1.py": "1 / 0"})
    done = room.run_all(DUE, table(room, "student,time\ns1,2026-10-04 12:00\n", "times"),
                        table(room, "student,Report\ns1,20\n"))
    assert done.status == 2 and room.grades() == {"s1": ""}, done
    assert room.result("s1")["message"].startswith('The run got RTE, and the rubric\'s "Late" gives no')
    exported = run_tilejudge("export", "gradescope", room.out / "students/s1")
    assert exported.status == 2 and "score" not in exported.json

    write(room.problem, {"rubric.json": RUBRIC})
    assert run_tilejudge("regrade", room.out, "--apply").status == 0
    result = room.result("s1")
    assert (result["verdict"], result["grade"]) == ("RTE", 18) and "ZeroDivisionError" in result["message"]


def test_the_statement_shows_an_entry_with_its_description(room):
    report = {"name": "Report", "by_hand": True, "max": 20, "description": "Two pages"}
    write(room.problem, {"rubric.json": {**RUBRIC, "criteria": [report]}, "statement.md": "{{points}}\n"})
    assert run_tilejudge("start", room.problem, room.folder / "mine", "--language=c").status == 0
    statement = (room.folder / "mine/statement.md").read_text()
    assert "| Report | Two pages. It is marked by hand | 20 |" in statement
