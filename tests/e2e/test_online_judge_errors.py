"""The cause of the judge's own failure is for staff. A student reads none of it, by any route."""
import hashlib
import json
import os

import pytest

from server import BOT, Server, problem_files, write_files

COURSE = "/courses/default"
PROBLEM = COURSE + "/problems/quick"
FIXED = "The judge could not grade this submission."


def stored(server, content):
    name = hashlib.blake2b(content.encode(), digest_size=32).hexdigest()
    return server.data / "files" / name[:2] / name


def all_that_they_read(client, number):
    """Each answer to the routes that tell of this submission, as text."""
    own = f"/submissions/{number}"
    paths = [own, f"{own}/results", f"{own}/replay", f"{own}/gradescope", f"{own}/outputs/build.txt",
             f"{own}/results?html=true", f"{own}/outputs/errors.txt", PROBLEM,
             f"{PROBLEM}/leaderboard", f"{PROBLEM}/versions",
             f"{PROBLEM}/starter", *(f"{COURSE}/{page}" for page in (
                 "submissions", "problems", "gradebook", "queue", "audit", "rejudges", "tournaments"))]
    return {path: client.send("GET", path).body.decode(errors="replace") for path in paths}


def routes_that_tell(client, number, text):
    return [path for path, body in all_that_they_read(client, number).items() if text in body]


def test_a_real_failure_names_its_path_to_staff_alone(tmp_path, tilejudge):
    files = problem_files()
    with Server(tmp_path, problems={"quick": files}) as server:
        student, admin = server.add_user("s001"), server.add_user("root", "--admin")
        stored(server, files["rubric.json"]).unlink()
        stored(server, files["rubric.json"]).write_text("{")
        done = student.judged(PROBLEM)
        assert (done["verdict"], done["grade"]) == ("JE", None)
        assert str(server.data) in admin.get(f"/submissions/{done['id']}")["result"]["message"]
        assert routes_that_tell(student, done["id"], str(tmp_path)) == []
        assert done["result"]["message"].startswith(FIXED)

        source = write_files(tmp_path / "mine", {"main.py": BOT}) / "main.py"
        environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
        environment.update(TILEJUDGE_SERVER=server.url, TILEJUDGE_TOKEN=student.token)
        for options in ([], ["--json"]):
            sent = tilejudge("submit", "quick", source, *options, env=environment)
            assert FIXED in " ".join(sent.out.split()) and str(server.data) not in sent.out + sent.err, sent


@pytest.mark.parametrize("rubric_failed", [False, True])
def test_no_field_or_file_of_a_stored_failure_reaches_the_student(tmp_path, rubric_failed):
    secret = "/srv/judge/work/job-1"
    with Server(tmp_path, "--workers", "0", problems={"quick": problem_files()}) as server:
        student, worker = server.add_user("s001"), server.add_worker("cluster")
        admin, assistant = server.add_user("root", "--admin"), server.add_user("ta")
        admin.call("PUT", f"{COURSE}/members/ta", {"role": "assistant"})
        files = student.upload({"main.py": BOT})
        number = student.call("POST", f"{PROBLEM}/submissions", {"files": files, "key": "once"})["id"]
        order = worker.call("POST", "/jobs/claim", {"format": 2, "worker": "w"})["order"]
        job = f"/jobs/{order['id']}/{order['lease']}"
        result = {"format": 1, "problem": "quick", "verdict": "JE", "grade": None, "full_marks": 100,
                  "metrics": {"days_late": 0}, "criteria": [], "penalties": [],
                  "rubric_failed": rubric_failed, "warnings": [secret], "unofficial": [secret],
                  "findings": {"where": secret}, "later": secret,
                  **dict.fromkeys(["message", "details", "summary", "command"], secret)}
        worker.call("POST", f"{job}/files", secret)
        outputs = [{"path": name, "hash": stored(server, secret).name, "size": len(secret)}
                   for name in ("build.txt", "errors.txt")]
        worker.strict = assistant.strict = False  # this result lacks some fields, and has one of its own
        worker.call("POST", f"{job}/finish", {"result": result, "files": outputs})

        own = f"/submissions/{number}"
        assert set(routes_that_tell(assistant, number, secret)) == {
            own, f"{own}/results", f"{own}/results?html=true", f"{own}/outputs/build.txt",
            f"{own}/outputs/errors.txt"}
        assert FIXED in " ".join(assistant.get(f"{own}/gradescope")["output"].split()), "students read it"
        student.strict = False
        assert routes_that_tell(student, number, secret) == []
        student.strict = True
        again = student.call("POST", f"{PROBLEM}/submissions", {"files": files, "key": "once"})
        assert secret not in json.dumps(again) and again["outputs"] == []
        assert again["result"]["message"].startswith(FIXED) and again["result"]["full_marks"] == 100
