"""Nothing is lost: kills, stops, failing jobs, a full disk, backups and schemas."""
import contextlib
import http.client
import itertools
import json
import os
import random
import re
import signal
import sqlite3
import subprocess
import threading
import time
from pathlib import Path

import pytest

from server import BOT, Client, Server, problem_files, wait_for

PROBLEM = "/courses/default/problems/quick"
PROBLEMS = {"quick": problem_files(limits={"startup_seconds": 900, "wall_seconds": 900, "idle_seconds": 900})}
SLEEPER = {"main.py": "import time\ntime.sleep(600)\n"}
KILLS = int(os.environ.get("TILEJUDGE_KILLS", 5))  # make test-online-kills


def query(data, sql):
    if not (data / "judge.db").exists():
        rows = Server.postgres.query(sql, json.loads((data / "postgresql.json").read_text())["url"])
        return [tuple(int(cell) if cell.isdigit() else cell for cell in row) for row in rows]
    with contextlib.closing(sqlite3.connect(data / "judge.db", timeout=60)) as database, database:
        return database.execute(sql).fetchall()


@pytest.mark.slow
def test_kills_under_a_stream_of_submissions_lose_nothing(tmp_path):
    server = Server(tmp_path, "--workers", "2", problems=PROBLEMS).start()
    users = [server.add_user(f"s{number:03}") for number in range(1, 4)]
    acknowledged, surprises, over = {}, [], threading.Event()

    def stream(user):
        """As `submit` does, it asks again under the same key until it has an answer."""
        user.strict = False
        for number in itertools.count():
            source = f"{BOT}# {user.name} {number}\n"
            while not over.wait(0.02):
                try:
                    stored = user.send("POST", "/files", source)
                    answer = user.send("POST", PROBLEM + "/submissions",
                                       {"files": [{"path": "main.py", "hash": stored.json["hash"]}],
                                        "key": str(number)})
                except (OSError, http.client.HTTPException):
                    continue
                if answer.status == 201:
                    acknowledged[answer.json["id"]] = user, source
                    break
                if answer.status != 429:
                    surprises.append(answer)
            if over.is_set():
                return

    threads = [threading.Thread(target=stream, args=(user,)) for user in users]
    chance = random.Random(1)
    try:
        for thread in threads:
            thread.start()
        wait_for(lambda: acknowledged, "a first submission")
        for _ in range(KILLS):
            time.sleep(chance.expovariate(1 / 0.25) if KILLS > 5 else chance.uniform(0, 0.1))
            server.stop(signal.SIGKILL)
            server.start()
    finally:
        over.set()
        for thread in threads:
            thread.join()
    try:
        assert not surprises
        for number, (user, source) in acknowledged.items():
            done = user.await_state(f"/submissions/{number}", "done")
            assert done["verdict"] == "AC" or KILLS > 20 and "server died" in done["result"]["message"], done
            assert len(user.get(f"/submissions/{number}/results")["results"]) == 1
            assert user.get(f"/submissions/{number}/file?path=main.py").decode() == source
        wait_for(lambda: not query(server.data, "SELECT 1 FROM jobs"), "the queue to empty")
    finally:
        server.stop()
    assert Server.postgres or query(server.data, "PRAGMA integrity_check") == [("ok",)]
    (submissions, trees, results), = query(
        server.data, "SELECT COUNT(*), COUNT(DISTINCT tree), (SELECT COUNT(*) FROM results) FROM submissions")
    assert len(acknowledged) <= submissions == trees == results
    print(f"{KILLS} kills, {len(acknowledged)} acknowledged:",
          query(server.data, "SELECT verdict, COUNT(*) FROM submissions GROUP BY verdict"))


def test_a_stop_gives_jobs_back_and_three_failures_are_je(tmp_path):
    with Server(tmp_path, "--workers", "1", problems=PROBLEMS) as server:
        user, admin = server.add_user("s001"), server.add_user("root", "--admin")
        admin.call("PATCH", PROBLEM, {"quota": 1})
        path = f"/submissions/{user.submit(PROBLEM, SLEEPER).json['id']}"
        job, = wait_for(server.jobs, "its job")
        wait_for(lambda: user.get(path)["step"], "its progress")
        assert server.stop() == 0 and not Path(f"/proc/{job}").exists()
        assert query(server.data, "SELECT running, attempts FROM jobs") == [(0, 0)]

        server.start()
        killed = set()
        for _ in range(3):
            job, = wait_for(lambda: set(server.jobs()) - killed, "the next attempt")
            os.kill(job, signal.SIGKILL)
            killed.add(job)
        done = user.await_state(path, "done")
        assert (done["verdict"], done["grade"]) == ("JE", None)
        assert "tried 3 times" in admin.get(path)["result"]["message"]
        assert user.get(PROBLEM)["used"] == 0
        assert admin.get("/courses/default/grades.csv").splitlines()[1] == b"s001,,,,", "never a zero"
        assert b"\ntilejudge_judge_errors 1\n" in user.get("//metrics")
        assert user.judged(PROBLEM)["grade"] == 80


def test_a_frozen_server_loses_its_job_and_ends_it(tmp_path):
    with Server(tmp_path / "a", "--workers", "0", problems=PROBLEMS) as front:
        user = front.add_user("s001")
        first, second = (user.submit(PROBLEM, files).json for files in (SLEEPER, None))
        assert (first["place"], second["place"]) == (1, 2)
        with Server(tmp_path / "b", "--workers", "1", "--lease", "3", problems=PROBLEMS,
                    data=front.data) as frozen:
            job, = wait_for(frozen.jobs, "its job")
            # It is frozen outside a transaction of SQLite's, or nobody else could write.
            path = ":memory:" if Server.postgres else front.data / "judge.db"
            with contextlib.closing(sqlite3.connect(path, timeout=60)) as database:
                database.execute("BEGIN IMMEDIATE")
                frozen.process.send_signal(signal.SIGSTOP)
                os.waitpid(frozen.process.pid, os.WUNTRACED)
            try:
                user.await_state(f"/submissions/{first['id']}", "queued", "done")
            finally:
                frozen.process.send_signal(signal.SIGCONT)
            wait_for(lambda: "is no longer this worker's" in frozen.log.read_text(),
                     "the late worker to be refused")
            assert not Path(f"/proc/{job}").exists()


def small_disk(folder):
    """What to run a command under, so that `folder` is a file system of 16 MB for it alone."""
    folder.mkdir()
    user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    prefix = ["unshare", *user, "--mount", "sh", "-c", 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"',
              folder]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace, which the small disk needs")
    return prefix


@pytest.mark.parametrize("reserve", [4, 0])
def test_a_full_disk_gives_a_clear_refusal_and_damages_nothing(tmp_path, reserve):
    if Server.postgres:
        pytest.skip("it fills the disk under SQLite")
    disk = tmp_path / "disk"
    with Server(tmp_path, "--reserve-mb", reserve, problems=PROBLEMS, data=disk / "data",
                prefix=small_disk(disk)) as server:
        password = re.search(r"password (\S+)", server.greeting)[1]
        token = server.anonymous().call("POST", "/login",
                                        {"name": "admin", "password": password, "token": "t"})["token"]
        user = Client(server, token=token)
        before = user.judged(PROBLEM)
        files = user.upload({"main.py": BOT})
        assert user.send("POST", "/files", bytes(20 << 20)).refusal == (507, "disk_full")

        inside = Path(f"/proc/{server.process.pid}/root{disk}")
        with pytest.raises(OSError, match="No space"), open(inside / "filler", "wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        for answer in (user.send("POST", "/files", b"new"),
                       user.send("POST", PROBLEM + "/submissions", {"files": files}),
                       user.send("PATCH", "/me", {"nickname": "new"})):
            assert answer.refusal == (507, "disk_full") and "nothing was stored" in answer.message
        assert user.send("GET", "//healthz").status == (507 if reserve else 200)
        assert user.get(f"/submissions/{before['id']}") == before

        (inside / "filler").unlink()
        assert user.send("GET", "//healthz").status == 200
        assert user.judged(PROBLEM)["verdict"] == "AC"
        assert len(user.get("/courses/default/submissions")["submissions"]) == 2
        copy = tmp_path / "copy"
        copy.mkdir()
        for name in ("judge.db", "judge.db-wal"):
            (copy / name).write_bytes((inside / "data" / name).read_bytes())
        assert query(copy, "PRAGMA integrity_check") == [("ok",)]


def test_a_backup_made_while_running_serves_as_it_is(tmp_path, tilejudge):
    backup = tmp_path / "backup"
    with Server(tmp_path / "a", "--workers", "0", problems=PROBLEMS) as server:
        user = server.add_user("s001")
        assert tilejudge("backup", backup, "--data", server.data).status == 0
        number = user.submit(PROBLEM).json["id"]
        assert tilejudge("backup", backup, "--data", server.data, "--json").json["copied"] == 2
        for target, says in ((server.data, "has run"), (tmp_path / "a", "neither empty")):
            refused = tilejudge("backup", target, "--data", server.data)
            assert refused.status == 2 and says in refused.err
        digest = user.call("POST", "/files", b"sound")["hash"]
        stored = server.data / "files" / digest[:2] / digest
        stored.unlink()
        stored.write_bytes(b"rotten")
        assert "is damaged" in tilejudge("backup", backup, "--data", server.data).err
    with Server(tmp_path / "b", problems=PROBLEMS, data=backup) as restored:
        assert "password" not in restored.greeting
        assert Client(restored, token=user.token).await_state(f"/submissions/{number}", "done")["grade"] == 80


def test_a_restart_updates_problems_and_sweeps_unused_uploads(tmp_path, tilejudge):
    with Server(tmp_path, "--workers", "0", problems=PROBLEMS) as server:
        user = server.add_user("s001")
        used = user.submit(PROBLEM).json["files"][0]["hash"]
        unused = user.call("POST", "/files", b"never submitted")["hash"]
        version = user.get(PROBLEM)["version"]
        server.stop()
        assert Client(server.start(), token=user.token).get(PROBLEM)["version"] == version
    query(server.data, "UPDATE uploads SET created_at = 1")
    for name in (used, unused):
        os.utime(next(server.data.rglob(name)), (1, 1))
    changed = {"quick": problem_files(title="Changed"), "faulty": {"problem.json": "{"}}
    with Server(tmp_path, "--workers", "0", problems=changed) as server:
        assert Client(server, token=user.token).get(PROBLEM)["title"] == "Changed"
        assert "faulty is not loaded" in server.log.read_text()
        wait_for(lambda: not any(server.data.rglob(unused)), "the sweep")
        assert any(server.data.rglob(used))
    query(server.data, "INSERT INTO migrations VALUES (999)")
    refused = tilejudge("serve", "--data", server.data, "--listen", "127.0.0.1:0", "--workers", 0)
    assert refused.status == 2 and "schema is version 999" in refused.err


def test_a_stored_file_that_the_disk_damaged_is_not_sent(tmp_path):
    with Server(tmp_path, "--workers", "0", problems=PROBLEMS) as server:
        user, worker = server.add_user("s001"), server.add_worker("w")
        admin = server.add_user("root", "--admin")
        submission = user.submit(PROBLEM).json
        order = worker.call("POST", "/jobs/claim", {"format": 2, "worker": "w"})["order"]

        def damage(digest):
            stored = server.data / "files" / digest[:2] / digest
            stored.unlink()
            stored.write_bytes(b"rotten")

        digest = submission["files"][0]["hash"]
        for client, path, status in (
                (user, f"/submissions/{submission['id']}/file?path=main.py", 500),
                (worker, f"/jobs/{order['id']}/{order['lease']}/files/{digest}"
                         f"?tree={order['inputs'][-1]['tree']}", 404)):
            damage(digest)
            assert client.send("GET", path).status == status
            user.upload({"main.py": BOT})
            assert client.get(path) == BOT.encode()
        damage(admin.get(PROBLEM + "/versions/1/files")["files"][0]["hash"])
        assert admin.send("GET", PROBLEM + "/versions/1/zip").status == 500
        assert server.log.read_text().count("is damaged") == 2


@pytest.mark.parametrize("size", [100, 2 << 20])  # copied into the job, or linked
def test_a_stored_file_that_the_disk_damaged_is_not_graded(tmp_path, size):
    files = {"main.py": BOT, "weights.bin": b"w" * size}
    with Server(tmp_path, "--workers", "1", problems=PROBLEMS) as server:
        user = server.add_user("s001")
        assert user.judged(PROBLEM, files)["result"]["verdict"] == "AC"
        sent = user.upload(files)
        [stored] = (server.data / "files").glob("*/" + sent[1]["hash"])
        stored.chmod(0o644)
        stored.write_bytes(b"x" * size)
        again = user.call("POST", f"{PROBLEM}/submissions", {"files": sent})
        result = user.await_state(f"/submissions/{again['id']}", "done")["result"]
        assert (result["verdict"], result["grade"]) == ("JE", None)
        assert "is damaged" in server.log.read_text()
        missing = user.call("POST", "/files/missing", {"hashes": [file["hash"] for file in sent]})
        assert missing["missing"] == [sent[1]["hash"]]
        assert user.judged(PROBLEM, files)["result"]["verdict"] == "AC"
