"""The offline page in Chromium beside the native program: from choosing a log until its replay is drawn."""
import os
import statistics
import subprocess
import sys

from measure import PROGRAM, ROOT, race, report

sys.path.insert(0, str(ROOT / "tests/e2e"))
GAMES = {"2048": 50_000, "threes-hard": 110_000}  # over 30 MB each
ROUNDS = 5
CHECK = """const done = arguments[0], start = performance.now();
checkPanel.check().then(() => done([(performance.now() - start) / 1000, checkPanel.report]));"""


def run(scratch):
    from browser import Browser, start_chromium
    subprocess.run(["make", "-s", "web", f"BUILD={os.path.relpath(PROGRAM.parent, ROOT)}"], cwd=ROOT,
                   check=True, stdout=subprocess.DEVNULL)
    with start_chromium() as driver:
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
                seconds, verdict = driver.execute_async_script(CHECK)
                assert '"verdict":"valid"' in verdict
                for name, time in race(native, 1).items():
                    ratios[name].append(seconds / time)
            for name, label in ("validate", "validate on one thread"), ("show", "show --html"):
                ratio = statistics.median(ratios[name])
                report(f"{rules}, {log.stat().st_size / 1e6:.0f} MB: page / {label}",
                       f"{ratio:.1f}", "5", ratio <= 5)
