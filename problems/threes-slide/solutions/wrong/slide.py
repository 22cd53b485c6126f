"""Wrong: returns only the board."""


def slide(board: list[list[int]], direction: str) -> list[list[int]]:
    return board
