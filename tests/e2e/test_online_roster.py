"""A roster never hands a course to a different person, and is read only in a known encoding."""
import itertools
import json
import subprocess

import pytest

from server import PROGRAM, Client, Server, problem_files

HEADER = "login,name,email,role\n"
BIG5 = ("Student ID,Name,Email,Role\r\n{0}1,王大同,{0}1@example.edu,student\r\n"
        "{0}2,許功蓋,{0}2@example.edu,student\r\n")  # each character of the second name ends with a backslash
NUMBERS = itertools.count(716001)


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roster")
    with Server(folder, problems={"quick": problem_files()}) as server:
        yield server.add_user("root", "--admin")


class Course:
    """A new one, with an instructor who teaches nothing else."""

    def __init__(self, admin):
        self.name = f"c{next(NUMBERS)}"
        self.path = f"/courses/{self.name}"
        admin.call("POST", "/courses", {"name": self.name, "title": "Games"})
        self.teacher = admin.server.add_user(f"{self.name}-t", "--course", self.name, "--role", "instructor")

    def send(self, rows):
        return self.teacher.send("POST", self.path + "/roster", HEADER + rows)

    def load(self, rows):
        return self.teacher.call("POST", self.path + "/roster", HEADER + rows)

    def preview(self, rows):
        return self.teacher.call("POST", self.path + "/roster?preview=true", HEADER + rows)

    def answer(self, rows, answers, client=None):
        """Sends the people of the preview, with `answers` by login."""
        people = [{**step["person"], **answers.get(step["person"]["name"], {})}
                  for step in self.preview(rows)["steps"]]
        return (client or self.teacher).send("POST", self.path + "/members", {"people": people})

    def members(self):
        rows = self.teacher.get(self.path + "/members")["members"]
        return {row["name"]: (row["full_name"], row["role"]) for row in rows
                if row["name"] != self.teacher.name}


@pytest.fixture
def course(admin):
    return Course(admin)


@pytest.fixture
def other(admin):
    return Course(admin)


@pytest.fixture
def number():
    return str(next(NUMBERS))


def log_in(admin, password):
    token = admin.server.anonymous().call("POST", "/login", {**password, "token": "test"})["token"]
    return Client(admin.server, **password, token=token)


@pytest.fixture
def jane(admin, other, number):
    """A student of the other course."""
    return log_in(admin, other.load(f"jlee{number},Jane Lee,jane@example.edu,\n")["passwords"][0])


def stored(admin):
    return admin.get("/users"), admin.get("/audit")


@pytest.mark.parametrize("name, email", [("John Lee", "john@example.edu"), ("John Lee", ""),
                                         ("Jane Lee", "jane2@example.edu"), ("", "john@example.edu"),
                                         ("John Lee", "jane@example.edu")])
def test_a_known_login_with_another_name_or_address_stops_every_route(admin, course, jane, name, email):
    before = stored(admin)
    refused = course.send(f"new-{jane.name},New,,\n{jane.name.upper()},{name},{email},assistant\n")
    assert refused.status == 409 and refused.message.startswith("line 3") and "Jane Lee" in refused.message
    person = {"role": "assistant", "full_name": name, "email": email}
    for client in (course.teacher, admin):
        assert client.send("PUT", f"{course.path}/members/{jane.name}", person).status == 409
        people = [{"name": jane.name, **person}]
        assert client.send("POST", course.path + "/members", {"people": people}).status == 409
    assert stored(admin) == before and course.members() == {}
    assert jane.send("GET", course.path + "/gradebook").status == 404


def test_add_a_person_stops_and_takes_both_answers(course, jane):
    path, john = f"{course.path}/members/{jane.name}", {"role": "assistant", "full_name": "John Lee"}
    assert course.teacher.send("PUT", path, john).status == 409
    course.teacher.call("PUT", path, {**john, "new_login": jane.name + "b"})
    course.teacher.call("PUT", path, {"role": "student", "full_name": "J. Lee", "same_as": jane.name})
    assert course.members() == {jane.name: ("Jane Lee", "student"),
                                jane.name + "b": ("John Lee", "assistant")}


def test_a_different_person_gets_a_login_of_their_own(admin, course, other, jane, number):
    row, login = f"{jane.name},John Lee,john@example.edu,assistant\n", f"john{number}"
    other.load(f"0{number},Someone,,\n")
    for taken in (jane.name.upper(), "root", number):
        refused = course.answer(row, {jane.name: {"new_login": taken}})
        assert refused.status == 400 and f"{taken} is taken" in refused.message
    for rows in (f"{row}{login},Third,,\n", f"{login},Third,,\n{row}"):
        assert course.answer(rows, {jane.name: {"new_login": login}}).status == 400
    john = log_in(admin, course.answer(row, {jane.name: {"new_login": login}}).json["passwords"][0])
    assert john.get("/me")["full_name"] == "John Lee"
    assert course.members() == {login: ("John Lee", "assistant")}
    assert jane.send("GET", course.path).status == 404

    # The same file again offers John's account.
    assert [each["name"] for each in course.preview(row)["steps"][0]["candidates"]] == [jane.name, login]
    again = course.answer(row, {jane.name: {"same_as": login}})
    assert again.json == {"added": 0, "updated": 0, "passwords": []}


def test_the_same_person_keeps_an_account_that_the_instructor_cannot_take_over(admin, course, other, jane):
    row = f"{jane.name},Jane Smith,smith@example.edu,\n"
    same = {"same_as": jane.name}
    refused = course.answer(row, {jane.name: {**same, "correct": True}})
    assert refused.status == 400 and "Ask an admin" in refused.message
    assert course.answer(row, {jane.name: {"same_as": "root"}}).status == 400
    assert course.answer(row, {jane.name: same}).json == {"added": 1, "updated": 0, "passwords": []}
    assert course.answer(row, {jane.name: {**same, "correct": True}}).status == 400
    assert course.teacher.send("POST", f"{course.path}/members/{jane.name}/password").status == 403
    assert course.members() == other.members() == {jane.name: ("Jane Lee", "student")}
    events = course.teacher.get(course.path + "/audit")["events"]
    assert "Jane Smith" in next(event["detail"] for event in events if event["action"] == "member.identify")
    assert course.answer(row, {jane.name: {**same, "correct": True}}, admin).json["updated"] == 1
    assert jane.get("/me")["full_name"] == "Jane Smith"


def test_an_account_with_work_in_another_course_is_not_taken_over_after_it_leaves(course, other, jane):
    other.teacher.call("POST", other.path + "/problems", {"name": "quick", "shipped": "quick"})
    assert other.teacher.checked(other.path + "/problems/quick")["live"]
    assert jane.submit(other.path + "/problems/quick").status == 201
    other.teacher.call("DELETE", f"{other.path}/members/{jane.name}")
    course.load(f"{jane.name},,,\n")
    assert course.teacher.send("POST", f"{course.path}/members/{jane.name}/password").status == 403
    answer = {jane.name: {"same_as": jane.name, "correct": True}}
    assert course.answer(f"{jane.name},John Lee,,\n", answer).status == 400


def test_an_account_with_no_name_does_not_join_the_staff_unasked(course, other, number):
    other.load(f"a{number},,,\nb{number},,,\n")
    assert course.send(f"a{number},John Lee,john@example.edu,assistant\n").status == 409
    assert course.load(f"a{number},,,assistant\nb{number},John Lee,,student\n")["added"] == 2
    assert course.send(f"b{number},John Lee,,assistant\n").status == 409
    assert course.load(f"a{number},Al,,assistant\n")["updated"] == 0


def test_a_preview_changes_nothing_and_says_what_the_import_does(admin, course, jane, number):
    a, b, c, new = (letter + number for letter in "abcn")
    course.load(f"{a},Ann,,\n{b},Bob,,assistant\n{c},Cy,,\n")
    rows = f"{new},New,,\n{jane.name},,,\n{a},Ann,,ta\n{b},Bob,,\n"
    before = stored(admin)
    plan = course.preview(rows)
    assert course.teacher.send("POST", course.path + "/roster?preview=yes", HEADER + rows).status == 400
    assert stored(admin) == before
    assert [(step["action"], step["account"], step["account_full_name"], step.get("old_role"), step["role"])
            for step in plan["steps"]] == [
        ("create", new, "New", None, "student"), ("add", jane.name, "Jane Lee", None, "student"),
        ("change_role", a, "Ann", "student", "assistant"), ("keep", b, "Bob", "assistant", "assistant")]
    assert {member["name"] for member in plan["absent"]} == {c, course.teacher.name}
    done = course.load(rows)
    assert (done["added"], done["updated"]) == (2, 1)
    assert course.members() == {c: ("Cy", "student"), **{
        step["account"]: (step["account_full_name"], step["role"]) for step in plan["steps"]}}


def test_members_are_removed_only_by_name(course, jane, number):
    course.load(f"a{number},,,\nb{number},,,\n")

    def remove(login):
        body = {"people": [{"name": f"a{number}"}], "remove": [login]}
        return course.teacher.send("POST", course.path + "/members", body)

    statuses = [remove(login).status for login in (f"a{number}", jane.name, course.teacher.name)]
    assert statuses == [400, 400, 409]
    assert remove(f"b{number}").json["removed"] == 1 and list(course.members()) == [f"a{number}"]
    assert course.send(f"{course.teacher.name},,,student\n").status == 409


def test_a_preview_shows_little_of_another_course(course, other, jane):
    nickname = jane.get("/me")["nickname"]
    for email, shown in (("john@example.edu", "j…@example.edu"), ("", "")):
        row = f"{jane.name},John Lee,{email},\n"
        plan = course.preview(row)
        assert plan["steps"][0]["candidates"][0]["email"] == shown
        for text in (json.dumps(plan), course.send(row).message):
            assert not any(secret in text for secret in ("jane@", nickname, other.name))


@pytest.mark.parametrize("first, second, same", [
    ("Jane Lee", "JANE  LEE", True), ("Jane Lee", "Lee, Jane", True),
    ("Lee,Mary Jane", "Mary Jane Lee", True),
    ("Zoë Ångström", "ZOË\u00a0ÅNGSTRÖM", True), ("王大同", "王\u3000大同", True), ("大同 王", "王大同", True),
    ("Ta-Tung Wang", "WANG, TATUNG", True), ("Jane Lee", "", True),
    ("James Lee", "Lee James", False), ("Lee, James", "James, Lee", False), ("王大同", "王大明", False),
    ("王大同", "???", False), ("Jane Lee", "Jane", False)])
def test_only_a_real_difference_of_names_is_asked_about(course, other, number, first, second, same):
    rows = f'p{number},"{first}",p@example.edu,\n', f'P{number},"{second}",P@Example.EDU,\n'
    assert other.send("".join(rows)).status == (200 if same else 400)
    other.load(rows[0])
    assert course.send(rows[1]).status == (200 if same else 409)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("same", [True, False])
def test_a_number_beside_itself_with_a_zero_in_one_file(course, number, order, same):
    rows = "".join([f"{number},Ann,,ta\n", f"0{number},Ann,,\n"][::order])
    assert course.send(rows).status == 409 and course.members() == {}
    done = course.answer(rows, {number: {"same_as": f"0{number}"} if same else {"new_login": number}}).json
    assert course.members() == ({f"0{number}": ("Ann", "assistant")} if same else
                                {f"0{number}": ("Ann", "student"), number: ("Ann", "assistant")})
    assert done["added"] == len(done["passwords"]) == len(course.members())
    assert same or course.load(rows)["added"] == 0


@pytest.mark.parametrize("known, listed", [("0{}", "{}"), ("{}", "00{}"), ("0{}", "{}.0")])
def test_a_number_beside_itself_across_imports_and_courses(course, other, number, known, listed):
    known, listed = known.format(number), listed.format(number)
    other.load(f"{known},Ann,,\n")
    for each in (course, other):
        refused = each.send(f"{listed},Ann,,\n")
        assert refused.status == 409 and known in refused.message
        assert each.teacher.send("PUT", f"{each.path}/members/{listed}", {"role": "student"}).status == 409
    assert course.answer(f"{listed},Ann,,\n", {listed: {"same_as": known}}).json["passwords"] == []
    assert course.members() == other.members() == {known: ("Ann", "student")}


def test_of_two_accounts_with_one_number_the_login_alone_does_not_choose(admin, course, other, number):
    other.load(f"0{number},Ann,,\n")
    assert other.answer(f"{number},Bob,,\n", {number: {"new_login": number}}).status == 200
    assert course.send(f"{number},,,\n").status == course.send(f"{number},Ann,,\n").status == 409
    assert course.load(f"{number},Bob,,\n")["added"] == 1


def test_new_accounts_outside_a_roster_stop_on_a_similar_number(admin, number):
    admin.server.add_user(f"0{number}")
    refused = subprocess.run([PROGRAM, "user", "add", number, "--data", admin.server.data],
                             capture_output=True, text=True)
    assert refused.returncode == 2 and f"0{number}" in refused.stderr
    assert "--different-person" in refused.stderr
    assert admin.send("POST", "/users", {"name": number}).status == 409
    admin.server.add_user(number, "--different-person")
    admin.call("POST", "/users", {"name": f"00{number}", "different_person": True})


def test_big5_is_refused_until_it_is_declared(admin, course, number):
    sheet, before = BIG5.format(f"b{number}").encode("big5"), stored(admin)
    for query in ("", "?preview=true"):
        refused = course.teacher.send("POST", f"{course.path}/roster{query}", sheet)
        assert refused.status == 400
        assert all(words in refused.message for words in ("line 2", "UTF-8", "encoding=big5"))
    unknown = course.teacher.send("POST", course.path + "/roster?encoding=klingon", sheet)
    assert unknown.status == 400 and "klingon" in unknown.message
    assert stored(admin) == before
    course.teacher.call("POST", course.path + "/roster?encoding=big5", sheet)
    assert [name for name, _ in course.members().values()] == ["王大同", "許功蓋"]


def test_a_second_import_repairs_garbled_names(course, number):
    sheet = BIG5.format(f"b{number}").encode("big5")
    course.teacher.call("POST", course.path + "/roster", sheet.decode("cp1252"))
    assert [name for name, _ in course.members().values()] == ["¤ý¤j¦P", "³\\¥\\»\\"]
    assert course.teacher.send("POST", course.path + "/roster?encoding=big5", sheet).status == 409
    plan = course.teacher.call("POST", course.path + "/roster?encoding=big5&preview=true", sheet)
    people = [{**step["person"], "same_as": step["person"]["name"], "correct": True}
              for step in plan["steps"]]
    done = course.teacher.call("POST", course.path + "/members", {"people": people})
    assert done == {"added": 0, "updated": 2, "passwords": []}
    assert [name for name, _ in course.members().values()] == ["王大同", "許功蓋"]
    assert "¤ý¤j¦P" in json.dumps(course.teacher.get(course.path + "/audit"), ensure_ascii=False)


@pytest.mark.parametrize("person, says", [
    ("x", "must be an object"), ({}, "name"), ({"name": None}, "name"), ({"name": "a b"}, "cannot be a name"),
    ({"name": "x", "line": 7, "role": "admin"}, "line 7"),
    ({"name": "x", "full_name": "a" * 201}, "200 bytes"),
    ({"name": "x", "email": "a\nb"}, "one line"), ({"name": "x", "correct": True}, "needs"),
    ({"name": "x", "same_as": "x", "new_login": "y"}, "not both"),
    ({"name": "x", "same_as": "x"}, "not one of"), ({"name": "x", "id": 1}, "id")])
def test_a_faulty_person_is_refused(admin, person, says):
    refused = admin.send("POST", "/courses/default/members", {"people": [person]})
    assert refused.status == 400 and says in refused.message
