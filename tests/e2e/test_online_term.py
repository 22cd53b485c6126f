"""
A term of random changes. After each, what students, the gradebook and the exports show must be what
grade_model.py says. The seed chooses the changes; the games are the judge's own, so a failure prints both.
"""
import contextlib
import csv
import json
import math
import os
import random
import time
from datetime import datetime, timezone
from fractions import Fraction

import grade_model as model
import pytest
from postgres import Postgres
from server import BOT, Server, problem_files

SEEDS = range(int(os.environ.get("TILEJUDGE_TERMS", 1)))
ROUNDS = 3  # of every change, in a random order
DAY = 86400
CRASH = "raise SystemExit(3)\n"
BOTS = [BOT, "import random\nrandom.seed(1)\n" + BOT.replace("words[3][0]", "random.choice(words[3])")]
# For each kind: the metric that the rubric reads, and how much of it makes a level.
LEVELS = {"play": ("mean_score", 700), "duel": ("points_percent", 25)}
RUBRICS = {kind: [model.Rubric(full_marks, base, has_report=kind == "play")
                  for full_marks, base in ((100, 41), (10, 41), (50, 57))] for kind in LEVELS}


def rubric_file(kind, rubric):
    metric, step = LEVELS[kind]
    points = f"{rubric.program_marks} * ({rubric.base} + 10 * min(ceil({metric} / {step}), 4)) / 100"
    late = {"name": "Late", "when": "days_late > 0", "percent": "10 * min(ceil(days_late), 3)"}
    criteria = [{"name": "Playing", "points": points, "max": rubric.program_marks}]
    if rubric.has_report:
        criteria.append({"name": "Report", "by_hand": True, "max": rubric.full_marks - rubric.program_marks})
    return {"rubric.json": json.dumps({"format": 1, "criteria": criteria, "penalties": [late]})}


def level(kind, measured):
    return min(math.ceil(measured / LEVELS[kind][1]), 4)


def seconds(text):
    return text and int(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())


def time_text(moment):
    return moment and f"{datetime.fromtimestamp(moment, timezone.utc):%FT%TZ}"


def points(share, full_marks):
    """Grades are shown with two decimals."""
    return None if share is None else pytest.approx(float(share * full_marks), abs=0.00501)


def cells(text):
    return list(csv.reader(text.lstrip("\ufeff").splitlines()))


def number(cell):
    return float(cell) if cell else None


class Term:
    """
    Each change is made on the server and in the model, to the problem `kind` and the student `user`. The
    problem "duel" has tournaments. The problem "play" has a report, and a team of two of the three students.
    """

    def __init__(self, admin, seed):
        self.random, self.teacher, self.course = random.Random(seed), admin, f"/courses/term{seed}"
        admin.call("POST", "/courses", {"name": f"term{seed}", "title": "Games"})
        self.students = {name: admin.server.add_user(name, "--course", f"term{seed}")
                         for name in (f"{first}{seed}" for first in ("ann", "bob", "cy"))}
        for client in self.students.values():
            client.strict = False  # other tests hold these answers to openapi.json, which is slow
        team = tuple(self.students)[:2]
        for name in team:
            admin.call("PUT", f"{self.course}/members/{name}", {"role": "student", "team": "Otters"})
        self.problems = {"duel": model.Problem(RUBRICS["duel"][0]),
                         "play": model.Problem(RUBRICS["play"][0], team)}
        self.previews, self.tournaments, self.versions = [], [], {}
        self.repeatable = set()  # submissions whose games follow from the judge's seed alone
        for kind, problem in self.problems.items():
            problem.due = int(time.time()) + DAY
            admin.call("POST", self.course + "/problems", {
                "name": kind, "shipped": kind, "teams": bool(problem.team), "due_at": time_text(problem.due),
                "final_run": False})  # the model has no final run
            self.versions[kind, problem.rubric] = admin.checked(self.path(kind))["id"]

    def path(self, kind):
        return f"{self.course}/problems/{kind}"

    def some_time(self, kind):
        """None, the future, days ago, or the very second of a submission."""
        now, made = int(time.time()), [one.time for one in self.problems[kind].submissions]
        share = self.random.random()
        return self.random.choice([None, now + DAY, now - DAY // 2, now - 3 * DAY // 2, now - 9 * DAY,
                                   made[int(share * len(made))] if made else None])

    def submit(self, kind, user, programs=(*BOTS, *BOTS, CRASH)):
        problem, program = self.problems[kind], self.random.choice(programs)
        if problem.hidden:
            return self.settings(kind, user, {"hidden": False})
        done = self.students[user].judged(self.path(kind), {"main.py": program})
        assert done["verdict"] == ("RTE" if program == CRASH else "AC")
        reached = None if program == CRASH else level(kind, done["result"]["metrics"][LEVELS[kind][0]])
        arrived = seconds(done["submitted_at"])
        problem.submit(model.Submission(done["id"], user, arrived, reached, problem.rubric))
        if program in (BOT, CRASH):
            self.repeatable.add(done["id"])
        return problem.submissions[-1]

    def rubric(self, kind, user):
        rubric = self.random.choice([one for one in RUBRICS[kind] if one != self.problems[kind].rubric])
        if (kind, rubric) in self.versions:
            self.teacher.call("PATCH", self.path(kind), {"version": self.versions[kind, rubric]})
        else:
            self.teacher.call("POST", self.path(kind) + "/versions",
                              {"files": self.teacher.upload(rubric_file(kind, rubric)), "patch": True})
            self.versions[kind, rubric] = self.teacher.checked(self.path(kind))["id"]
        self.problems[kind].rubric = rubric
        return rubric

    def settings(self, kind, user, change=None):
        change = change or self.random.choice([{"counting": "best"}, {"counting": "last"}, {"weight": 3},
                                               {"weight": 0}, {"hidden": True}])
        self.teacher.call("PATCH", self.path(kind), change)
        vars(self.problems[kind]).update(change)
        return change

    def due(self, kind, user):
        due = self.problems[kind].due = self.some_time(kind)
        self.teacher.call("PATCH", self.path(kind), {"due_at": time_text(due)})
        return due

    def extension(self, kind, user):
        due, path = self.some_time(kind), f"{self.path(kind)}/extensions/{user}"
        self.teacher.call("PUT" if due else "DELETE", path, due and {"due_at": time_text(due)})
        self.problems[kind].extend(user, due)
        return due

    def by_hand(self, kind, user):
        problem, path = self.problems[kind], f"{self.path(kind)}/grades/{user}"
        share = self.random.choice([None, None, Fraction(0), Fraction(885, 1000), Fraction(11, 10)])
        if share is None:
            self.teacher.call("DELETE", path)
            return problem.by_hand.pop(user, None)
        body = {"grade": float(share * problem.rubric.full_marks), "comment": "Seen in class"}
        assert self.teacher.send("PUT", path, body).status == (400 if share > 1 else 200)
        self.teacher.call("PUT", path, {**body, "above_full_marks": True})
        problem.by_hand[user] = share
        return share

    def mark(self, kind, user):
        report = self.random.choice([None, 0, 1, 2, 2])
        self.teacher.call("PATCH", f"{self.path('play')}/marks/{user}", {"marks": {"Report": report}})
        self.problems["play"].mark(user, report)
        return report

    def preview(self, kind, user):
        made = self.teacher.call("POST", self.path(kind) + "/rejudges", {"kind": "regrade"})
        self.previews.append((kind, made["id"], self.problems[kind].preview()))
        return made["id"]

    def rejudge(self, kind, user):
        """Of one submission. It has the same seed, so only its rubric and its lateness can change."""
        problem = self.problems[kind]
        choices = [one.id for one in problem.submissions if one.id in self.repeatable and not one.tournament]
        if not choices:
            return self.submit(kind, user, [BOT])
        only, preview = self.random.choice(choices), problem.preview()
        made = self.teacher.call("POST", self.path(kind) + "/rejudges",
                                 {"kind": "rejudge", "submission": only})
        self.teacher.await_state(f"/rejudges/{made['id']}", "ready")
        preview.changes = {only: preview.changes[only]}
        self.previews.append((kind, made["id"], preview))
        return made["id"], only

    def apply(self, kind, user):
        """The oldest preview, which other changes may have overtaken."""
        if not self.previews:
            self.preview(kind, user)
        kind, made, preview = self.previews.pop(0)
        applies = self.problems[kind].apply(preview)
        assert self.teacher.send("POST", f"/rejudges/{made}/apply").status == (200 if applies else 409)
        return made, applies

    def tournament(self, kind, user):
        made = self.teacher.call("POST", self.path("duel") + "/tournaments", {})["id"]
        played = self.teacher.await_state(f"/tournaments/{made}", "ready", "failed")
        problem = self.problems["duel"]
        matches = 2 * len(played["matches"]) / len(self.students)
        levels = {row["submission"]: level("duel", 100 * row["points"] / matches)
                  for row in played["standings"]}
        assert set(levels) == {problem.entry(name).id for name in self.students}
        self.tournaments.append(model.Tournament(made, problem.rubric, levels))
        return self.tournaments[-1]

    def publish(self, kind, user):
        if not self.tournaments:
            return self.tournament(kind, user)
        tournament, grades = self.random.choice(self.tournaments[-2:]), self.random.random() < 0.8
        self.teacher.call("POST", f"/tournaments/{tournament.id}/publish", {"grades": grades})
        tournament.published = True
        if grades:
            self.problems["duel"].use_grades(tournament)
        return tournament.id, grades

    def unpublish(self, kind, user):
        published = [one for one in self.tournaments if one.published]
        if not published:
            return self.publish(kind, user)
        tournament = self.random.choice(published)
        self.teacher.call("DELETE", f"/tournaments/{tournament.id}/publish")
        tournament.published = False
        self.problems["duel"].withdraw_grades(tournament)
        return tournament.id

    def run(self):
        for user in self.students:
            for program in BOTS:
                print("submit", self.submit("duel", user, [program]))
            for kind in self.problems:
                print("extension", kind, user, self.extension(kind, user))
        print("submit", self.submit("play", user, BOTS))
        changes = (4 * [self.submit] + 2 * [self.rubric, self.due, self.extension, self.apply, self.publish] +
                   2 * [self.mark] + [self.settings, self.by_hand, self.preview] +
                   [self.tournament, self.unpublish, self.rejudge, self.apply])
        for step, change in enumerate(self.random.sample(ROUNDS * changes, ROUNDS * len(changes))):
            kind = self.random.choice(["duel", "duel", "play"])
            user = self.random.choice(list(self.students))
            print(step, change.__name__, kind, user, end=" ")
            print(change(kind, user))
            for name in self.students:
                self.check_student(name)
            self.check_gradebook()
            self.check_exports()
            self.check_rankings()

    def check_student(self, user):
        client = self.students[user]
        shown = {kind: problem for kind, problem in self.problems.items() if not problem.hidden}
        pages = client.get(self.course + "/problems")["problems"]
        assert [(page["name"], page["grade"], page["full_marks"], page["submission"],
                 seconds(page["own_due_at"])) for page in pages] == [
            (kind, points(one.share(user), one.rubric.full_marks), one.rubric.full_marks,
             one.counted(user) and one.counted(user).id, one.due_for(user)) for kind, one in shown.items()]
        [row] = client.get(self.course + "/gradebook")["students"]
        assert [cell["grade"] for cell in row["grades"]] == [page["grade"] for page in pages]
        assert row["total"] == points(model.total(list(shown.values()), user), 100)
        listed = {row["id"]: row for row in client.get(self.course + "/submissions?limit=500")["submissions"]}
        for problem in shown.values():
            for one in problem.own(user):
                row = listed[one.id]
                assert (row["grade"], row["counted"], row["tournament"]) == (
                    points(one.share(), row["full_marks"]), one is problem.counted(user),
                    one.tournament and one.tournament.id), one
        assert {row["id"] for row in client.get(self.course + "/tournaments")["tournaments"]} == {
            one.id for one in self.tournaments if one.published and "duel" in shown}
        for tournament in self.tournaments[-2:]:
            answer = client.send("GET", f"/tournaments/{tournament.id}")
            assert answer.status == (200 if tournament.published and "duel" in shown else 404)
            if answer.status == 200:
                duel = self.problems["duel"]
                counts = duel.counted(user).tournament is tournament and user not in duel.by_hand
                assert [row["grade"] for row in answer.json["standings"] if row["you"]] == [
                    points(duel.share(user), duel.rubric.full_marks) if counts else None]

    def check_gradebook(self):
        problems = list(self.problems.values())
        wanted = [[user, *(points(one.share(user), one.rubric.full_marks) for one in problems),
                   points(model.total(problems, user), 100)] for user in self.students]
        assert [[row["name"], *(cell["grade"] for cell in row["grades"]), row["total"]]
                for row in self.teacher.get(self.course + "/gradebook")["students"]] == wanted
        sheet = cells(self.teacher.get(self.course + "/grades.csv").decode())
        assert [[row[0], *map(number, row[3:])] for row in sheet[1:]] == [
            [user, *(points(one.exported(user), one.rubric.full_marks) for one in problems),
             points(model.exported_total(problems, user), 100)] for user in self.students]

    def check_exports(self):
        """Canvas's column is out of 20, and Moodle's out of 7."""
        canvas = "Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,20\n" + "".join(
            f"{user},{i + 1},{user},A,\n" for i, user in enumerate(self.students))
        moodle = "Identifier,Full name,ID number,Status,Maximum grade,Grade\n" + "".join(
            f"Participant {i + 1},{user},{user},Submitted,7.00,\n" for i, user in enumerate(self.students))
        problems = list(self.problems.values())
        for kind in "", *self.problems:
            shares = [self.problems[kind].exported(user) if kind else model.exported_total(problems, user)
                      for user in self.students]
            for site, sheet, most, wanted in (
                    ("canvas", canvas, 20, shares),
                    ("moodle", moodle, 7, [share and min(share, 1) for share in shares])):
                route = f"{self.course}/export?format={site}" + (kind and f"&problem={kind}")
                filled = cells(self.teacher.call("POST", route, sheet)["csv"])[-len(shares):]
                slack = 0 if kind else 0.00005 * most  # the total is rounded before it is scaled
                assert [number(row[-1]) for row in filled] == [
                    share if share is None else pytest.approx(float(share * most), abs=0.00501 + slack)
                    for share in wanted], route

    def check_rankings(self):
        for kind, problem in self.problems.items():
            places = self.teacher.get(self.path(kind) + "/leaderboard")["places"]
            shares = {user: problem.on_leaderboard(user) for user in self.students}
            assert {problem.authors(place["user"]): place["grade"] for place in places} == {
                problem.authors(user): points(share, problem.rubric.full_marks)
                for user, share in shares.items() if share}
            assert len(places) == len({problem.authors(place["user"]) for place in places})
            order = [shares[place["user"]] for place in places]
            assert order == sorted(order, reverse=True)
        assert [row["submission"] for row in self.teacher.get(self.path("duel") + "/entries")["entries"]] == [
            self.problems["duel"].entry(user).id for user in self.students]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def admin(request, tmp_path_factory):
    problems = {"play": {**problem_files(), **rubric_file("play", RUBRICS["play"][0])},
                "duel": {**problem_files(kind="duel", games=2, opponents=["random"]),
                         **rubric_file("duel", RUBRICS["duel"][0])}}
    with contextlib.ExitStack() as stack:
        options = []
        if request.param == "postgresql":
            postgres = stack.enter_context(Postgres())
            stack.enter_context(pytest.MonkeyPatch.context()).setenv("PGPASSWORD", postgres.password)
            options = ["--database", postgres.new_database()]
        server = stack.enter_context(Server(tmp_path_factory.mktemp("term"), *options, problems=problems))
        client = server.add_user("root", "--admin")
        client.strict = False
        yield client


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_every_view_of_a_grade_follows_the_model(admin, seed):
    Term(admin, seed).run()


def test_an_entry_is_chosen_by_its_own_full_marks_and_not_by_a_tournaments(admin):
    term = Term(admin, len(SEEDS))
    for user in term.students:
        term.submit("duel", user, [BOT])
    own = admin.get(term.path("duel") + "/entries")["entries"]
    assert term.rubric("duel", None).full_marks != own[0]["full_marks"]
    admin.call("POST", f"/tournaments/{term.tournament('duel', None).id}/publish", {"grades": True})
    assert admin.get(term.path("duel") + "/entries")["entries"] == own
