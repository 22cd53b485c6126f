"""The dialects from outside the course: steps, verse and league."""
import csv
import gzip
import itertools
import json
import random

import pytest

from steps_log import WORDS, in_faces, json_lines, nested, only, rows_of, slide, spread, table

RESULT = ("verdict", "rules", "games", "valid_games", "moves", "slides", "total_score", "max_score",
          "max_tile",
          "reach", "audited", "audit")


def result(report):
    return {key: report[key] for key in RESULT}


@pytest.fixture(scope="module")
def check(tilejudge):
    def run(text, *options):
        done = tilejudge("validate", "--json", *options, "-", stdin=text)
        assert done.status < 2, done
        return done.json
    return run


@pytest.fixture(scope="module")
def refusal(tilejudge):
    def run(text, *options):
        done = tilejudge("validate", *options, "-", stdin=text)
        assert done.status == 2, done
        return done.err
    return run


@pytest.fixture(scope="module")
def play(tilejudge):
    return lambda rules, games, *more: tilejudge("play", rules, "--agent", "greedy", "--games", games,
                                                 "--seed", 5,
                                                 "--out", "-", *more).out


@pytest.fixture(scope="module")
def log(play):
    return play("2048", 3)


@pytest.fixture
def rows(log):
    return in_faces(rows_of(log, "2048"), "2048")


def test_the_real_records(shared, check):
    folder = shared / "records"
    if not folder.is_dir():
        pytest.skip("the sample records are not in ../shared/records or $TILEJUDGE_SHARED")
    expected = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert expected
    for row in expected:
        data, options = (folder / row["file"]).read_bytes(), row["options"].split()
        slides, score = int(row["slides"]), int(row["score"])
        if row["file"] == "lmgame-o3.jsonl":
            # The table leaves out the last slide, which has no board after it. Such a slide scores.
            slides, score = slides + 1, score + json.loads(data.splitlines()[-1])["reward"]
        report = check(data, *options)
        assert (report["verdict"], report["slides"], report["total_score"], report["max_tile"]) == (
            row["verdict"], slides, score, int(row["max_tile"])), row["file"]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.slow
def test_every_numbering_in_every_board_form(check, log, first):
    original, indices = result(check(log)), rows_of(log, "2048")
    for order, form in itertools.product(itertools.permutations("URDL"), ("faces", "indices")):
        rows = [row | {"move": first + order.index(row["move"])}
                for row in (in_faces(indices, "2048") if form == "faces" else indices)]
        if order[0] in "UR":
            rows = [row | {"board": nested(row["board"]), "next": nested(row["next"])} for row in rows]
        report = check(table(rows) if first else json_lines(rows))
        assert result(report) == original
        assert report["board_form"] == form
        assert report["move_numbers"] == {str(first + i): WORDS[letter] for i, letter in enumerate(order)}


@pytest.mark.parametrize("rules", ["2048", "2584", "2584-hard", "threes-basic", "threes-hard", "threes"])
def test_every_rule_set_is_detected_as_in_the_original(check, play, rules):
    log, game = play(rules, 12), rules.split("-")[0]
    original, rows = result(check(log)), rows_of(log, game)
    assert result(check(json_lines(rows))) == original
    assert result(check(table([spread(row) for row in in_faces(rows, game)]))) == original
    assert result(check(play(rules, 12, "--dialect", "steps"))) == original


@pytest.mark.parametrize("rules", ["2048-2x3", "2584-2x3", "threes-2x3"])
def test_the_size_comes_from_the_file(check, refusal, play, rules):
    log = play(rules, 20)
    original, flat = result(check(log, "--rules", rules)), json_lines(rows_of(log, rules[:-4], 6, 3))
    assert result(check(flat)) == result(check(play(rules, 20, "--dialect", "steps"))) == original
    assert "its board is 2x3, but the rules" in refusal(flat, "--rules", rules[:-4])


def games_of(rows):
    return [{"id": game, "moves": [{"move": i, "direction": WORDS[row["move"]], "board": nested(row["board"])}
                                   for i, row in enumerate(group)]}
            for game, group in itertools.groupby(rows, lambda row: row["game"])]


def with_last_boards(rows):
    for row in rows:
        yield {"episode": row["game"], "state": row["board"], "action": row["move"].lower()}
        if row["done"]:
            yield {"episode": row["game"], "state": row["next"], "action": None}


LAYOUTS = {
    "no names for games": lambda rows: json_lines(only(rows, "board", "move")),
    "done alone": lambda rows: table([spread(row) for row in only(rows, "board", "move", "done")]),
    "a list": lambda rows: json.dumps(only(rows, "game", "board", "move", "reward"), indent=2),
    "a game a line": lambda rows: json_lines(games_of(rows)),
    "a list of games": lambda rows: json.dumps({"seeds": [{"n": 1}], "games": games_of(rows)}),
    "gzip": lambda rows: gzip.compress(json_lines(only(rows, "game", "board", "move")).encode()),
    "keys": lambda rows: json_lines({"grid": row["board"], "move": "wdsa"["URDL".index(row["move"])]}
                                    for row in rows),
    "prose": lambda rows: "# a run\n" + json_lines(
        {"why": '{"board": [\\"' * 99, "info": {"move": [{}]}} | row for row in only(rows, "board", "move")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_without_the_last_board_lack_only_its_tile(check, log, rows, layout):
    original = result(check(log))
    assert result(check(LAYOUTS[layout](rows))) == original | {"moves": original["moves"] - 3}


def test_layouts_with_every_board(check, log, rows):
    cells = [spread(row) for row in rows]
    floats = [{key: f"{value:.6e}" if type(value) is int else value for key, value in row.items()}
              for row in cells]
    for text in (json_lines(with_last_boards(rows)), table(list(with_last_boards(rows))), json_lines(cells),
                 table(floats), table(cells, lineterminator="\r"),
                 table(cells, delimiter="\t").encode("utf-16"),
                 "Results\nsep=;\n" + table(cells, delimiter=";", quoting=csv.QUOTE_ALL) + ";;;\n",
                 table([dict(reversed(row.items())) | {"note": 'a,"b"\nc'} for row in cells]),
                 "".join(table([row for row in cells if row["game"] == game]) for game in (1, 2, 3))):
        assert result(check(text)) == result(check(log))


@pytest.mark.slow
def test_long_logs_are_read_in_pieces_and_openings_pass_the_audit(tilejudge, check, play, tmp_path):
    for name in ("games.csv", "games.jsonl"):
        for _ in range(2):  # play replaces its own log
            assert tilejudge("play", "threes-hard", "--agent", "greedy", "--games", 1500, "--seed", 5,
                             "--dialect",
                             "steps", "--out", tmp_path / name).status == 0
        original = result(check(play("threes-hard", 1500)))
        for threads in (1, 3):
            assert result(check((tmp_path / name).read_bytes(), "--threads", threads)) == original


def test_a_repeated_game_is_suspect(check, rows):
    report = check(json_lines(only(rows, "board", "move") * 3))
    assert report["verdict"] == "suspect" and report["audit"][0]["test"] == "repeated-game"


def test_fields(check, refusal, tilejudge, log, rows):
    text = json_lines({"seen": {"a": row["board"], "b": row["next"]}, "move": row["move"]} for row in rows)
    assert '"seen.a" and "seen.b" could be the board; choose one, for example with --field' in refusal(text)
    options = ("--field", "board=seen.a", "--field", "next=seen.b")
    assert result(check(text, *options)) == result(check(log))
    assert "Game 3 of 3" in tilejudge("show", *options, "--game", 3, "-", stdin=text).out
    assert "no such field" in refusal(text, "--field", "board=seen.c")
    assert '"board"' in refusal(text, "--field", "baord=seen.a")
    odd = table([{f"t{i}": tile for i, tile in enumerate(row["board"])} | {"key": row["move"]}
                 for row in rows])
    assert "--field" in refusal(odd)
    assert check(odd, "--field", "board=t", "--field", "move=key")["total_score"] == check(log)["total_score"]


@pytest.mark.parametrize("rules", ["2048", "threes"])
def test_a_shuffled_data_set_is_checked_row_by_row(check, play, rules):
    rows = in_faces(rows_of(play(rules, 3), rules), rules)
    random.Random(1).shuffle(rows)
    report = check(json_lines(rows), "--rules", rules)
    assert (report["verdict"], report["resumed_games"], report["audited"]) == ("valid", len(rows), False)
    for line in (7, 90):
        rows[line - 1]["next"] = rows[line - 1]["board"]
    assert [(fault["line"], fault["kind"]) for fault in check(json_lines(rows))["faults"]] == [
        (7, "board"), (90, "board")]


def test_a_wrong_board_is_shown_beside_the_expected_one(check, tilejudge):
    empty = [0] * 12
    text = json_lines([{"board": [2, 2, 2, 0, *empty], "move": "right", "next": [2, 0, 4, 2, *empty]}])
    fault, = check(text)["faults"]
    assert (fault["kind"], fault["move"], fault["slide"]) == ("board", 1, "right")
    assert [fault[key][:4] for key in ("board", "expected", "next")] == [
        [2, 2, 2, 0], [0, 0, 2, 4], [2, 0, 4, 2]]
    for command in ("validate", "show"):
        shown = " ".join(tilejudge(command, "-", stdin=text).out.split())
        assert "before expected after right in the log" in shown
        assert "| 2 2 2 . | | . . 2 4 | | [2] . [4] [2]|" in shown.replace("] |", "]|")


def test_idle_slides_and_the_place_of_a_fault(check, rows):
    rows = only(rows, "game", "board", "move", "reward")
    at, letter = next((i, letter) for i, row in enumerate(rows) for letter in "URDL"
                      if slide("2048", [tile.bit_length() for tile in row["board"]], letter)
                      == [tile.bit_length() for tile in row["board"]])
    rows.insert(at, rows[at] | {"move": letter, "reward": -1})
    report = check(json_lines(rows))
    assert (report["verdict"], report["idle_slides"]) == ("valid", 1)
    rows[at + 9]["reward"] += 2
    fault, = check(table(rows))["faults"]
    assert (fault["kind"], fault["line"]) == ("reward", at + 11)


def buggy_games(slide_board, opening=2):
    chance = random.Random(3)
    for game in range(10):
        board = [0] * 16
        for cell in chance.sample(range(16), opening):
            board[cell] = 1
        for _ in range(60):
            move = chance.choice("URDL")
            yield {"game": game, "board": board, "move": move}
            if (after := slide_board(board, move)) != board:
                empty = [cell for cell in range(16) if not after[cell]]
                after[chance.choice(empty)] = 1 + (chance.random() < 0.1)
            board = after


def test_bugs_are_diagnosed(check):
    def from_the_far_end(board, move):
        merged = slide("2048", board, "DLUR"["URDL".index(move)])
        spaced = slide("2048", [tile and 100 + cell for cell, tile in enumerate(merged)], move)
        return [mark and merged[mark - 100] for mark in spaced]

    report = check(json_lines(buggy_games(from_the_far_end)))
    assert set(report["fault_counts"]) == {"board"} and "far" in report["diagnosis"]
    report = check(json_lines(buggy_games(lambda board, move: slide("2048", board, move), opening=3)))
    assert report["fault_counts"] == {"turn": 10} and "open" in report["diagnosis"]


def test_damage_is_a_fault_of_its_game_alone(check, rows):
    plain = only(rows, "game", "board", "move")
    for change, words in (({"move": "sideways"}, "the move is not"), ({"board": [3] * 16}, "not a tile"),
                          ({"board": [2] * 15}, "size"), ({"board": None}, "no board")):
        for write, line in ((json_lines, 51), (table, 52)):
            report = check(write([*plain[:50], plain[50] | change, *plain[51:]]))
            fault, = report["faults"]
            assert (report["games"], fault["kind"], fault["line"]) == (3, "syntax", line)
            assert words in fault["message"]
    lines = json_lines(plain).splitlines(keepends=True)
    for text, line in (("".join([*lines[:50], lines[50][:30] + "\n", *lines[51:]]), 51),
                       (json_lines([*plain[:50], plain[50] | {"move": None}, *plain[51:]]), 52),
                       (json.dumps(plain)[:-1], 1),
                       (table([spread(row) for row in plain])[:-12], len(plain) + 1)):
        report = check(text)
        assert (report["games"], [(fault["kind"], fault["line"]) for fault in report["faults"]]) == (
            3, [("syntax", line)])


def test_other_forms_are_told_what_to_do(refusal, rows):
    position = {"grid": {"size": 4, "cells": [[None, {"value": 2}]]}, "score": 0}
    for data, words in (
            (b"\x93NUMPY\x01\x00v\x00{'descr': '<i8'}", "NumPy array; save the games as CSV or JSON Lines"),
            (b"PK\3\4\0\0\0\0boards.npy", "NumPy arrays"), (b"\x80\x04\x95\0\0", "pickle"),
            ("2 0 0 0\n0 4 0 0\n0 0 0 0\n0 0 0 0\n", "saved position"),
            (json.dumps(position), "saved position"),
            (json.dumps({"board": rows[0]["board"]}), "saved position"),
            (json_lines([{"board": [0] * 256, "move": 1}]), "one-hot"),
            (json_lines([rows[0] | {"board": ["x"] * 16}, *rows]), "first row"),
            (json_lines({"board": row["next"], "move": row["move"]} for row in rows),
             "the board after its move"),
            (json_lines({"game": i % 2} | row for i, row in enumerate(only(rows, "board", "move"))),
             "sort the rows"),
            (json_lines(rows) + '{"why": "' + "x" * (9 << 20), "limit of 8 MiB"), ("5x5-1_000000", "5x5")):
        assert words in refusal(data)


def test_a_course_log_may_have_a_banner_like_another_dialect(check, log):
    for text in ('{"board": [0, 0, 0, 0], "move": "up"}\n' + log, "board,move\n" + log,
                 log.replace("greedy:", "replay:"), log.replace("greedy:", "4x4-a_b:")):
        assert check(text)["dialect"] == "text"


def test_grade_takes_steps_but_no_game_from_the_middle(tilejudge, play):
    def grade(text, *options):
        return tilejudge("grade", "2584-1-environment", "--games", 3, "--json", *options, "--log", "-",
                         stdin=text).json

    log = play("2584", 3)
    rows = rows_of(log, "2584")
    original, steps = grade(log), grade(json_lines(rows).replace('"move"', '"key"'), "--field", "move=key")
    assert (steps["verdict"], steps["metrics"]) == ("AC", original["metrics"])
    resumed = grade(json_lines(rows[100:]))
    assert resumed["verdict"] == "WA" and "in the middle" in resumed["message"]


def records(rows):
    """The slide, cell and tile of each record of one game."""
    yield from (("U", cell, tile) for cell, tile in enumerate(rows[0]["board"]) if tile)
    for row in rows:
        slid = slide("2048", row["board"], row["move"])
        yield from ((row["move"], cell, tile) for cell, tile in enumerate(row["next"]) if tile != slid[cell])


def test_verse_and_league(check, tilejudge, play):
    log = play("2048", 1)
    moves, original = list(records(rows_of(log, "2048"))), result(check(log))
    digits = ("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
              + "".join(map(chr, range(0xC0, 0x100))) + "\xa4\xbe")
    numbers = ["UDLR".index(move) | tile - 1 << 2 | cell % 4 << 4 | cell // 4 << 7 | i * 37 % 2048 << 10
               for i, (move, cell, tile) in enumerate(moves)]
    verse = "4x4-1_" + "".join(digits[number >> shift & 127] for number in numbers for shift in (14, 7, 0))
    marks = bytes([*range(32, 127), *range(128, 161)]).decode("cp850")
    league = "".join(marks["URDL".index(move) << 5 | tile - 1 << 4 | cell % 4 << 2 | cell // 4]
                     for move, cell, tile in moves)
    for dialect, data in (("verse", verse.encode("latin-1")), ("verse", verse + "\r\n"),
                          ("league", "replay_" + league), ("league", f"\ufeffreplay:{league}\r\n")):
        report = check(data)
        assert (report["dialect"], result(report)) == (dialect, original)
        assert f"score {original['total_score']}" in tilejudge("show", "-", stdin=data).out
    for data, kind, column in ((verse[:37].encode("latin-1"), "syntax", 37),
                               (verse[:36] + "!!!", "syntax", 37),
                               (f"replay_{league[:20]}€", "syntax", 28),
                               (f"replay_{league[0] * 2}", "occupied", 9)):
        fault, = check(data)["faults"]
        assert (fault["kind"], fault["column"]) == (kind, column)
    assert check("replay_! ")["moves"] == 2
