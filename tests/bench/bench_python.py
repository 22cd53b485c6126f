"""The Python environments, beside the one of rgal/gym-2048 if $GYM_2048 names its folder."""
import os
import statistics
import subprocess
import sys
import time

from measure import PROGRAM, ROOT, report

ROUNDS = 7
GAMES = 4096


def one_environment(env):
    """Random actions, and a reset after each game."""
    import numpy as np
    actions = np.random.default_rng(1).integers(4, size=10_000).tolist()
    env.reset(seed=1)
    start = time.process_time()
    for action in actions:
        if env.step(action)[2]:
            env.reset()
    return len(actions) / (time.process_time() - start)


def many_environments(envs, steps):
    import numpy as np
    actions = np.random.default_rng(1).integers(4, size=(steps, envs.num_envs))
    envs.reset(seed=1)
    start = time.process_time()
    for row in actions:
        envs.step(row)
    return actions.size / (time.process_time() - start)


def measure():
    import gymnasium
    import tilejudge  # noqa: F401
    name = "tilejudge/2048-v0"
    ours, vector = gymnasium.make(name), gymnasium.make_vec(name, GAMES)
    looped = gymnasium.make_vec(name, 64, vectorization_mode="sync")
    runs = {"vector": lambda: many_environments(vector, 500), "ours": lambda: one_environment(ours),
            "looped": lambda: many_environments(looped, 100)}
    if folder := os.environ.get("GYM_2048"):
        sys.path.insert(0, folder)
        gymnasium.register("peer/2048-v0", "env.envs:Game2048Env")
        peer = gymnasium.make("peer/2048-v0")
        runs["peer"] = lambda: one_environment(peer)
    rounds = [{label: run() for label, run in runs.items()} for _ in range(ROUNDS)]
    speed = {label: statistics.median(each[label] for each in rounds) for label in runs}

    report(f"{GAMES} games at once: steps a CPU second", f"{speed['vector'] / 1e6:.1f} million", "20 million",
           speed["vector"] >= 20e6)
    report("  against Gymnasium's loop over environments", f"{speed['vector'] / speed['looped']:.0f} times")
    report("one environment: steps a CPU second", f"{speed['ours']:,.0f}")
    if "peer" in speed:
        ratio = speed["ours"] / speed["peer"]
        report(f"  against rgal/gym-2048 ({speed['peer']:,.0f})", f"{ratio:.1f} times", "5", ratio >= 5)
    else:
        report("  against rgal/gym-2048", "skipped: set GYM_2048 to its folder")


def run(scratch):
    python = subprocess.check_output([ROOT / "tests/python/environment.sh"], text=True).strip()
    if python:
        # Idle threads of NumPy's linear algebra would count as CPU time.
        subprocess.run([python, "-B", __file__], check=True, env={
            **os.environ, "PYTHONPATH": str(PROGRAM.parent / "libexec/python"), "OPENBLAS_NUM_THREADS": "1"})


if __name__ == "__main__":
    measure()
