"""What a student is told of a crash or an illegal move: the output, the game, the line and the replay."""
import re

import pytest
from server import Server, problem_files
from submissions import MAKEFILE, Course, write
from test_referee import client, write_problem

CRASH_IN_5 = "if any(f[0] == '5' and '3' in f[1] for f in lines): raise KeyError(5)"
ILLEGAL_IN_5 = ("answers = [next((d for d in 'URDL' if f[0] == '5' and d not in f[3]), f[3][0])"
                " for f in lines]")
PLAYER = """#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char greeting[256], legal[5];
    fgets(greeting, sizeof greeting, stdin);
    puts("ready");
    fflush(stdout);
    for (int count, game; scanf("%d", &count) == 1; fflush(stdout))
        while (count-- > 0 && scanf("%d %*s %*s %4s", &game, legal) == 2) {
            if (game == 7 && !legal[2])
                *(volatile int *)0 = 1;
            printf("%c\\n", legal[0]);
        }
}
"""


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def play(tilejudge, tmp_path):
    def run(files):
        write_problem(tmp_path / "problem", kind="play", rules="2048", games=8)
        write(tmp_path / "class/s1", files)
        options = ("--seed=1", "--json", "--out=out")
        return tilejudge("grade", "./problem", "class/s1", *options, cwd=tmp_path).json
    return run


def test_the_end_of_standard_output_is_shown(course):
    result = course.grade({"main.py": course.python("print(*range(9999), sep='\\n'); sys.exit(3)")}, "RTE")
    assert "Standard output ends with:\n9979\n" in result["details"] and "\n9998\n" in result["details"]


def test_a_c_crash_has_its_line_and_its_unflushed_output(course):
    source = "void break_it(int);\n" + course.c('printf("loading");\nbreak_it(argc);')
    makefile = MAKEFILE.replace("player game.c", "player -s game.c lib/bug.c")
    bug = "void break_it(int n) {\n    *(volatile int *)0 = n;\n}\n"
    result = course.grade({"game.c": source, "lib/bug.c": bug, "Makefile": makefile}, "RTE")
    assert "SIGSEGV" in result["message"] and result["message"].endswith("The crash is at lib/bug.c:2.")
    assert "called from game.c:7\n" in result["details"] and "ends with:\nloading\n" in result["details"]


def test_an_uncaught_exception_has_the_students_line(course):
    source = course.c("std::array<int, 1> table{};\nargc = table.at(argc);", ["array"])
    assert course.grade({"main.cpp": source}, "RTE")["message"].endswith("The crash is at main.cpp:7.")


def test_the_second_run_never_changes_the_verdict(course):
    makefile = MAKEFILE.replace("cc ", "cc $(if $(wildcard .tilejudge-debug),-DFINE) ")
    result = course.grade({"game.c": course.c("\n#ifndef FINE\n__builtin_trap();\n#endif"),
                           "Makefile": makefile}, "RTE")
    assert result["grade"] == 0 and "The crash is at" not in result["message"]


def test_a_refereed_crash_names_the_game_although_its_batch_was_lost(play):
    message = play({"main.c": PLAYER})["message"]
    assert re.search(r"It happened at game 7, move \d+\. The crash is at main.c:11\.$", message), message


@pytest.mark.parametrize("each, verdict", [(ILLEGAL_IN_5, "WA"), (CRASH_IN_5, "RTE")], ids=["move", "crash"])
def test_every_replay_opens_at_the_refused_move(play, tilejudge, tmp_path, each, verdict):
    files = {"main.py": client(each=each)}
    result = play(files)
    fault = result["findings"]["fault"]
    assert (result["verdict"], fault["game"]) == (verdict, 5)
    assert f"ame 5, move {fault['move']}" in result["message"]
    last = fault["move"] - (verdict == "RTE")
    shown = tilejudge("show", "out/games.txt", "--html", "page.html", cwd=tmp_path).out
    assert f"It opens at game {fault['saved_as']}, move {last}." in shown
    tilejudge("grade-all", "./problem", "class", "--seed=1", "--out=all", cwd=tmp_path)
    page = (tmp_path / "all/students/s1/feedback.html").read_text()
    assert f'"game":{fault["saved_as"]},"move":{last},"games"' in page


def test_the_site_opens_at_the_faulty_game(tmp_path):
    """Game 400 starts only once many are over, so the log has whole games before it."""
    problem = problem_files(games=400)
    with Server(tmp_path, problems={"play": problem}) as server:
        user = server.add_user("s001")
        each = "if any(f[0] == '400' for f in lines): os.abort()"
        judged = user.judged("/courses/default/problems/play", {"main.py": client(each=each)})
        fault = judged["result"]["findings"]["fault"]
        viewer = user.get(f"/submissions/{judged['id']}/replay")["viewer"]
        assert fault["game"] == 400 and fault["saved_as"] > 1
        assert (viewer["game"], viewer["move"]) == (fault["saved_as"], 2)


def test_advice_names_only_options_that_the_command_has(course, tilejudge, tmp_path):
    log = write(tmp_path, {"short.txt": "".join(line[:line.index("#")] + "|x@0\n"
                                                for line in course.games.splitlines()) * 20}) / "short.txt"
    graded = tilejudge("grade", course.problem, "--log", log).out
    assert "the game stops although" in graded and "--partial" not in graded
    assert "--partial" in tilejudge("validate", "--rules", tmp_path / "rules.json", log).out
