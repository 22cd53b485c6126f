"""A round robin of 40 C programs, a Swiss of 1,000 against one of 100, and ratings of simulated results."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from measure import PROGRAM, children_cpu_seconds, report

SOURCE = Path(__file__).parent / "tournament" / "entrant.c"
ENTRANTS = 40
CORES = sorted(os.sched_getaffinity(0))[:2]


def round_robin(entries, out, *options):
    """The games, the wall time since the last build, and the CPU time of the programs and the judge."""
    command = [PROGRAM, "tournament", "2048-tournament", *entries, "--seed=1", "--out", out, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL,
                          preexec_fn=lambda: os.sched_setaffinity(0, CORES)) as judge:
        os.waitid(os.P_PID, judge.pid, os.WEXITED | os.WNOWAIT)
        end = time.time()
        ticks = Path(f"/proc/{judge.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    standings = json.loads((out / "standings.json").read_text())
    assert judge.returncode == 0 and not standings["left_out"]
    assert not any(row["forfeits"] for row in standings["standings"])
    built = max(path.stat().st_mtime for path in out.glob("state/entries/*/result.json"))
    programs = sum(json.loads(path.read_text())["metrics"]["cpu_seconds"]
                   for path in out.glob("entrants/*/result.json"))
    return standings["games"], end - built, programs, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def speed(scratch):
    entries = [scratch / f"s{number:03}.c" for number in range(1, ENTRANTS + 1)]
    for variant, entry in enumerate(entries):
        entry.write_text(f"#define VARIANT {variant}\n" + SOURCE.read_text())
    games, wall, programs, judge = round_robin(entries, scratch / "final")
    report(f"{ENTRANTS} programs, {games:,} games and pages, on {len(CORES)} cores", f"{wall:.1f} s",
           "under 60", wall < 60)
    report("  CPU time of the programs, and of the judge's process", f"{programs:.1f} s, {judge:.1f} s")
    report("  the judge's share of those", f"{judge / (judge + programs):.0%}")
    report("  the cores' time that the programs did not get", f"{1 - programs / wall / len(CORES):.0%}")
    baseline = round_robin(entries, scratch / "pairs", "--group=1")[1]
    report("  against starting the programs for each pair", f"{baseline / wall:.1f} times as fast")


def swiss(scratch: Path, entrants: int) -> tuple[int, float]:
    """The games, and the CPU time of all processes. Quick games leave the judge's own work in plain view."""
    entries = [f"e{number}=builtin:random" for number in range(entrants)]
    if source := os.environ.get("SWISS_ENTRY"):
        entries = [shutil.copy(source, f"{scratch}/e{number}{Path(source).suffix}")
                   for number in range(entrants)]
    before = children_cpu_seconds()
    done = subprocess.run([PROGRAM, "tournament", "2048-tournament", *entries, "--system=swiss",
                           "--matches=1", "--seed=1", "--json", "--out", scratch / f"swiss-{entrants}"],
                          check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)["games"], children_cpu_seconds() - before


def growth(scratch: Path) -> None:
    (few, small), (many, large) = swiss(scratch, 100), swiss(scratch, 1000)
    report(f"CPU time of a Swiss of 100 ({few:,} games), of 1,000 ({many:,})",
           f"{small:.2f} s, {large:.2f} s")
    report("  the second against the first", f"{large / small:.1f} times", f"{many / few:.1f}, as the games",
           large / small <= many / few)


def statistics():
    output = subprocess.run([PROGRAM.parent / "tests/bench/rating_trials"], check=True, capture_output=True,
                            text=True).stdout
    for kind, case, *figures in (line.split("\t") for line in output.splitlines()):
        if kind == "ratings":
            coverage, doubt, margin, error, trials = map(float, figures)
            report(f"Elo, {case}: intervals that cover",
                   f"{coverage:.1%} (standard error {doubt:.1%}) in {trials:,.0f} trials; "
                   f"+/- {margin:.0f}, error {error:.0f}", "94% or more", coverage >= 0.94)
        else:
            first, second, games = map(float, figures)
            report(f"compare, A wins {case}%: names A, names B, mean games",
                   f"{first:.1%}, {second:.1%}, {games:,.0f}")


def run(scratch):
    speed(scratch)
    growth(scratch)
    statistics()
