"""Which files are built and started, and where."""
import json

import pytest
from submissions import MAKEFILE, Course

UTIL = "int util(void) { return 0; }\n"
CALLS_UTIL = "int util(void); util();"
MAIN = "int main(void) { return 1; }\n"
FAILS = "1 / 0\n"
LOOKS_IN_SRC = "import sys\nsys.path.insert(0, 'src')\n"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def grade(course, files, verdict="AC"):
    """In a file's text, "C:" or "PY:" starts a working program that first runs the statements after it."""
    def expand(text):
        if not isinstance(text, str):
            return text
        before, c, statements = text.partition("C:")
        if c:
            return before + course.c(statements)
        return course.python(text[3:]) if text.startswith("PY:") else text
    return course.grade({name: expand(text) for name, text in files.items()}, verdict)


def starts(course, files):
    return grade(course, files)["command"].partition(" --total")[0]


@pytest.mark.parametrize("script, code, command", [
    ("plot.py", "open('player.txt')", "./player"),
    ("main.py", "PY:", "python3 main.py"),
    ("plot.py", "import os; os.system('./player')", "./player"),
])
def test_what_make_built_is_run_unless_there_is_a_main_py(course, script, code, command):
    files = {"Makefile": MAKEFILE, "game.c": '#include "all.h"', "all.h": "C:", script: code}
    assert starts(course, files) == command


@pytest.mark.parametrize("files, entry", [
    ({"a.py": "PY:assert __name__ == '__main__'", "test_a.py": "import a"}, "a.py"),
    ({"a.py": "PY:", "conftest.py": FAILS, "setup.py": FAILS}, "a.py"),
    ({"src/main.py": "PY:", "plot.py": FAILS}, "main.py"),
    ({"src/main.py": "PY:", "plot.py": FAILS, "table.py": FAILS}, "main.py"),
    ({"src/main.py": "PY:", "setup.py": FAILS}, "main.py"),
    ({"test_a.py": "PY:"}, "test_a.py"),
    ({"test_a.py": "import a, sys; sys.argv", "a.py": "PY:"}, "a.py"),
    ({"a.py": FAILS, "old/main.py": "PY:"}, "main.py"),
    ({"a.py": "import b", "b.py": "'--save'; " + FAILS, "v1/main.py": "PY:"}, "main.py"),
    ({"a.py": "PY:", "v1/main.py": FAILS, "v2/main.py": FAILS}, "a.py"),
    ({"a.py": "import src.main", "src/main.py": "PY:"}, "a.py"),
    ({"a.py": LOOKS_IN_SRC + "import main", "src/main.py": "PY:"}, "a.py"),
    ({"test_a.py": LOOKS_IN_SRC + "import game", "src/game.py": "PY:"}, "src/game.py"),
])
def test_the_python_file_that_starts(course, files, entry):
    assert starts(course, files) == f"python3 {entry}"


@pytest.mark.parametrize("files, command", [
    ({"game/__main__.py": "from . import core"}, "python3 -m game.__main__"),
    ({"game/main.py": "from game.core import *"}, "python3 -m game.main"),
    ({"game/cli/main.py": "from .. import core"}, "python3 -m game.cli.main"),
    ({"game/main.py": "import sys\nsys.path.append('.')\nimport game.core"}, "python3 -m game.main"),
    ({"game/main.py": "import sys\nsys.path.append('.')\nimport game.rules\nimport core",
      "game/rules.py": ""}, "python3 game/main.py"),
    ({"game/main.py": "import core"}, "python3 main.py"),
    ({"game/main.py": "'''Start it\nfrom ./game or above.'''\nimport core"}, "python3 main.py"),
    ({"game/main.py": "try:\n    from . import core\nexcept ImportError:\n    import core"},
     "python3 main.py"),
    ({"game/main.py": "from game import *", "game/game.py": "import core"}, "python3 main.py"),
])
def test_a_python_package(course, files, command):
    files = {"game/__init__.py": "", "game/core.py": "PY:", "README.md": "", **files}
    assert starts(course, {f"hw/{name}": text for name, text in files.items()}) == command


def test_a_package_below_its_data(course):
    grade(course, {"w.bin": "", "src/game/main.py": "import game.core",
                   "src/game/core.py": "PY:open('w.bin')"})


def test_a_folder_named_like_a_library_is_no_package(course):
    assert starts(course, {"random/main.py": "PY:from random import choice"}) == "python3 main.py"


def test_only_the_python_that_is_imported_must_compile(course):
    broken = "def f(:"
    grade(course, {"main.py": "PY:import random, agent", "agent.py": "", "old/random.py": broken,
                   "old/agent.py": broken, "plot.py": "import chart", "chart.py": broken})
    assert "b.py" in grade(course, {"agent.py": "import lib.b", "lib/b.py": broken}, "CE")["details"]


@pytest.mark.parametrize("files", [
    {"main.c": "C:" + CALLS_UTIL, "util.h": "", "util.c": f"{UTIL}#ifdef TEST\n{MAIN}#endif\n"},
    {"main.c": "C:" + CALLS_UTIL, "util.c": f"{UTIL}/*\n{MAIN}*/\n", "try.c": f'char *s = "/*";\n{MAIN}'},
    {"game.c": "C:" + CALLS_UTIL, "util.c": f"{UTIL}#if 0\n{MAIN}#endif\n"},
    {"main.c": "C:" + CALLS_UTIL, "util.h": "", "util.c": UTIL, "test.c": f'#include "util.c"\n{MAIN}'},
    {"main.c": "C:", "other.c": f"#ifdef __linux__\n{MAIN}#endif\n"},
    {"main.c": "C:", "part.c": "not C alone", "test.c": f'#include "part.c"\n{MAIN}'},
])
def test_the_loose_sources_that_are_needed_are_built(course, files):
    assert grade(course, files)["warnings"] == []


def test_a_needed_source_with_a_second_main_is_pointed_out(course):
    [warning] = grade(course, {"main.c": "C:" + CALLS_UTIL, "util.c": UTIL + MAIN}, "CE")["warnings"]
    assert "left out util.c" in warning


@pytest.mark.parametrize("code, beside", [
    ("open('w.bin')", {"desktop.ini": "", "0856001.txt": ""}),
    ("open('hw/w.bin')", {"0856001.txt": ""}),
    ("import os; open(os.path.join('hw', 'w.bin'))", {"requirements.txt": ""}),
    ("'w.bin', open('table' + '.txt')", {"table.txt": ""}),
    ("'w.bin', open(f'data/{7 * 111}.txt')", {"data/777.txt": ""}),
    ("open('w.bin'), open('state.txt', 'w')", {"state.txt": ""}),
])
def test_files_beside_the_folder_and_in_it_are_found(course, code, beside):
    grade(course, {"hw/main.py": "PY:" + code, "hw/w.bin": "", **beside})


def test_data_that_is_named_like_a_log_is_kept(course):
    grade(course, {"src/main.py": "PY:open('state_values.txt')", "state_values.txt": ""})


@pytest.mark.parametrize("name", ["MakeFile", "makefile.txt", "src/Makefile"])
def test_a_makefile_that_is_not_used_is_pointed_out(course, name):
    [warning] = grade(course, {name: MAKEFILE, "src/game.c": "C:", "submission.json": {}})["warnings"]
    assert f"{name} was not used" in warning


def test_a_reports_makefile_is_passed_over_in_silence(course):
    assert grade(course, {"report/Makefile": "all:\n\tpdflatex a\n", "game.c": "C:"})["warnings"] == []


@pytest.mark.parametrize("name, stale", [("player", b""), ("player.exe", b"MZx\0\1\0"),
                                         ("player", b"\xca\xfe\xba\xbe\0\0\0\3")])
def test_a_stale_program_is_built_again(course, name, stale):
    grade(course, {"Makefile": f"{name}: game.c\n\tcc -o $@ $<\n", "game.c": "C:", name: stale})


def test_a_stale_library_is_built_again(course):
    makefile = "N = u\nplayer: game.c lib$N.a\n\tcc -o $@ $^\nlib$N.a: u.c\n\tcc -c u.c\n\tar rc $@ u.o\n"
    grade(course, {"Makefile": makefile, "game.c": "C:" + CALLS_UTIL, "u.c": UTIL, "libu.a": "!<arch>\n"})


def test_the_mark_of_a_finished_step_is_kept(course):
    makefile = "player: game.c fetched\n\tcc -o $@ $<\nfetched:\n\tfalse && touch $@\n"
    grade(course, {"Makefile": makefile, "game.c": "C:", "fetched": ""})


BESIDE_ITSELF = "import os; open(os.path.join(os.path.dirname(__file__), '%s')); "


def test_a_script_below_the_top_finds_data_by_both_kinds_of_name(course):
    code = BESIDE_ITSELF % "top.bin" + BESIDE_ITSELF % "../data/w.bin" + "open('own.bin'), open('data/w.bin')"
    files = {"src/main.py": "PY:" + code, "src/own.bin": "", "top.bin": "", "data/w.bin": ""}
    assert starts(course, files) == "python3 src/main.py"


def test_the_main_py_that_starts_instead_of_a_top_level_script_is_named(course):
    [warning] = grade(course, {"plot.py": FAILS, "Baker/main.py": "PY:"})["warnings"]
    assert "Baker/main.py was started, not plot.py" in warning


def test_a_script_that_lost_its_executable_bit_runs(course):
    grade(course, {"Makefile": "player:\n\t./compile\n", "compile": "cc -o player game.c\n", "game.c": "C:"})


@pytest.mark.parametrize("files", [
    {"a b.py": "PY:", "c.py": FAILS},
    {"a.py": "PY:import b", "b.py": "if 0:\n    import a"},
    {"a/main.py": "PY:", "b/main.py": FAILS},
    {"a.c": "C:" + CALLS_UTIL, "b.c": MAIN, "util.c": UTIL},
    {"a.cpp": 'extern "C" int util(void);\nC:util();', "b.cpp": MAIN, "util.c": UTIL},
    {"main.py": "PY:", "game.c": MAIN},
    {"Makefile": "all:\n\tcc -o 'a 1' a.c\n\tcc -o b b.c\n", "a.c": "C:", "b.c": MAIN},
])
def test_where_it_is_unclear_the_message_ends_with_a_submission_json_that_works(course, files):
    files = {f"hw/{name}": text for name, text in files.items()}
    result = grade(course, files, "CE")
    assert "The project's folder is hw/, so a submission.json belongs there." in result["warnings"]
    settings = result["message"].partition("such as ")[2]
    assert len(json.loads(settings)) == 1
    grade(course, {**files, "hw/submission.json": settings})


@pytest.mark.parametrize("files, build, run", [
    ({"main.py": FAILS}, "python3 -I -m py_compile main.py", "python3 main.py"),
    ({"Makefile": "all:\n\tfalse\n", "game.c": MAIN}, "make", None),
    ({"game.c": "not C", "submission.json": {"build": "false", "run": "./agent"}}, "false", "./agent"),
])
def test_a_dry_run_shows_the_commands_and_runs_none(course, files, build, run):
    work = {"w.bin": "", **{f"hw/{name}": text for name, text in files.items()}}
    done = course.run(work, "--dry-run", "--json")
    assert done.status == 0, done
    assert (done.json["project"], done.json["build"], done.json["run"]) == ("hw/", build, run)
    assert done.json["files"] == sorted([*files, "w.bin"])


def test_a_dry_run_of_an_unclear_submission_is_ce(course):
    course.grade({"a.py": FAILS, "b.py": FAILS}, "CE", "--dry-run")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_source_that_the_judge_rewrote_is_no_newer_than_the_rest(course, mark):
    makefile = "player: game.c table.txt\n\tcc -o $@ $<\ntable.txt: train.c\n\tfalse\n"
    grade(course, {"Makefile": makefile, "game.c": "C:", "train.c": mark + MAIN, "table.txt": ""})


@pytest.mark.parametrize("files", [
    {"hw/main.py": "PY:", **{f"plot{number}.py": FAILS for number in range(40)}},
    {"hw/main.py": "PY:", **{f"{folder}{number}.bin": "" for folder in ("", "hw/") for number in range(40)}},
    {"bot.py": "PY:", **{f"v{number}/Main.java": "" for number in range(40)}},
])
def test_many_files_do_not_make_as_many_warnings(course, files):
    assert 0 < len(grade(course, files)["warnings"]) < 10
