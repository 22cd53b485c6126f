"""The hidden cases: boards from the middle of random games, drawn from the seed, with their true values."""
import functools
import random

from examples import Case

Tiles = tuple[int, ...]
ROWS = [range(start, start + 4) for start in range(0, 16, 4)]
COLUMNS = [range(start, 16, 4) for start in range(4)]
DIRECTIONS = [[line[::step] for line in lines] for lines in (ROWS, COLUMNS) for step in (1, -1)]


@functools.cache
def squeeze(line: Tiles) -> tuple[Tiles, int]:
    tiles, reward = [tile for tile in line if tile], 0
    for at in range(3):
        if at + 1 < len(tiles) and tiles[at] == tiles[at + 1]:
            tiles[at] += tiles.pop(at + 1)
            reward += tiles[at]
    return (*tiles, 0, 0, 0, 0)[:4], reward


def legal_slides(board: Tiles) -> list[tuple[Tiles, int]]:
    found = []
    for lines in DIRECTIONS:
        after, total = [0] * 16, 0
        for a, b, c, d in lines:
            line, reward = squeeze((board[a], board[b], board[c], board[d]))
            after[a], after[b], after[c], after[d] = line
            total += reward
        if tuple(after) != board:
            found.append((tuple(after), total))
    return found


def with_tile(board: Tiles, tile: int) -> list[Tiles]:
    return [(*board[:cell], tile, *board[cell + 1:]) for cell in range(16) if not board[cell]]


def mean_value(after: Tiles, depth: int) -> float:
    if not depth:
        return 0
    return sum(odds * true_value(board, depth) for tile, odds in ((2, 0.9), (4, 0.1))
               for board in with_tile(after, tile)) / after.count(0)


def true_value(board: Tiles, depth: int) -> float:
    return max((reward + mean_value(after, depth - 1) for after, reward in legal_slides(board)), default=0)


def draw_board(generator: random.Random) -> Tiles:
    """One on which a merge is possible, so that 0 is never the answer."""
    board, boards = (2, *[0] * 15), []
    while slides := legal_slides(board):
        if any(reward for _, reward in slides):
            boards.append(board)
        board = generator.choice(with_tile(generator.choice(slides)[0], 2 if generator.random() < 0.9 else 4))
    return generator.choice(boards[len(boards) // 2:])


def counted_cases(seed: int, count: int) -> list[Case]:
    generator = random.Random(seed)
    drawn = [(1 + number % 3, draw_board(generator)) for number in range(count)]
    return [Case(depth, board, true_value(board, depth)) for depth, board in drawn]
