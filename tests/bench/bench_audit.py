"""The audit's power and false alarms.

AUDIT_SEEDS, AUDIT_CHOSEN_LOGS, AUDIT_HONEST_LOGS and AUDIT_PLAYER_LOGS set how many logs are played.
"""
import os
import subprocess

from measure import PROGRAM, report

BIASES = [
    ("first-cell", "3% forced to the first free cell", ["2048", "2584", "threes-basic"]),
    ("fours", "the larger tile at 0.11", ["2048", "2584"]),
    ("help", "a tenth chosen to help", ["2048", "2584", "threes-basic"]),
]
CHOSEN_RULES = ["2048", "2584", "2584-hard", "threes-basic", "threes-hard"]
RANDOM_TILE_RULES = [*CHOSEN_RULES, "threes", "2048-duel", "2584-duel", "2048-2x3", "2584-2x3", "threes-2x3"]


def trials(*arguments):
    command = [PROGRAM.parent / "tests/bench/audit_trials", *map(str, arguments)]
    *counts, weakest = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return *map(int, counts), float(weakest)


def trained(scratch, rules):
    """The spec of a small network, which in Threes! has weights for each hint."""
    weights = scratch / f"{rules}.bin"
    if not weights.exists():
        threes = rules.startswith("threes")
        subprocess.run([PROGRAM, "train", rules, "--network=lines", "--seed=1", "--out", weights,
                        *(["--hint", "--games=50000"] if threes else ["--games=10000"])],
                       check=True, capture_output=True)
    return f"ntuple:weights={weights}"


def biased_draws():
    for bias, label, rule_sets in BIASES:
        for rules in rule_sets:
            logs, _, caught, _, weakest = trials(bias, os.environ.get("AUDIT_SEEDS", 20), 1e-6, rules, 1000)
            report(f"{rules}, 1000 games, {label}", f"{caught} of {logs} caught, p <= {weakest:.0e}",
                   "all", caught == logs)


def chosen_games(scratch):
    logs = os.environ.get("AUDIT_CHOSEN_LOGS", 5)
    for rules in CHOSEN_RULES:
        for name, player in [("greedy", "greedy"), ("trained", trained(scratch, rules))]:
            caught = [trials(f"best-of-{times}", logs, 1e-6, rules, 1000, player)[2] for times in (2, 3, 10)]
            report(f"{rules}, {name}, the best 1000 of 2, 3 and 10 thousand",
                   f"{caught[0]}, {caught[1]} and {caught[2]} of {logs} caught")
        if rules == "2584-hard":  # this network hardly ever wins there
            continue
        _, played, found, _, _ = trials("winners", logs, 1e-6, rules, 1000, trained(scratch, rules))
        report(f"{rules}, trained, only the games won ({100 * 1000 * int(logs) / played:.0f}%)",
               f"{found} of {logs} caught")


def report_false_alarms(label, logs, games, alarms, lucky):
    report(f"{label} ({games:,} games): alarms at 1 in 1,000", f"{alarms} of {logs:,} logs",
           f"at most {logs // 1000}", alarms <= logs // 1000)
    report("  the bet on survival made 20 times its stake", f"{lucky} of {logs:,} logs",
           f"at most {logs // 20}", lucky <= logs // 20)


def honest_players(scratch):
    """Searching players get fewer logs, and so do the long games of 2048 and 2584."""
    logs = int(os.environ.get("AUDIT_PLAYER_LOGS", 64))
    for name, slowness in [("heuristic", 1), ("trained", 1), ("searching", 8)]:
        counts = []
        for rules in RANDOM_TILE_RULES:
            player = name if name == "heuristic" else trained(scratch, rules)
            long_games = not rules.startswith("threes") and not rules.endswith("2x3")
            count = max(logs // slowness // (8 if long_games else 1), 1)
            counts.append(trials("varied", count, 1e-3, rules, 200 if long_games else 500,
                                 player + (",depth=2" if name == "searching" else ""))[:4])
        report_false_alarms(f"{name} players", *map(sum, zip(*counts)))


def run(scratch):
    biased_draws()
    chosen_games(scratch)
    mixed = trials("mixed", os.environ.get("AUDIT_HONEST_LOGS", 100_000), 1e-3)
    report_false_alarms("simple players", *mixed[:4])
    honest_players(scratch)
