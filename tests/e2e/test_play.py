"""tilejudge play."""
import json
import os
import subprocess
import time

import pytest
from conftest import PROGRAM

PLAYERS = ["random", "cycle", "greedy", "heuristic", "minimax:depth=2", "alphabeta:depth=2",
           "expectimax:depth=2"]
UNTIL = {"2048": 128, "2584": 144, "threes": 192}


@pytest.fixture
def play(tilejudge):
    def run(rules, agent, *options, **more):
        outcome = tilejudge("play", rules, "--agent", agent, "--seed", 1, "--json", *options, **more)
        assert outcome.status == 0, outcome
        return outcome.json
    return run


def assert_valid(tilejudge, rules, log, summary, *options):
    checked = tilejudge("validate", "--rules", rules, "--json", *options, log)
    assert checked.status == 0, checked
    assert checked.json["valid_games"] == summary["games"]
    assert checked.json["max_score"] == summary["max_score"]


@pytest.mark.parametrize("rules", ["2048", "2584-hard", "threes-basic", "threes-hard", "threes"])
@pytest.mark.parametrize("agent", PLAYERS)
def test_every_player_writes_a_valid_log(tilejudge, play, tmp_path, rules, agent):
    log = tmp_path / "games.txt"
    summary = play(rules, agent, "--games", 3, "--until", UNTIL[rules.split("-")[0]], "--out", log)
    assert_valid(tilejudge, rules, log, summary, "--partial")


@pytest.mark.parametrize("rules", ["2048-duel", "2584-duel", "threes-duel"])
def test_adversaries_keep_the_rules_and_lower_the_score(tilejudge, play, tmp_path, rules):
    scores = {}
    for adversary in ["random", "greedy", "minimax:depth=2", "alphabeta:depth=2"]:
        log = tmp_path / "games.txt"
        summary = play(rules, "heuristic", "--adversary", adversary, "--games", 20, "--out", log)
        assert_valid(tilejudge, rules, log, summary)
        scores[adversary] = summary["mean_score"]
    assert scores["alphabeta:depth=2"] == scores["minimax:depth=2"] < scores["random"] / 2
    assert scores["greedy"] < scores["random"]


@pytest.mark.parametrize("agent, published", [
    ("random", {12: 14, 24: 45, 48: 35, 96: 5}),
    ("greedy", {12: 5, 24: 25, 48: 41, 96: 25, 192: 4}),
])
def test_the_courses_figures(play, agent, published):
    reach = play("threes-basic", agent, "--games", 20000)["reach"]
    for tile, percent in published.items():
        assert reach[str(tile)] - reach.get(str(2 * tile), 0) == pytest.approx(percent, abs=1.5)


def test_each_step_up_plays_better(play):
    agents = ["random", "greedy", "heuristic", "expectimax:depth=2"]
    means = [play("threes-hard", agent, "--games", 100)["mean_score"] for agent in agents]
    assert all(better > 1.3 * worse for worse, better in zip(means, means[1:])), means


def test_expectimax_reaches_2048(play):
    assert play("2048", "expectimax:depth=3", "--games", 2, "--until", 2048)["win_rate"] == 100


@pytest.mark.parametrize("agent, games", [("random", 700), ("expectimax:depth=3", 3)])
def test_a_seed_gives_the_same_games_everywhere(play, tmp_path, agent, games):
    def log(*options, **more):
        play("threes", agent, "--games", games, "--until", 96, "--out", tmp_path / "log", *options, **more)
        return (tmp_path / "log").read_text()
    assert log() == log("--threads", 3) == log(env={**os.environ, "TILEJUDGE_PORTABLE": "1"})


def test_a_fresh_seed_is_reported_and_repeats(tilejudge):
    command = ["play", "2048", "--agent", "random", "--games", 20, "--json"]
    first, second = tilejudge(*command).json, tilejudge(*command).json
    assert first["seed"] != second["seed"]
    assert tilejudge(*command, "--seed", first["seed"]).json["total_score"] == first["total_score"]


def test_intervals(play):
    summary = play("2048", "random", "--games", 100)
    assert summary["win_rate_interval"] == {"low": 0, "high": 3.7}
    assert 1.05 < summary["mean_score_interval"]["high"] / summary["mean_score"] < 1.15


def test_rules_from_a_file_on_an_odd_board(tilejudge, play, tmp_path):
    rules, log = tmp_path / "rules.json", tmp_path / "games.txt"
    rules.write_text(json.dumps({"format": 1, "name": "small", "base": "2048", "rows": 3, "columns": 4}))
    assert_valid(tilejudge, rules, log, play(rules, "expectimax:depth=2", "--games", 2, "--out", log))


def test_a_log_can_go_to_standard_output(tilejudge, play, tmp_path):
    play("2048", "greedy", "--games", 100, "--out", tmp_path / "log")
    command = "play 2048 --agent builtin:greedy --games 100 --seed 1 --out -"
    outcome = tilejudge(*command.split(), cwd=tmp_path)
    assert (outcome.status, outcome.out, outcome.err) == (0, (tmp_path / "log").read_text(), "Seed 1\n")
    assert os.listdir(tmp_path) == ["log"]


def test_live_shows_each_board(tilejudge):
    outcome = tilejudge("play", "threes-basic", "--agent", "greedy", "--seed", 1, "--live")
    assert outcome.out.startswith("Game 1, move 9, score ")
    assert ", slid " in outcome.out and ", next " in outcome.out
    assert outcome.out.count("game over") == 1
    assert "\033" not in outcome.out


@pytest.mark.parametrize("arguments, message", [
    ("2048 --agent gredy", 'did you mean "greedy"'),
    ("2048 --agent expectimax:dept=2", 'did you mean "depth"'),
    ("2048 --agent expectimax:depth=0", "from 1 to 10"),
    ("2048 --agent expectimax:depth", "depth=VALUE"),
    ("2048 --agent random:depth=2", "no options"),
    ("2048 --agent ntuple", "tilejudge train"),
    ("2048 --agent ntuple:weights=missing.bin", "cannot open missing.bin"),
    ("2048 --agent random --adversary greedy", "2048-duel"),
    ("2048-duel --agent random --adversary expectimax", "can only be a player"),
    ("2048 --agent random --until 100", "no tile 100"),
    ("2048 --agent random --out no/folder", "cannot write no/folder"),
    ("2048 --agent random --live --json", "together"),
    ("2048 --agent random --out - --json", "together"),
])
def test_mistakes_are_explained(tilejudge, tmp_path, arguments, message):
    outcome = tilejudge("play", *arguments.split(), cwd=tmp_path)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err, outcome


def test_games_that_are_left_early_claim_no_win_rate(tilejudge, play):
    summary = play("2048", "random", "--games", 100, "--until", 128)
    interval = summary["until_rate_interval"]
    assert "win_rate" not in summary and 30 < interval["low"] < summary["until_rate"] < interval["high"] < 80
    text = tilejudge("play", "2048", "--agent=random", "--games=100", "--until=128", "--seed=1").out
    assert f"Reach 128   {summary['until_rate']:.1f}%" in text and "Win rate" not in text


def test_no_score_is_negative(play):
    assert play("2048", "heuristic", "--games", 2)["mean_score_interval"]["low"] == 0


def test_an_interrupt_leaves_no_file(tmp_path):
    command = [PROGRAM, "play", "2048", "--agent=greedy", "--games=2000000", "--out", tmp_path / "log"]
    with subprocess.Popen(command) as playing:
        while playing.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.01)
        playing.terminate()
    assert playing.returncode == -15 and not os.listdir(tmp_path)


def test_a_duels_log_is_suspect_only_without_its_rules(tilejudge, play, tmp_path):
    summary = play("2584-duel", "random", "--adversary=greedy", "--games=100", "--out", tmp_path / "log")
    guessed = tilejudge("validate", tmp_path / "log")
    assert guessed.status == 1 and "--rules 2584-duel" in guessed.out
    assert_valid(tilejudge, "2584-duel", tmp_path / "log", summary)
