"""
cluster.py SUBMISSIONS: two servers, four workers and PostgreSQL, each on a machine of its own. While
submissions stream in, workers are killed and cut off, a server is killed and PostgreSQL is restarted. Each
submission must end with exactly one result, and that one AC.
"""
import collections
import contextlib
import http.client
import itertools
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from network import Machine, enter_own_network
from postgres import Postgres
from server import BOT, Client, Server, problem_files, wait_for
from worker import Worker

COURSE = "/courses/default"
PROBLEM = COURSE + "/problems/quick"
PATIENT = {"startup_seconds": 900, "wall_seconds": 900, "idle_seconds": 900}
PROBLEMS = {"quick": problem_files(games=1, limits=PATIENT)}
SLOW = "import time\ntime.sleep(3)\n"  # so that a fault can find it running
LEASE_SECONDS = 10
WAITING_LIMIT = 50  # of one student


class Cluster:
    def __init__(self, stack, folder, count):
        machine = stack.enter_context(Machine(10))
        self.postgres = stack.enter_context(Postgres(machine.address, machine.prefix))
        self.database = self.postgres.new_database()
        self.servers, self.workers, self.acknowledged = [], {}, {}
        for number in (11, 12):
            machine = stack.enter_context(Machine(number))
            server = Server(folder / f"server{number}", "--workers", 0, "--lease", LEASE_SECONDS,
                            "--database", self.database, problems=PROBLEMS, data=folder / "data",
                            prefix=machine.prefix)
            server.host = machine.address
            self.servers.append(stack.enter_context(server))
        self.admin = self.add_user("root", "--admin")
        self.students = [self.add_user(f"s{number:03}") for number in range(1, count // WAITING_LIMIT + 2)]
        urls = [server.url for server in self.servers]
        for number in range(21, 25):
            name, machine = f"worker{number}", stack.enter_context(Machine(number))
            token = server.add_user(name, "--database", self.database, command="add-worker").token
            urls.reverse()
            worker = Worker(folder / name, ",".join(urls), token, prefix=machine.prefix)
            worker.machine = machine
            self.workers[name] = stack.enter_context(worker)
        self.turns, self.numbers = itertools.count(), itertools.count()

    def add_user(self, name, *options):
        return self.servers[0].add_user(name, "--database", self.database, *options).token

    def call(self, token, method, path, body=None):
        """As a client behind a load balancer does: at either server, until one answers."""
        def attempt():
            client = Client(self.servers[next(self.turns) % 2], token=token, strict=False)
            with contextlib.suppress(OSError, http.client.HTTPException):
                answer = client.send(method, path, body)
                assert answer.status < 300 or answer.status == 503, f"{method} {path}: {answer}"
                return answer.status < 300 and answer

        return wait_for(attempt, f"{method} {path}").json

    def get(self, path):
        return self.call(self.admin, "GET", path)

    def submit(self, token=None, start=""):
        number = next(self.numbers)
        token = token or self.students[number % len(self.students)]
        stored = self.call(token, "POST", "/files", f"{start}{BOT}# {number}\n")
        body = {"files": [{"path": "main.py", "hash": stored["hash"]}], "key": str(number)}
        self.acknowledged[number] = self.call(token, "POST", PROBLEM + "/submissions", body)["id"]
        return self.acknowledged[number]

    def results(self, submission):
        return self.get(f"/submissions/{submission}/results")["results"]

    def catch_job(self):
        """A submission that is running, and the name of its worker."""
        while True:
            submission = self.submit(self.admin, SLOW)
            wait_for(lambda: self.get(f"/submissions/{submission}")["state"] != "queued", "a worker")
            for job in self.get(COURSE + "/queue")["jobs"]:
                if job["submission"] == submission and job["worker"]:
                    return submission, job["worker"].partition(":")[0]

    def judge_of(self, submission):
        return wait_for(lambda: self.results(submission), "a result")[0]["worker"].partition(":")[0]


# Each fault is true if it struck a running job. Otherwise the job ended first, and it is tried again.

def kill_a_worker(cluster):
    submission, name = cluster.catch_job()
    cluster.workers[name].stop(signal.SIGKILL)
    other = cluster.judge_of(submission)
    cluster.workers[name].start()
    return other != name


def cut_off_a_worker(cluster):
    submission, name = cluster.catch_job()
    worker = cluster.workers[name]
    before = len(worker.log.read_text())
    worker.machine.cut_off()
    other = cluster.judge_of(submission)
    worker.machine.reconnect()
    if other != name:
        wait_for(lambda: "no longer this worker's" in worker.log.read_text()[before:],
                 "its late result to be refused")
    return other != name


def restart_postgresql(cluster):
    submission, _ = cluster.catch_job()
    cluster.postgres.stop("immediate")
    stopped = time.time()
    for server in cluster.servers:
        wait_for(lambda: server.anonymous().send("GET", "//healthz").status == 503, "a server to miss it")
    cluster.postgres.start()
    cluster.judge_of(submission)
    [(judged,)] = cluster.postgres.query(f"SELECT created_at FROM results WHERE submission_id = {submission}",
                                         cluster.database)
    return int(judged) / 1000 > stopped


def kill_a_server(cluster):
    """Workers that were using it move to the other."""
    submission, _ = cluster.catch_job()
    cluster.servers[0].stop(signal.SIGKILL)
    running = not cluster.results(submission)
    cluster.judge_of(submission)
    cluster.servers[0].start()
    return running


FAULTS = [kill_a_worker, restart_postgresql, cut_off_a_worker, kill_a_server, kill_a_worker]


def run(cluster, count):
    with ThreadPoolExecutor(4) as pool:
        for phase, fault in enumerate(FAULTS):
            stream = [pool.submit(cluster.submit) for _ in range(phase, count, len(FAULTS))]
            assert any(fault(cluster) for _ in range(10)), f"{fault.__name__} never struck a running job"
            for sending in stream:
                sending.result()
            print(f"{fault.__name__}: {len(cluster.acknowledged)} acknowledged, "
                  f"{cluster.get(COURSE + '/queue')['waiting']} waiting", flush=True)
    for submission in cluster.acknowledged.values():
        cluster.judge_of(submission)


def check(cluster, count):
    def query(sql):
        return cluster.postgres.query(sql, cluster.database)

    acknowledged = sorted(cluster.acknowledged.values())
    assert len(set(acknowledged)) == len(acknowledged) >= count
    assert sorted(int(row[0]) for row in query("SELECT id FROM submissions")) == acknowledged
    results = query("SELECT submission_id, verdict, grade, split_part(worker, ':', 1) FROM results")
    assert sorted(int(row[0]) for row in results) == acknowledged, "each submission has exactly one result"
    assert not [row for row in results if row[1:3] != ("AC", "80")]
    assert query("SELECT id FROM jobs") == []
    assert all(worker.process.poll() is None for worker in cluster.workers.values())
    shares = collections.Counter(row[3] for row in results)
    print(f"{len(results)} submissions, each with exactly one result; by worker: {sorted(shares.values())}")


def main(count):
    enter_own_network()
    with tempfile.TemporaryDirectory(prefix="tilejudge-cluster-") as folder:
        try:
            with contextlib.ExitStack() as stack:
                cluster = Cluster(stack, Path(folder), count)
                run(cluster, count)
                check(cluster, count)
        except BaseException:
            for log in sorted(Path(folder).glob("*/*.log")):
                last = log.read_text().splitlines()[-20:]
                print(f"--- {log.parent.name}", *last, sep="\n", file=sys.stderr)
            raise


if __name__ == "__main__":
    main(int(sys.argv[1]))
