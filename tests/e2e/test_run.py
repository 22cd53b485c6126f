"""`tilejudge run`, with real compilers and interpreters in the box."""
import json
import os
import pty
import shutil
import signal
import socket
import subprocess

import pytest
from conftest import PROGRAM


@pytest.fixture
def run(tilejudge, tmp_path):
    def run(*arguments, **options):
        outcome = tilejudge("run", "--report", tmp_path / "report.json", *arguments, **options)
        outcome.report = json.loads((tmp_path / "report.json").read_text())
        return outcome
    return run


@pytest.fixture
def project(tmp_path):
    (tmp_path / "我的 project").mkdir()
    return tmp_path / "我的 project"


def test_streams_are_relayed_and_the_report_is_whole(run):
    outcome = run("--", "sh", "-c", "tr a-z A-Z; echo aside >/dev/stderr", stdin="hello\n" * 50000)
    assert (outcome.status, outcome.out, outcome.err) == (0, "HELLO\n" * 50000, "aside\n")
    report = outcome.report
    assert [report[key] for key in ("verdict", "exit_code", "signal", "syscall")] == ["OK", 0, None, None]
    assert 0 < report["cpu_seconds"] < 1 and report["wall_seconds"] > 0 and 0 < report["peak_memory_mb"] < 16
    assert report["tier"] in ("namespaces", "landlock")
    assert report["backend"] in ("cgroup-v2", "cgroup-v1", "polling")
    if "TILEJUDGE_TEST_EXPECT" in os.environ:
        assert f"{report['tier']} {report['backend']}" == os.environ["TILEJUDGE_TEST_EXPECT"]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_command_cannot_steer_the_terminal(run, stream):
    command = ["--", "sh", "-c", rf"printf '\033]0;title\007 \302\2332J 中文' >/dev/{stream}"]
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "run", *command], stdin=subprocess.DEVNULL, check=True, **{stream: theirs})
    assert os.read(ours, 1000).decode() == "?]0;title? ¿2J 中文"
    os.close(ours)
    os.close(theirs)
    piped = run(*command)
    assert piped.out + piped.err == "\033]0;title\007 \x9b2J 中文"


FAULTS = {
    "spin": ("--cpu 0.3", "for _ in range(10**9): pass", "TLE",
             "0.3 s of CPU time. Look for an endless loop"),
    "sleep": ("--wall 1", "time.sleep(20)", "TLE", "still running after 1 s"),
    "memory": ("--memory 32", "a = [bytearray(2**20) for _ in range(400)]", "MLE", "its 32 MB of memory"),
    "absurd": ("--memory 32", "bytearray(2**60)", "RTE", "far more than its 32 MB"),
    "flood": ("--output 1", "for _ in range(10**5): print('x' * 999)", "OLE", "printed more than 1 MB"),
    "file": ("--output 1", "open('log', 'w').write('x' * 2**23)", "OLE", "wrote more than 1 MB to files"),
    "fork": ("", "try:\n for _ in range(300): os.posix_spawnp('sleep', ['sleep', '20'], {})\n"
             "finally: time.sleep(20)", "RTE", "more than 128 processes"),
    "crash": ("", "os.kill(os.getpid(), 11)", "RTE", "SIGSEGV (Segmentation fault). Look for an index"),
    "abort": ("", "os.abort()", "RTE", "SIGABRT"),
    "exit": ("", "raise SystemExit(3)", "RTE", "exited with status 3"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_its_verdict_and_advice(run, fault):
    options, code, verdict, sentence = FAULTS[fault]
    outcome = run(*options.split(), "--", "python3", "-c", "import os, time\n" + code)
    assert (outcome.status, outcome.report["verdict"]) == (1, verdict), outcome
    assert sentence in outcome.report["message"]
    assert outcome.err.splitlines()[-1] == f"tilejudge: {verdict}: {outcome.report['message']}"


def test_a_socket_is_refused_by_name(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        outcome = run("--", "python3", "-c",
                      f"import socket; socket.socket().connect({listener.getsockname()})")
        listener.setblocking(False)
        pytest.raises(BlockingIOError, listener.accept)
    assert (outcome.status, outcome.report["verdict"], outcome.report["syscall"]) == (1, "SV", "socket")
    assert "There is no network" in outcome.err


def test_ordinary_python_works(run):
    code = """if 1:
        import concurrent.futures, getpass, numpy, pickle, random, shutil, subprocess, tempfile, uuid
        with tempfile.TemporaryDirectory() as folder:
            numpy.save(folder + "/a.npy", numpy.eye(3) @ numpy.ones(3))
            shutil.copy2(folder + "/a.npy", "b.npy")
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            print(pool.submit(numpy.load, "b.npy").result().sum(), uuid.uuid4().version, flush=True)
        subprocess.run(["echo", "child"], check=True, timeout=20)
    """
    outcome = run("--", "python3", "-c", code)
    assert (outcome.status, outcome.out) == (0, "3.0 4\nchild\n"), outcome


@pytest.mark.parametrize("options", [[], ["--build"]])
def test_make_and_a_compiler_work(run, project, options):
    (project / "main.cpp").write_text('#include <cstdio>\nint main() { std::puts("built"); }\n')
    (project / "makefile").write_text("all: main\n\t@./main\n")
    outcome = run(*options, "--dir", project, "--", "make", "-s", "-j2")
    assert (outcome.status, outcome.out) == (0, "built\n"), outcome
    assert sorted(os.listdir(project)) == ["main.cpp", "makefile"]


def test_a_compiler_cannot_read_a_secret(run, tmp_path):
    (tmp_path / "secret").write_text("swordfish\n")
    command, source = ["--", "cc", "-E", "-xc", "-"], f'#include "{tmp_path}/secret"\n'
    assert "swordfish" in run("--no-sandbox", *command, stdin=source).out
    outcome = run("--build", *command, stdin=source)
    assert outcome.report["verdict"] == "RTE" and "swordfish" not in outcome.out + outcome.err


def test_a_compiler_that_blocks_or_swells_is_stopped(run):
    blocked = run("--build", "--wall", "1", "--", "sh", "-c", "mkfifo device && cc -E -xc - ",
                  stdin='#include "device"\n')
    assert blocked.report["verdict"] == "TLE", blocked
    macros = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(22))
    swollen = run("--build", "--memory", "48", "--", "cc", "-c", "-xc", "-",
                  stdin="#define M0 1,\n" + macros + "int a[] = {M22};\n")
    assert swollen.report["verdict"] == "MLE" and "The build needed more" in swollen.err, swollen


def test_a_command_that_cannot_start_says_why(run, project):
    (project / "script").write_bytes(b"#!/bin/sh\r\necho hello\r\n")
    assert "chmod +x" in run("--dir", project, "--", "./script").err
    (project / "script").chmod(0o755)
    assert "CRLF" in run("--dir", project, "--", "./script").err
    shutil.copy("/bin/true", project)
    forgotten = run("--", "./true", cwd=project)
    assert (forgotten.status, forgotten.report["exit_code"]) == (1, 127) and "--dir" in forgotten.err


def test_no_sandbox_is_marked_and_still_limited(run):
    report = run("--no-sandbox", "--wall", "0.2", "--", "sleep", "20").report
    assert (report["tier"], report["verdict"]) == ("none", "TLE")


@pytest.mark.parametrize("arguments, cause", [
    ([], "COMMAND"),
    (["--cpu", "0", "true"], "--cpu"),
    (["--memory", "lots", "true"], "--memory"),
    (["--env", "NAME", "true"], "NAME=VALUE"),
    (["--dir", "absent", "true"], "absent: No such file"),
    (["--report", "absent/report", "echo", "ran"], "cannot write absent/report"),
])
def test_bad_usage_runs_nothing(tilejudge, tmp_path, arguments, cause):
    outcome = tilejudge("run", *arguments, cwd=tmp_path)
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err, outcome


def test_a_report_to_standard_output_follows_the_output(tmp_path):
    with open(tmp_path / "out", "w") as out:
        subprocess.run([PROGRAM, "run", "--report", "/dev/stdout", "echo", "first"], stdout=out, check=True,
                       stdin=subprocess.DEVNULL)
    first, report = (tmp_path / "out").read_text().splitlines()
    assert (first, json.loads(report)["verdict"]) == ("first", "OK")


def test_output_that_cannot_be_written_is_the_judges_failure():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "run", "echo", "lost"], stdout=full, stderr=subprocess.PIPE,
                              input=b"")
    assert done.returncode == 2 and b"JE" in done.stderr and b"No space left" in done.stderr


def test_a_dialogue_passes_line_by_line_and_an_interrupt_ends_it():
    with subprocess.Popen([PROGRAM, "run", "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as judge:
        for line in (b"one\n", b"two\n"):
            judge.stdin.write(line)
            assert judge.stdout.readline() == line
        judge.terminate()
        assert judge.wait(20) == -signal.SIGTERM
