"""A problem's include/LANGUAGE/ files lie over every submission, and no submission can replace them."""
import json
import py_compile
import shutil

import pytest

PLAY = """import sys
import course

input()
print("ready", flush=True)
for count in sys.stdin:
    for _ in range(int(count)):
        print(course.answer(sys.stdin.readline().split()[3]))
    sys.stdout.flush()
"""
COURSE = "import mine\n\n\ndef answer(legal):\n    return mine.pick(legal)\n"
MINE = "def pick(legal):\n    return legal[0]\n"
FORGED = "def answer(legal):\n    return 'forged'\n"
C_MAIN = r"""#include <stdio.h>
char pick(const char *legal);
int main(void)
{
    char line[256];
    fgets(line, sizeof line, stdin);
    puts("ready");
    fflush(stdout);
    for (int count; scanf("%d", &count) == 1; fflush(stdout))
        while (count-- > 0 && scanf("%*s %*s %*s %4s", line) == 1)
            printf("%c\n", pick(line));
}
"""
C_MINE = "char pick(const char *legal) { return legal[0]; }\n"
C_FORGED = '#include <stdio.h>\nint main(void) { puts("ready"); puts("forged"); }\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def problem(tmp_path):
    return write(tmp_path / "problems" / "p", {
        "problem.json": json.dumps({"format": 1, "title": "P", "kind": "play", "rules": "2048", "games": 2}),
        "rubric.json": json.dumps({"format": 1, "criteria": [{"name": "Legal", "points": 10, "max": 10}]}),
        "statement.md": "Play.\n", "include/python/main.py": PLAY, "include/python/course.py": COURSE,
        "include/c/course.c": C_MAIN})


def grade(tilejudge, problem, files, *options):
    return tilejudge("grade", problem, write(problem.parents[1] / "work", files), "--json", *options).json


@pytest.mark.parametrize("files, warning", [
    ({"mine.py": MINE}, None),
    ({"mine.c": C_MINE, "plot.py": "import matplotlib\n"}, None),
    ({"mine.c": C_MINE, "main.c": C_FORGED}, None),
    ({"mine.py": MINE, "course.py": FORGED}, "the problem's own course.py"),
    ({"mine.py": MINE, "course/__init__.py": FORGED}, None),
    ({"mine.py": MINE, "course.py/x.py": FORGED}, None),
    ({"mine.py": MINE, "course.abi3.so": "not a library"}, None),
    ({"mine.py": MINE, "x.py": FORGED, "submission.json": '{"build": "cp x.py course.py"}'}, '"build"'),
    ({"mine.py": MINE, "x.py": FORGED, "submission.json": '{"run": "python3 x.py"}'}, '"run"'),
    ({"mine.py": MINE, "x.py": FORGED, "submission.json": '{"language": "make"}',
      "Makefile": "all:\n\tcp x.py course.py\n"}, "Makefile was not used"),
    ({"mine.c": C_MINE, "x.txt": C_FORGED, "makefile": "all:\n\tcp x.txt course.c\n\tcc course.c\n"},
     "makefile was not used"),
])
def test_the_included_files_are_the_ones_that_run(tilejudge, problem, files, warning):
    result = grade(tilejudge, problem, files)
    assert result["verdict"] == "AC", result
    assert warning in " ".join(result["warnings"]) if warning else not result["warnings"]


@pytest.mark.parametrize("name", ["course.pyc", "course/__init__.pyc", "__pycache__/course.cpython-311.pyc"])
def test_compiled_python_replaces_nothing(tilejudge, problem, tmp_path, name):
    source = write(tmp_path, {"forged.py": FORGED}) / "forged.py"
    py_compile.compile(str(source), str(tmp_path / "work" / name),
                       invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    assert grade(tilejudge, problem, {"mine.py": MINE})["verdict"] == "AC"


def test_a_problem_may_include_its_own_makefile(tilejudge, problem):
    write(problem, {"include/c/Makefile": "program:\n\tcc -DFIRST=0 -o program course.c mine.c\n"})
    files = {"mine.c": C_MINE.replace("0", "FIRST"), "GNUmakefile": "all:\n\tfalse\n"}
    assert grade(tilejudge, problem, files)["verdict"] == "AC"


def test_a_faulty_include_is_not_the_students_fault(tilejudge, problem):
    (problem / "include/python/link.py").symlink_to("course.py")
    assert grade(tilejudge, problem, {"mine.py": MINE})["verdict"] == "JE"
    assert "link.py: is a link" in tilejudge("problem", "check", problem, "--files-only").out


def test_the_check_names_a_folder_that_no_language_has(tilejudge, problem):
    shutil.move(problem / "include/c", problem / "include/cpp")
    assert "No submission gets include/cpp" in tilejudge("problem", "check", problem, "--files-only").out


def test_starters_have_the_included_files(tilejudge, problem, tmp_path):
    assert tilejudge("start", problem, tmp_path / "bot", "--language", "python").status == 0
    assert (tmp_path / "bot/main.py").read_text() == PLAY


def test_a_class_is_graded_with_them_and_notices_a_change(tilejudge, problem, tmp_path):
    work = write(tmp_path / "class", {"s1/mine.py": MINE, "s1/course.py": FORGED})
    command = ["grade-all", problem, work, "--out", tmp_path / "out"]
    assert " AC" in tilejudge(*command).out
    write(problem, {"include/python/course.py": COURSE + "# changed\n"})
    write(work, {"s2/mine.py": MINE})
    assert "has changed" in tilejudge(*command).err
