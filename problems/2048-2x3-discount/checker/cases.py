"""The hidden cases: a discount and boards of well-played games, drawn from the seed, with their answers."""
import functools
import random
import sys

from examples import Case

Tiles = tuple[int, ...]
ROWS, COLUMNS = [(0, 1, 2), (3, 4, 5)], [(0, 3), (1, 4), (2, 5)]
DIRECTIONS: dict[str, list[Tiles]] = {"U": [*COLUMNS], "R": [row[::-1] for row in ROWS],
                                      "D": [column[::-1] for column in COLUMNS], "L": [*ROWS]}
RANDOM_SLIDES = 0.1  # the share of slides that are not the best, so that the games vary


@functools.cache
def squeeze(line: Tiles) -> tuple[Tiles, int]:
    tiles, reward = [tile for tile in line if tile], 0
    for at in range(2):
        if at + 1 < len(tiles) and tiles[at] == tiles[at + 1]:
            tiles[at] += tiles.pop(at + 1)
            reward += tiles[at]
    return (*tiles, 0, 0, 0)[:len(line)], reward


def legal_slides(board: Tiles) -> dict[str, tuple[Tiles, int]]:
    found = {}
    for name, lines in DIRECTIONS.items():
        after, total = [0] * 6, 0
        for cells in lines:
            line, reward = squeeze(tuple([board[cell] for cell in cells]))
            total += reward
            for cell, tile in zip(cells, line):
                after[cell] = tile
        if tuple(after) != board:
            found[name] = tuple(after), total
    return found


def with_tile(board: Tiles, tile: int) -> list[Tiles]:
    return [(*board[:cell], tile, *board[cell + 1:]) for cell in range(6) if not board[cell]]


def mirrored(board: Tiles) -> Tiles:
    """The first of the board's four reflections, which all have the same value."""
    flipped = board[3:] + board[:3]
    return min(board, flipped, board[::-1], flipped[::-1])


@functools.cache
def state_value(board: Tiles, discount: float) -> float:
    value = 0.0
    for after, reward in legal_slides(board).values():
        value = max(value, reward + discount * afterstate_value(mirrored(after), discount))
    return value


@functools.cache
def afterstate_value(after: Tiles, discount: float) -> float:
    total = 0.0
    for tile, odds in (2, 0.9), (4, 0.1):
        for board in with_tile(after, tile):
            total += odds * state_value(mirrored(board), discount)
    return total / after.count(0)


def make_case(board: Tiles, discount: float) -> Case:
    return Case(discount, board, {name: reward + discount * afterstate_value(mirrored(after), discount)
                                  for name, (after, reward) in legal_slides(board).items()})


def draw_case(generator: random.Random, discount: float) -> Case:
    """One in which the choice of slide matters."""
    def place(board: Tiles) -> Tiles:
        return generator.choice(with_tile(board, 2 if generator.random() < 0.9 else 4))

    cases: list[Case] = []
    while not cases:
        board = place(place((0,) * 6))
        while slides := legal_slides(board):
            case = make_case(board, discount)
            if case.value - min(case.worth.values()) > 0.01:
                cases.append(case)
            name = generator.choice([*slides]) if generator.random() < RANDOM_SLIDES else case.best_slide
            board = place(slides[name][0])
    return generator.choice(cases)


def counted_cases(seed: int, count: int) -> list[Case]:
    sys.setrecursionlimit(10000)  # four frames for each slide of the longest game
    generator = random.Random(seed)
    discount = round(generator.uniform(0.5, 0.99), 6)
    return [draw_case(generator, discount) for _ in range(count)]
