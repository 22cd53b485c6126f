"""Each known mistake, made by an independent program, gets its name; other damage gets none."""
import json
import random

import pytest
from student import DIGITS, OPPOSITE, Program, Skilled, far_edge, game_line


class MergesAgain(Program):
    def merge_line(self, tiles):
        line, made = tiles[:1], []
        for tile in tiles[1:]:
            if both := self.merged(line[-1], tile):
                line.pop()
                made.append(both)
            line.append(both or tile)
        return line, made


class MergesUntilDone(Program):
    def merge_line(self, tiles):
        for i in range(len(tiles) - 1):
            if both := self.merged(tiles[i], tiles[i + 1]):
                line, made = self.merge_line(tiles[:i] + [both] + tiles[i + 2:])
                return line, [both] + made
        return tiles, []


class FarEnd(Program):
    def slide_line(self, line):
        line, made = self.merge_line([tile for tile in reversed(line) if tile])
        return line[::-1], made


class OneMerge(Program):
    def merge_line(self, tiles):
        return self.one_step((tiles + [0] * 4)[:4])


class AllTheWay(Program):
    def slide_line(self, line):
        return self.merge_line([tile for tile in line if tile])


class OneCell(Program):
    slide_line = Program.one_step


class OnesStay(Program):
    def merged(self, a, b):
        return 0 if a == b else super().merged(a, b)


class TileAfterNullSlide(Program):
    def choose_slide(self):
        return super().choose_slide() and self.player.choice("URDL")


class WritesNullSlides(Program):
    def choose_slide(self):
        for way in self.player.sample("URDL", 4):
            if self.slid(way)[0] != self.board:
                return way
            self.write_slide(way, 0)


class WritesLastTry(Program):
    def play(self):
        return super().play() + ["#U"]


class TwoTiles(Program):
    def turn(self, way):
        super().turn(way)
        self.place(self.landing(way, None))


class UpForDown(Program):
    def write_slide(self, way, reward):
        super().write_slide({"U": "D", "D": "U"}.get(way, way), reward)


class Transposed(Program):
    def write_placement(self, cell, tile):
        super().write_placement(cell % 4 * 4 + cell // 4, tile)


class NearEdge(Program):
    def landing(self, way, before):
        return far_edge(OPPOSITE[way])

    def turn(self, way):
        super().turn(way)
        self.stuck = self.moves[-1].startswith("#")

    def choose_slide(self):
        return None if len(self.moves) > self.opening and self.stuck else super().choose_slide()


class AnyCell(Program):
    def landing(self, way, before):
        return range(16)


class WholeEdge(Skilled):
    def landing(self, way, before):
        return far_edge(way)


class BagKept(Program):
    def reset(self):
        bag = self.bag
        super().reset()
        self.bag = bag


class BagRefilled(Program):
    def open(self):
        super().open()
        self.bag = []


class BagOfNine(Program):
    def full_bag(self):
        return self.random.sample([1, 2, 3] * 3, 9)


class NoBag(Program):
    def ordinary_tile(self):
        return self.random.randint(1, 3)


class NoCap(Skilled):
    def cap_allows(self):
        return True

    def bonus_comes(self):
        return self.random.randrange(6) == 0


class OneMoreOpeningTile(Program):
    def open(self):
        super().open()
        self.place(range(16))


class OpeningNotWritten(Program):
    def open(self):
        super().open()
        self.moves = []


class RewardsAsIndices(Program):
    def reward(self, tile):
        return tile


class RewardsAsPowers(Program):
    def reward(self, tile):
        return 2 ** tile


class RewardsHalved(Program):
    def reward(self, tile):
        return 2 ** (tile - 1)


class RewardsAddedUp(Program):
    def write_slide(self, way, reward):
        self.score = reward + (self.score if len(self.moves) > self.opening else 0)
        super().write_slide(way, self.score)


class NoRewards(Program):
    def reward(self, tile):
        return 0


class StopsEarly(Program):
    def choose_slide(self):
        return super().choose_slide() if len(self.moves) < 40 else None


def both(first, second):
    return type(f"{first.__name__}And{second.__name__}", (first, second), {})


def diagnose(tilejudge, rules, log):
    done = tilejudge("validate", "--json", "--rules", rules, "-", stdin=log)
    assert done.status == 1 and done.json["verdict"] == "invalid", done
    return done.json["diagnosis"]


MISTAKES = [
    (MergesAgain, "2048 2584", "merges twice"),
    (MergesUntilDone, "2048 2584", "merges twice"),
    (FarEnd, "2048 2584", "from the far end"),
    (OneMerge, "2048 2584", "only one merge"),
    (AllTheWay, "threes-basic threes", "slide all the way"),
    (OneCell, "2048", "by one cell only"),
    (OnesStay, "2584", "Two 1s do not merge"),
    (TileAfterNullSlide, "2048 threes-basic", "placed after a slide that changed nothing"),
    (WritesNullSlides, "2584 threes-basic", "changed nothing are written"),
    (WritesLastTry, "2048", "changed nothing are written"),
    (TwoTiles, "2048 threes-basic", "two new tiles"),
    (UpForDown, "2048 threes-hard", "#U slides down, #D slides up"),
    (Transposed, "2584 threes-basic", "transposed"),
    (NearEdge, "threes-basic", "the wrong edge"),
    (AnyCell, "threes-basic threes-hard", "any cell"),
    (WholeEdge, "threes", "only in a line that moved"),
    (BagKept, "threes-basic threes-hard", "bag is kept"),
    (BagRefilled, "threes-hard", "refilled after the opening"),
    (BagOfNine, "threes-basic threes-hard", "holds 3 of each"),
    (NoBag, "threes-basic threes-hard", "no bag"),
    (NoCap, "threes-hard", "no cap"),
    (OneMoreOpeningTile, "2048", "3 opening tiles instead of 2"),
    (OneMoreOpeningTile, "threes-basic", "10 opening tiles instead of 9"),
    (OpeningNotWritten, "threes-basic", "opening tiles are not in the log"),
    (RewardsAsIndices, "2048 2584", "as tile indices"),
    (RewardsAsPowers, "2584", "powers of two"),
    (RewardsHalved, "2048", "from before the merge"),
    (RewardsAddedUp, "2048", "score so far"),
    (StopsEarly, "2048 2584 threes-basic threes-hard", "stop early"),
    (both(StopsEarly, NoRewards), "2048", "stop early"),
]


@pytest.mark.parametrize("program, rules, name", [
    (program, rules, name) for program, sets, name in MISTAKES for rules in sets.split()])
def test_a_mistake_is_named(tilejudge, program, rules, name):
    diagnosis = diagnose(tilejudge, rules, program(rules).log(20))
    assert name in (diagnosis or "")
    assert "second mistake" not in diagnosis


@pytest.mark.parametrize("played, asked", [
    ("2048", "2584"), ("2584", "2048"), ("2584-hard", "2584"), ("2584", "threes-basic"),
    ("threes-basic", "2048")])
def test_other_rules_are_named(tilejudge, played, asked):
    assert f"rules of {played}, not of {asked}." in diagnose(tilejudge, asked, Program(played).log(20))


@pytest.mark.parametrize("first, second, rules, names", [
    (AnyCell, BagKept, "threes-basic", ["any cell", "bag is kept"]),
    (AnyCell, NoBag, "threes-basic", ["any cell", "no bag"]),
    (AllTheWay, BagKept, "threes-hard", ["all the way", "bag is kept"]),
    (Transposed, NoBag, "threes-basic", ["transposed", "no bag"]),
    (UpForDown, NoCap, "threes-hard", ["swapped", "no cap"]),
    (BagKept, NoCap, "threes-hard", ["bag is kept", "no cap"]),
])
def test_a_pair_is_named(tilejudge, first, second, rules, names):
    diagnosis = diagnose(tilejudge, rules, both(first, second)(rules).log(30)) or ""
    assert all(name in diagnosis for name in names), diagnosis


def test_one_long_game_is_enough_for_an_exact_mistake(tilejudge):
    assert "merges twice" in diagnose(tilejudge, "2048", MergesAgain("2048").log(1))


def test_a_cycle_that_runs_on_is_named(tilejudge, tmp_path):
    class Cycles(Program):
        drawn = 0

        def ordinary_tile(self):
            self.drawn += 1
            return 1 if self.drawn % 4 else 3
    (tmp_path / "rules.json").write_text('{"game": "2584", "tiles": {"cycle": [1, 1, 1, 3]}}')
    assert "cycle of tiles continues" in diagnose(tilejudge, tmp_path / "rules.json", Cycles("2584").log(20))


class ThirdLineStays(Program):
    def slid(self, way):
        after, reward = super().slid(way)
        return (after[:8] + self.board[8:12] + after[12:] if way in "LR" else after), reward


class RewardsTripled(Program):
    def reward(self, tile):
        return 3 * super().reward(tile)


@pytest.mark.parametrize("program, rules", [
    (ThirdLineStays, "2048"), (RewardsTripled, "2584")])
def test_an_unknown_bug_gets_no_name(tilejudge, program, rules):
    assert diagnose(tilejudge, rules, program(rules).log(30)) is None


def damage(moves, how, chance):
    at = chance.choice([i for i in range(10, len(moves) - 10) if not moves[i].startswith("#")])
    if how == "cell":
        moves[at] = chance.choice(DIGITS[:16].replace(moves[at][0], "")) + moves[at][1]
    elif how == "tile":
        moves[at] = moves[at][0] + ("2" if moves[at][1] == "1" else "1")
    elif how == "last tile":
        moves[-1] = moves[-1][0] + ("2" if moves[-1][1] == "3" else "3")
    elif how == "lost turn":
        del moves[at - 1:at + 1]
    else:
        moves[at:at + 8] = chance.sample(moves[at:at + 8], 8)
    return moves


@pytest.mark.parametrize("rules", ["2048", "2584", "threes-basic", "threes-hard"])
@pytest.mark.parametrize("how", ["cell", "tile", "last tile", "lost turn", "shuffle"])
@pytest.mark.slow
def test_stray_damage_gets_no_name(tilejudge, tmp_path, rules, how):
    chance = random.Random(5)
    program = Program(rules)
    games = [moves for moves in (program.play() for _ in range(16)) if len(moves) > 30]
    damaged = [game_line(damage(list(moves), how, chance)) for moves in games]
    logs = [damaged, damaged[:2] + [game_line(moves) for moves in games]] + [[line] for line in damaged]
    for number, lines in enumerate(logs):
        (tmp_path / f"{number:02}").write_text("".join(lines))
    done = tilejudge("validate", "--json", "--no-audit", "--rules", rules, *sorted(tmp_path.iterdir()))
    assert done.status == 1
    for result in map(json.loads, done.out.splitlines()):
        # A last tile that leaves a slide open makes a game that really does stop early.
        assert result["diagnosis"] is None or list(result["fault_counts"]) == ["unfinished"], result
