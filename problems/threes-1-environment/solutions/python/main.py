import random
from typing import Iterator

import play


def merge(a: int, b: int) -> int:
    if a + b == 3:
        return 3
    return a + 1 if a == b and 3 <= a < 14 else 0


def tiles() -> Iterator[int]:
    while True:
        yield from random.sample([1, 2, 3], 3)


play.main(play.Game(opening=9, one_step=True, merge=merge, reward=lambda tile: 3 << (tile - 3), tiles=tiles))
