"""`problem publish`, the warning about a starter that crashes, and `play --submission`."""
import json
import re

import pytest
from conftest import ROOT
from server import problem_files
from submissions import write

CORNER = ROOT / "problems/2048-play/solutions/corner"


def test_the_copy_has_the_weights_of_opponents_and_overwrites_nothing(tilejudge, tmp_path):
    problem, copy = tmp_path / "duel", tmp_path / "copy"
    write(problem, {**problem_files(kind="duel", opponents=["ntuple:weights=data/w.bin"]),
                    "data/key.txt": "key"})
    assert tilejudge("train", "2048-duel", "--network", "lines", "--games", 10,
                     "--out", problem / "data/w.bin").status == 0
    assert tilejudge("problem", "publish", problem, copy).status == 0
    assert [path.name for path in (copy / "data").iterdir()] == ["w.bin"]
    assert tilejudge("problem", "check", copy, "--files-only").status == 0
    (copy / "statement.md").write_text("edited")
    for folder in copy, problem:
        done = tilejudge("problem", "publish", problem, folder)
        assert done.status == 2 and "is not empty" in done.err
    assert (copy / "statement.md").read_text() == "edited"


def test_the_check_warns_of_a_starter_that_crashes(tilejudge, tmp_path):
    problem = write(tmp_path / "quick", {**problem_files(), "starter/python/main.py": "import not_there\n"})
    report = tilejudge("problem", "check", problem, "--json").json
    assert report["passed"]
    assert any("starter gets RTE" in one and "not_there" in one for one in report["warnings"])


def test_a_submission_is_shown_playing_the_games_of_grade_in_turn(tilejudge):
    done = tilejudge("play", "2048-play", "--submission", CORNER, "--live", "--games", 2, "--seed", 3)
    games = re.findall(r"^Game (\d+),", done.out, re.MULTILINE)
    scores = [int(score) for score in re.findall(r"score (\d+), slid \w+, game over", done.out)]
    metrics = tilejudge("grade", "2048-play", CORNER, "--games", 2, "--seed", 3, "--json").json["metrics"]
    assert done.status == 0 and len(games) > 100 and games == sorted(games)
    assert sorted(scores) == [metrics["min_score"], metrics["max_score"]]


def test_play_tells_of_a_fault_and_refuses_a_problem_without_a_referee(tilejudge):
    done = tilejudge("play", "2048-play", f"--submission={CORNER.parent}/always-left", "--live")
    assert done.status == 1 and "WA  Game 1" in done.out
    done = tilejudge("play", "2048-expectimax", "--submission", CORNER)
    assert done.status == 2 and "does not run the games" in done.err


@pytest.mark.parametrize("kind, unit", [("record", "games"), ("play", "games"), ("solve", "questions"),
                                        ("slide", "boards")])
def test_the_statement_that_students_get_follows_a_new_problem_s_files(tilejudge, tmp_path, kind, unit):
    problem = tmp_path / "new"
    assert tilejudge("problem", "new", problem, "--kind", kind, "--rules", "2048-2x3").status == 0
    keys, rubric = (json.loads((problem / name).read_text()) for name in ("problem.json", "rubric.json"))
    keys[unit], keys["limits"]["cpu_seconds"], rubric["penalties"][-1]["percent"] = 777, 43, 19
    write(problem, {"problem.json": keys, "rubric.json": rubric})
    assert tilejudge("problem", "publish", problem, tmp_path / "copy").status == 0
    statement = (tmp_path / "copy/statement.md").read_text()
    assert all(text in statement for text in (" 777 ", "43 s", "19%")) and "{{" not in statement


def test_each_grade_stands_under_its_value_however_long_the_metric_s_name(tilejudge):
    lines = tilejudge("problem", "check", "2048-function", "--files-only").out.splitlines()
    at = next(i for i, line in enumerate(lines) if "mean_best_tile_index(5)" in line)
    values, grades = ([word.end() for word in re.finditer(r"\S+", line)][1:] for line in lines[at:at + 2])
    assert values == grades and len(values) == 5
