"""In Chromium: a provisional grade becomes final, and its games stay secret until they are released."""
import pytest

from server import Server
from test_online_course import PAST
from test_online_final_run import LUCKY, PROBLEM
from visitor import Visitor

pytest_plugins = ["browser"]


@pytest.mark.slow
def test_an_instructor_makes_grades_final(browser, tmp_path):
    with Server(tmp_path, problems={"lucky": LUCKY}) as server:
        student, teacher = server.add_user("s001"), server.add_user("t001", "--role", "instructor")
        submission = "#/submissions/%d" % student.judged(PROBLEM)["id"]

        def arrive(client, fragment):
            browser.driver.get("about:blank")
            visitor = Visitor(browser, server.url)
            visitor.open(fragment)
            visitor.log_in(client.name, client.password)
            return visitor

        visitor = arrive(student, "#/courses/default/grades")
        visitor.see("Provisional", "table")
        visitor.look("provisional-grades")
        visitor.go("#" + PROBLEM)
        visitor.see("Provisional grade", "aside")
        visitor.look("provisional-problem")
        visitor.go(submission)
        visitor.see("This grade is provisional")

        visitor = arrive(teacher, "#/courses/default/grades")
        visitor.see("*", "table")
        visitor.look("provisional-gradebook")
        visitor.go(f"#{PROBLEM}/final-run")
        visitor.press("Run now")
        visitor.press("Run it")
        visitor.see("Final", "tbody")
        visitor.see("Students can still submit")
        visitor.look("final-run")
        visitor.go(submission)
        assert "Replay" not in visitor.see("secret until the instructor releases them")
        visitor.look("final-result")
        teacher.call("PATCH", PROBLEM, {"closes_at": PAST})
        visitor.go(f"#{PROBLEM}/final-run")
        visitor.press("Release the games")
        visitor.press("Release them")
        visitor.wait(lambda: "are secret" not in browser.text("main"), "release")
        visitor.go(submission)
        visitor.see("Replay", ".tabs")
        browser.driver.get("about:blank")
