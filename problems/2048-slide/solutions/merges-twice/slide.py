"""Wrong: a tile that a merge has just made can merge again, so 2 2 4 . becomes 8 . . . in one slide."""
Board = list[list[int]]


def slide(board: Board, direction: str) -> tuple[Board, int, bool]:
    columns = [list(column) for column in zip(*board)]
    over = all(a and b and a != b for line in board + columns for a, b in zip(line, line[1:]))
    step, lines, reward = 1 if direction in "UL" else -1, [], 0
    for line in columns if direction in "UD" else board:
        tiles: list[int] = []
        for tile in (tile for tile in line[::step] if tile):
            if tiles and tiles[-1] == tile:
                tiles[-1] += tile
                reward += tiles[-1]
            else:
                tiles.append(tile)
        lines.append((tiles + [0] * (len(line) - len(tiles)))[::step])
    return [list(row) for row in zip(*lines)] if direction in "UD" else lines, reward, over
