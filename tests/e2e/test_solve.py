"""tilejudge solve."""
import collections
import json
import struct
import subprocess

import pytest

from conftest import PROGRAM


@pytest.mark.parametrize("options, answers", [([], "reward"), (["--final"], "final")])
def test_the_courses_threes_samples(tilejudge, shared, options, answers):
    questions = (shared / "solver/threes-questions.txt").read_bytes()
    done = tilejudge("solve", "threes-2x3", *options, stdin=questions)
    assert done.out.splitlines() == (shared / f"solver/threes-answers-{answers}.txt").read_text().splitlines()


def test_the_courses_2584_samples(tilejudge, shared):
    ours = tilejudge("solve", "2584-2x3", stdin=(shared / "solver/2584-questions.txt").read_bytes()).out
    theirs = (shared / "solver/2584-answers.txt").read_text()
    pairs = zip(ours.splitlines(), theirs.splitlines(), strict=True)
    different = [(float(a[2:]), b[2:]) for a, b in pairs if a != b]
    # Two of the course's answers were worked out in single precision: each is a float, to all ten digits.
    assert len(different) == 2
    for value, text in different:
        assert abs(value - float(text)) < 0.00025
        assert "%.10g" % struct.unpack("f", struct.pack("f", float(text))) == text


def test_known_threes_values(tilejudge):
    table = {
        "b 0 1 0 0 0 2 +3": [258, 455.97, 1092],
        "a 3 2 1 48 6 0 +2": [75, 198.94, 837],
        "b 1 12 3 1 2 6 +2": [81, 326.66, 1053],
        "a 0 0 3 3 6 12 +1": [0, 310.07, 1050],
        "b 48 3 2 96 12 6 +1": [0, 0, 0],
        "a 96 12 6 0 6 2 +3": [3, 3, 3],
        "b 0 1 0 0 0 3 +1": [-1],
        "b 96 192 12 0 1 3 +3": [-1],
    }
    done = tilejudge("solve", "threes-2x3", stdin="\n".join(table))
    lines = [line.split(" = ") for line in done.out.splitlines()]
    assert {question: [round(float(x), 2) for x in answer.split()] for question, answer in lines} == table


def test_every_right_answer_on_request(tilejudge):
    question = "a 0 0 3 3 6 12 +1"
    assert tilejudge("solve", "threes-2x3", "--all", stdin=question).out == (
        question + " = 216 413.482905 1050 (after R) or 0 310.0660824 1050 (after D)\n")
    answers = tilejudge("solve", "threes-2x3", "--json", "--final", stdin=question).json["answers"]
    assert {answer["last_slides"]: answer["worst"] for answer in answers} == {"R": 258, "D": 42}


def test_counts(tilejudge):
    counts = tilejudge("solve", "2048-2x3", "--count", "--json").json
    assert (counts["states"], counts["afterstates"]) == (85844, 59038)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_questions_as_windows_saves_them(tilejudge, encoding):
    plain = tilejudge("solve", "2048-2x3", stdin="b 1 1 0 0 0 0\na 0 0 0 0 0 0\n").out
    assert plain.endswith("\n= -1\n") and plain.startswith("= 48")
    text = "B  1\t1 0 0 0 0 \r\n\r\na 0 0 0 0 0 0\r\n" * 2000
    assert tilejudge("solve", "2048-2x3", stdin=text.encode(encoding)).out == plain * 2000


@pytest.mark.parametrize("text, answered, cause", [
    ("a 0 0 0 0 0 0\n".encode("utf-16-le"), "", "line 1: there is a NUL byte"),
    ("a 0 0 0 0 0 0\na".encode("utf-16")[:-1], "= -1\n", "line 2: the text is not valid UTF-16LE"),
], ids=["no mark", "cut"])
def test_questions_in_broken_text_are_refused(tilejudge, text, answered, cause):
    done = tilejudge("solve", "2048-2x3", stdin=text)
    assert (done.status, done.out) == (2, answered) and cause in done.err, done


def test_answers_come_one_at_a_time():
    command = [PROGRAM, "solve", "2048-2x3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as solver:
        solver.stdin.write(b"b 0 0 0 0 0 0\n")
        solver.stdin.flush()
        assert solver.stdout.readline() == b"= -1\n"


@pytest.mark.parametrize("line, cause", [
    ("c 1 1 0 0 0 0", 'expected "b" for a state'),
    ("b 1 1 0 0 0", "a whole number for each cell, but found nothing"),
    ("b 1 1 0 0 0 -1", 'found "-1"'),
    ("b 1 1 0 0 0 0 +2", 'expected the end of the line, but found "+2"'),
    ("b" + " " * 100000, "longer than 1024 bytes"),
], ids=range(5))
def test_a_bad_line_is_named(tilejudge, line, cause):
    done = tilejudge("solve", "2048-2x3", stdin=f"b 0 0 0 0 0 0\n\n{line}\nb 0 0 0 0 0 0\n")
    assert (done.status, done.out) == (2, "= -1\n")
    assert "line 3: " in done.err and cause in done.err


@pytest.mark.parametrize("rules, options, cause", [
    ({"base": "2048"}, [], "up to 6 cells, not 16"),
    ({"base": "2048-duel", "rows": 2, "columns": 2}, [], "not an adversary's"),
    ({"base": "2584-2x3"}, ["--final"], "leave out --final"),
    ({"base": "2584-2x3", "tiles": {"bag": {"1": 15, "2": 15, "3": 15}}}, [], "5 million positions"),
])
def test_what_cannot_be_solved_is_refused(tilejudge, tmp_path, rules, options, cause):
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    done = tilejudge("solve", tmp_path / "rules.json", *options)
    assert done.status == 2 and cause in done.err, done


def test_a_seed_fixes_the_questions(tilejudge):
    first, again, other = (tilejudge("solve", "2048-2x3", "--ask", 200, "--seed", n).out for n in (1, 1, 2))
    assert first == again
    assert len(set(first.splitlines()) & set(other.splitlines())) < 10


@pytest.mark.parametrize("rules", [["2584-2x3"], ["threes-2x3"], ["threes-2x3", "--final"]])
def test_no_constant_answer_earns_much(tilejudge, rules):
    questions = tilejudge("solve", rules[0], "--ask", 1000, "--seed", 5).out
    answers = [line.split("=")[1] for line in tilejudge("solve", *rules, stdin=questions).out.splitlines()]
    assert len(answers) == 1000 and max(collections.Counter(answers).values()) == 40
