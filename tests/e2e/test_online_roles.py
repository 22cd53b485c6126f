"""Every route against every kind of caller. The client also holds each answer to the OpenAPI file."""
import json
import re

import pytest

from server import API, BOT, OPERATIONS, ROOT, SPEC, Client, Server, conform, problem_files

CALLERS = ["anonymous", "stranger", "classmate", "owner", "assistant", "instructor", "admin", "worker"]
YES = None
# The status that each of CALLERS gets. The stranger is an assistant of another course.
ANYONE = [YES] * 8
USERS = [401] + [YES] * 6 + [403]
MEMBERS = [401, 404] + [YES] * 5 + [403]
OWNER = [401, 404, 404] + [YES] * 4 + [403]
STAFF = [401, 404, 403, 403, YES, YES, YES, 403]
STAFF_ON_OWN = [401, 404, 404, 403, YES, YES, YES, 403]
STAFF_UNSEEN = [401, 404, 404, 404, YES, YES, YES, 403]
TEACHERS = [401, 404, 403, 403, 403, YES, YES, 403]
TEACHERS_UNSEEN = [401, 404, 404, 404, 403, YES, YES, 403]
ADMINS = [401, 403, 403, 403, 403, 403, YES, 403]
WORKERS = [401] + [403] * 6 + [YES]

C = "/courses/{course}"
P = C + "/problems/{problem}"
S = "/submissions/{submission}"
J = "/jobs/{job}/{lease}"
COURSE = "/courses/default"
DUEL = COURSE + "/problems/duel"
CLAIM = {"format": 2, "worker": "w"}
OUTCOME = {"files": [], "result": {"format": 1, "verdict": "WA", "grade": 0, "metrics": {"days_late": 0}}}
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,,100\nA,1,,owner,x,\n"


class World:
    def __init__(self, server):
        self.server, self.count = server, 0
        admin = self.admin = server.add_user("root", "--admin")
        admin.call("POST", "/courses", {"name": "other", "title": "Another"})
        self.callers = {
            "anonymous": server.anonymous(), "admin": admin, "worker": server.add_worker("cluster"),
            "stranger": server.add_user("stranger", "--course", "other", "--role", "assistant"),
            "classmate": server.add_user("classmate"), "owner": server.add_user("owner"),
            "assistant": server.add_user("assistant", "--role", "assistant"),
            "instructor": server.add_user("instructor", "--role", "instructor"),
        }
        self.spare = server.add_user("spare")
        self.submission = self.callers["owner"].judged(DUEL)["id"]
        self.callers["classmate"].judged(DUEL)
        self.tournament = admin.call("POST", DUEL + "/tournaments", {})["id"]
        assert admin.await_state(f"/tournaments/{self.tournament}", "ready", "failed")["state"] == "ready"
        self.log = admin.get(f"/submissions/{self.submission}/outputs/games.txt")

    def fresh(self):
        self.count += 1
        return f"new{self.count}"

    def regrade(self):
        return self.admin.call("POST", DUEL + "/rejudges",
                               {"kind": "regrade", "submission": self.submission})["id"]

    def job(self):
        """A job that the worker holds. The server's own worker may take some first."""
        def claim():
            self.admin.submit(DUEL)
            return self.callers["worker"].call("POST", "/jobs/claim", CLAIM)["order"]

        while not (order := claim()) or order["kind"] != "grade":
            pass
        return {"job": order["id"], "lease": order["lease"], "name": order["inputs"][0]["tree"]}

    def unused_problem(self):
        body = {"name": self.fresh(), "shipped": "duel", "hidden": True}
        return self.admin.call("POST", COURSE + "/problems", body)["name"]

    def member(self):
        name = self.fresh()
        self.admin.call("PUT", f"{COURSE}/members/{name}", {"role": "student"})
        return name


def token_of(caller):
    return caller.call("POST", "/me/tokens", {"label": "x"}) if caller.password else {"id": 1, "token": None}


def files_of(caller, files):
    return caller.upload(files) if caller.password else [{"path": "x", "hash": "0" * 64}]


def body(value):
    return lambda world, caller: {"body": value}


def with_job(value=None):
    """All callers get one job, which only the last of them can end."""
    held = {}

    def make(world, caller):
        held.update(held or world.job())
        return {**held, "body": value}

    return make


# Method, path, statuses, and what makes the rest: "body", "query", "bearer", or a part of the path.
TABLE = [
    ("GET", "//healthz", ANYONE, None),
    ("GET", "//metrics", ANYONE, None),
    ("GET", "/openapi.json", ANYONE, None),
    ("GET", "/session", ANYONE, None),
    ("GET", "//sign-on", [404] * 8, None),  # it is off
    ("POST", "/login", ANYONE, lambda w, c: {"body": {"name": "spare", "password": w.spare.password}}),
    ("POST", "/logout", USERS, lambda w, c: {"bearer": token_of(c)["token"]}),
    ("GET", "/me", USERS, None),
    ("PATCH", "/me", USERS, lambda w, c: {"body": {"nickname": w.fresh()}}),
    ("PUT", "/me/password", USERS, lambda w,
     c: {"body": {"current": c.password or "", "password": "long enough"}}),
    ("GET", "/me/tokens", USERS, None),
    ("POST", "/me/tokens", USERS, body({"label": "script"})),
    ("DELETE", "/me/tokens/{token}", USERS, lambda w, c: {"token": token_of(c)["id"]}),
    ("GET", "/users", ADMINS, None),
    ("POST", "/users", ADMINS, lambda w, c: {"body": {"name": w.fresh()}}),
    ("PATCH", "/users/{user}", ADMINS, body({"full_name": "Spare"})),
    ("POST", "/users/{user}/password", ADMINS, lambda w, c: {"user": w.member()}),
    ("GET", "/audit", ADMINS, None),
    ("POST", "/files", USERS, body(b"weights")),
    ("POST", "/files/missing", USERS, body({"hashes": ["0" * 64]})),
    ("POST", "/validate", USERS, lambda w, c: {"body": w.log.splitlines()[0], "query": "rules=2048-duel"}),
    ("GET", "/shipped", USERS, None),
    ("GET", "/courses", USERS, None),
    ("POST", "/courses", ADMINS, lambda w, c: {"body": {"name": w.fresh(), "title": "New"}}),
    ("GET", C, MEMBERS, None),
    ("PATCH", C, TEACHERS, body({"term": "Autumn"})),
    ("GET", C + "/members", STAFF, None),
    ("POST", C + "/members", TEACHERS, lambda w, c: {"body": {"people": [{"name": w.fresh()}]}}),
    ("POST", C + "/roster", TEACHERS, lambda w, c: {"body": f"id,name\n{w.fresh()},Someone\n"}),
    ("POST", C + "/roster/columns", TEACHERS, body("id,name\nx,Someone\n")),
    ("PUT", C + "/members/{user}", TEACHERS, body({"role": "student"})),
    ("DELETE", C + "/members/{user}", TEACHERS, lambda w, c: {"user": w.member()}),
    ("POST", C + "/members/{user}/password", TEACHERS, lambda w, c: {"user": w.member()}),
    ("GET", C + "/submissions", MEMBERS, None),
    ("GET", C + "/gradebook", MEMBERS, None),
    ("GET", C + "/grades.csv", STAFF, None),
    ("POST", C + "/export", STAFF, lambda w, c: {"body": CANVAS, "query": "format=canvas&problem=duel"}),
    ("GET", C + "/audit", STAFF, None),
    ("GET", C + "/problems", MEMBERS, None),
    ("GET", P, MEMBERS, None),
    ("PATCH", P, TEACHERS, body({"weight": 2})),
    ("GET", P + "/versions/{version}/files", STAFF, lambda w, c: {"version": 1}),
    ("GET", P + "/versions/{version}/file", STAFF, lambda w, c: {"version": 1, "query": "path=rubric.json"}),
    ("GET", P + "/versions/{version}/zip", STAFF, lambda w, c: {"version": 1}),
    ("POST", P + "/validate", MEMBERS, lambda w, c: {"body": w.log.splitlines()[0]}),
    ("GET", P + "/starter", MEMBERS, None),
    ("GET", P + "/attachment", MEMBERS, lambda world, caller: {"query": "path=attachments/a.txt"}),
    ("GET", P + "/leaderboard", MEMBERS, None),
    ("PUT", P + "/extensions/{user}", STAFF, body({"due_at": "2099-01-01T00:00:00Z"})),
    ("GET", P + "/extensions", STAFF, None),
    ("DELETE", P + "/extensions/{user}", STAFF, None),
    ("PUT", P + "/overrides/{user}", STAFF, body({"arguments": "--fast"})),
    ("GET", P + "/marks", STAFF, None),
    ("POST", P + "/marks", STAFF, body("login,Style\nspare,5\n")),
    ("PATCH", P + "/marks/{user}", STAFF, body({"marks": {"Style": None}})),
    ("GET", P + "/overrides", STAFF, None),
    ("DELETE", P + "/overrides/{user}", STAFF, None),
    ("PUT", P + "/grades/{user}", STAFF, body({"grade": 5, "comment": "why"})),
    ("DELETE", P + "/grades/{user}", STAFF, None),
    ("GET", S, OWNER, None),
    ("GET", S + "/results", OWNER, None),
    ("GET", S + "/replay", OWNER, None),
    ("GET", S + "/file", OWNER, lambda w, c: {"query": "path=main.py"}),
    ("GET", S + "/outputs/{name}", OWNER, None),
    ("GET", S + "/gradescope", STAFF_ON_OWN, None),
    ("POST", P + "/rejudges", TEACHERS, body({"kind": "regrade"})),
    ("GET", C + "/rejudges", STAFF, None),
    ("GET", "/rejudges/{rejudge}", STAFF_UNSEEN, lambda w, c: {"rejudge": w.regrade()}),
    ("POST", "/rejudges/{rejudge}/apply", TEACHERS_UNSEEN, lambda w, c: {"rejudge": w.regrade()}),
    ("DELETE", "/rejudges/{rejudge}", TEACHERS_UNSEEN, lambda w, c: {"rejudge": w.regrade()}),
    ("GET", "/tournaments/{tournament}", STAFF_UNSEEN, None),
    ("GET", "/tournaments/{tournament}/matches/{match}", STAFF_UNSEEN, None),
    ("POST", "/tournaments/{tournament}/publish", TEACHERS_UNSEEN, body({})),
    # Now that it is published:
    ("GET", "/tournaments/{tournament}", MEMBERS, None),
    ("GET", "/tournaments/{tournament}/matches/{match}", MEMBERS, None),
    ("POST", "/tournaments/{tournament}/publish", TEACHERS, body({})),
    ("GET", C + "/tournaments", MEMBERS, None),
    ("DELETE", "/tournaments/{tournament}/publish", TEACHERS, None),
    ("GET", P + "/final-run", STAFF, None),
    ("POST", P + "/final-run", TEACHERS, None),
    ("POST", P + "/final-run/release", TEACHERS[:5] + [409, 409, 403], None),  # the problem is open
    ("GET", P + "/entries", STAFF, None),
    # These queue jobs, which nothing waits for.
    ("POST", P + "/submissions", MEMBERS, lambda w, c: {"body": {"files": files_of(c, {"main.py": BOT})}}),
    ("POST", P + "/tournaments", TEACHERS, body({"system": "swiss"})),
    ("POST", C + "/problems", TEACHERS, lambda w, c: {"body": {"name": w.fresh(), "shipped": "duel"}}),
    ("POST", P + "/versions", TEACHERS, body({"shipped": "duel"})),
    ("DELETE", P, [401, 404, 404, 404, 403, YES, YES, 403], lambda w, c: {"problem": w.unused_problem()}),
    ("GET", P + "/versions", STAFF, None),
    ("GET", C + "/queue", STAFF, None),
    ("POST", "/jobs/claim", WORKERS, body(CLAIM)),
    ("POST", J + "/renew", WORKERS, with_job({"step": "Playing", "fraction": 0.5})),
    ("GET", J + "/files/{name}", WORKERS, with_job()),
    ("POST", J + "/files", WORKERS, with_job(b"games")),
    ("POST", J + "/finish", WORKERS, with_job(OUTCOME)),
    ("POST", J + "/fail", WORKERS, with_job({"cause": "why"})),
    ("POST", J + "/release", WORKERS, with_job()),
]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    problems = {"duel": problem_files(kind="duel", games=2, opponents=["random"])}
    problems["duel"]["attachments/a.txt"] = "a"
    rubric = json.loads(problems["duel"]["rubric.json"])
    rubric["penalties"].append({"name": "Style", "by_hand": True, "max": 50})
    problems["duel"]["rubric.json"] = json.dumps(rubric)
    with Server(tmp_path_factory.mktemp("roles"), "--workers", "1", problems=problems) as server:
        yield World(server)


def test_every_route_admits_only_those_it_should(world):
    for method, template, statuses, make in TABLE:
        for name, expected in zip(CALLERS, statuses):
            caller = world.callers[name]
            parts = {"course": "default", "problem": "duel", "user": "spare", "submission": world.submission,
                     "tournament": world.tournament, "match": 1, "name": "games.txt",
                     **(make(world, caller) if make else {})}
            if parts.get("bearer"):
                caller = Client(world.server, token=parts["bearer"])
            path = template.format(**parts) + ("?" + parts["query"] if "query" in parts else "")
            before = expected and method != "GET" and world.admin.get("/audit?limit=1")
            answer = caller.send(method, path, parts.get("body"))
            assert answer.status in ((200, 201) if expected is YES else (expected,)), (name, method, path,
                                                                                       answer)
            assert not before or world.admin.get("/audit?limit=1") == before


def full_path(path):
    return path[1:] if path.startswith("//") else API + path


def test_the_table_the_routes_and_the_openapi_file_agree():
    assert {(method, full_path(path)) for method, path, _, _ in TABLE} == set(OPERATIONS)
    source = (ROOT / "judge/online/api/routes.c").read_text()
    prefixes = {}

    def expand(words):
        return "".join(prefixes.get(word) or word.strip('"') for word in words.split())

    for name, words in re.findall(r'#define (\w+) (.*")\n', source):
        prefixes[name] = expand(words)
    served = {(method, re.sub(r"{\w+}", "{}", expand(words))): access.lower()
              for method, words, access in re.findall(r"^ +ROUTE\((\w+), +([^,]+), +(\w+),", source, re.M)}
    described = {(method, re.sub(r"{\w+}", "{}", path)): operation["x-access"]
                 for (method, path), operation in OPERATIONS.items()}
    assert served == {**described, ("GET", "/"): "anyone", ("GET", "/assets/{}"): "anyone",
                      ("GET", "/assets/fonts/{}"): "anyone"}


def test_the_server_gives_the_same_openapi_file(world):
    assert world.server.anonymous().get("/openapi.json") == SPEC


def test_the_check_against_the_file_can_fail():
    course = {"name": "a", "title": "b", "term": "", "archived": False, "role": "student"}
    conform(course, {"$ref": "#/components/schemas/Course"})
    for wrong in ({**course, "extra": 1}, {**course, "role": None}, {"name": "a"}):
        with pytest.raises(Exception, match="Failed validating"):
            conform(wrong, {"$ref": "#/components/schemas/Course"})


def test_lists_show_a_student_only_their_own(world):
    classmate = world.callers["classmate"]
    assert {row["user"] for row in classmate.get(COURSE + "/submissions")["submissions"]} == {"classmate"}
    assert classmate.get(COURSE + "/submissions?user=owner")["submissions"] == []
    assert [row["name"] for row in classmate.get(COURSE + "/gradebook")["students"]] == ["classmate"]
    world.admin.call("POST", f"/tournaments/{world.tournament}/publish", {})
    for path in (DUEL + "/leaderboard", f"/tournaments/{world.tournament}",
                 f"/tournaments/{world.tournament}/matches/1"):
        assert b"owner" not in classmate.send("GET", path).body
    assert b"owner" in world.callers["assistant"].send("GET", DUEL + "/leaderboard").body
    assert world.callers["stranger"].get("/courses/other/submissions?user=owner")["submissions"] == []
    assert classmate.send("DELETE", f"/me/tokens/{token_of(world.callers['owner'])['id']}").status == 404
