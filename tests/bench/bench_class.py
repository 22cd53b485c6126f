"""The judge's own share of grade-all's time, against building and running the same programs bare.

A program's CPU time varies between runs by more than the judge takes. So each side's time is compared without
the CPU time of its graded runs, which a sandbox does not change (see bench_sandbox.py).
"""
import json
import os
import shutil
import subprocess
import time

from measure import PROGRAM, ROOT, children_cpu_seconds, report, seconds

PROBLEM = "threes-1-environment"
STUDENTS = int(os.environ.get("CLASS_SIZE", 20))
SEED = 1
TRIAL_GAMES = [2, 22]
MOST_WALL_PER_CPU = 1.1  # beyond this, the bare runs waited for a core, and so seem slower than they are
GROUP = 10  # judged and bare runs take turns by groups, so that a busy spell hits both alike


def hand_in(folder, number):
    """Of ten students, seven hand in C (three as a zip), one C that does not compile, and two Python."""
    solution = ROOT / "problems" / PROBLEM / "solutions" / ("python" if number % 5 == 4 else "c")
    for part in [*json.loads((solution / "solution.json").read_text()).get("include", []), "."]:
        shutil.copytree(solution / part, folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("solution.json"))
    if (folder / "game.c").exists():
        makefile = "player:\n\tcc -O2 -o player *.c -lm\n"
        (folder / "Makefile").write_text(makefile)
    if number % 10 == 7:
        (folder / "game.c").write_text("int broken(void) { return }\n")


def run_bare(folder):
    """The times of the build with the graded run and of the two trial runs, and the graded run's CPU time."""
    made = (folder / "Makefile").exists()
    program = ["./player"] if made else ["/usr/bin/python3", "main.py"]
    options = {"cwd": folder, "env": {**os.environ, "TILEJUDGE_SEED": str(SEED)}, "capture_output": True}
    start = time.perf_counter()
    if made and subprocess.run(["make", "-s"], **options).returncode:
        return time.perf_counter() - start, 0, 0
    before = children_cpu_seconds()
    subprocess.run([*program, "--total=1000", "--save=games.txt"], check=True, **options)
    graded, cpu = time.perf_counter(), children_cpu_seconds() - before
    for games in TRIAL_GAMES:
        subprocess.run([*program, f"--total={games}", "--save=trial.txt"], check=True, **options)
    return graded - start, time.perf_counter() - graded, cpu


def run_judged(command):
    """The wall time, and the CPU time of the judge's threads, which /proc has until it is reaped."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as judge:
        os.waitid(os.P_PID, judge.pid, os.WEXITED | os.WNOWAIT)
        wall = time.perf_counter() - start
        with open(f"/proc/{judge.pid}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
    assert judge.returncode == 0
    return wall, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def graded_cpu_seconds(out):
    results = [json.loads(path.read_text()) for path in out.glob("students/*/result.json")]
    return sum(result["metrics"]["cpu_seconds"] for result in results if result["verdict"] == "AC")


def without_trials(folder):
    shutil.copytree(ROOT / "problems" / PROBLEM, folder)
    settings = json.loads((folder / "problem.json").read_text())
    (folder / "problem.json").write_text(json.dumps({**settings, "evidence": "off"}))
    return folder


def run(scratch):
    problems = {"without trial runs": without_trials(scratch / "problem"), "with trial runs": PROBLEM}
    bare, judged, judged_runs, own_cpu, accepted = (dict.fromkeys(problems, 0) for _ in range(5))
    resumed = bare_cpu = bare_runs = 0
    for first in range(0, STUDENTS, GROUP):
        inbox, copies = (scratch / f"{name}-{first}" for name in ("inbox", "bare"))
        for number in range(first, first + GROUP):
            folder = inbox / f"s{number:03}"
            hand_in(folder, number)
            shutil.copytree(folder, copies / folder.name)
            if number % 10 < 3:
                shutil.make_archive(folder, "zip", folder)
                shutil.rmtree(folder)
        before = children_cpu_seconds()
        for graded, trials, cpu in map(run_bare, copies.iterdir()):
            bare_runs += cpu
            bare["without trial runs"] += graded
            bare["with trial runs"] += graded + trials
        bare_cpu += children_cpu_seconds() - before
        for name, problem in problems.items():
            out = scratch / f"{name} {first}"
            command = [PROGRAM, "grade-all", problem, inbox, "--out", out, "--jobs=1", f"--seed={SEED}"]
            wall, cpu = run_judged(command)
            judged[name] += wall
            judged_runs[name] += graded_cpu_seconds(out)
            own_cpu[name] += cpu
            accepted[name] += (out / "grades.csv").read_text().count(",AC,")
        resumed += seconds(command, stderr=subprocess.DEVNULL)
    quiet = bare["with trial runs"] < MOST_WALL_PER_CPU * bare_cpu
    for name, problem in problems.items():
        assert accepted[name] == len(list(scratch.glob("bare-*/*/games.txt"))) == STUDENTS * 9 // 10
        overhead = (judged[name] - judged_runs[name]) - (bare[name] - bare_runs)
        share = 100 * overhead / judged[name]
        report(f"{STUDENTS} submissions built and run bare, {name}", f"{bare[name]:.1f} s")
        report("  the same by grade-all --jobs 1", f"{judged[name]:.1f} s")
        report("  the judge's own time, a submission", f"{1000 * overhead / STUDENTS:.0f} ms")
        report("  the judge's own share", f"{share:.1f}%" if quiet else "unknown: a busy machine",
               "under 5%" if quiet and problem != PROBLEM else None, share < 5)
        report("  CPU time of the judge's threads, a submission", f"{1000 * own_cpu[name] / STUDENTS:.1f} ms")
    report("resuming with nothing left to run, a submission", f"{1000 * resumed / STUDENTS:.1f} ms")
