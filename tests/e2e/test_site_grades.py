"""In Chromium: full marks that change, deadlines, previews that go stale, and a tournament's grades."""
import csv
from datetime import datetime, timedelta, timezone

import pytest
from server import BOT, Server, problem_files, write_files
from test_online_course import FUTURE, PAST, Course
from test_online_grades import preview, set_rubric
from visitor import Visitor, side_path

pytest_plugins = ["browser"]
pytestmark = side_path


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    duel = problem_files("70 + 0.3 * points_percent", "duel", title="Final", games=2, opponents=["random"])
    with Server(tmp_path_factory.mktemp("grades"),
                problems={"quick": problem_files(), "duel": duel}) as server:
        yield server.add_user("root", "--admin")


@pytest.fixture
def course(admin):
    return Course(admin)


@pytest.fixture
def arrive(admin, browser):
    def make(client, path):
        visitor = Visitor(browser, admin.server.url)
        visitor.open("#" + path)
        visitor.log_in(client.name, client.password)
        return visitor
    yield make
    browser.driver.get("about:blank")


def test_grades_keep_their_share_when_full_marks_change(course, arrive, tmp_path):
    ann, bob = course.ann.name, course.bob.name
    course.bob.judged(course.problem)
    teacher = arrive(course.teacher, course.path + "/grades")
    teacher.press(f"{ann}, quick: no grade")
    teacher.fill({"Grade": "885", "Comment": "Shown in class"})
    teacher.press("Set the grade")
    teacher.see("885 is more than the full marks, 100.", "dialog")
    teacher.look("above-full-marks")
    assert teacher.focused() == "Cancel"
    teacher.browser.press("ENTER")
    assert course.ann.get(course.problem)["grade"] is None
    set_rubric(course, 45, most=50)  # while the page still says 100
    teacher.fill({"Grade": "88.5"})
    teacher.press("Set the grade")
    teacher.see("✎ 44.25")

    teacher.go(f"#{course.problem}/versions")
    assert teacher.rows("Scaled grades") == [[f"{ann}\nSet by hand", "88.5 of 100", "44.25 / 50"],
                                             [bob, "80 of 100", "40 / 50"]]
    teacher.look("full-marks-changed")
    teacher.go("#" + preview(course, "regrade"))
    assert teacher.rows("Submissions")[0][2:] == ["80 / 100", "45 / 50", "+5"]
    teacher.look("regrade-across-scales")

    course.set(hidden=True)
    teacher.go(f"#{course.path}/grades")
    teacher.see("Hidden from students: quick.")
    teacher.look("hidden-in-gradebook")
    sheet = teacher.download("Download CSV", tmp_path / "sheet").read_text(encoding="utf-8-sig")
    assert [row[3:] for row in csv.reader(sheet.splitlines())] == [
        ["quick", "total"], ["44.25", "88.50"], ["40.00", "80.00"]]
    canvas = f"Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,100\nAnn,1,{ann},x,\n"
    teacher.press("Canvas or Moodle")
    teacher.fill({"Grades of": "A quick one"})
    teacher.choose(write_files(tmp_path, {"canvas.csv": canvas}) / "canvas.csv")
    teacher.press("Fill it in")
    assert teacher.rows("The filled column") == [["Points Possible", "", "100"], ["Ann", "1", "88.50"]]
    teacher.look("export-preview")

    course.set(hidden=False)
    course.bob.judged(course.problem)
    student = arrive(course.ann, course.path + "/grades")
    assert student.rows("Grades by problem")[0][-1] == "44.25 / 50\nGiven as 88.5 of 100"
    student.look("own-scaled-grade")
    student = arrive(course.bob, course.problem + "/submissions")
    assert [(row[-1], "Counts" in row[0]) for row in student.rows("List of submissions")] == [
        ("45", True), ("80 / 100", False)]
    student.look("submissions-across-scales")


def test_a_bonus_is_given_once_confirmed(course, arrive):
    teacher = arrive(course.teacher, course.path + "/grades")
    teacher.press(f"{course.ann.name}, quick: no grade")
    teacher.fill({"Grade": "105", "Comment": "Found a fault"})
    teacher.press("Set the grade")
    teacher.wait(lambda: teacher.focused() == "Cancel", "question")
    assert teacher.browser.text("dialog .danger") == "Give 105"
    teacher.browser.find("dialog .danger").click()
    teacher.see("✎ 105")
    assert not teacher.browser.all("dialog")


def test_times_on_the_page_are_those_of_the_api(course, arrive):
    teacher = arrive(course.teacher, course.path)
    teacher.press("Course settings")
    teacher.fill({"Time zone": "America/Gotham"})
    teacher.press("Save")
    teacher.see("America/Gotham", "dialog .error")
    teacher.refused(400)
    teacher.fill({"Time zone": "America/New_York"})
    teacher.look("course-settings")
    teacher.press("Save")
    teacher.wait(lambda: not teacher.browser.all("dialog"), "end of the dialog")
    teacher.go(f"#{course.problem}/settings")
    teacher.see("the course's time zone, America/New_York")
    teacher.fill({"Opens": "2020-03-01T08:00", "Due": "2090-03-01T23:59", "Closes": "2090-03-03T23:59"})
    teacher.press("Save")
    teacher.see("The settings are saved.", ".notices")
    keys = "opens_at", "due_at", "closes_at"
    typed = [course.ann.get(course.problem)[key] for key in keys]
    sent = course.set(opens_at="2020-03-01 08:00 Asia/Taipei", due_at="2090-03-01 23:59 Asia/Taipei",
                      closes_at="2090-03-03 23:59 Asia/Taipei")
    assert typed == [sent[key] for key in keys] and typed[1] == "2090-03-01T15:59:59Z"

    for student, day in (course.ann, "03-09"), (course.bob, "02-01"):
        course.teacher.call("PUT", f"{course.problem}/extensions/{student.name}",
                            {"due_at": f"2090-{day} 23:59 Asia/Taipei"})
    teacher.tab("Extensions")
    assert ["No effect" in row[1] for row in teacher.rows("Students with an extension")] == [False, True]
    teacher.look("extension-without-effect")
    for student, shown in ((course.ann, "Extended to 9 Mar 2090, 23:59 Closes 9 Mar 2090, 23:59"),
                           (course.bob, "Due 1 Mar 2090, 23:59 Closes 3 Mar 2090, 23:59")):
        assert shown in " ".join(arrive(student, course.problem).see("Closes", "aside").split())


def test_a_page_left_open_warns_of_lateness_and_keeps_the_chosen_files(course, arrive, tmp_path):
    def pass_minutes(minutes):
        student.browser.run("session.skew += arguments[0] * 60000", minutes)

    now = datetime.now(timezone.utc)
    course.set(due_at=f"{now + timedelta(hours=1):%FT%TZ}", closes_at=f"{now + timedelta(hours=3):%FT%TZ}")
    student = arrive(course.ann, course.problem)
    student.choose(write_files(tmp_path, {"main.py": BOT}) / "main.py")
    assert "late" not in student.see("Submit", "aside")
    course.set(due_at=PAST)  # the server's clock cannot be moved, so its due time is
    pass_minutes(61)
    student.see("The due time has passed: this will be late.", "aside")
    student.see("Was due", "header")
    student.see("main.py", ".drop.chosen")
    student.look("late-while-open")
    course.set(closes_at=PAST)
    pass_minutes(120)
    student.see("This problem has closed.", "aside")


def test_a_regrade_says_when_it_is_stale_or_not_enough(course, arrive):
    course.ann.judged(course.problem)
    assert course.update(problem_files(90, limits={"memory_mb": 300}))["live"]
    teacher = arrive(course.teacher, preview(course, "regrade"))
    assert "memory_mb" in teacher.see("Some changes need a rejudge", ".callout")
    course.set(due_at=PAST)
    teacher.press("Apply the changes")
    teacher.press("Apply")
    teacher.see("The due time has changed since this preview was made.", "dialog")
    teacher.refused(409)
    teacher.browser.driver.refresh()
    assert "Apply the changes" not in teacher.see("This preview is out of date")
    teacher.look("stale-preview")
    assert course.ann.get(course.problem)["grade"] == 80


def test_a_tournament_from_its_entries_to_unpublishing(course, arrive):
    course.problem = course.add("final", shipped="duel", due_at=FUTURE)
    on_time = course.ann.judged(course.problem)
    course.bob.judged(course.problem, {"main.py": BOT.replace("words[3][0]", "words[3][-1]")})
    course.set(due_at=PAST)
    assert course.ann.judged(course.problem)["days_late"] > 0
    teacher = arrive(course.teacher, course.path + "/tournaments")
    teacher.press("Start a tournament")
    assert teacher.rows("Entries")[0][1].split()[0] == f"#{on_time['id']}"
    teacher.look("entries")
    course.set(due_at=FUTURE)
    teacher.press("Start")
    teacher.see("Its grades do not count.")
    teacher.press("Publish")
    teacher.press("Publish")
    teacher.see("Published", "header")
    teacher.look("published-without-grades")
    path = teacher.browser.run("return location.hash")[1:]
    assert [row["grade"] for row in course.ann.get(path)["standings"]] == [None, None]
    before = course.ann.get(course.problem)["grade"]
    teacher.press("Use its grades")
    teacher.press("Use them")
    teacher.see("Its grades count")
    own = course.ann.get(course.problem)
    assert [own["grade"]] == [row["grade"] for row in course.ann.get(path)["standings"] if row["you"]]

    student = arrive(course.ann, f"/submissions/{own['submission']}")
    student.see("This grade is from a tournament")
    student.look("tournament-result")
    student.tab("Replay")
    student.see("These games did not give the grade")
    student.look("tournament-replay")
    student.go(f"#{course.problem}/leaderboard")
    student.see("The tournament's entries.")
    assert sum(float(row[2]) for row in student.rows("Places")) == pytest.approx(100, abs=0.2)
    student.look("tournament-leaderboard")
    for hidden in (True, False):
        course.set(hidden=hidden)
        student.go(f"#/submissions/{own['submission']}")
        student.see("The tournament is hidden" if hidden else "See the matches of tournament")
        links = student.browser.run("return [...document.querySelectorAll('main a')].map(a => a.hash)")
        assert [f"#{path}" in links, f"#{course.problem}" in links] == [not hidden] * 2
        student.tab("Files")

    teacher = arrive(course.teacher, path)
    teacher.press("Unpublish")
    teacher.press("Unpublish")
    teacher.see("Ready", "header")
    assert course.ann.send("GET", path).status == 404
    assert course.ann.get(course.problem)["grade"] == before
    assert course.ann.get(f"/submissions/{own['submission']}")["tournament"] is None
