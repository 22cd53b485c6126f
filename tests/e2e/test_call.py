"""Submissions that are a function: the judge supplies the main program."""
import json
import re
import shutil

import pytest

from test_include import write

JAVA = pytest.mark.skipif(not shutil.which("javac"), reason="Java is not installed")
CALL = {"function": "my_agent.get_action", "arguments": ["board", "score", "hint", "legal"], "moves": "UDLR"}

# Each picks by a sum over all its arguments, so equal games show that all of them arrived as they should.
PROTOCOL_PLAYER = """import sys
threes = "threes" in input()
print("ready scores", flush=True)
for count in sys.stdin:
    for _ in range(int(count)):
        game, board, hint, legal, score = sys.stdin.readline().split()
        tiles = [int(digit, 36) for digit in board]
        faces = [t and (2 ** t if not threes else t if t < 3 else 3 << t - 3) for t in tiles]
        total = int(score) // 3 + "-123+".index(hint) + sum(face * i // 2 for i, face in enumerate(faces))
        moves = [letter for letter in "UDLR" if letter in legal]
        print(moves[total % len(moves)])
    sys.stdout.flush()
"""
PYTHON = """print("loading")
def get_action(board, score, hint, legal):
    print("thinking")
    total = sum(board[i // 4][i % 4] * i // 2 for i in range(16))
    board[0][0] = 5
    return legal.pop((score // 3 + hint + total) % len(legal))
"""
BATCH = """import numpy
def get_action(boards, scores, hints, legal):
    total = scores // 3 + hints + (boards.reshape(-1, 16) * numpy.arange(16) // 2).sum(1)
    return (legal.cumsum(1) > (total % legal.sum(1))[:, None]).argmax(1)
"""
SUM = "long total = score / 3 + hint; for (int i = 0; i < 16; i++) total += board[i / 4][i % 4] * i / 2;"
C = f"""#include <stdio.h>
int dup;
int get_action(const int board[4][4], long score, int hint, const int *legal)
{{ {SUM} int count = 0; while (legal[count] >= 0) count++; puts("thinking"); return legal[total % count]; }}
int main(void) {{ return 1; }}
"""
CPP = f"""#include <iostream>
#include <vector>
struct Loud {{ Loud() {{ std::cout << "ready" << std::endl; }} }} loud;
int get_action(std::vector<std::vector<int>> board, int score, int hint, const std::vector<int> &legal)
{{ {SUM} std::cout << "thinking"; return legal[total % legal.size()]; }}
"""
JAVA_CODE = f"""package course;
public class MyAgent {{ int getAction(int[][] board, long score, int hint, int[] legal)
{{ {SUM} System.out.println("thinking"); return legal[(int) (total % legal.length)]; }} }}
"""


def make_problem(folder, call=CALL, **more):
    keys = {"format": 1, "title": "P", "kind": "play", "rules": "2048", "games": 3, "call": call} | more
    return write(folder / "problems" / ("call" if call else "plain"), {
        "problem.json": json.dumps({key: value for key, value in keys.items() if value}),
        "rubric.json": json.dumps({"format": 1, "criteria": [{"name": "Legal", "points": 10, "max": 10}]}),
        "statement.md": "Play.\n"})


def grade(tilejudge, problem, files, *options):
    work = write(problem.parents[1] / f"work-{problem.name}", files)
    return tilejudge("grade", problem, work, "--seed", 7, "--json", *options).json


def moves_of(tilejudge, problem, files):
    out = problem.parents[1] / f"out-{problem.name}"
    result = grade(tilejudge, problem, files, "--out", out)
    assert result["verdict"] == "AC", result
    games = [line.split("|")[1] for line in (out / "games.txt").read_text().splitlines()]
    assert len(games) == 3
    return [re.sub(r"\(\d+\)", "", game) for game in games]


@pytest.mark.parametrize("rules, name, code, options", [
    ("2048", "my_agent.py", PYTHON, {}),
    ("threes-basic", "agent (1).py", PYTHON, {}),
    ("2048", "my_agent.py", PYTHON, {"numpy": True}),
    ("threes-basic", "my_agent.py", BATCH, {"batch": True}),
    ("threes-basic", "my_agent.c", C, {}),
    ("2048", "my_agent.hpp", CPP, {}),
    pytest.param("threes-basic", "MyAgent.java", JAVA_CODE, {}, marks=JAVA),
], ids=["python", "renamed", "numpy", "batch", "c", "c++", "java"])
@pytest.mark.slow
def test_a_function_plays_the_same_games_as_a_program(tilejudge, tmp_path, rules, name, code, options):
    assert moves_of(tilejudge, make_problem(tmp_path, CALL | options, rules=rules), {name: code}) == \
        moves_of(tilejudge, make_problem(tmp_path, None, rules=rules), {"main.py": PROTOCOL_PLAYER})


PROTOCOL_ADVERSARY = """import sys
input()
print("ready", flush=True)
for count in sys.stdin:
    for _ in range(int(count)):
        game, board, slide, cells, tiles, hints = sys.stdin.readline().split()
        hint = hints[0] if slide != "-" else hints[-1]
        print(cells[("-URDL".index(slide) + int(game)) % len(cells)] + tiles[-(slide != "-")] + hint)
    sys.stdout.flush()
"""
CELL = "cells[(slide + 1 + game) % n]"
LAST = "int n = 0, t = 0; while (cells[n] >= 0) n++; while (tiles[t + 1] >= 0) t++;"


@pytest.mark.parametrize("name, code", [
    ("a.py", "def place(game, slide, cells, tiles, hints):\n"
             "    cell = cells[(slide + 1 + game) % len(cells)]\n"
             "    return cell if slide < 0 else (cell, tiles[-1], hints[0])\n"),
    ("a.c", "int place(int game, int slide, int *cells, int *tiles, int *hints, int *tile, int *hint) {"
            f"{LAST} if (slide >= 0) *tile = tiles[t], *hint = *hints; return {CELL}; }}"),
    ("a.cpp", "int place(int game, int slide, int *cells, int *tiles, int *hints, int &tile, int &hint) {"
              f"{LAST} if (slide >= 0) tile = tiles[t], hint = *hints; return {CELL}; }}"),
    pytest.param("A.java",
                 "class A { static Object place(int game, int slide, int[] cells, int[] tiles, int[] h)"
                 f"{{ int n = cells.length, cell = {CELL}; if (slide < 0) return cell;"
                 "return new int[] {cell, tiles[tiles.length - 1], h[0]}; } }", marks=JAVA),
], ids=["python", "c", "c++", "java"])
@pytest.mark.slow
def test_an_adversary_places_the_same_tiles_as_a_program(tilejudge, tmp_path, name, code):
    keys = {"kind": "adversary", "rules": "threes-duel", "opponents": ["greedy"]}
    call = {"function": "a.place", "arguments": ["game", "last_slide", "legal", "tiles", "hints"]}
    assert moves_of(tilejudge, make_problem(tmp_path, call, **keys), {name: code}) == \
        moves_of(tilejudge, make_problem(tmp_path, None, **keys), {"main.py": PROTOCOL_ADVERSARY})


def test_two_functions_duel_in_a_tournament(tilejudge, tmp_path):
    call = {"function": "a.play", "arguments": ["legal"], "adversary": {"function": "a.place"}}
    problem = make_problem(tmp_path, call, kind="duel", rules="2048-duel", games=2, opponents=["random"])
    code = "def play(legal):\n    return legal[0]\ndef place(board, legal, tiles):\n    return legal[-1]\n"
    assert grade(tilejudge, problem, {"a.py": code})["verdict"] == "AC"
    work = write(tmp_path / "class", {"one/a.py": code, "two/a.py": code.replace("legal[-1]", "None")})
    done = tilejudge("tournament", problem, work, "--out", tmp_path / "out", "--matches", 1)
    assert "returned None, but it must give a cell from 0 to 15" in " ".join(done.out.split()), done


def python_returning(expression):
    code = f"import sys\n\n\ndef get_action(board, score, hint, legal):\n    return {expression}\n"
    return {"my_agent.py": code}


@pytest.mark.parametrize("files, verdict, says", [
    (python_returning("None"), "WA", "returned None, but a move is 0 (up), 1 (down), 2 (left) or 3 (right)."),
    (python_returning("(1, 250.5)"), "WA", "returned (1, 250.5), but"),
    (python_returning("True"), "WA", "returned True, but"),
    (python_returning("-1"), "WA", "returned -1, but"),
    (python_returning("'U\\nU'"), "WA", "returned 'U\\nU', but"),
    (python_returning("2"), "WA", "the function returned 2: "),
    (python_returning("['up', 'D', 'l', 'Right'][legal[0]]"), "AC", ""),
    (python_returning("next(iter([]))"), "RTE", "game 1, move 3"),
    (python_returning("sys.exit()"), "RTE", "game 1, move 3"),
    (python_returning("input()"), "RTE", "EOFError"),
    (python_returning("("), "CE", "SyntaxError"),
    ({"my_agent.py": "def get_action(board):\n    pass\n"}, "RTE", "takes 1 positional argument but 4"),
    ({"my_agent.py": "def getAction():\n    pass\n"}, "CE", "has no function get_action(board, score, hint"),
    ({"a.py": "", "b.py": ""}, "CE", "in a file named my_agent.py. The submission has a.py and b.py."),
    ({"report.txt": "x"}, "CE", "my_agent.cpp, my_agent.c, my_agent.py or MyAgent.java"),
    ({"my_agent.c": "int get_action(int b[4][4], int s, int h, int *l) { return 7; }"}, "WA", "returned 7"),
    ({"my_agent.c": "int get_action(char **b, int s, int h, int *l) { return 0; }"}, "CE", "incompatible"),
    pytest.param({"MyAgent.java": "class MyAgent {}"}, "CE", "getAction(int[][] board, int", marks=JAVA),
])
@pytest.mark.slow
def test_what_a_student_is_told(tilejudge, tmp_path, files, verdict, says):
    result = grade(tilejudge, make_problem(tmp_path), files)
    assert (result["verdict"], says in result["message"]) == (verdict, True), result


@pytest.mark.parametrize("files, place", [
    (python_returning("board[9]"), 'File "my_agent.py", line 5, in get_action'),
    ({"my_agent.py": "\nimport nothing_here\n"}, 'File "my_agent.py", line 2, in <module>'),
    ({"my_agent.c": "int get_action(int b[4][4], int s, int h, int *l)\n{ return *(volatile int *)0; }"},
     "my_agent.c:2"),
    pytest.param({"MyAgent.java": "class MyAgent { static int getAction(int[][] b, int s, int h, int[] l)\n"
                                  "{ return l[9]; } }"}, "MyAgent.getAction(MyAgent.java:2)", marks=JAVA),
])
@pytest.mark.slow
def test_a_crash_shows_only_the_students_frames(tilejudge, tmp_path, files, place):
    result = grade(tilejudge, make_problem(tmp_path), files)
    assert result["verdict"] == "RTE" and place in result["details"], result
    assert not re.search("tilejudge_|Tilejudge|importlib|reflect", result["details"])


def test_an_included_module_adapts_a_class_and_the_driver_cannot_be_replaced(tilejudge, tmp_path):
    problem = make_problem(tmp_path, {"function": {"python": "adapter.move"}, "arguments": ["legal"]})
    write(problem, {"include/python/adapter.py": "from bot import Bot\nmove = Bot().move\n"})
    forged = "raise SystemExit('forged')\n"
    files = {"bot.py": "class Bot:\n    def move(self, legal):\n        return legal[0]\n",
             "adapter.py": forged, "tilejudge_main.py": forged, "tilejudge_call/__init__.py": forged,
             "main.py": forged, "submission.json": '{"run": "python3 main.py", "protocol": "arena"}'}
    assert grade(tilejudge, problem, files)["verdict"] == "AC"


@pytest.mark.parametrize("call, keys, says", [
    ({"function": "get_action"}, {}, '"call": "function": must be FILE.NAME'),
    ({"function": "a.b; c"}, {}, "must be FILE.NAME"),
    ({"function": {"cpp": "a.b"}}, {}, '"cpp"'),
    (CALL | {"arguments": ["bord"]}, {}, 'did you mean "board"'),
    (CALL | {"arguments": ["tiles"]}, {}, "only for an adversary"),
    (CALL | {"moves": "UUDL"}, {}, "each of U, R, D and L once"),
    (CALL, {"languages": ["rust"]}, "a function in none of the problem's"),
    (CALL, {"kind": "record"}, '"call" means nothing'),
    (CALL, {"kind": "duel", "rules": "2048-duel"}, "name its second function"),
])
def test_a_mistake_in_the_call_is_named(tilejudge, tmp_path, call, keys, says):
    done = tilejudge("problem", "check", make_problem(tmp_path, call, **keys), "--files-only")
    assert done.status == 1 and says in done.out + done.err, done


@pytest.mark.parametrize("kind, rules", [("play", "2584"), ("duel", "threes-duel")])
@pytest.mark.slow
def test_a_new_problem_passes_its_check_with_a_starter_in_each_language(tilejudge, tmp_path, kind, rules):
    folder = tmp_path / "new"
    made = tilejudge("problem", "new", folder, "--kind", kind, "--rules", rules, "--call", "my_bot.pick")
    assert made.status == 0, made
    tilejudge("start", folder, tmp_path / "bot", "--language", "java")
    assert "| Java | `MyBot.java` | `int pick(int[][] board," in (tmp_path / "bot/statement.md").read_text()
    report = tilejudge("problem", "check", folder, "--json").json
    assert report["passed"], report["errors"]
    assert [starter["name"] for starter in report["starters"]] == ["c", "c++", "java", "python"]
    scores = {each["result"]["metrics"]["mean_score"] for each in report["starters"] if each["result"]}
    assert len(scores) == 1


def test_only_the_problems_languages_are_looked_at(tilejudge, tmp_path):
    problem = make_problem(tmp_path, languages=["python"])
    result = grade(tilejudge, problem, {"MyAgent.java": JAVA_CODE})
    assert "in a file named my_agent.py. The submission has MyAgent.java." in result["message"]
    assert grade(tilejudge, problem, {"bot.py": PYTHON})["verdict"] == "AC"


def test_the_ordinary_python_starter_forgives_a_print(tilejudge, tmp_path):
    problem = make_problem(tmp_path, None)
    tilejudge("start", problem, tmp_path / "bot", "--language", "python")
    player = tmp_path / "bot/player.py"
    player.write_text(player.read_text().replace("return best\n", "return print('chose', best) or best\n"))
    result = tilejudge("grade", problem, tmp_path / "bot", "--json", "--out", tmp_path / "out").json
    assert result["verdict"] == "AC" and "chose " in (tmp_path / "out/errors.txt").read_text()
