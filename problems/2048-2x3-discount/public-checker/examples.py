"""The public examples, from the end of a game to its start."""
from typing import NamedTuple


class Case(NamedTuple):
    discount: float
    board: tuple[int, ...]
    worth: dict[str, float]  # of each legal slide

    @property
    def value(self) -> float:
        return max(self.worth.values())

    @property
    def best_slide(self) -> str:
        return max(self.worth, key=self.worth.__getitem__)


EXAMPLES = [
    Case(0.9, (8, 32, 8, 64, 2, 2), {"R": 4.0, "L": 6.016}),
    Case(0.9, (2, 2, 16, 4, 8, 32), {"R": 16.603018, "L": 129.530693}),
    Case(0.9, (0, 4, 8, 2, 16, 8), {"U": 96.276266, "D": 110.080667, "L": 0.0}),
    Case(0.9, (4, 0, 4, 0, 2, 0), {"U": 67.829048, "R": 69.888954, "D": 67.829048, "L": 69.888954}),
    Case(0.9, (2, 0, 0, 0, 0, 2), {"U": 57.990386, "R": 58.018215, "D": 57.990386, "L": 58.018215}),
]
