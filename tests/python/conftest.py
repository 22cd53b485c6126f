"""`make test-python` runs these in a Python that has Gymnasium, with the built package on its path."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def command():
    def run(*arguments):
        program = ROOT / os.environ.get("TILEJUDGE", "build/tilejudge")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True).stdout
    return run
