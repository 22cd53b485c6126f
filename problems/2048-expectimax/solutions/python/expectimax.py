from slides import DIRECTIONS, Board, slide

ODDS = {2: 0.9, 4: 0.1}


def mean_value(after: Board, depth: int) -> float:
    empty = [cell for cell in range(16) if not after[cell]]
    return sum(odds * value((*after[:cell], tile, *after[cell + 1:]), depth)
               for cell in empty for tile, odds in ODDS.items()) / len(empty)


def value(board: Board, depth: int) -> float:
    slides = [slide(board, direction) for direction in DIRECTIONS]
    return max((reward + (mean_value(after, depth - 1) if depth > 1 else 0)
                for after, reward in slides if after != board), default=0)
