"""`move_seconds`, `game_seconds` and `on_fault`. An overrun here is so large that no load can excuse it."""
import json
import time

import pytest

RUBRIC = {"format": 1, "criteria": [{"name": "Best", "points": "mean_best_score(2)", "max": 100000}]}
PRELUDE = """import os, sys, threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""
# `think` may return an answer in place of the first legal one. `turn` counts the questions of each game.
CLIENT = PRELUDE + """
def think(game, turn):
    {think}
def after(game, turn):
    {after}
placing = "adversary" in input()
print("ready", flush=True)
turns = {{}}
for count in sys.stdin:
    for _ in range(int(count)):
        words = input().split()
        game = int(words[0])
        turn = turns[game] = turns.get(game, 0) + 1
        print(think(game, turn) or words[3][0] + (words[4][0] if placing else ""), flush=True)
        after(game, turn)
"""
DUEL = {"rules": {"base": "2048-duel", "rows": 2, "columns": 3}, "opponents": ["greedy"]}
FOREVER = "if (game, turn) == (2, 3): burn(60)"


def write_problem(folder, **keys):
    folder.mkdir(exist_ok=True)
    problem = {"format": 1, "title": "Clocks", "kind": "play", "rules": "2048-2x3", "games": 3, **keys}
    (folder / "problem.json").write_text(json.dumps(problem))
    (folder / "rubric.json").write_text(json.dumps(RUBRIC))
    (folder / "statement.md").write_text("# Clocks\n\n{{limits}}\n")
    return folder


@pytest.fixture
def grade(tilejudge, tmp_path):
    def run(think="pass", after="pass", source=None, **keys):
        (tmp_path / "main.py").write_text(source or CLIENT.format(think=think, after=after))
        return tilejudge("grade", write_problem(tmp_path / "p", **keys), tmp_path / "main.py", "--seed=1",
                         "--json", "--out", tmp_path / "out").json
    return run


def ended(result):
    return [(each["game"], each["verdict"]) for each in result["findings"]["ended_games"]["first"]]


def test_a_clock_changes_no_game_and_measures_the_longest_move(grade, tmp_path):
    grade()
    games = (tmp_path / "out" / "games.txt").read_text()
    result = grade("if turn == 2: burn(0.05)", limits={"move_seconds": 1, "game_seconds": 5})
    assert result["verdict"] == "AC", result
    assert (tmp_path / "out" / "games.txt").read_text() == games
    findings = result["findings"]
    assert 0.045 < findings["longest_move_seconds"] <= findings["longest_game_seconds"] < 1


@pytest.mark.parametrize("think", [
    FOREVER,
    "if (game, turn) == (2, 3): (other := threading.Thread(target=burn, args=[60])).start(); other.join()",
    "if (game, turn) == (2, 3): os.wait() if os.fork() else (burn(60), os._exit(0))",
], ids=["itself", "thread", "child"])
def test_all_cpu_time_counts_for_the_move(grade, think):
    result = grade(think, limits={"move_seconds": 0.05})
    assert result["verdict"] == "TLE", result
    assert result["message"].startswith("Game 2, move 7: the move passed its limit of 0.05 s")


def test_thinking_between_moves_counts_for_the_next(grade):
    result = grade(after=FOREVER, limits={"move_seconds": 0.05})
    assert result["verdict"] == "TLE" and result["message"].startswith("Game 2, move"), result


def test_a_function_cannot_forge_its_clock(grade):
    source = PRELUDE + """
time.process_time = time.perf_counter = time.monotonic = time.time = lambda: 0.0
def move(legal):
    burn(60)
"""
    result = grade(source=source, call={"function": "main.move", "arguments": ["legal"]},
                   limits={"move_seconds": 0.05}, on_fault="end-game", games=2)
    assert result["verdict"] == "AC" and ended(result) == [(1, "TLE"), (2, "TLE")], result


def test_the_moves_of_a_game_add_up(grade):
    result = grade("if game == 2: burn(0.02 * turn ** 3)", limits={"game_seconds": 0.1}, on_fault="end-game")
    if result["verdict"] == "JE":
        pytest.skip("the machine is too busy to tell a small overrun")
    assert ended(result) == [(2, "TLE")] and "the game" in result["warnings"][0], result


@pytest.mark.parametrize("sleep", ["time.sleep(600)", "time.sleep(0.8)"])
def test_sleeping_cannot_hold_the_judge(grade, sleep):
    start = time.monotonic()
    result = grade(sleep, limits={"move_seconds": 0.05, "idle_seconds": 600})
    assert result["verdict"] == "TLE" and "slept" in result["message"], result
    assert time.monotonic() - start < 60


@pytest.mark.parametrize("think, verdict, limits", [
    (FOREVER, "TLE", {"move_seconds": 0.05}),
    ("if (game, turn) == (2, 3): return 'pass'", "WA", {}),
])
def test_a_fault_ends_only_its_game(grade, tilejudge, tmp_path, think, verdict, limits):
    grade()
    whole = (tmp_path / "out" / "games.txt").read_text().splitlines()
    result = grade(think, limits=limits, on_fault="end-game")
    assert result["verdict"] == "AC" and result["metrics"]["games"] == 3, result
    assert ended(result) == [(2, verdict)]
    assert f"Game 2 ended with its score so far, after {verdict}. Move 7: " in result["warnings"][0]
    games = (tmp_path / "out" / "games.txt").read_text().splitlines()
    assert games[::2] == whole[::2] and whole[1].startswith(games[1].rsplit("|", 1)[0]) and games != whole
    report = tilejudge("validate", tmp_path / "out" / "games.txt", "--rules=2048-2x3", "--partial", "--json")
    assert report.json["mean_score"] == pytest.approx(result["metrics"]["mean_score"], abs=0.01)


def test_an_illegal_move_does_not_restart_the_program(grade):
    source = "calls = []\ndef move(board):\n    calls.append(1)\n    return 0 if len(calls) < 10 else None\n"
    result = grade(source=source, call={"function": "main.move", "arguments": ["board"]},
                   on_fault="end-game", games=200)
    assert result["verdict"] == "AC" and result["findings"]["ended_games"]["count"] == 200, result
    assert len(ended(result)) == 10 and result["findings"]["moves"] < 10
    assert result["message"].endswith("An illegal or late move cost it the rest of 200 games.")


def test_a_crash_is_not_forgiven(grade):
    assert grade("if game == 2: os.abort()", on_fault="end-game")["verdict"] == "RTE"


def test_an_adversary_that_leaves_at_once_gets_the_games_of_random_tiles(grade, tilejudge, tmp_path):
    result = grade("return 'x'", kind="adversary", on_fault="end-game", **DUEL)
    assert result["verdict"] == "AC" and len(ended(result)) == 3, result
    assert "went on with random tiles" in result["warnings"][0]
    alone = tilejudge("grade", write_problem(tmp_path / "alone", rules=DUEL["rules"]), "builtin:greedy",
                      "--seed=1", "--json").json
    assert result["metrics"]["mean_score"] == alone["metrics"]["mean_score"] > 0


def test_random_tiles_take_over_the_bag_and_the_hint_of_an_adversary(grade, tilejudge, tmp_path):
    source = ("def place(game, legal, last_slide):\n"
              "    return None if last_slide == game % 4 else legal[0]\n")
    result = grade(source=source, kind="adversary", rules="threes-duel", opponents=["random"], games=40,
                   call={"function": "main.place", "arguments": ["game", "legal", "last_slide"]},
                   on_fault="end-game")
    assert result["findings"]["ended_games"]["count"] > 30, result
    report = tilejudge("validate", tmp_path / "out/games.txt", "--rules=threes-duel", "--json").json
    assert (report["verdict"], report["games"]) == ("valid", 40)


def test_in_a_duel_an_overrun_forfeits_or_ends_the_game(grade):
    keys = {"kind": "duel", "games": 4, "limits": {"move_seconds": 0.05}, **DUEL}
    think = "if (game, turn) == (1, 3): burn(60)"
    assert grade(think, **keys)["findings"]["forfeits"] == {"player": 1, "adversary": 0}
    result = grade(think, on_fault="end-game", **keys)
    assert result["findings"]["forfeits"] == {"player": 0, "adversary": 0} and ended(result) == [(1, "TLE")]


def test_a_tournament_has_the_clocks(tilejudge, tmp_path):
    problem = write_problem(tmp_path / "p", kind="duel", games=2, limits={"move_seconds": 0.05},
                            on_fault="end-game", **DUEL)
    (tmp_path / "entries").mkdir()
    for name, think in ("slow", "if not placing and turn == 2: burn(60)"), ("quick", "pass"):
        (tmp_path / "entries" / f"{name}.py").write_text(CLIENT.format(think=think, after="pass"))
    tilejudge("tournament", problem, tmp_path / "entries", "--out", tmp_path / "t", "--seed=1")
    warnings = {path.parent.name: " ".join(json.loads(path.read_text())["warnings"])
                for path in (tmp_path / "t").glob("**/result.json") if "state" not in path.parts}
    assert "ended with its score so far, after TLE" in warnings["slow"] and "TLE" not in warnings["quick"]


def test_the_statement_has_the_clocks_and_room_for_them(tilejudge, tmp_path):
    problem = write_problem(tmp_path / "p", games=10, limits={"move_seconds": 0.2, "game_seconds": 30},
                            on_fault="end-game")
    tilejudge("start", problem, tmp_path / "mine", "--language=python")
    statement = (tmp_path / "mine" / "statement.md").read_text()
    for part in "one move | 0.2 s", "one game | 30 s", "| CPU time | 400 s", "ends with its score so far":
        assert part in statement
