"""Slides. A board is a tuple of 6 numbers, row by row, with 0 for an empty cell."""
Board = tuple[int, ...]
UP, RIGHT, DOWN, LEFT = DIRECTIONS = range(4)
# For each direction: the first cell at the wall, the step to the next line, and the step away from the wall.
WALKS = [(0, 1, 3), (2, 3, -1), (3, 1, -3), (0, 3, 1)]


def slide(board: Board, direction: int) -> tuple[Board, int]:
    """The board after the slide, and the reward. The slide is illegal if that board is the same."""
    first, across, along = WALKS[direction]
    lines, length = (3, 2) if direction in (UP, DOWN) else (2, 3)
    after, reward = [0] * 6, 0
    for wall in range(first, first + lines * across, across):
        target = wall
        for cell in range(wall, wall + length * along, along):
            tile = board[cell]
            if tile and after[target] == tile:
                after[target] = 2 * tile
                reward += 2 * tile
                target += along
            elif tile:
                target += along if after[target] else 0
                after[target] = tile
    return tuple(after), reward
