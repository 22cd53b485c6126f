"""Documents and old executables do not count toward a submission's size, and stay out of its box."""
import io
import random

import pytest
from submissions import MAKEFILE, Course, pack_tar, pack_zip, write

BULK = random.Random(1).randbytes(400 << 10)
ONLY = "import os\nassert sorted(set(os.listdir()) - {'__pycache__'}) == %r, os.listdir()"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.set_problem({"submission_mb": 0.25})
    return course


def nested(path, files):
    return pack_zip(path, {"inner.zip": pack_zip(io.BytesIO(), files).getvalue(), "slides.pptx": BULK})


@pytest.mark.parametrize("pack, name", [(write, "a"), (pack_tar, "a.tar.gz"), (nested, "a.zip")])
def test_they_do_not_count_and_cannot_be_read(course, pack, name):
    files = {"main.py": course.python(ONLY % ["main.py", "small.bin"]), "small.bin": "x", "report.pdf": BULK,
             "curve.png": BULK, "stats.txt": BULK, "solver.exe": b"MZ\x90\0" + BULK}
    course.grade(pack(course.folder / name, files))


def test_an_old_executable_does_not_count(course):
    course.grade({"game.c": course.c(), "Makefile": MAKEFILE, "player": b"\x7fELF" + BULK})


@pytest.mark.parametrize("name, content", [("table.bin", BULK), ("table.zip", BULK),
                                           ("helper", b"\x7fELF" + BULK)], ids=["data", "zip", "native"])
def test_what_the_program_could_read_still_counts(course, name, content):
    message = course.grade({"main.py": course.python(), name: content}, "CE")["message"]
    assert "too large" in message and name in message


def test_documents_have_a_limit_of_their_own(course):
    packed = pack_zip(course.folder / "a.zip", {"main.py": course.python(), "report.pdf": bytes(65 << 20)})
    assert "too large" in course.grade(packed, "CE")["message"]


def test_a_picture_that_fits_stays_and_a_report_does_not(course):
    source = course.python(ONLY % ["main.py", "tile.png"])
    course.grade({"main.py": source, "tile.png": "x", "report.pdf": "x"})


def test_a_report_that_the_makefile_needs_stays_for_the_build(course):
    course.grade({"game.c": course.c(), "Makefile": "all: player report.pdf\n" + MAKEFILE, "report.pdf": "x"})
