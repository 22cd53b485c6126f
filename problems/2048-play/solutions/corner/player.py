"""A first attempt: likes empty cells, and rows and columns whose tiles are in order."""
from __future__ import annotations

import functools

from board import Board, slide


@functools.cache
def value_of_line(line: Board) -> int:
    steps = [a ** 3 - b ** 3 for a, b in zip(line, line[1:])]
    disorder = min(sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0))
    pairs = sum(a == b != 0 for a, b in zip(line, line[1:]))
    return 30 * line.count(0) + 30 * pairs - 2 * disorder


def value(board: Board) -> int:
    return sum(value_of_line(board[4 * i:4 * i + 4]) + value_of_line(board[i::4]) for i in range(4))


class Player:
    def choose(self, board: Board, hint: int) -> str | None:
        slides = [(way, *slide(board, way)) for way in "URDL"]
        return max((value(after) + reward, way) for way, after, reward in slides if after != board)[1]
