"""Fixtures for the tests that run the built program as a user would."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from postgres import Postgres

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / os.environ.get("TILEJUDGE", "build/tilejudge")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each online judge in PostgreSQL")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes several seconds, so `make test-slow` runs it")


@pytest.fixture(scope="session", autouse=True)
def chosen_database(request):
    if not request.config.getoption("--postgres"):
        yield
        return
    from server import Server
    with Postgres() as Server.postgres, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PGPASSWORD", Server.postgres.password)
        yield


class Outcome:
    def __init__(self, done):
        self.status = done.returncode
        self.out = done.stdout.decode()
        self.err = done.stderr.decode()

    @property
    def json(self):
        return json.loads(self.out)

    def __repr__(self):
        return f"exit {self.status}\n--- stdout\n{self.out[-3000:]}\n--- stderr\n{self.err[-3000:]}"


def run_tilejudge(*arguments, stdin=b"", timeout=300, **options):
    command = [PROGRAM, *map(str, arguments)]
    data = stdin.encode() if isinstance(stdin, str) else stdin
    return Outcome(subprocess.run(command, input=data, capture_output=True, timeout=timeout, **options))


@pytest.fixture(scope="session")
def tilejudge():
    return run_tilejudge


@pytest.fixture
def public_folder():
    """Unlike tmp_path, one that a box's user can reach in the landlock tier."""
    with tempfile.TemporaryDirectory(prefix="tilejudge-public-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def shared():
    """The folder of real students' logs and course samples, which is not part of the project."""
    folder = Path(os.environ.get("TILEJUDGE_SHARED", ROOT.parent / "shared"))
    if not (folder / "logs").is_dir():
        pytest.skip("the course's sample data is not in ../shared or $TILEJUDGE_SHARED")
    return folder
