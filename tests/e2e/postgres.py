"""A PostgreSQL of a test's own, in a temporary folder. It wants a password of every client."""
import itertools
import os
import pwd
import random
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

# PostgreSQL's own names for its ways to stop. After "immediate" it recovers as from a crash.
STOPS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}


def find_program(name):
    """Debian keeps them off the PATH, in a folder for each version."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    program = found[-1] if found else shutil.which(name)
    assert program, f"PostgreSQL's {name} is not installed"
    return program


class Postgres:
    """
    `with Postgres() as postgres:` gives a running one, and `new_database` the URL of an empty database.

    It listens on `address`, or with None on a Unix socket, which every network namespace reaches. It and its
    clients here run under `prefix`, such as ("ip", "netns", "exec", NAME), which must exec its command.
    Without `durable` it never syncs, which loses nothing unless the machine itself stops.
    """

    def __init__(self, address="127.0.0.1", prefix=(), durable=False):
        self.address, self.prefix, self.durable = address, [str(word) for word in prefix], durable
        self.password = secrets.token_hex(12)
        self.folder = self.port = self.process = None
        self.numbers = itertools.count(1)

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tilejudge-postgres-"))
        try:
            self.create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure):
        if self.process:
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def leave_root(self):
        """What to run it under, since it refuses to be root."""
        if subprocess.check_output([*self.prefix, "id", "-u"]).strip() != b"0":
            return []
        if subprocess.check_output([*self.prefix, "cat", "/proc/self/uid_map"]).split()[2] == b"1":
            return ["unshare", "--user", "--map-user=1", "--map-group=1"]
        nobody = pwd.getpwnam("nobody")
        os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]

    def create(self):
        self.under = [*self.prefix, *self.leave_root()]
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "--no-sync --username=postgres --pwfile=password --encoding=UTF8 --locale=C.UTF-8".split()
        done = subprocess.run([*self.under, find_program("initdb"), "data", "--auth=scram-sha-256", *options],
                              cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        (self.folder / "data/pg_hba.conf").write_text(
            "host all all all scram-sha-256\nlocal all all scram-sha-256\n")
        # Below the ports that the kernel hands out, so that nothing takes it during a restart.
        for self.port in random.SystemRandom().sample(range(20000, 32000), 10):
            if self.launch():
                break
        assert self.process, self.log
        self.query(f"CREATE ROLE judge LOGIN PASSWORD '{self.password}'")

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def launch(self):
        settings = {"listen_addresses": self.address or "", "port": self.port,
                    "unix_socket_directories": "" if self.address else self.folder,
                    "fsync": self.durable, "max_connections": 200, "dynamic_shared_memory_type": "mmap"}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen([*self.under, find_program("postgres"), "-D", "data", *options],
                                            cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        while self.process.poll() is None:
            try:
                if "\nready" in (self.folder / "data/postmaster.pid").read_text():
                    return True
            except FileNotFoundError:
                pass
            time.sleep(0.02)
        self.process = None
        return False

    def start(self):
        assert self.launch(), self.log

    def stop(self, how="fast"):
        process, self.process = self.process, None
        process.send_signal(STOPS[how])
        process.wait(timeout=300)

    def restart(self, how="fast"):
        self.stop(how)
        self.start()

    @property
    def place(self):
        return f"{self.address or quote(str(self.folder), safe='')}:{self.port}"

    def url(self, name):
        return f"postgresql://judge:{self.password}@{self.place}/{name}"

    def new_database(self, options=""):
        """Its owner is an ordinary role. `options` are those of CREATE DATABASE."""
        name = f"judge{next(self.numbers)}"
        self.query(f"CREATE DATABASE {name} OWNER judge TEMPLATE template0 {options}")
        return self.url(name)

    def query(self, sql, url="/postgres"):
        """As the superuser, in the database of that URL. Each row is a tuple of strings."""
        own = f"postgresql://postgres@{self.place}/{url.rpartition('/')[2]}"
        command = [*self.prefix, find_program("psql"), "-XqAt", "-F\x1f", "-v", "ON_ERROR_STOP=1", own]
        done = subprocess.run(command, input=sql, capture_output=True, text=True,
                              env={**os.environ, "PGPASSWORD": self.password, "PGCLIENTENCODING": "UTF8"})
        assert done.returncode == 0, done.stderr
        return [tuple(line.split("\x1f")) for line in done.stdout.split("\n")[:-1]]
