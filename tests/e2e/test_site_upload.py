"""Uploads in Chromium that are stopped, fail or are left: what is handed in is what the user has on disk."""
import os
import time

import pytest
from server import BOT, Server, problem_files, write_files
from visitor import Visitor, side_path

pytest_plugins = ["browser"]

COURSE = "/courses/default"
PLAY = COURSE + "/problems/play"
WEIGHTS = bytes(4 << 20)  # at the slow speed, this takes minutes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("upload"), "--workers", "0",
                problems={"play": problem_files()}) as running:
        yield running


class Uploader(Visitor):
    def __init__(self, browser, server, name, *options, fragment=PLAY):
        super().__init__(browser, server.url)
        self.server, self.client = server, server.add_user(name, *options)
        browser.driver.execute_cdp_cmd("Network.enable", {})
        self.open("#" + fragment)
        self.log_in(name, self.client.password)

    def set_speed(self, bytes_a_second=-1, offline=False):
        self.browser.driver.execute_cdp_cmd("Network.emulateNetworkConditions", {
            "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": bytes_a_second})

    def start(self, folder, button="Submit"):
        """Returns once the weights, which are dropped last, are on their way."""
        self.wait(lambda: self.browser.all(".drop"), "picker")
        paths = sorted(folder.iterdir(), key=lambda path: path.name == "weights.bin")
        self.browser.find(".drop [type=file]:not([webkitdirectory])").send_keys("\n".join(map(str, paths)))
        self.see(f"{len(paths)} files", ".drop.chosen")
        self.set_speed(20000)
        self.press(button)
        self.wait(lambda: self.browser.run("return document.querySelector('.drop progress').value > 0.002"),
                  "progress")

    def click(self, name):
        """As `press`, which would wait for the form to end its work."""
        self.find("a, button", name).click()

    def closing_is_held(self):
        return self.browser.run("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def handed_in(self):
        """main.py of each submission."""
        found = self.client.get(f"{COURSE}/submissions")["submissions"]
        return [self.client.get(f"/submissions/{one['id']}/file?path=main.py").decode() for one in found]


@pytest.fixture
def arrive(server, browser):
    users = []

    def make(*arguments, **options):
        users.append(Uploader(browser, server, *arguments, **options))
        return users[-1]
    yield make
    users[0].set_speed()
    browser.driver.get("about:blank")


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "bot", {"main.py": BOT, "weights.bin": WEIGHTS})


def edit(path, text):
    path.write_text(text)
    os.utime(path, (time.time() + 5,) * 2)  # as if the edit had taken a while


@pytest.mark.parametrize("name, ending, before", [
    ("s001", "stop", BOT), pytest.param("s002", "failure", BOT, marks=side_path),
    pytest.param("s003", "stop", "", marks=side_path)], ids=["stopped", "failed", "was empty"])
def test_submit_never_sends_the_old_version_of_an_edited_file(arrive, project, name, ending, before):
    (project / "main.py").write_text(before)
    student = arrive(name)
    student.start(project)
    if ending == "stop":
        student.click("Stop")
        student.see("The upload was stopped.", "[role=alert]")
    else:
        student.set_speed(offline=True)
        student.see("Check the connection", "[role=alert]")
        assert all("ERR_" in error for error in student.browser.errors())
    student.set_speed()
    edited = BOT.replace("sys.stdout.flush()", "sys.stdout.flush( )")
    edit(project / "main.py", edited)
    student.press("Submit")
    student.wait(student.settled, "answer")
    assert student.handed_in() == []
    student.see("main.py has changed since you chose it", "[role=alert]")
    student.look("upload-changed")
    student.choose(project)
    student.press("Submit")
    student.see("is saved", ".notices")
    assert student.handed_in() == [edited]


@side_path
def test_a_second_try_with_no_edit_submits(arrive, project):
    student = arrive("s004")
    student.start(project)
    student.click("Stop")
    student.set_speed()
    student.press("Submit")
    student.see("is saved", ".notices")
    assert student.handed_in() == [BOT] and not student.closing_is_held()


def test_logging_out_asks_first(arrive, project):
    student = arrive("s005")
    student.start(project)
    assert student.closing_is_held()
    student.click("Log out")
    student.wait(lambda: student.browser.all("dialog, [type=password]"), "answer")
    assert "nothing is handed in" in student.browser.text("body") and student.focused() == "Cancel"
    student.look("upload-log-out")
    student.click("Cancel")
    assert student.closing_is_held()
    student.go(COURSE + "/grades")
    student.click("Log out")
    student.click("Stop and log out")
    student.find("input", "Login")
    assert not student.closing_is_held() and student.handed_in() == []
    assert "TypeError" not in student.browser.text("body")


@side_path
def test_an_upload_outlasts_another_page_and_the_end_of_its_session(arrive, project):
    student = arrive("s006")
    student.start(project)
    student.browser.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    student.go("/account")
    student.see("Log in", "h1")
    student.set_speed()
    student.wait(lambda: student.browser.all("dialog, .notices .callout"), "answer")
    assert "Your session has ended" in student.browser.text("body")
    student.refused(401)
    student.browser.press(student.client.password, "ENTER")
    student.see("is saved", ".notices")
    assert student.handed_in() == [BOT]


@side_path
def test_an_upload_does_not_go_on_for_the_next_user(arrive, server, project):
    student, other = arrive("s007"), server.add_user("s008")
    student.start(project)
    student.browser.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    student.go("/account")
    student.log_in("s008", other.password)
    assert not student.closing_is_held()
    student.see("The upload was stopped.", ".notices")
    assert student.handed_in() == other.get(f"{COURSE}/submissions")["submissions"] == []


@side_path
def test_a_problems_upload_is_guarded_in_the_same_way(arrive, tmp_path):
    folder = write_files(tmp_path / "problem", {**problem_files(), "weights.bin": WEIGHTS})
    admin = arrive("root", "--admin", fragment=PLAY + "/versions")
    admin.press("Update the problem")
    admin.start(folder, "Check and update")
    admin.click("Stop")
    admin.set_speed()
    edit(folder / "rubric.json", problem_files(points=90)["rubric.json"])
    admin.press("Check and update")
    admin.wait(admin.settled, "answer")
    assert len(admin.client.get(PLAY + "/versions")["versions"]) == 1
    admin.see("rubric.json has changed since you chose it", "dialog [role=alert]")

    admin.start(folder, "Check and update")
    admin.browser.press("ESCAPE")
    admin.see("If you close now", "dialog")
    admin.browser.press("ENTER")  # Cancel has the focus
    admin.browser.run("location.hash = arguments[0]", COURSE + "/queue")
    admin.see("Queue", ".tabs [aria-current]")
    assert admin.closing_is_held() and len(admin.browser.all("dialog")) == 1
    admin.set_speed()
    admin.wait(lambda: not admin.browser.all("dialog"), "end of the upload")
    assert len(admin.client.get(PLAY + "/versions")["versions"]) == 2
