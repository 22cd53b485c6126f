"""validate beside md5sum, on logs of random play: speed, threads, scaling and memory.

FRAMEWORK=PATH, the executable of the course's C++ framework for 2048, puts its --load beside them.
"""
import os
import subprocess

from measure import PROGRAM, race, report

GAMES = {"2048": 50_000, "2584": 20_000, "threes-basic": 130_000, "threes-hard": 110_000}  # over 30 MB each
ROUNDS = 15


def make_log(path, rules, games):
    subprocess.run([PROGRAM, "play", rules, "--agent", "random", "--games", str(games), "--seed", "1",
                    "--out", path], check=True, capture_output=True)
    return path


def validate(log, rules, *options, threads=1):
    return [PROGRAM, "validate", "--rules", rules, "--threads", str(threads), *options, log]


def peak_megabytes(command):
    """Through time(1): a child of this interpreter would start with the interpreter's own peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def compare_with_md5sum(log, rules):
    time = race({"md5sum": ["md5sum", log], "audit": validate(log, rules),
                 "moves": validate(log, rules, "--no-audit"), "two": validate(log, rules, threads=2)}, ROUNDS)
    audit, moves = time["audit"] / time["md5sum"], time["moves"] / time["md5sum"]
    gain, megabytes = time["audit"] / time["two"], log.stat().st_size / 1e6
    report(f"{rules}, {megabytes:.0f} MB: one thread / md5sum", f"{audit:.2f}", "2", audit <= 2)
    report(f"{rules}: with --no-audit / md5sum", f"{moves:.2f}", "1.5", moves <= 1.5)
    report(f"{rules}: one thread / two threads", f"{gain:.2f}", "1.7", gain >= 1.7)


def compare_with_framework(log, framework):
    time = race({"framework": [framework, "--total=0", f"--load={log}"], "ours": validate(log, "2048")}, 3)
    report("2048: the framework's --load / one thread", f"{time['framework'] / time['ours']:.1f}")


def check_growth(scratch, small, rules):
    games = 10 * GAMES[rules]
    large = make_log(scratch / "large.txt", rules, games)
    time = race({"small": validate(small, rules), "large": validate(large, rules)}, 5)
    growth = time["large"] / time["small"]
    report(f"{rules}: ten times the log / the log", f"{growth:.1f}", "about 10", growth <= 11)
    peak, allowed = peak_megabytes(validate(large, rules, threads=4)), 32 + 16 * games / 1e6
    report(f"{rules}: peak memory, {games:,} games, four threads", f"{peak:.1f} MB", f"{allowed:.1f} MB",
           peak <= allowed)


def run(scratch):
    logs = {rules: make_log(scratch / f"{rules}.txt", rules, games) for rules, games in GAMES.items()}
    for rules, log in logs.items():
        compare_with_md5sum(log, rules)
    if os.environ.get("FRAMEWORK"):
        compare_with_framework(logs["2048"], os.environ["FRAMEWORK"])
    else:
        report("2048: the framework's --load", "skipped: FRAMEWORK is not set")
    check_growth(scratch, logs["threes-basic"], "threes-basic")
