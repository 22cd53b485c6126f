"""The `play` kind: honest programs, their accidents, and those that seek an edge."""
import os
import re
import statistics
import textwrap
from pathlib import Path

import pytest
from submissions import write

RULE_SETS = ["2048", "2048-duel", "2584", "2584-hard", "2584-duel", "threes-basic", "threes-hard",
             "threes-duel", "threes", "2048-2x3", "2584-2x3", "threes-2x3"]
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "protocol.md"

CLIENT = """\
import os, sys, threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
greeting = input()
{start}
print({ready!r}, flush={flush_ready})
for batch, count in enumerate(sys.stdin):
    lines = [sys.stdin.readline().split() for _ in range(int(count))]
    answers = [fields[3][0] for fields in lines if fields[3] != "-"]
{each}
    {send}
{end}
"""
SEND = "print(*answers, sep='\\n', flush=True)"


def client(start="", each="", end="", send=SEND, ready="ready", flush_ready=True):
    return CLIENT.format(start=start, each=textwrap.indent(each, "    "), end=end, send=send, ready=ready,
                         flush_ready=flush_ready)


def write_problem(folder, **settings):
    rubric = {"format": 1, "criteria": [{"name": "Games", "points": "games", "max": 100}]}
    return write(folder, {"problem.json": {"format": 1, "title": "Test", **settings}, "rubric.json": rubric})


def from_manual(language, holding):
    blocks = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.S)
    return next(block for block in blocks if holding in block)


class Bench:
    """Grades a source text, or a built-in agent, against a problem made for the occasion."""

    def __init__(self, tilejudge, folder, **settings):
        self.tilejudge, self.folder, self.settings = tilejudge, folder, settings
        self.problem, self.out = folder / "problem", folder / "out"

    def __call__(self, source, *options, name="main.py", seed=5, **settings):
        write_problem(self.problem, **{**self.settings, **settings})
        if not source.startswith("builtin:"):
            (self.folder / name).write_text(source)
            source = self.folder / name
        options += () if seed is None else ("--seed", seed)
        outcome = self.tilejudge("grade", self.problem, source, "--json", "--out", self.out, *options)
        assert outcome.status == {"AC": 0, "JE": 2}.get(outcome.json["verdict"], 1), outcome
        return outcome.json

    @property
    def log(self):
        return (self.out / "games.txt").read_text()

    @property
    def errors(self):
        return (self.out / "errors.txt").read_text()

    def validate(self, rules):
        return self.tilejudge("validate", "--rules", rules, "--json", self.out / "games.txt").json


@pytest.fixture
def grade(tilejudge, tmp_path):
    return Bench(tilejudge, tmp_path, kind="play", rules="2048", games=5)


def check(result, verdict, *phrases):
    assert result["verdict"] == verdict, result["message"]
    for phrase in phrases:
        assert phrase in result["message"]
    assert verdict == "AC" or result["grade"] == 0


@pytest.mark.parametrize("rules", RULE_SETS)
def test_own_logs_are_valid_and_pass_the_audit(grade, rules):
    result = grade("builtin:heuristic", rules=rules, games=500)
    check(result, "AC")
    # An adversary's choices go unaudited, so a duel's random games are also held to its random twin.
    twin = {"2048-duel": "2048", "2584-duel": "2584-hard", "threes-duel": "threes-hard"}.get(rules, rules)
    for name in {rules, twin}:
        validation = grade.validate(name)
        assert (validation["verdict"], validation["valid_games"], validation["audit"]) == ("valid", 500, [])
        assert validation["audited"] or name == "threes-duel"
        assert validation["mean_score"] == pytest.approx(result["metrics"]["mean_score"])


def test_the_manuals_clients_play_the_same_games(grade):
    result = grade(from_manual("python", "legal"), rules="threes-hard", games=200)
    check(result, "AC")
    assert (result["grade"], result["seed"], result["warnings"]) == (100, "5", [])
    assert grade.validate("threes-hard")["verdict"] == "valid"
    log = grade.log
    assert result["findings"]["moves"] == log.count("#")
    check(grade(from_manual("c", "main"), name="main.c", rules="threes-hard", games=200), "AC")
    assert grade.log == log
    check(grade(client(), "--games", 3, rules="threes-hard", games=200), "AC")
    assert grade.log.splitlines() == log.splitlines()[:3]


def test_a_seed_is_fresh_recorded_and_kept_out_of_the_box(grade):
    spy = client(start="print(sys.argv, dict(os.environ), greeting, os.listdir(), file=sys.stderr)")
    first = grade(spy, seed=None)
    log = grade.log
    assert first["seed"] not in grade.errors and "tilejudge 1 player 2048 4 4" in grade.errors
    assert grade(spy, seed=None)["seed"] != first["seed"] and grade.log != log
    grade(spy, seed=first["seed"])
    assert grade.log == log


def test_batches_and_results_are_as_promised(grade):
    each = """\
assert 1 <= len(lines) <= 64 and len({fields[0] for fields in lines}) == len(lines)
for game, board, hint, legal, *score in lines:
    assert game not in scores and len(board) == 6
    if score:
        assert hint == legal == "-"
        scores[game] = int(score[0])
    else:
        assert hint in "123" and legal in "URDL URD URL UDL RDL UR UD UL RD RL DL".split() + list("URDL")
"""
    end = "print(sorted(map(int, scores)) == list(range(1, 701)), sum(scores.values()), file=sys.stderr)"
    result = grade(client("scores = {}", each, end, ready="ready results"), rules="threes-2x3", games=700)
    check(result, "AC")
    assert grade.errors.split() == ["True", str(round(result["metrics"]["mean_score"] * 700))]


def test_intervals_are_reported(grade):
    result = grade("builtin:greedy", games=400)
    scores = [sum(map(int, re.findall(r"\[(\d+)\]", line))) for line in grade.log.splitlines()]
    margin = 1.966 * statistics.stdev(scores) / 20
    interval = result["findings"]["mean_score_interval"]
    assert [interval["low"], interval["high"]] == pytest.approx(
        [statistics.mean(scores) - margin, statistics.mean(scores) + margin], abs=0.1)
    assert result["findings"]["win_rate_interval"] == {"low": 0, "high": 0.95}
    assert result["summary"].count("95% interval") == 2


def test_untidy_output_is_accepted(grade):
    grade(client())
    log = grade.log
    untidy = client("print('My player, v1.0')", end="print('Goodbye')", ready=" READY \r",
                    send="print(*(f' {a.lower()} \\t\\r\\n' for a in answers), sep='\\n', flush=True)")
    result = grade(untidy)
    check(result, "AC")
    assert grade.log == log and result["warnings"] == []


@pytest.mark.parametrize("end, warning", [("input()", "past the end of its input"),
                                          ("time.sleep(600)", "did not end")])
def test_a_clumsy_exit_is_only_a_warning(grade, end, warning):
    result = grade(client(end=end))
    check(result, "AC")
    assert warning in result["warnings"][0]


def test_a_program_that_is_short_of_a_core_has_time_to_end(grade):
    result = grade(client(end="for _ in range(8): burn(0.02); time.sleep(0.2)"))
    check(result, "AC")
    assert result["warnings"] == []


def test_an_illegal_slide_is_shown_on_its_board(grade):
    result = grade(client(each="answers = ['L'] * len(answers)\nprint('thinking', file=sys.stderr)"))
    check(result, "WA", 'answered "L"', "sliding left changes nothing")
    assert re.search(r"Sent: +\d [0-9A-Z]{16} - [URD]+\n +Received: L\n", result["details"])
    assert "+----" in result["details"] and "thinking" in result["details"]


QUICK = {"idle_seconds": 0.7, "startup_seconds": 10}
FAILURES = {
    "debug print": (client(each="print('score: 0\\033[2J')"), "WA", '"score: 0\\x1B[2J"', "standard error"),
    "extra line": (client(each="answers.append('U')"), "WA", "no answer was due"),
    "answers a result": (client(ready="ready results", each="answers = [fields[3][0] for fields in lines]"),
                         "WA", "finished game"),
    "a stray slide": (client(each="answers[:0] = [s for s in 'URDL' if s not in lines[0][3]][:1]",
                             send="os.write(1, ''.join(a + '\\n' for a in answers).encode())"),
                      "WA", "more lines than the batch"),
    "sent ahead": (client(ready="ready\nU\nU\n"), "WA", "no answer was due"),
    "wrong, then crash": (client(each="print('X', flush=True)\nos.abort()"), "WA", '"X"'),
    "early exit": (client(each="if batch == 3: break"), "WA", "ended with 5 answers"),
    "no protocol": ("print('Hello')", "WA", 'without saying "ready"'),
    "crash": (client(each="if batch == 3: 1 / 0"), "RTE", "ZeroDivisionError"),
    "crash at once": ("import nothing", "RTE", "No module named"),
    "closed output": (client(each="os.close(1)\ntime.sleep(600)"), "WA", "closed its output"),
    "no flush": (client(send="print(*answers, sep='\\n')"), "TLE", "only when its input was closed", "Flush"),
    "no newline": (client(send="print(*answers, sep='\\n', end='', flush=True)"), "TLE", "no newline"),
    "never reads": ("import time\nprint('ready', flush=True)\ntime.sleep(600)", "TLE", "has not read"),
    "endless line": (client(each="while True: os.write(1, b'U' * 4096)"), "OLE", "64 KB"),
    "endless blanks": (client(each="while True: os.write(1, b'\\n' * 4096)"), "OLE", "1 MB"),
    "endless banner": ("while True: print('loading')", "OLE", '"ready"'),
    "network": (client(each="import socket\nsocket.socket()"), "SV", "socket"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_each_failure_is_named(grade, name):
    source, verdict, *phrases = FAILURES[name]
    check(grade(source, limits=QUICK), verdict, *phrases)


@pytest.mark.parametrize("source, verdict, phrase", [
    (client(flush_ready=False), "TLE", "Flush"),
    (client(ready="OK"), "WA", 'wrote "OK", but never'),
    (client(start="burn(600)"), "TLE", "still starting"),
], ids=["no flush", "wrong word", "busy"])
def test_ready_must_come_in_time(grade, source, verdict, phrase):
    check(grade(source, limits={"startup_seconds": 0.7}), verdict, phrase)


def test_limits_hold_while_it_plays(grade):
    check(grade(client(each="burn(0.05)"), limits={"cpu_seconds": 0.4}), "TLE", "CPU", "of 5 games")
    check(grade(client(each="time.sleep(0.1)"), limits={"wall_seconds": 1.5}), "TLE", "waited")
    check(grade(client(send="print(*answers)"), limits={"wall_seconds": 2}), "TLE", "waited", "Flush")
    check(grade(client(each="held = b'x' * (200 << 20)"), limits={"memory_mb": 64}), "MLE")
    check(grade("builtin:expectimax", limits={"cpu_seconds": 0.2}), "TLE", "CPU")


@pytest.mark.slow
def test_a_crawl_is_stopped_after_ten_seconds(grade):
    result = grade(client(each="burn(0.1)"), games=50, limits={"moves_per_second": 10000})
    check(result, "TLE", "under a tenth of the speed limit of 10,000")
    assert 400 < int(re.search(r"That is (\d+) moves a second", result["message"])[1]) <= 500
    assert 10 <= result["findings"]["charged_seconds"] < 11


def test_the_clock_runs_from_ready_to_the_last_answer(grade):
    result = grade(client(start="burn(0.3)", end="burn(0.3)"))
    findings = result["findings"]
    assert findings["startup_seconds"] >= 0.3 and findings["charged_seconds"] < 0.15
    assert result["metrics"]["moves_per_second"] == pytest.approx(
        findings["moves"] / findings["charged_seconds"], rel=0.01)


@pytest.mark.parametrize("work", ["t = threading.Thread(target=burn, args=[0.3]); t.start(); t.join()",
                                  "os.wait() if os.fork() else (burn(0.3), os._exit(0))"],
                         ids=["thread", "process"])
def test_work_on_the_side_is_charged(grade, work):
    result = grade(client(each=f"if batch == 2: {work}"))
    check(result, "AC")
    assert result["findings"]["charged_seconds"] >= 0.28


CORES = len(os.sched_getaffinity(0))
several_cores = pytest.mark.skipif(CORES == 1, reason="with one core there is no other to keep off")
COUNT_CORES = "def cores(): return len(os.sched_getaffinity(0))\nshared = False"


@several_cores
@pytest.mark.parametrize("options", [(), ("--no-sandbox",)])
def test_a_quick_program_shares_the_judges_core_until_it_starts_a_thread(grade, options):
    start = COUNT_CORES + textwrap.dedent(f"""
        def await_all_cores():
            deadline = time.monotonic() + 4
            while cores() < {CORES} and time.monotonic() < deadline:
                time.sleep(0.01)
            print(cores(), file=sys.stderr)""")
    each = textwrap.dedent("""\
        if not shared and cores() == 1:
            shared = threading.Thread(target=await_all_cores)
            shared.start(), shared.join(), await_all_cores()""")
    check(grade(client(start=start, each=each), *options, games=5000), "AC")
    assert grade.errors.split() == [str(CORES)] * 2


@several_cores
def test_the_next_student_has_every_core_again(tilejudge, tmp_path):
    source = client(start=f"{COUNT_CORES}\nassert cores() == {CORES}", each="shared |= cores() == 1",
                    end="print(shared, file=sys.stderr)")
    problem = write_problem(tmp_path / "problem", kind="play", rules="2048", games=5000)
    inbox = write(tmp_path / "inbox", {"a/main.py": source, "b/main.py": source})
    assert tilejudge("grade-all", problem, inbox, "--out", tmp_path / "out", "--jobs", 1).status == 0
    assert [path.read_text() for path in tmp_path.glob("out/*/*/errors.txt")] == ["True\n"] * 2


def test_it_plays_without_a_sandbox_too(grade):
    result = grade(client(), "--no-sandbox")
    check(result, "AC")
    assert not result["official"] and result["metrics"]["moves_per_second"] > 0


def test_a_builtin_plays_as_under_the_play_command(grade, tilejudge, tmp_path):
    check(grade("builtin:random", games=200), "AC")
    tilejudge("play", "2048", "--agent=random", "--games=200", "--seed=5", "--out", tmp_path / "own.txt")
    assert grade.log == (tmp_path / "own.txt").read_text()
    outcome = tilejudge("grade", grade.problem, "builtin:gredy")
    assert outcome.status == 2 and "greedy" in outcome.err
