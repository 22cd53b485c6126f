"""Takes for granted that there are always two legal moves."""


def choose(board: list[list[int]], legal: list[int]) -> int:
    return legal[1]
