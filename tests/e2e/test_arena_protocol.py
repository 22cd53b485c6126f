"""Grading a program that speaks the course's arena protocol."""
import json
import shutil
from pathlib import Path

import pytest
from submissions import write
from test_referee import check, write_problem

HERE = Path(__file__).parent


def write_shell(folder, rules, body="", **settings):
    source = (f"import os, sys\nfrom shell import *\nclass Mine(Shell):\n    pass\n{body}\n"
              f"Mine({rules!r}, seed=int.from_bytes(os.urandom(4), 'big')).run()\n")
    write(folder, {"main.py": source, "submission.json": {"protocol": "arena", **settings}})
    for name in ("shell.py", "student.py"):
        shutil.copy(HERE / name, folder)
    return folder


@pytest.fixture
def grade(tilejudge, tmp_path):
    def run(body="", kind="play", rules="2048-duel", games=4, submission={}, **settings):
        if kind != "play":
            settings["opponents"] = ["random"]
        write_problem(tmp_path / "problem", kind=kind, rules=rules, games=games, **settings)
        write_shell(tmp_path / "mine", rules if isinstance(rules, str) else rules["base"], body, **submission)
        return tilejudge("grade", "./problem", "mine", "--json", "--out", "out", cwd=tmp_path).json
    return run


@pytest.mark.parametrize("kind, rules, games", [
    ("play", "2048", 140), ("play", "threes-hard", 20), ("adversary", "2584-duel", 6),
    ("duel", "2048-duel", 6), ("duel", "threes-duel", 6)])
@pytest.mark.slow
def test_plays_whole_games(grade, tilejudge, tmp_path, kind, rules, games):
    result = grade(kind=kind, rules=rules, games=games)
    check(result, "AC")
    assert result["command"].endswith(" --shell --play= --evil=")
    assert ["draws its own tiles" in warning for warning in result["warnings"]] == (
        [True] if rules in ("2584-duel", "2048-duel") else [])
    report = tilejudge("validate", "--rules", rules, "--json", tmp_path / "out/games.txt").json
    assert (report["verdict"], report["valid_games"]) == ("valid", games)
    closed = games // 2 if kind == "duel" else games
    assert f"closed {closed}, open 0" in (tmp_path / "out/errors.txt").read_text()


def test_answers_may_come_among_chatter(grade):
    check(grade("""
    def answer(self, name, game):
        return ["thinking", "% of a move", *super().answer(name, game)]
""", games=2), "AC")


@pytest.mark.parametrize("body, verdict, phrase", [
    ("agents = ''", "WA", 'no player: no agent\'s role starts with "p"'),
    ("agents = 'mine'", "WA", '"mine" is not AGENT(ROLE)'),
    ("def run(self): print('1000 avg = 3')", "WA", "only with the argument --shell"),
    ("def invited(self, name, tag): super().invited(name, tag); return [name + ' open reject']", "WA",
     "while it had no other game open"),
    ("def answer(self, name, game): return [name + ' ??']", "WA", 'answered "#1 ??", but a slide is due'),
    ("def answer(self, name, game): return [name + ' U'] if name == '#3' else super().answer(name, game)",
     "WA", 'Game 3, move 3: the program answered "#3 U"'),
    ("def answer(self, name, game): return ['#99 #U']", "WA", '"#99 #U", which answers no question'),
    ("def answer(self, name, game): return ['? exception out_of_range']", "WA",
     'an exception: "out_of_range"'),
    ("def answer(self, name, game): return []", "TLE", 'Every "#ID ?" takes one line'),
    ("def answer(self, name, game): os.abort()", "RTE", "SIGABRT"),
])
def test_faults_are_named(grade, body, verdict, phrase):
    check(grade("    " + body, limits={"idle_seconds": 1} if verdict == "TLE" else {}), verdict, phrase)


def test_an_illegal_placement_shows_the_board(grade):
    result = grade("    def answer(self, name, game): return [name + ' 53']", kind="adversary")
    check(result, "WA", 'Game 1, move 1: the program answered "#1 53"', "8")
    assert "Sent:     #1 ?" in result["details"]


@pytest.mark.parametrize("draw, phrase", [
    ("2", "a 2 came in 0 of 9 draws (0.0%), where 90.0% is expected"),
    ("1", "(100.0%), where 90.0% is expected"),
    ("2 if game.board.count(0) < 4 else super().draw(game)", "crowded board"),
])
def test_an_adversary_that_picks_its_tiles_is_caught(grade, draw, phrase):
    result = grade(f"    def draw(self, game): return {draw}", kind="adversary", games=200)
    check(result, "WA", "tiles do not follow the odds", phrase)


def test_in_a_duel_picked_tiles_win_nothing(grade):
    result = grade("    def draw(self, game): return 2", kind="duel")
    check(result, "WA", "no game as the adversary", "do not follow the odds")


def test_a_program_that_is_started_again_is_told_its_games(grade, tilejudge, tmp_path):
    result = grade("""
    def answer(self, name, game):
        return [name + " #X"] if name == "#3" and game.moves > 20 else super().answer(name, game)
""", kind="duel", rules="threes-duel", games=8)
    check(result, "AC")
    assert len(result["warnings"]) == 1 and "forfeited 1 game as the player" in result["warnings"][0]
    report = tilejudge("validate", "--rules", "threes-duel", "--json", tmp_path / "out/games.txt").json
    assert (report["valid_games"], report["fault_counts"]) == (7, {"unfinished": 1})


def test_rules_that_it_cannot_carry_are_refused(grade):
    rules = {"base": "threes-duel", "name": "drawn", "chooser": "adversary-cell"}
    check(grade(kind="adversary", rules=rules), "WA", "must speak the play protocol")


def test_the_choice_is_checked_and_suggested(grade):
    check(grade(submission={"protocol": "arena2"}), "CE", '"protocol"', "arena")
    result = grade("    def run(self): pass", submission={"protocol": "play"})
    check(result, "WA", json.dumps({"protocol": "arena"}))
    assert grade(submission={"arguments": ["--mine"]})["command"].endswith("main.py --mine")


SHARED_STATE = """
    def invited(self, name, tag):
        assert not self.games, "the course's framework would give both games one agent, with one bag"
        return super().invited(name, tag)
"""


@pytest.mark.parametrize("kind, games", [("play", 140), ("adversary", 5), ("duel", 6)])
def test_a_program_gets_one_game_at_a_time(grade, tilejudge, tmp_path, kind, games):
    result = grade(SHARED_STATE, kind=kind, rules="threes-duel", games=games)
    check(result, "AC")
    report = tilejudge("validate", "--rules", "threes-duel", "--json", tmp_path / "out/games.txt").json
    assert (report["valid_games"], result["warnings"]) == (games, [])


def test_a_crash_in_a_tournament_costs_one_game(tilejudge, tmp_path):
    crash = """
    def answer(self, name, game):
        return os.abort() if name in ("#5", "#6") and not game.moves else super().answer(name, game)
"""
    write_problem(tmp_path / "problem", kind="duel", rules="2048-duel", games=2)
    write_shell(tmp_path / "class/a", "2048-duel", SHARED_STATE)
    write_shell(tmp_path / "class/b", "2048-duel", SHARED_STATE + crash)
    done = tilejudge("tournament", "./problem", "class", "--matches=6", "--json", "--out=out", cwd=tmp_path)
    assert {row["name"]: row["forfeits"] for row in done.json["standings"]} == {"a": 0, "b": 1}
