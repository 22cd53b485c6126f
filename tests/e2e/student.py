"""A student's environment, written apart from the engine. A subclass of Program gives one step a bug."""
import random
from functools import lru_cache

FIBONACCI = [0, 1, 2]
while len(FIBONACCI) < 36:
    FIBONACCI.append(FIBONACCI[-1] + FIBONACCI[-2])
DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
OPPOSITE = dict(zip("URDL", "DLUR"))
# The cells of each line, from the wall.
LINES = {"L": [range(4 * row, 4 * row + 4) for row in range(4)],
         "U": [range(column, 16, 4) for column in range(4)]}
LINES.update(R=[line[::-1] for line in LINES["L"]], D=[line[::-1] for line in LINES["U"]])


def far_edge(way):
    return sorted(line[-1] for line in LINES[way])


class Program:
    """Plays at random under one of the built-in 4x4 rule sets."""

    def __init__(self, rules, seed=1):
        self.rules, self.game = rules, rules.split("-")[0]
        self.threes = self.game == "threes"
        self.random = random.Random(seed)
        self.player = random.Random(-seed - 1000)
        self.opening = 9 if self.threes else 2
        self.bag = []
        self.cached_line = lru_cache(None)(lambda line: self.slide_line(list(line)))

    def merged(self, a, b):
        if self.game == "2048":
            joins = a == b
        elif self.game == "2584":
            joins = abs(a - b) == 1 or a == b == 1
        else:
            joins = {a, b} == {1, 2} or a == b >= 3
        return max(a, b) + 1 if a and b and joins else 0

    def reward(self, tile):
        return FIBONACCI[tile] if self.game == "2584" else 2 ** tile

    def slide_line(self, line):
        """The line, which may have lost cells at its end, and the tiles that merges made."""
        return self.one_step(line) if self.threes else self.merge_line([tile for tile in line if tile])

    def one_step(self, line):
        for i in range(3):
            if not line[i]:
                return line[:i] + line[i + 1:], []
            if made := self.merged(line[i], line[i + 1]):
                return line[:i] + [made] + line[i + 2:], [made]
        return line, []

    def merge_line(self, tiles):
        if len(tiles) < 2:
            return tiles, []
        made = self.merged(*tiles[:2])
        rest, more = self.merge_line(tiles[2 if made else 1:])
        return [made or tiles[0]] + rest, [made] * bool(made) + more

    def slid(self, way):
        after, reward = [0] * 16, 0
        for cells in LINES[way]:
            line, made = self.cached_line(tuple(self.board[cell] for cell in cells))
            reward += sum(map(self.reward, made))
            for cell, tile in zip(cells, line):
                after[cell] = tile
        return after, reward

    def choose_slide(self):
        return next((way for way in self.player.sample("URDL", 4) if self.slid(way)[0] != self.board), None)

    def landing(self, way, before):
        if not self.threes:
            return range(16)
        return sorted(line[-1] for line in LINES[way]
                      if self.rules != "threes" or any(before[cell] != self.board[cell] for cell in line))

    def full_bag(self):
        bag = [1, 2, 3] * (1 if self.rules == "threes-basic" else 4)
        self.random.shuffle(bag)
        return bag

    def ordinary_tile(self):
        if not self.threes:
            rare, chance = (3, 0.25) if self.rules == "2584-hard" else (2, 0.1)
            return rare if self.random.random() < chance else 1
        self.bag = self.bag or self.full_bag()
        return self.bag.pop()

    def cap_allows(self):
        return self.rules == "threes" or 21 * (self.bonuses + 1) <= self.placed + 1

    def bonus_comes(self):
        return self.random.randrange(21) == 0

    def bonus_tile(self):
        return self.random.randint(4, max(self.board) - 3)

    def next_tile(self):
        if self.rules in ("threes", "threes-hard") and max(self.board) >= 7:
            if self.cap_allows() and self.bonus_comes():
                self.bonuses += 1
                return self.bonus_tile()
        return self.ordinary_tile()

    def choose_cell(self, free, tile):
        return self.random.choice(free)

    def write_slide(self, way, reward):
        self.moves.append(f"#{way}[{reward}]" if reward else f"#{way}")

    def write_placement(self, cell, tile):
        self.moves.append(DIGITS[cell] + DIGITS[tile])

    def place(self, cells):
        if free := [cell for cell in cells if not self.board[cell]]:
            tile = self.next_tile()
            cell = self.choose_cell(free, tile)
            self.board[cell] = tile
            self.placed += 1
            self.write_placement(cell, tile)

    def reset(self):
        self.board, self.moves, self.bag = [0] * 16, [], []
        self.placed = self.bonuses = 0

    def open(self):
        for _ in range(self.opening):
            self.place(range(16))

    def turn(self, way):
        before = self.board
        self.board, reward = self.slid(way)
        self.write_slide(way, reward)
        self.place(self.landing(way, before))

    def play(self):
        """The moves of one game."""
        self.reset()
        self.open()
        while way := self.choose_slide():
            self.turn(way)
        return self.moves

    def log(self, games):
        return "".join(game_line(self.play()) for _ in range(games))


class Skilled(Program):
    """Looks two slides ahead for room, and so lasts long enough to see bonus tiles."""

    def room_after(self, board, depth):
        saved, self.board = self.board, board
        options = [(after, way) for way in "LURD" if (after := self.slid(way)[0]) != board]
        self.board = saved
        return max(((after.count(0) + (self.room_after(after, depth - 1)[0] if depth else 0), way)
                    for after, way in options), default=(0, None))

    def choose_slide(self):
        return self.room_after(self.board, 1)[1]


def game_line(moves):
    return f"player:environment@1000|{''.join(moves)}|environment@1002\n"
