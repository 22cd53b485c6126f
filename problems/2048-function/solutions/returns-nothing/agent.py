"""Forgets to return its move, so each game ends at once."""


def choose(board: list[list[int]], legal: list[int]) -> None:
    print(legal[0])
