from slides import DIRECTIONS, UP, Board, slide


def solve(board: Board, discount: float) -> tuple[float, int]:
    choices = []
    for direction in DIRECTIONS:
        after, reward = slide(board, direction)
        if after != board:
            # TODO: add the discount times the mean value of the boards that the new tile can make.
            choices.append((float(reward), direction))
    return max(choices, default=(0.0, UP))
