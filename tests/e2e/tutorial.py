"""`make test-tutorial`: follows docs/tutorial.md as it is written, and runs the example with PyTorch."""
import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import PROGRAM, ROOT
from server import Server

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(PROGRAM.parent / "libexec/python"),
               "PYTHONDONTWRITEBYTECODE": "1"}


def run(command, folder, stdin="", **variables):
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True,
                          env={**ENVIRONMENT, **variables})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def test_the_tutorial_leads_to_a_grade_of_90(tmp_path):
    python = Path(os.environ["GYMNASIUM_PYTHON"])
    variables = {"PATH": f"{PROGRAM.parent}:{python.parent}:{os.environ['PATH']}",
                 "XDG_CONFIG_HOME": str(tmp_path)}
    folder = tmp_path
    page = (ROOT / "docs/tutorial.md").read_text()
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language == "python":
            (folder / text.split()[1]).write_text(text)
            continue
        start = cpu_seconds()
        *printed, last = run(["sh", "-ec", text + "pwd"], folder, **variables).splitlines()
        folder = Path(last)
        print(text, *printed, f"[{cpu_seconds() - start:.1f} CPU seconds]\n", sep="\n")

    with Server(tmp_path / "site") as server:
        user = server.add_user("s001")
        run([PROGRAM, "login", "s001", "--server", server.url], folder, user.password + "\n", **variables)
        result = json.loads(run([PROGRAM, "submit", "2048-play", ".", "--json"], folder, **variables))
    assert (result["verdict"], result["language_class"]) == ("AC", "python")
    assert result["grade"] >= 90


def test_the_network_in_pytorch_learns(tmp_path):
    if subprocess.run([sys.executable, "-c", "import torch"], capture_output=True).returncode:
        pytest.skip("PyTorch is not installed (python3-torch)")
    printed = run([sys.executable, ROOT / "docs/examples/torch_values.py", "2000"], tmp_path)
    print(printed)
    scores = [int(score) for score in re.findall(r"mean score (\d+)", printed)]
    assert scores[-1] > 1.3 * scores[0] and (tmp_path / "values.pt").exists()
