"""Whether the machine's load changes a grade. LOAD_GRADINGS and LOAD_BUSY set the sizes."""
import collections
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from measure import PROGRAM, report

SOURCE = Path(__file__).parent / "referee" / "first_legal.c"
GRADINGS = int(os.environ.get("LOAD_GRADINGS", 20))
BUSY = int(os.environ.get("LOAD_BUSY", 12))
WORK = 7000  # steps for each move, which gives about the speed that the shipped problems ask for
RUBRIC = {"format": 1, "criteria": [{"name": "Runs", "points": 100, "max": 100}],
          "penalties": [{"name": "Too slow", "when": "moves_per_second < speed_limit", "percent": 30}]}
# It ends by itself if the benchmark is killed.
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent:\n    sum(range(100000))"


def grade(scratch: Path, limits: dict[str, float]) -> Any:
    problem = {"format": 1, "title": "Bench", "kind": "play", "rules": "2048", "games": 64, "limits": limits}
    (scratch / "problem" / "problem.json").write_text(json.dumps(problem))
    command = [PROGRAM, "grade", scratch / "problem", scratch / "work" / "player.c", "--seed=1", "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def outcome(result: Any) -> str:
    return "penalty" if result["penalties"] else str(result["verdict"])


def under_load(scratch: Path, limits: dict[str, float]) -> list[Any]:
    # In sessions of their own, as boxes are, since the kernel may share the cores out by session.
    busy = [subprocess.Popen([sys.executable, "-c", SPIN], start_new_session=True) for _ in range(BUSY)]
    try:
        return [grade(scratch, limits) for _ in range(GRADINGS)]
    finally:
        for process in busy:
            process.kill()
            process.wait()


def run(scratch: Path) -> None:
    for folder in ("problem", "work"):
        (scratch / folder).mkdir()
    (scratch / "problem" / "rubric.json").write_text(json.dumps(RUBRIC))
    (scratch / "work" / "player.c").write_text(f"#define WORK {WORK}\n" + SOURCE.read_text())
    trials = [grade(scratch, {"moves_per_second": 1})["metrics"] for _ in range(3)]
    quiet = max(trials, key=lambda trial: trial["moves_per_second"])
    speed, cpu = quiet["moves_per_second"], quiet["cpu_seconds"]
    report("the program, on the quiet machine", f"{speed:,.0f} moves a second")
    slow = collections.Counter(outcome(grade(scratch, {"moves_per_second": 2 * speed})) for _ in range(3))
    report("at half the speed limit, quiet: penalties", f"{slow['penalty']} of 3", 3, slow["penalty"] == 3)
    report("  JE, which shows that the machine is not quiet", slow["JE"])

    # The limits of time leave it the same room as the speed limit does.
    results = under_load(scratch, {"moves_per_second": speed / 1.5, "cpu_seconds": 1.5 * cpu,
                                   "wall_seconds": 4.5 * cpu})
    counts = collections.Counter(map(outcome, results))
    label = f"at 1.5 times the limit, beside {BUSY} busy processes"
    report(f"{label}: AC", f"{counts['AC']} of {GRADINGS}")
    for name in ("penalty", "TLE"):
        report(f"  {name}", counts[name], 0, not counts[name])
    report("  JE", counts["JE"])
    timings = [result["timing"] for result in results if "timing" in result]
    report("  runs, and disturbed runs",
           f"{sum(each['runs'] for each in timings)}, {sum(each['disturbed_runs'] for each in timings)}")
    speeds = [each["metrics"]["moves_per_second"] / speed for each in results if each["verdict"] == "AC"]
    if speeds:
        report("  lowest speed that counted, of the quiet one", f"{min(speeds):.0%}")
