"""validate as a student uses it: real logs, each kind of fault, exit statuses and limits."""
import csv
import json
import os
import random
import struct

import pytest
from student import Program, game_line

SAMPLE = "11D1(1)#L(2)61(3)#D[4](3)11(2)#D(3)B1(3)#L[4](3)61#R[8](2)D1(2)#D[4]A1(3)#D31"
DIAGNOSES = {
    "2584-merges-as-2048.txt": ["legal under the rules of 2048"],
    "threes-biased-cells.txt": ["only in lines that moved"],
    "threes-bag-kept.txt": ["bag is kept"],
    "threes-wrong-edge.txt": ["any cell", "bag is kept"],
    "threes-eight-opening-tiles.txt": ["8 opening tiles instead of 9"],
    "threes-no-opening.txt": ["opening tiles are not in the log"],
    "threes-hard-too-many-bonus.txt": ["no cap"],
    "threes-hinted-unfinished.txt": ["stop early"],
}
FINDINGS = {"threes-biased-cells.txt": "cell", "threes-biased-bag.txt": "bag"}


@pytest.fixture(scope="module")
def real_logs(shared):
    with open(shared / "logs/expected.tsv") as table:
        return [(shared / "logs" / row["file"], row) for row in csv.DictReader(table, delimiter="\t")]


def test_real_logs_get_the_expected_results(tilejudge, real_logs):
    assert len(real_logs) >= 17
    for path, row in real_logs:
        done = tilejudge("validate", "--json", "--rules", row["rules"], path)
        result = done.json
        fault = (result["faults"] or [dict.fromkeys(["kind", "game", "move"], "-")])[0]
        got = {**result, **{f"fault_{key}": value for key, value in fault.items()}}
        keys = row.keys() - {"file", "author", "note"}
        assert {key: str(got[key]) for key in keys} == {key: row[key] for key in keys}, path
        assert done.status == (row["verdict"] != "valid")
        assert sum(result["fault_counts"].values()) == result["games"] - result["valid_games"]
        assert all(words in result["diagnosis"] for words in DIAGNOSES.get(path.name, [])), result
        if row["verdict"] == "suspect":
            assert FINDINGS[path.name] in [finding["test"] for finding in result["audit"]]


def test_the_rules_of_legal_real_logs_are_detected(tilejudge, real_logs):
    for path, row in real_logs:
        if row["verdict"] != "invalid":
            result = tilejudge("validate", "--json", path).json
            assert (result["rules"], result["verdict"]) == (row["rules"], row["verdict"]), path


def test_threads_and_vectors_change_nothing(tilejudge, real_logs):
    paths = [path for path, _ in real_logs]
    outputs = {tilejudge("validate", "--json", f"--threads={threads}", *paths,
                         env={**os.environ, "TILEJUDGE_PORTABLE": portable}).out
               for threads, portable in [(1, "0"), (2, "0"), (7, "0"), (2, "avx2"), (3, "1")]}
    assert len(outputs) == 1
    assert len(outputs.pop().splitlines()) == len(paths)


def test_vectors_change_nothing_in_damaged_tables(tilejudge, tmp_path):
    table, chance = tmp_path / "whole.csv", random.Random(1)
    tilejudge("play", "2048", "--agent", "greedy", "--games", "2", "--seed", "1", "--dialect", "steps",
              "--out", table)
    header, rows = table.read_text().split("\n", 1)
    paths = [table]
    for number in range(150):
        at = chance.randrange(len(rows))
        damage = chance.choice(["", ",", "0", "00", "4096", "8192", "65536", " ", ".0", "-", "\n", '"', ":"])
        paths.append(tmp_path / f"{number}.csv")
        paths[-1].write_text(f"{header}\n{rows[:at]}{damage}{rows[at + chance.randrange(2):]}")
    outputs = {tilejudge("validate", "--json", *paths, env={**os.environ, "TILEJUDGE_PORTABLE": portable}).out
               for portable in ("0", "avx2", "1")}
    assert len(outputs) == 1
    assert {"valid", "invalid"} <= {json.loads(line).get("verdict") for line in outputs.pop().splitlines()}


def test_the_summary_is_laid_out_as_the_course_has_it(tilejudge, shared):
    words = " ".join(tilejudge("validate", shared / "logs/2584-valid.txt").out.split())
    assert "Rules: 2584 (detected" in words
    assert "1000 avg = 2003, max = 7522, ops = " in words
    assert "377 8.7% (7.9%) 610 0.8% (0.8%)" in words


def test_the_summary_has_headings_and_is_skipped_when_pasted_between_games(tilejudge, shared):
    log = shared / "logs/2584-valid.txt"
    table = tilejudge("validate", log).out.split("\n\n")[1]
    assert table.splitlines()[1].split() == ["tile", "reached", "(ended", "on", "it)"]
    first, second = log.read_text().splitlines()[:2]
    result = tilejudge("validate", "--json", "-", stdin=f"{first}\n{table}\n{second}\n").json
    assert (result["verdict"], result["games"]) == ("valid", 2)


def test_bare_moves_from_a_pipe(tilejudge):
    result = tilejudge("validate", "--json", "-", stdin=SAMPLE).json
    assert [result[key] for key in ("verdict", "rules", "dialect", "moves", "max_score", "diagnosis")] == [
        "valid", "2048", "bare", 16, 20, None]


OPENING = "0112234152638192A3"
HINTED = "012123231412523631812923A31"
# "^" marks the move at fault.
FAULTS = [
    ("2048", "0111#R[4]^G1", "syntax", 4, "starts with its cell"),
    ("2048", "0111#^X", "syntax", 3, "#U, #R, #D or #L"),
    ("2048", "0111#R[4^#D", "syntax", 3, "square brackets"),
    ("2048", "01^#R", "turn", 2, "after 1 opening tile"),
    ("2048", "0111^21", "turn", 3, "opens with just 2"),
    ("2048", "0111#R[4]^#D", "turn", 4, "two slides"),
    ("2048", "0111#R[4]01^11", "turn", 5, "two tiles"),
    ("2048", "0112^#U[8]", "slide", 3, "can slide right or down"),
    ("2048", "0111^#R[8]", "reward", 3, "earns 4"),
    ("2048", "0111#R[4]02^#L", "reward", 5, "no reward here"),
    ("2048", "0111#R[4]^01[2]", "reward", 4, "only slides"),
    ("2048", "0111#R[4]^35", "occupied", 4, "already holds a 4"),
    ("2048-2x3", "01^61", "edge", 2, "cells 0 to 5"),
    ("threes-basic", OPENING + "#R^F1", "edge", 11, "left column: on cell 0, 4, 8 or C"),
    ("threes", OPENING + "#R^C1", "edge", 11, "a line that moved: on cell 0, 4 or 8"),
    ("2048", "01^13", "tile", 2, "a new tile is 2 or 4"),
    ("2584-hard", "01^12", "tile", 2, "a new tile is 1 or 3"),
    ("2048", "01^10", "tile", 2, "not a tile of this game"),
    ("threes-basic", "01^14", "tile", 2, "1, 2 or 3"),
    ("threes-hard", OPENING + "#R^04", "bonus", 11, "until the board holds a 48"),
    ("threes-basic", HINTED + "#R^023", "hint", 11, "announced a 1"),
    ("threes-basic", "0112^21", "bag", 3, "holds only 3"),
    ("threes-hard", "01112131^41", "bag", 5, "2 (4 times) and 3 (4 times)"),
    ("2048", "0111#R[4]^01", "unfinished", 4, "can still slide"),
    ("2048", "0111^#R[4]", "unfinished", 3, "no new tile"),
]


@pytest.mark.parametrize("rules, moves, kind, move, words", FAULTS)
def test_a_fault_is_placed_and_explained(tilejudge, rules, moves, kind, move, words):
    line = f"玩家:e@1|{moves}|e@2\n"
    good = game_line(Program(rules).play()) if kind != "hint" and rules != "2048-2x3" else ""
    done = tilejudge("validate", "--json", "--rules", rules, "-",
                     stdin=f"Demo\n{good}\n" + line.replace("^", ""))
    [fault] = done.json["faults"]
    assert [fault[key] for key in ("kind", "game", "move", "line", "column")] == [
        kind, 1 + bool(good), move, 3 + bool(good), line.index("^") + 1]
    assert words in fault["message"]
    assert (done.status, done.json["valid_games"], done.json["fault_counts"]) == (1, bool(good), {kind: 1})


def test_a_fault_shows_the_line_and_the_board(tilejudge):
    done = tilejudge("validate", "--rules=2048", "-", stdin="0111#R[4]31\n")
    assert "-: line 1, column 10: game 1, move 4: occupied\n" in done.out
    assert "    0111#R[4]31\n             ^\n" in done.out
    assert "|    .     .     .    [4]|" in done.out
    assert "\033" not in done.out and not done.err


def test_a_fault_far_into_a_log_keeps_its_place(tilejudge):
    lines = Program("2048").log(5).splitlines(keepends=True) * 600
    lines[2500:2700] = [game_line(["01", "01"])] * 200
    result = tilejudge("validate", "--json", "--threads=3", "-", stdin="\n".join(lines)).json
    assert [(fault["game"], fault["line"]) for fault in result["faults"]] == [
        (game, 2 * game - 1) for game in range(2501, 2601)]
    assert result["fault_counts"] == {"occupied": 200}


def test_partial_accepts_unfinished_games(tilejudge):
    assert tilejudge("validate", "-", stdin=game_line(SAMPLE)).status == 1
    assert tilejudge("validate", "--partial", "-", stdin=game_line(SAMPLE)).status == 0


def test_rewards_may_be_left_out_of_the_whole_log(tilejudge):
    scoreless, without, wrong = "0112#D01\n", "0111#R01\n", "0111#R[5]01\n"
    for log, options, status in [(scoreless + without + wrong, [], 0), (scoreless + wrong, [], 1),
                                 (SAMPLE + "\n" + without, [], 1), (wrong, ["--no-reward-check"], 0)]:
        done = tilejudge("validate", "--json", "--rules=2048", *options, "-", stdin=log)
        assert (done.status, done.json["fault_counts"]) == (status, {"reward": 1} if status else {})


def test_the_largest_tiles_merge(tilejudge, tmp_path):
    rules = tmp_path / "rules.json"
    rules.write_text('{"game": "2048", "tiles": {"odds": {"32768": 0.5, "65536": 0.5}}}')
    result = tilejudge("validate", "--json", "--rules", rules, "-", stdin="0F1F#L[65536]3G#L[131072]3F").json
    assert (result["verdict"], result["max_tile"], result["max_score"]) == ("valid", 131072, 196608)


def test_several_files_give_the_worst_status(tilejudge, tmp_path):
    good, bad = tmp_path / "good.txt", tmp_path / "bad.txt"
    good.write_text(SAMPLE)
    bad.write_text("0101")
    assert tilejudge("validate", f"--load={good}").status == 0
    assert tilejudge("validate", bad, "--load", good).status == 1
    done = tilejudge("validate", "--json", good, tmp_path / "missing.txt", bad)
    assert done.status == 2 and "missing.txt: cannot open it" in done.err
    assert [json.loads(line)["verdict"] for line in done.out.splitlines()] == ["valid", "invalid"]


@pytest.mark.parametrize("arguments, words", [
    ([], "name a log"), (["--rules=threes-basik", "-"], "threes-basic"), (["--threads=0", "-"], "--threads"),
    (["--partal", "-"], "--partial"), (["/"], "it is a folder"),
    (["--rules=no/such.json", "-"], "no/such.json")])
def test_misuse_is_status_2(tilejudge, arguments, words):
    done = tilejudge("validate", *arguments, stdin=SAMPLE)
    assert (done.status, done.out) == (2, "") and words in done.err, done


@pytest.mark.parametrize("make_log, words", [
    (lambda: SAMPLE + "\n" + "0" * (9 << 20), "longer than the limit of 8 MiB"),
    (lambda: game_line("0111" + "#L01" * 500_001), "game 1 has more moves than the limit"),
    (lambda: struct.pack("<QQ", 1, 2_000_000), "claims 2000000 moves"),
    (lambda: "banner\n" * 300_000 + SAMPLE, "not a game log"),
])
def test_a_log_past_a_limit_is_refused(tilejudge, make_log, words):
    done = tilejudge("validate", "-", stdin=make_log())
    assert done.status == 2 and words in done.err, done
