"""A result, a log and a tournament read the same on the site as in a saved page."""
import json
import re

import pytest
from conftest import run_tilejudge
from server import BOT, Server, problem_files, write_files
from visitor import Visitor

pytest_plugins = ["browser"]

COURSE = "/courses/default"
MARKUP = "<img src=x> 學生"
TALKER = "import sys\nprint('<img src=x> thinking', file=sys.stderr)\n" + BOT
BOTS = [BOT, BOT.replace("words[3][0]", "words[3][-1]"), BOT + "# the same moves\n"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    problems = {"play": problem_files(), "duel": problem_files(kind="duel")}
    with Server(tmp_path_factory.mktemp("site"), problems=problems) as running:
        running.root = running.add_user("root", "--admin")
        running.students = [running.add_user(f"s00{number}") for number in range(3)]
        running.students[1].call("PATCH", "/me", {"nickname": MARKUP})
        yield running


@pytest.fixture
def visitor(server, browser):
    student = Visitor(browser, server.url)
    student.open()
    student.log_in("s000", server.students[0].password)
    yield student
    browser.driver.get("about:blank")


def texts(browser, selector):
    return browser.run("return [...document.querySelectorAll(arguments[0])].map(part => part.textContent)",
                       selector)


def result_fields(browser):
    assert not browser.all("main img")
    return texts(browser, "main dl:not(.viewer dl) dt, .result-text summary, .result-marks tr, .result-grade,"
                          ".result-top .badge")


@pytest.mark.parametrize("source, verdict, wanted", [
    (TALKER, "AC", ["Mean score", "Median score", "Best score", "Games", "Submission", "Standard error"]),
    # It lives long enough for its memory to be read.
    ("import time; time.sleep(0.2); 1 / 0", "RTE",
     ["Crashed", "What went wrong", "Command", "Standard error"])], ids=["AC", "RTE"])
def test_a_result_has_the_same_fields(server, visitor, browser, tmp_path, source, verdict, wanted):
    done = server.students[0].judged(f"{COURSE}/problems/play", {"main.py": source})
    visitor.go(f"#/submissions/{done['id']}")
    visitor.see("The run", "main")
    served = result_fields(browser)
    visitor.look(f"served-result-{verdict}")

    inbox = write_files(tmp_path / "inbox", {"s000.py": source})
    graded = run_tilejudge("grade-all", server.folder / "problems/play", inbox, "--out", tmp_path / "out")
    assert graded.status == 0, graded
    browser.open(tmp_path / "out/students/s000/feedback.html")
    assert result_fields(browser) == served and set(wanted) <= set(served)
    visitor.look(f"saved-result-{verdict}")


def test_only_staff_see_the_seed_of_an_open_problem(server):
    student = server.students[1]
    route = f"/submissions/{student.judged(f'{COURSE}/problems/play')['id']}/results"
    staff = server.root.get(f"{route}?html=true")["results"][0]
    assert staff["result"]["seed"] in staff["result_html"]
    assert staff["result"]["seed"] not in json.dumps(student.get(f"{route}?html=true"))
    assert "result_html" not in student.get(route)["results"][0]
    assert student.send("GET", f"{route}?html=yes").refusal == (400, "bad_request")


def test_a_log_has_the_same_verdict_faults_and_charts(visitor, browser, tmp_path):
    log, parts = tmp_path / "games.txt", ".log-verdict > *, .faults li, .histogram, .reach"
    assert run_tilejudge("play", "2048", "--agent=random", "--games=9", "--seed=1", "--out", log).status == 0
    log.write_text(log.read_text() + "0111#L[4]01\n")
    visitor.go("#/validate")
    visitor.fill({"Problem or rules": "Detect"})
    visitor.choose(log)
    visitor.see("1 with a fault", "[role=status]")
    served = texts(browser, parts)
    visitor.look("served-log")

    run_tilejudge("show", log, "--html", tmp_path / "log.html")
    browser.open(tmp_path / "log.html")
    assert texts(browser, parts) == served and len(served) == 5
    visitor.look("saved-log")


@pytest.mark.parametrize("system", ["round-robin", "swiss"])
def test_a_tournament_has_the_same_tables(server, visitor, browser, tmp_path, system):
    for student, source in zip(server.students, BOTS):
        student.judged(f"{COURSE}/problems/duel", {"main.py": source})
    started = server.root.call("POST", f"{COURSE}/problems/duel/tournaments", {"system": system})
    route = f"/tournaments/{started['id']}"
    held = server.root.await_state(route, "ready")
    server.root.call("POST", f"{route}/publish", {"grades": True})
    assert "s001" in server.root.get(f"{route}?html=true")["standings_html"]
    visitor.go(f"#{route}")
    assert "s001" not in visitor.see(MARKUP, ".standings") and not browser.all("main img")
    assert [row[-1] == "–" for row in visitor.rows("Entrants")] == [
        row["user"] != "s000" for row in held["standings"]], "a student sees only their own grade"
    served = [texts(browser, f"{table} thead th") for table in (".standings", ".cross")]
    cells = [float(re.sub(" v .*", "", text).replace("½", ".5")) for text in texts(browser, ".cross td a")]
    assert sum(cells) == len(held["matches"])
    byes = texts(browser, ".cross td.none")
    visitor.look(f"served-{system}")
    browser.find(".cross td a").click()
    visitor.see("places the tiles", ".viewer-names")

    inbox = write_files(tmp_path / "inbox", {f"s00{n}/main.py": source for n, source in enumerate(BOTS)})
    played = run_tilejudge("tournament", server.folder / "problems/duel", *sorted(inbox.iterdir()),
                           "--system", system, "--out", tmp_path / "out")
    assert played.status == 0, played
    browser.open(tmp_path / "out/index.html")
    saved = texts(browser, ".standings thead th")
    assert saved + ["Grade"] == served[0] and texts(browser, ".cross thead th") == served[1]
    assert sorted(texts(browser, ".cross td.none")) == sorted(byes)
    visitor.look(f"saved-{system}")


@pytest.mark.slow
def test_long_standings_can_be_searched(server, visitor, browser):
    for student in server.students + [server.add_user(f"t{number}") for number in range(5)]:
        student.judged(f"{COURSE}/problems/duel")
    started = server.root.call("POST", f"{COURSE}/problems/duel/tournaments", {"system": "swiss"})
    server.root.await_state(route := f"/tournaments/{started['id']}", "ready")
    server.root.call("POST", f"{route}/publish", {})
    visitor.go(f"#{route}")
    visitor.see(MARKUP, ".standings")
    box = browser.find("[aria-label='Search: Entrants']")
    box.send_keys("<IMG")
    assert [row.text.count(MARKUP) for row in browser.all(".standings tbody tr") if row.is_displayed()] == [1]
    visitor.look("searched-standings")
    box.send_keys("?")
    visitor.see("Nothing matches", "main")
