"""serve, user, login and submit, as they are typed."""
import json
import os
import re
import subprocess

import pytest

from server import BOT, PROGRAM, ROOT, Client, Server, problem_files, write_files


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("commands"), problems={"quick": problem_files()}) as running:
        yield running


@pytest.fixture
def run(tilejudge, tmp_path):
    def with_own_configuration(*arguments, stdin="", **variables):
        return tilejudge(*arguments, stdin=stdin,
                         env={**os.environ, "XDG_CONFIG_HOME": str(tmp_path), **variables})
    return with_own_configuration


def test_a_first_start_opens_the_shipped_problems_that_need_no_training(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEJUDGE_CACHE", str(tmp_path / "cache"))
    with Server(tmp_path, "--workers", "0") as server:
        password = re.search(r"Log in as admin with the password (\S+)", server.greeting)[1]
        assert Client(server).call("POST", "/login", {"name": "admin", "password": password})["admin"]
        user = server.add_user("s001")
        problems = user.get("/courses/default/problems")["problems"]
        assert {row["name"]: row["state"] for row in problems} == {
            path.parent.name: "open" for path in (ROOT / "problems").glob("*/problem.json")
            if not path.parent.name.endswith("-5-adversary")}
        assert "<h" in user.get("/courses/default/problems/2048-environment")["statement_html"]


def test_login_then_submit_prints_what_grade_prints(server, run, tmp_path):
    user = server.add_user("s001")
    bot = write_files(tmp_path / "bot",
                      {"main.py": BOT, "data/w.bin": b"1" * 100000, "data/same.bin": b"1" * 100000,
                       ".git/config": "x"})
    assert "tilejudge login" in run("submit", "quick", bot, "--server", server.url).err
    wrong = run("login", "s001", "--server", server.url, stdin="wrong\n")
    assert wrong.status == 2 and "password is wrong" in wrong.err
    assert run("login", "--server", server.url + "/", stdin=f"s001\r\n{user.password}\r\n").status == 0
    saved = tmp_path / "tilejudge/login.json"
    assert saved.stat().st_mode & 0o777 == 0o600

    done = run("submit", "quick", bot)
    assert done.status == 0 and "Grade: 80.00 / 100" in done.out and "Seed" not in done.out, done
    assert [file["path"] for file in user.get("/submissions/1")["files"]] == ["data/same.bin", "data/w.bin",
                                                                              "main.py"]
    crash = run("submit", "quick", write_files(tmp_path, {"crash.py": "1 / 0"}) / "crash.py", "--json")
    assert (crash.status, crash.json["verdict"], crash.json["submission"]) == (1, "RTE", "crash.py")
    assert 'did you mean "quick"' in run("submit", "quik", bot).err
    assert "No such file" in run("submit", "quick", tmp_path / "nothing").err
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    assert "not logged in" in run("submit", "quick", bot, "--server",
                                  elsewhere).err, "the token is for one server"

    token = json.loads(saved.read_text())["token"]
    assert run("login", "--forget").status == 0 and not saved.exists()
    assert Client(server, token=token).send("GET", "/me").status == 401


def test_slips_in_logging_in_and_submitting(server, run, tmp_path):
    password = server.add_user("s003").password
    assert "put https:// or http:// in front" in run("login", "--server", f"127.0.0.1:{server.port}").err
    done = run("login", "s003", "--server", server.url + "/#/courses/default", stdin=password)
    assert f"Logged in to {server.url}/ as s003" in done.out, done
    main = write_files(tmp_path / "bot", {"main.py": "import board", "board.py": ""}) / "main.py"
    assert "without the board.py beside it" in run("submit", "quick", main).out
    assert "the token in TILEJUDGE_TOKEN" in run("submit", "quick", main, TILEJUDGE_TOKEN="tj_old").err


def test_submit_says_when_its_grade_is_provisional(server, run, tmp_path):
    admin = server.add_user("root", "--admin")
    bot = write_files(tmp_path, {"main.py": BOT}) / "main.py"
    for provisional in (True, False):
        admin.call("PATCH", "/courses/default/problems/quick", {"final_run": provisional})
        done = run("submit", "quick", bot, "--server", server.url, TILEJUDGE_TOKEN=admin.token)
        assert done.status == 0 and ("grade is provisional" in done.out) == provisional, done


def test_an_account_in_a_folder_that_no_server_uses_is_pointed_out(server, run, tmp_path):
    done = run("user", "add", "s004", "--data", tmp_path / "typo", "--json")
    assert done.json["name"] == "s004" and f"no server has run on {tmp_path}/typo" in done.err, done
    assert not run("user", "add", "s004", "--data", server.data).err


def test_submit_outlasts_a_restart(tmp_path):
    with Server(tmp_path, "--workers", "0", problems={"quick": problem_files()}) as server:
        variables = {"TILEJUDGE_SERVER": server.url, "TILEJUDGE_TOKEN": server.add_user("s001").token}
        command = [PROGRAM, "submit", "quick", write_files(tmp_path / "bot", {"main.py": BOT}), "--json"]
        with subprocess.Popen(command, env={**os.environ, **variables}, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as submit:
            assert "is stored" in submit.stderr.readline()
            server.stop()
            server.options = ()
            server.start()
            assert json.loads(submit.stdout.read())["grade"] == 80


def test_user_commands(server, run, tmp_path):
    user = server.add_user("s002")
    data = "--data", server.data
    assert run("user", "disable", "s002", *data).status == 0 and user.send("GET", "/me").status == 401
    assert re.search(r"s002 +disabled", run("user", "list", *data).out)
    assert run("user", "enable", "s002", *data).status == 0 and user.send("GET", "/me").status == 200
    assert Client(server, **run("user", "token", "s002", "--json", *data).json).get("/me")["name"] == "s002"
    for arguments, says in ((("add", "S002", *data), "already"), (("add", "a b", *data), "cannot be a name"),
                            (("add", "x", "--course", "no", *data), "no course"),
                            (("reset", "x", *data), "no user x"),
                            (("list", "--data", tmp_path / "typo"), "holds no judge"),
                            (("ad",), 'did you mean "add"')):
        refused = run("user", *arguments)
        assert refused.status == 2 and says in refused.err, refused
    assert not (tmp_path / "typo").exists()


def test_serve_says_why_it_cannot_start(server, run, tmp_path):
    for options, says in ((("--listen", f"127.0.0.1:{server.port}"), "in use"),
                          (("--listen", "8048"), "HOST:PORT"),
                          (("--no-sandbox",), "no-sandbox"),
                          (("--problems", tmp_path / "none"), "No such file")):
        refused = run("serve", "--data", tmp_path / "data", "--workers", 0, *options)
        assert refused.status == 2 and says in refused.err, refused
