"""The arena's server: games, the clock, logins, tournaments, and clients that misbehave."""
import random
import resource
import signal
import time

import pytest
from arena import Arena
from shell import Shell


@pytest.fixture
def open_arena(tmp_path):
    arenas = []

    def start(*options, **settings):
        arenas.append(Arena(tmp_path, *options, **settings))
        return arenas[-1]
    yield start
    for arena in arenas:
        arena.close()


class Silent(Shell):
    def answer(self, name, game):
        return []


class Watcher(Shell):
    agents = ""


def answering(move):
    return type("Wrong", (Shell,), {"answer": lambda self, name, game: [f"{name} {move}"]})


def dropping(moves):
    class Dropper(Shell):
        def answer(self, name, game):
            return [None] if game.moves > moves else super().answer(name, game)
    return Dropper


@pytest.mark.parametrize("rules", ["2048-duel", "2584-duel", "threes-duel"])
def test_free_games_are_played_scored_and_saved(open_arena, rules):
    arena = open_arena("--agent", "random", "--agent", "deep=greedy:depth=1", rules=rules)
    first, _ = arena.join("s001"), arena.join("s002")
    done = first.ask("@ match s002 5")
    scores = {game["game"]: game["score"] for game in arena.index}
    points = sum((scores[n] > scores[n + 1]) + (scores[n] == scores[n + 1]) / 2 for n in range(1, 11, 2))
    assert done == f"% done s001 {points:g}, s002 {5 - points:g}, in 5 matches"
    assert first.ask("@ match deep").endswith("in 1 match")
    assert first.ask("# open mine:nasty") == "% done one game of s001:s001"
    assert first.ask("# open @random:$s001") == "% done one game of random:s001"
    report, index = arena.validate(), arena.index
    assert (report["verdict"], report["valid_games"]) == ("valid", 14)
    assert report["mean_score"] == pytest.approx(sum(game["score"] for game in index) / 14, abs=0.06)
    lines = (arena.folder / "games.txt").read_text().splitlines()
    assert all(lines[game["line"] - 1].startswith(f"{game['player']}:{game['adversary']}@") for game in index)
    assert sorted(first.shell.closed) == sorted(f"score={game['score']}" for game in index)


@pytest.mark.slow
def test_two_hundred_clients_some_of_whom_drop(open_arena):
    arena = open_arena()
    droppers = set(random.Random(1).sample(range(200), 30))
    clients = [arena.connect(f"s{n:03}", dropping(n % 20 + 4) if n in droppers else Shell)
               for n in range(200)]
    arena.until(lambda: all(client.heard("% welcome") for client in clients))
    for n, client in enumerate(clients):
        client.send(f"@ match s{(n + 1) % 200:03}")
    arena.until(lambda: all(client.gone or client.heard("% done", "% refused") for client in clients))
    assert arena.stop() == 0
    names = {f"s{n:03}" for n in droppers}
    finished = [game for game in arena.index if game["file"] == "games.txt"]
    forfeited = [game for game in arena.index if game["forfeit"]]
    assert len(finished) == 2 * sum(not {n, (n + 1) % 200} & droppers for n in range(200))
    assert len(finished) + len(forfeited) == len(arena.index)
    assert {game[game["forfeit"]] for game in forfeited} <= names and len(forfeited) >= 30
    report = arena.validate()
    assert (report["verdict"], report["valid_games"]) == ("valid", len(finished))
    assert arena.validate("unfinished.txt", "--partial")["verdict"] == "valid"


@pytest.mark.parametrize("request_, phrase", [
    ("@ match", "@ match NAME"), ("@ match nobody", "nobody called nobody"),
    ("@ match random 0", "from 1 to 1000"),
    ("@ match \x1b[2J", '"\\x1B[2J" cannot be a name'), ("@ mach random", 'did you mean "match"'),
    ("# open s001", "@PLAYER:@ADVERSARY"), ("@ tournament", "needs two clients"),
    ("@ tournament knock-out", "swiss"),
    ("@ match half", "half has no adversary")])
def test_a_bad_request_is_refused_and_costs_nothing(open_arena, request_, phrase):
    arena = open_arena("--agent", "random")
    client = arena.join("s001")
    arena.join("half", type("Half", (Shell,), {"agents": "mine(player)"}))
    answer = client.ask(request_)
    assert answer.startswith("% refused") and phrase in answer
    assert client.ask("@ who") == "% done 3 can play"


@pytest.mark.parametrize("move, phrase", [("#Q", "a slide is due"), ("open accept", "a slide is due")])
def test_a_wrong_move_forfeits_that_game_only(open_arena, move, phrase):
    arena = open_arena()
    client = arena.join("s001", answering(move))
    client.ask("# open @s001:@random")
    client.ask("# open @random:@s001")
    assert [game["forfeit"] for game in arena.index] == ["player", "adversary"]
    assert phrase in arena.index[0]["reason"] and phrase in client.heard("% game 1")[0]


def test_an_illegal_move_is_explained(open_arena):
    arena = open_arena()
    arena.join("s001", answering("51")).ask("# open @random:@s001")
    assert arena.index[0]["reason"].startswith('move 2 is "51": ') and arena.index[0]["moves"] == 1


def test_a_free_game_may_be_rejected(open_arena):
    arena = open_arena()
    arena.join("s002", Busy)
    assert arena.join("s001").ask("@ match s002 50") == "% refused s002 did not accept a game"
    assert not any(game["forfeit"] or game["file"] for game in arena.index)


def test_picked_tiles_are_caught(open_arena):
    arena = open_arena()
    client = arena.join("s001", type("Fours", (Shell,), {"draw": lambda self, game: 2}))
    client.send("# open @greedy:@s001")
    assert "tiles do not follow the odds" in client.wait_for("@ error")
    arena.until(lambda: arena.index)
    assert arena.index[0]["forfeit"] == "adversary"


def test_a_silent_client_runs_out_of_time_and_is_sent_away(open_arena):
    arena = open_arena(reserve=0.2)
    client = arena.join("s001", Silent)
    client.send("@ match random 2")
    arena.until(lambda: len(arena.index) == 4)
    assert all(game[game["forfeit"]] == "s001" for game in arena.index)
    assert "its time ran out" in arena.index[0]["reason"]
    assert "time ran out in 3 games in a row" in client.wait_for("@ error")


def test_each_move_earns_time(open_arena):
    class Steady(Shell):
        def answer(self, name, game):
            time.sleep(0.1 if 4 < game.moves < 50 else 0)
            return super().answer(name, game)
    for speed, forfeit in (0.01, None), (1000, "player"):
        arena = open_arena("--speed", speed, reserve=1.5)
        arena.join("s001", Steady).ask("# open @s001:@random")
        assert arena.index[0]["forfeit"] == forfeit


def test_unruly_clients_harm_only_themselves(open_arena):
    arena = open_arena()
    honest, flooder, rambler, stalled = map(arena.join, ["s001", "flooder", "rambler", "stalled"])
    stalled.shell.answer = lambda name, game: []
    arena.connect("mute").shell.take = lambda line: []
    stalled.send(*["@ match s001 100"] * 9)
    assert "8 requests" in stalled.wait_for("% refused")
    honest.send("@ match random 2")
    flooder.send(*["#1 #U", "\0\xff", ""] * 20000)
    rambler.send("x" * 100000)
    assert "too many lines" in flooder.wait_for("@ error")
    assert "over 4096 bytes" in rambler.wait_for("@ error")
    assert honest.wait_for("% done").endswith("in 2 matches")
    assert arena.validate()["valid_games"] == 4 and len(arena.index) == 4


class Busy(Shell):
    def invited(self, name, tag):
        return [super().invited(name, tag)[0].replace("accept", "reject")]


def test_games_that_an_opponent_drops_cost_a_client_nothing(open_arena):
    class Tardy(Shell):
        held = None

        def invited(self, name, tag):
            self.held = (self.held or []) + super().invited(name, tag)
            return []
    arena = open_arena()
    victim, fickle = arena.join("s001", Tardy), arena.join("fickle", Busy)
    for _ in range(8):
        fickle.ask("@ match s001 4")
    fickle.send("@ match s001 4")
    fickle.ask("@ who")
    victim.ask("@ who")
    assert len(victim.shell.held) == 64
    victim.send(*victim.shell.held)
    fickle.wait_for("% refused", count=9)
    victim.shell.invited = super(Tardy, victim.shell).invited
    while len(victim.shell.closed) < 2500:
        assert "did not accept" in fickle.ask("@ match s001 4")
    assert victim.ask("@ who").startswith("% done")


def test_a_connection_must_log_in(open_arena):
    arena = open_arena("--login-seconds", 0.2)
    mute = arena.connect("mute")
    mute.shell.take = lambda line: mute.shell.notes.append(line) or []
    assert "no login came within 0.2 s" in mute.wait_for("@ error")


def test_a_full_arena_turns_out_only_those_who_have_not_logged_in(open_arena):
    arena = open_arena(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (34, 34)))
    first, mute = arena.join("s001"), arena.connect("mute")
    mute.shell.take = lambda line: []
    arena.join("s002")
    arena.until(lambda: mute.gone)
    assert "the arena is full" in arena.connect("s003").wait_for("@ error")
    assert first.ask("@ match s002").endswith("in 1 match")


def test_open_logins(open_arena):
    arena = open_arena()
    arena.join("s001")
    for login, phrase in ("s001", "is taken"), ("greedy", "built-in"), ("a:b", "cannot be a name"):
        assert phrase in arena.connect(login).wait_for("@ error")


@pytest.mark.skipif(signal.getsignal(signal.SIGHUP) == signal.SIG_IGN, reason="hang-ups are ignored here")
def test_closing_the_terminal_closes_the_arena_in_order(open_arena):
    arena = open_arena()
    client = arena.join("s001")
    arena.process.send_signal(signal.SIGHUP)
    assert client.wait_for("@ exit") and arena.process.wait(240) == 0


def test_accounts(open_arena, tilejudge, tmp_path):
    path = tmp_path / "accounts.json"
    student = tilejudge("arena", "account", "s001", "--accounts", path).out.strip()
    arena = open_arena("--accounts", path)
    tilejudge("arena", "account", "staff", "--admin", "--accounts", path)
    staff = tilejudge("arena", "account", "staff", "--accounts", path).out.strip()  # a new password
    assert student.split("|")[1] not in path.read_text()
    for login in "s001", "s001|wrong", "s002|" + student.split("|")[1]:
        assert "the account or the password is wrong" in arena.connect(login).wait_for("@ error")
    earlier, later = arena.join(student), arena.join(student)
    assert "logged in again" in earlier.wait_for("@ error")
    assert "only an admin" in later.ask("@ tournament")
    assert "only an admin" in later.ask("# open random:greedy")
    assert arena.join(staff, Watcher).ask("# open random:greedy") == "% done one game of random:greedy"
    path.write_text('{"format": 2}')
    arena.join(student)
    assert "The accounts stay as they were" in arena.log.read_text()
    assert tilejudge("arena", "account", "s003", "--accounts", path).status == 2


@pytest.mark.parametrize("system", ["round-robin", "swiss"])
def test_a_tournament(open_arena, system):
    arena = open_arena()
    clients = [arena.join(f"s00{n}", answering("??") if n == 2 else Shell) for n in range(5)]
    assert arena.join("staff", Watcher).ask(f"@ tournament {system} 2") == "% done tournament 1"
    report, index = arena.standings(), arena.index
    assert report["complete"] and len(index) == 40 and all(game["tournament"] for game in index)
    rows = report["standings"]
    assert (rows[-1]["name"], rows[-1]["losses"], rows[-1]["forfeits"]) == ("s002", 8, 16)
    assert sum(row["points"] for row in rows) == 20 + 10 * (system == "swiss")
    assert all(row["elo_low"] < row["elo"] < row["elo_high"] for row in rows)
    clients[0].wait_for("% Rank")
    assert clients[0].ask("@ match s001").startswith("% done")


def test_a_client_that_holds_one_game_is_offered_the_others_later(open_arena):
    class Single(Shell):
        def invited(self, name, tag):
            return [name + " open reject"] if self.games else super().invited(name, tag)
    arena = open_arena()
    clients = [arena.join(f"s00{n}", Single if n else Shell) for n in range(4)]
    assert clients[1].ask("@ match random 2").endswith("in 2 matches")
    assert clients[0].ask("@ tournament 1") == "% done tournament 1"
    assert len(arena.index) == arena.validate()["valid_games"] == 16


def test_a_tournament_waits_for_an_entrant_to_come_back(open_arena):
    arena = open_arena()
    dropper = arena.join("s000", dropping(0))
    others = [arena.join(f"s00{n}") for n in range(1, 7)]
    others[0].send("@ tournament 1")
    arena.until(lambda: dropper.gone and sum(not game["forfeit"] for game in arena.index) == 30)
    assert "is being played" in arena.join("staff", Watcher).ask("@ tournament")
    arena.join("s000")
    others[0].wait_for("% done")
    rows = arena.standings()["standings"]
    assert {row["name"]: row["forfeits"] for row in rows if row["forfeits"]} == {"s000": 8}


def test_a_tournament_ends_without_those_who_stay_away(open_arena):
    arena = open_arena(reserve=0.5)
    staff = arena.join("staff", Watcher)
    for n in range(7):
        arena.join(f"s00{n}", dropping(0))
    assert staff.ask("@ tournament 1") == "% done tournament 1"
    assert len(arena.index) == 42 and "it was not connected" in {game["reason"] for game in arena.index}


def test_closing_saves_the_open_games_and_the_standings(open_arena):
    class Pausing(Shell):
        def answer(self, name, game):
            self.notes += ["paused"] * (game.moves > 9)
            return [] if game.moves > 9 else super().answer(name, game)
    arena = open_arena()
    first, _ = arena.join("s001", Pausing), arena.join("s002")
    first.send("@ tournament 1")
    first.wait_for("paused", count=2)
    assert arena.stop() == 0 and first.heard("@ exit")
    assert [game["reason"] for game in arena.index] == ["the arena closed"] * 2
    assert arena.validate("unfinished.txt", "--partial")["valid_games"] == 2
    assert not arena.standings()["complete"]


def test_a_game_that_cannot_be_saved_closes_the_arena(open_arena):
    arena = open_arena(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    client = arena.join("s001")
    client.send("@ match random 100")
    assert "the arena has failed" in client.wait_for("@ error")
    assert arena.stop() == 2 and "cannot save a game in" in arena.log.read_text()
    assert arena.validate()["verdict"] == "valid"


def test_saved_games_stop_at_the_disk_limit_and_none_is_lost(open_arena, tilejudge, tmp_path):
    earlier = tmp_path / "games/2020-01-01-1/games.txt"
    earlier.parent.mkdir(parents=True)
    earlier.write_bytes(b"\n" * (2**20 - 20000))
    (tmp_path / "games/weights.bin").write_bytes(bytes(2**21))  # not a saved game, so it does not count
    arena = open_arena("--disk-mb", 1)
    client = arena.join("s001")
    client.send("@ match random 1000")
    assert "no room to save more games" in client.wait_for("@ error")
    arena.until(lambda: arena.process.poll() is not None)
    log = arena.log.read_text()
    assert arena.process.returncode == 2 and "No new game starts" in log and "the limit of 1 MB" in log

    index = arena.index
    assert sorted(client.shell.closed) == sorted(f"score={game['score']}" for game in index)
    assert sorted(game["game"] for game in index) == list(range(1, len(index) + 1))
    assert arena.validate()["valid_games"] == len(index) and earlier.stat().st_size == 2**20 - 20000
    sizes = [len(game) + len(entry) for game, entry in zip(
        *((arena.folder / name).read_bytes().splitlines(True) for name in ("games.txt", "index.jsonl")))]
    assert sum(sizes[:-8]) < 20000 <= sum(sizes), "only the 8 open games may pass the limit"

    runs = set((tmp_path / "games").iterdir())
    again = tilejudge("arena", "--listen", "127.0.0.1:0", "--data", tmp_path / "games", "--disk-mb", 1)
    assert again.status == 2 and "raise --disk-mb" in again.err
    assert set((tmp_path / "games").iterdir()) == runs
    assert open_arena("--disk-mb", 2).join("s001").ask("@ match random").endswith("in 1 match")


def test_the_disk_limit_has_a_default(open_arena, tilejudge, tmp_path):
    earlier = tmp_path / "games/2020-01-01-1/games.txt"
    earlier.parent.mkdir(parents=True)
    with earlier.open("wb") as sparse:
        sparse.truncate(20480 << 20)
    refused = tilejudge("arena", "--listen", "127.0.0.1:0", "--data", tmp_path / "games", timeout=20)
    earlier.unlink()
    assert refused.status == 2 and "the limit of 20480 MB" in refused.err


@pytest.mark.parametrize("options, phrase", [
    (["--rules", "2048"], "have no adversary"), (["--listen", "2048"], "HOST:PORT"),
    (["--agent", "greedy", "--agent", "greedy:depth=2"], "two agents are called greedy"),
    (["--certificate", "missing.pem"], "cannot read missing.pem"),
    (["--key", "key.pem"], "needs --certificate"),
    (["--accounts", "missing.json"], "missing.json")])
def test_bad_settings(tilejudge, tmp_path, options, phrase):
    outcome = tilejudge("arena", "--listen", "127.0.0.1:0", *options, cwd=tmp_path)
    assert outcome.status == 2 and phrase in outcome.err
    assert not list(tmp_path.iterdir())
