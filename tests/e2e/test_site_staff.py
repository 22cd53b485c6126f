"""The online judge's pages in Chromium, as admins, instructors and assistants use them."""
import csv
import io

import pytest
from server import BOT, Client, Server, problem_files, write_files
from visitor import Visitor, side_path

pytest_plugins = ["browser"]

CANVAS = ("Student,ID,SIS User ID,SIS Login ID,Section,Project (7)\n"
          "    Points Possible,,,,,100.00\n"
          "s001,11,,s001,A,\n")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    problems = {"play": problem_files(title="Play 2048"),
                "duel": problem_files(kind="duel", title="Duel", games=2, opponents=["random"])}
    with Server(tmp_path_factory.mktemp("site"), problems=problems) as running:
        running.root = running.add_user("root", "--admin")
        yield running


@pytest.fixture
def arrive(server, browser):
    def make(client, fragment=""):
        visitor = Visitor(browser, server.url)
        visitor.open(fragment or "#/")
        visitor.log_in(client.name, client.password)
        return visitor
    yield make
    browser.driver.get("about:blank")


def logged_in(server, name, password):
    me = server.anonymous().call("POST", "/login", {"name": name, "password": password, "token": "test"})
    return Client(server, name, password, me["token"])


def shown_password(visitor):
    visitor.see("not shown again", "dialog")
    password = visitor.browser.text("dialog code")
    visitor.press("Done")
    return password


def read_csv(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def make_course(admin):
    admin.press("New course")
    admin.fill({"Title": "Computer Games", "Term": "Autumn", "Short name": "games"})
    admin.look("new-course")
    admin.press("Make the course")
    admin.see("Add a problem: a shipped one")
    admin.tab("Roster")
    admin.press("Add a person")
    admin.fill({"Login": "t001", "Role": "Instructor"})
    admin.press("Save")
    password = shown_password(admin)
    admin.press("Courses")
    admin.see("Autumn", ".cards")
    admin.look("courses")
    return password


def import_roster(teacher, folder):
    teacher.tab("Roster")
    teacher.press("Import CSV")
    teacher.choose(write_files(folder,
                               {"bad.csv": "login,role\ns001,student\nthe dean,student\n"}) / "bad.csv")
    teacher.press("Preview")
    assert "dean" in teacher.see("Line 3", "dialog [role=alert]")
    teacher.refused(400)
    teacher.look("import")
    rows = "".join(f"s{n:03},<b>Student {n}</b>,s{n:03}@example.edu\r\n" for n in range(1, 10))
    write_files(folder, {"class.csv": f"login,name,email\r\n{rows}".encode("utf-16")})
    teacher.choose(folder / "class.csv")
    teacher.press("Preview")
    teacher.press("Import")
    teacher.see("9 added", "dialog")
    teacher.browser.press("ESCAPE")
    teacher.look("passwords")
    passwords = dict(read_csv(teacher.download("Download the passwords", folder / "passwords")))
    teacher.press("Done")
    teacher.look("roster")
    teacher.fill({"Search: Members": "s007"})
    assert [row[:2] for row in teacher.rows("Members")] == [["s007", "<b>Student 7</b>\ns007@example.edu"]]
    return passwords


def add_problem(teacher, folder):
    teacher.tab("Problems")
    teacher.press("Add a problem")
    teacher.choose(write_files(folder / "first", problem_files(points="no_such_metric", title="First steps")))
    teacher.look("add-problem")
    teacher.press("Check and add")
    teacher.see("no_such_metric", ".output")
    teacher.look("failed-check")
    teacher.press("Update the problem")
    teacher.choose(write_files(folder / "first", problem_files(title="First steps")))
    teacher.press("Check and update")
    teacher.see("Hidden from students")
    teacher.look("versions")
    teacher.tab("Settings")
    teacher.fill({"Due": "2020-03-01T23:59", "Submissions in all": "5", "What counts": "The last",
                  "Weight in the total": "2", "Hidden from students": False,
                  "Grades are provisional until a final run on one seed": False})
    teacher.press("Save")
    teacher.see("The settings are saved.", ".notices")
    assert teacher.find("input", "Due").get_attribute("value") == "2020-03-01T23:59"
    teacher.look("settings")


def gradebook(teacher):
    teacher.go("#/courses/games/grades")
    return [row[1:] for row in teacher.rows("Grades by student")[:3]]


def regrade(teacher):
    teacher.go("#/courses/games/problems/first/versions")
    teacher.tab("Edit")
    teacher.fill({"rubric.json": problem_files(points=90)["rubric.json"]})
    teacher.look("rubric")
    teacher.press("Check and update")
    teacher.see("Replaced")
    teacher.press("Rejudge or regrade")
    teacher.press("Show the changes")
    assert teacher.rows("Students") == [["s001", "80", "90", "+10"], ["s002", "40", "45", "+5"]]
    teacher.look("regrade")


@pytest.mark.slow
def test_from_a_new_course_to_its_exported_grades(server, arrive, tmp_path):
    password = make_course(arrive(server.root, "#/courses"))
    teacher = arrive(Client(server, "t001", password))
    passwords = import_roster(teacher, tmp_path)
    add_problem(teacher, tmp_path)
    first = "/courses/games/problems/first"
    students = [logged_in(server, name, passwords[name]) for name in ("s001", "s002")]
    problem = students[0].get(first)
    assert [problem[key] for key in ("due_at", "quota", "counting", "weight")] == [
        "2020-03-01T15:59:59Z", 5, "last", 2]
    assert [student.judged(first)["grade"] for student in students] == [40, 40]

    teacher.tab("Extensions")
    teacher.press("Give an extension")
    teacher.fill({"Student": "s001", "Due": "2099-01-01T12:00", "Reason": "Ill"})
    teacher.press("Save")
    assert teacher.rows("Students with an extension")[0][:3] == ["s001", "1 Jan 2099, 12:00", "Ill"]
    teacher.look("extensions")
    assert gradebook(teacher) == [["80%", "80"], ["40%", "40"], ["0%", "–"]]

    regrade(teacher)
    assert students[0].get(first)["grade"] == 80
    teacher.press("Apply the changes")
    teacher.press("Apply")
    teacher.see("Applied", "header")
    teacher.press(teacher.rows("Submissions")[0][0].split()[0])
    assert [row[-1] for row in teacher.rows("Results of this submission")] == ["90", "80", "40"]
    teacher.press("Submission")
    teacher.see("This result does not count")
    teacher.look("old-result")

    assert gradebook(teacher) == [["90%", "90"], ["45%", "45"], ["0%", "–"]]
    teacher.press("s003, first: no grade")
    teacher.browser.press("61.5", "TAB", "Shown in class")
    teacher.look("by-hand")
    teacher.press("Set the grade")
    teacher.see("✎ 61.5")
    assert teacher.focused() == "s003, first: 61.5, by hand"
    teacher.press("Total")
    assert [row[1] for row in teacher.rows("Grades by student")[:3]] == ["90%", "61.5%", "45%"]
    teacher.look("gradebook")
    sheet = read_csv(teacher.download("Download CSV", tmp_path / "sheet"))
    assert [float(row[3]) for row in sheet[1:4]] == [90, 45, 61.5]
    teacher.press("Canvas or Moodle")
    teacher.choose(write_files(tmp_path, {"canvas.csv": CANVAS}) / "canvas.csv")
    teacher.look("export")
    teacher.press("Fill it in")
    assert "s002" in teacher.see("1 grade filled in", "dialog")
    teacher.look("exported")
    assert float(read_csv(teacher.download("Download canvas-filled.csv", tmp_path / "canvas"))[2][-1]) == 90
    teacher.press("Done")

    teacher.tab("Submissions")
    teacher.look("all-submissions")
    teacher.fill({"From": "s002"})
    teacher.wait(lambda: [row[2] for row in teacher.rows("List of submissions")] == ["s002"], "filtered list")
    teacher.tab("Rejudges")
    teacher.look("rejudges")
    teacher.tab("Audit")
    assert "Shown in class" in teacher.rows("Changes")[0][3]
    teacher.look("audit")


@side_path
def test_the_queue_a_rejudge_and_a_tournament(server, arrive):
    duel = "/courses/default/problems/duel"
    students = [server.add_user(f"s10{n}") for n in range(2)]
    students[0].judged(duel)
    students[1].judged(duel, {"main.py": BOT.replace("words[3][0]", "words[3][-1]")})
    server.stop()
    server.start("--workers", "0")
    teacher = arrive(server.root, "#/courses/default/rejudges")
    teacher.press("Rejudge or regrade")
    teacher.fill({"Problem": "Duel", "What to do": "Rejudge"})
    teacher.press("Show the changes")
    teacher.see("0 of 2 submissions judged", "[role=status]")
    rejudge = teacher.browser.run("return location.hash")
    teacher.go("#/courses/default/queue")
    assert sorted((row[1], row[3]) for row in teacher.rows("Jobs of this course")) == [
        ("Queued", "s100"), ("Queued", "s101")]
    teacher.look("queue")
    teacher.go(rejudge)
    teacher.press("Discard")
    teacher.press("Discard")
    teacher.see("Discarded", "header")
    server.stop()
    server.start()

    teacher.go("#/courses/default/tournaments")
    teacher.press("Start a tournament")
    teacher.press("Start")
    assert sorted(row[1].split()[-1] for row in teacher.rows("Entrants")) == ["s100", "s101"]
    teacher.look("tournament")
    teacher.press("Publish")
    teacher.press("Publish")
    teacher.see("Published", "header")

    student = arrive(students[0], "#/courses/default/tournaments")
    student.press("Tournament 1")
    assert "s101" not in student.see("You", "main")
    student.press("Watch 1")
    assert students[0].get("/me")["nickname"] in student.see("places the tiles", ".viewer-names")
    student.look("match")


@side_path
def test_accounts_and_what_an_assistant_is_offered(server, arrive):
    admin = arrive(server.root, "#/admin")
    admin.press("New account")
    admin.fill({"Login": "a001"})
    admin.press("Make the account")
    first = shown_password(admin)
    admin.look("accounts")
    server.add_user("0716001")
    admin.press("New account")
    admin.fill({"Login": "716001"})
    admin.press("Make the account")
    admin.see("the same number", "[role=alert]")
    admin.refused(409)
    admin.fill({"A different person from any account with a similar login": True})
    admin.press("Make the account")
    shown_password(admin)
    admin.go("#/courses/default/roster")
    admin.press("Add a person")
    admin.fill({"Login": "a001", "Role": "Assistant"})
    admin.press("Save")
    admin.press("Confirm")
    admin.press("Reset password: a001")
    admin.press("Reset")
    second = shown_password(admin)
    assert server.anonymous().send("POST", "/login", {"name": "a001", "password": first}).status == 401
    admin.go("#/admin/audit")
    assert admin.rows("Changes")[0][1] == "root"

    assistant = arrive(Client(server, "a001", second), "#/courses/default/roster")
    assistant.see("a001", "tbody")
    assert not assistant.browser.all("main td button, main .actions button")
    assistant.go("#/courses/default/problems/play")
    assert assistant.see("Extensions", ".tabs").split() == [
        "Statement", "Submissions", "Leaderboard", "Extensions", "Overrides", "Versions", "Final", "run"]


@side_path
def test_what_was_done_can_be_taken_back(server, arrive):
    root, student, play = server.root, server.add_user("s200"), "/courses/default/problems/play"
    number, first = student.judged(play)["id"], root.get(play)["version"]
    rubric = {"rubric.json": problem_files(points=10)["rubric.json"]}
    root.call("POST", f"{play}/versions", {"files": root.upload(rubric), "patch": True})
    root.call("PUT", f"{play}/grades/s200", {"grade": 5, "comment": "Copied"})
    root.call("PUT", f"{play}/extensions/s200", {"due_at": "2099-01-01T00:00:00Z"})
    assert root.checked(play)["live"]

    admin = arrive(root, f"#/submissions/{number}")
    admin.press("Rejudge")
    assert admin.rows("Submissions")[0][2:] == ["80", "10", "−70"]
    admin.go(f"{play}/versions")
    admin.press(f"Make live: Version {first}")
    admin.press("Make it live")
    admin.tab("Extensions")
    admin.press("Take back: s200")
    admin.press("Take it back")
    admin.see("Nobody has an extension.")
    admin.go("/courses/default/grades")
    admin.press("s200, play: 5, by hand")
    admin.press("Use the judge's grade")
    admin.press("Course settings")
    admin.fill({"Archived: accept no more submissions or changes of grades": True})
    admin.press("Save")
    admin.see("Archived", "header")
    assert [student.get(play)[key] for key in ("version", "extended_to", "grade")] == [first, None, 80]
    assert student.submit(play).refusal == (403, "closed")
    root.call("PATCH", "/courses/default", {"archived": False})

    admin.tab("Roster")
    admin.press("Remove: s200")
    admin.press("Remove")
    admin.wait(lambda: student.get("/me")["courses"] == [], "removal")
    admin.go("/admin")
    admin.press("Edit: s200")
    admin.fill({"Disabled: cannot log in": True})
    admin.press("Save")
    admin.see("Disabled", "tbody")
    assert student.send("GET", "/me").status == 401


@side_path
def test_a_stale_regrade_is_shown(server, arrive):
    play = "/courses/default/problems/play"
    server.add_user("s300").judged(play)
    stale, applied = (server.root.call("POST", play + "/rejudges", {"kind": "regrade"})["id"] for _ in "ab")
    server.root.call("POST", f"/rejudges/{applied}/apply")
    teacher = arrive(server.root, f"#/rejudges/{stale}")
    teacher.see("will not be applied")
    teacher.look("stale-regrade")
