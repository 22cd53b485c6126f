"""A batch of games that needs no Gymnasium. The environments are built on it."""
from __future__ import annotations

import ctypes
import math
import operator
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library
from .rules import Rules, RulesLike, to_bytes

ACTIONS = "an action is 0 to 3: up, right, down or left"
SEED_LIMIT = 1 << 64


def _check_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) < SEED_LIMIT:
        raise ValueError(f"the seed is {seed}, but it must be from 0 to 2**64 - 1")
    return int(seed)


class Games:
    """`count` games that one call steps. With `autoreset`, a step of a game that is over starts the next.

    The arrays have one entry for each game. They are read-only views that each step changes, so copy what
    you keep. copy.deepcopy gives games that will be dealt the same tiles.
    """

    def __init__(self, rules: RulesLike = "2048", count: int = 1, *, seed: int | None = None,
                 autoreset: bool = False, record: bool = False) -> None:
        if not 1 <= operator.index(count) <= _library.BATCH_LIMIT:
            raise ValueError(f"a batch has 1 to {_library.BATCH_LIMIT} games, not {count}")
        self.rules = rules if isinstance(rules, Rules) else Rules(rules)
        seed = int.from_bytes(os.urandom(8), "big") if seed is None else _check_seed(seed)
        flags = _library.AUTORESET * bool(autoreset) | _library.RECORD * bool(record)
        self._adopt(_library.call(_library.batch_new, self.rules.json.encode(), int(count), seed, flags))

    def _adopt(self, address: int) -> None:
        self._batch = _library.Batch(address)
        state = _library.batch_state(self._batch).contents
        self.count: int = state.count
        self.boards: NDArray[np.uint8] = self._view(state.boards, np.uint8, *self.rules.shape)
        self.hints: NDArray[np.uint8] = self._view(state.hints, np.uint8)
        self.legal: NDArray[np.bool_] = self._view(state.legal, np.bool_, 4)
        self.over: NDArray[np.bool_] = self._view(state.over, np.bool_)
        self.rewards: NDArray[np.uint32] = self._view(state.rewards, np.uint32)
        self.scores: NDArray[np.int64] = self._view(state.scores, np.int64)

    def _view(self, address: int, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
        size = self.count * math.prod(shape) * np.dtype(dtype).itemsize
        memory: Any = (ctypes.c_char * size).from_address(address)
        memory.owner = self._batch  # a view may outlive this object
        return np.frombuffer(memoryview(memory).toreadonly(), dtype).reshape(self.count, *shape)

    def __deepcopy__(self, memo: dict[int, Any]) -> Games:
        copy = object.__new__(type(self))
        copy.rules = self.rules
        copy._adopt(_library.call(_library.batch_copy, self._batch))
        return copy

    def _one_each(self, values: ArrayLike, name: str) -> NDArray[Any]:
        array = np.asarray(values)
        if array.shape != (self.count,):
            raise ValueError(f"{name} must have the shape ({self.count},), one for each game, "
                             f"not {array.shape}")
        return array

    def seed(self, seed: int) -> None:
        """Starts all games again. They get the tiles that `tilejudge play --seed` deals."""
        _library.batch_seed(self._batch, _check_seed(seed))

    def reset(self, which: ArrayLike | None = None) -> None:
        """Starts the next game in each place where `which` is true, or in all."""
        mask = None if which is None else self._one_each(which, "the mask").astype(np.bool_).tobytes()
        _library.batch_reset(self._batch, mask)

    def step(self, actions: ArrayLike) -> None:
        """Slides each game and places its new tile. An illegal slide changes nothing and earns 0."""
        checked = to_bytes(self._one_each(actions, "actions"), 3, "actions", ACTIONS)
        _library.call(_library.batch_step, self._batch, checked)

    def step_one(self, action: Any) -> None:
        """The same for a batch of one game, with no array to make."""
        try:
            number = operator.index(action)
        except TypeError:
            raise TypeError(f"the action is {action!r}, but {ACTIONS}") from None
        if not 0 <= number <= 3:
            raise ValueError(f"the action is {number}, but {ACTIONS}")
        if self.count != 1:
            raise ValueError(f"the batch has {self.count} games, so call step")
        _library.batch_step(self._batch, (b"\0", b"\1", b"\2", b"\3")[number], None)

    def take_log(self, running: bool = False) -> str:
        """With `record`: the games that ended or were reset since the last call, as a text log.

        With `running`, a copy of each game in progress follows.
        """
        return _library.call_for_text(_library.batch_take_log, self._batch, running)
