"""A tournament of a class: downloads, lateness, and its folder under `regrade` and `export`."""
import json
import subprocess
import time

import pytest

from classroom import LATE, read_csv
from conftest import PROGRAM, run_tilejudge
from duelists import duel_problem, duelist
from submissions import pack_zip, write

DUE = "--due=2026-10-03 23:59 Asia/Taipei"
GRADEBOOK = ("Student,ID,SIS User ID,SIS Login ID,Section,Final (7)\n    Points Possible,,,,,100\n"
             "Ann,11,s1,s1,A,\nBo,12,s2,s2,A,\nCy,13,s3,s3,A,\n")


def rubric(points, *penalties):
    return {"format": 1, "criteria": [{"name": "Playing", "points": points, "max": 100}],
            "penalties": [LATE, *penalties]}


class Final:
    def __init__(self, folder):
        self.folder, self.inbox, self.out = folder, folder / "inbox", folder / "out"
        self.problem = duel_problem(folder)
        self.code = duelist(folder, "code").read_text()
        write(self.problem, {"rubric.json": rubric(100)})
        write(folder, {"canvas.csv": GRADEBOOK})
        write(self.inbox, {"s1/main.py": self.code, "s2.py": self.code})

    def command(self, *arguments):
        return ["tournament", self.problem, *(arguments or [self.inbox]), "--matches=1", "--out", self.out]

    def play(self, *arguments):
        done = run_tilejudge(*self.command(*arguments), "--json")
        assert done.status == 0, done
        return done.json

    def regrade(self, *options):
        done = run_tilejudge("regrade", self.out, "--apply", *options)
        assert done.status == 0, done

    def export(self):
        return run_tilejudge("export", "canvas", self.out, self.folder / "canvas.csv",
                             "--out", self.folder / "upload.csv")

    def exported(self):
        return [row["Final (7)"] for row in read_csv(self.folder / "upload.csv")[1:]]

    def grades(self):
        """Checks that every file that holds a student's grade has the same one."""
        grades = {row["student"]: float(row["grade"]) for row in read_csv(self.out / "grades.csv")}
        standings = json.loads((self.out / "standings.json").read_text())
        sheet = {row["name"]: float(row["grade"]) for row in read_csv(self.out / "standings.csv")}
        rows = {row["student"]: row for row in standings["standings"] + standings["left_out"]}
        for student, grade in grades.items():
            result = json.loads((self.out / "entrants" / student / "result.json").read_text())
            assert grade == result["grade"] == rows[student]["grade"] == sheet[rows[student]["name"]]
        return grades

    def played(self):
        return {path: path.stat().st_mtime_ns for path in self.out.glob("state/tables/*.json")}


@pytest.fixture
def final(tmp_path):
    return Final(tmp_path)


def test_a_canvas_download_is_played_with_its_lateness_and_exported(final):
    download = pack_zip(final.folder / "submissions.zip", {
        "ann_11_901_main.py": final.code, "bo_LATE_12_902_main.py": final.code,
        "cy_13_903_a.c": "int main( {"})
    report = final.play("--class", download, "builtin:greedy", DUE)
    assert {row["name"] for row in report["standings"]} == {"ann (11)", "bo (12)", "builtin:greedy"}
    assert final.grades() == {"11": 100, "12": 90, "13": 0}
    assert final.export().status == 0 and final.exported() == ["100.00", "90.00", "0.00"]
    for page in [final.out / "index.html", *final.out.glob("pairs/*")]:
        text = page.read_text()
        assert report["seed"] not in text and "grade" not in text.lower().replace("tilejudge", "")

    write(final.folder, {"extensions.csv": "id,days\n12,2\n"})
    final.regrade("--extensions", final.folder / "extensions.csv")
    assert final.grades()["12"] == 100
    played = final.played()
    final.play("--class", download, "builtin:greedy")
    assert final.grades()["12"] == 100 and final.played() == played


def test_a_moodle_download_gets_its_weights_and_times(final):
    needy = "open('net.bin').close()\n" + final.code
    write(final.folder, {"moodle/Ann Lee_71_assignsubmission_file/main.py": needy,
                         "moodle/Bo Wu_72_assignsubmission_file_main.py": final.code,
                         "weights/Ann Lee_5_assignsubmission_file/trained.dat": "1",
                         "times.csv": "name,time\nAnn Lee,5/10/2026 12:00\nBo Wu,3/10/2026 12:00\n"})
    final.play(final.folder / "moodle", "--layout=moodle", "--weights", final.folder / "weights",
               "--weights-name=net.bin", DUE, "--times", final.folder / "times.csv", "--dates=day-first")
    assert final.grades() == {"71": 80, "72": 100}


def test_named_entries_get_weights_and_lateness_too(final):
    write(final.folder, {"inbox/s1/main.py": "open('w.bin').close()\n" + final.code, "weights/s1_w.bin": "1",
                         "times.csv": "student,time\ns2,2026-10-04 10:00\n"})
    final.play(*final.inbox.iterdir(), "--weights", final.folder / "weights", DUE,
               "--times", final.folder / "times.csv")
    assert final.grades() == {"s1": 100, "s2": 90}


def test_the_zone_and_the_encoding_apply_to_the_times_and_are_remembered(final):
    times = final.folder / "times.csv"
    table = "student,name,time\ns1,\u738b,2026-10-03 15:00\ns2,\u674e,2026-10-03 17:00\n"
    times.write_bytes(table.encode("big5"))
    refused = run_tilejudge(*final.command(final.inbox, DUE, "--times", times))
    assert refused.status == 2 and "--encoding" in refused.err
    for options in [DUE, "--times", times, "--encoding=BIG5", "--zone=UTC"], []:
        final.play(final.inbox, *options)
        assert final.grades() == {"s1": 100, "s2": 90}
    final.play(final.inbox, "--zone=none")
    assert final.grades() == {"s1": 100, "s2": 100}


def test_a_download_resumes_after_a_kill_between_a_result_and_its_record(final):
    download = pack_zip(final.folder / "moodle.zip", {"Ann_71_assignsubmission_file/main.py": final.code,
                                                      "Bo_72_assignsubmission_file/main.py": final.code})
    first = final.play(download)
    (final.out / "entrants/72/student.json").unlink()
    state = json.loads((final.out / "state/folder.json").read_text())
    write(final.out, {"state/folder.json": {**state, "state": "grading"}})
    assert final.play(download) == first and final.grades() == {"71": 100, "72": 100}


def test_a_rubric_that_is_edited_before_the_first_result_is_used(final):
    write(final.inbox, {"s2.py": "def ("})
    assert "fewer than two" in run_tilejudge(*final.command()).err
    write(final.inbox, {"s2.py": final.code})
    write(final.out, {"rubric.json": rubric(80)})
    final.play()
    assert final.grades() == {"s1": 80, "s2": 80}


def test_a_note_says_where_an_edited_feedback_page_is_kept(final):
    final.play()
    write(final.out, {"entrants/s1/feedback.html": "mine"})
    done = run_tilejudge(*final.command())
    assert done.status == 0 and "feedback.html.old" in done.err
    assert (final.out / "entrants/s1/feedback.html.old").read_text() == "mine"


def test_an_entry_cannot_take_a_students_name(final):
    done = run_tilejudge(*final.command("--class", final.inbox, "s1=builtin:random"))
    assert done.status == 2 and 'two entries are named "s1"' in done.err


@pytest.mark.parametrize("as_class", [True, False])
def test_clutter_does_not_stop_a_resume(final, as_class):
    operands = [final.inbox] if as_class else [final.inbox / "s1", final.inbox / "s2.py"]
    write(final.out, {".DS_Store": "x", "Thumbs.db": "x"})
    first, played = final.play(*operands), final.played()
    write(final.inbox, {".DS_Store": "x", "s1/.DS_Store": "x", "s1/__MACOSX/._main.py": "x"})
    write(final.out, {"entrants/.DS_Store": "x"})
    assert final.play(*operands) == first and final.played() == played


def test_the_problems_rubric_is_followed_until_another_is_put_in_force(final):
    final.play()
    write(final.problem, {"rubric.json": rubric(70)})
    final.play()
    assert final.grades() == {"s1": 70, "s2": 70}
    write(final.folder, {"kinder.json": rubric(80)})
    assert len(run_tilejudge("regrade", final.out, "--rubric", final.folder / "kinder.json",
                             "--json").json["changes"]) == 2
    assert final.grades() == {"s1": 70, "s2": 70}
    final.regrade("--rubric", final.folder / "kinder.json")
    final.play()
    assert final.grades() == {"s1": 80, "s2": 80}
    final.regrade()
    write(final.problem, {"rubric.json": rubric(60)})
    final.play()
    assert final.grades() == {"s1": 60, "s2": 60}


def test_a_finished_tournament_takes_a_new_speed_limit(final):
    duel_problem(final.folder, {"moves_per_second": 1})
    write(final.problem, {"rubric.json": rubric(
        100, {"name": "Slow", "when": "moves_per_second < speed_limit", "percent": 30})})
    final.play()
    assert final.grades() == {"s1": 100, "s2": 100}
    problem = json.loads((final.problem / "problem.json").read_text())
    write(final.problem, {"problem.json": {**problem, "limits": {"moves_per_second": 1e12}}})
    final.regrade()
    assert final.grades() == {"s1": 70, "s2": 70}
    final.play()
    assert final.grades() == {"s1": 70, "s2": 70}


def test_a_failure_of_the_judge_is_no_zero(final):
    write(final.inbox, {"s2/main.py": final.code})
    done = run_tilejudge(*final.command())
    assert done.status == 2 and "with s2" in done.err and not (final.out / "grades.csv").exists(), done

    (final.inbox / "s2.py").unlink()
    write(final.problem, {"rubric.json": rubric("0 / (entrants - 2)")})
    assert run_tilejudge(*final.command()).status == 2
    for name in "grades.csv", "standings.csv":
        assert [(row["verdict"], row["grade"]) for row in read_csv(final.out / name)] == [("JE", "")] * 2
    final.export()
    assert final.exported() == ["", "", ""]


def test_a_running_or_killed_tournament_is_neither_regraded_nor_exported(final):
    duelist(final.inbox, "s2", "time.sleep(0.5)")
    with subprocess.Popen([PROGRAM, *final.command()], stdout=subprocess.DEVNULL) as judge:
        while judge.poll() is None and not (final.out / "rubric.json").exists():
            time.sleep(0.002)
        second = run_tilejudge(*final.command())
        judge.kill()
    assert second.status == 2 and "another tilejudge is at work" in second.err
    for done in run_tilejudge("regrade", final.out), final.export():
        assert done.status == 2 and "tournament has not finished" in done.err


@pytest.mark.parametrize("name", ["grades.csv", "standings.csv"])
def test_an_edited_sheet_is_kept(final, name):
    final.play()
    (final.out / name).write_text("mine")
    for done in run_tilejudge("regrade", final.out, "--apply"), run_tilejudge(*final.command()):
        assert done.status == 2 and f"{name} was edited" in done.err
    assert (final.out / name).read_text() == "mine"


def test_a_name_that_cannot_be_a_folders_is_regraded_with_or_without_its_record(final):
    final.play(f"a/b={final.inbox / 's2.py'}", final.inbox / "s1")
    for points in 50, 40:
        write(final.problem, {"rubric.json": rubric(points)})
        final.regrade()
        assert {row["name"]: float(row["grade"]) for row in read_csv(final.out / "standings.csv")} == {
            "a/b": points, "s1": points}
        (final.out / "entrants/a_b~1/student.json").unlink()
