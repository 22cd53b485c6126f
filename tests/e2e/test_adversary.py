"""The `adversary` kind, and `prepare`."""
import os
import signal
import subprocess

import pytest
from conftest import PROGRAM
from test_referee import Bench, check, from_manual, write_problem

SMALL = {"kind": "adversary", "rules": "threes-duel", "games": 10, "training_games": 1000}
LISTED = {"kind": "adversary", "rules": "threes-duel", "games": 6,
          "opponents": ["random", "builtin:heuristic"]}


def adversary(answer):
    return f"""\
import random, sys
input()
print("ready", flush=True)
for count in sys.stdin:
    for _ in range(int(count)):
        game, board, slide, cells, tiles, hints = sys.stdin.readline().split()
        print({answer})
    sys.stdout.flush()
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEJUDGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def grade(tilejudge, tmp_path):
    return Bench(tilejudge, tmp_path, **LISTED)


@pytest.mark.slow
def test_the_standard_players_are_trained_only_when_asked(tilejudge, tmp_path, cache):
    grade, source = Bench(tilejudge, tmp_path, **SMALL), from_manual("python", "cells")
    result = grade(source)
    assert (result["verdict"], result["grade"]) == ("JE", None)
    assert result["message"].endswith(f"tilejudge prepare {grade.problem}") and not cache.exists()

    prepared = tilejudge("prepare", grade.problem, "--json").json
    assert prepared["trained"] and len(prepared["weights_hash"]) == 16
    assert tilejudge("prepare", grade.problem, "--json").json == {**prepared, "trained": False}

    result = grade(source)
    check(result, "AC")
    assert result["findings"]["weights_hash"] == prepared["weights_hash"]
    assert prepared["weights_hash"] in result["summary"] and "luck had no effect" in result["summary"]
    assert [player["games"] for player in result["findings"]["opponents"]] == [2] * 5
    assert [line.split(":")[0] for line in grade.log.splitlines()] == [f"standard-{n}" for n in "1234512345"]
    assert grade.validate("threes-duel")["verdict"] == "valid"

    os.truncate(next(cache.glob("*lines*")), 100)
    result = grade(source)
    assert (result["verdict"], result["grade"]) == ("JE", None) and "tilejudge prepare" in result["message"]


@pytest.mark.slow
def test_an_interrupted_training_is_kept(tmp_path, cache):
    problem = write_problem(tmp_path / "problem", **{**SMALL, "training_games": 1000000})
    with subprocess.Popen([PROGRAM, "prepare", problem], stderr=subprocess.PIPE, text=True) as process:
        lines = [process.stderr.readline(), process.stderr.readline()]
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert "of 1,000,000 games, about" in lines[1]
    assert process.returncode == 2 and "kept" in rest and list(cache.glob("*.checkpoint"))


def test_prepare_has_nothing_to_do_for_other_problems(tilejudge, cache):
    outcome = tilejudge("prepare", "2048-environment")
    assert outcome.status == 0 and "no training" in outcome.out and not cache.exists()


@pytest.mark.parametrize("rules", ["2048-duel", "2584-duel", "threes-duel"])
def test_whatever_is_offered_is_legal(grade, rules):
    source = adversary("random.choice(cells) + random.choice(tiles) + random.choice(hints).strip('-')")
    result = grade("import random\nrandom.seed(1)\n" + source, rules=rules, games=101)
    check(result, "AC")
    players = result["findings"]["opponents"]
    assert [(player["name"], player["games"]) for player in players] == [("random", 51), ("heuristic", 50)]
    assert players[0]["mean_score"] < players[1]["mean_score"]
    validation = grade.validate(rules)
    assert (validation["verdict"], validation["audit"]) == ("valid", [])
    assert result["findings"]["moves"] == validation["moves"] - grade.log.count("#")


@pytest.mark.parametrize("rules, answer, phrase", [
    ("2048-duel", "cells[0] + '2'", "the judge drew a 2"),
    ("2048-duel", "'0' + tiles", "already holds"),
    ("2584-duel", "cells[0] + tiles + '1'", "two characters"),
    ("threes-duel", "cells[0] + '11'", "the bag holds no 1"),
    ("threes-duel", "cells[0] + tiles[0] + '+'", "until the board holds a 48"),
    ("threes-duel", "cells[0] + '12'", "announced a 2"),
    ("threes-duel", "format(board.index('0'), 'X') + tiles[0] + hints[-1]", "must land in"),
])
def test_an_illegal_placement_is_explained(grade, rules, answer, phrase):
    result = grade(adversary(answer), rules=rules)
    check(result, "WA", phrase)
    assert "Sent:" in result["details"]


def test_a_builtin_adversary_lowers_the_score(grade):
    scores = [grade(f"builtin:{name}", rules="2048-duel", games=40)["metrics"]["mean_score"]
              for name in ("random", "alphabeta:depth=2")]
    assert scores[1] < 0.8 * scores[0]


def test_a_builtin_that_only_slides_is_no_adversary(tilejudge, tmp_path):
    outcome = tilejudge("grade", write_problem(tmp_path / "problem", **LISTED), "builtin:expectimax")
    assert outcome.status == 2 and "expectimax can only be a player" in outcome.err


def test_weights_are_found_from_the_problems_folder(tilejudge, tmp_path):
    grade = Bench(tilejudge, tmp_path / "tcg,2026,", **LISTED)
    result = grade("builtin:random", opponents=["ntuple:weights=w.bin"])
    assert result["verdict"] == "JE" and "opponents" in result["message"] and "w.bin" in result["message"]
    assert tilejudge("prepare", grade.problem).status == 2
    tilejudge("train", "threes-hard", "--network=lines", "--games=100", "--out", grade.problem / "w.bin")
    check(grade("builtin:random", opponents=["ntuple:weights=w.bin,depth=1"]), "AC")


@pytest.mark.parametrize("settings, phrase", [({"training_games": 5}, "remove one"),
                                              ({"opponents": ["random"] * 65}, "at most 64")])
def test_bad_opponents_are_refused(tilejudge, tmp_path, settings, phrase):
    outcome = tilejudge("prepare", write_problem(tmp_path / "problem", **{**LISTED, **settings}))
    assert outcome.status == 2 and phrase in outcome.err
