"""No command removes or overwrites what it did not make (docs/install.md)."""
import fcntl
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from classroom import Classroom
from conftest import PROGRAM, ROOT
from submissions import RUBRIC, write

NOTES = "my own notes\n"
PLAY = ("play", "2048", "--agent=random", "--seed=1")
TRAIN = ("train", "2048-2x3", "--network=012,345", "--seed=1")
TOURNAMENT = ("tournament", "2048-tournament", "builtin:random", "builtin:greedy", "--matches=1", "--seed=1")
CANVAS = "Student,ID,SIS User ID,Section,Project (501)\n    Points Possible,,,,100.00\nOne,11,s1,A,\n"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def run(tilejudge, tmp_path, monkeypatch):
    """Runs a command in an empty working folder, and requires success."""
    monkeypatch.chdir(tmp_path)

    def succeed(*words):
        done = tilejudge(*words)
        assert done.status == 0, done
        return done
    return succeed


@pytest.fixture
def refused(tilejudge, tmp_path, run):
    """Requires exit status 2, a message with each of `says`, and that no file changed."""
    def check(*words, says):
        before = files_in(tmp_path)
        done = tilejudge(*words, timeout=60)
        assert done.status == 2 and all(part in done.err for part in says), done
        assert files_in(tmp_path) == before
    return check


@pytest.fixture
def room(tmp_path, run):
    """A graded class in out/, a Canvas gradebook, and a log in three.txt."""
    room = Classroom(tmp_path)
    room.grade_all({"s1.py": room.python()})
    write(tmp_path, {"canvas.csv": CANVAS})
    return room


def append(path, text):
    with open(path, "a") as file:
        file.write(text)


def forget_checksums(folder):
    """Leaves the folder as the first release made it."""
    for path in list(folder.rglob(".checksums.json")):
        path.unlink()


@contextmanager
def locked(folder):
    os.makedirs(folder, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def rubric(points):
    return {**RUBRIC, "criteria": [{"name": "Environment", "points": points, "max": 100}]}


# ---- Single files ----

WRITERS = {
    "play": (*PLAY, "--out"),
    "train": (*TRAIN, "--games=5", "--out"),
    "show": ("show", "three.txt", "--html"),
    "run": ("run", "--report"),
    "export canvas": ("export", "canvas", "out", "canvas.csv", "--out"),
    "export gradescope": ("export", "gradescope", "out/students/s1", "--out"),
}


def writing(command, path):
    return (*WRITERS[command], path, *(["--", "true"] if command == "run" else []))


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_is_replaced_only_by_its_own_kind(room, run, refused, command):
    Path("own").touch()
    run(*writing(command, "own"))
    run(*writing(command, "own"))
    run(*writing(command, "/dev/null"))
    run(*writing("show" if command == "play" else "play", "other"))
    write(room.folder, {"notes": NOTES})
    os.symlink("notes", "link")
    for path in ("notes", "link", "other"):
        refused(*writing(command, path), says=[f"{path} exists and is not", "another name"])
    assert not list(room.folder.glob(".*"))


def test_play_keeps_its_inputs(run, refused, tmp_path):
    run(*TRAIN, "--games=5", "--out=w.bin")
    refused("play", "2048-2x3", "--agent=ntuple:weights=w.bin", "--out=./w.bin", says=["w.bin is an input"])
    write(tmp_path, {"rules.json": {"format": 1, "base": "2048", "name": "mine"}})
    refused("play", "rules.json", "--agent=random", "--out=rules.json", says=["rules.json is an input"])


def test_play_keeps_the_log_of_another_program_and_says_so_at_once(run, refused):
    Path("stats.txt").write_text(run(*PLAY, "--out=-").out.replace("random:", "student:"))
    run("validate", "stats.txt")
    refused(*PLAY, "--games=1000000", "--out=stats.txt", says=["not a log that play wrote"])


def test_show_with_two_logs_keeps_the_first(run, refused):
    run(*PLAY, "--out=a.txt")
    run(*PLAY, "--out=b.txt")
    refused("show", "--html", "a.txt", "b.txt", says=["a.txt exists and is not a page"])


def test_export_keeps_an_earlier_download_with_the_same_columns(room, refused):
    shutil.copy("canvas.csv", "last-week.csv")
    refused(*writing("export canvas", "last-week.csv"), says=["last-week.csv exists"])


@contextmanager
def running(words, until):
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while not until():
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("command, options", [(TRAIN, ["--checkpoint=0"]), (PLAY, ["--agent=expectimax"])])
def test_a_long_run_locks_its_output_until_it_is_killed(run, tilejudge, command, options):
    with running([*command, *options, "--games=100000000", "--out=w"], lambda: list(Path().glob("w*"))):
        second = tilejudge(*command, "--games=5", "--out=./w")
        assert second.status == 2 and "another tilejudge is writing ./w" in second.err, second
        run(*command, "--games=5", "--out=beside")
    run(*command, "--games=5", "--out=w")
    assert not list(Path().glob(".*"))


def test_accounts_that_are_added_at_once_are_not_lost(run):
    names = [f"s{number}" for number in range(40)]
    processes = [subprocess.Popen([PROGRAM, "arena", "account", name, "--accounts=a.json"],
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for name in names]
    added = {name for name, process in zip(names, processes) if process.wait() == 0}
    assert added == set(json.loads(Path("a.json").read_text())["accounts"])


# ---- Folders that tilejudge manages ----

def test_no_output_lands_on_a_class(room, run, refused):
    says = ["belongs to the class folder"]
    refused(*writing("export canvas", "out/class.json"), says=says)
    refused(*writing("export gradescope", "out/students/s1/result.json"), says=says)
    refused(*writing("show", "out/index.html"), says=says)
    refused(*writing("play", "out/students/s1/games.txt"), says=says)
    refused("grade", room.problem, "inbox/s1.py", "--out=out/students/s1", says=says)
    run(*writing("export canvas", "out/upload.csv"))


def test_no_output_lands_on_a_tournament_or_a_data_folder(run, refused):
    run(*TOURNAMENT, "--out=final")
    run("user", "add", "ann", "--data=data")
    refused(*PLAY, "--out=final/games.txt", says=["belongs to the tournament folder"])
    refused("show", "final/games.txt", "--html=final/pairs/1-2.html", says=["belongs to the tournament"])
    refused(*PLAY, "--out=data/judge.db-wal", says=["belongs to the data folder"])
    refused("backup", "data/work/copy", "--data=data", says=["belongs to the data folder"])
    refused("start", "2048-tournament", "data/work/mine", "--language=c", says=["belongs to the data folder"])


def test_grade_keeps_files_that_are_not_its_result(room, run, refused):
    grade = ("grade", room.problem, "inbox/s1.py", "--out")
    for name in ("games.txt", "build.txt", "errors.txt", "result.json"):
        write(room.folder, {f"with-{name}/{name}": NOTES})
        refused(*grade, f"with-{name}", says=[f"with-{name}/{name} is your own file"])
    run(*grade, "result")
    forget_checksums(Path("result"))
    run(*grade, "result")
    run(*grade, "result")
    refused("grade", room.problem, "--log=result/games.txt", "--out=result", says=["games.txt is an input"])
    write(room.folder, {"result/errors.txt": NOTES})
    refused(*grade, "result", says=["result/errors.txt is your own file"])


def test_grade_locks_its_folder(room, refused):
    with locked("result"):
        refused("grade", room.problem, "inbox/s1.py", "--out=result", says=["another tilejudge is writing"])


def test_grading_again_keeps_notes_and_edited_feedback(room):
    student = write(room.out / "students/s1", {"notes.txt": NOTES, "scans/page.txt": NOTES})
    append(student / "feedback.html", "Well done!")
    report = room.grade_all({"s1.py": "1 / 0"}, "--again=all")
    assert (student / "notes.txt").read_text() == (student / "scans/page.txt").read_text() == NOTES
    assert (student / "feedback.html.old").read_text().endswith("Well done!")
    assert "feedback.html.old" in report["notes"][-1]
    assert not (student / "games.txt").exists()


def test_an_edited_grade_sheet_stops_the_command_before_any_work(room, run, refused):
    append("out/grades.csv", "guest,,AC,90\r\n")
    says = ["out/grades.csv was edited", "Rename it"]
    refused("grade-all", room.problem, "inbox", "--out=out", "--again=all", says=says)
    refused("regrade", "out", "--apply", says=says)
    assert "--apply would stop" in run("regrade", "out").out
    assert "edits to grades.csv are not exported" in run(*writing("export canvas", "upload.csv")).out
    os.rename("out/grades.csv", "out/mine.csv")
    room.grade_all({})
    assert room.grades() == {"s1": "100.00"} and "guest" in Path("out/mine.csv").read_text()


def test_an_edited_rubric_is_never_reverted(room, run, refused):
    write(room.out, {"rubric.json": rubric(70)})
    says = ["out/rubric.json was edited", "--rubric out/rubric.json"]
    refused("regrade", "out", "--apply", says=says)
    run("regrade", "out", "--rubric=out/rubric.json", "--apply")
    room.grade_all({})
    assert room.grades() == {"s1": "70.00"}
    refused("regrade", "out", "--apply", says=says)
    os.remove("out/rubric.json")
    run("regrade", "out", "--apply")
    assert room.grades() == {"s1": "100.00"}


def test_a_class_with_no_checksums_opens_and_keeps_what_may_be_edits(room, run):
    forget_checksums(room.out)
    run("regrade", "out", "--apply")
    assert not list(room.out.rglob("*.old"))
    forget_checksums(room.out)
    append("out/grades.csv", "guest,,AC,90\r\n")
    write(room.out, {"rubric.json": rubric(70)})
    done = run("regrade", "out", "--apply")
    assert "kept as out/grades.csv.old" in done.out and "kept as out/rubric.json.old" in done.out
    assert "guest" in Path("out/grades.csv.old").read_text()
    assert json.loads(Path("out/rubric.json.old").read_text()) == rubric(70)


def test_a_tournament_keeps_edited_sheets(run, refused):
    run(*TOURNAMENT, "--out=final")
    run(*TOURNAMENT, "--out=final")
    append("final/standings.csv", "guest,AC,90\r\n")
    refused(*TOURNAMENT, "--out=final", says=["final/standings.csv was edited"])
    forget_checksums(Path("final"))
    assert "kept as final/standings.csv.old" in run(*TOURNAMENT, "--out=final").err
    assert [path.name for path in Path("final").glob("*.old")] == ["standings.csv.old"]
    assert "guest" in Path("final/standings.csv.old").read_text()


def test_a_finished_tournament_is_not_replaced_once_its_state_is_deleted(run, refused):
    run(*TOURNAMENT, "--out=final")
    shutil.rmtree("final/state")
    refused(*TOURNAMENT, "builtin:cycle", "--out=final", says=["holds another tournament"])


def test_a_tournament_that_starts_again_removes_only_its_own_files(run, tilejudge, tmp_path):
    write(tmp_path, {"broken.c": "int main( {"})
    assert tilejudge(*TOURNAMENT[:3], "broken.c", "--out=final").status == 2
    write(tmp_path, {"final/state/notes.txt": NOTES})
    run(*TOURNAMENT, "--out=final")
    assert Path("final/state/notes.txt").read_text() == NOTES


# ---- The online judge ----

@pytest.mark.parametrize("name", ["backup/thesis/draft.tex", "backup/judge.db", "backup"])
def test_backup_does_not_take_a_users_folder_for_its_own(run, refused, tmp_path, name):
    run("user", "add", "ann", "--data=data")
    write(tmp_path / "disk", {name: NOTES})
    refused("backup", "disk", "--data=data", says=["disk is neither empty nor an earlier backup"])


def test_backup_goes_on_after_a_kill_but_not_beside_another(run, refused, tmp_path):
    run("user", "add", "ann", "--data=data")
    write(tmp_path / "disk", {"backup/judge.db": "cut short", "backup/draft-a1B2c3": "cut short"})
    os.mkdir("disk/files")
    run("backup", "disk", "--data=data")
    write(tmp_path / "disk", {"README": NOTES})
    run("backup", "disk", "--data=data")
    assert os.listdir("disk/backup") == []
    with locked("disk"):
        refused("backup", "disk", "--data=data", says=["another tilejudge is writing disk"])


def test_move_keeps_the_database_that_an_earlier_move_left(run, refused, tmp_path):
    run("user", "add", "ann", "--data=data")
    write(tmp_path / "data", {"judge.db.moved": NOTES})
    refused("move", "--data=data", f"--database=postgresql:///judge?host={tmp_path}",
            says=["judge.db.moved exists"])


# ---- Installing ----

@pytest.fixture
def install(tmp_path):
    """Installs stand-ins for the programs under prefix/, with the script of the tree that TILEJUDGE is in."""
    tree = PROGRAM.parents[1] if (PROGRAM.parents[1] / "judge/install").is_dir() else ROOT
    build = write(tmp_path / "build", {"tilejudge": "a", "libexec/tilejudge-run": "b", "man/a.1": "c",
                                       "libexec/python/tilejudge/__init__.py": "d", "lib/libtilejudge.a": "e",
                                       "lib/libtilejudge.so.0": "f", "lib/tilejudge.pc.in": "g"})

    def script(first=build):
        return subprocess.run(["judge/install/install.sh", first, tmp_path / "prefix"], cwd=tree,
                              capture_output=True, text=True, timeout=120)
    return script


OWN_PROBLEM = "lib/tilejudge/problems/mine/problem.json"
UNIT = "lib/systemd/system/tilejudge.service"


def test_install_keeps_a_file_that_it_did_not_install(install, tmp_path):
    prefix = write(tmp_path / "prefix", {"bin/tilejudge": NOTES})
    done = install()
    assert done.returncode == 2 and "bin/tilejudge" in done.stderr
    assert files_in(prefix) == {prefix / "bin/tilejudge": NOTES.encode()}


@pytest.mark.parametrize("hashes", [True, False])
def test_upgrade_and_uninstall_keep_own_problems_and_edits(install, tmp_path, hashes):
    prefix = tmp_path / "prefix"
    assert install().returncode == 0
    listing = prefix / "lib/tilejudge/installed"
    if not hashes:
        paths = [line.split("  ")[-1] for line in listing.read_text().splitlines()]
        outside = {path for path in paths if not path.startswith(("lib/tilejudge/", "share/doc/", UNIT))}
        listing.write_text("\n".join([UNIT, "share/doc/tilejudge", *sorted(outside)]) + "\n")
    write(prefix, {OWN_PROBLEM: NOTES})
    os.utime(prefix / OWN_PROBLEM, (0, 0))
    write(prefix, {UNIT: NOTES})
    os.utime(prefix / UNIT, (time.time() + 2,) * 2)
    done = install()
    assert done.returncode == 2 and done.stderr.count("\n  ") == 1 and UNIT in done.stderr, done
    assert install("--remove").returncode == 0
    assert files_in(prefix) == {prefix / OWN_PROBLEM: NOTES.encode(), prefix / UNIT: NOTES.encode()}
    (prefix / UNIT).unlink()
    assert install().returncode == install().returncode == 0
    assert (prefix / OWN_PROBLEM).read_text() == NOTES
