"""grade-all and regrade, as an instructor uses them."""
import json
import os
import random
import re
import subprocess

import pytest
from classroom import Classroom, read_csv
from conftest import PROGRAM
from submissions import RUBRIC, pack_zip, write

DUE = "2026-10-03 23:59 Asia/Taipei"
NEEDS_WEIGHTS = "assert open('weights.bin').read() == 'w'"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def verdicts(report):
    return {student: each["verdict"] for student, each in report["students"].items()}


def ran(report):
    return [student for student, each in report["students"].items() if each["ran"]]


@pytest.mark.slow
def test_a_hundred_killed_half_way_are_graded_once_each(room, tilejudge):
    expected = room.hand_in_mixed(100)
    command = [PROGRAM, "grade-all", room.problem, room.inbox, "--out", room.out, "--jobs=2"]
    environment = {**os.environ, "TMPDIR": str(room.folder)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as first:
        assert any(line.startswith(b"[ 50/100]") for line in first.stderr)
        first.kill()
    kept = {path.parent.name: (path.parent / "result.json").stat().st_mtime_ns
            for path in room.out.glob("students/*/student.json")}
    assert 50 <= len(kept) < 100
    for early in [["regrade", room.out],
                  ["export", "moodle", room.out, "a.csv", "--out", room.folder / "b.csv"]]:
        assert "grade-all has not finished" in tilejudge(*early).err

    report = room.grade_all({})
    assert verdicts(report) == expected
    assert sorted(ran(report) + list(kept)) == sorted(expected)
    assert {name: (room.out / "students" / name / "result.json").stat().st_mtime_ns for name in kept} == kept
    assert room.grades() == {name: "100.00" if each == "AC" else "0.00" for name, each in expected.items()}
    assert len(list(room.out.glob("students/*/feedback.html"))) == 100
    assert not list(room.out.rglob("*.part"))


def test_many_jobs_fit_under_a_low_soft_limit_on_open_files(room):
    write(room.inbox, {f"s{i}.py": room.python("import time; time.sleep(0.1)") for i in range(6)})
    subprocess.run(["prlimit", "--nofile=40:", PROGRAM, "grade-all", room.problem, room.inbox,
                    "--out", room.out, "--jobs=6"], capture_output=True, check=True)
    assert list(room.grades().values()) == ["100.00"] * 6


def test_only_what_changed_is_run_again(room):
    room.grade_all({"s1.zip": room.zipped({"main.py": room.python()}), "s2.py": "1 / 0", "s3.py": "1 / 0"})
    report = room.grade_all({"s1.zip": room.zipped({"again/main.py": room.python()}), "s2.py": room.python()})
    assert ran(report) == ["s2"] and report["changes"] == [{"student": "s2", "before": 0, "after": 100}]
    assert ran(room.grade_all({}, "--again=RTE")) == ["s3"]
    assert 'did you mean "s1"' in room.run_all("--again=s1x").err
    assert "would replace" in room.run_all("--games=1").err

    (room.inbox / "s3.py").unlink()
    room.set_problem(limits={"cpu_seconds": 99})
    report = room.grade_all({})
    assert not ran(report) and len(room.grades()) == 3
    for note in ["problem.json has changed", "earlier results are kept: s3", "keeps its own rubric"]:
        assert note in " ".join(report["notes"])


def test_a_later_submission_is_not_graded_under_other_limits_unasked(room):
    room.grade_all({"s1.py": room.python()})
    room.set_problem(limits={"cpu_seconds": 99})
    write(room.inbox, {"s2.py": room.python()})
    done = room.run_all()
    assert done.status == 2 and "s2 would not be graded under the same limits" in done.err, done
    assert room.grades() == {"s1": "100.00"}
    assert ran(room.grade_all({}, "--again=all")) == ["s1", "s2"]


def test_a_failure_of_the_judge_is_no_zero_and_loses_no_grade(room):
    files = {"s1.py": room.python(), "s2.py": room.python(), "s2/main.py": "", "notes.txt": ""}
    report = room.grade_all(files, status=2)
    assert room.grades() == {"s1": "100.00", "s2": ""}
    assert "Both s2 and s2.py" in report["students"]["s2"]["message"] and "notes.txt" in report["notes"][0]
    (room.inbox / "s2/main.py").rename(room.folder / "main.py")
    (room.inbox / "s2").rmdir()
    done = room.run_all(env={**os.environ, "TMPDIR": str(room.folder / "absent")})
    assert done.status == 2 and room.result("s1")["grade"] == 100, done
    assert ran(room.grade_all({})) == ["s2"]


def test_a_hand_in_laid_out_as_a_problems_solution_includes_nothing(room):
    theirs = write(room.inbox / "s1", {"main.py": room.python()})
    posing = {"format": 1, "verdict": "WA", "include": ["../" * 30 + str(theirs)]}
    report = room.grade_all({"s2/problem.json": "{}", "s2/solutions/a/solution.json": posing,
                             "s2/solutions/a/submission.json": "{}"})
    assert verdicts(report) == {"s1": "AC", "s2": "CE"}


@pytest.mark.parametrize("options", [[], ["--seed=2"]])
def test_a_run_again_that_the_judge_fails_keeps_the_grade(room, options):
    room.grade_all({"s1.py": room.python()})
    gone = {"format": 1, "languages": [{"name": "python", "mounts": [str(room.folder / "absent")]}]}
    write(room.folder, {"gone.json": gone})
    done = room.run_all("--again=all", "--languages", room.folder / "gone.json", *options)
    assert done.status == 2 and "absent" in done.err and room.result("s1")["grade"] == 100, done
    assert ran(room.grade_all({})) == ["s1"] * len(options) and room.grades() == {"s1": "100.00"}


def test_other_folders_are_not_written_over(room, tilejudge):
    write(room.inbox, {"s1.py": "1 / 0"})
    write(room.out, {"index.html": "mine"})
    assert "holds other files" in room.run_all().err and os.listdir(room.out) == ["index.html"]
    room.out = room.inbox / "graded"
    assert list(room.grade_all({})["students"]) == ["s1"]
    other = tilejudge("grade-all", "2048-environment", room.inbox, "--out", room.out)
    assert "holds grades for problem" in other.err
    write(room.out, {"class.json": {"format": 2}})
    assert "newer" in room.run_all().err


def test_a_canvas_download_gets_its_files_back_as_they_were(room):
    project = room.zipped({"p/main.py": room.python(NEEDS_WEIGHTS), "p/Makefile": ""})
    download = pack_zip(room.folder / "submissions.zip", {
        "ones_11_901_main-1.py": room.python("import helper; open('table-1.txt')"),
        "ones_11_902_helper-2.py": "", "ones_11_903_table-1.txt": "",
        "two_s_LATE_12_904_project.zip": project, "two_s_LATE_12_905_weights.bin": "w",
        "three_13_text.html": "<p>See my repository</p>",
        "anon_a1B2c_906_x.py": room.python()})
    report = room.grade_all({}, inbox=download)
    assert verdicts(report) == {"11": "AC", "12": "AC", "13": "CE", "anon_a1B2c": "AC"}
    assert report["students"]["12"]["name"] == "two_s"
    assert "no --due was given: two_s (12)" in report["notes"][0]
    report = room.grade_all({}, "--due", DUE, inbox=download)
    assert not ran(report) and report["changes"] == [{"student": "12", "before": 100, "after": 90}]


def test_a_moodle_download_with_weights_from_another_assignment(room):
    code = room.python(NEEDS_WEIGHTS)
    weights = write(room.folder / "weights", {
        "S One_72_assignsubmission_file/w.zip": room.zipped({"w/weights.bin": "w"}),
        "學生 二_71_assignsubmission_file/weights.bin": "w",
        "S Nine_73_assignsubmission_file/weights.bin": "w"})
    report = room.grade_all({"S One_71_assignsubmission_file_/p.zip": room.zipped({"p/main.py": code}),
                             "S One_71_assignsubmission_onlinetext_/onlinetext.html": "",
                             "學生 二_72_assignsubmission_file_main.py": code,
                             "S Three_73_assignsubmission_file/main.py": code}, "--weights", weights)
    assert verdicts(report) == {"71": "AC", "72": "AC", "73": "RTE"}
    assert "S Nine_73" in report["notes"][0] and "S Three (73)" in report["notes"][1]
    assert not ran(room.grade_all({}))


def test_weights_are_matched_by_id_and_cannot_change_the_sources(room):
    code = room.python(NEEDS_WEIGHTS)
    weights = write(room.folder / "weights", {
        "s1_weights.bin": "w", "s10.bin": "w", "S2/weights.bin": "w", "S2/main.py": "1 / 0", "s3.bin": "w"})
    files = {"s1.py": code, "s10/deep/main.py": code, "s2/main.py": code,
             "s3.py": room.python("open('s3.bin')")}
    report = room.grade_all(files, "--weights", weights, "--weights-name=weights.bin")
    assert set(verdicts(report).values()) == {"AC"} and not report["notes"]
    assert "only data: main.py" in room.result("s2")["warnings"][0]


def test_lateness_from_times_and_extensions(room, tilejudge):
    write(room.folder, {
        "times.csv": "Hand-ins\nStudent ID;Handed in\ns1;2026-10-03 23:59:59\ns2;2026-10-03T16:00:00Z\n"
                     "s3;1.10.2026 10:00\ns3;5.10.2026 12:00\ns9;2026-10-01\n".encode("utf-16"),
        "more.csv": "student,days,due\ns2,,2026-10-04\ns3,1,\n",
        "bad.csv": "student,time\ns1,3/10/2026 10:00\n"})
    files = {f"s{number}.py": room.python() for number in range(1, 5)}
    report = room.grade_all(files, "--due", DUE, "--times", room.folder / "times.csv")
    assert room.grades() == {"s1": "100.00", "s2": "90.00", "s3": "80.00", "s4": "100.00"}
    assert report["notes"] == ["Hand-in times that match no submission, or several: s9.",
                               "No hand-in time, so counted as on time: s4."]
    assert read_csv(room.out / "grades.csv")[1]["days_late"] == "0.01"
    assert not room.grade_all({})["changes"]

    assert tilejudge("regrade", room.out, "--extensions", room.folder / "more.csv", "--apply").status == 0
    assert room.grades() == {"s1": "100.00", "s2": "100.00", "s3": "90.00", "s4": "100.00"}
    feedback = (room.out / "students/s2/feedback.html").read_text()
    assert "2026-10-04 23:59:59 +08:00, with your extension" in feedback
    assert re.search("line 2: .* --dates", room.run_all("--times", room.folder / "bad.csv").err)
    assert "no time zone" in room.run_all("--due=2026-10-03").err
    assert "needs --times" in room.run_all("--times=none").err


def test_regrade_shows_first_and_runs_nothing(room, tilejudge):
    room.grade_all({"s1.py": room.python(), "s2.py": "1 / 0"})
    room.inbox.rename(room.folder / "away")
    before = {path: path.read_bytes() for path in room.out.rglob("*") if path.is_file()}
    room.set_rubric("(games - 3) / 0")
    assert "nothing was changed" in tilejudge("regrade", room.out, "--apply").err
    room.set_rubric("games * 25")
    done = tilejudge("regrade", room.out)
    assert re.search(r"100.00 +75.00 +-25.00 +s1\n\n1 of 2 grades would change", done.out), done
    assert before == {path: path.read_bytes() for path in room.out.rglob("*") if path.is_file()}

    assert tilejudge("regrade", room.out, "--apply", "--json").json["applied"]
    assert room.grades() == {"s1": "75.00", "s2": "0.00"} and room.result("s1")["grade"] == 75
    assert "<b>75</b>" in (room.out / "students/s1/feedback.html").read_text()
    assert (room.out / "students/s1/games.txt").read_text() == room.games
    assert tilejudge("regrade", room.out, "--json").json["changes"] == []
    room.set_problem(limits={"cpu_seconds": 99})
    assert "problem.json has changed" in tilejudge("regrade", room.out).out


@pytest.mark.parametrize("first_release", [False, True])
def test_regrade_applies_a_changed_speed_limit(tilejudge, room, first_release):
    def set_limit(python, **others):
        room.set_problem(limits={"moves_per_second": {"native": 5, "python": python}, **others})
        write(room.problem, {"rubric.json": {
            "format": 1, "criteria": [{"name": "Playing", "points": 100, "max": 100}],
            "penalties": [{"name": "Slow", "when": "moves_per_second < speed_limit", "percent": 30}]}})

    set_limit(1)
    room.grade_all({"s1.py": room.python(), "s2.zip": b"PK\3\4 cut short"})
    for path in room.out.glob("students/*/student.json") if first_release else []:
        record = json.loads(path.read_text())
        del record["problem_stamp_without_speed_limit"]
        path.write_text(json.dumps(record))
    set_limit(1e12)
    assert tilejudge("regrade", room.out, "--due=none", "--json").json["changes"] == []
    report = tilejudge("regrade", room.out, "--apply", "--json").json
    assert (report["changes"], report["notes"]) == ([{"student": "s1", "before": 100, "after": 70}], [])
    report = room.grade_all({"s3.py": room.python()})
    assert ran(report) == ["s3"] and not report["notes"]
    assert room.grades() == {"s1": "70.00", "s2": "0.00", "s3": "70.00"}

    set_limit(1, cpu_seconds=99)
    assert "problem.json has changed since 3" in tilejudge("regrade", room.out, "--apply").out
    assert room.grades()["s1"] == "100.00"


def own_code(seed, names="abc"):
    """Sixty lines that never run. The seed decides their shape, and `names` only their spelling."""
    draw = random.Random(seed)
    lines = [f"    {draw.choice(names)} = {draw.choice(names)} {draw.choice('+-*%&|^')} {draw.randrange(99)}"
             for _ in range(60)]
    return f"def {names}():  # by {names}\n" + "\n".join(lines) + "\n"


def test_sources_in_common_are_found_beyond_what_was_handed_out(room):
    given = room.python(own_code(0) + own_code(1) + own_code(2))
    write(room.folder / "given", {"main.py": given})
    files = {"s1.py": given + own_code(3), "s2/main.py": given, "s2/mine.py": own_code(3, "xyz") + "x = 1\n",
             "s3.py": given + own_code(4), "s4.py": given, "s5.py": given}
    report = room.grade_all(files, "--starter", room.folder / "given")
    assert [group["students"] for group in report["shared_sources"]] == [["s1", "s2"]]
    assert len(room.grade_all({}, "--starter=none")["shared_sources"][0]["students"]) == 5


def test_the_problems_starter_is_no_sign_of_copying(room, tilejudge):
    room.set_problem(kind="play")
    assert tilejudge("start", room.problem, room.folder / "starter", "--language=python").status == 0
    starter = {path.name: path.read_text() for path in (room.folder / "starter").glob("*.py")}
    files = {f"s{number}/{name}": text for number in range(1, 5) for name, text in starter.items()}
    files |= {f"s{number}/main.py": starter["main.py"] + own_code(1) for number in (3, 4)}
    assert [group["students"] for group in room.grade_all(files)["shared_sources"]] == [["s3", "s4"]]


def test_many_copies_of_one_program_are_not_taken_for_a_starter(room):
    files = {f"s{number}.py": "(" + own_code(number // 14) for number in range(15)}
    groups = room.grade_all(files)["shared_sources"]
    assert groups == [{"students": [f"s{number}" for number in range(14)], "percent": 100}]


def test_all_face_the_same_tiles_and_are_not_told_the_seed(room, tilejudge):
    bot = ("import sys\ninput()\nprint('ready', flush=True)\nfor count in sys.stdin:\n"
           "    print(*[input().split()[3][0] for _ in range(int(count))], sep='\\n', flush=True)\n")
    room.set_problem(kind="play")
    report = room.grade_all({"s1.py": bot, "s2.py": bot})
    assert set(verdicts(report).values()) == {"AC"}
    assert room.result("s1")["seed"] == room.result("s2")["seed"] == report["seed"]
    assert report["seed"] not in (room.out / "students/s1/feedback.html").read_text()
    exported = tilejudge("export", "gradescope", room.out / "students/s1")
    assert exported.status == 0 and report["seed"] not in exported.out
    assert room.grade_all({})["seed"] == report["seed"]


def test_lateness_that_the_rubric_ignores_is_pointed_out(room, tilejudge):
    write(room.problem, {"rubric.json": RUBRIC})
    write(room.folder, {"times.csv": "id,time\ns1,2026-10-01 10:00\ns2,2026-10-09 10:00\n"})
    report = room.grade_all({"s1.py": room.python(), "s2.py": room.python()},
                            "--due", DUE, "--times", room.folder / "times.csv")
    assert report["notes"] == ["Late at no cost, as the rubric does not use days_late: s2."]
    assert "name a folder in its students/" in tilejudge("export", "gradescope", room.out).err
    assert tilejudge("export", "gradescope", room.out / "students/s2").json["score"] == 100


def test_tables_in_a_declared_encoding_which_the_folder_remembers(tmp_path, tilejudge):
    room = Classroom(tmp_path)
    write(room.inbox, {"許功蓋.py": room.python()})
    write(tmp_path, {"times.csv": "id,handed in\n許功蓋,2026-10-05 12:00\n".encode("big5"),
                     "more.csv": "id,days\n許功蓋,1\n".encode("big5")})
    lateness = ("--due=2026-10-03 23:59 UTC", "--times", tmp_path / "times.csv")
    done = room.run_all(*lateness)
    assert done.status == 2 and "times.csv" in done.err and "--encoding BIG5" in done.err, done
    room.grade_all({}, *lateness, "--encoding=BIG5")
    assert room.grades() == {"許功蓋": "80.00"}
    extend = ("regrade", room.out, "--extensions", tmp_path / "more.csv", "--apply")
    assert "--encoding BIG5" in tilejudge(*extend, "--encoding=none").err
    assert tilejudge(*extend).status == 0
    assert room.grades() == {"許功蓋": "90.00"}


def test_no_more_programs_run_at_once_than_jobs(room):
    timed = room.python("import time; print(time.time(), time.sleep(0.1) or time.time(), file=sys.stderr)")
    room.grade_all({f"s{number}.py": timed for number in range(3)}, "--jobs=1")
    runs = sorted([*map(float, path.read_text().split())] for path in room.out.glob("students/*/errors.txt"))
    assert len(runs) == 3 and all(earlier[1] < later[0] for earlier, later in zip(runs, runs[1:]))
