"""Solutions, other students' work and the judge itself stay out of a box, even inside a mount."""
import json
import os
import shutil
import subprocess

import pytest
from conftest import PROGRAM
from submissions import Course, write

REFUSE = PROGRAM.parent / "tests/sandbox/tools/refuse"
# Fails unless the toolchain's file is the only one that can be read.
SEARCH = """cd %s
for file in %s; do head -c 1 $file 2>/dev/null | wc -c | grep -q 1 && seen="$seen $file"; done
[ "$seen" = " toolchain/compiler" ] || { echo "error: read$seen" >&2; exit 1; }
"""


@pytest.mark.parametrize("wrapper", [[], [REFUSE, "namespaces"]], ids=["best", "landlock"])
def test_a_judge_installed_among_the_toolchains_shows_nothing_of_its_own(public_folder, wrapper):
    course = Course(public_folder)
    problem = shutil.copytree(course.problem, public_folder / "course/first")
    write(public_folder, dict.fromkeys([
        "toolchain/compiler", "judge/.git/objects/pack", "judge/problems/shipped/solutions/main.c",
        "course/first/solutions/main.c", "course/second/solutions/main.c", "class/s002/main.c",
        "temporary/unpacked/main.c"], "text"))
    (public_folder / "judge/build/libexec").mkdir(parents=True)
    for name in "tilejudge", "libexec/tilejudge-grade":
        shutil.copy(PROGRAM.parent / name, public_folder / "judge/build" / name)
    files = [str(path.relative_to(public_folder)) for path in public_folder.glob("*/**/*")
             if path.is_file() and not path.is_relative_to(course.problem)]
    write(public_folder, {
        "class/s001/search.sh": SEARCH % (public_folder, " ".join(files)),
        "class/s001/main.py": course.python(),
        "class/s001/submission.json": {"build": "sh search.sh", "run": "sh search.sh && python3 main.py"},
        "languages.json": {"format": 1, "languages": [{"name": "python", "mounts": [str(public_folder)]}]}})
    subprocess.run(["chmod", "-R", "a+rX", public_folder], check=True)
    done = subprocess.run(
        [*wrapper, public_folder / "judge/build/tilejudge", "grade", problem, public_folder / "class/s001",
         "--languages", public_folder / "languages.json", "--json"],
        capture_output=True, timeout=300, env={**os.environ, "TMPDIR": str(public_folder / "temporary")})
    assert len(files) > 10 and json.loads(done.stdout)["verdict"] == "AC", done


def test_run_shows_nothing_of_its_own_installation(public_folder):
    files = ["toolchain/compiler", "lib/libtilejudge.a", "lib/tilejudge/bin/libexec/tilejudge-grade",
             "lib/tilejudge/problems/shipped/solutions/main.c", "lib/tilejudge/bin/tilejudge"]
    write(public_folder, dict.fromkeys(files, "text"))
    front = shutil.copy(PROGRAM, public_folder / files[-1])
    subprocess.run(["chmod", "-R", "a+rX", public_folder], check=True)
    subprocess.run([front, "run", "--mount", public_folder, "--", "sh", "-c",
                    SEARCH % (public_folder, " ".join(files))], stdin=subprocess.DEVNULL, check=True)
