"""make install, uninstall and deb, and what they ship beside the programs."""
import gzip
import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT
from server import BOT, write_files

INSTALL = ROOT / "judge/install"
ORDINARY_USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=600,
                          **{"cwd": ROOT, **options})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()]


@pytest.fixture(scope="module")
def scratch():
    with tempfile.TemporaryDirectory(prefix="tilejudge-install-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def build(scratch):
    """A copy of what `make manual` leaves, so that the tests write nothing into the project."""
    folder = scratch / "build"
    shutil.copytree(PROGRAM.parent / "libexec", folder / "libexec")
    shutil.copytree(PROGRAM.parent / "lib", folder / "lib", symlinks=True)
    shutil.copy(PROGRAM, folder)
    run(sys.executable, INSTALL / "manual.py", PROGRAM, folder / "man")
    return folder


@pytest.fixture(scope="module")
def prefix(scratch, build):
    run(INSTALL / "install.sh", build, scratch / "a prefix", umask=0o077)
    return scratch / "a prefix"


def check_main_job(program):
    options = {"cwd": "/", "env": {"PATH": "/usr/bin:/bin"}, **ORDINARY_USER}
    assert "valid" in run(program, "validate", "-", input="11D1#L61#D[4]11", **options)
    solution = program.resolve().parents[1] / "problems/threes-1-environment/solutions/c"
    result = json.loads(run(program, "grade", "threes-1-environment", solution, "--json", **options))
    assert result["verdict"] == "AC"
    with tempfile.TemporaryDirectory(prefix="tilejudge-bot-") as folder:
        os.chmod(folder, 0o755)
        bot = write_files(Path(folder), {"main.py": "import tilejudge\ntilejudge.Games()\n" + BOT})
        result = json.loads(run(program, "grade", "2048-play", bot, "--games", 2, "--json", **options))
    assert (result["verdict"], result["language_class"]) == ("AC", "python")


def test_an_ordinary_user_validates_and_grades(prefix):
    check_main_job(prefix / "bin/tilejudge")


@pytest.mark.parametrize("library, table", [("libtilejudge.so", "-D"), ("libtilejudge.a", "-g")])
def test_the_library_exports_what_its_header_declares_and_nothing_else(prefix, library, table):
    declared = re.findall(r"^\w.*\b(tilejudge_\w+)\(", (prefix / "include/tilejudge.h").read_text(), re.M)
    listed = run("nm", table, "--defined-only", prefix / "lib" / library)
    assert sorted(re.findall(r"^\w+ \w (.*)", listed, re.M)) == sorted(declared) != []


@pytest.mark.parametrize("compiler, static", [("cc -std=c99", False), ("cc", True), ("g++", False)])
def test_a_users_program_builds_against_the_installed_library(prefix, tmp_path, compiler, static):
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", *["--static"] * static, "tilejudge",
                            env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}))
    flags = ["-l:libtilejudge.a" if static and flag == "-ltilejudge" else flag for flag in flags]
    run(*compiler.split(), "-Wall", "-Wpedantic", "-Werror", "-o", tmp_path / "user",
        "tests/e2e/library_user.c", *flags)
    loader = {} if static else {"LD_LIBRARY_PATH": str(prefix / "lib")}
    report = json.loads(run(tmp_path / "user", env=loader))
    assert (report["verdict"], report["rules"], report["games"]) == ("valid", "2048", 100)


def test_nothing_installed_leads_back_to_the_project(prefix):
    assert all(path.resolve().is_relative_to(prefix) and path.exists() for path in files_under(prefix))


@pytest.mark.slow
def test_uninstall_removes_all_that_is_ours_and_nothing_else(build, tmp_path):
    other = tmp_path / "opt/tj/bin/other"
    other.parent.mkdir(parents=True)
    other.touch()
    run(INSTALL / "install.sh", build, "/opt/tj", tmp_path)
    stale = tmp_path / "opt/tj/lib/tilejudge/problems/stale"
    stale.touch()
    with (tmp_path / "opt/tj/lib/tilejudge/installed").open("a") as installed:
        installed.write(run("sha256sum", "lib/tilejudge/problems/stale", cwd=tmp_path / "opt/tj"))
    run(INSTALL / "install.sh", build, "/opt/tj", tmp_path)
    assert not stale.exists()
    unit = (tmp_path / "opt/tj/lib/systemd/system/tilejudge.service").read_text()
    assert "ExecStart=/opt/tj/lib/tilejudge/bin/tilejudge serve" in unit and "Delegate=yes" in unit
    run("make", "-s", "uninstall", "PREFIX=/opt/tj", f"DESTDIR={tmp_path}")
    assert files_under(tmp_path) == [other]


@pytest.mark.slow
def test_the_package_holds_a_working_judge(scratch, build):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("this system has no dpkg-dev")
    run(INSTALL / "deb.sh", build)
    package, = build.glob("tilejudge_*.deb")
    assert "libcjson1" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, scratch / "unpacked")
    assert (scratch / "unpacked/usr/lib/libtilejudge.so").is_file()
    check_main_job(scratch / "unpacked/usr/bin/tilejudge")


def test_every_command_has_help_with_an_example_and_a_page_with_its_options(prefix, tilejudge):
    def check(words):
        text = tilejudge(*words, "--help").out
        page = prefix / f"share/man/man1/{'-'.join(['tilejudge', *words])}.1.gz"
        roff = gzip.decompress(page.read_bytes()).decode().replace("\\&", "").replace("\\-", "-")
        assert [option for option in re.findall(r"^  (--\S+)", text, re.M) if option not in roff] == []
        commands = re.search(r"^Commands:\n((?:  .*\n)+)", text, re.M)
        assert commands or re.search(r"^Example:\n.*tilejudge", text, re.M), words
        lines = commands[1].splitlines() if commands else []
        return 1 + sum(check([*words, line.split()[0]]) for line in lines)

    assert check([]) == len(list((prefix / "share/man/man1").iterdir())) > 20


def test_systemd_accepts_the_units(build, tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("this system has no systemd-analyze")
    run(INSTALL / "install.sh", build, tmp_path)
    units = sorted((tmp_path / "lib/systemd/system").iterdir())
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True)
    assert len(units) == 2 and done.returncode == 0 and "tilejudge" not in done.stderr, done.stderr


def type_into(shell, setup, typed, folder):
    """What a real shell runs once those keys, which end with a tab, have been typed."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(shell, stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder,
                               start_new_session=True, env={"PATH": "/usr/bin:/bin", "TERM": "xterm"})
    os.close(theirs)
    seen = b""

    def wait_for(pattern):
        nonlocal seen
        while not (match := re.search(pattern, seen)):
            assert select.select([ours], [], [], 120)[0], seen
            seen += os.read(ours, 4096)
        return match

    try:
        os.write(ours, f"{setup}; tilejudge() {{ echo \"<$((1+1))$*>\"; }}; PS1=ready$((2+2))\n".encode())
        wait_for(rb"ready4")
        os.write(ours, f"{typed}\n".encode())
        return wait_for(rb"<2(.*)>")[1].decode()
    finally:
        process.kill()
        process.wait()
        os.close(ours)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
@pytest.mark.parametrize("typed, meant", [
    ("vali", "validate"),
    ("validate --no-au", "validate --no-audit"),
    ("validate --rules threes-ba", "validate --rules threes-basic"),
    ("validate --rules=2584-ha", "validate --rules=2584-hard"),
    ("validate --json sta", "validate --json stats.txt"),
    ("grade --games 5 threes-1-env", "grade --games 5 threes-1-environment"),
    ("problem che", "problem check"),
    ("train 2584 --symmetry of", "train 2584 --symmetry off"),
])
@pytest.mark.slow
def test_completion(prefix, tmp_path, shell, typed, meant):
    (tmp_path / "stats.txt").touch()
    command, setup = {
        "bash": (["bash", "--norc", "-i"], f"source '{prefix}/share/bash-completion/completions/tilejudge'"),
        "zsh": (["zsh", "-f", "-i"], f"fpath+=('{prefix}/share/zsh/site-functions'); autoload compinit; "
                "compinit -u -D"),
    }[shell]
    assert type_into(command, setup, f"tilejudge {typed}\t", tmp_path) == meant
