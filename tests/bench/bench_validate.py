"""validate beside md5sum, on logs of random play: speed, threads, scaling and memory.

FRAMEWORK=PATH, the executable of the course's C++ framework for 2048, puts its --load beside them.
"""
import os
import statistics
import subprocess
from pathlib import Path

from measure import PROGRAM, cpu_seconds, race, report

GAMES = {"2048": 50_000, "2584": 20_000, "threes-basic": 130_000, "threes-hard": 110_000}  # over 30 MB each
ROUNDS = 21
AVX512 = {"avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512_vbmi2", "avx512_vnni", "avx512_vpopcntdq",
          "avx512_bitalg"}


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


def compare_with_md5sum(log: Path, rules: str) -> None:
    runs = [("AVX2", validate(log, rules), "avx2", 2.0),
            ("--no-audit", validate(log, rules, "--no-audit"), "", 1.5)]
    if AVX512 <= set(Path("/proc/cpuinfo").read_text().split()):
        runs.insert(0, ("AVX-512", validate(log, rules), "", 1.2))
    else:
        report(f"{rules}: AVX-512", "skipped: this processor lacks it")
    rounds = [[cpu_seconds(["md5sum", log])] +
              [cpu_seconds(run[1], env={**os.environ, "TILEJUDGE_PORTABLE": run[2]}) for run in runs]
              for _ in range(ROUNDS)]
    md5sum, *ours = zip(*rounds)
    for (name, _, _, target), times in zip(runs, ours):
        ratio, quickest = statistics.median(times) / statistics.median(md5sum), min(times) / min(md5sum)
        report(f"{rules}, {log.stat().st_size / 1e6:.0f} MB: one thread, {name} / md5sum",
               f"{ratio:.2f}; the quickest runs {quickest:.2f}", target, ratio <= target)


def compare_threads(log: Path, rules: str) -> None:
    """The first figure needs two idle cores. The second is in CPU time, and does not."""
    time = race({"one": validate(log, rules), "two": validate(log, rules, threads=2)}, ROUNDS)
    gain = time["one"] / time["two"]
    report(f"{rules}: one thread / two threads", f"{gain:.2f}", "1.8", gain >= 1.8)
    command = [PROGRAM.parent / "tests/bench/serial_share", rules, log]
    share = statistics.median(float(subprocess.check_output(command)) for _ in range(3))
    report(f"{rules}: serial share, and the gain that it allows", f"{share:.1%}, {2 / (1 + share):.2f}")


def compare_with_framework(log, framework):
    time = race({"framework": [framework, "--total=0", f"--load={log}"], "ours": validate(log, "2048")}, 3)
    report("2048: the framework's --load / one thread", f"{time['framework'] / time['ours']:.1f}")


def check_growth(scratch, small, rules):
    games = 10 * GAMES[rules]
    large = make_log(scratch / "large.txt", rules, games)
    time = race({"small": validate(small, rules), "large": validate(large, rules)}, 3)
    growth = time["large"] / time["small"]
    report(f"{rules}: ten times the log / the log", f"{growth:.1f}", "about 10", growth <= 11)
    peak, allowed = peak_megabytes(validate(large, rules, threads=4)), 32 + 16 * games / 1e6
    report(f"{rules}: peak memory, {games:,} games, four threads", f"{peak:.1f} MB", f"{allowed:.1f} MB",
           peak <= allowed)


def run(scratch):
    logs = {rules: make_log(scratch / f"{rules}.txt", rules, games) for rules, games in GAMES.items()}
    for rules, log in logs.items():
        compare_with_md5sum(log, rules)
        compare_threads(log, rules)
    if os.environ.get("FRAMEWORK"):
        compare_with_framework(logs["2048"], os.environ["FRAMEWORK"])
    else:
        report("2048: the framework's --load", "skipped: FRAMEWORK is not set")
    check_growth(scratch, logs["threes-basic"], "threes-basic")
