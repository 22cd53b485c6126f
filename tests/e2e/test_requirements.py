"""A problem's `languages` and `packages`, on the command line and among workers."""
import json

import pytest
from server import BOT, Server, problem_files, wait_for, write_files

C_PROGRAM = "int main(void) { return 0; }\n"
ABSENT = {"languages": ["python"], "packages": ["course_kit"]}
COURSE = "/courses/default"


@pytest.fixture
def problem(tmp_path):
    return lambda **keys: write_files(tmp_path / "p", problem_files(**keys))


@pytest.fixture
def kit(public_folder):
    """A languages file under which Python has the package `course_kit`, until its file is removed."""
    write_files(public_folder, {"site/course_kit.py": "", "languages.json": json.dumps(
        {"format": 1, "languages": [{"name": "python", "mounts": [str(public_folder / "site")],
                                     "environment": [f"PYTHONPATH={public_folder / 'site'}"]}]})})
    return public_folder


@pytest.mark.parametrize("files, says", [
    ({"main.c": C_PROGRAM}, "takes only python or java, and the submission is in c."),
    ({"main.c": C_PROGRAM, "Makefile": "bot: main.c\n\tcc -o bot main.c\n"}, "is in c."),
    ({"run.sh": "#!/bin/sh\n", "submission.json": '{"format": 1, "run": "sh run.sh"}'}, "no source in such"),
    ({"main.py": BOT, "main.c": C_PROGRAM, "submission.json":
      '{"format": 1, "language": "python", "build": "cc -o bot main.c", "run": "./bot"}'}, "is native code"),
])
def test_another_language_is_ce(tilejudge, problem, tmp_path, files, says):
    result = tilejudge("grade", problem(languages=["python", "java"]), write_files(tmp_path / "s", files),
                       "--json").json
    assert result["verdict"] == "CE" and says in result["message"], result


def test_starters_and_the_statement_follow_the_languages(tilejudge, problem, tmp_path):
    folder = problem(languages=["python"], packages=["json"])
    (folder / "statement.md").write_text("{{limits}}\n")
    assert "python" in tilejudge("start", folder, tmp_path / "c", "--language=c").err
    assert not (tmp_path / "c").exists()
    tilejudge("start", folder, tmp_path / "mine")
    assert "takes only python.\n\nYou can import `json`." in (tmp_path / "mine" / "statement.md").read_text()
    assert tilejudge("grade", folder, tmp_path / "mine", "--json").json["verdict"] == "AC"


def test_a_missing_package_is_the_judges_failure(tilejudge, problem, tmp_path, kit):
    folder = problem(**ABSENT)
    bot = write_files(tmp_path / "s", {"main.py": BOT})
    result = tilejudge("grade", folder, bot, "--json").json
    assert (result["verdict"], result["grade"]) == ("JE", None) and "course_kit" in result["message"]
    checked = tilejudge("problem", "check", folder)
    assert checked.status and 'cannot import the python package "course_kit"' in checked.out + checked.err
    with_kit = ("--languages", kit / "languages.json")
    assert tilejudge("grade", folder, bot, "--json", *with_kit).json["verdict"] == "AC"


def test_a_class_gets_no_grades_until_the_package_is_there(tilejudge, problem, tmp_path, kit):
    inbox = write_files(tmp_path / "in", {"s1.py": BOT, "s2.py": BOT})
    command = ["grade-all", problem(**ABSENT), inbox, "--out", tmp_path / "out", "--json"]
    for options, verdict in ([], "JE"), (["--languages", kit / "languages.json"], "AC"):
        assert [each["verdict"] for each in tilejudge(*command, *options).json["students"]] == [verdict] * 2


@pytest.mark.slow
def test_doctor_tries_a_problem(tilejudge, problem, tmp_path):
    fine = write_files(tmp_path / "fine", problem_files(packages={"python": ["json"]}))
    findings = tilejudge("doctor", problem(**ABSENT), fine, "--json").json
    assert [each["works"] for each in findings["problems"]] == [False, True] and not findings["ready"]


@pytest.mark.parametrize("keys, says", [
    ({"languages": ["pyton"]}, '"python"'),
    ({"languages": []}, "one or more names"),
    ({"languages": ["make"]}, "build system"),
    ({"packages": ["numpy"]}, "must say whose they are"),
    ({"packages": {"python": ["numpy>=2"]}}, "with no version"),
    ({"packages": {"c": ["gmp"]}}, "cannot be tried"),
    ({"languages": ["c"], "packages": {"python": ["numpy"]}}, "is not among"),
])
def test_a_mistake_is_named(tilejudge, problem, keys, says):
    checked = tilejudge("problem", "check", problem(**keys))
    assert checked.status and says in checked.out + checked.err


def test_a_job_waits_for_a_worker_that_has_the_package(tmp_path, kit):
    problems = {"kit": problem_files(**ABSENT), "plain": problem_files()}
    with Server(tmp_path, "--workers=1", "--languages", kit / "languages.json", problems=problems) as server:
        admin = server.add_user("root", "--admin")
        for name in problems:
            assert admin.checked(f"{COURSE}/problems/{name}")["live"]
        assert admin.get(f"{COURSE}/problems/kit")["starters"] == ["python"]
        (kit / "site" / "course_kit.py").unlink()
        waiting = admin.submit(f"{COURSE}/problems/kit", {"main.py": BOT}).json
        later = admin.submit(f"{COURSE}/problems/plain", {"main.py": BOT}).json
        wait_for(lambda: admin.get(f"/submissions/{later['id']}")["state"] == "done", "the later job")

        job, = admin.get(COURSE + "/queue")["jobs"]
        assert (job["submission"], job["state"], job["attempts"]) == (waiting["id"], "queued", 0)
        lacks = job["turned_down_by"][0]["lacks"]
        assert "No module named 'course_kit'. To fix it: install" in lacks, "no advice for a student"

        other = server.add_worker("other")
        order = other.call("POST", "/jobs/claim", {"format": 2, "worker": "host/1"})["order"]
        assert order["id"] == job["id"]
        other.call("POST", f"/jobs/{order['id']}/{order['lease']}/finish", {"files": [], "lacks": "Java"})
        assert other.call("POST", "/jobs/claim", {"format": 2, "worker": "host/2"})["order"] is None
        assert len(admin.get(COURSE + "/queue")["jobs"][0]["turned_down_by"]) == 2
