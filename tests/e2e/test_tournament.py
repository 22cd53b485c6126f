"""`tournament`: its standings, files and pages, and going on after a kill."""
import csv
import json
import re
import subprocess
import time
from collections import Counter

import pytest

from conftest import PROGRAM
from duelists import duel_problem, duelist
from submissions import write

pytest_plugins = ["browser"]

ODD_NAME = '=<img src=x onerror="a()">'
AGENTS = ["builtin:random", "builtin:greedy", "builtin:cycle"]


def sheet(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def final(tilejudge, tmp_path_factory):
    """The folder and the printed JSON of one round robin with every sort of entrant."""
    folder = tmp_path_factory.mktemp("final")
    entries = [duelist(folder, "s001"),
               duelist(folder, "s002", "game % 6 in (1, 2) and tiles > 5 and os.abort()"),
               duelist(folder, ODD_NAME, "answer = answer[0]"),
               write(folder, {"s004.c": "int main( {"}) / "s004.c",
               "builtin:heuristic", "lucky=builtin:random"]
    done = tilejudge("tournament", "2048-tournament", *entries, "--seed=1", "--json", "--out", folder / "out")
    assert done.status == 0, done
    return folder / "out", done.json


def test_points_follow_from_the_games(final):
    out, result = final
    games, points = sheet(out / "games.csv"), Counter()
    worth = {"player": -1, "adversary": 1e9}
    for pair in zip(games[::2], games[1::2]):
        assert pair[0]["player"] == pair[1]["adversary"] and pair[0]["adversary"] == pair[1]["player"]
        scores = [worth.get(game["forfeiter"], int(game["score"])) for game in pair]
        for game, own, other in zip(pair, scores, scores[::-1]):
            points[game["player"].lstrip("'")] += (own > other) + (own == other) / 2
    assert set(Counter((game["player"], game["adversary"]) for game in games).values()) == {3}
    assert len(games) == result["games"] == 60
    assert {row["name"]: row["points"] for row in result["standings"]} == points
    assert [row["points"] for row in result["standings"]] == sorted(points.values(), reverse=True)
    assert result["standings"][0]["name"] == "builtin:heuristic"
    assert all(row["elo_low"] < row["elo"] < row["elo_high"] for row in result["standings"])


def test_both_games_of_a_match_are_dealt_the_same_tiles(final):
    lines = (final[0] / "games.txt").read_text().splitlines()
    tiles = [re.sub(r"#.(\[\d+\])?", "", line.split("|")[1])[1::2] for line in lines]
    assert all(a.startswith(b) or b.startswith(a) for a, b in zip(tiles[::2], tiles[1::2]))
    long = [drawn[:80] for drawn in tiles[::2] if len(drawn) >= 80]
    assert len(set(long)) == len(long) > 5


def test_only_forfeited_games_are_unfinished(tilejudge, final):
    faults = tilejudge("validate", "--rules=2048-duel", "--json", final[0] / "games.txt").json["faults"]
    forfeited = [int(game["game"]) for game in sheet(final[0] / "games.csv") if game["forfeiter"]]
    assert {fault["game"]: fault["kind"] for fault in faults} == dict.fromkeys(forfeited, "unfinished")


def test_the_standings_feed_the_rubric(final):
    out, result = final
    rows = {row["name"]: row for row in result["standings"] + result["left_out"]}
    assert json.loads((out / "standings.json").read_text()) == result
    for name in "s001", "s002", "lucky":
        kept = json.loads((out / "entrants" / name / "result.json").read_text())
        assert kept["grade"] == rows[name]["grade"] == pytest.approx(70 + 30 * rows[name]["points"] / 12)
        assert (kept["metrics"]["rank"], kept["metrics"]["entrants"]) == (rows[name]["rank"], 5)
    assert rows["s001"]["forfeits"] == 0 < rows["s002"]["forfeits"] <= 8
    for name, verdict in (ODD_NAME, "WA"), ("s004", "CE"):
        assert (rows[name]["verdict"], rows[name]["grade"]) == (verdict, 0)
    assert "error" in (out / "entrants/s004/build.txt").read_text()
    assert {row["name"]: float(row["grade"]) for row in sheet(out / "standings.csv")} == {
        "'" * (name == ODD_NAME) + name: row["grade"] for name, row in rows.items()}


def test_every_game_is_on_a_page(final):
    out, _ = final
    pages = set(re.findall(r'href="(pairs/[^"]+)"', (out / "index.html").read_text()))
    shown = {}
    for page in pages:
        data = re.search(r'<script type="application/json">(.*?)</script>', (out / page).read_text())[1]
        shown.update({game["number"]: game["score"] for game in json.loads(data)["games"]})
    assert shown == {int(game["game"]): int(game["score"]) for game in sheet(out / "games.csv")}


def test_a_cell_leads_to_its_games_in_the_viewer(final, browser):
    out, result = final
    browser.open(out / "index.html", width=380)
    names = [cell.text for cell in browser.all(".standings tbody th bdi")]
    assert names == [row["name"] for row in result["standings"]]
    assert not browser.overflows() and not browser.all("img")
    browser.open(out / "index.html")
    browser.find(".cross a").click()
    link = browser.wait(lambda: browser.all(".matches a"))[3]
    link.click()
    browser.wait(lambda: browser.text(".viewer-score") == link.text)


def test_a_killed_tournament_ends_with_the_same_result(tilejudge, tmp_path):
    # This one's moves depend on all that its process has seen. It naps, so that the kill comes in time.
    twist = ("answer = fields[3][sum(seen.values()) % len(fields[3])] + answer[1:]; "
             "seen[game] == 1 and time.sleep(0.02)")
    entries = [duelist(tmp_path, "a", twist), *AGENTS]
    command = ["tournament", duel_problem(tmp_path), *entries, "--system=swiss", "--jobs=1", "--out"]
    out = tmp_path / "killed"
    with subprocess.Popen([PROGRAM, *command, out], stdout=subprocess.DEVNULL) as judge:
        while judge.poll() is None and not any(out.glob("state/tables/*.json")):
            time.sleep(0.002)
        judge.kill()
    kept = {path: path.stat().st_mtime_ns for path in out.glob("state/tables/*.json")}
    assert 0 < len(kept) < 6
    resumed = tilejudge(*command, out, "--json").json
    assert all(path.stat().st_mtime_ns == when for path, when in kept.items())
    whole = tilejudge(*command[:2], *entries[::-1], "--system=swiss", "--jobs=3", "--out", tmp_path / "whole",
                      "--seed", resumed["seed"])
    assert whole.status == 0, whole
    for name in "games.txt", "games.csv", "index.html":
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_each_is_charged_its_own_time(tilejudge, tmp_path):
    slow = duelist(tmp_path, "slow", "seen[game] == 1 and exec('e = time.process_time() + 0.3\\n"
                                     "while time.process_time() < e: pass')")
    tilejudge("tournament", "2048-tournament", slow, duelist(tmp_path, "quick"), "--matches=1",
              "--out", tmp_path / "out")
    used = {path.parent.name: json.loads(path.read_text())["metrics"]["cpu_seconds"]
            for path in tmp_path.glob("out/entrants/*/result.json")}
    assert used["quick"] < 0.3 and used["slow"] > 0.55


def test_a_swiss_gives_byes_and_reports_repeats(tilejudge, tmp_path):
    entries = [duelist(tmp_path, name) for name in "abc"]
    result = tilejudge("tournament", "threes-6-tournament", *entries, "--system=swiss", "--json").json
    assert (result["rounds"], result["matches"], result["repeated_matches"]) == (3, 9, 6)
    assert all(row["byes"] == 3 and row["points"] == 3 + row["wins"] + row["draws"] / 2
               for row in result["standings"])


def test_a_folder_holds_one_tournament(tilejudge, tmp_path):
    problem, out = duel_problem(tmp_path), tmp_path / "out"
    entry = write(tmp_path, {"a.py": "syntax error ("}) / "a.py"

    def hold(*more):
        return tilejudge("tournament", problem, entry, "builtin:random", "--out", out, *more)

    assert "fewer than two entries can play. a got CE" in hold().err
    duelist(tmp_path, "a")
    first = hold("--seed=4")
    assert first.status == 0 and hold().out == first.out, first
    for more, cause in (("--seed=5", '"seed" was "4"'), ("--matches=2", '"matches" was 3'),
                        ("builtin:greedy", "builtin:greedy is new")):
        assert cause in hold(more).err
    criteria = [{"name": "Field", "points": "entrants", "max": 9}]
    write(problem, {"rubric.json": {"format": 1, "criteria": criteria}})
    assert [row["grade"] for row in hold("--json").json["standings"]] == [2, 2]
    (out / "state/tables/1.json").write_text("{")
    assert re.search(r"tables/1\.json.*Remove that file", hold().err)
    duelist(tmp_path, "a", "'changed'")
    assert "the entry a has changed" in hold().err


def test_the_folder_is_not_an_entrys_nor_anyones(tilejudge, tmp_path):
    write(tmp_path, {"site/index.html": "mine", "s001/main.py": ""})
    done = tilejudge("tournament", "2048-tournament", *AGENTS, "--out", tmp_path / "site")
    assert "holds other files" in done.err and (tmp_path / "site/index.html").read_text() == "mine"
    entry = tmp_path / "s001"
    done = tilejudge("tournament", "2048-tournament", entry, *AGENTS, "--out", entry / "out")
    assert done.status == 2 and "could then read the seed" in done.err


@pytest.mark.parametrize("arguments, cause", [
    (["2048-environment", *AGENTS], 'needs kind "duel"'),
    (["2048-tournament", "builtin:random"], "at least two"),
    (["2048-tournament", *AGENTS, "missing.c"], "missing.c"),
    (["2048-tournament", *AGENTS, "--system=swis"], 'did you mean "swiss"'),
    (["2048-tournament", *AGENTS, "--rounds=2"], "only a Swiss"),
    (["2048-tournament", *AGENTS, "--system=swiss", "--rounds=4"], "all met after 3 rounds"),
    (["2048-tournament", *AGENTS * 200], "the limit is 500,000"),
])
def test_refusals(tilejudge, arguments, cause):
    done = tilejudge("tournament", *arguments)
    assert done.status == 2 and cause in done.err and not done.out, done


@pytest.mark.slow
def test_one_stalling_position_costs_only_the_games_that_reach_it(tilejudge, tmp_path):
    problem = duel_problem(tmp_path, {"moves_per_second": 1000, "idle_seconds": 0.5}, rules="threes-duel")
    others = [duelist(tmp_path, "bob", "if role == 'adversary': answer = fields[3][-1] + answer[1:]"),
              duelist(tmp_path, "cat")]

    def hold(out, twist):
        done = tilejudge("tournament", problem, duelist(tmp_path, "ann", f"role == 'player' and {twist}"),
                         *others, "--group=4", "--matches=5", "--out", tmp_path / out)
        assert done.status == 0, done
        return [game for game in sheet(tmp_path / out / "games.csv") if game["player"] == "ann"]

    games = hold("trial", "seen[game] == 3 and print(game, fields[1], file=sys.stderr)")
    boards = dict(map(str.split, (tmp_path / "trial/entrants/ann/errors.txt").read_text().splitlines()))
    [board] = {boards[game["game"]] for game in games if game["adversary"] == "bob"}
    games = hold("out", f"fields[1] == '{board}' and time.sleep(600)")
    assert [game["adversary"] for game in games if game["forfeiter"]] == ["bob"] * 5


def test_a_limit_passed_at_the_very_end_costs_a_game(tilejudge, tmp_path):
    late = duelist(tmp_path, "late")
    late.write_text(late.read_text() + "if role == 'player': import socket; socket.socket()\n")
    done = tilejudge("tournament", duel_problem(tmp_path), late, "builtin:random", "--out", tmp_path / "out")
    assert done.status == 0, done
    [lost] = [game for game in sheet(tmp_path / "out/games.csv") if game["forfeiter"]]
    assert (lost["player"], lost["forfeiter"]) == ("late", "player") and "socket" in lost["reason"]


def test_a_role_that_was_never_tried_is_pointed_out(tilejudge, tmp_path):
    entries = duelist(tmp_path, "a"), duelist(tmp_path, "b", "answer = answer[0]")
    assert tilejudge("tournament", duel_problem(tmp_path), *entries, "--out", tmp_path / "out").status == 0
    assert "not tested as the player" in (tmp_path / "out/entrants/a/result.json").read_text()


def test_the_folder_is_no_entry_and_a_fixed_judge_builds_again(tilejudge, tmp_path):
    odd = duelist(tmp_path, "odd").rename(tmp_path / "odd.snake")
    command = ["tournament", duel_problem(tmp_path), odd, "builtin:random", "--out", tmp_path / "out"]
    assert tilejudge(*command).status == 2
    mended = {"format": 1, "languages": [{"name": "python", "extensions": [".py", ".snake"]}]}
    write(tmp_path, {"mended.json": mended})
    done = tilejudge(*command, tmp_path / "out", "--languages", tmp_path / "mended.json", "--json")
    assert done.status == 0 and len(done.json["standings"]) == 2, done
