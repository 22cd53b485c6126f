"""`doctor`, and languages that an instructor adds."""
import json
import os
import re
import subprocess

import pytest
from conftest import ROOT
from submissions import Course, write


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def languages_file(folder, *languages):
    return write(folder, {"languages.json": {"format": 1, "languages": languages}}) / "languages.json"


def documented(name):
    """The example in docs/submissions.md that sets up this language."""
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs/submissions.md").read_text(), re.S)
    entries = [entry for block in blocks for entry in json.loads(block).get("languages", [])]
    return {entry["name"]: entry for entry in entries}[name]


@pytest.mark.slow
def test_doctor_tries_every_layer_and_language(tilejudge):
    done = tilejudge("doctor", "--json", env={**os.environ, "TILEJUDGE_LANGUAGES": ""})
    assert done.status == 0 and done.json["ready"], done
    assert [check["name"] for check in done.json["languages"] if check["works"]] == [
        "make", "cmake", "c++", "c", "python", "rust", "java", "javascript"]
    assert [check["name"] for check in done.json["modules"] if check["works"]] == ["numpy"]
    assert {done.json["tier"], done.json["backend"], "seccomp"} <= {
        check["name"] for check in done.json["sandbox"] if check["works"]}


@pytest.mark.slow
def test_doctor_prints_the_fix_for_what_fails(tilejudge, tmp_path):
    file = languages_file(tmp_path, {"name": "cmake", "build": "no-such-cmake", "fix": "install it so"},
                          {"name": "c++", "build": "false"},
                          {"name": "python", "sample": {"main.py": "print('wrong')"}})
    done = tilejudge("doctor", "--languages", file)
    assert done.status == 1 and str(file) in done.out, done
    assert re.search(r"no +cmake .*lacks the tools.*Fix: install it so\n", done.out, re.S), done
    assert re.search(r'no +python .*printed "wrong', done.out) and re.search(r"yes +c +", done.out), done


@pytest.mark.slow
def test_doctor_tries_each_listed_module_and_does_not_need_optional_languages(tilejudge, tmp_path):
    absent = [{"name": name, "tools": ["no-such-tool"]} for name in ("rust", "java", "javascript")]
    file = languages_file(tmp_path, *absent, {"name": "python", "modules": ["json"]})
    done = tilejudge("doctor", "--json", "--languages", file)
    assert done.status == 0, done
    assert [check["name"] for check in done.json["not_installed"]] == ["rust", "java", "javascript"]
    assert all("apt-get install" in check["fix"] for check in done.json["not_installed"])
    file = languages_file(tmp_path, *absent, {"name": "python", "modules": ["json", "no_such_module"]})
    done = tilejudge("doctor", "--languages", file)
    assert done.status == 1 and re.search(r"yes +json .*no +no_such_module .*Fix: ", done.out, re.S), done


def test_perl_as_documented(course):
    files = {"main.pl": f"open my $log, '>', substr($ARGV[-1], 7); print $log '{course.games}';"}
    plain = languages_file(course.folder)
    assert "No program was found" in course.grade(files, "CE", "--languages", plain)["message"]
    result = course.grade(files, "AC", "--languages", languages_file(course.folder, documented("perl")))
    assert (result["language"], result["language_class"]) == ("perl", "python")


def test_a_virtual_environment_as_documented_is_mounted_read_only(course, public_folder):
    venv = public_folder / "venv"
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", venv], check=True)
    packages = write(next(venv.glob("lib/*/site-packages")), {"course_tools.py": ""})
    packages.chmod(0o777)
    files = {"main.py": course.python("import course_tools")}
    assert "ModuleNotFoundError" in course.grade(files, "RTE")["details"]
    entry = json.loads(json.dumps(documented("python")).replace("/opt/course-venv", str(venv)))
    environment = {**os.environ, "TILEJUDGE_LANGUAGES": str(languages_file(course.folder, entry))}
    course.grade(files, env=environment)
    course.grade({"main.py": course.python(f"open('{packages}/new.py', 'w')")}, "RTE", env=environment)
    assert not (packages / "new.py").exists()


def test_a_toolchain_that_is_gone_is_the_judges_failure(course):
    files = {"main.c": course.c()}
    for entry in {"mounts": [str(course.folder / "gone")]}, {"build": "no-such-compiler"}:
        file = languages_file(course.folder, {"name": "c", **entry})
        assert course.grade(files, "JE", "--languages", file)["grade"] is None


@pytest.mark.parametrize("entry, cause", [
    ({"name": "go", "extension": [".go"]}, 'did you mean "extensions"'),
    ({"name": "go", "extensions": [".go"]}, 'needs "build" or "run"'),
    ({"name": "c", "mounts": ["opt"]}, "an absolute path"),
    ({"name": "c", "main": "("}, "not a regular expression"),
    ({"name": "c", "modules": ["m"]}, '"modules" needs'),
    ({"name": "c", "with": ["asm"]}, 'unknown language "asm"'),
])
def test_a_mistake_in_the_languages_is_named(tilejudge, tmp_path, entry, cause):
    done = tilejudge("doctor", "--languages", languages_file(tmp_path, entry))
    assert done.status == 2 and "languages.json: " in done.err and cause in done.err, done
