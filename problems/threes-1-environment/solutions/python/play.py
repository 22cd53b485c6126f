"""Plays whole games in its own environment, taking the best reward, and saves them as a log."""
import argparse
import functools
import os
import random
from typing import Callable, Iterator, NamedTuple

Line = tuple[int, ...]

# The cells of each line, from the wall that it slides toward. Ties between slides go to the earlier one.
LINES = {
    way: [[wall + line * across + i * along for i in range(4)] for line in range(4)]
    for way, wall, along, across in [("L", 0, 1, 4), ("U", 0, 4, 1), ("R", 3, -1, 4), ("D", 12, -4, 1)]
}


class Game(NamedTuple):
    opening: int
    one_step: bool  # Threes!: a line moves one cell, and the new tile enters from behind
    merge: Callable[[int, int], int]  # the index that two neighbours make, or 0
    reward: Callable[[int], int]  # for making this index
    tiles: Callable[[], Iterator[int]]  # one game's new tiles


@functools.cache
def slide_line(game: Game, line: Line) -> tuple[Line, int]:
    tiles = list(line) if game.one_step else [tile for tile in line if tile]
    reward, i = 0, 0
    while i + 1 < len(tiles):
        merged = tiles[i] and tiles[i + 1] and game.merge(tiles[i], tiles[i + 1])
        if merged or not tiles[i]:
            tiles[i:i + 2] = [merged or tiles[i + 1]]
            reward += merged and game.reward(merged)
            if game.one_step:
                break
        i += 1
    return tuple(tiles + [0] * (4 - len(tiles))), reward


def slide(game: Game, board: list[int], way: str) -> tuple[int, str, list[int]]:
    after, total = board[:], 0
    for a, b, c, d in LINES[way]:
        line, reward = slide_line(game, (board[a], board[b], board[c], board[d]))
        after[a], after[b], after[c], after[d] = line
        total += reward
    return total, way, after


def place(board: list[int], cells: list[int], tile: int) -> str:
    cell = random.choice([cell for cell in cells if not board[cell]])
    board[cell] = tile
    return f"{cell:X}{tile}"


def play_game(game: Game) -> str:
    board, tiles, everywhere = [0] * 16, game.tiles(), list(range(16))
    moves = [place(board, everywhere, next(tiles)) for _ in range(game.opening)]
    while legal := [move for way in LINES if (move := slide(game, board, way))[2] != board]:
        reward, way, board = max(legal, key=lambda move: move[0])
        moves.append(f"#{way}[{reward}]" if reward else f"#{way}")
        cells = [line[3] for line in LINES[way]] if game.one_step else everywhere
        moves.append(place(board, cells, next(tiles)))
    return f"greedy:random@0|{''.join(moves)}|random@0\n"


def main(game: Game) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--total", type=int, default=1000)
    parser.add_argument("--save", default="stats.txt")
    options = parser.parse_args()
    random.seed(int(os.environ.get("TILEJUDGE_SEED", 2048)))
    with open(options.save, "w") as log:
        log.writelines(play_game(game) for _ in range(options.total))
