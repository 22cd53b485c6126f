"""The queue handing empty jobs to 64 simulated workers, on SQLite and PostgreSQL. Results are synced."""
import os
import subprocess
import sys
import time

from measure import PROGRAM, ROOT, report

sys.path.insert(0, str(ROOT / "tests/e2e"))
from postgres import Postgres  # noqa: E402

TARGET = 1000


def syncs_a_second(path, count=500):
    with open(path, "wb", buffering=0) as file:
        start = time.perf_counter()
        for _ in range(count):
            file.write(bytes(4096))
            os.fdatasync(file.fileno())
        return count / (time.perf_counter() - start)


def measure(name, syncs, *arguments):
    rates = {}
    table = subprocess.check_output([PROGRAM.parent / "tests/bench/queue_trials", *arguments], text=True)
    for line in table.splitlines():
        label, queued, done, seconds = line.split("\t")
        assert queued == done, line
        rates[label] = int(done) / float(seconds)
    handed, finished = rates["handed"], rates["finished"]
    report(f"{name}: handed to 64 workers", f"{handed:,.0f} jobs/s, {handed / syncs:.2f} to a bare sync",
           f"{TARGET:,}", handed >= TARGET)
    report(f"{name}: handed out, and their results stored",
           f"{finished:,.0f} jobs/s, {finished / rates['alone']:.2f} times one worker's",
           f"{TARGET:,}", finished >= TARGET)


def run(scratch):
    syncs = syncs_a_second(scratch / "synced")
    report("baseline: one thread appending 4 KB and syncing", f"{syncs:,.0f} a second")
    measure("SQLite", syncs, scratch / "sqlite")
    with Postgres(durable=True) as postgres:
        measure("PostgreSQL", syncs, scratch / "postgres", postgres.new_database())
