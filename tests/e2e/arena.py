"""An arena on a loopback port of its own, and clients of it that share one thread."""
import itertools
import json
import selectors
import socket
import subprocess
import time
from pathlib import Path

from conftest import PROGRAM, run_tilejudge
from shell import Shell

PATIENCE = 240


class Client:
    def __init__(self, arena, shell, context=None):
        self.arena, self.shell, self.partial, self.gone = arena, shell, b"", False
        self.socket = socket.create_connection(("127.0.0.1", arena.port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if context:
            self.socket = context.wrap_socket(self.socket, server_hostname="127.0.0.1")
        arena.selector.register(self.socket, selectors.EVENT_READ, self)

    def send(self, *lines):
        try:
            self.socket.sendall("".join(line + "\n" for line in lines).encode("latin-1"))
        except OSError:
            pass  # What the arena said before it hung up is still to be read.

    def close(self):
        if not self.gone:
            self.gone = True
            self.arena.selector.unregister(self.socket)
            self.socket.close()

    def pump(self):
        try:
            data = self.socket.recv(1 << 16)
        except ConnectionError:
            data = b""
        *lines, self.partial = (self.partial + data).split(b"\n")
        replies = [reply for line in lines for reply in self.shell.take(line.decode())]
        if not data or None in replies:
            self.close()
        elif replies:
            self.send(*replies)

    def heard(self, *starts):
        return [note for note in self.shell.notes if note.startswith(starts)]

    def wait_for(self, *starts, count=1):
        self.arena.until(lambda: len(self.heard(*starts)) >= count or self.gone)
        assert len(self.heard(*starts)) >= count, self.shell.notes[-5:]
        return self.heard(*starts)[count - 1]

    def ask(self, request):
        ends = ("% done", "% refused")
        count = len(self.heard(*ends)) + 1
        self.send(request)
        return self.wait_for(*ends, count=count)


class Arena:
    def __init__(self, folder, *options, rules="2048-duel", reserve=PATIENCE, **launch):
        self.rules, self.log = rules, folder / "arena.log"
        command = [PROGRAM, "arena", "--listen", "127.0.0.1:0", "--data", folder / "games", "--json",
                   "--rules", rules, "--reserve", reserve, "--login-seconds", PATIENCE, *options]
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=log,
                                            **launch)
        opening = json.loads(self.process.stdout.readline())
        self.address, self.folder = opening["address"], Path(opening["folder"])
        self.port = int(self.address.split(":")[1])
        self.selector = selectors.DefaultSelector()
        self.seeds = itertools.count(1)

    def connect(self, login, kind=Shell, context=None):
        return Client(self, kind(self.rules, login, seed=next(self.seeds)), context)

    def join(self, login, kind=Shell, context=None):
        client = self.connect(login, kind, context)
        client.wait_for("% welcome")
        return client

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.log.read_text()[-2000:]
            for key, _ in self.selector.select(0.05):
                if not key.data.gone:
                    key.data.pump()

    def stop(self):
        self.process.terminate()
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.data.close()
        self.selector.close()
        self.process.kill()
        self.process.communicate()

    @property
    def index(self):
        return [json.loads(line) for line in (self.folder / "index.jsonl").read_text().split("\n")[:-1]]

    def validate(self, name="games.txt", *options):
        return run_tilejudge("validate", "--rules", self.folder / "rules.json", "--json", *options,
                             self.folder / name).json

    def standings(self):
        return json.loads((self.folder / "tournament-1.json").read_text())
