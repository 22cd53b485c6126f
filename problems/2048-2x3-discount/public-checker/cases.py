"""In the students' copy, only the examples count. checker/cases.py replaces this file."""
from examples import EXAMPLES, Case


def counted_cases(seed: int, count: int) -> list[Case]:
    return EXAMPLES
