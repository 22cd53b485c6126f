"""Returns a letter, where the slide must be a number."""


def solve(board: tuple[int, ...], discount: float) -> tuple[float, str]:
    return 0.0, "L"
