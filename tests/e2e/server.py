"""An online judge of a test's own, on loopback, and a client that holds every answer to the OpenAPI file."""
import http.client
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / os.environ.get("TILEJUDGE", "build/tilejudge")
SPEC = json.loads((ROOT / "judge/online/assets/openapi.json").read_text())
OPERATIONS = {(method.upper(), path): operation
              for path, item in SPEC["paths"].items() for method, operation in item.items()}
PATTERNS = {path: re.compile(re.sub(r"{\w+}", "[^/]+", path)) for path in SPEC["paths"]}
API = "/api/v1"

# Plays the first legal slide, or as an adversary the first cell.
BOT = """\
import sys
role = sys.stdin.readline().split()[2]
print("ready", flush=True)
while count := sys.stdin.readline():
    for _ in range(int(count)):
        words = sys.stdin.readline().split()
        print(words[3][0] + (words[4][0] if role == "adversary" else ""))
    sys.stdout.flush()
"""


def problem_files(points=80, kind="play", late=50, **more):
    """A problem that takes a moment to grade: any sound bot gets `points` of 100."""
    problem = {"format": 1, "title": "A quick one", "kind": kind, "games": 4,
               "rules": "2048-duel" if kind == "duel" else "2048", **more}
    rubric = {"format": 1, "criteria": [{"name": "Playing", "points": points, "max": 100}],
              "penalties": [{"name": "Late", "when": "days_late > 0", "percent": late}]}
    return {"problem.json": json.dumps(problem), "rubric.json": json.dumps(rubric),
            "statement.md": "# Play\n\nWell.\n"}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def wait_for(look, what, seconds=600):
    """The first true value of look()."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


def conform(value, schema):
    jsonschema.Draft202012Validator({**schema, "components": SPEC["components"]}).validate(value)


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()
        self.type = self.headers.get_content_type()
        self.json = json.loads(self.body) if self.type == "application/json" and self.body else None

    @property
    def refusal(self):
        return self.status, self.json["error"]["code"]

    @property
    def message(self):
        return self.json["error"]["message"]

    def __repr__(self):
        return f"{self.status} {self.body[:2000]!r}"


def check_against_spec(method, path, sent, answer):
    key = next(((method, known) for known, pattern in PATTERNS.items()
                if pattern.fullmatch(path) and (method, known) in OPERATIONS), None)
    if answer.status >= 400:
        conform(answer.json, {"$ref": "#/components/schemas/Error"})
    elif key and answer.status != 304:
        operation = OPERATIONS[key]
        content = operation["responses"][str(answer.status)]["content"][answer.type]
        if "schema" in content:
            conform(answer.json, content["schema"])
        if sent is not None:
            conform(sent, operation["requestBody"]["content"]["application/json"]["schema"])
    else:
        assert method == "HEAD" or not path.startswith(API) or key, f"{method} {path} is not in openapi.json"


class Client:
    def __init__(self, server, name=None, password=None, token=None, strict=True):
        self.server, self.name, self.password, self.token, self.strict = server, name, password, token, strict
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, method, path, body=None, headers=()):
        """A dict is sent as JSON. A path that starts with // lies outside the API."""
        path = path[1:] if path.startswith("//") else API + path
        sent = body if isinstance(body, dict) else None
        own = {} if sent is None else {"Content-Type": "application/json"}
        data = json.dumps(sent) if sent is not None else body
        connection = http.client.HTTPConnection(self.server.host, self.server.port, timeout=600)
        try:
            connection.request(method, path, data.encode() if isinstance(data, str) else data,
                               {**own, **self.headers, **dict(headers)})
            answer = Answer(connection.getresponse())
        finally:
            connection.close()
        if self.strict:
            check_against_spec(method, path.partition("?")[0], sent, answer)
        return answer

    def call(self, method, path, body=None):
        answer = self.send(method, path, body)
        assert answer.status < 300, f"{method} {path}: {answer}"
        return answer.body if answer.json is None else answer.json

    def get(self, path):
        return self.call("GET", path)

    def upload(self, files):
        return [{"path": name, "hash": self.call("POST", "/files", content)["hash"]} for name,
                content in files.items()]

    def submit(self, problem, files=None, **more):
        """`problem` is its path in the API. Returns the answer, which may be a refusal."""
        return self.send("POST", f"{problem}/submissions",
                         {"files": self.upload(files or {"main.py": BOT}), **more})

    def await_state(self, path, *states):
        return wait_for(lambda: (found := self.get(path))["state"] in states and found,
                        f"{path} to be {states}")

    def judged(self, problem, files=None):
        answer = self.submit(problem, files)
        assert answer.status == 201, answer
        return self.await_state(f"/submissions/{answer.json['id']}", "done")

    def checked(self, problem):
        """Its newest version, once the check has ended."""
        def ended():
            newest = self.get(f"{problem}/versions")["versions"][0]
            return newest["state"] != "checking" and newest

        return wait_for(ended, "the check")


class Server:
    """`problems` maps names to their files; with None it serves the shipped ones."""

    host = "127.0.0.1"
    postgres = None  # with pytest's --postgres, where new judges keep their databases

    def __init__(self, folder, *options, problems=None, data=None, prefix=()):
        self.folder, self.data, self.options, self.prefix = folder, data or folder / "data", options, prefix
        self.port, self.process, self.greeting = 0, None, ""
        self.log = folder / "server.log"
        folder.mkdir(parents=True, exist_ok=True)
        self.shelf = [] if problems is None else ["--problems", folder / "problems"]
        for name, files in (problems or {}).items():
            write_files(folder / "problems" / name, files)

    def start(self, *more):
        if self.postgres and not self.data.exists() and "--database" not in self.options:
            more = (*more, "--database", self.postgres.new_database())
        command = [*self.prefix, PROGRAM, "serve", "--data", self.data,
                   "--listen", f"{self.host}:{self.port}", *self.shelf, *self.options, *more]
        with open(self.log, "a") as log:
            self.process = subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE,
                                            stderr=log,
                                            stdin=subprocess.DEVNULL, text=True)
        self.greeting = ""
        while "Listening on" not in self.greeting:
            line = self.process.stdout.readline()
            assert line, f"the server did not start: {self.log.read_text()}"
            self.greeting += line
        self.url = self.greeting.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def stop(self, how=signal.SIGTERM):
        process, self.process = self.process, None
        process.send_signal(how)
        process.stdout.close()
        return process.wait(timeout=300)

    def __enter__(self):
        return self.start()

    def __exit__(self, *failure):
        if self.process:
            assert self.stop() == 0, self.log.read_text()

    def add_worker(self, name):
        return self.add_user(name, command="add-worker")

    def add_user(self, name, *options, command="add"):
        done = subprocess.run([PROGRAM, "user", command, name, "--data", self.data, "--json", *options],
                              capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return Client(self, **json.loads(done.stdout))

    def anonymous(self):
        return Client(self)

    def jobs(self):
        """The ids of its job processes."""
        found = []
        for task in Path(f"/proc/{self.process.pid}/task").iterdir():
            try:
                found += map(int, (task / "children").read_text().split())
            except OSError:
                pass  # a connection's thread has ended
        return found
