"""The class page and the feedback pages, in a browser."""
import pytest
from classroom import Classroom

pytest_plugins = ["browser"]

ODD = "<img src=x> #1 100%? 學生"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class"))
    room.grade_all({"s1.py": "1 / 0", "s2.py": room.python(), f"{ODD}.py": "exit('<h1>' + 'wide' * 99)"})
    return room


@pytest.mark.slow
def test_the_class_page_sorts_searches_and_leads_to_feedback(room, browser):
    browser.open(room.out / "index.html", width=360)
    assert not browser.overflows()
    assert browser.text(".common-faults summary").split() == ["Crashed", "2"]
    for _ in range(2):
        browser.all("#students thead button")[2].click()
    assert browser.text("#students tbody th") == "s2"
    browser.find("#students input").send_keys("img")
    assert browser.text("#students [role=status]") == "1 of 3 shown"
    browser.find("#students tbody tr:not([hidden]) a").click()
    browser.wait(lambda: browser.all(".result-top"))
    assert browser.text("header b") == ODD and "<h1>wide" in browser.text("details[open] pre")
    assert len(browser.all("h1")) == 1 and not browser.all("img") and not browser.overflows()


def test_feedback_has_the_marks_and_the_games(room, browser):
    browser.open(room.out / "students/s2/feedback.html", width=360)
    assert browser.text(".result-grade") == "100 / 100" and "Environment" in browser.text(".result-marks")
    assert browser.all(".viewer .tile") and not browser.overflows()
