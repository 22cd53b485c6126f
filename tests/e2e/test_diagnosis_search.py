"""Mistakes in part of the board, several at once, in legal logs and with boards; and unknown bugs."""
import json
import re

import pytest
import unknown_bugs
from student import LINES, Program, far_edge
from test_audit import BagOfThree, NeverABonus
from test_diagnosis import BagKept, FarEnd, MergesAgain, OneMerge, RewardsHalved, StopsEarly, TwoTiles, both
from unknown_bugs import Buggy


def only_in(mistaken, ways, lines=range(4), base=Program):
    class Partly(base):
        def slid(self, way):
            after, reward = [0] * 16, 0
            for index, cells in enumerate(LINES[way]):
                slide = wrong(self.rules) if way in ways and index in lines else self.cached_line
                line, made = slide(tuple(self.board[cell] for cell in cells))
                reward += sum(map(self.reward, made))
                for cell, tile in zip(cells, line):
                    after[cell] = tile
            return after, reward

    programs = {}

    def wrong(rules):
        if rules not in programs:
            programs[rules] = mistaken(rules)
        return programs[rules].cached_line
    return Partly


def program(**methods):
    return type("Mistaken", (Program,), methods)


class NoTileAfterFullBoard(Program):
    def landing(self, way, before):
        return range(16) if 0 in before else ()


class GapBlocks(Program):
    def slide_line(self, line):
        tiles, made = self.merge_line(line)
        return [tile for tile in tiles if tile], made


class Overwrites(Program):
    def landing(self, way, before):
        cell = self.random.randrange(16)
        if self.random.random() < 0.9:
            return range(16)
        self.board[cell] = 0
        return [cell]


class EightBits(Program):
    def write_slide(self, way, reward):
        super().write_slide(way, (reward + 128) % 256 - 128)


class MovedLines(Program):
    def landing(self, way, before):
        return [line[-1] for line in LINES[way] if any(before[cell] != self.board[cell] for cell in line)]


class TwoOpeningTiles(Program):
    def open(self):
        self.place(range(16))
        self.place(range(16))


class OnlyTwos(Program):
    def ordinary_tile(self):
        return 1


Stays = program(slide_line=lambda self, line: (line, []))
FarRightAndDown = only_in(FarEnd, "RD")
EndsWhenFull = program(choose_slide=lambda self: 0 in self.board and Program.choose_slide(self))
CASES = {
    "two directions": (FarRightAndDown, "2048", ["far end", "only when sliding right and down."]),
    "one line": (only_in(Stays, "LR", [3]), "threes-basic", ["not slide", "right and left", "fourth row"]),
    "one direction": (only_in(OneMerge, "U"), "2584", ["only one merge", "only when sliding up."]),
    "gap": (GapBlocks, "2048", ["gap between them"]),
    "full board": (NoTileAfterFullBoard, "2048", ["from a full board"]),
    "overwrites": (Overwrites, "2048", ["overwrite"]),
    "overflow": (EightBits, "2048", ["integer of 8 bits"]),
    "ends when full": (EndsWhenFull, "2048", ["as soon as the board is full"]),
    "halved": (RewardsHalved, "2048", ["before the merge"]),
    "two opening tiles": (TwoOpeningTiles, "threes-basic", ["2 opening tiles instead of 9"]),
    "bag kept": (BagKept, "threes-basic", ["bag is kept"]),
    "two": (both(MergesAgain, TwoTiles), "2048", ["merges twice", "second mistake", "two new tiles"]),
    "three": (both(both(FarRightAndDown, StopsEarly), OnlyTwos), "2048",
              ["far end", "stop early", "third mistake", "Every new tile is a 2"]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_the_rules_and_the_mistakes_are_found_together(tilejudge, case):
    mistaken, rules, words = CASES[case]
    result = tilejudge("validate", "--json", "-", stdin=mistaken(rules).log(24)).json
    assert (result["rules"], result["verdict"], result["pattern"]) == (rules, "invalid", None)
    assert all(word in result["diagnosis"] for word in words), result["diagnosis"]
    assert result["diagnosis"].count(" mistake.") == {"two": 1, "three": 2}.get(case, 0)


@pytest.mark.parametrize("mistaken, rules, games, words", [
    (MovedLines, "threes-basic", 300, "only in lines that moved"),
    (BagOfThree, "threes-hard", 20, "holds 1 of each"),
    (NeverABonus, "threes-hard", 15, "Bonus tiles never come"),
    (OnlyTwos, "2048", 10, "Every new tile is a 2"),
    (program(choose_cell=lambda self, free, tile: free[0]), "2584", 10, "first free cell"),
    (program(choose_cell=lambda self, free, tile: free[-1]), "2048", 10, "last free cell"),
])
def test_a_suspect_log_is_diagnosed(tilejudge, mistaken, rules, games, words):
    result = tilejudge("validate", "--json", "--rules", rules, "-", stdin=mistaken(rules).log(games)).json
    assert result["verdict"] == "suspect" and words in result["diagnosis"]
    assert not any("generator" in finding["message"] for finding in result["audit"])


def test_a_mere_bias_gets_no_name(tilejudge):
    biased = program(choose_cell=lambda self, free, tile: min(self.random.choices(free, k=3)))
    result = tilejudge("validate", "--json", "-", stdin=biased("2048").log(20)).json
    assert (result["verdict"], result["diagnosis"]) == ("suspect", None)


def test_boards_reduce_a_wrong_slide_to_one_line(tilejudge):
    log = only_in(FarEnd, "R", base=Buggy)("2048", 1).log_of_boards(30)
    diagnosis = tilejudge("validate", "--json", "-", stdin=log).json["diagnosis"]
    assert "far end" in diagnosis and "only when sliding right." in diagnosis
    assert re.search(r"sliding right, [2 .]{7} gave \. \. 4 2, not \. \. 2 4$", diagnosis)


@pytest.mark.parametrize("made, words", [(0, "does not happen"), (15, "makes that tile again")])
def test_a_cap_at_32768_is_named(tilejudge, made, words):
    class Capped(Buggy):
        def open(self):
            self.board[:6] = [15, 15, 0, 0, 3, 3]
            super().open()

        def merged(self, a, b):
            return made if a == b == 15 else super().merged(a, b)
    log = Capped("2048", 1).log_of_boards(8)
    diagnosis = tilejudge("validate", "--json", "--rules", "2048", "-", stdin=log).json["diagnosis"]
    assert "capped at 32768" in diagnosis and words in diagnosis


class LandsOneColumnIn(Program):
    def landing(self, way, before):
        return far_edge(way) if way != "L" else [2, 6, 10, 14, *far_edge(way)]


@pytest.mark.parametrize("mistaken, rules, words", [
    (LandsOneColumnIn, "threes-basic", ["the turn at fault slides left", "column 3 from the left"]),
    (program(reward=lambda self, tile: 2 ** tile + (tile == 4)), "2048",
     ["Apart from their rewards", "should make the tile 16"]),
])
def test_an_unknown_bug_gets_a_pattern(tilejudge, mistaken, rules, words):
    log = mistaken(rules).log(30)
    result = tilejudge("validate", "--json", "--rules", rules, "-", stdin=log).json
    assert result["diagnosis"] is None and all(word in result["pattern"] for word in words), result["pattern"]
    assert "What the faults have in common" in tilejudge("validate", "--rules", rules, "-", stdin=log).out


def test_faults_at_random_turns_have_no_pattern(tilejudge):
    log = unknown_bugs.TileIsSkipped("2048", 1).log(30)
    result = tilejudge("validate", "--json", "--rules", "2048", "-", stdin=log).json
    assert (result["verdict"], result["diagnosis"], result["pattern"]) == ("invalid", None, None)


@pytest.mark.slow
def test_bugs_outside_the_catalogue_get_no_name(tilejudge):
    """`make bench ONLY=diagnosis` tries many more."""
    results = {}
    for seed in range(len(unknown_bugs.BUGS)):
        label, rules, log = unknown_bugs.make_log(seed)
        results[label] = json.loads(tilejudge("validate", "--json", "--rules", rules, "-", stdin=log).out)
    assert sum(result["verdict"] == "invalid" for result in results.values()) > len(results) / 2
    assert {label: result["diagnosis"] for label, result in results.items() if result["diagnosis"]} == {}
