"""Grading problems of kind "solve"."""
import json

import pytest

from conftest import ROOT


@pytest.fixture(scope="module")
def exam(tilejudge, tmp_path_factory):
    """Grades Python code on Threes! 2x2. It has the right lines, by question, in GAIN and FINAL."""
    folder = tmp_path_factory.mktemp("solve")
    rules = {"base": "threes-2x3", "columns": 2}
    (folder / "rules.json").write_text(json.dumps(rules))
    (folder / "rubric.json").write_text((ROOT / "problems/threes-3-solver/rubric.json").read_text())
    questions = tilejudge("solve", folder / "rules.json", "--ask", 100, "--seed", 7).out
    head = "import sys\nfrom time import process_time as clock\n"
    for name, options in ("GAIN", []), ("FINAL", ["--final"]):
        lines = tilejudge("solve", folder / "rules.json", *options, stdin=questions).out.splitlines()
        head += f"{name} = {dict(zip(questions.splitlines(keepends=True), lines))}\n"
    head += "def burn(seconds):\n end = clock() + seconds\n while clock() < end: pass\n"

    def grade(code, *options, **limits):
        (folder / "problem.json").write_text(json.dumps(
            {"format": 1, "title": "t", "kind": "solve", "rules": rules, "questions": 100, "limits": limits}))
        (folder / "main.py").write_text(head + code)
        done = tilejudge("grade", folder, folder / "main.py", "--seed", 7, *(options or ["--json"]))
        return done if options else done.json
    return grade


@pytest.mark.parametrize("code, values", [
    ("for q in sys.stdin: print(GAIN[q], flush=True)", "to-gain"),
    ("print('\\r\\n'.join(FINAL[q] for q in sys.stdin.readlines()), end='')", "final"),
    ("print('== solver --a=b ==', 'x' * 99999)\nfor q in sys.stdin: print('ok\\n=', GAIN[q].split('=')[1])",
     "to-gain"),
])
def test_right_answers_in_any_style(exam, code, values):
    result = exam(code)
    assert (result["grade"], result["findings"]["values"], result["warnings"]) == (100, values, [])


def test_a_wrong_answer_is_shown_beside_the_right_one(exam):
    code = "for i, q in enumerate(sys.stdin): print(GAIN[q] if i != 4 else q[:-1] + ' = \\033[31m1 2 3')"
    result = exam(code)
    (wrong,) = result["findings"]["wrong"]
    assert (result["grade"], wrong["number"], wrong["cause"]) == (99, 5, "form")
    text = exam(code, "--games", 100).out
    (row,) = [line for line in text.splitlines() if wrong["question"] in line]
    assert "1 2 3" in row and row.endswith(wrong["right"]) and "\033" not in text


def test_the_two_reckonings_cannot_be_mixed(exam):
    result = exam("for i, q in enumerate(sys.stdin): print((FINAL if i < 70 else GAIN)[q])")
    assert result["findings"]["values"] == "final" and 70 <= result["grade"] < 80
    assert list(result["findings"]["causes"]) == ["mixed"]


def test_a_question_passed_over_costs_only_itself(exam):
    result = exam("for q in sys.stdin:\n if not GAIN[q].endswith('-1'): print(GAIN[q])")
    assert (result["grade"], result["findings"]["causes"]) == (96, {"missing": 4})


@pytest.mark.parametrize("code, surplus", [
    ("print('= 2x3 solver')\nfor q in sys.stdin: print('=', GAIN[q].split('=')[1])", 0),
    ("print('= 198.5')\nprint('b 0 0 0 0 +1 = 1 2 3')\nfor q in sys.stdin: print(GAIN[q])", 2),
    ("for i, q in enumerate(sys.stdin): print(*[GAIN[q]] * (2 if i == 4 else 1), sep='\\n')", 1),
    ("for q in sorted(sys.stdin): print(GAIN[q])", 0),
], ids=["title", "strays", "doubled", "reordered"])
def test_a_stray_line_spoils_nothing(exam, code, surplus):
    result = exam(code)
    assert result["grade"] == 100 and result["findings"]["answered"] == 100
    assert [int(warning.split()[0]) for warning in result["warnings"]] == [surplus] * bool(surplus)


def test_there_is_no_second_guess(exam):
    result = exam("for q in sys.stdin: print(q[:-1], '= 0.5 0.5 0.5\\n' + GAIN[q])")
    assert result["grade"] < 15


@pytest.mark.parametrize("wrong", ["nan nan nan", "not found", ""])
def test_a_wrong_first_answer_is_no_title(exam, wrong):
    result = exam(f"for i, q in enumerate(sys.stdin): print('=', GAIN[q].split('=')[1] if i else {wrong!r})")
    assert result["grade"] == 99


def test_extra_answers_earn_nothing(exam):
    result = exam("for q in sys.stdin: print('= -1\\n' + GAIN[q].split(' +')[1][1:])")
    assert result["grade"] < 15 and "100 answers came after" in result["warnings"][0]


@pytest.mark.parametrize("code, verdict, message", [
    ("", "WA", "answered no question"),
    ("for q in sys.stdin: print('= 0.5')", "WA", "None of"),
    ("while True: print(GAIN[input() + '\\n'])", "RTE", "exit with status 0 when its input ends"),
    ("print(GAIN[sys.stdin.readline()], flush=True)\nburn(30)", "TLE", "answered 1 of the 100"),
    ("for i in range(10000): print('x' * 1000)", "OLE", "more than 1 MB"),
])
@pytest.mark.slow
def test_failures_earn_nothing(exam, code, verdict, message):
    result = exam(code, cpu_seconds=1, wall_seconds=60, output_mb=1)
    assert (result["verdict"], result["grade"]) == (verdict, 0) and message in result["message"]


def test_time_for_the_tree_is_not_charged_to_the_questions(exam):
    result = exam("burn(0.5)\nfor q in sys.stdin: print(GAIN[q], flush=True)")
    assert result["grade"] == 100 and result["metrics"]["tree_seconds"] > 0.4


def test_placeholders_do_not_stop_the_clock(exam):
    result = exam("asked = sys.stdin.readlines()\nprint('= 0\\n' * 100, flush=True)\nburn(0.5)\n"
                  "for q in asked: print(GAIN[q])")
    assert result["grade"] == 70 and result["metrics"]["ms_per_question"] > 1


def test_a_title_does_not_start_the_clock(exam):
    result = exam("print('= Solver', flush=True)\nburn(0.5)\nfor q in sys.stdin: print(GAIN[q])")
    assert result["grade"] == 100 and result["metrics"]["tree_seconds"] > 0.4


def test_slow_answers_cost_30_percent(exam):
    result = exam("for q in sys.stdin:\n burn(0.01)\n print(GAIN[q], flush=True)")
    assert result["grade"] == 70 and result["metrics"]["ms_per_question"] > 1


def test_a_precomputed_table_is_too_large(tilejudge, tmp_path):
    (tmp_path / "main.py").write_text("open('table.bin')")
    (tmp_path / "table.bin").write_bytes(bytes(300_000))
    result = tilejudge("grade", "threes-3-solver", tmp_path, "--json").json
    assert result["verdict"] == "CE" and "table.bin" in result["message"]
