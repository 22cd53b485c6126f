"""`grade` on record problems: verdicts, the rubric and what is kept."""
import json
import re

import pytest
from conftest import ROOT
from submissions import Course, write


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_a_real_log_earns_what_the_course_gave_it(tilejudge, shared):
    result = tilejudge("grade", "2584-1-environment", "--log", shared / "logs/2584-valid.txt", "--json").json
    assert (result["verdict"], result["grade"], result["official"]) == ("AC", 89, False)
    assert [line["points"] for line in result["criteria"]] == [85, 3, 1]
    assert result["penalties"] == [] and "moves_per_second" not in result["metrics"]
    assert result["unmeasured_penalties"][0]["name"] == "Too slow"


@pytest.mark.parametrize("log, formula, grade", [
    ("threes-hinted-random.txt", "round(60 + 40 / (1 + exp(-0.0065 * (mean_score - 560))), 1)", 65.9),
    ("threes-hinted-trained.txt", "round((win_rate / 10) ^ 2, 1)", 76.0),
])
def test_the_rubrics_of_2022_give_the_course_grades(tilejudge, shared, course, log, formula, grade):
    path = shared / "logs" / log
    course.set_problem(rules="threes-basic", games=tilejudge("validate", path, "--json").json["games"])
    rubric = {"format": 1, "criteria": [{"name": "All", "points": formula, "max": 100}]}
    write(course.problem, {"rubric.json": rubric})
    assert tilejudge("grade", course.problem, "--log", path, "--json").json["grade"] == grade


FAILURES = {
    "spin": ("for (volatile int i = 0;;) i++;", "TLE", "CPU time.*endless loop.*10 games a CPU second"),
    "sleep": ("sleep(100);", "TLE", "asleep or waiting"),
    "memory": ("for (int i = 0; i < 400; i++) memset(hoard = malloc(1 << 20), 1, 1 << 20);",
               "MLE", "32 MB of memory"),
    "flood": ('for (int i = 0; i < 1e6; i++) puts("a debugging line");', "OLE", "debugging output"),
    "fill": ('for (int i = 0; i < 1e6; i++) fputs("a debugging line", log);', "OLE", "1 MB"),
    "crash": ("*(volatile int *)0 = 1;", "RTE", "SIGSEGV.*pointer"),
    "status": ("return 3;", "RTE", "status 3"),
    "syntax": ("int x = ;", "CE", r"first error: main\.c:\d+:\d+: error"),
    "socket": ("socket(AF_INET, SOCK_STREAM, 0);", "SV", "socket.*no network"),
    "no log": ('remove(strchr(argv[argc - 1], \'=\') + 1);', "WA", "without writing a log.*--save"),
    "empty log": ("return 0;", "WA", "empty"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_each_failure_has_its_verdict_and_advice(course, name):
    statements, verdict, advice = FAILURES[name]
    course.set_problem({"cpu_seconds": 0.3, "wall_seconds": 1 if name == "sleep" else 60,
                        "memory_mb": 32, "output_mb": 1})
    source = "void *volatile hoard;\n" + course.c(statements, ["stdlib.h", "unistd.h", "sys/socket.h"])
    result = course.grade({"main.c": source}, verdict)
    assert re.search(advice, result["message"]) and result["grade"] == 0, result


def test_a_crash_shows_the_end_of_standard_error_without_control_codes(course):
    statements = r'for (int i = 1; i < 100; i++) fprintf(stderr, "\033[31m\astep %d\n", i); abort();'
    done = course.run({"main.c": course.c(statements, ["stdlib.h"])})
    assert "SIGABRT" in done.out and "\nstep 99\n" in done.out and "step 9\n" not in done.out, done
    assert "\033" not in done.out and "\a" not in done.out


def test_a_crash_behind_a_script_still_names_its_signal(course):
    files = {"main.c": course.c("*(volatile int *)0 = 1;"), "run.sh": './program "$@"\nexit $?\n',
             "submission.json": {"run": "run.sh"}}
    assert "SIGSEGV" in course.grade(files, "RTE")["message"]


def test_python_errors_are_shown(course):
    result = course.grade({"main.py": "1 / 0"}, "RTE")
    assert "ZeroDivisionError: division by zero" in result["message"] and "line 1" in result["details"]
    assert "'absent'). Submit that module" in course.grade({"main.py": "import absent"}, "RTE")["message"]
    assert "no keyboard input" in course.grade({"main.py": "input()"}, "RTE")["message"]
    result = course.grade({"main.py": "import board", "board.py": "print 'old'"}, "CE")
    assert "SyntaxError" in result["message"] and "board.py" in result["details"]


def test_time_out_says_what_speed_would_have_done(course):
    course.set_problem({"cpu_seconds": 0.25}, games=1000)
    moves = course.games.count("#") * 2 + 3 * 2
    source = course.c().replace("return fclose(log);", "fclose(log); for (;;);")
    message = course.grade({"main.c": source}, "TLE")["message"]
    speed = re.search(r"about ([\d,]+) moves a second would have been enough", message)
    assert int(speed[1].replace(",", "")) == pytest.approx(moves / 3 * 1000 / 0.25, abs=1)


def test_a_slow_or_late_program_takes_its_penalty(course):
    course.set_problem({"moves_per_second": {"native": 1e12, "python": 1}})
    result = course.grade({"main.c": course.c()})
    assert result["grade"] == 70
    assert result["penalties"] == [{"name": "Too slow", "points": 30, "percent": 30}]
    metrics = result["metrics"]
    assert metrics["moves_per_second"] * metrics["cpu_seconds"] == pytest.approx(
        result["findings"]["validation"]["moves"])
    late = {"format": 1, "criteria": [{"name": "All", "points": 100, "max": 100}],
            "penalties": [{"name": "Late", "when": "days_late > 0", "percent": "10 * ceil(days_late)"}]}
    write(course.problem, {"rubric.json": late})
    assert course.grade({}, "AC", "--days-late=1.5")["grade"] == 80


def test_the_wrong_number_of_games_is_wrong(course):
    course.set_problem(games=4)
    assert "3 games, and must hold exactly 4" in course.grade({"main.py": course.python()}, "WA")["message"]
    assert not course.grade({}, "AC", "--games=3")["official"]


def test_a_broken_rule_is_named(course):
    course.games = course.games.replace("|", "|#L", 1)
    assert "Game 1, move 1" in course.grade({"main.py": course.python()}, "WA")["message"]


def test_a_compressed_log_is_not_expanded(course, tilejudge):
    source = course.python("from gzip import open").replace('"w"', '"wt"')
    assert "plain text" in course.grade({"main.py": source}, "WA")["message"]
    for ending in ("", "1 / 0"):
        folder = write(course.folder / "packer", {"main.py": source + ending})
        assert tilejudge("grade", course.problem, folder, "--out", course.folder / "kept").status == 1
        assert not (course.folder / "kept/games.txt").exists()


@pytest.mark.parametrize("size", [1, 10000])
def test_a_log_that_was_handed_in_neither_passes_nor_gets_in_the_way(course, size):
    old = {"tilejudge-games.txt": course.games * size, "stats.txt": course.games}
    assert "without writing a log" in course.grade({**old, "main.py": "pass"}, "WA")["message"]
    course.grade({"main.py": course.python()})


@pytest.mark.parametrize("policy, verdict, warned", [({}, "WA", 0), ({"audit": "warn"}, "AC", 1),
                                                     ({"audit": "off"}, "AC", 0)])
def test_a_suspect_log_is_wrong_unless_the_problem_says_otherwise(tilejudge, course, policy, verdict, warned):
    course.set_problem(rules="2048", games=50, **policy)
    one = course.folder / "one.txt"
    tilejudge("play", "2048", "--agent=random", "--games=1", "--seed=1", "--out", one)
    result = tilejudge("grade", course.problem, "--log", "-", "--json", stdin=one.read_text() * 50).json
    assert (result["verdict"], len(result["warnings"])) == (verdict, warned), result
    assert ("not as random" in result["message"]) == (verdict == "WA")


def test_out_keeps_the_result_and_what_led_to_it(tilejudge, course):
    out = course.folder / "new" / "out"
    source = '#warning careful\n' + course.c('fputs("thinking", stderr);')
    result = course.grade({"main.c": source}, "AC", "--out", out)
    assert json.loads((out / "result.json").read_text()) == result
    assert (out / "games.txt").read_text() == course.games
    assert "careful" in (out / "build.txt").read_text() and (out / "errors.txt").read_text() == "thinking"
    course.grade({"main.c": "no C"}, "CE", "--out", out)
    assert sorted(path.name for path in out.iterdir()) == [".checksums.json", "build.txt", "result.json"]


def test_out_removes_nothing_of_the_users(course):
    out = write(course.folder / "mine", {"games.txt": "precious"})
    assert course.run({"main.c": "no C"}, "--out", out).status == 2
    assert (out / "games.txt").read_text() == "precious"


def test_every_result_names_its_sandbox_and_none_is_marked(course):
    secret = write(course.folder, {"secret.txt": "x"}) / "secret.txt"
    files = {"main.py": course.python(f"open({str(secret)!r})")}
    boxed = course.grade(files, "RTE")
    assert boxed["tier"] in ("namespaces", "landlock") and boxed["backend"] and boxed["official"]
    bare = course.grade(files, "AC", "--no-sandbox")
    assert (bare["tier"], bare["official"]) == ("none", False) and "no sandbox" in bare["unofficial"][0]


def test_the_build_is_in_a_box_too(course):
    secret = write(course.folder, {"secret.h": "password"}) / "secret.h"
    assert "password" not in str(course.grade({"main.c": f'#include "{secret}"\n' + course.c()}, "CE"))
    course.set_problem({"build_seconds": 0.3})
    endless = {"Makefile": "all:\n\twhile :; do :; done\n"}
    assert "should only compile" in course.grade(endless, "CE")["message"]


def test_a_faulty_rubric_is_no_students_zero(course):
    rubric = {"format": 1, "criteria": [{"name": "Odd", "points": "log2(-games)", "max": 1}]}
    write(course.problem, {"rubric.json": rubric})
    result = course.grade({"main.py": course.python()}, "JE")
    assert result["grade"] is None and '"Odd" gives no number' in result["message"]


@pytest.mark.parametrize("arguments, cause", [
    (["2048-enviroment", "."], 'did you mean "2048-environment"'),
    (["2048-environment", "nowhere"], "nowhere: No such file"),
    (["./", "2048-environment"], 'the problem comes first: write "2048-environment ./"'),
    (["./", "bot"], "./ is not a problem: it has no problem.json"),
    ([ROOT / "problems", "bot"], f"a folder of them: name one, such as {ROOT}/problems/2048-"),
    ([ROOT / "problems/2048-play/problem.json", "bot"], "name the folder that has its problem.json"),
    (["2048-play", "greedy"], "write builtin:greedy"),
    (["2048-play", ".", "--html"], 'unknown option "--html"; the choices are --help, --log'),
    (["2048-environment"], "give a SUBMISSION"),
    (["2048-environment", "--log", "-"], "empty"),
    (["2048-environment", "builtin:random"], "takes a program"),
])
def test_what_cannot_be_judged_is_exit_2(tilejudge, tmp_path, arguments, cause):
    done = tilejudge("grade", *arguments, "--json", cwd=tmp_path)
    assert (done.status, done.out) == (2, "") and cause in done.err, done


@pytest.mark.parametrize("main, code, beside, verdict", [
    ("main.py", "import board", "board.py", "RTE"), ("main.py", "open('w.bin')", "w.bin", "RTE"),
    ("main.c", '#include "board.h"\nint main(void) {}', "board.h", "CE")])
def test_a_lone_file_is_told_what_it_left_behind(course, tilejudge, tmp_path, main, code, beside, verdict):
    bot = write(tmp_path / "bot", {main: code, "other.py": ""})
    assert not tilejudge("grade", course.problem, bot / main, "--json").json["warnings"]
    result = tilejudge("grade", course.problem, write(bot, {beside: ""}) / main, "--json").json
    assert result["verdict"] == verdict and result["warnings"] == [
        f"Only {main} was handed in, without the {beside} beside it. Give the folder, {bot}/, instead."]


def test_a_notebook_is_told_how_to_become_a_program(course):
    assert "Export it as a Python script" in course.grade({"bot.ipynb": "{}", "w.bin": ""}, "CE")["message"]


@pytest.mark.parametrize("command, says", [
    ("grade", "grade needs PROBLEM\n"),
    ("start", "start needs PROBLEM and DIR\n"),
    ("start 2048-play", "start needs DIR\n"),
    ("run", "run needs COMMAND\n"),
    ("export canvas out", "export canvas needs CSV\n"),
    ("compare a", "compare needs B\n"),
    ("compare 2048-play .", "after the problem, give two"),
    ("start bot 2048-play", "the problem comes first"),
    ("grade-all . 2048-play --out x", "the problem comes first"),
])
def test_missing_and_misplaced_operands_are_named(tilejudge, tmp_path, command, says):
    done = tilejudge(*command.split(), cwd=tmp_path)
    assert done.status == 2 and says in done.err, done
