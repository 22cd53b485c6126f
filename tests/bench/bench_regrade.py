"""How long a student's write waits during staff's long work on a large course, on SQLite and PostgreSQL."""
import contextlib
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import ROOT, report

sys.path.insert(0, str(ROOT / "tests/e2e"))
from large_course import PROBLEM, LargeCourse  # noqa: E402
from postgres import Postgres  # noqa: E402
from server import Server, problem_files  # noqa: E402

STORED, EACH, TARGET_MS, IDLE_SECONDS = 100_000, 50, 100, 4


@contextlib.contextmanager
def writes_timed(course, label):
    """Meanwhile a student uploads a new file every 20 ms. Each upload is one synced transaction."""
    over, times = threading.Event(), []

    def write():
        while not over.wait(0.02):
            start = time.perf_counter()
            course.student.call("POST", "/files", os.urandom(64))
            times.append(1000 * (time.perf_counter() - start))

    with ThreadPoolExecutor(1) as pool:
        writer, start = pool.submit(write), time.perf_counter()
        try:
            yield
        finally:
            over.set()
        writer.result()
    times.sort()
    report(f"  {label}", f"{time.perf_counter() - start:.1f} s; writes: median "
           f"{times[len(times) // 2]:.0f} ms, longest {times[-1]:.0f} ms", f"{TARGET_MS} ms",
           times[-1] <= TARGET_MS)


def poll(look):
    while not look():
        time.sleep(0.5)


def cpu_ms(course):
    """Of the server's main thread, which looks for final runs, and of PostgreSQL's connections."""
    ids = {course.server.process.pid}
    if course.postgres:
        ids |= {row[0] for row in course.run_sql("SELECT pid FROM pg_stat_activity WHERE usename = 'judge'")}
    return sum(int(Path(f"/proc/{one}/schedstat").read_text().split()[0]) for one in ids) / 1e6


def final_runs(course, students):
    admin = course.admin
    course.server.stop()
    course.server.start("--workers", "0")
    with writes_timed(course, "starting the final runs at the due time"):
        admin.call("PATCH", PROBLEM, {"final_run": True, "due_at": time.strftime("%F %T UTC", time.gmtime())})
        poll(lambda: f"jobs_waiting {students + 1}\n" in admin.get("//metrics").decode())
    before = cpu_ms(course)
    time.sleep(IDLE_SECONDS)
    report("  looking for due final runs after that",
           f"{(cpu_ms(course) - before) / IDLE_SECONDS / 10:.2f}% of a core")


def measure(name, course, stored):
    admin, students = course.admin, stored // EACH
    print(f"  {name}, with {stored:,} submissions by {students:,} students:", flush=True)
    course.fill(students, stored)
    course.set_criteria({"name": "Playing", "points": 60, "max": 80},
                        {"name": "Report", "by_hand": True, "max": 20})
    os.sync()
    with writes_timed(course, "baseline: no other work"):
        time.sleep(1)
    with writes_timed(course, "the preview of a regrade"):
        regrade = admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})["id"]
        poll(lambda: admin.get(f"/rejudges/{regrade}")["state"] == "ready")
    with writes_timed(course, "applying it"):
        assert admin.call("POST", f"/rejudges/{regrade}/apply")["applied"] == stored + 1
    marks = "id,Report\n" + "".join(f"copy{number},15\n" for number in range(students // 10))
    with writes_timed(course, "importing marks for a tenth of the students"):
        assert len(admin.call("POST", PROBLEM + "/marks", marks)["changes"]) == students // 10
    final_runs(course, students)
    with writes_timed(course, "queueing a rejudge of them all"):
        rejudge = admin.call("POST", PROBLEM + "/rejudges", {"kind": "rejudge"})["id"]
        poll(lambda: f"jobs_waiting {students + stored + 2}\n" in admin.get("//metrics").decode())
    with writes_timed(course, "discarding that"):
        time.sleep(0.1)
        admin.call("DELETE", f"/rejudges/{rejudge}")


def run(scratch):
    problems = {"large": problem_files(games=100)}
    if stored := int(os.environ.get("REGRADE_SQLITE", STORED)):
        with Server(scratch / "sqlite", problems=problems) as server:
            measure("SQLite", LargeCourse(server), stored)
    if stored := int(os.environ.get("REGRADE_POSTGRES", STORED)):
        with Postgres(durable=True) as postgres:
            url, os.environ["PGPASSWORD"] = postgres.new_database(), postgres.password
            with Server(scratch / "postgres", "--database", url, problems=problems) as server:
                measure("PostgreSQL", LargeCourse(server, postgres, url), stored)
