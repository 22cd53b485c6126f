"""pip installs the package from a git URL and from a wheel. Neither way uses the network."""
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
USE = """\
import gymnasium, pathlib, tilejudge
gymnasium.make("tilejudge/2048-v0").reset(seed=1)
assert tilejudge.validate(b"11D1#L61#D[4]11", partial=True)
print(tilejudge.__version__, pathlib.Path(tilejudge.__file__).with_name("py.typed").resolve(strict=True))
"""


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True,
                          env={**os.environ, "PYTHONPATH": "", "CFLAGS": "-O0", **variables})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's validator, as a commit."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "validator", folder / "validator")
    for command in "init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test":
        run("git", *command.split(), cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["git", "wheel"])
def test_install(repository, tmp_path, command, way):
    pip = sys.executable, "-m", "pip"
    source = f"git+file://{repository}#subdirectory=validator/python"
    if way == "wheel":
        run(*pip, "wheel", *OFFLINE, repository / "validator/python", cwd=tmp_path)
        source, = tmp_path.glob("tilejudge-*-cp39-abi3-*.whl")
    run(*pip, "install", *OFFLINE, "--target", "site", source, cwd=tmp_path)
    assert run(sys.executable, "-c", USE, cwd=tmp_path, PYTHONPATH="site").split() == [
        command("--version").split()[1], str(tmp_path / "site/tilejudge/py.typed")]
