"""export, into files laid out as Canvas, Moodle and Gradescope have them."""
import json
import os
import subprocess

import pytest
from classroom import Classroom, read_csv
from conftest import PROGRAM, ROOT
from submissions import write

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (501),Quiz (502),Current Score
    Points Possible,,,,,100.00,5.00,(read only)
"許, 一",11,0516001,a@example.edu,A,,4.50,90.00
"=2+2, S",12,0516002,b@example.edu,A,,,
"Three, S",13,0516003,c@example.edu,A,55.00,,
"Four, S",14,0516004,d@example.edu,A,,,
"""
SAVED = {
    "as exported": CANVAS.encode(),
    "by Excel": CANVAS.replace("\n", "\r\n").replace(",0516", ",516").encode("utf-8-sig") + b",,,,,,,\r\n",
    "as Unicode text": CANVAS.replace(", ", "~").replace(",", "\t").replace("~", ", ").encode("utf-16"),
    "in Big5, under a title": ("Autumn\n\n" + CANVAS).encode("big5"),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """One student is accepted, one crashes, the judge fails on one, and one is in no gradebook."""
    room = Classroom(tmp_path_factory.mktemp("class"))
    room.grade_all({"0516001.py": room.python(), "0516002.py": "1 / 0", "0516003.py": "", "0516003.zip": "",
                    "=guest.py": room.python()}, status=2)
    return room


@pytest.mark.parametrize("form", SAVED)
def test_canvas_however_it_was_saved(room, tilejudge, tmp_path, form):
    write(tmp_path, {"in.csv": SAVED[form]})
    done = tilejudge("export", "canvas", room.out, tmp_path / "in.csv", "--column=project 1",
                     *(["--encoding=BIG5"] if "Big5" in form else []), "--out", tmp_path / "out.csv")
    assert done.status == 1 and "enter by hand: =guest: 100.00" in done.out and "Four, S" in done.out, done
    rows = read_csv(tmp_path / "out.csv")
    assert [(row["Student"], row["Project 1 (501)"], row["Quiz (502)"]) for row in rows] == [
        ("Points Possible", "100.00", "5.00"), ("許, 一", "100.00", "4.50"), ("'=2+2, S", "0.00", ""),
        ("Three, S", "55.00", ""), ("Four, S", "", "")]
    assert "'=guest" in room.grades()


@pytest.mark.parametrize("label", ["Points\u00a0Possible", "可得分數"])
def test_the_points_row_is_found_in_any_language(room, tilejudge, tmp_path, label):
    write(tmp_path, {"in.csv": CANVAS.replace("Points Possible", label)})
    command = ["export", "canvas", room.out, tmp_path / "in.csv", "--column=Quiz",
               "--out", tmp_path / "out.csv"]
    assert "out of 5 and the rubric out of 100" in tilejudge(*command).err
    tilejudge(*command, "--scale")
    assert read_csv(tmp_path / "out.csv")[1]["Quiz (502)"] == "5.00"


@pytest.fixture
def fill(room, tilejudge, tmp_path):
    def run(sheet, *options):
        write(tmp_path, {"in.csv": sheet})
        return tilejudge("export", "canvas", room.out, tmp_path / "in.csv", "--out", tmp_path / "out.csv",
                         *options)
    return run


def test_only_grades_tell_the_decimal_mark(fill, tmp_path):
    fill(CANVAS.replace(",A,", ',"1,2",'), "--column=Project")
    assert read_csv(tmp_path / "out.csv")[1]["Project 1 (501)"] == "100.00"


def test_a_total_tells_the_decimal_mark_where_no_grade_does(room, tilejudge, tmp_path):
    write(tmp_path, {"in.csv": 'ID number,Assignment: P1 (Real),Course total (Real)\n0516001,-,"12,50"\n'})
    tilejudge("export", "moodle", room.out, tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    assert read_csv(tmp_path / "out.csv")[0]["Assignment: P1 (Real)"] == "100,00"


def test_a_maximum_in_thousands_is_read_or_refused(fill, tmp_path):
    grouped = CANVAS.replace("100.00", '"1,000.00"')
    assert "out of 1000 and the rubric out of 100" in fill(grouped, "--column=Project").err
    fill(grouped, "--column=Project", "--scale")
    assert read_csv(tmp_path / "out.csv")[1]["Project 1 (501)"] == "1000.00"
    assert "not clearly a number" in fill(CANVAS.replace("100.00", '"1,000"'), "--column=Project").err


@pytest.mark.parametrize("column", ["ID", "Student", "SIS User ID", "Section", "Current Score"])
def test_other_columns_are_not_written_over(fill, tmp_path, column):
    assert "takes no grades" in fill(CANVAS, "--column", column).err and not (tmp_path / "out.csv").exists()


def test_what_is_not_done_as_asked_is_told(fill):
    told = " ".join(fill(CANVAS, "--new-column=Project 1").out.split())
    assert "there already" in told and "no spreadsheet runs it: line 4, column 1." in told


def test_moodle_asks_before_it_scales(room, tilejudge, tmp_path):
    write(tmp_path, {"in.csv": 'Identifier,"Full name","ID number",Grade,"Maximum Grade",'
                               '"Feedback comments"\n"Participant 5","S One",0516001,,20.00,\n'})
    command = ["export", "moodle", room.out, tmp_path / "in.csv", "--out"]
    assert "--scale or --no-scale" in tilejudge(*command, tmp_path / "out.csv").err
    assert "in.csv is an input" in tilejudge(*command, tmp_path / "in.csv", "--scale").err
    assert not (tmp_path / "out.csv").exists()
    assert tilejudge(*command, tmp_path / "out.csv", "--scale", "--json").json["filled"] == 1
    [row] = read_csv(tmp_path / "out.csv")
    assert row["Grade"] == "20.00" and row["Feedback comments"].startswith("[tilejudge] Accepted")


def test_a_trial_is_not_exported_by_accident(tilejudge, tmp_path):
    room = Classroom(tmp_path)
    room.grade_all({"0516001.py": room.python()}, "--games=1")
    write(tmp_path, {"in.csv": CANVAS})
    command = ["export", "canvas", room.out, tmp_path / "in.csv", "--column=Project",
               "--out", tmp_path / "out.csv"]
    assert "unofficial" in tilejudge(*command).err
    assert tilejudge(*command, "--unofficial").status == 0

    command = ["export", "gradescope", room.out / "students/0516001", "--out", tmp_path / "results.json"]
    refused = tilejudge(*command)
    assert refused.status == 2 and "--unofficial" in refused.err and not (tmp_path / "results.json").exists()
    assert tilejudge(*command, "--unofficial").status == 0
    assert "score" in json.loads((tmp_path / "results.json").read_text())


def run_autograder(room, root, program, own_due=None, **settings):
    write(root, {"submission/main.py": program, "submission_metadata.json": {
        "created_at": "2026-10-05T14:22:32.365935-07:00",
        "assignment": {"due_date": "2026-10-03T23:00:00.000000-07:00"},
        "users": [{"id": 1, "assignment": {"due_date": own_due}}]}})
    (root / "source/tilejudge").mkdir(parents=True)
    (root / "source/tilejudge/build").symlink_to(PROGRAM.parent)
    done = subprocess.run([ROOT / "docs/examples/gradescope/run_autograder"], capture_output=True, text=True,
                          env={**os.environ, "AUTOGRADER": str(root), "PROBLEM": str(room.problem),
                               "CPUS": "2.0", "MEMORY_MB": "3072", **settings})
    return done, json.loads((root / "results/results.json").read_text())


@pytest.mark.parametrize("settings, reason", [
    ({"MEMORY_MB": "", "PROBLEM": "threes-1-environment"}, "needs 1280 MB, and it has 768 MB"),
    ({"CPUS": ""}, "less than one CPU"), ({"TIMEOUT_SECONDS": "2"}, "did not finish"),
    ({"TMPDIR": "/missing"}, "there is no score")])
def test_a_container_that_cannot_grade_gives_no_score(room, tmp_path, settings, reason):
    done, results = run_autograder(room, tmp_path, room.python("import time; time.sleep(5)"), **settings)
    assert done.returncode == 2 and reason in " ".join(done.stderr.split()), done
    assert "score" not in results and [test.get("score") for test in results["tests"]] == [None]


@pytest.mark.parametrize("own_due, score", [(None, 80), ("2026-10-05T14:22:00.000000-07:00", 100)])
def test_the_gradescope_recipe(room, tmp_path, own_due, score):
    done, results = run_autograder(room, tmp_path, room.python(), own_due)
    assert done.returncode == 0, done
    assert results["score"] == sum(test["score"] for test in results["tests"]) == score
    assert results["output_format"] == "text" and f"Grade: {score}.00 / 100" in results["output"]


def test_gradescope_gets_no_score_when_the_judge_failed(room, tilejudge):
    failed = tilejudge("export", "gradescope", room.out / "students/0516003")
    assert failed.status == 2 and "score" not in failed.json
    assert [(test["name"], test.get("score")) for test in failed.json["tests"]] == [("Not graded", None)]
    crashed = tilejudge("export", "gradescope", room.out / "students/0516002")
    assert crashed.status == 0 and crashed.json["score"] == 0
    assert "ZeroDivisionError" in crashed.json["output"]


def test_a_gradebook_that_is_not_utf8_needs_its_encoding(room, tilejudge, tmp_path):
    write(tmp_path, {"in.csv": CANVAS.encode("big5")})
    done = tilejudge("export", "canvas", room.out, tmp_path / "in.csv", "--column=project 1",
                     "--out", tmp_path / "out.csv")
    assert done.status == 2 and "UTF-8" in done.err and "--encoding BIG5" in done.err, done
    assert not (tmp_path / "out.csv").exists()


def test_what_goes_to_a_student_does_not_name_the_judges_paths(tmp_path, tilejudge):
    room = Classroom(tmp_path)
    write(room.inbox, {"s1.py": room.python()})
    assert room.run_all(env={**os.environ, "TMPDIR": "/missing/secret"}).status == 2
    folder = room.out / "students" / "s1"
    exported = tilejudge("export", "gradescope", folder)
    assert "/missing/secret" in room.result("s1")["message"] and "/missing/secret" in exported.err
    for text in (folder / "feedback.html").read_text(), exported.json["output"]:
        assert "could not grade this submission" in text and "/missing" not in text
