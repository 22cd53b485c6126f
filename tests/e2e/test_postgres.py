"""The online judge on PostgreSQL: the store's own tests, several servers, restarts, passwords, and moving."""
import contextlib
import json
import os
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from postgres import Postgres
from server import BOT, PROGRAM, Client, Server, problem_files, wait_for

COURSE = "/courses/default"
PROBLEM = COURSE + "/problems/quick"
PROBLEMS = {"quick": problem_files(limits={"startup_seconds": 900, "wall_seconds": 900, "idle_seconds": 900})}
WAITER = """\
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGWINCH})
signal.sigwait({signal.SIGWINCH})
""" + BOT


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


def test_the_store_passes_its_tests_in_a_turkish_database(postgres):
    """There lower('I') is not 'i', and punctuation does not sort by its bytes."""
    program = PROGRAM.parent / "tests/judge/online/test_queue"
    assert program.exists(), "make unit-tests builds it"
    url = postgres.new_database("LOCALE_PROVIDER icu ICU_LOCALE 'tr'")
    done = subprocess.run([program, url], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert postgres.query("SELECT COUNT(*) FROM test1.submissions", url) == [("11",)]


def test_two_servers_are_one_judge(tmp_path, postgres):
    url = postgres.new_database()
    pair = [Server(tmp_path / name, "--database", url, "--workers", workers, problems=PROBLEMS,
                   data=tmp_path / "data") for name, workers in (("front", 0), ("back", 2))]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(12) as pool:
        for server in pair:
            stack.push(server)
        list(pool.map(Server.start, pair))
        assert sum("with the password" in server.greeting for server in pair) == 1
        assert postgres.query("SELECT COUNT(*) FROM versions", url) == [("1",)]
        admin = pair[0].add_user("root", "--admin", "--database", url)
        student = pair[1].add_user("s001", "--database", url)
        admin.call("PATCH", PROBLEM, {"quota": 3})
        ends = [Client(server, token=student.token) for server in pair]
        files = ends[0].upload({"main.py": BOT})

        def at_once(send, count):
            return list(pool.map(lambda number: send(ends[number % 2]), range(count)))

        keyed = {"files": files, "key": "k"}
        again = at_once(lambda end: end.call("POST", PROBLEM + "/submissions", keyed), 8)
        assert len({submission["id"] for submission in again}) == 1
        more = at_once(lambda end: end.send("POST", PROBLEM + "/submissions", {"files": files}), 12)
        assert sum(answer.status == 201 for answer in more) == 2, "the quota holds across servers"
        wait_for(lambda: not postgres.query("SELECT 1 FROM jobs", url), "the other server to judge them")
        assert [each["grade"] for each in ends[0].get(COURSE + "/submissions")["submissions"]] == [80] * 3

        rosters = pool.map(lambda server, order: Client(server, token=admin.token).call(
            "POST", COURSE + "/roster", "id\n" + "".join(f"r{number}\n" for number in range(50)[::order])),
            pair, (1, -1))
        assert sorted(roster["added"] for roster in rosters) == [0, 50]

        postgres.query("INSERT INTO login_attempts VALUES ('s001 127.0.0.1', 8, 1e15)", url)
        guesses = at_once(lambda end: end.send("POST", "/login", {"name": "s001", "password": "wrong"}), 6)
        assert sorted(answer.status for answer in guesses) == [401] * 2 + [429] * 4
    assert "deadlock" not in postgres.log


def nudge(process):
    """Lets any WAITER beneath it play. Other programs ignore the signal."""
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{process}/task").iterdir():
            for child in map(int, (task / "children").read_text().split()):
                os.kill(child, signal.SIGWINCH)
                nudge(child)


def test_a_server_outlasts_a_crash_of_its_database_and_never_shows_the_password(tmp_path, postgres):
    url = postgres.new_database()
    secrets = ["env", f"PGPASSWORD={postgres.password}", f"TILEJUDGE_DATABASE={url}"]
    with Server(tmp_path, "--database", url, "--workers", 1, problems=PROBLEMS, prefix=secrets) as server:
        user = server.add_user("s001", "--database", url)
        path = f"/submissions/{user.submit(PROBLEM, {'main.py': WAITER}).json['id']}"
        job, = wait_for(server.jobs, "its job")
        wait_for(lambda: b"job" in Path(f"/proc/{job}/cmdline").read_bytes(), "the job's program")
        seen = [Path(f"/proc/{name}").read_text(errors="replace")
                for name in (f"{job}/environ", f"{job}/cmdline", f"{server.process.pid}/cmdline")]
        postgres.stop("immediate")
        try:
            refusals = [user.send("GET", "//healthz"), user.send("GET", path), user.send("POST", "/logout")]
            assert [answer.status for answer in refusals] == [503] * 3
            wait_for(lambda: nudge(server.process.pid) or "cannot yet hand in" in server.log.read_text(),
                     "the job to end")
        finally:
            postgres.start()
        wait_for(lambda: nudge(server.process.pid) or user.get(path)["state"] == "done", "its result")
        assert len(user.get(path + "/results")["results"]) == 1

        postgres.restart()
        assert user.get(path)["grade"] == 80, "no request meets a dead connection"
        wait_for(lambda: postgres.query("SELECT 1 FROM pg_stat_activity WHERE query LIKE 'LISTEN%'"),
                 "the server to listen again")
    seen += [server.greeting, server.log.read_text(), (server.data / "postgresql.json").read_text(),
             str(refusals)]
    assert "PATH=" in seen[0] and "--database" in seen[2]
    assert not [text for text in seen if postgres.password in text]


@pytest.mark.parametrize("words, says", [
    ("--database postgresql://judge:hush@{place}/postgres", "password authentication failed"),
    ("--database=postgresql://judge@{place}/postgres?password=hush", "password authentication failed"),
    ("--database postgresql://judge:a@hush@{place}/postgres", "%40 for @"),
    ("--database postgresql://judge:1/hush@{place}/postgres", "%2F for /"),
    ("--database postgresql://judge:hush%zz@{place}/postgres", "%25 for %"),
    ("--database postgresql://{place}?password=hush@hush", "is faulty"),
    ("--database postgresql://{place}/postgres?password=a&hush=1", "is faulty"),
    ("--database postgresql://127.0.0.1:hush/postgres", "is faulty"),
    ("--database password=hush", "is faulty"),
    ("--data postgresql://judge:hush@{place}/postgres", "goes after --database"),
    ("postgres://judge:hush@{place}/postgres", "goes after --database"),
])
def test_a_faulty_url_is_explained_and_not_repeated(tmp_path, tilejudge, postgres, words, says):
    done = tilejudge("user", "add", "s001", "--data", tmp_path / "data",
                     *words.format(place=postgres.place).split())
    assert done.status == 2 and says in done.err and "hush" not in done.out + done.err, done
    assert not any(tmp_path.iterdir())


def test_a_folder_and_a_database_are_used_only_with_each_other(tmp_path, tilejudge, postgres):
    def refusal(*words):
        done = tilejudge(*words)
        assert done.status == 2, done
        return done.err

    own, lite = tmp_path / "own", tmp_path / "lite"
    url, other = postgres.new_database(), postgres.new_database()
    assert tilejudge("user", "add", "s001", "--data", own, "--database", url).status == 0
    assert tilejudge("user", "add", "s002", "--data", lite).status == 0
    for variables in ({"PGPASSWORD": postgres.password}, {"TILEJUDGE_DATABASE": url}):
        assert tilejudge("user", "list", "--data", own, env={**os.environ, **variables}).out[:5] == "s001 "
    assert "not the data folder" in refusal("user", "add", "x", "--data", tmp_path / "new", "--database", url)
    assert "belongs to the one in" in refusal("user", "add", "x", "--data", own, "--database", other)
    assert "tilejudge move" in refusal("user", "add", "x", "--data", lite, "--database", other)
    assert "holds a judge already" in refusal("move", "--data", lite, "--database", url)
    assert "in PostgreSQL already" in refusal("move", "--data", own, "--database", other)
    assert "has run" in refusal("backup", own, "--data", lite)
    latin = postgres.new_database("ENCODING LATIN1 LOCALE 'C'")
    assert "its encoding is LATIN1" in refusal("move", "--data", lite, "--database", latin)
    postgres.query("INSERT INTO migrations VALUES (999)", url)
    assert "schema is version 999" in refusal("user", "list", "--data", own, "--database", url)
    assert tilejudge("user", "list", "--data", lite).out.split()[0] == "s002"


@contextlib.contextmanager
def sqlite(path):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        yield database


def all_rows(path):
    with sqlite(path) as database:
        names = [name for name, in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {name: sorted(database.execute(f"SELECT * FROM {name}"), key=repr) for name in names}
    rows["sqlite_sequence"] = [row for row in rows["sqlite_sequence"] if row[1]]
    return rows


def fill_empty_tables(path):
    """With a row whose ids are all 1, so that a table which no request here fills is moved as well."""
    with sqlite(path) as database:
        for name, rows in all_rows(path).items():
            columns = database.execute(f"PRAGMA table_info({name})").fetchall()
            if not rows:
                row = [{"TEXT": "{}", "DOUBLE PRECISION": 0.1 + 0.2}.get(column[2], 1) for column in columns]
                database.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", row)
        database.execute("UPDATE login_attempts SET started_at = 1000000000000000")


def test_a_judge_moves_whole_and_its_backup_is_the_judge_that_moved(tmp_path, tilejudge, postgres):
    url, odd = postgres.new_database(), "王 \\N \\. 'é' \"\t\r\n\\"
    with Server(tmp_path, problems=PROBLEMS) as server:
        admin, user = server.add_user("root", "--admin"), server.add_user("s001")
        judged = user.judged(PROBLEM)["id"]
        admin.call("PUT", PROBLEM + "/grades/s001", {"grade": 33.33, "comment": odd})
        assert "stop its server first" in tilejudge("move", "--data", server.data, "--database", url).err
        server.stop()
        server.start("--workers", 0)
        waiting = user.submit(PROBLEM).json["id"]
        pages = ["/users", "/audit", "/me/tokens", COURSE + "/gradebook", COURSE + "/submissions",
                 COURSE + "/queue", PROBLEM, PROBLEM + "/leaderboard", f"/submissions/{judged}",
                 f"/submissions/{judged}/results"]
        shown = [admin.get(page) for page in pages]
    fill_empty_tables(server.data / "judge.db")
    before = all_rows(server.data / "judge.db")

    with sqlite(server.data / "judge.db") as database:
        database.execute("INSERT INTO members VALUES (1, 999, 'student', NULL)")
    assert "foreign key" in tilejudge("move", "--data", server.data, "--database", url).err
    assert postgres.query("SELECT COUNT(*) FROM users", url) == [("0",)]
    with sqlite(server.data / "judge.db") as database:
        database.execute("DELETE FROM members WHERE user_id = 999")

    moved = tilejudge("move", "--data", server.data, "--database", url, "--json")
    assert moved.status == 0 and postgres.password not in moved.out, moved
    assert moved.json["rows"] == sum(len(rows) for name, rows in before.items()
                                     if name not in ("migrations", "sqlite_sequence"))
    assert not (server.data / "judge.db").exists() and all_rows(server.data / "judge.db.moved") == before
    assert tilejudge("backup", tmp_path / "backup", "--data", server.data, "--database", url).status == 0
    assert all_rows(tmp_path / "backup/judge.db") == before

    for table in "extensions", "unfit_machines":  # their filler would show on the pages
        postgres.query(f"DELETE FROM {table}", url)
    with contextlib.ExitStack() as stack:
        stack.push(server.start("--workers", 0, "--database", url))
        assert "password" not in server.greeting and [admin.get(page) for page in pages] == shown
        assert json.dumps(odd) in json.dumps(shown)
        server.stop()
        server.start("--database", url)
        assert user.await_state(f"/submissions/{waiting}", "done")["grade"] == 80
        assert user.judged(PROBLEM)["id"] == waiting + 1
        server.anonymous().call("POST", "/login", {"name": "s001", "password": user.password})
