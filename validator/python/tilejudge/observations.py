"""Finds the board in the observations of somebody else's environment."""
from __future__ import annotations

from typing import Any, Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Reader = Callable[[Any], NDArray[Any]]

SIDES = range(2, 5)
FLAT_SHAPES = {16: (4, 4), 9: (3, 3), 6: (2, 3), 4: (2, 2)}
LAYER_LIMIT = 64


def _parts(observation: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """The paths to the arrays in a Dict or Tuple observation."""
    if isinstance(observation, Mapping):
        for key, value in observation.items():
            yield from _parts(value, (*path, key))
    elif isinstance(observation, tuple) and len({np.shape(part) for part in observation}) > 1:
        for i, value in enumerate(observation):
            yield from _parts(value, (*path, i))
    else:
        yield path


def _array_at(observation: Any, path: tuple[Any, ...]) -> NDArray[np.float64]:
    for key in path:
        observation = observation[key]
    return np.asarray(observation, np.float64).squeeze()


def _board_shape(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    if len(shape) == 1:
        return FLAT_SHAPES.get(shape[0])
    return shape if len(shape) == 2 and all(side in SIDES for side in shape) else None


def _numbers(arrays: NDArray[np.float64]) -> Reader | None:
    """Faces or indices, perhaps divided by a constant."""
    shape = _board_shape(arrays.shape[1:])
    values = np.unique(arrays)
    if not shape or len(values) < 3 or values[0] < 0:
        return None
    unit = 1.0
    if (values != values.round()).any():
        unit = values[values > 0][0]
        if np.round(values[values > 0][:3] / unit).tolist() == [1, 2, 4]:  # the faces 2, 4 and 8
            unit /= 2
        if not np.allclose(values / unit, np.round(values / unit), atol=0.05):
            return None
    return lambda array: np.rint(array / unit).reshape(shape)


def _one_hot(arrays: NDArray[np.float64], layout: tuple[int, ...], axis: int) -> Reader | None:
    """A layer for each tile, in rising order. Empty cells have a layer anywhere, or none."""
    layers = np.moveaxis(arrays.reshape(-1, *layout), axis + 1, -1) != 0
    shape = _board_shape(layers.shape[1:-1])
    marks = layers.sum(-1)
    if not shape or not SIDES[-1] < layout[axis] <= LAYER_LIMIT or marks.max() != 1:
        return None
    tiles = np.arange(layout[axis])
    if marks.min() == 1:
        tiles = np.delete(tiles, layers[0].reshape(-1, layout[axis]).sum(0).argmax())
    used = layers.reshape(-1, layout[axis]).any(0)
    tiles = tiles[used[tiles].argmax():]
    index = np.zeros(layout[axis])
    index[tiles] = np.arange(1, len(tiles) + 1)
    return lambda array: ((np.moveaxis(array.reshape(layout), axis, -1) != 0) @ index).reshape(shape)


def _find_form(arrays: NDArray[np.float64]) -> tuple[Reader, str] | None:
    if reader := _numbers(arrays):
        return reader, "numbers"
    shape = arrays.shape[1:]
    layouts = [shape]
    if len(shape) == 1 and shape[0] % 16 == 0:
        layouts = [(16, shape[0] // 16), (shape[0] // 16, 16)]
    for layout in layouts if len(np.unique(arrays)) == 2 else []:
        for axis in reversed(range(len(layout))):
            if reader := _one_hot(arrays, layout, axis):
                return reader, "one-hot"
    return None


def find_reader(observations: Sequence[Any]) -> tuple[Reader, str]:
    """A function from an observation to its board, and the name of the form. The first is an opening."""
    found = []
    for path in _parts(observations[0]):
        try:
            form = _find_form(np.stack([_array_at(each, path) for each in observations]))
        except (TypeError, ValueError):  # it is not numbers
            continue
        if form:
            found.append((path, *form))
    if len(found) != 1:
        parts = " and ".join("observation" + "".join(f"[{key!r}]" for key in path) for path, *_ in found)
        raise ValueError((f"{parts} could each be the board" if found else
                          "the observations hold no board of 2 to 4 rows and columns that check_env can read")
                         + ". Pass board=FUNCTION, which takes an observation and returns its rows")
    path, reader, name = found[0]
    return lambda observation: reader(_array_at(observation, path)), name
