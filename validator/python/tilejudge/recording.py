"""Wrappers that write the games of an environment to a log."""
from __future__ import annotations

import os
from typing import Any

import gymnasium
import numpy as np

from .envs import Env, Info, VectorEnv

LOG_START = b"player:random@"


class _LogFile:
    """Each game is on disk as soon as it ends, so a program that is stopped loses none."""

    def __init__(self, env: object, path: str | os.PathLike[str], unfinished: bool) -> None:
        if not isinstance(env, (Env, VectorEnv)):
            raise TypeError(f"only tilejudge's own environments can be recorded, not {type(env).__name__}; "
                            "for another, use tilejudge.check_env(env, log=PATH)")
        if os.path.isfile(path):
            with open(path, "rb") as old:
                if old.read(len(LOG_START)) not in (b"", LOG_START):
                    raise FileExistsError(f"{os.fspath(path)} exists and is not a log of recorded games")
        self.file = open(path, "w", encoding="ascii")
        self.unfinished = unfinished
        env.record()
        self.games = env.games

    def write_finished(self) -> None:
        self.file.write(self.games.take_log())
        self.file.flush()

    def write_unfinished(self, running: bool = False) -> None:
        log = self.games.take_log(running)
        if self.unfinished:
            self.file.write(log)

    def close(self) -> None:
        if not self.file.closed:
            self.write_unfinished(running=True)
            self.file.close()


class RecordGames(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Writes each game that ends to a log, from the next reset on.

    With `unfinished`, it also writes those that a reset or close() cuts short. Validate that with `partial`.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], path: str | os.PathLike[str],
                 unfinished: bool = False) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, path=os.fspath(path), unfinished=unfinished)
        gymnasium.Wrapper.__init__(self, env)
        self._log = _LogFile(env.unwrapped, path, unfinished)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        result = self.env.reset(seed=seed, options=options)
        self._log.write_unfinished()
        return result

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, Info]:
        result = self.env.step(action)
        if result[2] or result[3]:
            self._log.write_finished()
        return result

    def close(self) -> None:
        self._log.close()
        self.env.close()


class RecordVectorGames(gymnasium.vector.VectorWrapper):
    """RecordGames for the vector environment. The games are in the order in which they end."""

    def __init__(self, env: gymnasium.vector.VectorEnv[Any, Any, Any], path: str | os.PathLike[str],
                 unfinished: bool = False) -> None:
        super().__init__(env)
        self._log = _LogFile(env.unwrapped, path, unfinished)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        result: tuple[Any, Info] = self.env.reset(seed=seed, options=options)
        self._log.write_unfinished()
        return result

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        result: tuple[Any, Any, Any, Any, Info] = self.env.step(actions)
        if np.any(result[2]):
            self._log.write_finished()
        return result

    def close(self, **kwargs: Any) -> None:
        if hasattr(self, "_log"):  # some versions of Gymnasium close an object whose __init__ failed
            self._log.close()
            super().close(**kwargs)
