"""Teams and marks by hand in Chromium: the roster, the page of marks, and what a teammate sees."""
import pytest
from server import Server, problem_files
from test_online_marks import rubric
from visitor import Visitor

pytest_plugins = ["browser"]

PROBLEM = "/courses/default/problems/quick"


@pytest.fixture
def server(tmp_path, browser):
    files = {**problem_files(), **rubric(), "statement.md": "# Play\n\n{{points}}\n"}
    with Server(tmp_path, problems={"quick": files}) as server:
        yield server
        browser.driver.get("about:blank")


def upload(visitor, path, text):
    path.write_text(text)
    visitor.press("Import CSV")
    visitor.choose(path)
    visitor.press("Preview")


@pytest.mark.slow
def test_a_team_from_the_roster_to_its_marks(server, browser, tmp_path):
    teacher = server.add_user("t001", "--role", "instructor")
    ann, bob, _ = (server.add_user(name) for name in ("ann", "bob", "cy"))
    visitor = Visitor(browser, server.url)
    visitor.open("#/courses/default/roster")
    visitor.log_in("t001", teacher.password)
    upload(visitor, tmp_path / "teams.csv", "login,team\nann,<b>Otters\ncy,Voles\n")
    assert [row[-1] for row in visitor.rows("Teams to set")] == ["<b>Otters", "Voles"]
    visitor.look("teams-preview")
    visitor.press("Import")
    visitor.press("Done")
    visitor.press("Team: bob")
    visitor.fill({"Team": "<b>otters"})
    visitor.press("Save")
    visitor.wait(lambda: visitor.see("Voles", "main").count("<b>Otters") == 2, "Bob's team")
    visitor.look("teams-roster")
    visitor.go(f"#{PROBLEM}/settings")
    visitor.fill({"Students submit for their teams, which are set in the roster": True})
    visitor.press("Save")
    visitor.wait(lambda: teacher.get(PROBLEM)["teams"], "the setting")
    ann.judged(PROBLEM)

    visitor.tab("Marks")
    visitor.see("Exports leave out 2 grades")
    visitor.look("marks-waiting")
    visitor.press("Mark: bob")
    visitor.fill({"Report": "0"})
    visitor.look("marks-dialog")
    visitor.press("Save")
    visitor.see("No grade waits for a mark")
    assert [row[1] for row in visitor.rows("Marks by student")] == ["0", "0", "–"]
    upload(visitor, tmp_path / "marks.csv", "student,Report,Style\nann,17.5,10\nnobody,1,\n")
    assert visitor.rows("Marks to change") == [["<b>Otters", "Report", "0", "17.5"],
                                               ["<b>Otters", "Style", "–", "10"]]
    visitor.see("line 3: nobody", "dialog")
    visitor.look("marks-preview")
    visitor.press("Import")
    visitor.see("69.75", "main")

    teacher.call("PATCH", PROBLEM + "/marks/ann", {"marks": {"Report": None}})
    visitor.press("Log out")
    visitor.log_in("bob", bob.password)
    visitor.go(f"#{PROBLEM}")
    page = visitor.see("Points that the staff give by hand")
    assert "ann, bob" in page and "up to 50%" in page and "undefined" not in page
    assert visitor.rows("Lines of the rubric")[1::2] == [["Report", "Marked by hand", "20"],
                                                         ["Style", "Marked by hand", "up to −50%"]]
    visitor.look("teams-problem")
    visitor.tab("Submissions")
    visitor.press("#1")
    assert "ann · <b>Otters" in visitor.see("Not fully marked")
    visitor.look("teams-submission")
