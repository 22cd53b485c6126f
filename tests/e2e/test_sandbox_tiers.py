"""The choice of a tier, on machines that refuse one part or another."""
import json
import subprocess

import pytest
from conftest import PROGRAM

REFUSE = PROGRAM.parent / "tests/sandbox/tools/refuse"


def run_refusing(what, *options):
    command = [REFUSE, what, PROGRAM, "run", "--report", "/dev/stdout", *options, "--", "echo", "ran"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=60)
    *output, report = done.stdout.splitlines()
    return done.returncode, output, json.loads(report)


@pytest.mark.parametrize("what", ["namespaces", "mounts"])
def test_landlock_takes_over(what):
    status, output, report = run_refusing(what)
    assert (status, output, report["tier"]) == (0, ["ran"], "landlock")


@pytest.mark.parametrize("what, fix", [
    ("namespaces,landlock", "seccomp=unconfined"),
    ("mounts,landlock", "Landlock needs Linux 5.14"),
    ("seccomp", "CONFIG_SECCOMP_FILTER"),
    ("listener,ptrace", "ptrace_scope"),
])
def test_with_no_tier_nothing_runs_and_the_fix_is_given(what, fix):
    status, output, report = run_refusing(what)
    assert (status, output, report["verdict"], report["tier"]) == (2, [], "JE", None)
    assert fix in report["message"] and report["message"].endswith(".")


@pytest.mark.parametrize("what", ["listener", "listener,namespaces"])
def test_without_the_listener_a_call_is_still_refused_by_name(what):
    command = [REFUSE, what, PROGRAM, "run", "--report", "/dev/stdout", "--", "python3", "-c",
               "import os, signal; signal.signal(signal.SIGSYS, print); os.chroot('.')"]
    report = json.loads(subprocess.run(command, input="", capture_output=True, text=True, timeout=60).stdout)
    assert (report["verdict"], report["syscall"]) == ("SV", "chroot")


def test_no_sandbox_needs_no_tier():
    status, output, report = run_refusing("namespaces,landlock,seccomp", "--no-sandbox")
    assert (status, output, report["tier"]) == (0, ["ran"], "none")
