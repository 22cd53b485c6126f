"""The online judge's pages in Chromium, as a student uses them."""
import json
import zipfile

import pytest
from server import BOT, ROOT, Server, problem_files, write_files
from visitor import Visitor, side_path

pytest_plugins = ["browser"]

MARKUP = "<img src=x onerror=alert(1)>"
PLAY = "/courses/default/problems/play"
# Its second game puts a tile on a full cell.
FAULTY_LOG = "01F1#L\n0111#L[4]01\n"


def play_problem():
    rubric = {"format": 1,
              "criteria": [{"name": "Playing", "points": 70, "max": 70},
                           {"name": "Mean score", "points": "min(mean_score / 40, 12.5)", "max": 30}],
              "penalties": [{"name": "Late", "when": "days_late > 0", "percent": 30}]}
    statement = (ROOT / "problems/2048-environment/statement.md").read_text() + f"\n{MARKUP}\n"
    return {**problem_files(title="Play 2048", games=30), "rubric.json": json.dumps(rubric),
            "statement.md": statement}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    problems = {"play": play_problem(),
                "record": problem_files(kind="record", title="Record", games=2, evidence="off")}
    with Server(tmp_path_factory.mktemp("site"), problems=problems) as running:
        yield running


@pytest.fixture
def arrive(server, browser):
    """Makes a student, and logs them in at an address."""
    def make(name, fragment=""):
        client, visitor = server.add_user(name), Visitor(browser, server.url)
        visitor.open(fragment)
        visitor.log_in(name, client.password)
        return visitor, client
    yield make
    browser.driver.get("about:blank")


def test_from_logging_in_to_the_leaderboard(server, browser, tmp_path):
    rival, me = server.add_user("s001"), server.add_user("s002")
    rival.call("PATCH", "/me", {"nickname": MARKUP})
    server.stop()
    server.start("--workers", "0")
    assert rival.submit(PLAY).status == 201

    student = Visitor(browser, server.url)
    student.open()
    student.find("input", "Login")
    assert student.focused() == "Login"
    browser.press("s002", "TAB", "not the password", "ENTER")
    student.see("The name or the password is wrong.", "[role=alert]")
    student.refused(401)
    student.look("login")
    student.fill({"Password": me.password})
    browser.press("ENTER")
    student.see("Not submitted")
    student.look("problems")

    student.press("Play 2048")
    student.see("min(mean_score / 40, 12.5)", "[aria-label=Rubric]")
    assert student.focused() == "Play 2048"
    assert "1,024 MB" in student.see("Memory", "[aria-label=Limits]")
    assert browser.all(".statement table") and not browser.all(".statement img")
    with zipfile.ZipFile(student.download("Python", tmp_path / "starter")) as archive:
        assert any(name.endswith("main.py") for name in archive.namelist())
    student.press("Submit")
    student.see("Choose files or a folder first.", "[role=alert]")
    student.drop(write_files(tmp_path / "my bot", {
        "main.py": "import brain.moves\n", "brain/moves.py": BOT, ".git/config": "litter"}))
    assert "first" not in student.see("2 files", "form")
    student.look("problem")
    student.press("Submit")
    student.see("Number 2 in the queue", "[role=status]")
    student.look("queued")

    server.stop()
    student.see("The judge does not answer", ".outage")
    server.start()
    student.see("Accepted, grade 82.5", ".notices")
    assert all("ERR_" in error for error in browser.errors())
    assert student.rows("Rubric") == [["Playing", "", "70 / 70"], ["Mean score", "", "12.5 / 30"]]
    student.look("result")

    student.tab("Replay")
    student.see("30 valid games", "main")
    assert browser.all(".histogram rect") and browser.all(".reach tbody tr")
    browser.press("HOME", "ARROW_RIGHT", "ARROW_RIGHT")
    assert browser.text(".viewer-number") == "2" and len(browser.all(".board .tile")) == 2
    browser.press("n")
    student.look("replay")

    student.tab("Files")
    assert [row[0] for row in student.rows("Files handed in")] == ["brain/moves.py", "main.py"]
    student.look("files")
    assert student.download("brain/moves.py", tmp_path / "saved").read_text() == BOT

    rival.await_state("/submissions/1", "done")
    student.press("play")
    student.see("82.5 / 100", "[aria-label=Submit]")
    student.tab("Leaderboard")
    student.press("Change nickname")
    student.fill({"Nickname": "corner 王"})
    browser.press("ENTER")
    student.see("corner 王", "tbody .marked")
    assert student.focused() == "Change nickname"
    assert sorted(row[1] for row in student.rows("Places")) == [MARKUP, "corner 王 You"]
    assert "s001" not in browser.text("main")
    student.look("leaderboard")

    student.press("Log out")
    student.find("input", "Login")
    browser.driver.back()
    student.wait(student.settled, "end of loading")
    assert "corner" not in browser.text("body")


@side_path
def test_a_fault_leads_to_its_board_and_the_history_keeps_it(arrive, server, tilejudge, tmp_path):
    student, _ = arrive("s003", "#/courses/default/problems/record")
    honest = tmp_path / "games.txt"
    assert tilejudge("play", "2048", "--agent=random", "--games=2", "--seed=1", "--out", honest).status == 0
    source = "import sys\nopen(sys.argv[-1].split('=')[1], 'w').write(%r)\n"
    student.choose(write_files(tmp_path, {"main.py": source % ("0111#L[4]01\n" * 2)}) / "main.py")
    student.press("Submit")
    student.see("already holds a 4", ".result-message")
    student.look("fault")
    student.press("See it on the board")
    student.see("Fault: occupied", ".viewer")
    student.press("Game 2, move 4")
    assert student.browser.find(".viewer-games select").get_attribute("value") == "2"
    student.look("fault-replay")

    student.press("record")
    student.choose(write_files(tmp_path / "mended", {"main.py": source % honest.read_text()}))
    student.press("Submit")
    student.see("Accepted", "header")
    student.press("record")
    student.tab("Submissions")
    rows = student.rows("List of submissions")
    assert [("Counts" in row[0], row[1], row[2], row[-1]) for row in rows] == [
        (True, "Accepted", "mended", "80"), (False, "Wrong answer", "main.py", "0")]
    student.look("history")
    student.go("#/courses/default/grades")
    student.see("40%", ".figures")
    student.look("own-grades")


@side_path
def test_a_dropped_log_is_checked(arrive, tilejudge, tmp_path):
    student, _ = arrive("s005", "#/validate")
    student.fill({"Problem or rules": "Detect"})
    student.drop(write_files(tmp_path, {"bad.txt": FAULTY_LOG}) / "bad.txt")
    student.see("2 games · 1 with a fault", "[role=status]")
    student.look("validate")

    log = tmp_path / "good.txt"
    assert tilejudge("play", "2584", "--agent=random", "--games=120", "--seed=1", "--out", log).status == 0
    student.choose(log)
    assert "Rules 2584 (detected)" in student.see("good.txt\nvalid", "[role=status]")
    student.fill({"Go to game": "119"})
    student.browser.press("ENTER")
    student.wait(lambda: student.browser.run(
        "return document.querySelector('.viewer-games select').value === '119'"), "game 119")

    student.choose(write_files(tmp_path, {"notes.txt": "\n"}) / "notes.txt")
    student.see("no game", "[role=alert]")
    student.refused(400)
    assert not student.browser.all(".viewer")


@side_path
def test_a_lapsed_session_loses_nothing(arrive, tmp_path):
    student, client = arrive("s006", "#" + PLAY)
    student.choose(write_files(tmp_path, {"main.py": BOT}) / "main.py")
    student.browser.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    student.press("Submit")
    student.see("Your session has ended", "dialog")
    student.refused(401)
    student.browser.press(client.password, "ENTER")
    student.see("Accepted", "header")
    assert len(client.get("/courses/default/submissions")["submissions"]) == 1


@side_path
def test_the_account_and_pages_that_are_not_theirs(arrive, server):
    student, client = arrive("s007", "#/account")
    student.press("New token")
    student.browser.press("laptop", "ENTER")
    token = student.see("not shown again", "dialog").split("\n")[1]
    assert server.anonymous().send("GET", "/me", headers={"Authorization": f"Bearer {token}"}).status == 200
    student.browser.press("ESCAPE")
    student.look("account")
    student.press("Revoke: laptop")
    assert student.focused() == "Cancel"
    student.press("Revoke")
    student.wait(lambda: "laptop" not in student.browser.text("body"), "end of the token")
    assert server.anonymous().send("GET", "/me", headers={"Authorization": f"Bearer {token}"}).status == 401

    student.fill({"Current password": client.password, "New password": "tiles all the way",
                  "New password again": "tiles all the day"})
    student.press("Change the password")
    student.see("The two new passwords differ.", "[role=alert]")
    student.fill({"New password again": "tiles all the way"})
    student.press("Change the password")
    student.see("The password is changed", ".notices")
    server.anonymous().call("POST", "/login", {"name": "s007", "password": "tiles all the way"})

    for fragment, title in [("/courses/default/roster", "Not allowed"), ("/nowhere", "Not found"),
                            ("/admin", "Not allowed"), ("/courses/%", "Not found")]:
        student.go(fragment)
        student.see(title, "h1")
    student.go("#/submissions/999")
    student.see("Not found", "h1")
    student.refused(404)
    student.look("not-found")
