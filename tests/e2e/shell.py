"""A client of the course's arena protocol, written apart from the judge. A subclass overrides one step."""
import sys

from student import DIGITS, Program

TWINS = {"2048-duel": "2048", "2584-duel": "2584-hard", "threes-duel": "threes-basic"}


class Game:
    def __init__(self):
        self.board, self.moves, self.way, self.hint, self.bag = [0] * 16, 0, None, None, []


class Shell:
    """Plays both roles at random. It raises if what it is told cannot be."""

    agents = "mine(player) nasty(environment)"

    def __init__(self, rules="2048-duel", login="s001", seed=1):
        self.program = Program(TWINS.get(rules, rules), seed)
        self.copies = 4 if rules == "threes-duel" else 1
        self.login, self.games, self.closed, self.notes = login, {}, [], []

    def draw(self, game):
        if not self.program.threes:
            return self.program.ordinary_tile()
        game.bag = game.bag or self.program.random.sample([1, 2, 3] * self.copies, 3 * self.copies)
        return game.bag.pop()

    def choose(self, game):
        program = self.program
        program.board = game.board
        if game.moves >= program.opening and not game.way:
            return "#" + program.choose_slide()
        cells = program.landing(game.way, None) if game.way else range(16)
        free = [cell for cell in cells if not game.board[cell]]
        move = DIGITS[program.random.choice(free)] + DIGITS[game.hint or self.draw(game)]
        return f"{move}+{self.draw(game)}" if program.threes else move

    def apply(self, game, move):
        game.moves += 1
        if move[0] == "#":
            self.program.board = game.board
            after = self.program.slid(move[1])[0]
            assert after != game.board and not game.way, move
            game.board, game.way = after, move[1]
            return
        cell, tile = int(move[0], 16), int(move[1], 36)
        assert not game.board[cell] and game.hint in (None, min(tile, 4)), move
        game.board[cell], game.way = tile, None
        game.hint = int(move[3]) if self.program.threes else None

    def answer(self, name, game):
        move = self.choose(game)
        self.apply(game, move)
        return [f"{name} {move}"]

    def invited(self, name, tag):
        player, adversary = tag.split(":")
        assert name not in self.games and (player == "mine" or adversary == "nasty")
        self.games[name] = Game()
        return [f"{name} open accept"]

    def take(self, line):
        """The lines to send in reply."""
        name, word, *rest = line.split()
        if line == "@ login":
            return [f"@ login {self.login} {self.agents}"]
        if name in "@%":
            self.notes.append(line)
        elif word == "open":
            return self.invited(name, *rest)
        elif word == "close":
            self.program.board = self.games.pop(name).board
            assert not (rest[0].startswith("score=") and self.program.choose_slide())
            self.closed.append(rest[0])
        elif word == "?":
            return self.answer(name, self.games[name])
        else:
            self.apply(self.games[name], word)
        return []

    def run(self):
        print("A banner\n")
        for line in sys.stdin:
            if line == "@ exit\n":
                break
            for reply in self.take(line.strip()):
                print(reply, flush=True)
        print(f"closed {len(self.closed)}, open {len(self.games)}", file=sys.stderr)
