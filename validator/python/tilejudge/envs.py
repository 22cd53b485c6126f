"""The Gymnasium environments."""
from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import render
from .games import SEED_LIMIT, Games
from .rules import Rules, RulesLike

Info = dict[str, Any]
Flags = NDArray[np.bool_]


def _observation_space(rules: Rules) -> spaces.Space[Any]:
    board = spaces.Box(0, len(rules.faces) - 1, rules.shape, np.uint8)
    hint: spaces.Space[Any] = spaces.Discrete(render.BONUS_HINT + 1)
    return spaces.Dict({"board": board, "hint": hint}) if rules.has_hints else board


class _OnGames:
    """What the two environments share."""

    metadata: dict[str, Any]
    render_mode: str | None

    def _set_up(self, rules: RulesLike | None, count: int, autoreset: bool, render_mode: str | None) -> None:
        if rules is None:
            raise TypeError('give the rules, as in gymnasium.make("tilejudge/custom-v0", rules="rules.json")')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is {render_mode!r}, not one of {self.metadata['render_modes']}")
        self.games = Games(rules, count, autoreset=autoreset)
        self.rules = self.games.rules
        self.render_mode = render_mode
        self._autoreset = autoreset
        self._seeded_from: np.random.Generator | None = None

    def record(self) -> None:
        """From the next reset on, `games` keeps a log."""
        self.games = Games(self.rules, self.games.count, autoreset=self._autoreset, record=True)
        self._seeded_from = None

    def _start(self, seed: int | None, random: np.random.Generator, which: Any = None) -> None:
        """The engine draws the tiles. It takes a new seed whenever Gymnasium's generator is a new one."""
        if random is self._seeded_from:
            self.games.reset(which)
        elif seed is not None and seed < SEED_LIMIT:
            self.games.seed(seed)
        else:
            self.games.seed(int(random.integers(SEED_LIMIT, dtype=np.uint64)))
        self._seeded_from = random


class Env(_OnGames, gymnasium.Env[Any, Any]):
    """One game. Actions 0 to 3 are up, right, down and left."""

    metadata = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 8}

    def __init__(self, rules: RulesLike | None = None, render_mode: str | None = None) -> None:
        self._set_up(rules, 1, False, render_mode)
        self.observation_space = _observation_space(self.rules)
        self.action_space = spaces.Discrete(4)

    def _observe(self) -> tuple[Any, Info]:
        games = self.games
        if self.render_mode == "human":
            self.render()
        board = games.boards[0].copy()
        return ({"board": board, "hint": np.int64(games.hints.item())} if self.rules.has_hints else board,
                {"action_mask": games.legal[0].astype(np.int8), "score": games.scores.item()})

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        self._start(seed, self.np_random)
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        games = self.games
        games.step_one(action)
        observation, info = self._observe()
        return observation, float(games.rewards.item()), games.over.item(), False, info

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return render.picture(self.games, 0)
        if self.render_mode == "human":
            print(render.text(self.games, 0))
        return render.text(self.games, 0) if self.render_mode == "ansi" else None


class VectorEnv(_OnGames, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many games that one call into C steps. The step after a game's end starts its next game."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8,
                "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, rules: RulesLike | None = None, render_mode: str | None = None,
                 autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.SAME_STEP:
            raise ValueError('autoreset_mode must be "NextStep" or "Disabled". For "SameStep", give make_vec '
                             'vectorization_mode="sync", and the mode in vector_kwargs')
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self._set_up(rules, num_envs, mode == AutoresetMode.NEXT_STEP, render_mode)
        self.num_envs = num_envs
        self.single_observation_space = _observation_space(self.rules)
        self.single_action_space = spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _observe(self) -> tuple[Any, Info]:
        games = self.games
        boards = games.boards.copy()
        return ({"board": boards, "hint": games.hints.astype(np.int64)} if self.rules.has_hints else boards,
                {"action_mask": games.legal.view(np.int8).copy(), "_action_mask": np.ones(games.count, bool),
                 "score": games.scores.copy(), "_score": np.ones(games.count, bool)})

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """options={"reset_mask": mask} starts only those games again."""
        which = (options or {}).get("reset_mask")
        if which is not None and seed is not None:
            raise ValueError("a seed starts all games again, so it cannot go with reset_mask")
        super().reset(seed=seed)
        self._start(seed, self.np_random, which)
        return self._observe()

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, Info]:
        games = self.games
        games.step(actions)
        observations, info = self._observe()
        truncated = np.zeros(games.count, np.bool_)
        return observations, games.rewards.astype(np.float64), games.over.copy(), truncated, info

    def render(self) -> Any:
        draw = render.picture if self.render_mode == "rgb_array" else render.text
        return tuple(draw(self.games, i) for i in range(self.num_envs)) if self.render_mode else None
