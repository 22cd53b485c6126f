"""A recursion that remembers each value."""
import functools

from slides import DIRECTIONS, UP, Board, slide


@functools.cache
def mean_value(after: Board, discount: float) -> float:
    return sum(odds * solve((*after[:cell], tile, *after[cell + 1:]), discount)[0]
               for tile, odds in ((2, 0.9), (4, 0.1))
               for cell in range(6) if not after[cell]) / after.count(0)


@functools.cache
def solve(board: Board, discount: float) -> tuple[float, int]:
    choices = []
    for direction in DIRECTIONS:
        after, reward = slide(board, direction)
        if after != board:
            choices.append((reward + discount * mean_value(after, discount), direction))
    return max(choices, default=(0.0, UP))
