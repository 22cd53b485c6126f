"""Teams in the online judge: one history, quota and entry, a grade for each member, and changes of team."""
import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
import test_online_course
from server import BOT
from test_online_course import CRASH, FUTURE, PAST, Course
from test_online_grades import preview, set_rubric

admin = test_online_course.admin


class TeamCourse(Course):
    """Ann and Bob are the Otters, and Cy has no team."""

    def __init__(self, admin):
        super().__init__(admin)
        self.cy = admin.server.add_user(f"{self.name}-s003", "--course", self.name)
        self.set(teams=True)
        self.teacher.call("POST", self.path + "/roster",
                          f"login,team\n{self.ann.name},Otters\n{self.bob.name}, otters \n{self.cy.name},\n")

    def move(self, student, team):
        self.teacher.call("PUT", f"{self.path}/members/{student.name}", {"role": "student", "team": team})

    def grades(self):
        """Of Ann, Bob and Cy in grades.csv, which their own pages must agree with."""
        rows = csv.DictReader(self.teacher.get(self.path + "/grades.csv").decode("utf-8-sig").splitlines())
        found = [float(row["quick"]) if row["quick"] else None for row in rows]
        own = [student.get(self.problem) for student in (self.ann, self.bob, self.cy)]
        assert found == [None if page["unmarked"] else page["grade"] for page in own]
        return found

    def history(self, student):
        return [row["id"] for row in student.get(self.path + "/submissions")["submissions"]]


@pytest.fixture
def course(admin):
    return TeamCourse(admin)


def test_a_team_has_one_history_and_quota_and_nobody_else_reads_it(course):
    course.set(quota=2)
    first, second = course.ann.judged(course.problem)["id"], course.bob.judged(course.problem, CRASH)["id"]
    assert course.history(course.ann) == course.history(course.bob) == [second, first]
    assert course.ann.submit(course.problem).refusal == (429, "quota")
    assert course.grades() == [80, 80, None] and course.history(course.cy) == []
    assert course.bob.get(course.problem)["team"]["name"] == "Otters"
    for more in ("", "/results", "/replay", "/file?path=main.py", "/outputs/games.txt"):
        path = f"/submissions/{first}{more}"
        assert [student.send("GET", path).status for student in (course.bob, course.cy)] == [200, 404]
    sheet = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,10\nB,1,{course.bob.name},x,\n"
    filled = course.teacher.call("POST", course.path + "/export?format=canvas&problem=quick", sheet)
    assert filled["csv"].splitlines()[-1].endswith(",8.00")

    course.teacher.call("PUT", f"{course.problem}/grades/{course.ann.name}", {"grade": 5, "comment": "away"})
    set_rubric(course, 90)
    regrade = preview(course, "regrade")
    assert [row["user"] for row in course.teacher.get(regrade)["students"]] == [course.ann.name,
                                                                                course.bob.name]
    course.teacher.call("POST", regrade + "/apply")
    assert course.grades() == [5, 90, None]


def test_a_problem_is_not_for_teams_unless_it_says_so(course):
    alone = course.add("alone")
    own = course.ann.judged(alone)
    assert own["team"] is None and course.bob.send("GET", f"/submissions/{own['id']}").status == 404
    assert course.bob.get(alone)["grade"] is None


def test_teammates_who_submit_at_once_get_no_more_than_the_quota(course):
    course.set(quota=3)
    sent = [(one, {"files": one.upload({"main.py": BOT})}) for one in (course.ann, course.bob)] * 5
    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(lambda pair: pair[0].send("POST", course.problem + "/submissions", pair[1]),
                                sent))
    assert sorted(answer.status for answer in answers) == [201] * 3 + [429] * 7


def test_a_change_of_team_loses_nothing_and_a_mistake_can_be_undone(course):
    shared = course.ann.judged(course.problem)["id"]
    course.move(course.cy, "Otters")
    assert course.grades() == [80, 80, 80] and course.history(course.cy) == [shared]
    course.move(course.cy, "Voles")
    assert course.grades() == [80, 80, None]
    assert course.cy.send("GET", f"/submissions/{shared}").status == 404
    assert [detail for _, _, detail in course.events("member.team")][:2] == ["Team: Otters → Voles",
                                                                             "Team: none → Otters"]
    assert len(course.events("grade.team")) == 2

    course.move(course.bob, "Voles")
    later, voles = course.ann.judged(course.problem)["id"], course.bob.judged(course.problem, CRASH)["id"]
    assert course.history(course.bob) == [voles, shared] and course.history(course.ann) == [later, shared]
    assert course.grades() == [80, 80, 0]

    course.set(due_at=PAST, quota=2)
    course.move(course.cy, "Otters")
    assert course.grades() == [80, 80, 0] and course.history(course.cy) == [voles]
    assert course.cy.submit(course.problem).refusal == (429, "quota")
    course.teacher.call("DELETE", f"{course.path}/members/{course.ann.name}")
    assert course.bob.get(course.problem)["grade"] == 80


def test_one_members_extension_is_the_teams(course):
    course.set(due_at=PAST)
    course.ann.judged(course.problem)
    assert course.grades() == [40, 40, None]
    course.set(closes_at=PAST)
    course.teacher.call("PUT", f"{course.problem}/extensions/{course.bob.name}", {"due_at": FUTURE})
    assert course.grades() == [80, 80, None] and len(course.events("grade.deadline")) == 2
    assert [one.get(course.problem)["state"] for one in (course.ann, course.cy)] == ["open", "closed"]
    course.move(course.bob, "")
    assert course.grades() == [80, 80, None] and course.ann.get(course.problem)["state"] == "closed"


def test_a_team_has_one_place_and_one_entry(course):
    duel = course.add("duel", "duel", teams=True)
    for student in course.ann, course.bob, course.cy:
        student.judged(duel)
    for student in course.ann, course.bob:
        board = student.get(duel + "/leaderboard")
        assert board["entrants"] == len(board["places"]) == 2 and board["you"]["nickname"] == "Otters"
        assert [place for place in board["places"] if place["you"]] == [board["you"]]
    assert [entry["team"] for entry in course.teacher.get(duel + "/entries")["entries"]] == [None, "Otters"]
    path = "/tournaments/%d" % course.teacher.call("POST", duel + "/tournaments", {})["id"]
    assert course.teacher.await_state(path, "ready", "failed")["entrants"] == 2
    standings = course.teacher.call("POST", path + "/publish", {"grades": True})["standings"]
    grade = next(row["grade"] for row in standings if row["nickname"] == "Otters")
    for student in course.ann, course.bob:
        assert [row["grade"] for row in student.get(path)["standings"] if row["you"]] == [grade]
        assert student.get(duel)["grade"] == grade
    assert len(course.events("grade.tournament")) == 3


def test_which_column_of_a_roster_gives_teams(course):
    def teams():
        members = course.teacher.get(course.path + "/members")["members"]
        return [row["team"] for row in members if row["role"] == "student"]

    sheet = f"login,group\n{course.ann.name},Monday\n"
    course.teacher.call("POST", course.path + "/roster", sheet)
    assert teams() == ["Otters", "Otters", None]
    assert course.teacher.call("POST", course.path + "/roster?team_column=2", sheet)["updated"] == 1
    assert teams() == ["Monday", "Otters", None]
    twice = course.teacher.send("POST", course.path + "/roster", "login,team\nx1,A\nx1,B\n")
    assert twice.status == 400 and "in two teams" in twice.message
