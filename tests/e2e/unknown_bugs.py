"""Programs with random bugs that the catalogue lacks. So any diagnosis of one is wrong."""
import json
import random

from student import DIGITS, LINES, Program

MOVE_LIMIT = 3000  # some of these programs never lose


class Buggy(Program):
    """`rate` is how often the bug strikes, and the other parameters say where."""
    only_in = ("2048", "2584", "threes-basic", "threes-hard")

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.luck = random.Random(seed + 1)
        self.rate = self.luck.choice([0.01, 0.03, 0.1, 0.3])
        self.way, self.tile = self.luck.choice("URDL"), self.luck.randint(3, 5)
        self.cell, self.other_cell = self.luck.sample(range(16), 2)
        self.shape = self.luck.choice([[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 1, 1], [0, 1, 1, 1]])
        self.steps = []

    def strikes(self):
        return self.luck.random() < self.rate

    def choose_slide(self):
        return super().choose_slide() if len(self.moves) < MOVE_LIMIT else None

    def turn(self, way):
        self.steps.append((list(self.board), way))
        super().turn(way)

    def log_of_boards(self, games):
        rows = []
        for game in range(games):
            self.steps = []
            self.play()
            rows += [{"game": game, "board": [self.face(tile) for tile in board], "move": way}
                     for board, way in self.steps]
        return "".join(json.dumps(row) + "\n" for row in rows)

    def face(self, tile):
        if self.threes:
            return tile if tile < 3 else 3 << tile - 3
        return tile and Program.reward(self, tile)


class OneTileNeverMerges(Buggy):
    def merged(self, a, b):
        return 0 if max(a, b) == self.tile else super().merged(a, b)


class OneMergeSkipsATile(Buggy):
    def merged(self, a, b):
        made = super().merged(a, b)
        return made + (made == self.tile)


class WrongPairMerges(Buggy):
    def merged(self, a, b):
        return self.tile + 1 if (a, b) == (self.tile, self.tile - 2) else super().merged(a, b)


class OneShapeStays(Buggy):
    def slide_line(self, line):
        return (line, []) if list(map(bool, line)) == self.shape else super().slide_line(line)


class OneShapeLosesATile(Buggy):
    def slide_line(self, line):
        after, made = super().slide_line(line)
        return after[list(map(bool, line)) == self.shape:], made


class ThreeMergeIntoOne(Buggy):
    only_in = ("2048",)

    def merge_line(self, tiles):
        return super().merge_line(tiles[1:] if len(tiles) > 2 and len(set(tiles[:3])) == 1 else tiles)


class CellsSwap(Buggy):
    def slid(self, way):
        after, reward = super().slid(way)
        if way == self.way and after != self.board and after[self.cell] and after[self.other_cell]:
            after[self.cell], after[self.other_cell] = after[self.other_cell], after[self.cell]
        return after, reward


class CellIsCleared(Buggy):
    def turn(self, way):
        super().turn(way)
        if way == self.way and self.strikes():
            self.board[self.cell] = 0


class LineSticksAtTimes(Buggy):
    def turn(self, way):
        self.stuck = LINES[way][self.cell % 4] if self.strikes() else ()
        super().turn(way)
        self.stuck = ()

    def slid(self, way):
        after, reward = super().slid(way)
        stuck = getattr(self, "stuck", ())
        return [self.board[cell] if cell in stuck else tile for cell, tile in enumerate(after)], reward


class TileIsSkipped(Buggy):
    def place(self, cells):
        if self.placed < self.opening or not self.strikes():
            super().place(cells)


class ExtraTile(Buggy):
    def turn(self, way):
        super().turn(way)
        if self.strikes():
            self.place(range(16))


class TurnIsUndone(Buggy):
    def turn(self, way):
        before = list(self.board)
        super().turn(way)
        self.board = before if self.strikes() else self.board


class WrongLetter(Buggy):
    def write_slide(self, way, reward):
        super().write_slide(self.way if self.strikes() else way, reward)


class WrongCell(Buggy):
    def write_placement(self, cell, tile):
        self.moves.append(DIGITS[self.other_cell if cell == self.cell else cell] + DIGITS[tile])


class WrongTile(Buggy):
    def write_placement(self, cell, tile):
        super().write_placement(cell, tile % 2 + 1 if self.strikes() else tile)


class OddRewards(Buggy):
    only_in = ("2048", "2584")

    def reward(self, tile):
        return super().reward(tile) + self.cell + 1 if tile == self.tile else super().reward(tile)


class UnevenBag(Buggy):
    only_in = ("threes-basic", "threes-hard")

    def full_bag(self):
        bag = super().full_bag() + [self.tile - 2]
        return self.random.sample(bag, len(bag))


class BagLosesTiles(Buggy):
    only_in = ("threes-basic", "threes-hard")

    def ordinary_tile(self):
        if self.strikes():
            super().ordinary_tile()
        return super().ordinary_tile()


class TileLandsOneCellIn(Buggy):
    only_in = ("threes-basic", "threes-hard")

    def landing(self, way, before):
        return [cell for line in LINES[way] for cell in line[2 if way == self.way or self.strikes() else 3:]]


BUGS = Buggy.__subclasses__()
STYLES = ("moves", "moves", "no rewards", "boards")


def make_log(seed):
    """A description, the rules, and a log of 1 to 40 games. Seeds take the bugs in turn."""
    chance = random.Random(seed)
    bug = BUGS[seed % len(BUGS)]
    rules, style, games = chance.choice(bug.only_in), chance.choice(STYLES), chance.choice([1, 3, 10, 20, 40])
    program = bug(rules, seed)
    if style == "no rewards":
        program.reward = lambda tile: 0
    log = program.log_of_boards(games) if style == "boards" else program.log(games)
    return f"seed {seed}: {bug.__name__} in {rules}, {games} games, {style}", rules, log
