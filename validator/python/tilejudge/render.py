"""A game as text, and as a picture that needs no graphics library."""
from __future__ import annotations

import colorsys
import functools

import numpy as np
from numpy.typing import NDArray

from .games import Games

TILE, GAP, HEADER = 96, 6, 42  # pixels
BACKGROUND, EMPTY, INK = (52, 58, 70), (78, 86, 102), (24, 26, 32)
BONUS_HINT = 4
# Five rows of three dots, each row an octal digit.
GLYPHS = dict(zip("0123456789+", "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717 02720".split()))


def _hint(games: Games, i: int) -> str:
    return "+" if games.hints[i] == BONUS_HINT else str(games.hints[i])


def text(games: Games, i: int) -> str:
    faces = [[str(games.rules.faces[tile] or ".") for tile in row] for row in games.boards[i].tolist()]
    width = max(4, *(len(face) for row in faces for face in row))
    status = f"Score {games.scores[i]}" + (f", next tile {_hint(games, i)}" if games.rules.has_hints else "")
    return "".join(" ".join(face.rjust(width) for face in row) + "\n" for row in faces) + status + "\n"


def _label(digits: str, height: int, width: int, color: tuple[int, ...]) -> NDArray[np.uint8]:
    """A rectangle with the digits in its middle, as large as they fit."""
    area = np.full((height, width, 3), color, np.uint8)
    if digits:
        dots = np.array([[int(GLYPHS[digit][row], 8) & bit for digit in digits for bit in (4, 2, 1, 0)]
                         for row in range(5)], np.bool_)[:, :-1]
        scale = max(1, min(height // 7, (width - 8) // dots.shape[1], 7))
        dots = dots.repeat(scale, 0).repeat(scale, 1)
        top, left = (height - dots.shape[0]) // 2, (width - dots.shape[1]) // 2
        area[top:top + dots.shape[0], left:left + dots.shape[1]][dots] = INK
    return area


@functools.cache
def _tile(index: int, face: int) -> NDArray[np.uint8]:
    color = tuple(round(255 * part) for part in colorsys.hls_to_rgb(0.62 - 0.075 * index, 0.76, 0.7))
    return _label(str(face), TILE, TILE, color) if index else _label("", TILE, TILE, EMPTY)


def picture(games: Games, i: int) -> NDArray[np.uint8]:
    """Height by width by RGB. The score is above the board, with the hint at its right."""
    rows, columns = games.rules.shape
    pitch, light = TILE + GAP, (232, 234, 238)
    image = np.full((HEADER + 2 * GAP + rows * pitch, GAP + columns * pitch, 3), BACKGROUND, np.uint8)
    width = (columns - games.rules.has_hints) * pitch - GAP
    image[GAP:GAP + HEADER, GAP:GAP + width] = _label(str(games.scores[i]), HEADER, width, light)
    if games.rules.has_hints:
        image[GAP:GAP + HEADER, -pitch:-GAP] = _label(_hint(games, i), HEADER, TILE, light)
    for (row, column), tile in np.ndenumerate(games.boards[i]):
        top, left = HEADER + 2 * GAP + row * pitch, GAP + column * pitch
        image[top:top + TILE, left:left + TILE] = _tile(int(tile), games.rules.faces[tile])
    return image
