"""TD(0) on afterstates, with a table for each row and column. It stops after a quarter of the budget."""
from __future__ import annotations

from collections import defaultdict

from board import Board, slide

RATE, SAMPLES = 0.2 / 6, 16000


def features(board: Board) -> list[tuple[int, Board]]:
    return list(enumerate([board[0:3], board[3:6], board[6:9], board[0::3], board[1::3], board[2::3]]))


class Learner:
    def __init__(self) -> None:
        self.weights: defaultdict[tuple[int, Board], float] = defaultdict(float)
        self.last: Board | None = None
        self.samples = 0

    def value(self, after: Board) -> float:
        return sum([self.weights[feature] for feature in features(after)])

    def best(self, board: Board) -> tuple[float, str, Board]:
        slides = [(way, *slide(board, way)) for way in "URDL"]
        return max((reward + self.value(after), way, after)
                   for way, after, reward in slides if after != board)

    def learn(self, target: float) -> None:
        if self.last:
            change = RATE * (target - self.value(self.last))
            for feature in features(self.last):
                self.weights[feature] += change

    def choose(self, board: Board, hint: int) -> str:
        return self.best(board)[1]

    def train(self, board: Board, hint: int, reward: int) -> str | None:
        worth, way, after = self.best(board)
        self.learn(worth)
        self.last = after
        self.samples += 1
        return way if self.samples <= SAMPLES else None

    def game_over(self, board: Board, reward: int) -> None:
        self.learn(0)
        self.last = None
