"""`tilejudge show`, in the terminal and as a page in Chromium."""
import csv
import gzip
import json
import re

import pytest

pytest_plugins = ["browser"]

SAMPLE = "11D1(1)#L(2)61(3)#D[4](3)11(2)#D(3)B1(3)#L[4](3)61#R[8](2)D1(2)#D[4]A1(3)#D31\n"
OCCUPIED = "0111#L[4]01\n"


@pytest.fixture
def page(tilejudge, tmp_path):
    def make(log, *options):
        out = tmp_path / "page.html"
        done = tilejudge("show", "-", "--html", out, *options, stdin=log)
        assert done.status == 0, done
        return out
    return make


@pytest.fixture
def play(tilejudge, tmp_path):
    def make(rules, games):
        log = tmp_path / "games.txt"
        done = tilejudge("play", rules, "--agent", "random", "--games", games, "--seed", 1, "--out", log)
        assert done.status == 0, done
        return log.read_text()
    return make


def data_of(path):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', path.read_text())[1])


def move(browser):
    return int(browser.text(".viewer-number").replace(",", ""))


def tiles(browser):
    """The faces as they are drawn, by cell."""
    return browser.run("""
        const pieces = [...document.querySelectorAll(".board .tile:not(.refused)")];
        const corner = piece => piece.offsetLeft + " " + piece.offsetTop;
        return [...document.querySelectorAll(".slot")].map(slot =>
            Number(pieces.filter(piece => corner(piece) === corner(slot)).map(piece => piece.textContent)));
    """)


def test_terminal_opens_at_the_first_fault(tilejudge):
    done = tilejudge("show", "-", stdin=SAMPLE + OCCUPIED)
    assert done.status == 0
    assert done.out.splitlines()[:6] == [
        "Game 2 of 2, move 4 of 4. Rules: 2048 (detected).",
        "",
        "move 2                       move 3                       > move 4 (refused)",
        "new 2 on cell 1              slide left                   new 2 on cell 0",
        "+------------------------+   +------------------------+   +------------------------+",
        "|    2    [2]    .     . |   |    4     .     .     . |   |   [4]    .     .     . |"]
    assert "occupied (line 2, column 10)" in done.out and "already holds a 4" in done.out


def test_terminal_opens_at_the_end_or_where_asked(tilejudge, tmp_path):
    log = tmp_path / "log.gz"
    log.write_bytes(gzip.compress(SAMPLE.encode()))
    end = tilejudge("show", f"--load={log}").out
    assert "> move 16" in end and end.endswith("score 20\n")
    assert re.search(r"move 4 +> move 5 +move 6\n", tilejudge("show", log, "--game", 1, "--move", 5).out)
    assert re.search(r"> move 0 +move 1 +move 2\n", tilejudge("show", log, "--move", 0).out)


@pytest.mark.parametrize("log, options, message", [
    (SAMPLE, ["--game", 2], "there is no game 2: it has 1 game"),
    (SAMPLE, ["--move", 17], "game 1 ends at move 16"),
    (OCCUPIED + SAMPLE, ["--move", 5], "game 1 stops with a fault at move 4"),
    (SAMPLE, ["--rules", "2049"], 'did you mean "2048"'),
    (SAMPLE, ["other.txt"], "name one log"),
    ("", [], "empty"),
])
def test_what_cannot_be_shown_is_explained(tilejudge, log, options, message):
    done = tilejudge("show", "-", *options, stdin=log)
    assert (done.status, done.out) == (2, "") and message in done.err, done


def test_the_page_never_replaces_the_log(tilejudge, tmp_path):
    log = tmp_path / "log.txt"
    log.write_text(SAMPLE)
    assert tilejudge("show", log, "--html", log).status == 2
    assert log.read_text() == SAMPLE


def test_real_logs_open_at_their_fault(tilejudge, shared, page, browser):
    with open(shared / "logs/expected.tsv") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["verdict"] != "valid"]
    assert rows
    for row in rows:
        log = shared / "logs" / row["file"]
        report = tilejudge("validate", log, "--rules", row["rules"], "--json").json
        browser.open(page(log.read_bytes(), "--rules", row["rules"]))
        assert browser.text("header .badge") == report["verdict"]
        text = browser.text("main")
        assert ("Diagnosis" in text) == (report["diagnosis"] is not None)
        if row["verdict"] == "invalid" or report["diagnosis"]:
            assert report["diagnosis"] in text
        assert all(each["message"] in text for each in report["audit"])
        if row["verdict"] == "invalid":
            assert browser.find(".viewer-games select").get_attribute("value") == row["fault_game"]
            assert move(browser) == int(row["fault_move"])
            assert browser.text(".viewer-fault h2") == "Fault: " + row["fault_kind"]
            assert tiles(browser) == report["faults"][0]["board"]


@pytest.mark.parametrize("rules", ["2048", "2584-2x3", "threes-hard",
                                   {"base": "threes-basic", "rows": 4, "columns": 2, "opening": 3},
                                   {"base": "2048", "rows": 3, "columns": 3, "scoring": "tile-sum"}], ids=str)
@pytest.mark.slow
def test_the_page_has_the_engines_boards(tilejudge, play, page, browser, tmp_path, rules):
    if isinstance(rules, dict):
        (tmp_path / "rules.json").write_text(json.dumps({"format": 1, "name": "own", **rules}))
        rules = tmp_path / "rules.json"
    log = play(rules, 1)
    browser.open(page(log, "--rules", rules), width=320)
    report = tilejudge("validate", "-", "--rules", rules, "--json", stdin=log).json
    assert browser.text(".viewer-score") == f"{report['max_score']:,}"
    assert not browser.overflows()
    start, moves, end = log.split("|")
    moves = re.findall(r"#?\w+?(?:(?<=#.)|\w)(?:\[\d+\])?", moves)
    assert move(browser) == len(moves)
    for number in len(moves) - 1, len(moves) - 11, len(moves) - 21:
        browser.press(*["SHIFT"] * (move(browser) - number == 10), "ARROW_LEFT")
        cut = "|".join([start, "".join(moves[:number]), end])
        fault = tilejudge("validate", "-", "--rules", rules, "--json", stdin=cut).json["faults"][0]
        assert (move(browser), tiles(browser)) == (number, fault["board"])


def test_keys(page, browser):
    browser.open(page(SAMPLE + OCCUPIED + SAMPLE))
    assert "already holds a 4" in browser.text(".viewer-fault")
    for key, expected in [("ARROW_RIGHT", 4), ("ARROW_LEFT", 3), ("p", 16), ("HOME", 0), ("ARROW_LEFT", 0),
                          ("ARROW_RIGHT", 1), ("END", 16), ("f", 4), ("n", 16), ("n", 16)]:
        browser.press(key)
        assert (move(browser), bool(browser.text(".viewer-fault"))) == (expected, expected == 4), key
    browser.press("TAB", "TAB", "SPACE")
    assert move(browser) == 0 and browser.find("[data-action=play]").get_attribute("aria-label") == "Play"


def test_mouse_and_links(page, browser):
    browser.open(page(SAMPLE + OCCUPIED), "#game=1&move=5")
    assert (move(browser), browser.text(".viewer-move")) == (5, "Slide down, +4")
    for target, expected in [("[data-action=forward]", 6), (".viewer-scrubber", 8),
                             ("[data-action=last]", 16), (".viewer-curve svg", 8), (".faults a", 4),
                             ("[data-action=first]", 0), (".viewer-to-fault", 4),
                             (".viewer-games option", 16), (".faults a", 4)]:
        browser.find(target).click()
        assert move(browser) == expected, target


def test_plays_to_the_end_under_a_strict_policy(page, browser):
    path = page(SAMPLE)
    strict = path.read_text().replace("'unsafe-inline'", "'nonce-test'")
    path.write_text(re.sub("<(script|style)>", r'<\1 nonce="test">', strict))
    browser.open(path, motion=True)
    end = tiles(browser)
    browser.find(".viewer-speed option[value='20']").click()
    browser.find("[data-action=play]").click()
    browser.wait(lambda: browser.find("[data-action=play]").get_attribute("aria-label") == "Play")
    assert (move(browser), tiles(browser)) == (16, end) and sum(end) == 18


def test_hints_come_from_the_log_or_its_next_tile(page, browser):
    for log in "012123233#D", "0112#D":
        browser.open(page(log + "\n", "--rules", "threes-basic"), "#game=1&move=1")
        assert browser.text(".viewer-hint dd") == "2"
    browser.open(page(SAMPLE))
    assert not browser.find(".viewer-hint").is_displayed()


@pytest.mark.parametrize("moves, said", [("0111#L[4]?!", "This move cannot be read"),
                                         ("0111#U", "Slide up: refused"),
                                         ("011Z", "New ? on cell 1: refused"),
                                         ("01F1", "New 2 on cell F: refused"),
                                         ("", "The empty board")])
def test_odd_faults(tilejudge, page, browser, moves, said):
    log = f"a:b@0|{moves}|a@0\n"
    assert "Fault at move" in tilejudge("show", "-", "--rules", "2048-2x3", stdin=log).out
    browser.open(page(log, "--rules", "2048-2x3"))
    assert browser.text(".viewer-move") == said and browser.find(".viewer-fault").is_displayed()


def test_names_stay_text(tilejudge, browser, tmp_path):
    name = "</script><img src=x onerror=alert(1)>陳"
    log, out = tmp_path / "<i>&amp;.txt", tmp_path / "page.html"
    log.write_text(f"{name}\033[2J:b@0|0111<b>x</b>|a@0\n")
    assert f"Players: {name}:b\n" in tilejudge("show", log).out
    assert tilejudge("show", log, "--html", out).status == 0
    browser.open(out)
    assert (browser.text("h1"), browser.text(".viewer-names")) == (log.name, name + ":b")
    assert "<b>x</b>" in browser.text(".viewer-fault pre") and not browser.all("img, i, pre b")


def test_a_large_log_gives_a_small_page_with_charts_of_all_of_it(tilejudge, play, page, browser):
    log = play("2048", 20000)
    report = tilejudge("validate", "-", "--json", stdin=log).json
    path = page(log, "--game", 19999)
    games = data_of(path)["games"]
    assert path.stat().st_size < 500_000 and 19999 in [game["number"] for game in games]
    assert {game["note"]: game["score"] for game in games if game["note"]} == {
        "best": report["max_score"], "worst": report["min_score"]}
    browser.open(path, width=360, dark=True)
    assert f"holds {len(games)} of the log's 20,000 games" in browser.text(".left-out")
    bars = re.findall(r": ([\d,]+) games?</title>", path.read_text())
    assert sum(int(count.replace(",", "")) for count in bars) == 20000
    assert f"128 {report['reach']['128']:.1f}%" in " ".join(browser.text(".reach").split())
    assert not browser.overflows()


def test_a_cut_game_says_so(page, browser):
    path = page(SAMPLE)
    path.write_text(path.read_text().replace('"length":16', '"length":200000'))
    browser.open(path)
    assert "holds moves 0 to 16 of this game's 200,000" in browser.text(".viewer-part")


def test_a_pipe_is_copied_to_the_temporary_folder_that_the_user_chose(tilejudge, tmp_path):
    there, missing = (tilejudge("show", "-", stdin=SAMPLE, env={"TMPDIR": str(folder)})
                      for folder in (tmp_path, tmp_path / "missing"))
    assert there.status == 0 and not list(tmp_path.iterdir())
    assert missing.status == 2 and f"temporary file in {tmp_path}/missing" in missing.err
