"""The validator as one page (`make test-web`), in Chromium."""
import gzip
import json
import re
import urllib.request

import pytest
from conftest import PROGRAM
from server import Server, problem_files
from visitor import Visitor

pytest_plugins = ["browser"]
PAGE = PROGRAM.parent / "tilejudge.html"
ARROWS = ["ARROW_UP", "ARROW_RIGHT", "ARROW_DOWN", "ARROW_LEFT"]


@pytest.fixture
def page(browser):
    browser.open(PAGE)
    return browser


def settle(page):
    page.wait(lambda: page.run("return !pageEngine.waiting.length"))


def choose(page, log):
    """The page's JSON, or the words of its refusal."""
    page.find("#log-file").send_keys(str(log))
    settle(page)
    return page.run("return checkPanel.report") or page.text("#failure")


def select(page, selector, value):
    page.run("const part = document.querySelector(arguments[0]); part.value = arguments[1];"
             "part.dispatchEvent(new Event('change'))", selector, value)
    settle(page)


def click(page, selector):
    page.find(selector).click()
    settle(page)


def board(page, within):
    return page.find(f"{within} .board").get_attribute("aria-label")


def same_as_the_command(page, tilejudge, log):
    done = tilejudge("validate", "--json", log.name, cwd=log.parent)
    shown = choose(page, log)
    if done.status == 2:
        assert shown.removesuffix(".") in done.err, log
    else:
        assert shown == done.out.strip(), log


def play(tilejudge, path, rules, *options):
    assert tilejudge("play", rules, "--agent", "greedy", "--games", 30, "--seed", 1, "--out", path,
                     *options).status == 0
    return path


def test_real_logs_give_the_commands_json(page, tilejudge, shared):
    logs = [log for name in ("logs", "cases/logs", "records") for log in sorted((shared / name).glob("*"))]
    assert logs
    for log in logs:
        if log.is_file():
            same_as_the_command(page, tilejudge, log)


def test_files_as_people_save_them_give_the_commands_json(page, tilejudge, tmp_path):
    text = play(tilejudge, tmp_path / "plain.txt", "threes").read_text()
    for name, content in {"a.gz": gzip.compress(text.encode()), "cut.gz": gzip.compress(text.encode())[:900],
                          "記錄.txt": text.replace("\n", "\r\n").encode("utf-16"), "empty": b"",
                          "long.txt": text.encode() * (9_000_000 // len(text)),
                          "wrong.txt": text.replace("#U", "#D", 1).encode()}.items():
        (tmp_path / name).write_bytes(content)
        same_as_the_command(page, tilejudge, tmp_path / name)


def test_a_dropped_log_shows_its_fault_and_stays_text(page, tilejudge, tmp_path):
    text = play(tilejudge, tmp_path / "log", "2048").read_text()
    text = re.sub(r"\[(\d+)\]", lambda reward: f"[{int(reward[1]) // 2}]", text).replace("greedy", "<img>")
    select(page, "#check-rules", "2048")
    page.run("const dataTransfer = new DataTransfer();"
             "dataTransfer.items.add(new File([arguments[0]], '<img>'));"
             "document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))", text)
    settle(page)
    assert page.text("#result h1") == "<img>" and page.all("img") == []
    assert page.text("#result .badge") == "invalid"
    assert "Diagnosis" in page.text("#result") and page.text(".viewer-fault h2") == "Fault: reward"
    page.find(".faults li:nth-child(3) a").click()
    page.wait(lambda: page.run("return checkPanel.viewer.replay.game.number") == 3)
    click(page, "#no-reward-check")
    assert page.text("#result .badge") == "valid"
    assert "default-src 'none'" in page.find("meta[http-equiv]").get_attribute("content")


def test_options_reach_the_validator(page, tilejudge, tmp_path):
    choose(page, play(tilejudge, tmp_path / "log", "2048", "--until", 64))
    assert "invalid" in page.text("#result .badge")
    click(page, "#partial")
    assert page.text("#result .badge") == "valid as 2048"
    select(page, "#open-game", "17")
    assert page.run("return checkPanel.viewer.replay.game.number") == 17
    select(page, "#check-rules", "threes")
    assert page.text("#result .badge") == "invalid"
    select(page, "#fields", "bord=x")
    assert "board" in page.text("#failure") and page.text("#result") == ""


def play_to_the_end(page):
    while not page.text("#over"):
        page.run("for (let i = 0; i < 200; i++) playPanel.send('slide', {action: i % 4})")
        settle(page)
    return page.driver.execute_async_script("pageEngine.call('log').then(arguments[0])")["log"]


def test_every_rule_set_can_be_played_to_a_valid_log(page, tilejudge):
    click(page, "#tab-play")
    names = page.run("return pageData.rules")
    assert len(names) >= 12
    for rules in names:
        select(page, "#play-rules", rules)
        log = play_to_the_end(page)
        report = json.loads(tilejudge("validate", "--json", "--rules", rules, "-", stdin=log.encode()).out)
        assert (report["verdict"], f"{report['max_score']:,}") == ("valid", page.text("#score")), rules


def test_rules_from_a_file(page, tmp_path):
    click(page, "#tab-play")
    (tmp_path / "rules.json").write_text('{"base": "2584", "name": "wide", "rows": 3}')
    page.run("document.querySelector('#rules-file').click = () => {}")  # or a dialog would open
    select(page, "#play-rules", "file")
    page.find("#rules-file").send_keys(str(tmp_path / "rules.json"))
    page.wait(lambda: "wide" in page.text("#origin"))
    assert len(page.all("#play .slot")) == 12


def test_keys_and_swipes_make_the_same_slide_and_undo_takes_it_back(page):
    page.open(PAGE, width=360, height=740, motion=True)
    click(page, "#tab-play")
    start, moved = board(page, "#play"), 0
    box = page.find("#play .board").rect
    for arrow, (x, y) in zip(ARROWS, [(0, -1), (1, 0), (0, 1), (-1, 0)]):
        page.press(arrow)
        settle(page)
        by_key = board(page, "#play")
        moved += by_key != start
        page.press("u")
        settle(page)
        assert board(page, "#play") == start
        for kind, far in ("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None):
            points = [] if far is None else [{"x": box["x"] + 150 + x * far, "y": box["y"] + 150 + y * far}]
            page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait(lambda: board(page, "#play") == by_key)
        page.press("u")
        settle(page)
    assert moved >= 2 and not page.overflows()


@pytest.mark.parametrize("rules", ["2048", "threes"])
def test_a_replay_is_taken_over_at_any_move(page, tilejudge, tmp_path, rules):
    page.open(PAGE, width=360, height=740)
    choose(page, play(tilejudge, tmp_path / "log", rules))
    assert not page.overflows()
    placed = 41 if rules == "threes" else 40
    for move in 0, 1, placed - 1, placed:
        click(page, "#tab-check")
        page.run("checkPanel.viewer.open(2, arguments[0])", move)
        before = re.split(r";? ", board(page, "#result"))
        seen = page.text(".viewer-score"), page.text("#result .viewer-hint span")
        click(page, "#take-over")
        after = re.split(r";? ", board(page, "#play"))
        new = [old for old, now in zip(before, after) if old != now]
        assert set(new) <= {"empty"} and bool(new) == (move != placed)
    assert (page.text("#score"), page.text("#hint span")) == seen
    play_to_the_end(page)
    assert int(page.text("#slides").replace(",", "")) > 0


def test_the_site_offers_the_page_as_a_download(browser, tmp_path):
    with Server(tmp_path, "--workers", "0", problems={"play": problem_files()}) as server:
        client, visitor = server.add_user("s1"), Visitor(browser, server.url)
        visitor.open("#/validate")
        visitor.log_in("s1", client.password)
        visitor.see("Download the offline validator")
        with urllib.request.urlopen(browser.find("a[download]").get_attribute("href")) as reply:
            assert reply.headers["Content-Disposition"].startswith("attachment")
            assert reply.read() == PAGE.read_bytes()
        browser.driver.get("about:blank")
