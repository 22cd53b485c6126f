"""What the benchmarks share: the program, and timing of commands side by side."""
import os
import resource
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / os.environ.get("TILEJUDGE", "build/tilejudge")


def seconds(command, **options):
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL, **options)
    return time.perf_counter() - start


def children_cpu_seconds():
    """Of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command, **options):
    before = children_cpu_seconds()
    seconds(command, **options)
    return children_cpu_seconds() - before


def race(commands, rounds):
    """The median wall time of each named command. They take turns, so that a busy spell hits all alike."""
    times = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            times[name].append(seconds(command))
    return {name: statistics.median(values) for name, values in times.items()}


def report(label, figure, target=None, met=None):
    verdict = "" if target is None else f"  (target {target}: {'met' if met else 'MISSED'})"
    print(f"  {label:<58} {figure}{verdict}", flush=True)
