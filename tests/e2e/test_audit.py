"""Each of the audit's tests catches its own kind of wrong generator, and honest ones pass."""
import re

import pytest
from student import Program, Skilled, game_line


class TooManyFours(Program):
    def ordinary_tile(self):
        return 2 if self.random.random() < 0.16 else 1


class NaiveShuffle(Program):
    """Sattolo's slip: no tile stays in its place."""

    def full_bag(self):
        bag = [1, 2, 3]
        for i in (2, 1):
            j = self.random.randrange(i)
            bag[i], bag[j] = bag[j], bag[i]
        return bag


class BagOfThree(Program):
    def full_bag(self):
        return self.random.sample([1, 2, 3], 3)


class EveryTenthIsAFour(Program):
    drawn = 0

    def ordinary_tile(self):
        self.drawn += 1
        return 2 if self.drawn % 10 == 0 else 1


class TilesComeInRuns(Program):
    last = 1

    def ordinary_tile(self):
        self.last = self.last if self.random.random() < 0.2 else super().ordinary_tile()
        return self.last


class SeededEachGame(Program):
    """The tiles repeat; the cells and the slides do not."""

    def reset(self):
        super().reset()
        self.random.seed(7)

    def choose_cell(self, free, tile):
        return self.player.choice(free)


class AvoidsTheLastCell(Program):
    def choose_cell(self, free, tile):
        later = self.placed >= self.opening
        return self.random.choice([cell for cell in free if cell != 15 or not later] or free)


class OpensInTheTopRows(Program):
    def open(self):
        for _ in range(self.opening):
            self.place(range(12))


class FavoursTheFirstFree(Program):
    def choose_cell(self, free, tile):
        forced = self.placed >= self.opening and self.random.random() < 0.1
        return free[0] if forced else self.random.choice(free)


class OpensOnTheFirstFree(Program):
    def choose_cell(self, free, tile):
        forced = self.placed < self.opening and self.random.random() < 0.3
        return free[0] if forced else self.random.choice(free)


class CellsDrift(Program):
    """Uniform taken one at a time, but each is near the one before."""
    place_in_list = 0

    def choose_cell(self, free, tile):
        self.place_in_list = (self.place_in_list + self.random.random() / 3) % 1
        return free[int(self.place_in_list * len(free))]


class OneNumberForTileAndCell(Program):
    def ordinary_tile(self):
        self.number = self.random.random()
        return 2 if self.number < 0.1 else 1

    def choose_cell(self, free, tile):
        return free[int(self.number * len(free))]


class Helps(Program):
    wanted = True

    def choose_cell(self, free, tile):
        def helps(cell):
            return any(self.merged(self.board[other], tile) for other in range(16)
                       if abs(other // 4 - cell // 4) + abs(other % 4 - cell % 4) == 1)
        chosen = self.random.random() < 0.3 and [cell for cell in free if helps(cell) == self.wanted]
        return self.random.choice(chosen or free)


class Hinders(Helps):
    wanted = False


class NeverABonus(Skilled):
    def bonus_comes(self):
        return False


class SmallBonuses(Skilled):
    def bonus_comes(self):
        return self.random.randrange(5) == 0

    def bonus_tile(self):
        return 4


def audit(tilejudge, rules, log, *options):
    done = tilejudge("validate", "--json", "--rules", rules, *options, "-", stdin=log)
    findings = {finding["test"]: finding for finding in done.json["audit"]}
    assert (done.status, done.json["verdict"]) == ((1, "suspect") if findings else (0, "valid")), done
    assert all(0 < finding["p"] <= 1e-6 for finding in findings.values())
    return findings


@pytest.mark.parametrize("program, rules, games, test, words", [
    (TooManyFours, "2048", 40, "tile", "where 10.0% is expected"),
    (NaiveShuffle, "threes-basic", 10, "bag", "check the shuffle"),
    (BagOfThree, "threes-hard", 20, "bag", "left in the bag"),
    (EveryTenthIsAFour, "2048", 10, "tile-sequence", "can be guessed"),
    (TilesComeInRuns, "2584-hard", 30, "tile-sequence", "can be guessed"),
    (SeededEachGame, "threes-basic", 5, "repeated-stream", "the same tiles"),
    (AvoidsTheLastCell, "2048", 10, "cell", "cell F (row 4, column 4)"),
    (OpensInTheTopRows, "threes-basic", 50, "opening-cell", "(row 4,"),
    (FavoursTheFirstFree, "2048", 30, "rank", "first free cell"),
    (OpensOnTheFirstFree, "threes-basic", 30, "opening-rank", "first free cell"),
    (CellsDrift, "2048", 10, "cell-sequence", "depend on the previous one"),
    (OneNumberForTileAndCell, "2048", 20, "cell-sequence", "depend on the tile"),
    (Helps, "2048", 20, "help", "can merge with"),
    (Hinders, "2048", 20, "help", "can merge with"),
    (NeverABonus, "threes-hard", 15, "bonus-rate", "4.8% is expected"),
    (SmallBonuses, "threes", 15, "bonus-tile", "the bonus tile was a 6"),
])
@pytest.mark.slow
def test_a_wrong_generator_is_caught(tilejudge, program, rules, games, test, words):
    findings = audit(tilejudge, rules, program(rules).log(games))
    assert words in findings.get(test, {}).get("message", ""), findings


def played(tilejudge, tmp_path, rules, agent, games):
    """The lines of a built-in agent's log, with the best game first."""
    log = tmp_path / "played.txt"
    done = tilejudge("play", rules, "--agent", agent, "--games", str(games), "--seed=1", "--out", log)
    assert done.status == 0
    return sorted(log.read_text().splitlines(keepends=True),
                  key=lambda line: -sum(map(int, re.findall(r"\[(\d+)\]", line))))


@pytest.mark.parametrize("rules, agent, words", [
    ("2048", "greedy", "among each game's first"), ("2584-hard", "greedy", "among each game's first"),
    ("threes-basic", "heuristic", "with "), ("threes-hard", "heuristic", "with ")])
@pytest.mark.slow
def test_the_best_third_of_the_games_is_caught(tilejudge, tmp_path, rules, agent, words):
    lines = played(tilejudge, tmp_path, rules, agent, 3000)
    assert not audit(tilejudge, rules, "".join(lines))
    message = audit(tilejudge, rules, "".join(lines[:1000]))["survival"]["message"]
    assert words in message and "do not keep only the best games" in message


@pytest.mark.parametrize("rules", ["2048", "threes-basic"])
@pytest.mark.slow
def test_games_cut_before_their_end_are_not_accused(tilejudge, tmp_path, rules):
    lines = played(tilejudge, tmp_path, rules, "heuristic" if rules != "2048" else "greedy", 2000)
    log = "".join(re.sub(r"(#[^#|]*){3}\|", "|", line) for line in lines)
    assert tilejudge("validate", "--json", "--rules", rules, "-", stdin=log).json["verdict"] == "invalid"
    assert not audit(tilejudge, rules, log, "--partial")


def test_one_repeated_game_is_caught(tilejudge):
    lines = Program("2048").log(20).splitlines(keepends=True)
    findings = audit(tilejudge, "2048", "".join(lines + [lines[6]]))
    assert list(findings) == ["repeated-game"]
    assert "game 21, which repeats game 7" in findings["repeated-game"]["message"]


def test_tiny_boards_may_repeat(tilejudge, tmp_path):
    rules, log = tmp_path / "rules.json", tmp_path / "log.txt"
    rules.write_text('{"game": "threes", "rows": 2, "columns": 2, "opening": 1}')
    assert tilejudge("play", rules, "--agent=random", "--games=20000", "--seed=1", "--out", log).status == 0
    games = [line.split("|")[1] for line in log.read_text().splitlines()]
    assert len(games) - len(set(games)) > 1000
    assert not audit(tilejudge, rules, log.read_text())


@pytest.mark.parametrize("program, rules, games", [
    (Program, "2048", 1), (Program, "2048", 40), (Program, "2584", 10), (Program, "2584-hard", 30),
    (Program, "threes-basic", 100), (Skilled, "threes-hard", 10), (Skilled, "threes", 10)])
@pytest.mark.slow
def test_an_honest_program_passes_and_its_rules_are_detected(tilejudge, program, rules, games):
    done = tilejudge("validate", "--json", "-", stdin=program(rules).log(games))
    assert (done.json["verdict"], done.json["audited"], done.json["rules"]) == ("valid", True, rules)


def test_an_adversary_may_choose_cells_but_not_tiles(tilejudge):
    log = FavoursTheFirstFree("2048").log(30)
    assert not audit(tilejudge, "2048-duel", log)
    assert tilejudge("validate", "--json", "-", stdin=log).json["verdict"] == "suspect"
    assert "tile" in audit(tilejudge, "2048-duel", TooManyFours("2048").log(40))
    assert not audit(tilejudge, "threes-duel", BagOfThree("threes-hard").log(20))


def test_no_audit_and_faults_turn_it_off(tilejudge):
    log = AvoidsTheLastCell("2048").log(10)
    assert not audit(tilejudge, "2048", log, "--no-audit")
    result = tilejudge("validate", "--json", "-", stdin=log + game_line(["01", "01"])).json
    assert (result["verdict"], result["audited"], result["audit"]) == ("invalid", False, [])
