"""`training_moves` and `odds`."""
import json
import re

import pytest
from server import Server, problem_files

RUBRIC = {"format": 1, "criteria": [{"name": "Samples", "points": "samples", "max": 100000}]}
# Copies what the judge sends to its error output. `turn` counts the questions of the training.
LEARNER = """import sys
def read():
    line = sys.stdin.readline()
    sys.stderr.write(line)
    return line.split()
input()
print("ready training", flush=True)
turn = 0
while heading := read():
    if heading[0] in ("train", "test"):
        training = heading[0] == "train"
        continue
    for _ in range(int(heading[0])):
        legal = read()[3]
        if legal not in ("-", "cut"):
            turn += training
            print(({answer}) or legal[0], flush=True)
"""
PLAIN = """import sys
input()
print("ready", flush=True)
for count in sys.stdin:
    for _ in range(int(count)):
        game, board, hint, legal = input().split()
        print(legal[0], flush=True)
"""


@pytest.fixture
def grade(tilejudge, tmp_path):
    def run(source=None, answer="None", seed=1, **keys):
        problem = {"format": 1, "title": "T", "kind": "play", "rules": "2048-2x3", "games": 3,
                   "training_moves": 100, **keys}
        (tmp_path / "p").mkdir(exist_ok=True)
        (tmp_path / "p/problem.json").write_text(json.dumps(problem))
        (tmp_path / "p/rubric.json").write_text(json.dumps(RUBRIC))
        (tmp_path / "main.py").write_text(source or LEARNER.format(answer=answer))
        return tilejudge("grade", "p", "main.py", "--seed", seed, "--json", "--out", "out", cwd=tmp_path)
    return run


def training_lines(tmp_path):
    training, _ = (tmp_path / "out/errors.txt").read_text().split("test\n")
    first, *lines = training.splitlines()
    return first, [line.split() for line in lines if " " in line]


def placed_tiles(tmp_path):
    """For each saved game, the move number and the index of each new tile."""
    for game in (tmp_path / "out/games.txt").read_text().splitlines():
        moves = re.findall(r"#.|..", re.sub(r"\[\d+\]", "", game.split("|")[1]))
        yield [(number, int(move[1])) for number, move in enumerate(moves, 1) if move[0] != "#"]


def test_the_budget_is_exact_and_every_step_has_its_reward(grade, tmp_path):
    result = grade().json
    first, lines = training_lines(tmp_path)
    assert first == "train 100" and result["grade"] == 100
    assert sum(line[3] not in ("-", "cut") for line in lines) == 100
    assert [line[3] for line in lines].count("cut") == 1 and lines[-1][3] == "cut"
    for game in {line[0] for line in lines}:
        own = [line for line in lines if line[0] == game]
        assert sum(int(line[5]) for line in own) == int(own[-1][4])
    scores = [int(line[4]) for line in lines if line[3] == "-"]
    curve = result["findings"]["training"]["curve"]
    assert sum(point["games"] for point in curve) == len(scores) > 1
    assert sum(point["games"] * point["mean_score"] for point in curve) == pytest.approx(sum(scores))
    assert "Training used 100 of 100 samples" in result["summary"]


def test_a_long_curve_keeps_every_game(grade, tmp_path):
    curve = grade(training_moves=1500, games=1).json["findings"]["training"]["curve"]
    assert 10 <= len(curve) <= 20
    ending = re.search(r"(\d+) \w+ - cut \d+ \d+\ntest", (tmp_path / "out/errors.txt").read_text())
    assert sum(point["games"] for point in curve) == int(ending[1]) - 1


def test_the_test_games_are_the_same_however_long_the_training(grade, tmp_path):
    games = set()
    for options, samples in [({}, 100), ({"answer": "training and turn > 7 and 'stop'"}, 7),
                             ({"answer": "training and 'STOP'"}, 0), ({"source": PLAIN}, 0)]:
        result = grade(**options).json
        assert (result["verdict"], result["grade"]) == ("AC", samples)
        games.add((tmp_path / "out/games.txt").read_text())
    assert len(games) == 1


@pytest.mark.parametrize("answer, verdict, words", [
    ("turn == 30 and 'X'", "WA", "During training: "), ("turn == 30 and 1 / 0", "RTE", "During training: "),
    ("not training and 'stop'", "WA", "U, R, D or L")])
def test_a_fault_names_its_phase(grade, answer, verdict, words):
    result = grade(answer=answer).json
    assert result["verdict"] == verdict and words in result["message"]
    assert ("During training" in result["message"]) == ("turn" in answer)


def test_the_odds_follow_the_move_and_the_games_replay(grade, tilejudge, tmp_path):
    grade(PLAIN, odds=[{"weights": {"2": 1}}, {"from_move": 8, "weights": {"4": 1}}])
    for tiles in placed_tiles(tmp_path):
        assert len(tiles) > 5 and all(tile == (2 if move >= 8 else 1) for move, tile in tiles)
    assert tilejudge("show", tmp_path / "out/games.txt", "--rules", "2048-2x3").status == 0


def test_the_odds_follow_the_largest_tile(grade, tmp_path):
    grade(odds=[{"weights": {"2": 1}}, {"from_tile": 8, "weights": {"4": 1}}])
    lines, seen = training_lines(tmp_path)[1], set()
    for before, after in zip(lines, lines[1:]):
        if before[0] == after[0]:
            sums = [sum(2 ** int(cell) for cell in line[1] if cell != "0") for line in (before, after)]
            seen.add((max(after[1]) >= "3", sums[1] - sums[0]))
    assert seen == {(False, 2), (True, 4)}


def test_each_seed_draws_its_own_odds_within_the_ranges(grade, tmp_path):
    def share_of_fours(seed):
        grade(PLAIN, seed=seed, games=200, odds=[{"weights": {"2": 1, "4": [0.25, 4]}}])
        tiles = [tile for game in placed_tiles(tmp_path) for _, tile in game]
        return tiles.count(2) / len(tiles)
    shares = [share_of_fours(seed) for seed in (1, 2, 3, 4, 1)]
    assert shares[0] == shares[4] and 0.15 < min(shares) < max(shares) - 0.1 < 0.75


def test_compare_trains_both_programs(grade, tilejudge, tmp_path):
    grade(answer="not training and turn != 100 and 'X'")
    outcome = tilejudge("compare", "p", "main.py", "builtin:random", "--max-games", 40, cwd=tmp_path)
    assert outcome.status == 0, outcome


@pytest.mark.parametrize("keys, words", [
    ({"odds": [{"weights": {"8": 1}}]}, "the tiles that the rules draw"),
    ({"odds": [{"weights": {"2": [0, 1]}}]}, "always be above 0"),
    ({"odds": [{"weights": {"2": [2, 1]}}]}, 'stage 1: "weights": "2": must be a number'),
    ({"odds": [{"from_tile": 6, "weights": {"2": 1}}]}, "no tile 6"),
    ({"odds": [{"from_tile": 8, "weights": {"2": 1}}, {"weights": {"2": 1}}]}, "stage 1 would never be used"),
    ({"odds": [{"weights": {"1": 1}}], "rules": "threes"}, "not from a bag"),
    ({"on_fault": "end-game"}, "cannot go with"),
    ({"call": {"function": "a.b"}}, "needs whole programs"),
    ({"kind": "duel", "rules": "2048-duel"}, "means nothing")])
def test_a_bad_problem_is_refused(grade, keys, words):
    outcome = grade(**keys)
    assert outcome.status == 2 and words in outcome.out.replace('\\"', '"') + outcome.err


def test_the_feedback_page_draws_the_curve(grade, tilejudge, tmp_path):
    points = len(grade().json["findings"]["training"]["curve"])
    (tmp_path / "inbox").mkdir()
    (tmp_path / "main.py").rename(tmp_path / "inbox/s1.py")
    assert tilejudge("grade-all", "p", "inbox", "--out", "class", "--seed", 1, cwd=tmp_path).status == 0
    pages = [page.read_text() for page in (tmp_path / "class").rglob("*.html")]
    assert [page.count("<circle") for page in pages if "Learning curve" in page] == [points]


def test_the_site_trains_replays_and_notices_a_new_budget_or_odds(tmp_path):
    def files(budget, weight):
        odds = [{"weights": {"2": 1, "4": weight}}]
        return problem_files(rules="2048-2x3", training_moves=budget, odds=odds)

    problem = "/courses/default/problems/quick"
    with Server(tmp_path, problems={"quick": files(100, [5, 9])}) as server:
        student, admin = server.add_user("s001"), server.add_user("root", "--admin")
        done = student.judged(problem, {"main.py": LEARNER.format(answer="None")})
        assert done["result"]["findings"]["training"]["samples"] == 100
        assert student.get(f"/submissions/{done['id']}/replay")["validation"]["verdict"] == "valid"
        admin.call("POST", f"{problem}/versions", {"files": admin.upload(files(50, 1))})
        assert admin.checked(problem)["live"]
        regrade = admin.call("POST", f"{problem}/rejudges", {"kind": "regrade"})
        preview = admin.await_state(f"/rejudges/{regrade['id']}", "ready")
        assert preview["needs_rejudge"] == ["training_moves", "odds"]
