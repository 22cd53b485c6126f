"""What the judge's main program costs a submission that is a function, for each move."""
import json
import statistics

from bench_referee import grade, make_problem
from measure import report

ROUNDS = 5
GAMES = 2000
CALL = {"function": "agent.choose", "arguments": ["board", "score", "hint", "legal"]}
FUNCTION = "def choose(board, score, hint, legal):\n    return legal[0]\n"
BATCH = "def choose(board, score, hint, legal):\n    return legal.argmax(axis=1)\n"
NATIVE = "int choose(int board[4][4], int score, int hint, int *legal) { return legal[0]; }\n"
PROGRAM = """import sys
input()
print("ready", flush=True)
for count in sys.stdin:
    print("\\n".join([sys.stdin.readline().split()[3][0] for _ in range(int(count))]), flush=True)
"""


def microseconds(folder, call, name, code):
    """All the CPU time that is charged for a move, with the function's own."""
    folder.mkdir()
    problem = make_problem(folder / "problem")
    if call:
        keys = json.loads((problem / "problem.json").read_text())
        (problem / "problem.json").write_text(json.dumps(keys | {"call": call}))
    (folder / name).write_text(code)
    results = [grade(problem, folder / name, GAMES)[0] for _ in range(ROUNDS)]
    return statistics.median(1e6 / result["metrics"]["moves_per_second"] for result in results)


def run(scratch):
    baseline = microseconds(scratch / "program", None, "main.py", PROGRAM)
    report("a Python program that reads no board: CPU time a move", f"{baseline:.2f} us")
    for form, options, code in [("lists", {}, FUNCTION), ("arrays", {"numpy": True}, FUNCTION),
                                ("batches", {"batch": True}, BATCH)]:
        cost = microseconds(scratch / form, CALL | options, "agent.py", code)
        report(f"a Python function with four arguments, as {form}", f"{cost:.2f} us", "under 3", cost < 3)
        report("  against that program", f"{cost / baseline:.1f} times")
    report("a C function", f"{microseconds(scratch / 'c', CALL, 'agent.c', NATIVE):.2f} us")
