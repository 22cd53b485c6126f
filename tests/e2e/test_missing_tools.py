"""A tool that the judge's machine lacks is JE, and a submission's word for that is not enough."""
from pathlib import Path

import pytest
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
    for code in "import torch", "1 / 0", "raise SystemExit('sh: 1: python3: not found')":
        course.grade({"main.py": code}, "RTE", *options)


def test_printing_a_complaint_is_not_enough(course):
    course.grade({"main.py": "raise ModuleNotFoundError(\"No module named 'numpy'\")"}, "RTE")
    course.grade({"submission.json": {"build": "echo 'sh: 1: make: not found'; exit 127"}}, "CE")
