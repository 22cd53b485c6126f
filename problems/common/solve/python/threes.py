"""Threes! on 2x3 by expectimax, remembering every position. Tiles are faces, and values are final scores."""
from __future__ import annotations

import functools
import itertools
import sys
from typing import Callable

Board = tuple[int, ...]
Value = tuple[int, float, int]  # worst, expected, best

# The cells of each line, from the wall that it slides toward. Ties between slides go to the earlier one.
LINES: dict[str, list[tuple[int, ...]]] = {
    "L": [(0, 1, 2), (3, 4, 5)],
    "D": [(3, 0), (4, 1), (5, 2)],
    "R": [(2, 1, 0), (5, 4, 3)],
    "U": [(0, 3), (1, 4), (2, 5)],
}
POINTS = {3 << n: 3 ** (n + 1) for n in range(12)}

states: dict[tuple[Board, int], Value] = {}
afterstates: dict[tuple[Board, int, str], Value] = {}


@functools.cache
def slide_line(line: Board) -> Board:
    for i, (a, b) in enumerate(zip(line, line[1:])):
        if a == 0 or {a, b} == {1, 2} or a == b >= 3:
            return line[:i] + (a + b,) + line[i + 2:] + (0,)
    return line


def slide(board: Board, way: str) -> Board:
    after = list(board)
    for cells in LINES[way]:
        for cell, tile in zip(cells, slide_line(tuple([board[cell] for cell in cells]))):
            after[cell] = tile
    return tuple(after)


def put(board: Board, cell: int, tile: int) -> Board:
    return board[:cell] + (tile,) + board[cell + 1:]


def next_hints(board: Board, hint: int) -> list[int]:
    """A bag adds up to 6 and merges keep the sum, so the board and the hint tell what is left in the bag."""
    drawn = sum(board) % 6
    if drawn == 0:
        return [tile for tile in (1, 2, 3) if tile != hint]
    return [1, 2, 3] if drawn + hint >= 6 else [6 - drawn - hint]


def state(board: Board, hint: int) -> Value:
    if (board, hint) not in states:
        values = [afterstate(after, hint, way) for way in LINES if (after := slide(board, way)) != board]
        score = sum(POINTS.get(tile, 0) for tile in board)
        states[board, hint] = max(values, key=lambda value: value[1], default=(score, score, score))
    return states[board, hint]


def afterstate(board: Board, hint: int, way: str) -> Value:
    if (board, hint, way) not in afterstates:
        cells = [line[-1] for line in LINES[way] if not board[line[-1]]]
        hints = next_hints(board, hint)
        worst, expected, best = zip(*[state(put(board, cell, hint), new) for cell in cells for new in hints])
        afterstates[board, hint, way] = min(worst), sum(expected) / len(expected), max(best)
    return afterstates[board, hint, way]


def solve_tree() -> None:
    for cell, (tile, hint) in itertools.product(range(6), itertools.permutations((1, 2, 3), 2)):
        state(put((0,) * 6, cell, tile), hint)


def look_up(kind: str, board: Board, hint: int) -> Value | None:
    if kind == "b":
        return states.get((board, hint))
    return next(filter(None, (afterstates.get((board, hint, way)) for way in LINES)), None)


def answer_questions(find: Callable[[str, Board, int], Value | None]) -> None:
    for question in sys.stdin:
        kind, *cells, hint = question.split()
        value = find(kind, tuple(map(int, cells)), int(hint))
        print(question.strip(), "=", "%d %.10g %d" % value if value else -1)


# Two calls deep for each tile of the longest game.
sys.setrecursionlimit(5000)
