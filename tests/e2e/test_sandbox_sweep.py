"""Many runs at once, some of whose judges are killed: the next run leaves the machine as it was."""
import fcntl
import json
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conftest import PROGRAM

RUNS = int(os.environ.get("TILEJUDGE_TEST_RUNS", 120))
SCRIPT = "echo x >file; (sleep 30; :) & echo started; sleep $1"


def start(scratch, seconds):
    """The script's name is the scratch folder, which marks each of its processes and the judge's."""
    command = [PROGRAM, "run", "--report", "/dev/stdout", "--", "sh", "-c", SCRIPT, scratch, str(seconds)]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            env={**os.environ, "TMPDIR": scratch})


def run_whole(scratch):
    report = json.loads(start(scratch, 0).communicate()[0].splitlines()[-1])
    return report["verdict"], report["tier"], report["backend"], report["message"]


def run_killed(scratch, dice):
    """Half are killed at some point of the set-up, and half once the command runs."""
    with start(scratch, 1) as judge:
        if dice.random() < 0.5:
            time.sleep(dice.uniform(0, 0.03))
        else:
            assert judge.stdout.readline() == b"started\n"
        judge.kill()


def marked_processes(scratch):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path.parent.name] if scratch.encode() in path.read_bytes() else []
        except OSError:
            pass  # it has just ended
    return found


def stale_cgroups():
    """Those of other judges on the machine are locked."""
    stale = []
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        for folder in Path(f"/sys/fs/cgroup/{controllers}{path}").glob("tilejudge-box-*"):
            try:
                fd = os.open(folder, os.O_RDONLY)
            except OSError:
                continue
            try:
                fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
                stale += [folder] if os.fstat(fd).st_uid == os.geteuid() and folder.exists() else []
            except BlockingIOError:
                pass
            os.close(fd)
    return stale


def settled(find):
    deadline = time.monotonic() + 5
    while (found := find()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def test_nothing_is_left():
    mounts = Path("/proc/self/mountinfo").read_text()
    with tempfile.TemporaryDirectory(prefix="tilejudge-sweep-") as scratch:
        os.chmod(scratch, 0o755)
        alone = run_whole(scratch)
        assert alone[0] == "OK"

        def run(number):
            return run_whole(scratch) if number % 5 < 4 else run_killed(scratch, random.Random(number))

        with ThreadPoolExecutor(8) as pool:
            assert set(pool.map(run, range(RUNS))) == {alone, None}
        run_killed(scratch, random.Random(0))  # one that no later run has swept
        assert settled(lambda: marked_processes(scratch)) == []
        assert run_whole(scratch) == alone
        assert os.listdir(scratch) == []
        assert settled(stale_cgroups) == []
        assert Path("/proc/self/mountinfo").read_text() == mounts
