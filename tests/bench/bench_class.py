"""The judge's own share of grade-all's time, against building and running the same programs bare."""
import json
import os
import shutil
import subprocess
import time

from measure import PROGRAM, ROOT, report, seconds

PROBLEM = "threes-1-environment"
STUDENTS = int(os.environ.get("CLASS_SIZE", 100))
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
    run = "make -s && ./player" if (folder / "Makefile").exists() else "/usr/bin/python3 main.py"
    start = time.perf_counter()
    subprocess.run(run + " --total=1000 --save=games.txt", shell=True, cwd=folder, capture_output=True)
    return time.perf_counter() - start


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


def run(scratch):
    bare = judged = own_cpu = resumed = 0
    accepted = 0
    for first in range(0, STUDENTS, GROUP):
        inbox, copies, out = (scratch / f"{name}-{first}" for name in ("inbox", "bare", "out"))
        for number in range(first, first + GROUP):
            folder = inbox / f"s{number:03}"
            hand_in(folder, number)
            shutil.copytree(folder, copies / folder.name)
            if number % 10 < 3:
                shutil.make_archive(folder, "zip", folder)
                shutil.rmtree(folder)
        command = [PROGRAM, "grade-all", PROBLEM, inbox, "--out", out, "--jobs=1"]
        bare += sum(map(run_bare, copies.iterdir()))
        wall, cpu = run_judged(command)
        judged, own_cpu = judged + wall, own_cpu + cpu
        resumed += seconds(command, stderr=subprocess.DEVNULL)
        accepted += (out / "grades.csv").read_text().count(",AC,")
    assert accepted == len(list(scratch.glob("bare-*/*/games.txt"))) == STUDENTS * 9 // 10
    share = 100 * (1 - bare / judged)
    report(f"{STUDENTS} submissions built and run bare, one at a time", f"{bare:.1f} s")
    report("the same by grade-all --jobs 1", f"{judged:.1f} s")
    report("the judge's own share of that", f"{share:.1f}%", "under 5%", share < 5)
    report("CPU time of the judge's threads, a submission", f"{1000 * own_cpu / STUDENTS:.1f} ms")
    report("resuming with nothing left to run, a submission", f"{1000 * resumed / STUDENTS:.1f} ms")
