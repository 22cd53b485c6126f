"""`prepare` for 2584, against `train` for one of its networks after the other. The weights must be the same.

The first release prepared them in that way, one after the other.

BENCH_PREPARE_GAMES  the games that each network trains for (default 50,000, where the problem has a million)
"""
import filecmp
import json
import os
import shutil
from pathlib import Path

from measure import PROGRAM, ROOT, report, seconds

GAMES = int(os.environ.get("BENCH_PREPARE_GAMES", 50000))
NETWORKS = ["lines", "axes-rects"]


def run(scratch: Path) -> None:
    problem, cache = scratch / "adversary", scratch / "cache"
    shutil.copytree(ROOT / "problems/2584-5-adversary", problem)
    settings = json.loads((problem / "problem.json").read_text())
    (problem / "problem.json").write_text(json.dumps({**settings, "training_games": GAMES}))
    with open(scratch / "progress.txt", "w") as progress:
        alone = {name: seconds([PROGRAM, "train", settings["rules"], "--network", name, "--games", GAMES,
                                "--seed", 1, "--out", scratch / name], stderr=progress) for name in NETWORKS}
        together = seconds([PROGRAM, "prepare", problem], stderr=progress,
                           env={**os.environ, "TILEJUDGE_CACHE": str(cache)})
    for name in NETWORKS:
        assert filecmp.cmp(scratch / name, next(cache.glob(f"*-{name}.weights")), shallow=False), name
        report(f"train {name} for {GAMES:,} games", f"{alone[name]:.1f} s")
    ratio = together / sum(alone.values())
    report(f"prepare on {len(os.sched_getaffinity(0))} cores, to the same files", f"{together:.1f} s")
    report("  against one network after the other", f"{ratio:.2f}x", "0.5x", ratio <= 0.5)
