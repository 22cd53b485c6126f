"""The offline page in Chromium beside the native program, in CPU seconds, until the replay is drawn."""
import contextlib
import os
import statistics
import subprocess
import sys
from pathlib import Path

from measure import PROGRAM, ROOT, cpu_seconds, report

sys.path.insert(0, str(ROOT / "tests/e2e"))
GAMES = {"2048": 50_000, "threes-hard": 110_000}  # over 30 MB each
ROUNDS = 3
CHECK = "checkPanel.check().then(() => arguments[0](checkPanel.report))"


def cpu_of_tree(pid):
    """The CPU seconds of a process and of all below it, so far."""
    with contextlib.suppress(OSError):  # one may end meanwhile
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        below = [child for path in Path(f"/proc/{pid}/task").glob("*/children")
                 for child in path.read_text().split()]
        return ticks / os.sysconf("SC_CLK_TCK") + sum(map(cpu_of_tree, below))
    return 0


def run(scratch):
    from browser import Browser, start_chromium
    subprocess.run(["make", "-s", "web", f"BUILD={os.path.relpath(PROGRAM.parent, ROOT)}"], cwd=ROOT,
                   check=True, stdout=subprocess.DEVNULL)
    with start_chromium() as driver:
        driver.set_script_timeout(300)
        page = Browser(driver)
        page.open(PROGRAM.parent / "tilejudge.html")
        for rules, games in GAMES.items():
            log = scratch / f"{rules}.txt"
            subprocess.run([PROGRAM, "play", rules, "--agent", "random", "--games", str(games), "--seed", "1",
                            "--out", log], check=True, capture_output=True)
            page.find("#log-file").send_keys(str(log))
            page.wait(lambda: page.run("return checkPanel.report"))
            native = {"validate": [PROGRAM, "validate", "--threads", 1, log],
                      "show": [PROGRAM, "show", "--html", "-", log]}
            ratios = {name: [] for name in native}
            for _ in range(ROUNDS):
                start = cpu_of_tree(driver.service.process.pid)
                assert '"verdict":"valid"' in driver.execute_async_script(CHECK)
                seconds = cpu_of_tree(driver.service.process.pid) - start
                for name, command in native.items():
                    ratios[name].append(seconds / cpu_seconds(command))
            for name, label in ("validate", "validate on one thread"), ("show", "show --html"):
                ratio = statistics.median(ratios[name])
                report(f"{rules}, {log.stat().st_size / 1e6:.0f} MB: page / {label}",
                       f"{ratio:.1f}", "5", ratio <= 5)
