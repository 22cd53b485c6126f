"""What ordinary runtimes need of a box, in each tier, and with the seccomp listener taken."""
import json
import os
import shutil
import subprocess

import pytest
from conftest import PROGRAM

REFUSE = PROGRAM.parent / "tests/sandbox/tools/refuse"


@pytest.fixture(params=["nothing", "namespaces", "listener"])
def run(request, tmp_path):
    if request.param != "nothing" and "TILEJUDGE_TEST_EXPECT" in os.environ:
        pytest.skip("the matrix has a setting of its own for this")

    def run(*arguments):
        command = [REFUSE, request.param, PROGRAM, "run", "--report", "/dev/stdout", "--dir", tmp_path]
        done = subprocess.run([*command, *arguments], input="", capture_output=True, text=True, timeout=120)
        *output, report = done.stdout.splitlines()
        return {**json.loads(report), "output": output, "errors": done.stderr}
    return run


def need(program):
    if not shutil.which(program, path="/usr/local/bin:/usr/bin:/bin"):
        pytest.skip(f"{program} is not installed")


def test_python_finds_its_user_and_its_processor(run):
    report = run("--", "python3", "-c", """if 1:
        import getpass, os, pwd
        print(getpass.getuser(), "processor" in open("/proc/cpuinfo").read())
        if os.getcwd() == "/box":
            print(pwd.getpwuid(os.getuid()).pw_name, len(pwd.getpwall()))
            print(open(f"/proc/{os.getpid()}/comm").read(), end="")""")
    more = ["box 1", "python3"] if report["tier"] == "namespaces" else []
    assert (report["verdict"], report["output"]) == ("OK", ["box True", *more]), report


def test_a_fork_server_works_with_namespaces_and_fails_plainly_without(run, tmp_path):
    (tmp_path / "main.py").write_text("""import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        print(pool.map(abs, [-1, -2]))
""")
    report = run("--", "python3", "main.py")
    if report["tier"] == "namespaces":
        assert (report["verdict"], report["output"]) == ("OK", ["[1, 2]"]), report
    else:
        assert report["verdict"] == "RTE" and "PermissionError" in report["errors"], report


def test_large_weights_can_be_read_and_updated_in_place(run, tmp_path):
    (tmp_path / "weights").write_bytes(b"a" * 2**22)
    report = run("--disk", "1", "--", "python3", "-c", """if 1:
        import os
        with open("weights", "r+b") as file:
            print(len(file.read()), os.path.islink("weights"))
            file.seek(1)
            file.write(b"b")
        print(open("weights", "rb").read(3), os.path.getsize("weights"))""")
    assert (report["verdict"], report["output"]) == ("OK", ["4194304 True", "b'aba' 4194304"]), report
    assert (tmp_path / "weights").read_bytes() == b"a" * 2**22


def test_node_reads_files_and_starts_a_child(run):
    need("node")
    report = run("--", "node", "-e", """
        const fs = require("fs").promises;
        fs.writeFile("a", "text").then(() => console.log(`${require("child_process").execSync("cat a")}`))""")
    assert (report["verdict"], report["output"]) == ("OK", ["text"]), report


def test_java_uses_files_and_gets_no_socket(run, tmp_path):
    need("javac")
    (tmp_path / "Main.java").write_text("""import java.nio.file.*;
        public class Main {
            public static void main(String[] arguments) throws Exception {
                System.out.println(Files.readString(Files.writeString(Path.of("a"), "text")));
                new java.security.SecureRandom().nextInt();
                try {
                    java.nio.channels.SocketChannel.open();
                } catch (java.io.IOException error) {
                    System.out.println("no socket");
                }
            }
        }""")
    report = run("--cpu", "30", "--", "java", "-XX:TieredStopAtLevel=1", "Main.java")
    assert (report["verdict"], report["output"]) == ("OK", ["text", "no socket"]), report
