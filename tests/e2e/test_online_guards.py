"""Logins, cookies, headers, limits, and bad input."""
import gzip
import hashlib
import re
import select
import socket

import pytest

from server import BOT, Client, Server, problem_files, wait_for

PROBLEM = "/courses/default/problems/quick"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    problems = {"quick": problem_files(limits={"submission_mb": 1.5})}
    options = "--upload-mb", "2", "--storage-mb", "5", "--behind-proxy"
    with Server(tmp_path_factory.mktemp("guards"), *options, problems=problems) as running:
        yield running


def log_in(server, name, password, address="192.0.2.1"):
    return Client(server).send("POST", "/login", {"name": name, "password": password},
                               {"X-Forwarded-For": f"198.51.100.{hash(password) % 250}, {address}"})


def test_a_session_needs_its_csrf_token(server):
    user = server.add_user("s001")
    answer = log_in(server, "S001", user.password)
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict", "Secure"} <= set(attributes)
    browser = Client(server)
    browser.headers = {"Cookie": cookie}
    assert browser.get("/session")["me"]["csrf"] == answer.json["csrf"]
    other = log_in(server, "s001", user.password).json["csrf"]
    for headers in ({}, {"X-CSRF-Token": ""}, {"X-CSRF-Token": other}):
        assert browser.send("PATCH", "/me", {"nickname": "x"}, headers).refusal == (403, "csrf")
    assert Client(server, token=cookie.partition("=")[2]).send("GET", "/me").status == 401
    assert browser.send("POST", "/logout", None, {"X-CSRF-Token": answer.json["csrf"]}).status == 200
    assert browser.get("/session")["me"] is None
    form = Client(server).send("POST", "/login", '{"name": "s001", "password": "x"}',
                               {"Content-Type": "text/plain"})
    assert form.status == 400 and "Content-Type" in form.message


def test_no_secret_is_stored_as_it_is(server, tilejudge, tmp_path):
    user = server.add_user("s002")
    second = Client(server, token=user.call("POST", "/me/tokens", {"label": "old"})["token"])
    assert user.send("PUT", "/me/password", {"current": user.password, "password": "short"}).status == 400
    assert user.send("PUT", "/me/password", {"current": "wrong", "password": "chosen by me"}).status == 403
    user.call("PUT", "/me/password", {"current": user.password, "password": "chosen by me"})
    assert (user.send("GET", "/me").status, second.send("GET", "/me").status) == (200, 401)
    assert log_in(server, "s002", "chosen by me").status == 200
    assert tilejudge("backup", tmp_path, "--data", server.data).status == 0
    stored = b"".join(path.read_bytes() for path in (*server.data.glob("judge.db*"), tmp_path / "judge.db"))
    assert b"$argon2id$v=19$m=65536" in stored
    assert not any(secret.encode() in stored for secret in (user.password, user.token, "chosen by me"))
    assert not any(path.stat().st_mode & 0o077 for path in (server.data, *server.data.iterdir()))


def test_guessing_is_limited_and_locks_out_only_the_guesser(server, tilejudge):
    user = server.add_user("s003")
    assert [log_in(server, "s003", f"guess {n}").status for n in range(11)] == [401] * 10 + [429]
    assert log_in(server, "s003", user.password).refusal == (429, "too_many")
    assert log_in(server, "s003", user.password, "192.0.2.2").status == 200
    assert log_in(server, "nobody", "x").message == log_in(server, "s003", "x", "192.0.2.2").message
    reset = tilejudge("user", "reset", "s003", "--data", server.data, "--json").json
    assert log_in(server, "s003", reset["password"]).status == 200


def test_pages_come_with_their_policy(server):
    page = server.anonymous().send("GET", "//")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    name = re.search(rb'src="(/assets/[^"]+)"', page.body)[1].decode()
    asset = server.anonymous().send("GET", "/" + name)
    assert (asset.type, asset.headers["X-Content-Type-Options"]) == ("text/javascript", "nosniff")
    again = server.anonymous().send("GET", "/" + name, None, {"If-None-Match": asset.headers["ETag"]})
    assert (again.status, again.body) == (304, b"")
    for path in ("//assets/../judge.db", "//assets/..%2fjudge.db", "//assets/", "/nothing"):
        assert server.anonymous().send("GET", path).status == 404
    assert server.anonymous().send("DELETE", "/login").status == 405


def test_files_are_stored_once_and_belong_to_their_uploaders(server):
    owner, other = server.add_user("s004"), server.add_user("s005")
    weights = bytes(range(256)) * 4100
    digest = hashlib.blake2b(weights, digest_size=32).hexdigest()
    reader = BOT.replace("import sys",
                         f"import sys\nassert len(open('net/w.bin', 'rb').read()) == {len(weights)}")
    page = 'x"\r\nSet-Cookie: a.html'
    done = owner.judged(PROBLEM, {"main.py": reader, "net/w.bin": weights, page: "<script>"})
    assert done["verdict"] == "AC"
    download = owner.send("GET", f"/submissions/{done['id']}/file?path=x%22%0D%0ASet-Cookie:%20a.html")
    assert (download.type, download.headers["Set-Cookie"]) == ("application/octet-stream", None)
    assert download.headers["Content-Disposition"] == (
        'attachment; filename="x___Set-Cookie__a.html"; ' "filename*=UTF-8''x%22%0D%0ASet-Cookie%3A%20a.html")
    assert owner.call("POST", "/files/missing", {"hashes": [digest]})["missing"] == []
    assert other.call("POST", "/files/missing", {"hashes": [digest]})["missing"] == [digest]
    assert other.send("POST", PROBLEM + "/submissions",
                      {"files": [{"path": "w", "hash": digest}]}).status == 400
    assert other.call("POST", "/files", weights) == {"hash": digest, "size": len(weights)}
    assert [path.name for path in server.data.rglob("*") if path.is_file()
            and path.stat().st_size == len(weights)] == [digest]


def test_a_box_cannot_see_the_data_folder(server):
    look = f"""
for path in ({str(server.data / 'judge.db')!r}, {str(server.folder / 'problems/quick/rubric.json')!r}):
    try:
        open(path)
    except OSError:
        continue
    raise SystemExit("read " + path)
"""
    assert server.add_user("s006").judged(PROBLEM, {"main.py": look + BOT})["verdict"] == "AC"


def test_limits_on_uploads(server):
    user = server.add_user("s007")
    assert user.send("POST", "/files", bytes(3 << 20)).refusal == (413, "too_large")
    digest = user.call("POST", "/files", bytes(2 << 20))["hash"]
    too_much = user.send("POST", f"{PROBLEM}/submissions",
                         {"files": [{"path": f"a{i}", "hash": digest} for i in range(33)]})
    assert too_much.refusal == (413, "too_large") and "1.5 MB" in too_much.message
    user.call("POST", "/files", b"x" * (2 << 20))
    assert user.send("POST", "/files", b"y" * (2 << 20)).refusal == (429, "quota")
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /api/v1/files HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 401"), "refused before any of the body is sent"


def test_bad_input_is_named(server):
    user = server.add_user("s008")
    digest = user.call("POST", "/files", b"x")["hash"]
    for paths, says in ((["../x"], "must be relative"), (["/x"], "must be relative"),
                        (["a/./b"], "must be relative"),
                        ([""], "must be relative"), (["a", "a.c", "a/b"], "both a file and a folder"),
                        (["a", "a"], "twice"), (["x" * 300], "over 255"), ([], "1 to 10000")):
        answer = user.send("POST", PROBLEM + "/submissions",
                           {"files": [{"path": p, "hash": digest} for p in paths]})
        assert answer.status == 400 and says in answer.message, answer
    as_json = {"Content-Type": "application/json"}
    for text, says in ((b"", "empty"), (b"[]", "object"), (b'{"nicknam": "x"}', 'did you mean "nickname"'),
                       (b'{"nickname": 1}', "string"), (b'{"nickname": "\xff"}', "UTF-8"),
                       (b'{"nickname": "a\\u001b[2J"}', "control codes"), (b"[" * 50000, "JSON")):
        answer = user.send("PATCH", "/me", text, as_json)
        assert answer.status == 400 and says in answer.message, answer
    assert user.send("PATCH", "/me", b" " * 70000, as_json).status == 413
    for query in ("limit=0", "before=x", "verdict=OK", "user=%27%20OR%201=1", "problem=%ff"):
        assert user.send("GET", "/courses/default/submissions?" + query).status == 400
    for path in ("/submissions/0", "/submissions/-1", "/submissions/" + "9" * 30, "/courses/%27"):
        assert user.send("GET", path).status == 404
    assert user.send("POST", "/validate", b"no log").status == 400
    assert "2048" in user.send("POST", "/validate?rules=2049", b"").message
    assert user.get("/courses/default/submissions")["submissions"] == []


def test_a_dropped_log_is_validated(server, tilejudge, tmp_path):
    log = tmp_path / "log.txt"
    assert tilejudge("play", "threes-basic", "--agent", "random", "--games", 5, "--seed", 1, "--out",
                     log).status == 0
    view = server.add_user("s009").call("POST", "/validate?game=3", log.read_bytes())
    assert (view["validation"]["verdict"], view["validation"]["rules"], view["viewer"]["game"]) == (
        "valid", "threes-basic", 3)
    assert not any((server.data / "work").glob("*/draft-*"))


def test_a_dropped_log_may_name_its_fields(server, tilejudge):
    user = server.add_user("s029")
    steps = tilejudge("play", "2048", "--agent", "random", "--games", 2, "--dialect", "steps",
                      "--out",
                      "-").out
    log = steps.replace('"board"', '"seen"').replace('"move"', '"key"').encode()
    view = user.call("POST", "/validate?fields=board%3Dseen,%20move%3Dkey", log)
    assert (view["validation"]["dialect"], view["validation"]["valid_games"]) == ("steps", 2)
    assert "NAME=PATH" in user.send("POST", "/validate?fields=seen", log).message


def test_a_dropped_log_is_limited_by_its_unpacked_size(server, tilejudge):
    user = server.add_user("s019")
    games = tilejudge("play", "2048", "--agent", "random", "--games", 2, "--out", "-").out.encode()
    assert user.call("POST", "/validate", gzip.compress(games))["validation"]["games"] == 2
    refusal = user.send("POST", "/validate", gzip.compress(games) + gzip.compress(b"\n" * (1 << 20)) * 256)
    assert refusal.status == 400 and "over the limit of 256 MB" in refusal.message


def test_slow_clients_are_cut_off(tmp_path):
    with Server(tmp_path, "--patience", "2", "--workers", "0", problems={"quick": problem_files()}) as server:
        token = server.add_user("s001").token
        upload = (f"POST /api/v1/files HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
                  "Content-Length: 999999\r\n\r\n")
        for start in ("GET / HTTP/1.1\r\nX-Slow: ", upload):
            with socket.create_connection(("127.0.0.1", server.port)) as connection:
                connection.sendall(start.encode())

                def cut_off():
                    try:
                        connection.send(b"x")
                    except OSError:
                        return True
                    return select.select([connection], [], [], 0)[0]

                wait_for(cut_off, "a trickling client to be cut off", 120)
        wait_for(lambda: not any((server.data / "work").glob("*/draft-*")), "its draft to be removed")
