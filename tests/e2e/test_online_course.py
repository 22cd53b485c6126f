"""A course as its staff run it: the roster, problems, times, quotas, grades, rejudges and tournaments."""
import csv
import io
import itertools
import zipfile

import pytest

from server import BOT, Client, Server, problem_files

PAST, FUTURE = "2001-01-01T00:00:00Z", "2099-01-01T00:00:00Z"
CRASH = {"main.py": "raise SystemExit(3)\n"}
NUMBERS = itertools.count(1)


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    duel = problem_files(kind="duel", games=2, opponents=["random"], points="points_percent")
    with Server(tmp_path_factory.mktemp("course"),
                problems={"quick": problem_files(), "duel": duel}) as server:
        yield server.add_user("root", "--admin")


class Course:
    """A new one, with an instructor, two students and the problem `quick`."""

    def __init__(self, admin):
        self.name = f"c{next(NUMBERS)}"
        self.path = f"/courses/{self.name}"
        admin.call("POST", "/courses", {"name": self.name, "title": "Games"})
        self.teacher, self.ann, self.bob = (
            admin.server.add_user(f"{self.name}-{name}", "--course", self.name, "--role", role)
            for name, role in (("t", "instructor"), ("s001", "student"), ("s002", "student")))
        self.problem = self.add("quick")

    def add(self, name, shipped="quick", **settings):
        """It has no final run, which would judge again whenever a test moves a time into the past."""
        self.teacher.call("POST", self.path + "/problems",
                          {"name": name, "shipped": shipped, "final_run": False, **settings})
        version = self.teacher.checked(f"{self.path}/problems/{name}")
        assert version["live"], version
        return f"{self.path}/problems/{name}"

    def set(self, **settings):
        return self.teacher.call("PATCH", self.problem, settings)

    def update(self, files, **more):
        self.teacher.call("POST", self.problem + "/versions", {"files": self.teacher.upload(files), **more})
        return self.teacher.checked(self.problem)

    def events(self, action):
        return [(event["actor"], event["user"], event["detail"])
                for event in self.teacher.get(self.path + "/audit")["events"] if event["action"] == action]


@pytest.fixture
def course(admin):
    return Course(admin)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_a_roster_as_a_spreadsheet_saves_it(course):
    sheet = "Class list\r\nStudent ID;Name;Email;Role\r\nr001;Zoë;r001@example.edu;\r\nr002;=1+1;;TA\r\n"
    made = course.teacher.call("POST", course.path + "/roster", sheet.encode("utf-16"))
    assert (made["added"], [each["name"] for each in made["passwords"]]) == (2, ["r001", "r002"])
    me = Client(course.teacher.server).call("POST", "/login", made["passwords"][0])
    assert (me["full_name"], me["courses"][0]["role"]) == ("Zoë", "student")
    again = course.teacher.call("POST", course.path + "/roster", "id\nR001\nr002\n")
    assert again == {"added": 0, "updated": 0, "passwords": []}
    faulty = course.teacher.send("POST", course.path + "/roster", "id,role\nr003,student\nr 4,student\n")
    assert faulty.status == 400 and faulty.message.startswith('line 3: "r 4" cannot be a name')
    roles = {row["name"]: row["role"] for row in course.teacher.get(course.path + "/members")["members"]}
    assert roles["r002"] == "assistant" and "r003" not in roles
    assert course.teacher.send("DELETE", f"{course.path}/members/{course.teacher.name}").status == 409
    course.teacher.call("PUT", course.path + "/members/r002", {"role": "student"})
    assert ["r002", "'=1+1"] in [row[:2] for row in csv.reader(
        course.teacher.get(course.path + "/grades.csv").decode("utf-8-sig").splitlines())]


def test_enrolling_someone_gives_no_power_over_their_account(admin, course):
    admin.server.add_user("elsewhere")
    course.teacher.call("PUT", f"{course.path}/members/{course.bob.name}", {"role": "instructor"})
    for name in ("elsewhere", "root", course.bob.name):
        course.teacher.call("PUT", f"{course.path}/members/{name}", {"role": "student"})
        assert course.teacher.send("POST", f"{course.path}/members/{name}/password").status == 403
    reset = course.teacher.call("POST", f"{course.path}/members/{course.ann.name}/password")
    assert course.ann.send("GET", "/me").status == 401
    assert Client(admin.server).send("POST", "/login", reset).status == 200


def test_times_extensions_and_seeds(course):
    for settings in ({"hidden": True}, {"hidden": False, "opens_at": FUTURE}):
        course.set(**settings)
        assert course.ann.get(course.path + "/problems")["problems"] == []
        assert course.ann.submit(course.problem).status == course.ann.send("GET",
                                                                           course.problem).status == 404
    assert course.teacher.send("PATCH", course.problem, {"due_at": PAST}).status == 400
    assert "due_at" in course.teacher.send("PATCH", course.problem, {"due_at": "2026-10-03 23:59"}).message
    assert course.set(opens_at=None, due_at="2001-01-01T08:00:00+08:00")["due_at"] == PAST
    late = course.ann.judged(course.problem)
    assert (late["grade"], late["result"]["seed"], course.ann.get(course.problem)["state"]) == (40, None,
                                                                                                "late")
    path = f"/submissions/{late['id']}"
    seed = course.teacher.get(path)["result"]["seed"]
    for more in ("", "/results", "/replay", "/outputs/games.txt"):
        assert seed.encode() not in course.ann.send("GET", path + more).body
    course.set(closes_at=PAST)
    assert course.ann.submit(course.problem).refusal == (403, "closed")
    assert course.ann.get(path)["result"]["seed"] == seed

    course.teacher.call("PUT", f"{course.problem}/extensions/{course.ann.name}",
                        {"due_at": FUTURE, "reason": "ill"})
    assert [(row["cause"], row["current"], row["result"]["grade"])
            for row in course.ann.get(path + "/results")["results"]] \
        == [("deadline", True, 80), ("submission", False, 40)]
    assert course.events("grade.deadline") == [(course.teacher.name, course.ann.name, "40 to 80")]
    assert course.ann.judged(course.problem)["grade"] == 80
    assert course.bob.submit(course.problem).refusal == (403, "closed")
    course.teacher.call("DELETE", f"{course.problem}/extensions/{course.ann.name}")
    assert course.ann.get(course.problem)["grade"] == 40


def test_quotas_and_which_submission_counts(course):
    course.set(quota=3, daily_quota=2)
    good, bad = course.ann.judged(course.problem), course.ann.judged(course.problem, CRASH)
    assert (good["verdict"], bad["verdict"]) == ("AC", "RTE")
    assert "24 hours" in course.ann.submit(course.problem).message
    course.set(quota=2, daily_quota=None)
    assert course.ann.submit(course.problem).refusal == (429, "quota")
    for counting, counted in (("last", bad), ("best", good)):
        course.set(counting=counting)
        own = course.ann.get(course.problem)
        assert (own["used"], own["submission"], own["grade"]) == (2, counted["id"], counted["grade"])
    first = course.ann.get(course.path + "/submissions?limit=1")
    second = course.ann.get(f"{course.path}/submissions?limit=1&before={first['next']}")
    assert [page["submissions"][0]["id"] for page in (first, second)] == [bad["id"], good["id"]]
    assert not second["next"]
    crashed = course.teacher.get(course.path + "/submissions?verdict=RTE")["submissions"]
    assert [row["id"] for row in crashed] == [bad["id"]]
    course.teacher.call("PATCH", course.path, {"archived": True})
    assert course.bob.submit(course.problem).refusal == (403, "closed")


def test_totals_grades_by_hand_exports_and_the_leaderboard(course):
    heavy = course.add("heavy", weight=3)
    scores = {user.name: user.judged(course.problem)["score"]
              for user in (course.ann, course.bob, course.teacher)}
    course.teacher.call("PUT", f"{heavy}/grades/{course.ann.name}", {"grade": 50, "comment": "by talk"})
    book = course.teacher.get(course.path + "/gradebook")
    assert [row["total"] for row in book["students"]] == [(3 * 50 + 80) / 4, 80 / 4]
    assert course.ann.get(heavy)["comment"] == "by talk"
    assert course.events("grade.set") == [(course.teacher.name, course.ann.name, "none to 50: by talk")]
    sheet = ("Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,,10\n"
             f"A,1,,{course.ann.name},x,\n")
    filled = course.teacher.call("POST", course.path + "/export?format=canvas", sheet)
    assert filled["csv"].splitlines()[-1].endswith(",5.75")
    [bob] = filled["unmatched"]
    assert course.bob.name in bob and bob.endswith(": 2.00"), "20 of 100, in a column that is out of 10"

    course.ann.call("PATCH", "/me", {"nickname": "<b>王</b>"})
    assert course.bob.send("PATCH", "/me", {"nickname": "<B>王</B>"}).status == 409
    board = course.ann.get(course.problem + "/leaderboard?limit=1")
    ann, bob = scores[course.ann.name], scores[course.bob.name]
    assert (board["entrants"], board["places"][0]["score"]) == (2, max(ann, bob))
    assert (board["you"]["nickname"], board["you"]["rank"]) == ("<b>王</b>", 1 if ann >= bob else 2)
    for role, entrants in (("assistant", 1), ("student", 2)):
        course.teacher.call("PUT", f"{course.path}/members/{course.bob.name}", {"role": role})
        assert course.ann.get(course.problem + "/leaderboard")["entrants"] == entrants
    course.set(leaderboard=False)
    assert course.ann.send("GET", course.problem + "/leaderboard").status == 403


def test_a_version_goes_live_only_once_it_passes(course):
    first = course.teacher.get(course.problem)["version"]
    solution = {"solutions/a/main.py": BOT + "# the secret\n"}
    mistyped = '{"format": 1, "criteria": [{"name": "x", "points": "scor", "max": 1}]}'
    outside = '{"format": 1, "verdict": "AC", "grade": [0, 1], "include": ["../../.."]}'
    for files, says in (({"rubric.json": mistyped}, "quick/rubric.json"),
                        ({**solution, "solutions/a/solution.json": outside}, "must stay inside")):
        version = course.update(files, patch=True)
        assert version["state"] == "failed" and says in version["report"]
        assert "/work/" not in version["report"]
    assert course.teacher.get(course.problem)["version"] == first

    files = {**problem_files(points=90), **solution, "starter/python/main.py": BOT,
             "solutions/a/solution.json": '{"format": 1, "verdict": "AC", "grade": [90, 90]}',
             "statement.md": "# New\n\n<script>alert(1)</script>\n\n[x](javascript:alert(1))\n\n"
                             "| a |\n| - |\n| b |\n"}
    version = course.update({"p.zip": zipped({f"top/{name}": text for name, text in files.items()})})
    assert version["live"], version["report"]
    html = course.ann.get(course.problem)["statement_html"]
    assert "<table>" in html and "<script" not in html and "javascript:" not in html
    starter = course.ann.get(course.problem + "/starter?language=python")
    archive = zipfile.ZipFile(io.BytesIO(starter))
    assert not any(b"the secret" in archive.read(name) for name in archive.namelist())
    assert course.ann.judged(course.problem, {"starter.zip": starter})["grade"] == 90
    assert course.set(version=first)["version"] == first
    assert course.teacher.send("PATCH", course.problem, {"version": first + 1}).status == 409


def test_changes_are_shown_before_they_apply(course):
    submission = course.ann.judged(course.problem)
    course.bob.judged(course.problem, CRASH)
    path = f"/submissions/{submission['id']}"
    files = {"rubric.json": problem_files(points=95)["rubric.json"], "starter/python/main.py": BOT}
    assert course.update(files, patch=True)["live"]
    previews = [course.teacher.call("POST", course.problem + "/rejudges", {"kind": kind})["id"]
                for kind in ("regrade", "regrade", "rejudge")]
    for number in previews:
        preview = course.teacher.await_state(f"/rejudges/{number}", "ready")
        assert (preview["total"], preview["changed"]) == (2, 1)
        assert preview["students"] == [{"user": course.ann.name, "old_grade": 80, "new_grade": 95,
                                        "by_hand": False}]
    assert course.ann.get(path)["grade"] == 80 and len(course.ann.get(path + "/results")["results"]) == 1

    discarded, stale, applied = previews
    course.teacher.call("DELETE", f"/rejudges/{discarded}")
    assert course.teacher.send("POST", f"/rejudges/{discarded}/apply").status == 409
    course.teacher.call("POST", f"/rejudges/{applied}/apply")
    course.teacher.call("POST", f"/rejudges/{stale}/apply")
    current = [row for row in course.ann.get(path + "/results")["results"] if row["current"]]
    assert [(row["cause"], row["result"]["grade"]) for row in current] == [("rejudge", 95)]
    assert current[0]["result"]["metrics"]["mean_score"] == submission["score"], "a rejudge keeps the seed"
    assert course.ann.get(course.problem)["grade"] == 95
    assert course.events("grade.rejudge") == [(course.teacher.name, course.ann.name, "80 to 95: rejudge")]


def test_a_tournament_gives_grades_once_published(course):
    duel = course.add("final", shipped="duel", counting="last")
    assert course.teacher.send("POST", course.problem + "/tournaments", {}).status == 409
    course.ann.judged(duel)
    assert "there are 1" in course.teacher.send("POST", duel + "/tournaments", {}).message
    latest = [user.judged(duel)["id"] for user in (course.ann, course.bob)]
    path = "/tournaments/%d" % course.teacher.call("POST", duel + "/tournaments", {})["id"]
    played = course.teacher.await_state(path, "ready", "failed")
    assert sorted(row["submission"] for row in played["standings"]) == latest, played
    first = sum(match["points"] if match["first"] == 0 else 1 - match["points"]
                for match in played["matches"])
    assert first == next(row["points"] for row in played["standings"] if row["entrant"] == 0)
    assert course.ann.get(course.path + "/tournaments")["tournaments"] == []
    course.teacher.call("POST", path + "/publish", {"grades": True})
    rows = {row["you"]: row for row in course.ann.get(path)["standings"]}
    own = course.ann.get(duel)
    assert (own["submission"], own["grade"], rows[False]["grade"]) == (latest[0], rows[True]["grade"], None)
    assert course.ann.get(path + "/matches/3")["validation"]["valid_games"] == 2
    assert course.ann.send("GET", path + "/matches/4").status == 404
    for unseen in {"hidden": True}, {"opens_at": FUTURE}:
        course.teacher.call("PATCH", duel, unseen)
        assert [course.ann.send("GET", path + part).status for part in ("", "/matches/3")] == [404, 404]
        assert [len(user.get(course.path + "/tournaments")["tournaments"])
                for user in (course.ann, course.teacher)] == [0, 1]
        course.teacher.call("PATCH", duel, {"hidden": False, "opens_at": None})
    regrade = course.teacher.call("POST", duel + "/rejudges", {"kind": "regrade"})
    course.teacher.call("POST", f"/rejudges/{regrade['id']}/apply")
    rejudge = course.teacher.call("POST", duel + "/rejudges", {"kind": "rejudge"})
    assert (regrade["total"], rejudge["total"]) == (3, 1), "only what played in no tournament is run again"
    assert course.teacher.get(f"/submissions/{latest[0]}/gradescope")["score"] == own["grade"]


def test_an_extension_given_before_a_tournament_is_published_counts(course):
    duel = course.add("final", shipped="duel", counting="last")
    course.teacher.call("PATCH", duel, {"due_at": PAST})
    for user in (course.ann, course.bob):
        user.judged(duel)
    path = "/tournaments/%d" % course.teacher.call("POST", duel + "/tournaments", {})["id"]
    course.teacher.await_state(path, "ready")
    course.teacher.call("PUT", f"{duel}/extensions/{course.ann.name}", {"due_at": FUTURE})
    course.teacher.call("POST", path + "/publish", {"grades": True})
    results = [user.get("/submissions/%d" % user.get(duel)["submission"])["result"]
               for user in (course.ann, course.bob)]
    assert all("elo" in result["findings"] for result in results)
    assert [len(result["penalties"]) for result in results] == [0, 1]
