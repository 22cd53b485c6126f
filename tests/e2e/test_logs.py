"""Logs as people save them read the same as clean ones, and other files are refused with the cause."""
import gzip
import json
import re
import struct
import tarfile

import pytest
from student import Program, game_line

PROGRAM = Program("2048")
GAMES = [PROGRAM.play() for _ in range(6)]
CLEAN = "".join(map(game_line, GAMES))
BANNER = "2048-Demo: ./2048 --total=6 --save=stats.txt\n\n"
SUMMARY = "6\tavg = 1003, max = 2522, ops = 1353838 (2950566|2557443)\n\t64\t100%\t(33.3%)\n\n"


def binary(games, count=None):
    data = struct.pack("<Q", count or len(games))
    for moves in games:
        codes = ["URDL".index(move[1]) if move[0] == "#" else int(move[::-1], 16) for move in moves]
        data += struct.pack(f"<Q{len(codes)}HQQ", len(codes), *codes, 1000, 1002)
    return data


def halves(between):
    return "".join(map(game_line, GAMES[:3])) + between + "".join(map(game_line, GAMES[3:]))


SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "joined files with BOMs": "\ufeff" + halves("\ufeff"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n\n"),
    "spaces": "  " + CLEAN.replace("\n", " \t\u00a0\n  "),
    "no last newline": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "banner": BANNER + "Homework #1, 2021-10-05\n" + CLEAN,
    "joined outputs": BANNER + halves(SUMMARY + BANNER) + SUMMARY,
    "comment": halves("# second run\n"),
    "pasted in Markdown": f"```text\n{CLEAN}```\n",
    "lower case": CLEAN.lower(),
    "names in any script": CLEAN.replace("player", "玩家 😀").replace("environment", "среда"),
    "names in Big5": CLEAN.replace("player", "玩家會").encode("big5"),
    "names with signs": CLEAN.replace("player", "me@school #1"),
    "times": re.sub(r"(#.(\[\d+\])?)", r"\1(12)", CLEAN),
    "spaces between moves": "".join(game_line(" ".join(moves)) for moves in GAMES),
    "bare": "".join("".join(moves) + "\n" for moves in GAMES),
    "gzip": gzip.compress(CLEAN.encode()),
    "joined gzip": gzip.compress(CLEAN[:999].encode()) + gzip.compress(CLEAN[999:].encode()),
    "gzip and one zero": gzip.compress(CLEAN.encode()) + bytes(1),
    "gzip padded to a block": gzip.compress(CLEAN.encode()).ljust(1 << 20, b"\0"),
    "gzip of UTF-16": gzip.compress(CLEAN.encode("utf-16")),
    "binary": binary(GAMES),
    "gzip of binary": gzip.compress(binary(GAMES)),
}


def judge(tilejudge, log):
    done = tilejudge("validate", "--json", "-", stdin=log)
    assert done.status < 2, done
    return {key: value for key, value in done.json.items() if key != "dialect"}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_log_reads_as_the_clean_one(tilejudge, form):
    clean = judge(tilejudge, CLEAN)
    assert (clean["verdict"], clean["games"], clean["moves"]) == ("valid", 6, sum(map(len, GAMES)))
    assert clean["total_score"] == sum(map(int, re.findall(r"\[(\d+)\]", CLEAN)))
    assert judge(tilejudge, SAVED[form]) == clean


@pytest.mark.parametrize("encode", [
    lambda text: text.encode("utf-16"), lambda text: text.replace("\n", "\r").encode(),
    lambda text: gzip.compress(text.encode(), 1)])
def test_a_long_saved_log_is_read_to_its_end(tilejudge, encode):
    result = judge(tilejudge, encode(CLEAN.replace("player", "😀" * 50) * 300 + game_line("0101")))
    assert (result["valid_games"], result["faults"][0]["line"]) == (1800, 1801)


@pytest.mark.parametrize("between", ["\n\n", BANNER, SUMMARY])
def test_nothing_after_a_gap_goes_unread(tilejudge, between):
    assert judge(tilejudge, CLEAN + between + game_line("0101"))["fault_counts"] == {"occupied": 1}


@pytest.mark.parametrize("log, line, words", [
    (halves("Segmentation fault\n"), 4, "not a game"),
    (CLEAN.replace("\n", "", 1), 1, "a line of its own"),
    (CLEAN[3 + CLEAN.index("#"):], 1, "not a game"),
])
def test_other_text_among_games_is_a_fault(tilejudge, log, line, words):
    [fault] = judge(tilejudge, log)["faults"]
    assert (fault["kind"], fault["line"]) == ("syntax", line) and words in fault["message"]


def test_a_log_that_is_cut_anywhere_says_where(tilejudge, tmp_path):
    last = game_line(GAMES[0])
    lengths = [*range(1, 70), *range(len(last) - 25, len(last) - 5)]
    for length in lengths:
        (tmp_path / f"{length:05}").write_text(CLEAN + last[:length])
    lines = tilejudge("validate", "--json", "--no-audit", *sorted(tmp_path.iterdir())).out.splitlines()
    for length, result in zip(lengths, map(json.loads, lines), strict=True):
        [fault] = result["faults"]
        assert (fault["kind"], fault["line"], fault["column"]) == ("syntax", 7, length + 1)
        assert "cut off" in fault["message"]


@pytest.mark.parametrize("log, game, offset, words", [
    (binary(GAMES)[:-30], 6, len(binary(GAMES)) - 30, "cut off in the middle"),
    (binary(GAMES, 7), 7, len(binary(GAMES)), "cut off"),
    (binary(GAMES, 5), 6, len(binary(GAMES[:5])), "goes on after"),
    (binary([["01", "11", "#R", "31"]]), 1, 22, "already holds"),
], ids=["cut in a game", "cut between games", "too long", "illegal"])
def test_a_fault_in_a_binary_log_has_its_offset(tilejudge, log, game, offset, words):
    [fault] = judge(tilejudge, log)["faults"]
    assert (fault["game"], fault["offset"]) == (game, offset) and words in fault["message"]


@pytest.mark.parametrize("log, words", [
    ("", "it is empty"), ("\ufeff\r\n \n", "it is empty"), (gzip.compress(b""), "it is empty"),
    (bytes(8), "no games"), ("Dear teacher,\nhere is my log.\n", "no line looks like a game"),
    (BANNER + SUMMARY, "--save=FILE"), (b"PK\3\4\x14" + bytes(30) + CLEAN.encode(), "zip archive"),
    (b"\x7fELF\2\1\1" + bytes(99), "it is a program"), (SAVED["gzip"][:-200], "the gzip data is cut off"),
    (gzip.compress(tarfile.TarInfo("stats.txt").tobuf() + CLEAN.encode()), "tar archive"),
    (SAVED["gzip"][:-8] + bytes(8), "the gzip data is damaged"),
    (CLEAN.encode("utf-16-le"), "UTF-16 with no byte order mark"),
    (CLEAN.encode("utf-16-be"), "UTF-16 with no byte order mark"),
    (SAVED["UTF-16"][:-1], f"byte {len(SAVED['UTF-16']) - 2}: the text is not valid UTF-16LE"),
    (SAVED["UTF-16"][:20] + b"\0\xdc" + SAVED["UTF-16"][20:], "byte 20: the text is not valid UTF-16LE"),
], ids=lambda value: value[:20] if isinstance(value, str) else "bytes")
def test_what_is_no_log_is_status_2_with_the_cause(tilejudge, log, words):
    done = tilejudge("validate", "--json", "-", stdin=log)
    assert (done.status, done.out) == (2, "") and words in done.err, done


DAMAGED = {
    "wrong CRC": (lambda data: data[:-8] + bytes([data[-8] ^ 1]) + data[-7:], "is damaged"),
    "wrong CRC, padded": (lambda data: data[:-8] + bytes(4) + data[-4:] + bytes(99), "is damaged"),
    "cut in the trailer": (lambda data: data[:-1], "is cut off"),
    "cut, then padded": (lambda data: data[:-6] + bytes(4096), "is damaged"),
    "second member cut": (lambda data: data + data[:1], "is cut off"),
    "text follows": (lambda data: data + b"\n", "followed by other data"),
    "text follows zeros": (lambda data: data + bytes(200000) + b"x", "followed by other data"),
    "member follows zeros": (lambda data: data + bytes(9) + data, "followed by other data"),
    "too many zeros": (lambda data: data + bytes((16 << 20) + 1), "limit of 16 MiB"),
}


@pytest.mark.parametrize("form", ["gzip", "gzip of UTF-16", "gzip of binary"])
@pytest.mark.parametrize("damage", DAMAGED)
def test_damaged_gzip_is_never_valid(tilejudge, tmp_path, form, damage):
    spoil, words = DAMAGED[damage]
    (tmp_path / "log.gz").write_bytes(spoil(SAVED[form]))
    done = tilejudge("validate", "--json", tmp_path / "log.gz")
    assert (done.status, done.out) == (2, "") and words in done.err, done


def test_control_codes_do_not_reach_the_terminal(tilejudge, tmp_path):
    path = tmp_path / "\033[31m.txt"
    path.write_text(CLEAN + "\033]0;title\007:e@1|01\033[2J|e@2\n")
    done = tilejudge("validate", path)
    assert done.status == 1 and not re.search("[\033\007]", done.out)
