"""The Python package in a box. tests/python has the tests that need Gymnasium."""
import json
import shutil

import pytest

from conftest import PROGRAM, ROOT
from server import BOT, problem_files, write_files

ALLOWED = {"packages": {"python": ["tilejudge"]}}
USER = """\
import tilejudge
games = tilejudge.Games("2048", 3, seed=1)
assert (games.rules.afterstates(games.boards).legal == games.legal).all()
""" + BOT


def grade(tilejudge, folder, files, *options, **keys):
    problem = write_files(folder / "problems/p", problem_files(**keys))
    return tilejudge("grade", problem, write_files(folder / "work/bot", files), "--json", *options).json


@pytest.mark.parametrize("path", ["main.py", "src/main.py"])
def test_a_submission_imports_it_and_stays_python(tilejudge, tmp_path, path):
    result = grade(tilejudge, tmp_path, {path: USER, "data.txt": "x", ".tilejudge-packages": "x"},
                   languages=["python"], **ALLOWED)
    assert (result["verdict"], result["language_class"], result["warnings"]) == ("AC", "python", [])


def test_a_function_imports_it(tilejudge, tmp_path):
    code = "import tilejudge\ndef act(b):\n    return tilejudge.Rules().afterstates(b).legal.argmax()\n"
    call = {"function": "agent.act", "arguments": ["board"], "board": "indices", "moves": "URDL"}
    assert grade(tilejudge, tmp_path, {"agent.py": code}, call=call, **ALLOWED)["verdict"] == "AC"


def test_other_problems_do_not_give_it(tilejudge, tmp_path):
    result = grade(tilejudge, tmp_path, {"main.py": USER})
    assert result["verdict"] == "RTE" and "tilejudge" in result["message"]


def test_copies_in_a_languages_mount_are_hidden(tilejudge, tmp_path, public_folder):
    packages = public_folder / "lib/python3.11/site-packages"
    shutil.copytree(PROGRAM.parent / "libexec/python", packages)
    shutil.copy(PROGRAM.parent / "lib/libtilejudge.so.0", public_folder / "lib")
    (packages / "other.py").write_text("")
    languages = tmp_path / "languages.json"
    languages.write_text(json.dumps({"format": 1, "languages": [
        {"name": "python", "mounts": [str(public_folder)], "environment": [f"PYTHONPATH={packages}"]}]}))
    looks = f"""\
import other
for path in {str(packages / "tilejudge/libtilejudge.so")!r}, {str(public_folder / "lib/libtilejudge.so.0")!r}:
    try:
        assert not open(path, "rb").read()
    except OSError:
        pass
"""
    for name, code, keys in ("hidden", BOT, {}), ("given", USER, ALLOWED):
        files = {"main.py": looks + code}
        result = grade(tilejudge, tmp_path / name, files, "--languages", languages, **keys)
        assert result["verdict"] == "AC", result["message"]


def test_no_shipped_problem_that_grades_the_rules_allows_it():
    problems = [json.loads(path.read_text()) for path in (ROOT / "problems").glob("*/problem.json")]
    assert {each["kind"] for each in problems if "tilejudge" in json.dumps(each.get("packages"))} == {"play"}
