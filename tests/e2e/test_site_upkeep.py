"""In Chromium: choosing files, checking a log, mapping a roster, and editing a problem."""
import json
import zipfile

import pytest
from server import BOT, Server, problem_files, write_files
from test_online_upkeep import CHINESE_ROSTER, TABLES
from visitor import Visitor, side_path

pytest_plugins = ["browser"]
pytestmark = side_path

COURSE = "/courses/default"
PLAY = COURSE + "/problems/play"
LONG = "a_very_long_name_with_no_spaces_" * 3


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    wide = {**problem_files(title=LONG), "statement.md": f"# T\n\n{LONG} `{LONG}`\n\n- {LONG}\n\n#{TABLES}"}
    with Server(tmp_path_factory.mktemp("upkeep"), "--workers", "1",
                problems={"play": problem_files(), "edit": problem_files(), LONG[:64]: wide}) as running:
        running.root = running.add_user("root", "--admin")
        yield running


@pytest.fixture
def arrive(server, browser):
    def make(name, fragment, *options):
        client, visitor = server.add_user(name, *options), Visitor(browser, server.url)
        visitor.open("#" + fragment)
        visitor.log_in(name, client.password)
        return visitor, client
    yield make
    browser.driver.get("about:blank")


def test_a_folder_and_weights_are_chosen_one_after_the_other(server, arrive, tmp_path):
    server.root.call("PATCH", PLAY, {"daily_quota": 1})
    write_files(tmp_path, {"bot/main.py": BOT, "bot/notes.txt": "x", "權重.bin": "w", "wrong.bin": "x"})
    student, client = arrive("s1", PLAY)
    for name in ("bot", "wrong.bin", "權重.bin"):
        student.choose(tmp_path / name)
    student.press("Remove: wrong.bin")
    student.see("3 files", ".drop")
    student.look("picker-list")
    student.press("Submit")
    student.tab("Files")
    assert [row[0] for row in student.rows("Files handed in")] == ["main.py", "notes.txt", "權重.bin"]
    student.see("The games")  # with no reload by the user
    assert student.download("權重.bin", tmp_path / "saved").name == "權重.bin"
    student.go("#" + PLAY)
    student.see("You can submit again from")
    student.look("next-submission")


def test_long_names_need_no_sideways_scroll(server, arrive, browser):
    wide = f"{COURSE}/problems/{LONG[:64]}"
    student, client = arrive(LONG[:60], COURSE)
    client.call("PATCH", "/me", {"nickname": "W" * 32})
    entry = client.judged(wide, {LONG + ".py": BOT + f"print('{LONG}', file=sys.stderr)"})
    own = f"/submissions/{entry['id']}"
    for number, path in enumerate([wide, wide + "/submissions", wide + "/leaderboard", own, own + "/files",
                                   own + "/replay", COURSE, COURSE + "/grades", COURSE + "/submissions",
                                   "/account", "/validate"]):
        student.go("#" + path)
        student.look(f"long-names-{number}")
        student.resize(320, 700)
        assert not browser.overflows(), path
        assert browser.run("return [...document.querySelectorAll('.tabs')]"
                           ".every(tabs => tabs.scrollWidth <= tabs.clientWidth)"), path


def test_a_log_is_checked_only_once_the_problem_is_chosen(arrive, tilejudge, tmp_path):
    log = tmp_path / (LONG + ".txt")
    tilejudge("play", "2584", "--agent=random", "--games=3", "--seed=1", "--out", log)
    student, _ = arrive("s2", "/validate")
    student.choose(log)
    assert student.focused() == "Problem or rules" and not student.browser.all(".log-verdict")
    student.fill({"Problem or rules": "A quick one"})
    assert "Rules 2048" in student.see("invalid", "[role=status]")
    student.look("log-by-problem")
    student.fill({"Problem or rules": "Detect"})
    student.see("valid as 2584", "[role=status]")


def test_an_old_tab_logs_out(arrive, browser):
    student, client = arrive("s3", COURSE)
    browser.driver.execute_async_script(
        "fetch('/api/v1/login', {method: 'POST', body: arguments[0], "
        "headers: {'Content-Type': 'application/json'}}).then(arguments[1])",
        json.dumps({"name": "s3", "password": client.password}))
    student.press("Log out")
    student.find("input", "Password")


def test_a_roster_is_mapped_and_adding_a_person_keeps_their_role(server, arrive, tmp_path):
    teacher, _ = arrive("t1", COURSE + "/roster", "--role", "instructor")
    teacher.press("Import CSV")
    teacher.choose(write_files(tmp_path, {"class.csv": CHINESE_ROSTER}) / "class.csv")
    teacher.press("Preview")
    teacher.fill({"Login": "學號", "Name": "姓名", "Role": "身分"})
    teacher.fill({"“學生” means": "Student", "“助教” means": "Assistant"})
    teacher.look("roster-columns")
    teacher.press("Preview")
    assert teacher.rows("New accounts") == [["t5001", "林小美", "Assistant"], ["b5001", "王大同", "Student"]]
    teacher.press("Import")
    teacher.press("Done")
    teacher.press("Add a person")
    teacher.fill({"Login": "t5001"})
    teacher.press("Save")
    teacher.see("No change for 1 member", "dialog")
    teacher.press("Confirm")
    teacher.wait(lambda: not teacher.browser.all("dialog"), "end of the dialog")
    members = server.root.get(COURSE + "/members")["members"]
    assert [one["role"] for one in members if one["name"] == "t5001"] == ["assistant"]


def test_a_problem_is_edited_downloaded_and_removed(server, arrive, browser, tmp_path):
    route = COURSE + "/problems/edit"
    teacher, _ = arrive("t2", route + "/edit", "--role", "instructor")
    teacher.fill({"statement.md": TABLES, "CPU time (s)": "77", "CPU time in Python": "770",
                  "rubric.json": problem_files(points="nonsense")["rubric.json"]})
    browser.driver.refresh()
    teacher.see("changes that were not sent")
    teacher.press("Check and update")
    teacher.press("Correct it")
    teacher.see("nonsense", ".callout .output")
    assert teacher.find("textarea", "statement.md").get_property("value") == TABLES
    assert teacher.find("input", "CPU time in Python").get_property("value") == "770"
    teacher.look("edit-problem")
    teacher.fill({"rubric.json": problem_files(points="mean_score / 7")["rubric.json"]})
    teacher.press("Check and update")
    teacher.see("Replaced")
    teacher.press(f"Files: Version {server.root.get(route)['version']}")
    teacher.find("a", "rubric.json")
    teacher.look("version-files")
    files = zipfile.ZipFile(teacher.download("Download all as a zip", tmp_path / "zip"))
    assert json.loads(files.read("edit/problem.json"))["limits"] == {"cpu_seconds": {"native": 77,
                                                                                     "python": 770}}
    teacher.press("Done")
    teacher.tab("Statement")
    assert "CPU time\t77 s\t770 s" in teacher.see("mean_score / 7", ".statement")
    teacher.look("statement-tables")

    server.root.call("PATCH", route, {"weight": 3, "due_at": "2030-01-01T15:59:30Z"})
    teacher.go(f"#{COURSE}/audit")
    teacher.see("Weight: 1 → 3\nDue at: none → 1 Jan 2030, 23:59")
    teacher.look("audit-values")
    teacher.go(f"#{route}/settings")
    teacher.press("Remove")
    teacher.see("Remove edit?", "dialog")
    teacher.press("Remove")
    teacher.find("button", "Add a problem")
    assert server.root.send("GET", route).status == 404
