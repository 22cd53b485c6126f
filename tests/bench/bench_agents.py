"""The speed of `ntuple` on Axes + Rects in 2048, beside TDL2048+ (-n 4x6patt) with the same training.

TDL2048            the path of TDL2048+'s program; without it only our own paths are compared. Several
                   builds go between colons: on AMD before Zen 3, `make BMI2=no` gives it a faster one.
BENCH_TRAIN_GAMES  how many games each side trains for, in thousands (default 20)
"""
import json
import os
import re
import statistics
import subprocess

from measure import PROGRAM, children_cpu_seconds, report

GAMES = 2000
ROUNDS = 5


def timed(command, **environment):
    """Its output and its CPU seconds."""
    before = children_cpu_seconds()
    out = subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True,
                         env={**os.environ, **environment}).stdout
    return out, children_cpu_seconds() - before


class Ours:
    def __init__(self, weights, **environment):
        self.weights, self.environment = weights, environment

    def train(self, thousands):
        return timed([PROGRAM, "train", "2048", "--network", "axes-rects", "--games", 1000 * thousands,
                      "--seed", 1, "--out", self.weights])[1]

    def play(self, games):
        out, cpu = timed([PROGRAM, "play", "2048", "--agent", f"ntuple:weights={self.weights}",
                          "--games", games, "--seed", 2, "--json"], **self.environment)
        result = json.loads(out)
        return result["slides"], cpu, result["mean_score"]


class Peer:
    def __init__(self, program, weights, **environment):
        self.command = [program, "-n", "4x6patt", "-%", "none"]
        self.weights, self.environment = weights, environment

    def train(self, thousands):
        return timed([*self.command, "-t", f"{thousands}x1000", "-tt", "backward", "-s", 1,
                      "-o", self.weights])[1]

    def play(self, games):
        """It prints its wall time and its slides a second, whose product is its slides."""
        out, cpu = timed([*self.command, "-i", self.weights, "-e", f"1x{games}", "-s", 2], **self.environment)
        milliseconds, rate = re.search(r"^\d+/\d+ (\d+)ms (\S+)ops", out, re.M).groups()
        slides = int(milliseconds) * float(rate) / 1000 if int(milliseconds) else 0
        return slides, cpu, float(re.search(r"avg=(\d+)", out)[1])


def speed(player, games):
    """Slides a CPU second, less what a run of one game takes: that is the loading of the weights."""
    few, loading, _ = player.play(1)
    slides, cpu, mean_score = player.play(games)
    return (slides - few) / (cpu - loading), mean_score


def run(scratch):
    thousands = int(os.environ.get("BENCH_TRAIN_GAMES", 20))
    builds = list(filter(None, os.environ.get("TDL2048", "").split(":")))
    ours, theirs = scratch / "ours.bin", scratch / "theirs.w"
    peers = {}
    for number, build in enumerate(builds, 1):
        name = f"TDL2048+ #{number}" if len(builds) > 1 else "TDL2048+"
        peers[name] = Peer(build, theirs)
        # We ask the kernel for huge pages and it does not. From glibc 2.35, this asks on its behalf.
        peers[f"{name} on huge pages"] = Peer(build, theirs, GLIBC_TUNABLES="glibc.malloc.hugetlb=1")
    players = {"ntuple": Ours(ours), "ntuple without AVX2": Ours(ours, TILEJUDGE_PORTABLE="1"), **peers}
    for name in ["ntuple", *list(peers)[:1]]:
        report(f"{name}: training for {thousands},000 games", f"{players[name].train(thousands):.1f} CPU s")

    speeds, scores = {name: [] for name in players}, {}
    for _ in range(ROUNDS):
        for name, player in players.items():
            rate, scores[name] = speed(player, GAMES // 4 if "without" in name else GAMES)
            speeds[name].append(rate)
    for name, rates in speeds.items():
        report(f"{name}: play (mean score {scores[name]:.0f})",
               f"{statistics.median(rates) / 1e6:.2f} million slides a CPU second")
    for name in list(players)[1:]:
        ratio = statistics.median(a / b for a, b in zip(speeds["ntuple"], speeds[name]))
        report(f"ntuple / {name}", f"{ratio:.2f}", "at least 2" if name in peers else None, ratio >= 2)
    if not peers:
        report("ntuple / TDL2048+", "skipped: set TDL2048 to the path of its program")
