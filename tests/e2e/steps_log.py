"""Turns a text log into rows of steps, with its own slides, and writes rows in many layouts."""
import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
WORDS = {"U": "up", "R": "right", "D": "down", "L": "left"}


def face(game: str, index: int) -> int:
    if not index or (game == "threes" and index < 3):
        return index
    if game == "2584":
        return index if index < 3 else FIBONACCI[index]
    return 3 << index - 3 if game == "threes" else 1 << index


FIBONACCI = [1, 1]
while len(FIBONACCI) < 30:
    FIBONACCI.append(FIBONACCI[-1] + FIBONACCI[-2])


def merged(game: str, a: int, b: int) -> int:
    low, high = sorted((a, b))
    match = {"2048": a == b, "2584": high - low == 1 or high == 1,
             "threes": (low, high) == (1, 2) or a == b >= 3}[game]
    return high + 1 if low and match else 0


def slide_line(game: str, line: list[int]) -> list[int]:
    if game == "threes":
        for i in range(len(line) - 1):
            if not line[i] or merged(game, line[i], line[i + 1]):
                return [*line[:i], merged(game, line[i], line[i + 1]) or line[i + 1], *line[i + 2:], 0]
        return line
    tiles, out = [tile for tile in line if tile], []
    while tiles:
        pair = len(tiles) > 1 and merged(game, tiles[0], tiles[1])
        out.append(pair or tiles[0])
        del tiles[:2 if pair else 1]
    return out + [0] * (len(line) - len(out))


def slide(game: str, board: list[int], letter: str, columns: int = 4) -> list[int]:
    cells = list(range(len(board)))
    lines = [cells[i::columns] for i in range(columns)] if letter in "UD" else nested(cells, columns)
    after = board[:]
    for line in lines:
        ordered = line if letter in "UL" else line[::-1]
        for cell, tile in zip(ordered, slide_line(game, [board[cell] for cell in ordered]), strict=True):
            after[cell] = tile
    return after


def nested(board: list[int], columns: int = 4) -> list[list[int]]:
    return [board[i:i + columns] for i in range(0, len(board), columns)]


def rows_of(text: str, game: str, cells: int = 16, columns: int = 4) -> list[Row]:
    """With boards flat and in indices, and moves as letters."""
    rows: list[Row] = []
    for number, line in enumerate(text.splitlines(), 1):
        board = [0] * cells
        for letter, reward, cell, tile in re.findall(r"(?:#(.)(?:\[(\d+)\])?)?(.)(.)", line.split("|")[1]):
            before = board
            board = slide(game, board, letter, columns) if letter else board
            board[int(cell, 16)] = int(tile, 36)
            if letter:
                rows.append({"game": number, "board": before, "move": letter, "reward": int(reward or 0),
                             "next": board, "done": False})
        rows[-1]["done"] = True
    return rows


def in_faces(rows: list[Row], game: str) -> list[Row]:
    return [row | {key: [face(game, tile) for tile in row[key]] for key in ("board", "next")} for row in rows]


def only(rows: list[Row], *keys: str) -> list[Row]:
    return [{key: row[key] for key in keys} for row in rows]


def json_lines(rows: Iterable[Row]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def spread(row: Row) -> Row:
    """With a column for each cell of a 4x4 board."""
    columns = {}
    for key, value in row.items():
        prefix = {"board": "", "next": "next "}.get(key)
        columns |= ({key: value} if prefix is None else
                    {f"{prefix}{cell // 4 + 1}-{cell % 4 + 1}": tile for cell, tile in enumerate(value)})
    return columns


def table(rows: list[Row], **options: Any) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), **options)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()
