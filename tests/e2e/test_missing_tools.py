"""A tool that the judge's machine lacks is JE, and a submission's word for that is not enough."""
import json
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM
from duelists import duel_problem, duelist
from submissions import MAKEFILE, Course, write

CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(agent game.c)\n"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def languages(course, *entries):
    write(course.folder, {"languages.json": {"format": 1, "languages": entries}})
    return "--languages", course.folder / "languages.json"


def without(course, folder, *missing):
    """Options under which a box's PATH has the usual tools but these."""
    for name in {"sh", "make", "cmake", "cc", "gcc", "g++", "c++", "as", "ld", "python3", "uname"}:
        if name not in missing:
            (folder / name).symlink_to(Path("/usr/bin", name).resolve())
    keys = {"mounts": [str(folder)], "environment": [f"PATH={folder}"]}
    return languages(course, *({"name": name, **keys} for name in ("make", "cmake", "c", "c++", "python")))


@pytest.mark.parametrize("missing, files", [
    (["make"], {"Makefile": MAKEFILE, "submission.json": {"build": "make player"}}),
    (["make"], {"CMakeLists.txt": CMAKE}),
    (["cmake"], {"CMakeLists.txt": CMAKE, "submission.json": {"build": "cmake . && make"}}),
    (["as"], {"Makefile": MAKEFILE}),
    (["ld"], {}),
    (["gcc", "cc"], {"Makefile": MAKEFILE}),
    (["g++", "c++"], {"Makefile": MAKEFILE.replace("cc", "c++")}),
    (["python3"], {"main.py": "", "submission.json": {"run": "python main.py"}}),
])
def test_a_missing_program(course, public_folder, missing, files):
    result = course.grade({"game.c": course.c(), **files}, "JE", *without(course, public_folder, *missing))
    assert result["grade"] is None
    assert f'lacks "{missing[0]}". To fix it: sudo apt-get install' in result["message"]


def test_missing_numpy_excuses_only_those_who_import_it(course, tilejudge):
    options = languages(course, {"name": "python", "run": "python3 -S"})
    assert "python3-numpy" in course.grade({"main.py": "import numpy"}, "JE", *options)["message"]
    assert tilejudge("grade", "2048-play", course.folder / "work", "--games=1", *options).status == 2
    course.grade({"main.py": "try:\n import numpy\nexcept ImportError:\n exit(1)"}, "JE", *options)
    for code in "import torch", "1 / 0", "raise ModuleNotFoundError(\"No module named 'numpy'\")":
        course.grade({"main.py": code, "plot.py": "import numpy"}, "RTE", *options)


def test_printing_a_complaint_is_not_enough(course):
    course.grade({"main.py": "raise ModuleNotFoundError(\"No module named 'numpy'\")"}, "RTE")
    course.grade({"submission.json": {"build": "echo 'sh: 1: make: not found'; exit 127"}}, "CE")


def test_printing_the_name_of_a_tool_that_is_missing_is_not_enough(course, public_folder):
    options = without(course, public_folder, "cmake", "python3")
    makefile = "all:\n\t@echo 'sh: 1: cmake: not found'; exit 127\nplot:\n\tpython3 plot.py\n"
    course.grade({"game.c": course.c(), "plot.py": "", "Makefile": makefile}, "CE", *options)


@pytest.mark.parametrize("name, file, text", [
    ("rust", "main.rs", "fn main() {}"),
    ("java", "Main.java", "class Main { public static void main(String[] a) {} }"),
    ("javascript", "main.js", "1"),
])
def test_a_missing_optional_language(course, public_folder, name, file, text):
    for tool in "sh", "find":
        (public_folder / tool).symlink_to(Path("/usr/bin", tool).resolve())
    keys = {"mounts": [str(public_folder)], "environment": [f"PATH={public_folder}"]}
    result = course.grade({file: text}, "JE", *languages(course, {"name": name, **keys}))
    assert "To fix it: sudo apt-get install" in result["message"]


def test_an_optional_language_that_does_not_work(course):
    options = languages(course, {"name": "javascript", "run": "node --no-such-option"})
    assert "cannot run any javascript" in course.grade({"main.js": "1"}, "JE", *options)["message"]


@pytest.mark.parametrize("broken", [{"run": "python3 -S"}, {"build": "no-such-python"}], ids=["run", "build"])
def test_a_tournament_stops_for_a_missing_tool_and_resumes(course, tilejudge, tmp_path, broken):
    entries = [duelist(tmp_path / "entries", "plain"), duelist(tmp_path / "entries", "uses", "import numpy")]
    command = "tournament", duel_problem(tmp_path), *entries, "--out", tmp_path / "out", "--json"
    done = tilejudge(*command, *languages(course, {"name": "python", **broken}))
    assert done.status == 2 and "python3-numpy" in done.err, done
    done = tilejudge(*command)
    assert done.status == 0, done
    assert [(row["verdict"], row["forfeits"]) for row in done.json["standings"]] == [("AC", 0)] * 2


def test_a_tournament_goes_on_past_a_program_that_prints_such_an_error(course, tilejudge, tmp_path):
    twist = "raise ModuleNotFoundError(\"No module named 'numpy'\")"
    entries = [duelist(tmp_path / "entries", "plain"), duelist(tmp_path / "entries", "prints", twist)]
    done = tilejudge("tournament", duel_problem(tmp_path), *entries, "--out", tmp_path / "out", "--json",
                     "--matches=1", *languages(course, {"name": "python", "run": "python3 -S"}))
    assert done.status == 0 and done.json["standings"][1]["forfeits"] == 2, done


@pytest.mark.parametrize("size, verdict", [("1m", "JE"), ("64m", "WA")])
def test_a_full_disk_is_not_the_students_fault(course, tmp_path, size, verdict):
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c",
             f'mount -t tmpfs -o size={size} none "$0" && TMPDIR=$0 exec "$@"', tmp_path / "disk"]
    (tmp_path / "disk").mkdir()
    if subprocess.run([*mount, "true"]).returncode:
        pytest.skip("this user cannot mount a small file system")
    write(tmp_path, {"main.py": "import os; os.system('head -c 2M /dev/zero >' + os.sys.argv[-1][7:])"})
    done = subprocess.run([*mount, PROGRAM, "grade", course.problem, tmp_path / "main.py", "--no-sandbox",
                           "--json"], stdout=subprocess.PIPE)
    result = json.loads(done.stdout)
    assert (result["verdict"], "disk is full" in result["message"]) == (verdict, verdict == "JE")
