"""Rule sets, and the slides of any boards under them."""
from __future__ import annotations

import json
import os
from typing import Any, Mapping, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library

UP, RIGHT, DOWN, LEFT = range(4)

RulesLike = Union[str, "os.PathLike[str]", Mapping[str, Any], "Rules"]


class Afterstates(NamedTuple):
    """Each array has an axis of four, by action. An illegal slide gives the same board and 0."""

    boards: NDArray[np.uint8]
    rewards: NDArray[np.int64]
    legal: NDArray[np.bool_]


def rule_names() -> list[str]:
    """The built-in rule sets."""
    return list(json.loads(_library.call_for_text(_library.rules_names)))


def to_bytes(values: NDArray[Any], most: int, name: str, meaning: str) -> bytes:
    """A plain cast would turn 256 into 0, and 1.5 into 1."""
    if values.size and values.dtype.kind not in "iu":
        raise TypeError(f"{name} must be whole numbers, not {values.dtype}")
    if values.size and (values.max() > most or values.min() < 0):
        place = np.argwhere((values < 0) | (values > most))[0].tolist()
        raise ValueError(f"{name}{place} is {values[tuple(place)]}, but {meaning}")
    return values.astype(np.uint8, copy=False).tobytes()


class Rules:
    """From a built-in rule set's name, the path of a rule set's file, or that file's content as a dict."""

    def __init__(self, rules: RulesLike = "2048") -> None:
        if isinstance(rules, Rules):
            source = rules.json
        elif isinstance(rules, Mapping):
            source = json.dumps(dict(rules))
        elif isinstance(rules, int):
            raise TypeError(f'the name of a rule set is a string: write "{rules}"')
        else:
            source = os.fspath(rules)
        description = json.loads(_library.call_for_text(_library.rules_describe, os.fsencode(source)))
        self.faces: tuple[int, ...] = tuple(description.pop("faces"))  # the number on the tile of each index
        self.has_hints: bool = description.pop("hints")
        self.description: dict[str, Any] = description  # as in a rule set's file
        self.json: str = json.dumps(description)
        self.name: str = description["name"]
        self._batch = _library.Batch(_library.call(_library.batch_new, self.json.encode(), 1, 0, 0))
        state = _library.batch_state(self._batch).contents
        self.shape: tuple[int, int] = (state.rows, state.columns)

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    def __reduce__(self) -> tuple[type[Rules], tuple[str]]:
        return Rules, (self.json,)

    def afterstates(self, boards: ArrayLike) -> Afterstates:
        """All four slides of one board or of many, with no new tile.

        Boards hold indices, and are rows by columns or flat. The results keep that form, so boards of the
        shape (n, 4, 4) give afterstates of the shape (n, 4, 4, 4), and rewards of the shape (n, 4).
        """
        array = np.asarray(boards)
        rows, columns = self.shape
        form = self.shape if array.shape[-2:] == self.shape else (rows * columns,)
        if array.shape[-len(form):] != form:
            raise ValueError(f"a board of {self.name} has the shape {self.shape} or ({rows * columns},), "
                             f"but boards has the shape {array.shape}")
        top = len(self.faces) - 1
        cells = to_bytes(array, top, "boards", f"a cell holds a tile's index, from 0 to {top}, not its face")
        by_action = (*array.shape[:-len(form)], 4)
        after = np.empty((*by_action, *form), np.uint8)
        rewards, legal = np.empty(by_action, np.uint32), np.empty(by_action, np.bool_)
        _library.call(_library.batch_afterstates, self._batch, cells, legal.size // 4, after.ctypes.data,
                      rewards.ctypes.data, legal.ctypes.data)
        return Afterstates(after, rewards.astype(np.int64), legal)
