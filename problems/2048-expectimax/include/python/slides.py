"""Slides. A board is a tuple of 16 numbers, row by row, with 0 for an empty cell."""
Board = tuple[int, ...]
UP, RIGHT, DOWN, LEFT = DIRECTIONS = range(4)
# For each direction: the first cell at the wall, the step to the next line, and the step away from the wall.
WALKS = [(0, 1, 4), (3, 4, -1), (12, 1, -4), (0, 4, 1)]


def slide(board: Board, direction: int) -> tuple[Board, int]:
    """The board after the slide, and the reward. The slide is illegal if that board is the same."""
    first, across, along = WALKS[direction]
    after, reward = [0] * 16, 0
    for wall in range(first, first + 4 * across, across):
        target = wall
        for cell in range(wall, wall + 4 * along, along):
            tile = board[cell]
            if tile and after[target] == tile:
                after[target] = 2 * tile
                reward += 2 * tile
                target += along
            elif tile:
                target += along if after[target] else 0
                after[target] = tile
    return tuple(after), reward
