"""tilejudge_batch_step on 4,096 games, beside `play` with its random agent."""
import json
import subprocess

from measure import PROGRAM, report


def run(scratch):
    for rules in "2048", "threes":
        steps = float(subprocess.check_output([PROGRAM.parent / "tests/bench/library_steps", rules]))
        play = json.loads(subprocess.check_output(
            [PROGRAM, "play", rules, "--agent", "random", "--games", "50000", "--json"]))
        report(f"{rules}: million steps a CPU second", f"{steps / 1e6:.1f}", "20", steps >= 20e6)
        report(f"{rules}: steps / the slides of play", f"{steps / play['slides_per_second']:.2f}")
