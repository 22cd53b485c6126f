"""The roster's dialogs in Chromium: the preview, the questions about who is who, and the encoding."""
import pytest
from server import Server, problem_files
from visitor import Visitor

pytest_plugins = ["browser"]

BIG5 = ("Student ID,Name,Email,Role\r\nb5001,王大同,b5001@example.edu,student\r\n"
        "b5002,許功蓋,b5002@example.edu,student\r\n").encode("big5")


@pytest.fixture
def teacher(tmp_path, browser):
    """At the roster of the course ai. Jane Lee and 0716001 are in another course."""
    with Server(tmp_path, "--workers", 0, problems={"quick": problem_files()}) as server:
        root = server.add_user("root", "--admin")
        root.call("POST", "/courses", {"name": "ai", "title": "AI"})
        root.call("POST", "/courses/default/roster",
                  "login,name,email\njlee,Jane Lee,jane@example.edu\n0716001,Ann Chen,\nknown,Kim Known,\n")
        visitor = Visitor(browser, server.url)
        visitor.client = server.add_user("t001", "--course", "ai", "--role", "instructor")
        visitor.open("#/courses/ai/roster")
        visitor.log_in("t001", visitor.client.password)
        yield visitor
        browser.driver.get("about:blank")


def members(teacher):
    return {row["name"]: (row["full_name"], row["role"])
            for row in teacher.client.get("/courses/ai/members")["members"] if row["name"] != "t001"}


def preview(teacher, path, content):
    path.write_bytes(content)
    teacher.press("Import CSV")
    teacher.choose(path)
    teacher.press("Preview")


def test_an_import_asks_who_is_who_and_shows_the_changes_first(teacher, tmp_path):
    teacher.client.call("POST", "/courses/ai/roster", "login,name\nbob,Bob Wu\ngone,Gus Gone\nstay,Sue\n")
    before = members(teacher)
    preview(teacher, tmp_path / "class.csv",
            b"login,name,email,role\nnew,<b>New</b>,,\njlee,John Lee,john@example.edu,assistant\n"
            b'716001,"Chen, Ann",,\nknown,,,\nbob,BOB WU,,ta\nstay,Sue,,\n')
    asked = teacher.see("2 people to check", "dialog")
    assert "Jane Lee" in asked and "j…@example.edu" in asked and "jane@" not in asked
    teacher.press("Continue")
    assert teacher.focused() == "Who is jlee?"
    teacher.fill({"Who is jlee?": "A different person", "New login for John Lee": "known",
                  "Who is 716001?": "Same person"})
    teacher.press("Continue")
    teacher.see("the login known is taken", "dialog [role=alert]")
    teacher.refused(400)
    teacher.fill({"New login for John Lee": "jlee2"})
    teacher.look("roster-questions")
    teacher.press("Continue")
    teacher.press("Change the answers")
    teacher.press("Continue")
    assert teacher.rows("New accounts") == [["jlee2\nlisted as jlee", "John Lee", "Assistant"],
                                            ["new", "<b>New</b>", "Student"]]
    assert teacher.rows("Existing accounts to add") == [["0716001\nlisted as 716001", "Ann Chen", "Student"],
                                                        ["known", "Kim Known", "Student"]]
    assert teacher.rows("Roles to change") == [["bob", "Bob Wu", "Student → Assistant"]]
    assert teacher.rows("Students not in the file") == [["gone", "Gus Gone"]]
    teacher.look("roster-changes")
    assert members(teacher) == before
    teacher.fill({"Remove 1 student": True})
    teacher.press("Import")
    teacher.see("4 added, 1 updated, 1 removed", "dialog")
    assert members(teacher) == {
        "0716001": ("Ann Chen", "student"), "bob": ("Bob Wu", "assistant"),
        "jlee2": ("John Lee", "assistant"), "known": ("Kim Known", "student"),
        "new": ("<b>New</b>", "student"), "stay": ("Sue", "student")}


def test_add_a_person_asks_too(teacher):
    teacher.press("Add a person")
    teacher.fill({"Login": "jlee", "Name": "Jane Smith", "Role": "Assistant"})
    teacher.press("Save")
    teacher.wait(lambda: members(teacher) or "Jane Lee" in teacher.browser.text("body"), "answer")
    assert members(teacher) == {}
    teacher.see("Only an admin can change the name", "dialog")
    teacher.fill({"Who is jlee?": "Same person"})
    teacher.press("Continue")
    teacher.press("Confirm")
    teacher.see("jlee", "main tbody")
    assert members(teacher) == {"jlee": ("Jane Lee", "assistant")}


def test_big5_is_refused_and_then_repairs_garbled_names(teacher, tmp_path):
    teacher.client.call("POST", "/courses/ai/roster", BIG5.decode("cp1252") + "stay,Sue,,\r\n")
    preview(teacher, tmp_path / "big5.csv", BIG5)
    teacher.see("UTF-8", "dialog [role=alert]")
    teacher.refused(400)
    teacher.look("roster-encoding")
    teacher.fill({"Encoding": "Traditional Chinese (Big5"})
    teacher.press("Preview")
    teacher.press("Answer “Same person” for those")
    teacher.look("roster-garbled")
    teacher.press("Continue")
    assert teacher.rows("Names and addresses to correct")[0] == ["b5001", "¤ý¤j¦P", "王大同\nb5001@example.edu"]
    teacher.press("Import")
    teacher.see("0 added, 2 updated", "dialog")
    assert [name for name, _ in members(teacher).values()] == ["王大同", "許功蓋", "Sue"]
