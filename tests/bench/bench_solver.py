"""The time to build each 2x3 tree, beside the problems' C solutions: recursion over one hash table."""
import os
import statistics
import subprocess

from measure import PROGRAM, ROOT, children_cpu_seconds, report, seconds

ROUNDS = 5
COMMON = ROOT / "problems/common/solve/c"


def build_baseline(game, scratch):
    """None where no problem ships a solution."""
    source = ROOT / f"problems/{game}-3-solver/solutions/c/game.c"
    if not source.exists():
        return None
    compiler = os.environ.get("CC", "cc").split()
    sources = [source, COMMON / "solve.c"]
    subprocess.run([*compiler, "-O2", "-I", COMMON, "-o", scratch / game, *sources], check=True)
    return [scratch / game]


def wall_and_cpu(command):
    before = children_cpu_seconds()
    return seconds(command, stdin=subprocess.DEVNULL), children_cpu_seconds() - before


def run(scratch):
    for game in ("2048", "2584", "threes"):
        commands = list(filter(None, [[PROGRAM, "solve", f"{game}-2x3"], build_baseline(game, scratch)]))
        rounds = [[wall_and_cpu(command) for command in commands] for _ in range(ROUNDS)]
        (wall, cpu), *baselines = [map(statistics.median, zip(*times)) for times in zip(*rounds)]
        report(f"{game}-2x3, the tree", f"{cpu:.2f} s of CPU, in {wall:.2f} s", "under 1 CPU s", cpu < 1)
        for _, baseline in baselines:
            report("  plain recursion", f"{baseline:.2f} s of CPU, {baseline / cpu:.1f} times ours")
