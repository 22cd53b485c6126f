"""Sends "DEPTH CELL..." for each case, and expects one number back."""
import json
import sys
from typing import NoReturn

from cases import counted_cases
from examples import EXAMPLES, Case

TOLERANCE = 0.001


def finish(**verdict: object) -> NoReturn:
    with open("verdict.json", "w") as file:
        json.dump(verdict, file)
    sys.exit()


def ask(case: Case) -> float:
    print(case.depth, *case.board, flush=True)
    try:
        return float(sys.stdin.buffer.readline())
    except ValueError:
        finish(verdict="WA", message="An answer is missing, or is not a number.")


def is_right(case: Case, answer: float) -> bool:
    return abs(answer - case.value) <= TOLERANCE


def explain_examples() -> str:
    """These are asked first: later, an answer that is quoted could carry a hidden board."""
    for case in EXAMPLES:
        answer = ask(case)
        if not is_right(case, answer):
            rows = ["".join(f"{tile or '.':>6}" for tile in case.board[at:at + 4]) for at in range(0, 16, 4)]
            return "\n".join([f"At depth {case.depth}, this public example has the value {case.value:.4f}, "
                              f"and your function gave {answer:.4f}:", *rows])
    return ""


def main() -> None:
    details = explain_examples()
    marks: dict[int, list[bool]] = {1: [], 2: [], 3: []}
    for case in counted_cases(int(sys.argv[1]), int(sys.argv[2])):
        marks[case.depth].append(is_right(case, ask(case)))
    right, asked = sum(map(sum, marks.values())), sum(map(len, marks.values()))
    finish(verdict="AC", message=f"{right} of {asked} values are right.", details=details,
           metrics={f"depth_{depth}": 100 * sum(own) / max(len(own), 1) for depth, own in marks.items()})


main()
