"""Sends "DISCOUNT CELL..." for each case, and expects a value and a slide from 0 to 3 back."""
import json
import math
import sys
from typing import NoReturn

from cases import counted_cases
from examples import EXAMPLES, Case

TOLERANCE = 0.001
SLIDES = {0: "U", 1: "R", 2: "D", 3: "L"}


def finish(**verdict: object) -> NoReturn:
    with open("verdict.json", "w") as file:
        json.dump(verdict, file)
    sys.exit()


def ask(case: Case) -> tuple[float, str]:
    print(case.discount, *case.board, flush=True)
    try:
        value, slide = sys.stdin.buffer.readline().split()
        return float(value), SLIDES[int(slide)]
    except (ValueError, KeyError):
        finish(verdict="WA", message="An answer is missing, or is not a value and a slide from 0 to 3.")


def mark(case: Case, value: float, slide: str) -> tuple[bool, bool]:
    return abs(value - case.value) <= TOLERANCE, case.value - case.worth.get(slide, -math.inf) <= TOLERANCE


def explain_examples() -> str:
    """These are asked first: later, an answer that is quoted could carry a hidden board."""
    for case in EXAMPLES:
        value, slide = ask(case)
        if not all(mark(case, value, slide)):
            rows = ["".join(f"{tile or '.':>6}" for tile in case.board[at:at + 3]) for at in (0, 3)]
            worth = ", ".join(f"{name} {worth:.4f}" for name, worth in case.worth.items())
            return "\n".join([f"With the discount {case.discount}, your function gave the value {value:.4f} "
                              f"and the slide {slide} for this public example:", *rows,
                              f"Its legal slides are worth: {worth}."])
    return ""


def main() -> None:
    details = explain_examples()
    marks = [mark(case, *ask(case)) for case in counted_cases(int(sys.argv[1]), int(sys.argv[2]))]
    values, slides = map(sum, zip(*marks))
    message = f"Of {len(marks)} boards, {values} have the right value and {slides} a best slide."
    finish(verdict="AC", message=message, details=details,
           metrics={"right_values": 100 * values / len(marks), "right_slides": 100 * slides / len(marks)})


main()
