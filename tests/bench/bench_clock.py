"""How exact the clock for each move is, and what it costs. On a busy machine, a near overrun is JE."""
import json
import subprocess
from pathlib import Path
from typing import Any

from measure import PROGRAM, report

RUBRIC = {"format": 1, "criteria": [{"name": "Runs", "points": 100, "max": 100}]}
# It thinks once, for a time that it measures by its thread's clock, which does not move in ticks.
PLAYER = """import sys, time
input()
print("ready", flush=True)
asked = 0
for count in sys.stdin:
    for _ in range(int(count)):
        legal = input().split()[3]
        asked += 1
        end = time.thread_time() + ({seconds} if asked == 5 else 0)
        while time.thread_time() < end:
            pass
        print(legal[0], flush=True)
"""


def grade(scratch: Path, submission: Path, games: int, limits: dict[str, float]) -> Any:
    problem = {"format": 1, "title": "Bench", "kind": "play", "rules": "2048", "games": games,
               "limits": limits}
    (scratch / "problem" / "problem.json").write_text(json.dumps(problem))
    command = [PROGRAM, "grade", scratch / "problem", submission, "--seed=1", "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def think(scratch: Path, seconds: float, limit: float) -> Any:
    (scratch / "work" / "main.py").write_text(PLAYER.format(seconds=seconds))
    return grade(scratch, scratch / "work" / "main.py", 1, {"move_seconds": limit})


def run(scratch: Path) -> None:
    for folder in ("problem", "work"):
        (scratch / folder).mkdir()
    (scratch / "problem" / "rubric.json").write_text(json.dumps(RUBRIC))
    times = [0.003 + 0.007 * step for step in range(20)]
    error = max(abs(think(scratch, each, 1)["findings"]["longest_move_seconds"] - each) for each in times)
    report(f"largest error of {len(times)} moves of 3 to 136 ms", f"{1000 * error:.2f} ms", "2 ms",
           error <= 0.002)
    for seconds, wanted in (0.198, "AC"), (0.202, "TLE"):
        verdict = think(scratch, seconds, 0.2)["verdict"]
        report(f"a move of {1000 * seconds:.0f} ms under a limit of 200", verdict, wanted, verdict == wanted)
    player = Path(__file__).parent / "referee" / "first_legal.c"
    (scratch / "work" / "player.c").write_text("#define WORK 0\n" + player.read_text())
    for label, limits in ("with no clock", {}), ("with a clock", {"move_seconds": 1.0}):
        speed = grade(scratch, scratch / "work" / "player.c", 200, limits)["metrics"]["moves_per_second"]
        report(f"CPU time of a move in C, {label}", f"{1e6 / speed:.2f} us")
