"""The referee's own speed, what it charges a program that does nothing, and how truly it measures one."""
import json
import statistics
import subprocess
import time
from pathlib import Path

from measure import PROGRAM, report

SOURCE = Path(__file__).parent / "referee" / "first_legal.c"
ROUNDS = 5


def make_problem(folder):
    folder.mkdir()
    files = {"problem.json": {"title": "Bench", "kind": "play", "rules": "2048"},
             "rubric.json": {"criteria": [{"name": "Runs", "points": "1", "max": 1}]}}
    for name, content in files.items():
        (folder / name).write_text(json.dumps({"format": 1, **content}))
    return folder


def grade(problem, submission, games, *options):
    """The result, and the wall time of the whole command."""
    start = time.perf_counter()
    command = [PROGRAM, "grade", problem, submission, f"--games={games}", "--seed=1", "--json", *options]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(output), time.perf_counter() - start


def overhead(problem):
    """A run of one game stands for the time that building and starting take."""
    rates, alone, charges = [], [], []
    for _ in range(ROUNDS):
        for submission, figures in ((SOURCE, rates), ("builtin:cycle", alone)):
            result, seconds = grade(problem, submission, 20000)
            figures.append(result["findings"]["moves"] / (seconds - grade(problem, submission, 1)[1]) / 1e6)
            if submission == SOURCE:
                charges.append(1e6 / result["metrics"]["moves_per_second"])
    rate, baseline, charge = map(statistics.median, (rates, alone, charges))
    report("first legal slide, in C: slides a wall second", f"{rate:.2f} million", "2 million", rate >= 2)
    report("  against a built-in, with no pipes", f"{rate / baseline:.2f} of {baseline:.2f} million")
    report("  CPU time charged for a slide", f"{charge:.3f} us", "under 0.3", charge < 0.3)


def accuracy(problem, scratch, work, games):
    source, out = scratch / f"work{work}.c", scratch / "out"
    source.write_text(f"#define WORK {work}\n" + SOURCE.read_text())
    runs = []
    for _ in range(3):
        result, _ = grade(problem, source, games, "--out", out)
        true = result["findings"]["moves"] / float((out / "errors.txt").read_text())
        runs.append((result["metrics"]["moves_per_second"] / true - 1, true))
    error, true = sorted(runs)[1]
    label = f"a program of {true:,.0f} slides a second is measured"
    report(label, f"{error:+.1%}", "within 5%", abs(error) <= 0.05)


def run(scratch):
    problem = make_problem(scratch / "problem")
    overhead(problem)
    accuracy(problem, scratch, 7000, 1000)
    accuracy(problem, scratch, 70000, 100)
