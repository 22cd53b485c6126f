from slides import DIRECTIONS, Board, slide


def value(board: Board, depth: int) -> float:
    best = 0.0
    for direction in DIRECTIONS:
        after, reward = slide(board, direction)
        if after != board:
            # TODO: if depth is over 1, add the mean value of the boards that the new tile can make.
            best = max(best, reward)
    return best
