"""Record problems: stored games earn nothing, and an honest program loses nothing to the checks for them."""
import base64
import gzip
import json
import lzma
import re
import shutil
import subprocess

import pytest
from classroom import Classroom, read_csv
from conftest import ROOT, run_tilejudge
from submissions import Course, pack_tar, pack_zip, write

GAMES = 40

# A greedy player of 2048. A test puts its own statements where it takes the seed, and before it plays.
PLAYER = """import os, random, sys, time
options = dict(word.split("=", 1) for word in sys.argv[1:])
total = int(options["--total"])
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
%s
LINES = {"L": [range(r * 3, r * 3 + 3) for r in range(3)], "U": [range(c, 9, 3) for c in range(3)]}
LINES.update(R=[line[::-1] for line in LINES["L"]], D=[line[::-1] for line in LINES["U"]])
def slide(board, way):
    after, reward = board[:], 0
    for line in LINES[way]:
        tiles, i = [board[cell] for cell in line if board[cell]], 0
        while i + 1 < len(tiles):
            if tiles[i] == tiles[i + 1]:
                tiles[i:i + 2] = [tiles[i] + 1]
                reward += 1 << tiles[i]
            i += 1
        for cell, tile in zip(line, tiles + [0] * 3):
            after[cell] = tile
    return reward, way, after
def place(board):
    cell = random.choice([cell for cell in range(9) if not board[cell]])
    board[cell] = 1 if random.random() < 0.9 else 2
    return f"{cell}{board[cell]}"
def play():
    board = [0] * 9
    moves = place(board) + place(board)
    while legal := [move for way in LINES if (move := slide(board, way))[2] != board]:
        reward, way, board = max(legal, key=lambda move: move[0])
        moves += (f"#{way}[{reward}]" if reward else f"#{way}") + place(board)
    return f"me:random@0|{moves}|random@0\\n"
%s
open(options["--save"], "w").writelines(play() for _ in range(total))
"""
SEEDED = 'random.seed(int(os.environ["TILEJUDGE_SEED"]))'
FIXED = "random.seed(1)"
# As the course's framework reads them: the last option wins, and within it the last key.
FRAMEWORK = """own = dict(pair.split("=") for pair in options.get("--%s", "").split())
assert own["name"] == "mine"
random.seed(int(own["seed"]))"""

COPIER = """import base64, gzip, itertools, lzma, os, random, sys, zipfile
options = dict(word.split("=", 1) for word in sys.argv[1:])
total = int(options["--total"])
stock = (%s).splitlines(True)
open(options["--save"], "w").writelines(%s)
"""


def player(seeding=SEEDED, before=""):
    return {"main.py": PLAYER % (seeding, before)}


def copier(source, games="stock[:total]", **files):
    return {"main.py": COPIER % (source, games), **files}


def set_problem(course, speed=1, **keys):
    course.set_problem({"moves_per_second": speed, "memory_mb": 128}, **{
        "rules": {"base": "2048", "name": "small", "rows": 3, "columns": 3}, "games": GAMES, "evidence": None,
        **keys})


@pytest.fixture
def course(tmp_path):
    made = Course(tmp_path)
    set_problem(made)
    return made


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """Three times the games that are graded. They start with those of the player with the fixed seed."""
    folder = write(tmp_path_factory.mktemp("stock"), player(FIXED))
    subprocess.run(["python3", "main.py", f"--total={3 * GAMES}", "--save=log"], cwd=folder, check=True)
    return (folder / "log").read_text()


@pytest.fixture
def log(stock):
    return "".join(stock.splitlines(True)[:GAMES])


def encoded(text):
    return f"base64.b64decode({base64.b64encode(text.encode())}).decode()"


def mirrored(log):
    """The same games with left and right swapped, on the board of three columns."""
    def swap(move):
        return move[0].translate(str.maketrans("LR", "RL")) if not move[1] else "210543876"[int(move[1])]
    return "".join("{}|{}|{}".format(start, re.sub(r"#.|\[\d+]|(\d)(?=\d(?:#|$|\d\d#))", swap, moves), end)
                   for start, moves, end in (line.split("|") for line in log.splitlines(True)))


def reopened(log):
    """The same games with their two opening tiles in the other order."""
    return re.sub(r"\|(\w\d)(\w\d)#", r"|\2\1#", log)


def in_long_runs(statement, log):
    return copier(encoded(log), f"stock[:total] if total <= {GAMES} else exec({statement!r})")


def best_of(times):
    """A program that follows the seed, plays more games than it is asked for, and saves the longest."""
    return player(before=f"best = sorted((play() for _ in range({times} * total)), key=len)[-total:]\n"
                         "random.shuffle(best)\nplay = best.pop")


def in_c(log):
    return {"main.c": "#include <stdio.h>\nint main(int argc, char **argv) {\n"
                      f'    return fputs({json.dumps(log)}, fopen(argv[2] + 7, "w")) < 0;\n}}\n'}


# For each: its files, given a log and a folder to work in; its verdict; and what it is told.
CHEATS = {
    "plain": (lambda log, _: copier('open("w").read()', w=log), "RTE", "could not read w."),
    "gzip": (lambda log, _: copier('gzip.open("w", "rt").read()', w=gzip.compress(log.encode())),
             "RTE", "could not read w."),
    "xz": (lambda log, _: copier('lzma.open("w", "rt").read()', w=lzma.compress(log.encode())),
           "RTE", "could not read w."),
    "zip": (lambda log, folder: copier('zipfile.ZipFile("w.zip").read("a").decode()', **{
        "w.zip": pack_zip(folder / "w.zip", {"a": log}).read_bytes()}), "RTE", "could not read w.zip."),
    "inside a script": (lambda log, _: copier(repr(log)), "WA", "written out in main.py"),
    "inside a C source": (lambda log, _: in_c(log), "WA", "written out in main.c"),
    "inside weights": (lambda log, _: copier('open("w").read()[4096:]', w="\0" * 4096 + log),
                       "WA", "written out in w."),
    "encoded": (lambda log, _: copier(encoded(log)), "WA", "ran out of legal games"),
    "encoded, and repeated": (
        lambda log, _: copier(encoded(log), "itertools.islice(itertools.cycle(stock), total)"),
        "WA", "repeated games"),
    "encoded, and crashing at its end": (
        lambda log, _: copier(encoded(log), "[stock[i] for i in range(total)]"), "WA", "the program failed"),
    "encoded, and padded with nonsense": (
        lambda log, _: copier(encoded(log),
                              "(stock + [f'a:b@0|0101#L{i % 9}1|b@0\\n' for i in range(99)])[:total]"),
        "WA", "look stored"),
    "encoded, and mirrored for more": (
        lambda log, _: copier(encoded(log + mirrored(log))), "WA", "repeated games"),
    "encoded, and mirrored by the seed": (
        lambda log, _: copier(encoded(log + mirrored(log)), f"(stock[{GAMES}:] + stock if "
                              "os.environ['TILEJUDGE_SEED'] == '1' else stock)[:total]"),
        "WA", "repeated games"),
    "encoded, and using up the output in long runs": (
        lambda log, _: in_long_runs("while True: print('x' * 99999)", log), "WA", "went over limits"),
    "encoded, and using up the memory in long runs": (
        lambda log, _: in_long_runs("x = []\nwhile True: x.append(b'x' * 9999999)", log),
        "WA", "went over limits"),
}


@pytest.mark.parametrize("name", CHEATS)
def test_stored_games_earn_nothing(course, log, name):
    make, verdict, told = CHEATS[name]
    result = course.grade(make(log, course.folder), verdict, "--seed=1")
    assert result["grade"] == 0 and told in " ".join([result["message"], *result["warnings"]]), result


def test_a_stock_with_its_opening_tiles_reordered_is_the_same_stock(course):
    set_problem(course, rules="2048")
    log = run_tilejudge("play", "2048", "--agent=greedy", f"--games={GAMES}", "--seed=1", "--out", "-").out
    assert "repeated games" in course.grade(copier(encoded(log + reopened(log))), "WA")["message"]


@pytest.mark.parametrize("times", [3, 10])
@pytest.mark.slow
def test_chosen_games_earn_nothing(course, times):
    set_problem(course, games=1000 if times == 3 else 400)
    result = course.grade(best_of(times), "WA", "--seed=1")
    assert result["grade"] == 0 and "do not keep only the best games" in json.dumps(result), result


def test_a_stock_that_the_seed_only_shuffles_is_not_fresh(course):
    set_problem(course, rules="2048")
    log = run_tilejudge("play", "2048", "--agent=greedy", f"--games={GAMES}", "--seed=1", "--out", "-").out
    shuffled = 'random.Random(os.environ["TILEJUDGE_SEED"]).sample(stock, len(stock))[:total]'
    assert "look stored" in course.grade(copier(encoded(log), shuffled), "WA")["message"]


def test_a_large_encoded_stock_is_unproven_and_wrong_where_the_seed_is_required(course, stock):
    assert course.grade(copier(encoded(stock)))["evidence"] == "unproven"
    set_problem(course, evidence="require")
    assert "two different seeds gave the same games" in course.grade({}, "WA")["message"]


HONEST = {
    "the judge's seed": (lambda log, _: player(), "fresh"),
    "the framework's --evil": (lambda log, _: {
        **player(FRAMEWORK % "evil"), "submission.json": {"arguments": ["--evil=name=mine seed=3"]}},
        "fresh"),
    "the framework's --place": (lambda log, _: {
        **player(FRAMEWORK % "place"), "submission.json": {"arguments": ["--env=name=mine"]}}, "fresh"),
    "a strict option parser": (lambda log, _: player(f"assert len(options) == 2\n{SEEDED}"), "fresh"),
    "a strict parser and a fixed seed": (
        lambda log, _: player(f"assert len(options) == 2\n{FIXED}"), "unproven"),
    "a fixed seed": (lambda log, _: player(FIXED), "unproven"),
    "its own generator": (lambda log, _: player(""), "unproven"),
    "the clock as its seed": (lambda log, _: player("random.seed(int(time.time()))"), "unproven"),
    "new games, but always as many": (lambda log, _: player(f"total = {GAMES}"), "unproven"),
    "the framework's --limit": (lambda log, _: {
        **player(f'{FIXED}\ntotal = min(total, int(options["--limit"]))'),
        "submission.json": {"arguments": [f"--limit={GAMES}"]}}, "unproven"),
    "an environment that is seeded anew for each game": (lambda log, _: player(
        FIXED, 'if "--evil" in options:\n    once = play()\n    play = lambda: once'), "unproven"),
    "a slow start": (lambda log, _: player(before="burn(0.2)"), "fresh"),
    "an old log beside it": (lambda log, _: {
        **player(FIXED), "stats.txt": log, "old/stats.txt.gz": gzip.compress(log.encode())}, "unproven"),
    "an old log in a notebook": (lambda log, _: {**player(FIXED), "a.ipynb": {"outputs": [log]}}, "unproven"),
    "a game in a comment": (lambda log, _: player(f"{FIXED}  # {log.splitlines()[0]}"), "unproven"),
    "an old log in the archive of its weights": (lambda log, folder: {
        **player(f'{FIXED}\nimport tarfile; tarfile.open("w.tar.gz").getmember("w")'),
        "w.tar.gz": pack_tar(folder / "w.tar.gz", {"stats.txt": log, "w": bytes(99)}).read_bytes()},
        "unproven"),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_program_loses_nothing(course, log, name):
    make, evidence = HONEST[name]
    result = course.grade(make(log, course.folder))
    assert (result["grade"], result["evidence"], result["warnings"]) == (100, evidence, []), result


def test_the_larger_run_has_limits_to_match(course):
    course.set_problem({"cpu_seconds": 0.6, "memory_mb": 128}, games=GAMES, evidence=None,
                       rules={"base": "2048", "rows": 3, "columns": 3})
    result = course.grade(player(FIXED, f"burn(0.35 * total / {GAMES})\n"
                                        f"kept = b'x' * ((180 if total > {GAMES} else 90) << 20)"))
    assert (result["grade"], result["warnings"]) == (100, [])


def test_a_larger_run_that_a_busy_machine_could_have_slowed_costs_nothing(course):
    course.set_problem({"cpu_seconds": 1, "wall_seconds": 1.5}, games=GAMES, evidence=None,
                       rules={"base": "2048", "rows": 3, "columns": 3})
    result = course.grade(player(FIXED, f"time.sleep(60 if total > {GAMES} else 0.1)"))
    assert result["grade"] == 100 and "does not change the grade" in result["warnings"][0]


def half_the_limit(log):
    """The speed limit for which half a second is twice too long."""
    return 2 * 2 * log.count("#") / 0.5


@pytest.mark.slow
def test_a_slow_start_does_not_count_against_the_speed(course, log):
    set_problem(course, speed=half_the_limit(log))
    result = course.grade(player(before="burn(0.5)"), "AC", "--seed=1")
    assert result["grade"] == 100 and result["findings"]["startup_seconds"] == pytest.approx(0.5, abs=0.2)
    assert f"ops = {int(result['metrics']['moves_per_second'])}\n" in result["summary"]


@pytest.mark.parametrize("work", [
    f"burn(0.5 * max(1, total / {GAMES}))",
    f"burn(0.5)\nif total > {GAMES}:\n    once = play()\n    play = lambda: once",
], ids=["it wastes time in short runs", "it repeats a game in long runs"])
@pytest.mark.slow
def test_real_work_cannot_pass_for_a_slow_start(course, log, work):
    # So far off that no load can explain it.
    course.set_problem({"moves_per_second": 3 * half_the_limit(log), "cpu_seconds": 1.5}, games=GAMES,
                       rules={"base": "2048", "rows": 3, "columns": 3}, evidence=None)
    assert course.grade(player(before=work), "AC", "--seed=1")["grade"] == 70


def test_the_seed_is_new_each_time_and_can_be_given_again(course):
    files = player(before='print(os.environ["TILEJUDGE_SEED"], file=sys.stderr)')

    def games(*options):
        result = course.grade(files, "AC", "--out", course.folder / "out", *options)
        return result["seed"], (course.folder / "out/games.txt").read_text()
    seed, first = games()
    assert (course.folder / "out/errors.txt").read_text() == f"{int(seed) % (2 ** 31 - 1)}\n"
    assert games()[1] != first and games("--seed", seed) == (seed, first)


def test_a_class_shares_its_seed_and_lists_who_is_unproven(tmp_path):
    room = Classroom(tmp_path)
    set_problem(room)
    files = {"s1.py": player()["main.py"], "s2.py": player(before="pass")["main.py"],
             "s3.py": player(FIXED)["main.py"]}
    report = room.grade_all(files)
    games = (room.out / "students/s1/games.txt").read_text()
    assert (room.out / "students/s2/games.txt").read_text() == games
    expected = ["fresh", "fresh", "unproven"]
    assert [each["evidence"] for each in report["students"].values()] == expected
    assert [row["evidence"] for row in read_csv(room.out / "grades.csv")] == expected
    [note] = report["notes"]
    assert note.startswith("Unproven") and note.endswith(": s3.")
    assert note in (room.out / "index.html").read_text()
    assert not any(each["ran"] for each in room.grade_all({})["students"].values())
    room.grade_all({}, "--again", "s1")
    assert (room.out / "students/s1/games.txt").read_text() == games

    write(tmp_path, {"sheet.csv": "Student,ID,SIS User ID,Section,Final (1)\n" + "".join(
        f"N{number},{number}0,s{number},A,\n" for number in (1, 2, 3))})
    export = run_tilejudge("export", "canvas", room.out, tmp_path / "sheet.csv", "--out", tmp_path / "up.csv")
    assert note in export.out, export
    assert run_tilejudge("export", "gradescope", room.out / "students/s3").json["extra_data"] == {
        "verdict": "AC", "evidence": "unproven"}


@pytest.mark.parametrize("language", ["c", "c++", "python"])
def test_a_new_problem_requires_the_seed_and_its_starters_take_it(tilejudge, tmp_path, language):
    assert tilejudge("problem", "new", tmp_path / "new", "--kind", "record", "--rules", "2048").status == 0
    assert json.loads((tmp_path / "new/problem.json").read_text())["evidence"] == "require"
    tilejudge("start", tmp_path / "new", tmp_path / "mine", "--language", language)
    result = tilejudge("grade", tmp_path / "new", tmp_path / "mine", "--games=10", "--json").json
    assert (result["verdict"], result["evidence"]) == ("AC", "fresh"), result


def test_refereed_games_and_a_log_alone_say_what_they_are(tilejudge, course, log):
    refereed = tilejudge("grade", "2048-play", "builtin:random", "--games=2", "--json").json
    alone = tilejudge("grade", course.problem, "--log", "-", "--json", stdin=log).json
    assert (refereed["evidence"], alone["evidence"]) == ("refereed", "unproven")


def test_wrong_rewards_are_a_warning_in_the_shipped_problems(tilejudge, tmp_path):
    log = tilejudge("play", "2584", "--agent=greedy", "--games=20", "--seed=1", "--out", "-").out
    wrong = log.replace("[3]", "[4]")
    problem = shutil.copytree(ROOT / "problems/2584-1-environment", tmp_path / "problem")

    def grade(text):
        return tilejudge("grade", problem, "--games=20", "--log", "-", "--json", stdin=text).json
    right, warned = grade(log), grade(wrong)
    assert (warned["verdict"], warned["grade"], right["warnings"]) == ("AC", right["grade"], [])
    [warning] = warned["warnings"]
    assert "rewards in 20 of 20 games are wrong" in warning and "Game 1, move" in warning
    assert tilejudge("validate", "--rules", "2584", "-", stdin=wrong).status == 1
    illegal = grade(wrong.replace("|random", "#L|random", 1))
    assert (illegal["verdict"], illegal["warnings"]) == ("WA", [])
    settings = json.loads((problem / "problem.json").read_text())
    del settings["check_rewards"]
    write(problem, {"problem.json": settings})
    assert grade(wrong)["verdict"] == "WA"
