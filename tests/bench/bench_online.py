"""The online judge under a deadline's load, with 100,000 submissions stored, and taking a 1 GB file."""
import contextlib
import http.client
import os
import random
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import ROOT, report

sys.path.insert(0, str(ROOT / "tests/e2e"))
from large_course import FILL, FIRST  # noqa: E402
from server import BOT, Client, Server, problem_files, wait_for  # noqa: E402

SECONDS, READERS = int(os.environ.get("ONLINE_SECONDS", 60)), 8
STUDENTS = 5 * SECONDS
STORED, STORED_STUDENTS = 100_000, 5_000
COURSE = "/courses/default"
PROBLEM = COURSE + "/problems/bench"


class Reader:
    """Keeps its connection, as a browser does."""

    def __init__(self, server, token):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port)
        self.headers = {"Authorization": f"Bearer {token}"}

    def time(self, path):
        start = time.perf_counter()
        self.connection.request("GET", path[1:] if path.startswith("//") else "/api/v1" + path,
                                headers=self.headers)
        response = self.connection.getresponse()
        response.read()
        assert response.status == 200, (path, response.status)
        return 1000 * (time.perf_counter() - start)


def percentile(times, share):
    return sorted(times)[int(share * (len(times) - 1))]


def report_times(label, times, baseline, target=True):
    worst = percentile(times, 0.99)
    figure = (f"median {percentile(times, 0.5):.1f} ms, 99% within {worst:.1f} ms "
              f"(/healthz: {percentile(baseline, 0.99):.1f} ms)")
    report(label, figure, *(("under 50 ms", worst < 50) if target else ()))


def enrol(admin):
    roster = "id\n" + "".join(f"s{number:04}\n" for number in range(STUDENTS))
    return admin.call("POST", COURSE + "/roster", roster)["passwords"]


def deadline(server, admin):
    """Each student logs in and submits, at a random moment. Meanwhile pages are read and jobs run."""
    chance, start, over = random.Random(1), time.monotonic(), threading.Event()
    accounts = sorted((chance.uniform(0, SECONDS), account["name"], account)
                      for account in enrol(admin))
    tokens, pages, baseline = [server.add_user("reader").token], [], []

    def hand_in(moment, name, account):
        time.sleep(max(0, start + moment - time.monotonic()))
        token = Client(server, strict=False).call("POST", "/login", {**account, "token": "bench"})["token"]
        tokens.append(token)
        began = time.perf_counter()
        files = {"main.py": f"{BOT}# {name}\n", "weights.bin": os.urandom(200_000)}
        return Client(server, token=token, strict=False).submit(PROBLEM,
                                                                files).status, time.perf_counter() - began

    def browse():
        reader = Reader(server, tokens[0])
        paths = ["//", "/session", COURSE + "/problems", PROBLEM, PROBLEM + "/leaderboard",
                 COURSE + "/submissions"]
        while not over.wait(chance.uniform(0, 0.16)):
            reader.headers = {"Authorization": f"Bearer {chance.choice(tokens)}"}
            pages.append(reader.time(chance.choice(paths)))
            baseline.append(reader.time("//healthz"))

    with ThreadPoolExecutor(READERS + 32) as pool:
        readers = [pool.submit(browse) for _ in range(READERS)]
        try:
            statuses, seconds = zip(*pool.map(hand_in, *zip(*accounts)))
        finally:
            over.set()
        for reader in readers:
            reader.result()
    refused = sum(status != 201 for status in statuses)
    report(f"{STUDENTS} students submit in {time.monotonic() - start:.0f} s",
           f"{refused} refused; 99% stored within {1000 * percentile(seconds, 0.99):.0f} ms", "none",
           not refused)
    report_times(f"{len(pages):,} pages meanwhile", pages, baseline)
    wait_for(lambda: not admin.get(COURSE + "/queue")["jobs"], "the queue to empty", 3600)
    report("all are judged after", f"{time.monotonic() - start:.0f} s")
    return tokens[-1]


def stored(server, admin, token):
    with contextlib.closing(sqlite3.connect(server.data / "judge.db", timeout=60)) as database:
        fill = FILL.format(students=STORED_STUDENTS - STUDENTS, submissions=STORED, first=FIRST)
        database.executescript(f"BEGIN IMMEDIATE; {fill} COMMIT")
    assert admin.get(PROBLEM + "/leaderboard")["entrants"] >= STORED_STUDENTS
    student, staff = Reader(server, token), Reader(server, admin.token)
    print(f"  with {STORED:,} submissions by {STORED_STUDENTS:,} students:")
    for label, reader, path, rounds in (
        ("the leaderboard", student, PROBLEM + "/leaderboard", 300),
        ("a student's history", student, COURSE + "/submissions", 300),
        ("all submissions", staff, COURSE + "/submissions?problem=bench", 300),
        ("the whole gradebook", staff, COURSE + "/gradebook", 10),
    ):
        times, baseline = zip(*((reader.time(path), reader.time("//healthz")) for _ in range(rounds)))
        report_times("  " + label, times, baseline, target=rounds > 10)


def memory_mb(server, key):
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key)) / 1024


def large_upload(server, admin, scratch):
    block, blocks = os.urandom(1 << 20), 1024
    start = time.perf_counter()
    with open(scratch / "plain", "wb") as plain:
        plain.writelines(block for _ in range(blocks))
        os.fsync(plain.fileno())
    plain_seconds = time.perf_counter() - start
    (scratch / "plain").unlink()
    before, start = memory_mb(server, "VmRSS"), time.perf_counter()
    answer = admin.send("POST", "/files", (block for _ in range(blocks)), {"Content-Length": blocks << 20})
    seconds, growth = time.perf_counter() - start, memory_mb(server, "VmHWM") - before
    assert answer.json["size"] == blocks << 20
    report("a 1 GB upload grows the server by", f"{growth:.1f} MB", "under 50 MB", growth < 50)
    report("  and takes", f"{seconds:.1f} s, {seconds / plain_seconds:.1f} times a plain write and sync")


def run(scratch):
    files = {**problem_files(games=100),
             "statement.md": (ROOT / "problems/2048-environment/statement.md").read_text()}
    with Server(scratch, problems={"bench": files}) as server:
        admin = server.add_user("root", "--admin")
        admin.strict = False
        large_upload(server, admin, scratch)
        stored(server, admin, deadline(server, admin))
