"""`start`: the starters that students get."""
import subprocess
import sys

import pytest
from conftest import ROOT
from submissions import write

RUBRIC = {"format": 1, "criteria": [{"name": "Score", "points": "mean_score", "max": 100}]}
LANGUAGES = ["c", "c++", "python"]

# Rules that no shipped problem has.
VARIANTS = {
    "threes-moved-line": ("record", {"base": "threes"}),
    "threes-capped-cycle": ("record", {"base": "threes-hard", "tiles": {"cycle": [1, 2, 3, 3]}}),
    "2584-bag-on-an-edge": ("record", {"base": "2584", "rows": 3, "tiles": {"bag": {"1": 3, "5": 1}},
                                       "lands": "opposite-edge", "scoring": "tile-sum"}),
    "2048-odds": ("record", {"base": "2048", "columns": 2, "tiles": {"odds": {"2": 0.5, "8": 0.5}}}),
    "threes-duel": ("duel", {"base": "threes-duel", "rows": 3}),
    "2584-duel": ("duel", {"base": "2584-duel", "columns": 3}),
}
# C++ takes seconds to compile, so it has one variant of each kind here; `problem check` builds the rest.
CASES = [(name, language) for name in VARIANTS for language in LANGUAGES
         if language != "c++" or name in ("threes-capped-cycle", "threes-duel")]


def make_problem(folder, kind, rules, **keys):
    games = {"games": 100} if kind == "record" else {"games": 4, "opponents": ["greedy"]}
    problem = {"format": 1, "title": "Variant", "kind": kind, "rules": rules, **games, **keys}
    write(folder, {"problem.json": problem, "rubric.json": RUBRIC, "statement.md": "# Variant\n"})
    return folder


@pytest.mark.parametrize("name, language", CASES)
@pytest.mark.slow
def test_a_starter_keeps_new_rules_and_builds_without_a_warning(tilejudge, tmp_path, name, language):
    problem = make_problem(tmp_path / "problem", *VARIANTS[name])
    assert tilejudge("start", problem, tmp_path / "mine", "--language", language).status == 0
    done = tilejudge("grade", problem, tmp_path / "mine", "--seed", 1, "--json", "--out", tmp_path / "out")
    assert (done.json["verdict"], done.json["warnings"]) == ("AC", []), done
    build = tmp_path / "out/build.txt"
    assert not build.exists() or "warning" not in build.read_text()


def test_the_first_project_leaves_the_rules_to_the_student(tilejudge, tmp_path):
    started = tilejudge("start", "threes-1-environment", tmp_path / "mine", "--language", "Py")
    assert "WA until" in started.out and (tmp_path / "mine/statement.md").read_text().startswith("# Threes!")
    assert "def merge" not in (tmp_path / "mine/board.py").read_text()
    assert tilejudge("grade", "threes-1-environment", tmp_path / "mine", "--json").json["verdict"] == "WA"


def test_a_starter_runs_at_home_too(tilejudge, tmp_path):
    files = tilejudge("start", "threes-4-improve", tmp_path / "a b/mine", "--language=python", "--json").json
    assert files["files"] == ["board.py", "game.py", "player.py", "main.py", "statement.md"]
    subprocess.run([sys.executable, "main.py", "--total=20"], cwd=files["folder"], check=True)
    report = tilejudge("validate", "--rules", "threes-hard", tmp_path / "a b/mine/stats.txt", "--json").json
    assert (report["verdict"], report["games"]) == ("valid", 20)


def test_nothing_is_overwritten(tilejudge, tmp_path):
    write(tmp_path, {"player.c": "my work"})
    done = tilejudge("start", "2048-play", tmp_path, "--language", "c")
    assert done.status == 2 and "is not empty (it has player.c)" in done.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my work"]


@pytest.mark.parametrize("arguments, cause", [
    (["2048-play"], "has starters in c, c++ and python"),
    (["2048-play", "--language", "../../common"], 'no starter in "../../common"'),
    (["2048-ply", "--language", "c"], 'did you mean "2048-play"'),
])
def test_a_mistake_writes_nothing(tilejudge, tmp_path, arguments, cause):
    done = tilejudge("start", arguments[0], tmp_path / "mine", *arguments[1:])
    assert done.status == 2 and cause in done.err and not (tmp_path / "mine").exists(), done


def test_a_problem_with_starters_of_its_own_offers_only_those(tilejudge, tmp_path):
    problem = make_problem(tmp_path / "shelf/problem", "record", "2048")
    write(problem, {"starter/c++/src/frame.cpp": "// ours\n", "starter/c++/.git/HEAD": "clutter"})
    done = tilejudge("start", problem, tmp_path / "mine", "--json")
    assert done.json["files"] == ["src/frame.cpp", "statement.md"]
    assert tilejudge("problem", "list", problem.parent, "--json").json["starters"] == ["c++"]
    assert "it has c++" in tilejudge("start", problem, tmp_path / "other", "--language", "c").err
    (problem / "starter/c++/answers").symlink_to(problem / "rubric.json")
    assert "answers: is a link" in tilejudge("start", problem, tmp_path / "other").err


def test_a_starter_folder_with_no_languages_is_the_starter(tilejudge, tmp_path):
    problem = make_problem(tmp_path / "problem", "record", "2048")
    write(problem, {"starter/main.rs": "// ours\n"})
    done = tilejudge("start", problem, tmp_path / "mine", "--json")
    assert done.json["files"] == ["main.rs", "statement.md"]


def test_the_python_that_users_get_loads_in_python_3_9():
    """There, `str | None` raises an error unless annotations are left unevaluated."""
    sources = [*ROOT.glob("judge/**/assets/**/*.py*"), *ROOT.glob("problems/**/*.py")]
    texts = {path: path.read_text() for path in sources if path.suffix != ".pyc"}
    with_unions = [path for path, text in texts.items() if "| None" in text]
    assert with_unions
    assert [path for path in with_unions if "from __future__ import annotations" not in texts[path]] == []


@pytest.mark.parametrize("problem, language, file, old, new, shown", [
    ("2048-play", "python", "player.py", "return best", "pass", '"None"'),
    ("2048-play", "python", "player.py", "return best", "return 3", '"3"'),
    ("2048-play", "c", "player.c", "return best", "return 'L'", '"76, not UP'),
    ("2048-samples", "python", "learner.py", "return self.choose(board, hint)", "return 0", '"0"'),
    ("2048-samples", "c", "learner.c", "return best", "return 'L'", '"76, not UP'),
])
def test_a_starter_shows_the_wrong_value_that_the_student_returned(tilejudge, tmp_path, problem, language,
                                                                   file, old, new, shown):
    assert tilejudge("start", problem, tmp_path, "--language", language).status == 0
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    result = tilejudge("grade", problem, tmp_path, "--games", 1, "--json").json
    assert result["verdict"] == "WA" and f"answered {shown}" in result["message"], result
