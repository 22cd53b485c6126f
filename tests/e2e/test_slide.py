"""Problems of kind `slide`: the student's own slide function, compared with the engine."""
import json
import shutil

import pytest
from conftest import ROOT
from server import Server, write_files

PROBLEM = ROOT / "problems/2048-slide"
GROUPS = ("moves", "merges", "chains", "boards", "rewards", "game_over")
RIGHT = '''
def slide_line(line):
    tiles, result, reward = [tile for tile in line if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            reward += tile
        result.append(tile)
    return result + [0] * (len(line) - len(result)), reward


def slide(board, direction):
    step, vertical = 1 if direction in "UL" else -1, direction in "UD"
    over = all(a and b and a != b for line in (*board, *zip(*board)) for a, b in zip(line, line[1:]))
    slid = [slide_line(line[::step]) for line in (zip(*board) if vertical else board)]
    lines = [line[::step] for line, _ in slid]
    return list(zip(*lines)) if vertical else lines, sum(reward for _, reward in slid), over
'''
FAR_END = {"in line if tile]": "in line[::-1] if tile]", "return result +": "return result[::-1] +"}


def changed(changes):
    code = RIGHT
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    return code


@pytest.fixture
def grade(tilejudge, tmp_path):
    """By default a trial, which leaves out the lines of large tiles."""
    def run(code, name="slide.py", options=("--games", 200)):
        mine = write_files(tmp_path / "mine", {name: code})
        return tilejudge("grade", PROBLEM, mine, "--json", *options).json
    return run


def wrong_groups(result):
    groups = result["findings"]["groups"]
    return {name for name in GROUPS if groups[name]["right"] < groups[name]["cases"]}


@pytest.mark.parametrize("rules, language", [
    ("2048", "c++"), ("2584", "c"), ("threes", "java"), ("2584-2x3", "java"), ("2584-2x3", "python"),
    ("threes-2x3", "python"), ("2048-2x3", "java"),
])
@pytest.mark.slow
def test_a_new_problem_has_a_solution_in_each_language(tilejudge, tmp_path, rules, language):
    if language == "java" and not shutil.which("javac"):
        pytest.skip("there is no javac")
    problem = tmp_path / "new"
    assert tilejudge("problem", "new", problem, "--kind", "slide", "--rules", rules).status == 0
    solution = {"format": 1, "verdict": "AC", "grade": [100, 100], "starter": language}
    write_files(problem, {"solutions/it/solution.json": json.dumps(solution)})
    done = tilejudge("problem", "check", problem, "--solution", "it")
    assert done.status == 0, done


@pytest.mark.parametrize("changes, groups, points, words", [
    (FAR_END, {"chains", "boards"}, 70,
     ["sliding right, 2 2 2 . gave . . 4 2, not . . 2 4", "Tiles merge from the far end of a line."]),
    ({"reward += tile": "reward += tile // 2"}, {"rewards"}, 85,
     ["sliding right, 2 2 . . gave the reward 2, not 4", "Rewards count a tile from before the merge."]),
    ({'in "UL"': 'in "DL"'}, {"moves", "merges", "chains", "boards"}, 30,
     ["the column 2 . . . (from the top) gave . . . 2, not 2 . . .", "up slides down, down slides up"]),
    ({'direction in "UD"': 'direction in "LR"'}, set(GROUPS) - {"game_over"}, 15,
     ["put a tile into another row", "Directions are swapped"]),
    ({"(*board, *zip(*board))": "board"}, {"game_over"}, 85,
     ["said that a game is over, but sliding up changes its board"]),
    ({"over = all": "over = False and all"}, {"game_over"}, 85, ["no slide changes its board"]),
])
def test_a_mistake_is_named_and_costs_only_its_groups(grade, changes, groups, points, words):
    result = grade(changed(changes), options=("--games", 400, "--seed", 1))
    assert (result["verdict"], wrong_groups(result), result["grade"]) == ("AC", groups, points)
    assert all(part in result["message"] for part in words), result["message"]


def test_every_line_is_tried_and_an_unknown_mistake_is_not_named(grade):
    rare = "    if list(line) in ([512, 8, 4096, 64], [64, 4096, 8, 512]):\n        return [3, 0, 0, 0], 0\n"
    result = grade(changed({"    while tiles:": rare + "    while tiles:"}), options=())
    groups = result["findings"]["groups"]
    assert wrong_groups(result) == {"moves"} and groups["moves"]["cases"] - groups["moves"]["right"] == 2
    assert "4096" in groups["moves"]["smallest"] and result["findings"]["diagnosis"] is None
    lines = sum(groups[name]["cases"] for name in GROUPS[:3])
    with_one_top_tile_at_most = 17 ** 4 - 1 + 4 * 17 ** 3
    assert lines == with_one_top_tile_at_most + 4 * (5 ** 4 - 1) + 18 ** 2 - 2


def test_answers_from_another_seed_do_not_pass(grade, tilejudge):
    def boards(seed):
        code = changed({"    step,": "    print(board)\n    step,",
                        "    return list(zip": "    1 / (next(calls) < 2900)\n    return list(zip",
                        "def slide_line": "calls = iter(range(9999))\ndef slide_line"})
        return grade(code, options=("--games", 200, "--seed", seed))["details"]
    assert boards(1) == boards(1) != boards(2)
    assert "no log to grade" in tilejudge("grade", PROBLEM, "--log", ROOT / "README.md").err


@pytest.mark.parametrize("name, code, verdict, words", [
    ("mine (1).py", changed({"    step,": "    print('0 0 0')\n    step,"}), "AC", ["slides are right"]),
    ("slide.py", "def slide(board, direction):\n    return board\n", "WA",
     ["slide() returned [[2, 0, 0, 0], [0, 0, 0, 0],", "(board, reward, over)"]),
    ("slide.py", "def tilt():\n    pass\n", "WA", ["has no function slide(board, direction)"]),
    ("slide.py", "def slide(:\n", "CE", ["slide.py"]),
    ("slide.py", "def slide(b, d):\n    exit()\n", "WA", ["must return, and not exit"]),
    ("slide.py", "def slide(b, d):\n    return b, 1 // (d != 'U'), False\n", "RTE",
     ["answered 1,248 of", "slide this board up", 'slide.py", line 2, in slide']),
    ("slide.c", "int slide(int *board) { return 0; }\n", "CE", ["slide"]),
    ("slide.c", "int slide(int b[4][4], char d, _Bool *o) { return *(volatile int *)0; }\nint main() {}\n",
     "RTE", ["slide.c:1"]),
])
def test_what_a_student_is_told(grade, name, code, verdict, words):
    result = grade(code, name)
    text = result["message"] + (result["details"] or "")
    assert result["verdict"] == verdict and all(part in text for part in words), text
    assert verdict == "CE" or "tilejudge_" not in text


@pytest.mark.parametrize("folder", ['my "best"', "a\\b"])
def test_a_path_that_the_driver_cannot_quote_is_the_students_to_fix(tilejudge, tmp_path, folder):
    mine = write_files(tmp_path / "mine", {f"{folder}/slide.py": RIGHT, "submission.json": '{"format": 1}'})
    result = tilejudge("grade", PROBLEM, mine, "--json", "--games", 200).json
    assert result["verdict"] == "CE" and f"{folder}/slide.py has a quote, a backslash" in result["message"]


def test_a_class_is_graded_by_group(tilejudge, tmp_path):
    problem = tmp_path / "small"
    tilejudge("problem", "new", problem, "--kind", "slide", "--rules", "2048-2x3")
    folder = write_files(tmp_path / "class", {"ann/slide.py": RIGHT, "bob/slide.py": changed(FAR_END)})
    assert tilejudge("start", problem, folder / "cat", "--language", "c").status == 0
    assert tilejudge("grade-all", problem, folder, "--out", tmp_path / "out").status == 0
    results = [json.loads((tmp_path / f"out/students/{name}/result.json").read_text())
               for name in ("ann", "bob", "cat")]
    assert [(one["verdict"], one["grade"]) for one in results] == [("AC", 100), ("AC", 70), ("WA", 0)]


def test_the_site_grades_it(tmp_path):
    files = {name: (PROBLEM / name).read_text() for name in ("problem.json", "rubric.json", "statement.md")}
    path = "/courses/default/problems/slide"
    with Server(tmp_path, problems={"slide": files}) as server:
        student = server.add_user("ann")
        assert sorted(student.get(path)["starters"]) == ["c", "c++", "java", "python"]
        judged = student.judged(path, {"slide.py": changed(FAR_END)})
        assert judged["grade"] == 70 and "2 2 2 . gave . . 4 2" in judged["result"]["message"]
