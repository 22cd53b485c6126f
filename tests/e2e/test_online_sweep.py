"""The sweep of unused uploads, run by a second server at the worst moment for the first."""
import contextlib
import fcntl
import hashlib
import os
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from postgres import Postgres
from server import BOT, Server, problem_files, wait_for

PROBLEM = "/courses/default/problems/quick"
DAY = 24 * 3600
OUTPUT = b"what the compiler said\n"


def hash_of(content):
    return hashlib.blake2b(content, digest_size=32).hexdigest()


class Judge:
    """A server with no workers of its own, a student, and a worker's token."""

    def __init__(self, server, run_sql):
        self.server, self.run_sql = server, run_sql
        self.student, self.worker = server.add_user("s001"), server.add_worker("cluster")

    def path(self, content):
        return self.server.data / "files" / hash_of(content)[:2] / hash_of(content)

    def upload_long_ago(self, content):
        self.student.call("POST", "/files", content)
        then = int(time.time()) - 2 * DAY
        self.run_sql(f"UPDATE uploads SET created_at = {then * 1000} WHERE hash = '{hash_of(content)}'")
        os.utime(self.path(content), (then, then))

    def sweep(self):
        """A server sweeps as it starts, and ends that sweep before it stops."""
        witness = os.urandom(16)
        self.upload_long_ago(witness)
        with Server(self.server.folder / "second", "--workers", "0", "--problems",
                    self.server.folder / "problems", data=self.server.data):
            wait_for(lambda: not self.path(witness).exists(), "the sweep", 60)

    def claim(self):
        """Returns the paths of a new submission and of its job."""
        number = self.student.submit(PROBLEM).json["id"]
        order = self.worker.call("POST", "/jobs/claim", {"format": 2, "worker": "w"})["order"]
        return f"/submissions/{number}", f"/jobs/{order['id']}/{order['lease']}"

    @contextlib.contextmanager
    def holding(self, content, how):
        """Holds a stored file's lock, as another server does while it stores or removes that file."""
        with open(self.server.data / "files.lock", "a+b") as locks:
            fcntl.lockf(locks, how, 1, int(hash_of(content)[:7], 16))
            yield os.fstat(locks.fileno()).st_ino


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def judge(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    with contextlib.ExitStack() as stack:
        options = []
        if request.param == "postgresql":
            postgres = stack.enter_context(Postgres())
            url = postgres.new_database()
            stack.enter_context(pytest.MonkeyPatch.context()).setenv("TILEJUDGE_DATABASE", url)
            options = ["--database", url]
        elif Server.postgres:
            pytest.skip("with --postgres, no server is on SQLite")

        def run_sql(sql):
            if options:
                return postgres.query(sql, url)
            with contextlib.closing(sqlite3.connect(folder / "data/judge.db", timeout=60)) as db, db:
                return db.execute(sql)

        server = Server(folder, "--workers", "0", *options, problems={"quick": problem_files()})
        yield Judge(stack.enter_context(server), run_sql)


def test_a_file_that_a_job_has_just_stored_stays(judge):
    judge.upload_long_ago(OUTPUT)
    submission, job = judge.claim()
    judge.worker.call("POST", f"{job}/files", OUTPUT)
    judge.sweep()
    assert judge.path(OUTPUT).exists()
    result = {"format": 1, "problem": "quick", "verdict": "CE", "grade": 0, "metrics": {"days_late": 0},
              "criteria": [], "penalties": []}
    files = [{"path": "build.txt", "hash": hash_of(OUTPUT), "size": len(OUTPUT)}]
    judge.worker.call("POST", f"{job}/finish", {"result": result, "files": files})
    judge.sweep()
    assert judge.student.get(f"{submission}/outputs/build.txt") == OUTPUT


def test_a_file_that_the_server_says_it_has_stays(judge):
    source = (BOT + "# said to be here\n").encode()
    judge.upload_long_ago(source)
    assert judge.student.call("POST", "/files/missing", {"hashes": [hash_of(source)]})["missing"] == []
    judge.sweep()
    files = [{"path": "main.py", "hash": hash_of(source)}]
    number = judge.student.call("POST", f"{PROBLEM}/submissions", {"files": files})["id"]
    assert judge.student.get(f"/submissions/{number}/file?path=main.py") == source


def test_a_sweep_passes_over_a_file_that_is_being_stored(judge):
    content = b"being stored"
    judge.upload_long_ago(content)
    with judge.holding(content, fcntl.LOCK_SH):
        judge.sweep()
    assert judge.path(content).exists()


def test_a_store_waits_for_a_removal_and_writes_the_file_again(judge):
    content = b"being removed"
    judge.upload_long_ago(content)
    _, job = judge.claim()
    with ThreadPoolExecutor(1) as pool:
        with judge.holding(content, fcntl.LOCK_EX) as inode:
            sent = pool.submit(judge.worker.call, "POST", f"{job}/files", content)
            wait_for(lambda: sent.done() or re.search(f"->.*:{inode} ", Path("/proc/locks").read_text()),
                     "the store to wait", 60)
            judge.path(content).unlink()
        sent.result()
    assert judge.path(content).read_bytes() == content
