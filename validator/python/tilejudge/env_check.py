"""Plays somebody else's environment, and validates what it did as a log in the dialect "steps".

A short trial with random actions shows the form of the observations and the numbering of the moves. The games
that count are then played with legal slides, because some environments end a game at an illegal one. No
choice depends on a tile that is still to come, so the audit holds.
"""
from __future__ import annotations

import copy
import json
import os
import random
from typing import Any, Callable, Iterator, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .observations import Reader, find_reader
from .rules import Rules, RulesLike
from .validation import Report, validate

DIRECTIONS = ["up", "right", "down", "left"]
TRIAL_STEPS, TRIAL_GAME_STEPS = 1000, 100
GAME_LIMIT, GAME_STEP_LIMIT = 10_000, 10_000
ILLEGAL_EVERY, ILLEGAL_CHANCE = 4, 0.1  # every fourth game also tries slides that change nothing
RANDOM_CHANCE = 0.1  # of any legal slide instead of the greedy one


class _Step(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool


class _Subject:
    """The environment, with the interface of Gymnasium or of Gym before 0.26."""

    def __init__(self, env: Any, seed: int) -> None:
        if isinstance(env, (str, type)):
            made = f"gymnasium.make({env!r})" if isinstance(env, str) else f"{env.__name__}()"
            raise TypeError(f"check_env takes the environment itself, as in check_env({made})")
        if hasattr(env, "num_envs"):
            raise TypeError("check_env plays one game at a time, so give it a single environment")
        if getattr(getattr(env, "action_space", None), "n", None) != 4:
            raise TypeError("check_env takes an environment whose action_space is Discrete(4)")
        self.env = env
        first = int(getattr(env.action_space, "start", 0))
        self.actions = range(first, first + 4)
        env.reset()
        self.is_old = len(env.step(first)) == 4
        if not self.is_old:
            env.reset(seed=seed)
        elif hasattr(env, "seed"):
            env.seed(seed)

    def reset(self) -> Any:
        return self.env.reset() if self.is_old else self.env.reset()[0]

    def step(self, action: int) -> _Step:
        observation, reward, terminated, *rest = self.env.step(action)
        truncated = (rest[0] or {}).get("TimeLimit.truncated") if self.is_old else rest[0]
        return _Step(observation, float(reward), bool(terminated), bool(truncated))


def _whole(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _row(game: int, before: NDArray[Any], move: int, after: NDArray[Any], reward: float | None) -> str:
    row = {"game": game, "board": before.tolist(), "move": move, "next": after.tolist()}
    if reward is not None:
        row["reward"] = _whole(reward)
    return json.dumps(row, separators=(",", ":")) + "\n"


def _try_out(subject: _Subject, chance: random.Random) -> Iterator[tuple[int, Any, int, Any]]:
    """Random steps, as the game, the observation before, the move's number from 0, and the one after."""
    game, steps, before = 0, TRIAL_GAME_STEPS, None
    for _ in range(TRIAL_STEPS):
        if steps == TRIAL_GAME_STEPS:
            game, steps, before = game + 1, 0, copy.deepcopy(subject.reset())
        move = chance.randrange(4)
        step = subject.step(subject.actions[move])
        after = copy.deepcopy(step.observation)
        yield game, before, move, after
        before, steps = after, TRIAL_GAME_STEPS if step.terminated or step.truncated else steps + 1


class _Examiner:
    def __init__(self, subject: _Subject, seed: int, rules: RulesLike | None,
                 board: Callable[[Any], ArrayLike] | None, check_rewards: bool) -> None:
        self.subject, self.check_rewards = subject, check_rewards
        self.chance = random.Random(seed)
        self.rows: list[str] = []
        self.faults: list[dict[str, Any]] = []
        self.moves_made = 0  # in this game, as a report counts them: slides and new tiles
        trial = list(_try_out(subject, self.chance))
        self.reader: Reader
        if board:
            self.reader, self.form = lambda observation: np.array(board(observation)), "given"
        else:
            self.reader, self.form = find_reader([trial[0][1], *(after for *_, after in trial)])
        log = "".join(_row(game, self.read(before), move, self.read(after), None)
                      for game, before, move, after in trial)
        found = validate(log.encode(), rules, no_audit=True, name="the environment's steps")
        if rules is None:  # only their slides and their winning tile are used
            rows, columns = self.read(trial[0][1]).shape
            rules = {"game": found["rules"].split("-")[0], "rows": rows, "columns": columns, "opening": 1}
        self.rules = Rules(rules)
        self.number_of = {DIRECTIONS.index(name): int(move) for move, name in found["move_numbers"].items()}
        values = self.rules.faces if found["board_form"] == "faces" else range(len(self.rules.faces))
        self.index_of = {value: index for index, value in enumerate(values)}

    def read(self, observation: Any) -> NDArray[np.int64]:
        board = np.asarray(self.reader(observation))
        if board.ndim != 2 or (board != board.round()).any():
            raise ValueError(f"a board must be rows of whole numbers, not {board.tolist()}")
        return board.astype(np.int64)

    def add_row(self, game: int, before: NDArray[Any], move: int, after: NDArray[Any], reward: float) -> None:
        self.rows.append(_row(game, before, move, after, reward if self.check_rewards else None))

    def add_fault(self, game: int, cells: list[int], kind: str, message: str) -> None:
        self.faults.append({"game": game, "move": self.moves_made, "kind": kind, "message": message,
                            "line": len(self.rows), "column": 1,
                            "board": [self.rules.faces[tile] for tile in cells]})

    def choose(self, game: int, legal: list[bool], rewards: list[int]) -> int:
        """Mostly greedy and toward one corner, so that large tiles merge too."""
        if not any(legal) or (game % ILLEGAL_EVERY == 0 and self.chance.random() < ILLEGAL_CHANCE):
            return self.chance.randrange(4)
        slides = [slide for slide in (0, 3, 1, 2) if legal[slide]]
        if self.chance.random() < RANDOM_CHANCE:
            return self.chance.choice(slides)
        return max(slides[:2], key=rewards.__getitem__)

    def play(self, game: int) -> None:
        board = self.read(self.subject.reset())
        self.moves_made = int(np.count_nonzero(board))
        ended, moved, steps_past_end = False, True, 0
        for _ in range(GAME_STEP_LIMIT):
            cells = [self.index_of.get(value, -1) for value in board.ravel().tolist()]
            if -1 in cells:  # the validator reports it
                if not self.rows or json.loads(self.rows[-1])["game"] != game:
                    self.add_row(game, board, 0, board, 0)
                return
            slides = self.rules.afterstates(cells)
            legal = slides.legal.tolist()
            if ended:
                won = self.rules.faces[max(cells)] >= (self.rules.description["winning_tile"] or 1 << 64)
                if any(legal) and moved and not won:
                    self.add_fault(game, cells, "unfinished", "the environment ended the game, but the board "
                                   f"can slide {DIRECTIONS[legal.index(True)]}")
                return
            # Some environments notice the end only at the next action.
            steps_past_end += not any(legal)
            if steps_past_end > 4:
                self.add_fault(game, cells, "endless", "no slide is legal, but the environment did not end "
                                                       "the game, even after four more actions")
                return
            slide = self.choose(game, legal, slides.rewards.tolist())
            step = self.subject.step(self.subject.actions[self.number_of[slide]])
            after = self.read(step.observation)
            ended, moved = step.terminated, legal[slide]
            self.moves_made += 2 * moved
            reward = step.reward if moved else 0  # a penalty for an illegal slide is no fault
            self.add_row(game, board, self.number_of[slide], after, reward)
            board = after
            if step.truncated:
                return

    def add_to(self, report: Report) -> None:
        """What a log of steps cannot show: when the environment said that a game was over."""
        report["observation_form"] = self.form
        firsts = {fault["kind"]: fault for fault in reversed(self.faults)}
        if firsts and report["verdict"] != "invalid":
            report["verdict"] = "invalid"
            report.text = report.text[:report.text.rindex(f"\n{report['file']}: ")] + "\n"
        for kind, first in firsts.items():
            count = report["fault_counts"][kind] = sum(fault["kind"] == kind for fault in self.faults)
            report["faults"].append(first)
            report.text += (f"{report['file']}: invalid: {count} of {report['games']} games end wrongly. "
                            f"In game {first['game']}, {first['message']}:\n"
                            f"{np.reshape(first['board'], self.rules.shape)}\n")
        if self.check_rewards and "reward" in report["fault_counts"]:
            report.text += "\nIf the reward is not meant to be the score, pass no_reward_check=True.\n"


def check_env(env: Any, rules: RulesLike | None = None, *, games: int = 200, seed: int = 0,
              no_reward_check: bool = False, no_audit: bool = False,
              board: Callable[[Any], ArrayLike] | None = None,
              log: str | os.PathLike[str] | None = None) -> Report:
    """Plays `games` games in a Gymnasium or Gym environment, and validates and audits what it did.

    `board` turns an observation into rows of faces or indices, if its form is not found. `log` is a new file
    for the steps, whose lines the report names.
    """
    if not 1 <= games <= GAME_LIMIT:
        raise ValueError(f"games must be from 1 to {GAME_LIMIT}, not {games}")
    examiner = _Examiner(_Subject(env, seed), seed, rules, board, not no_reward_check)
    with open(os.devnull if log is None else log, "wb" if log is None else "xb") as file:
        for game in range(1, games + 1):
            examiner.play(game)
        steps = "".join(examiner.rows).encode()
        file.write(steps)
    report = validate(steps, rules, no_reward_check=no_reward_check, no_audit=no_audit,
                      name="steps" if log is None else os.fspath(log))
    examiner.add_to(report)
    return report
