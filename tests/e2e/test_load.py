"""A verdict of time is about the program, whatever else wants its core. More load changes no test."""
import contextlib
import json
import os
import subprocess
import sys

import pytest
from duelists import duel_problem, duelist
from submissions import RUBRIC, Course, write
from test_referee import Bench, client

CORE = {max(os.sched_getaffinity(0))}
# By the thread's clock, so the load cannot change what it needs.
BURN = """import time
def burn(seconds):
    while time.thread_time() < seconds:
        pass
"""


@contextlib.contextmanager
def one_core(rivals):
    """What is started inside shares a core with so many busy processes. Each has a session of its own,
    as a box has, since the kernel may share a core out by session."""
    cores = os.sched_getaffinity(0)
    spin = "import time\nend = time.monotonic() + 120\nwhile time.monotonic() < end: pass"
    os.sched_setaffinity(0, CORE)
    busy = [subprocess.Popen([sys.executable, "-c", spin], start_new_session=True) for _ in range(rivals)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
        for process in busy:
            process.kill()
            process.wait()


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def grade(course, statements, *options):
    return course.run({"main.py": course.python(BURN + statements)}, "--json", *options).json


@pytest.mark.parametrize("options", [(), ("--no-sandbox",)])
def test_waiting_for_a_core_is_not_wall_time(course, options):
    course.set_problem({"wall_seconds": 1})
    with one_core(3):
        result = grade(course, "burn(0.4)", *options)
    assert (result["verdict"], result["grade"]) == ("AC", 100), result
    assert result["timing"]["delay_seconds"] > 0.6


def test_waiting_for_a_core_does_not_make_a_start_late(tilejudge, tmp_path):
    bench = Bench(tilejudge, tmp_path, kind="play", rules="2048-2x3", games=2)
    with one_core(5):
        result = bench(client(start="burn(0.6)"), limits={"startup_seconds": 1})
    assert result["verdict"] == "AC", result


def test_an_endless_loop_is_too_slow_on_a_busy_machine_too(course):
    course.set_problem({"cpu_seconds": 0.2})
    with one_core(1):
        result = grade(course, "burn(60)")
    assert result["verdict"] == "TLE" and "its 0.2 s of CPU time" in result["message"], result
    assert result["timing"]["runs"] >= 2 and result["timing"]["disturbed_runs"] >= 1


@pytest.mark.slow
def test_a_time_that_is_never_measured_quietly_gives_no_grade(course):
    course.set_problem({"cpu_seconds": 0.2})
    with one_core(2):
        result = grade(course, "burn(0.25)")
    assert (result["verdict"], result["grade"]) == ("JE", None) and "too busy" in result["message"], result
    assert (result["timing"]["runs"], result["timing"]["disturbed_runs"]) == (4, 4)


@pytest.mark.parametrize("statements", [
    "import os\nfor _ in range(4): os.fork()\nburn(60)",
    "import os\nwhile True: os.sched_yield()",
    "while True: time.sleep(0.00001)",
    "time.sleep(60)",
], ids=["processes", "yields", "naps", "sleeps"])
@pytest.mark.slow
def test_a_program_cannot_earn_je_by_disturbing_itself(course, statements):
    course.set_problem({"cpu_seconds": 0.3, "wall_seconds": 0.6})
    with one_core(1):
        result = grade(course, statements)
    assert result["verdict"] == "TLE", result


def test_the_result_says_how_near_the_limit_it_was(course, tmp_path):
    course.set_problem({"cpu_seconds": 1})
    outcome = course.run({"main.py": course.python(BURN + "burn(0.91)")}, "--out", tmp_path / "out")
    margin = json.loads((tmp_path / "out" / "result.json").read_text())["timing"]["cpu_margin_percent"]
    assert 0 < margin <= 9 and f"The CPU time was {margin:.1f}% under its limit." in outcome.out, outcome


@pytest.mark.slow
def test_a_tournament_gives_no_speed_penalty_from_disturbed_games(tilejudge, tmp_path):
    rules = {"base": "2048-duel", "rows": 2, "columns": 2}
    problem = write(duel_problem(tmp_path, {"moves_per_second": 150}, rules=rules), {"rubric.json": RUBRIC})
    twist = "end = time.thread_time() + 0.008; exec('while time.thread_time() < end: pass')"
    entries, out = [duelist(tmp_path, "ann", twist), duelist(tmp_path, "bob")], tmp_path / "out"
    with one_core(2):
        tilejudge("tournament", problem, *entries, "--matches=1", "--out", out)
    results = [json.loads((out / "entrants" / name / "result.json").read_text()) for name in ("ann", "bob")]
    assert [(each["verdict"], each["grade"]) for each in results] == [("JE", None), ("AC", 100)], results
