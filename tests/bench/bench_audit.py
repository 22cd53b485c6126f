"""The audit's power and false alarms. AUDIT_SEEDS and AUDIT_HONEST_LOGS set how many logs are played."""
import os
import subprocess

from measure import PROGRAM, report

BIASES = [
    ("first-cell", "3% forced to the first free cell", ["2048", "2584", "threes-basic"]),
    ("fours", "the larger tile at 0.11", ["2048", "2584"]),
    ("help", "a tenth chosen to help", ["2048", "2584", "threes-basic"]),
]


def trials(*arguments):
    command = [PROGRAM.parent / "tests/bench/audit_trials", *map(str, arguments)]
    *counts, weakest = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return *map(int, counts), float(weakest)


def run(scratch):
    for bias, label, rule_sets in BIASES:
        for rules in rule_sets:
            logs, _, caught, weakest = trials(bias, os.environ.get("AUDIT_SEEDS", 200), 1e-6, rules, 1000)
            report(f"{rules}, 1000 games, {label}", f"{caught} of {logs} caught, p <= {weakest:.0e}",
                   "all", caught == logs)
    logs, games, alarms, _ = trials("mixed", os.environ.get("AUDIT_HONEST_LOGS", 100_000), 1e-3)
    report(f"false alarms at 1 in 1,000 ({games:,} games)", f"{alarms} of {logs:,} logs",
           f"at most {logs // 1000}", alarms <= logs // 1000)
