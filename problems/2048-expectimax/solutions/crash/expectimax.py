"""Wrong: fails on a board with no legal slide."""
from slides import DIRECTIONS, Board, slide


def value(board: Board, depth: int) -> float:
    slides = [slide(board, direction) for direction in DIRECTIONS]
    return max(reward for after, reward in slides if after != board)
