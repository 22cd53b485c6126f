"""A course's upkeep through the API: rosters, nicknames, editing problems, the audit log and sign-on."""
import io
import json
import zipfile
from datetime import datetime, timedelta
from urllib.parse import quote

import pytest

from server import BOT, Client, Server, problem_files, wait_for

CHINESE_ROSTER = ("\ufeff學號,姓名,Email,身分\r\nb5001,王大同,b5001@example.edu,學生\r\n"
                  "t5001,林小美,t5001@example.edu,助教\r\n").encode()
TABLES = "# Play\n\n{{points}}\n\n{{limits}}\n\nWrite {{points}} on a line.\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("upkeep"), "--workers", "1", "--sign-on",
                problems={"play": problem_files()}) as running:
        running.root = running.add_user("root", "--admin")
        yield running


class Course:
    def __init__(self, server, name):
        self.server, self.name, self.path, self.staff = server, name, f"/courses/{name}", server.root
        self.problem = self.path + "/problems/play"
        self.staff.call("POST", "/courses", {"name": name, "title": "A course"})

    def add_problem(self):
        self.staff.call("POST", self.path + "/problems", {"name": "play", "shipped": "play"})
        return self.staff.checked(self.problem)["id"]

    def student(self):
        return self.server.add_user(self.name + "-s", "--course", self.name)

    def details(self, action):
        return [one["detail"] for one in self.staff.get(self.path + "/audit")["events"]
                if one["action"] == action]

    def edit(self, base, files):
        return self.staff.send("POST", self.problem + "/versions",
                               {"files": self.staff.upload(files), "patch": True, "base": base})


@pytest.fixture
def course(server, request):
    return Course(server, f"c{request.node.location[1]}x")


def test_a_roster_with_unknown_headings_needs_a_mapping(course):
    def send(query, body=CHINESE_ROSTER):
        return course.staff.send("POST", f"{course.path}/roster{query}", body)

    assert "role_column" in send("").message
    found = send("/columns").json
    assert (found["understood"], found["email"], found["role"]) == (False, 3, 0)
    assert [one["word"] for one in found["columns"][3]["words"]] == ["學生", "助教"]
    columns = "?login_column=1&name_column=2&role_column=4"
    assert 'line 2: "學生" is not a role' in send(columns).message
    assert "no column 9" in send("?role_column=9").message
    assert send(columns + "&roles=" + quote('{"學生": "admin"}')).status == 400
    assert send(columns + "&roles=[").status == send("/columns", b"\n").status == 400
    assert course.staff.get(course.path + "/members")["members"] == []
    assert send(columns + "&roles=" + quote('{"學生": "student", "助教": "assistant"}')).json["added"] == 2
    assert [(one["name"], one["full_name"], one["role"])
            for one in course.staff.get(course.path + "/members")["members"]] == \
        [("b5001", "王大同", "student"), ("t5001", "林小美", "assistant")]
    assert send("?login_column=1&role_column=0", "學號\nb5002\n".encode()).json["added"] == 1


def test_a_nickname_cannot_look_like_another_person(server):
    poser, other = server.add_user("poser"), server.add_user("s0417")
    other.call("PATCH", "/me", {"nickname": "Alice Wu"})
    for nickname in ("s0417", "S0417", "sO4l7", "ｓ０４１７", "s04\u200d17", "alice  wu", "Аlice Wu", "Alicé_Wu",
                     "Alice Wu\u3164", "admin"):
        assert poser.send("PATCH", "/me", {"nickname": nickname}).status == 409, nickname
    assert poser.send("PATCH", "/me", {"nickname": "\u3164"}).status == 400
    for nickname in ("poser", "王大同", "🙂", "Alice Wu 2", "s0418"):
        assert poser.call("PATCH", "/me", {"nickname": nickname})["nickname"] == nickname
    server.add_user("s0418")
    assert poser.get("/me")["nickname"].startswith("player-")


def test_the_daily_quota_says_when_and_a_download_keeps_its_name(course):
    course.add_problem()
    student = course.student()
    course.staff.call("PATCH", course.problem, {"daily_quota": 2})
    first = student.submit(course.problem, {"main.py": BOT, '報告 "1".txt': "x"}).json
    assert student.get(course.problem)["next_submission_at"] is None
    student.submit(course.problem)
    when = student.get(course.problem)["next_submission_at"]
    wait = datetime.fromisoformat(when[:-1]) - datetime.fromisoformat(first["submitted_at"][:-1])
    assert timedelta(days=1) <= wait <= timedelta(days=1, seconds=1)
    assert when in student.submit(course.problem).message
    name = quote('報告 "1".txt')
    header = student.send("GET",
                          f"/submissions/{first['id']}/file?path={name}").headers["Content-Disposition"]
    assert header == f"attachment; filename=\"________1_.txt\"; filename*=UTF-8''{name}"


def test_an_archived_course_takes_no_change_of_a_grade(course):
    course.add_problem()
    name = course.student().name
    course.staff.call("PUT", f"{course.problem}/grades/{name}", {"grade": 50, "comment": "why"})
    course.staff.call("PATCH", course.path, {"archived": True})
    for method, path, body in [
            ("PUT", f"{course.problem}/grades/{name}", {"grade": 60, "comment": "why"}),
            ("DELETE", f"{course.problem}/grades/{name}", None), ("PATCH", course.problem, {"weight": 2}),
            ("PUT", f"{course.problem}/extensions/{name}", {"due_at": "2099-01-01T00:00:00Z"}),
            ("POST", course.problem + "/rejudges", {"kind": "regrade"}), ("DELETE", course.problem, None),
            ("POST", course.path + "/problems", {"name": "more", "shipped": "play"})]:
        answer = course.staff.send(method, path, body)
        assert answer.refusal == (403, "closed") and "archived" in answer.message
    assert b"50" in course.staff.get(course.path + "/grades.csv")
    course.staff.call("PATCH", course.path, {"archived": False})
    course.staff.call("DELETE", f"{course.problem}/grades/{name}")


def test_the_audit_log_has_earlier_values_and_a_dropped_student_loses_an_extension(course):
    course.add_problem()
    name = course.student().name
    extension = f"{course.problem}/extensions/{name}"
    course.staff.call("PATCH", course.problem,
                      {"weight": 2.5, "hidden": False, "due_at": "2030-01-01T10:00:30Z"})
    course.staff.call("PATCH", course.problem, {"weight": 2.5})
    assert course.details("problem.change") == ["Weight: 1 → 2.5\nDue at: none → 2030-01-01T10:00:30Z"]
    course.staff.call("PATCH", course.path, {"title": "Games", "term": ""})
    assert course.details("course.change") == ["Title: A course → Games"]
    for year in (2031, 2032):
        course.staff.call("PUT", extension, {"due_at": f"{year}-01-01T00:00:30Z"})
    assert course.details("extension.set")[0] == "2031-01-01T00:00:30Z → 2032-01-01T00:00:30Z"
    course.staff.call("DELETE", f"{course.path}/members/{name}")
    assert course.details("member.remove") == ["Role: student → none"]
    assert course.staff.send("PUT", extension, {"due_at": "2099-01-01T00:00:00Z"}).status == 404
    course.staff.call("DELETE", extension)
    assert course.details("extension.remove") == ["2032-01-01T00:00:30Z → none"]
    assert course.staff.get(course.problem + "/extensions")["extensions"] == []
    assert course.staff.send("DELETE", extension).status == 404


def test_a_failed_edit_is_the_base_of_the_next_and_the_tables_follow_the_files(course):
    live = course.add_problem()
    course.edit(live, {"statement.md": TABLES, "說明.txt": "x",
                       "rubric.json": problem_files(points="nonsense")["rubric.json"]})
    failed = course.staff.checked(course.problem)
    assert failed["state"] == "failed"
    kept = course.staff.get(f"{course.problem}/versions/{failed['id']}/file?path=statement.md")
    assert kept.decode() == TABLES
    course.edit(failed["id"], {"rubric.json": problem_files(points="mean_score / 7", late=35)["rubric.json"],
                               "problem.json": problem_files(limits={"cpu_seconds": 77})["problem.json"]})
    mended = course.staff.checked(course.problem)
    html = course.staff.get(course.problem)["statement_html"]
    for part in ("<td><code>mean_score / 7</code></td>", "<td>35%</td>", "<td>77 s</td>",
                 "Write {{points}} on"):
        assert part in html
    starter = zipfile.ZipFile(io.BytesIO(course.staff.get(course.problem + "/starter")))
    assert "| CPU time | 77 s | 77 s |" in starter.read("play/statement.md").decode()
    files = zipfile.ZipFile(io.BytesIO(course.staff.get(f"{course.problem}/versions/{mended['id']}/zip")))
    assert sorted(files.namelist()) == ["play/problem.json", "play/rubric.json", "play/statement.md",
                                        "play/說明.txt"]
    assert files.read("play/statement.md").decode() == TABLES
    assert course.edit(live, {"statement.md": "# Stale"}).refusal == (409, "conflict")
    assert course.staff.send("GET", f"{course.problem}/versions/1/files").status == 404  # another problem's


def test_only_an_unused_problem_is_removed(course):
    course.add_problem()
    student = course.student()
    course.staff.call("PUT", f"{course.problem}/extensions/{student.name}",
                      {"due_at": "2099-01-01T00:00:00Z"})
    course.staff.call("PUT", f"{course.problem}/grades/{student.name}", {"grade": 5, "comment": "why"})
    assert course.staff.send("DELETE", course.problem).status == 409
    course.staff.call("DELETE", f"{course.problem}/grades/{student.name}")
    course.staff.call("DELETE", course.problem)
    assert course.staff.get(course.path + "/problems")["problems"] == []
    assert course.details("problem.remove") == ["play"]
    assert course.details("grade.set")[0].startswith("play: ")
    course.add_problem()
    student.submit(course.problem)
    assert course.staff.send("DELETE", course.problem).status == 409


def test_a_log_is_checked_under_its_problem(server, tilejudge, tmp_path):
    log = tmp_path / "log.txt"
    tilejudge("play", "2584", "--agent=random", "--games=3", "--seed=1", "--out", log)
    assert "log.txt: valid as 2584: 3 games" in tilejudge("validate", log).out
    assert "log.txt: valid: 3 games" in tilejudge("validate", "--rules=2584", log).out
    assert ">valid as 2584<" in server.root.call("POST", "/validate", log.read_bytes())["verdict_html"]
    found = server.root.call("POST", "/courses/default/problems/play/validate",
                             log.read_bytes())["validation"]
    assert (found["verdict"], found["rules"]) == ("invalid", "2048")


def test_sign_on_needs_the_secret_and_opens_no_other_route(server):
    server.add_user("s7000")
    secret, anyone = server.data / "sign-on-secret", Client(server, strict=False)
    assert secret.stat().st_mode & 0o077 == 0
    good = {"X-Sign-On-User": "S7000", "X-Sign-On-Secret": secret.read_text()}
    for headers in ({}, {"X-Sign-On-User": "s7000"}, {**good, "X-Sign-On-Secret": secret.read_text()[:-1]},
                    *({**good, "X-Sign-On-User": name} for name in ("", "root", "nobody", "<b>s7000"))):
        answer = anyone.send("GET", "//sign-on", headers=headers)
        assert answer.status == 403 and "Set-Cookie" not in answer.headers and b"<b>s" not in answer.body
    assert anyone.send("GET", "/me", headers=good).status == 401
    answer = anyone.send("GET", "//sign-on", headers=good)
    assert (answer.status, answer.headers["Location"]) == (303, "/")
    cookie = {"Cookie": answer.headers["Set-Cookie"].split(";")[0]}
    assert anyone.send("GET", "/me", headers=cookie).json["name"] == "s7000"
    server.root.call("PATCH", "/users/s7000", {"disabled": True})
    assert anyone.send("GET", "//sign-on", headers=good).status == 403


def test_training_closes_its_own_problem_and_holds_up_no_other(tmp_path, monkeypatch):
    """The first problem's training is far longer than the test, and the server has one worker."""
    monkeypatch.setenv("TILEJUDGE_CACHE", str(tmp_path / "cache"))
    problems = {"a-long": problem_files(kind="adversary", rules="threes-duel"), "play": problem_files(),
                "spare": problem_files()}
    with Server(tmp_path, "--workers", "1", problems=problems) as server:
        root, student, path = server.add_user("root",
                                              "--admin"), server.add_user("s1"), "/courses/default/problems"
        wait_for(lambda: "Training" in json.dumps(root.get(path + "/a-long/versions")), "training")
        assert [one["name"] for one in student.get(path)["problems"]] == ["play", "spare"]
        assert student.submit(path + "/a-long").status == 404
        assert student.judged(path + "/play")["verdict"] == "AC"
        assert root.get(path + "/a-long/versions")["versions"][0]["state"] == "checking"

        for name in ("a-long", "spare"):
            root.call("DELETE", f"{path}/{name}")
        server.stop()
        server.start()
        assert [one["name"] for one in root.get(path)["problems"]] == ["play"]


def test_an_uploaded_problem_goes_live_once_its_opponents_are_trained(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEJUDGE_CACHE", str(tmp_path / "cache"))
    with Server(tmp_path, "--workers", "1", problems={"play": problem_files()}) as server:
        root, path = server.add_user("root", "--admin"), "/courses/default/problems"
        files = problem_files(kind="adversary", rules="2048-duel", games=5, training_games=10)
        root.call("POST", path, {"name": "short", "files": root.upload(files)})
        assert (version := root.checked(path + "/short"))["live"], version["report"]
        assert root.judged(path + "/short")["verdict"] == "AC"
