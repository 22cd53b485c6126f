"""`grade` on the duel kind, and `compare`."""
import re

import pytest

from duelists import duel_problem, duelist
from submissions import write


@pytest.mark.parametrize("problem, rules", [
    ("2048-tournament", "2048-duel"), ("2584-6-tournament", "2584-duel"),
    ("threes-6-tournament", "threes-duel")])
def test_shipped_problems_play_both_roles(tilejudge, tmp_path, problem, rules):
    done = tilejudge("grade", problem, duelist(tmp_path, "a"), "--games=6", "--seed=1", "--json",
                     "--out", tmp_path / "out")
    result = done.json
    assert (done.status, result["verdict"]) == (0, "AC"), done
    points = sum(row["wins"] + row["draws"] / 2 for row in result["findings"]["opponents"])
    assert result["grade"] == pytest.approx(70 + 30 * points / 3)
    log = tilejudge("validate", "--rules", rules, "--json", tmp_path / "out/games.txt").json
    assert (log["verdict"], log["games"]) == ("valid", 6)


def test_an_agent_draws_every_match_with_itself(tilejudge, tmp_path):
    findings = tilejudge("grade", duel_problem(tmp_path), "builtin:random", "--json").json["findings"]
    assert findings["opponents"][0]["draws"] == 3


# Game 3 is the submission's second as the player, and game 4 its second as the adversary.
@pytest.mark.parametrize("game, role, deed, verdict, cause", [
    (3, "player", "answer = 'X'", "WA", 'answered "X"'),
    (4, "adversary", "os.abort()", "RTE", "SIGABRT"),
    (3, "player", "time.sleep(600)", "TLE", "sat idle"),
    (4, "adversary", "exec('while True: pass')", "TLE", "endless loop"),
])
@pytest.mark.slow
def test_a_failure_forfeits_that_game_only(tilejudge, tmp_path, game, role, deed, verdict, cause):
    problem = duel_problem(tmp_path, {"moves_per_second": 100, "idle_seconds": 1})
    program = duelist(tmp_path, "a", f"if game == {game} and tiles > 5: {deed}")
    result = tilejudge("grade", problem, program, "--seed=1", "--json", "--out", tmp_path / "out").json
    assert result["findings"]["forfeits"] == {"player": 0, "adversary": 0, role: 1}
    assert result["verdict"] == "AC" and result["findings"]["opponents"][0]["losses"] >= 1
    assert re.search(f"as the {role}. Game {game}, {verdict}: .*{cause}", " ".join(result["warnings"]))
    faults = tilejudge("validate", "--rules=2048-duel", "--json", tmp_path / "out/games.txt").json["faults"]
    assert [(fault["game"], fault["kind"]) for fault in faults] == [(game, "unfinished")]


def test_one_role_is_not_enough(tilejudge, tmp_path):
    done = tilejudge("grade", duel_problem(tmp_path), duelist(tmp_path, "a", "answer = answer[0]"), "--json")
    assert (done.status, done.json["verdict"], done.json["grade"]) == (1, "WA", 0)
    assert "no game as the adversary" in done.json["message"]


def test_each_role_has_one_box_and_shares_no_file(tilejudge, tmp_path):
    twist = ("[open(path + role, 'a').close() for path in ('./', '/tmp/') if seen[game] == 1]; "
             "other = 'player' if role == 'adversary' else 'adversary'; "
             "assert not os.path.exists(other) and not os.path.exists('/tmp/' + other); "
             "sum(seen.values()) == 30 and print(role, sorted(seen), file=sys.stderr)")
    program = duelist(tmp_path, "a", twist)
    done = tilejudge("grade", duel_problem(tmp_path), program, "--out", tmp_path / "out")
    assert done.status == 0 and "forfeit" not in done.out, done
    assert sorted((tmp_path / "out/errors.txt").read_text().splitlines()) == [
        "adversary [2, 4, 6]", "player [1, 3, 5]"]


def test_compare_names_the_stronger_either_way_round(tilejudge):
    one, other = (tilejudge("compare", *pair, "--seed=1", "--json").json for pair in (
        ("builtin:random", "builtin:greedy"), ("builtin:greedy", "builtin:random")))
    assert (one["verdict"], other["verdict"]) == ("second", "first")
    assert one["stronger"] == other["stronger"] == "builtin:greedy"
    assert one["entries"] == other["entries"][::-1] and 11 <= one["games"] < 50


def test_compare_deals_the_games_that_play_does(tilejudge):
    done = tilejudge("compare", "--rules=threes", "builtin:greedy", "builtin:random", "--seed=3",
                     "--max-games=5", "--json").json
    alone = tilejudge("play", "threes", "--agent=greedy", "--games=5", "--seed=3", "--json").json
    assert (done["verdict"], done["games"]) == ("undecided", 5)
    assert done["entries"][0]["total_score"] == alone["total_score"]


def test_compare_finds_a_program_even_with_itself(tilejudge, tmp_path):
    done = tilejudge("compare", duelist(tmp_path, "new"), duelist(tmp_path, "old"))
    assert done.status == 0 and "They are even" in done.out and "All 49 games were tied" in done.out, done


def test_compare_prefers_the_adversary_that_concedes_less(tilejudge, tmp_path):
    problem = write(tmp_path / "evil", {
        "problem.json": {"format": 1, "title": "Evil", "kind": "adversary", "rules": "2584-duel",
                         "opponents": ["greedy"]},
        "rubric.json": {"format": 1, "criteria": [{"name": "Runs", "points": 1, "max": 1}]}})
    done = tilejudge("compare", problem, "builtin:random", "builtin:alphabeta:depth=2", "--seed=1")
    assert "builtin:alphabeta:depth=2 is stronger" in done.out and "Yet" not in done.out, done


def test_compare_says_when_nothing_is_left_to_chance(tilejudge, tmp_path):
    done = tilejudge("compare", "threes-6-tournament", duelist(tmp_path, "a"),
                     duelist(tmp_path, "b", "answer = fields[3][-1] + answer[1:]"), "--json")
    assert done.json["repetitive"] is True, done


def test_compare_blames_the_one_that_failed(tilejudge, tmp_path):
    done = tilejudge("compare", duel_problem(tmp_path), duelist(tmp_path, "good"),
                     duelist(tmp_path, "bad", "answer = answer[0]"))
    assert done.status == 1 and "bad got WA" in done.out and "As the adversary" in done.out, done
    assert "good got" not in done.out


@pytest.mark.parametrize("arguments, cause", [
    (["2048-environment", "builtin:random", "builtin:greedy"], "the judge runs no games"),
    (["builtin:random", "missing.c"], "missing.c"),
    (["builtin:random", "builtin:gready"], 'did you mean "greedy"'),
    (["--rules=2048", "2048-tournament", "builtin:random", "builtin:greedy"], "not both"),
])
def test_compare_refuses(tilejudge, arguments, cause):
    done = tilejudge("compare", *arguments)
    assert done.status == 2 and cause in done.err, done
