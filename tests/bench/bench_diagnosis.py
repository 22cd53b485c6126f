"""How often the diagnosis names a wrong cause, and what it costs on a large bad log.

DIAGNOSIS_LOGS sets how many logs with unknown bugs are made, and DIAGNOSIS_SEED the first seed.
"""
import json
import os
import subprocess
import sys
from pathlib import Path

from measure import PROGRAM, report

sys.path.append(str(Path(__file__).parent.parent / "e2e"))
import unknown_bugs  # noqa: E402


def validate(path, *options):
    done = subprocess.run([PROGRAM, "validate", "--json", "--threads=1", *options, path], capture_output=True)
    return json.loads(done.stdout) if done.returncode < 2 else {"verdict": "unread"}


def wrong_names(scratch):
    first = int(os.environ.get("DIAGNOSIS_SEED", 0))
    failed = named = patterns = 0
    for seed in range(first, first + int(os.environ.get("DIAGNOSIS_LOGS", 2000))):
        label, rules, log = unknown_bugs.make_log(seed)
        (scratch / "log").write_text(log)
        result = validate(scratch / "log", *(["--rules", rules] if seed % 3 else []))
        if result["verdict"] in ("invalid", "suspect"):
            failed += 1
            named += bool(result["diagnosis"])
            patterns += bool(result["pattern"])
            if result["diagnosis"]:
                print(f"    {label}, read as {result['rules']}: {result['diagnosis']}")
    report("bugs outside the catalogue that get a name", f"{named} of {failed:,} logs", "none", not named)
    report("  that get a pattern", f"{patterns} of {failed:,} logs")


def cpu_seconds(path, *options):
    before = os.times()
    validate(path, *options)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def cost(scratch):
    """An unknown bug is the worst case, since the search never ends early."""
    for rules in ("2048", "threes-hard"):
        games = unknown_bugs.CellsSwap(rules, 1).log(100)
        (scratch / "log").write_text(games * 1000)
        given, detected = cpu_seconds(scratch / "log", "--rules", rules), cpu_seconds(scratch / "log")
        report(f"{rules}, 100,000 games, an unknown bug", f"{given:.2f} CPU s; {detected:.2f} with detection")


def run(scratch):
    wrong_names(scratch)
    cost(scratch)
