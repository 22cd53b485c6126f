"""Workers on other machines: what they may do, their cache, their speed, and what they outlast."""
import contextlib
import hashlib
import http.server
import json
import os
import signal
import threading

import pytest

from postgres import Postgres
from server import BOT, Client, Server, problem_files, wait_for
from worker import Worker

COURSE = "/courses/default"
QUICK, DUEL, TIMED = (f"{COURSE}/problems/{name}" for name in ("quick", "duel", "timed"))
PATIENT = {"startup_seconds": 900, "wall_seconds": 900, "idle_seconds": 900}
PROBLEMS = {
    "quick": problem_files(limits=PATIENT),
    "duel": problem_files(kind="duel", games=2, opponents=["random"], limits=PATIENT),
    "timed": {**problem_files(limits={**PATIENT, "moves_per_second": 8}), "rubric.json": json.dumps(
        {"format": 1, "criteria": [{"name": "Limit", "points": "speed_limit", "max": 100},
                                   {"name": "Time", "points": "cpu_seconds * 100", "max": 100000}]})},
}
SLEEPER = {"main.py": "import time\ntime.sleep(600)\n"}


@pytest.fixture
def server(tmp_path, request):
    with contextlib.ExitStack() as stack:
        if getattr(request, "param", None) == "postgresql" and not Server.postgres:
            request.getfixturevalue("monkeypatch").setenv("TILEJUDGE_DATABASE",
                                                          stack.enter_context(Postgres()).new_database())
        running = stack.enter_context(Server(tmp_path, "--workers", "0", problems=PROBLEMS))
        running.admin, running.cluster = running.add_user("root", "--admin"), running.add_worker("cluster")
        yield running


def worker_of(server, *options, name="worker", token=None, url=None):
    return Worker(server.folder / name, url or server.url, token or server.cluster.token, *options)


def hash_of(content):
    data = content.encode() if isinstance(content, str) else content
    return hashlib.blake2b(data, digest_size=32).hexdigest()


def cached(worker):
    return {path.name: path for path in worker.cache.glob("workers/*/files/*/*")}


def claim(client):
    order = client.call("POST", "/jobs/claim", {"format": 2, "worker": "by hand"})["order"]
    return order, f"/jobs/{order['id']}/{order['lease']}"


def held_part(server):
    """Claims a part of a tournament, and gives any other job back."""
    order = server.cluster.call("POST", "/jobs/claim", {"format": 2, "worker": "by hand"})["order"]
    if order and order["kind"] != "tables":
        server.cluster.call("POST", f"/jobs/{order['id']}/{order['lease']}/release")
        return None
    return order


def running_job(server):
    return wait_for(lambda: next((job for job in server.admin.get(COURSE + "/queue")["jobs"]
                                  if job["state"] == "running"), None), "a job to run")


def test_a_worker_checks_and_grades_and_its_token_reaches_no_box(server):
    with worker_of(server) as worker:
        spy = (f"import os\nassert not os.path.exists({str(worker.cache / 'workers')!r})\n"
               f"assert {server.cluster.token!r} not in str(os.environ)\n")
        done = server.admin.judged(QUICK, {"main.py": spy + BOT})
        assert (done["verdict"], done["grade"]) == ("AC", 80), done
        assert done["result"]["machine_speed"] > 0 and "reference_speed" not in done["result"]
        [result] = server.admin.get(f"/submissions/{done['id']}/results")["results"]
        assert result["worker"].startswith("cluster:")
        assert len(server.admin.get(f"/submissions/{done['id']}/outputs/games.txt").splitlines()) == 4
        files = server.admin.upload(problem_files(points=70, limits=PATIENT))
        server.admin.call("POST", QUICK + "/versions", {"files": files})
        assert server.admin.checked(QUICK)["state"] == "ready"
        assert server.admin.judged(QUICK)["grade"] == 70


def test_a_token_reaches_only_the_files_of_a_job_that_it_holds(server):
    other, secret = server.add_worker("other"), BOT + "# another's\n"
    server.admin.submit(QUICK)
    server.admin.submit(DUEL, {"main.py": secret})
    (order, job), (foreign, _) = claim(server.cluster), claim(other)
    tree = order["inputs"][1]["tree"]
    own = f"{job}/files/{hash_of(BOT)}?tree={tree}"
    assert server.cluster.get(own) == BOT.encode()
    for wanted in (hash_of(secret), f"{hash_of(secret)}?tree={tree}", "short", f"{tree}?tree=../judge.db",
                   *(given["tree"] for given in foreign["inputs"]),
                   f"{hash_of(secret)}?tree={foreign['inputs'][1]['tree']}"):
        assert server.cluster.send("GET", f"{job}/files/{wanted}").status == 404, wanted
    assert other.send("GET", own).status == 409
    assert server.cluster.send("GET", own.replace(str(order["lease"]), "1")).status == 409
    result = {"format": 1, "verdict": "WA", "grade": 0, "metrics": {}}
    for wrong in ({"files": []}, {"files": [], "result": {**result, "verdict": "A+"}},
                  {"files": [{"path": "../x", "hash": hash_of(BOT)}], "result": result},
                  {"files": [{"path": "x", "hash": "0" * 64}], "result": result}):
        assert server.cluster.send("POST", job + "/finish", wrong).status == 400, wrong
    assert "same version" in server.cluster.send("POST", "/jobs/claim", {"format": 3, "worker": "w"}).message
    server.cluster.call("POST", job + "/release")
    assert server.cluster.send("GET", own).status == 409


def test_a_worker_says_why_it_cannot_work(server, tilejudge):
    for options, cause in (({"token": "wrong"}, "add-worker"),
                           ({"token": server.admin.token}, "a worker's token"),
                           ({"url": server.url + "/elsewhere"}, "nothing at this address"),
                           ({"url": "judge"}, "not a server's address")):
        worker = worker_of(server, name=hash_of(str(options)), **options).start()
        assert worker.wait() == 2 and cause in worker.log.read_text()
    with worker_of(server) as worker:
        worker.await_log("connected")
        assert tilejudge("user", "list-workers", "--data", server.data, "--json").json["name"] == "cluster"
        assert tilejudge("user", "remove-worker", "cluster", "--data", server.data).status == 0
        assert worker.wait() == 2 and "removed" in worker.log.read_text()


def test_the_cache_is_used_and_bounded(server):
    first, second = ({"main.py": BOT, "weights.bin": os.urandom(1 << 20)} for _ in range(2))
    with worker_of(server, "--cache-mb", 2) as worker:
        assert server.admin.judged(QUICK, first)["verdict"] == "AC"
        rubric = hash_of(PROBLEMS["quick"]["rubric.json"])
        (server.data / "files" / rubric[:2] / rubric).unlink()
        assert server.admin.judged(QUICK, second)["verdict"] == "AC", "the problem comes from the cache"
        wait_for(lambda: hash_of(first["weights.bin"]) not in cached(worker), "the older weights to go")
        assert hash_of(second["weights.bin"]) in cached(worker)
    with worker_of(server, name="new") as worker:
        lost = server.admin.judged(QUICK)
        assert lost["verdict"] == "JE" and "has lost the stored file" in lost["result"]["message"]
        (server.data / "files" / rubric[:2] / rubric).write_text("{}")
        assert "damaged" in server.admin.judged(QUICK)["result"]["message"]
        assert rubric not in cached(worker)


def test_a_file_that_changes_on_its_way_is_not_used(server):
    class Garbler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            headers = {key: self.headers[key] for key in ("Authorization", "Content-Type")}
            answer = Client(server, strict=False).send(
                self.command, "/" + self.path, self.rfile.read(int(self.headers["Content-Length"] or 0)),
                {key: value for key, value in headers.items() if value})
            self.send_response(answer.status)
            self.end_headers()
            self.wfile.write(answer.body.replace(b"Playing", b"Garbled"))

        do_POST = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Garbler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with worker_of(server, url=f"http://127.0.0.1:{proxy.server_port}") as worker:
            assert "does not match its hash" in server.admin.judged(QUICK)["result"]["message"]
            assert hash_of(PROBLEMS["quick"]["rubric.json"]) not in cached(worker)
        proxy.shutdown()


def test_a_job_outlasts_its_server_and_a_stop_gives_it_back(server):
    with worker_of(server) as worker:
        server.admin.submit(QUICK, SLEEPER)
        job = running_job(server)
        server.stop(signal.SIGKILL)
        server.start()
        assert running_job(server)["worker"] == job["worker"]
        assert worker.stop() == 0
        [job] = server.admin.get(COURSE + "/queue")["jobs"]
        assert (job["state"], job["attempts"]) == ("queued", 0)
        assert not list(worker.cache.glob("workers/*/work"))


def test_a_worker_waits_for_its_server(server):
    server.stop()
    with worker_of(server) as worker:
        worker.await_log("cannot get a job")
        server.start()
        assert server.admin.judged(QUICK)["verdict"] == "AC"


def test_limits_and_metrics_are_scaled_by_the_speed(server, tilejudge):
    assert float(tilejudge("worker", "--measure").out) > 0
    server.stop()
    server.start("--reference-speed", 100)
    with worker_of(server, "--speed", 25):
        done = server.admin.judged(TIMED)
    result = done["result"]
    assert (result["machine_speed"], result["reference_speed"]) == (25, 100)
    assert result["metrics"]["speed_limit"] == 2
    limit, time = (line["points"] for line in result["criteria"])
    assert limit == 8 and time == pytest.approx(result["metrics"]["cpu_seconds"] * 25, abs=0.01)
    regrade = server.admin.call("POST", TIMED + "/rejudges", {"kind": "regrade"})
    server.admin.call("POST", f"/rejudges/{regrade['id']}/apply")
    assert server.admin.get(f"/submissions/{done['id']}")["grade"] == done["grade"]


@pytest.mark.parametrize("server, system", [("sqlite", "round-robin"), ("postgresql", "swiss")],
                         indirect=["server"])
@pytest.mark.slow
def test_a_tournament_spreads_across_workers(server, system):
    students = [server.add_user(f"s00{number}") for number in range(4 if system == "swiss" else 3)]
    with worker_of(server):
        for student in students:
            assert student.judged(DUEL, {"main.py": f"{BOT}# {student.name}\n"})["verdict"] == "AC"
    path = "/tournaments/%d" % server.admin.call("POST", DUEL + "/tournaments", {"system": system})["id"]
    # One part is held by hand while a worker plays the others.
    with contextlib.ExitStack() as stack:
        order, job = claim(server.cluster)
        entries = {given["tree"] for given in order["inputs"][1:]}
        server.cluster.call("POST", job + "/release")
        stack.enter_context(worker_of(server))
        order = wait_for(lambda: held_part(server), "a part")
        job = f"/jobs/{order['id']}/{order['lease']}"
        seated = {given["tree"] for given in order["inputs"][1:]}
        assert len(seated) == 2
        for tree in entries:
            answer = server.cluster.send("GET", f"{job}/files/{tree}")
            assert answer.status == (200 if tree in seated else 404)
        wait_for(lambda: server.cluster.call("POST", job + "/renew", {}) and
                 len(server.admin.get(COURSE + "/queue")["jobs"]) == 1, "the round's other parts")
        view = server.admin.get(path)
        assert view["state"] == "running" and 0 < view["fraction"] < 1
        assert view["step"].startswith("Playing: ")
        server.cluster.call("POST", job + "/release")
        stack.enter_context(worker_of(server, name="second"))
        view = server.admin.await_state(path, "ready", "failed")
    assert view["state"] == "ready", view
    assert len(view["standings"]) == len(students)
    assert sum(row["points"] for row in view["standings"]) == len(view["matches"]) >= 9
    assert server.admin.send("GET", f"{path}/matches/{len(view['matches'])}").status == 200
