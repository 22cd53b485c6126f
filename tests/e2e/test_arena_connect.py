"""`arena connect`, and TLS at both ends."""
import socket
import ssl
import subprocess
import sys

import pytest
import test_arena
from conftest import PROGRAM
from test_arena_protocol import write_shell
from test_referee import client, write_problem

open_arena = test_arena.open_arena


def make_certificate(folder, name, host):
    (folder / "template").write_text(f"cn = arena\n{host}\nexpiration_days = 2\nsigning_key\n")
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    for step in (["--generate-privkey", "--key-type=ecdsa", "--outfile", key],
                 ["--generate-self-signed", "--load-privkey", key, "--template", folder / "template",
                  "--outfile", certificate]):
        subprocess.run(["certtool", *step], check=True, capture_output=True)
    return certificate, key


@pytest.fixture
def program(tmp_path):
    return ["--", sys.executable, write_shell(tmp_path / "mine", "2048-duel") / "main.py"]


def test_links_a_program(open_arena, tilejudge, program):
    arena = open_arena()
    outcome = tilejudge("arena", "connect", arena.address, "--login", "s007", "--against", "random",
                        "--matches", 2, *program)
    assert outcome.status == 0 and outcome.out.splitlines()[-1].startswith("done s007 "), outcome
    assert outcome.err == "A banner\nclosed 4, open 0\n"
    assert arena.validate()["valid_games"] == 4


def test_stays_until_the_arena_closes(open_arena, program):
    arena = open_arena()
    command = [PROGRAM, "arena", "connect", arena.address, *program]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as link:
        try:
            assert link.stdout.readline().startswith(b"welcome s001")
            assert arena.join("s002").ask("@ match s001").endswith("in 1 match")
            assert link.poll() is None and arena.stop() == 0
            assert link.wait(240) == 0
        finally:
            link.kill()


def test_one_who_is_practising_stays_for_a_tournament(open_arena, tilejudge):
    arena = open_arena()
    command = [PROGRAM, "arena", "connect", arena.address, "--problem=2048-tournament", "--against=random",
               "--matches=1000", "--submission=builtin:greedy", "--login"]
    with subprocess.Popen([*command, "s001"], stdout=subprocess.PIPE) as one, \
            subprocess.Popen([*command, "s002"], stdout=subprocess.PIPE) as other:
        try:
            assert all(link.stdout.readline().startswith(b"welcome") for link in (one, other))
            asked = tilejudge("arena", "connect", arena.address, "--login=staff", "--send", "@ tournament 20")
            assert asked.status == 0, asked
            for link in one, other:
                assert b"tournament 1 is over" in link.communicate(timeout=240)[0] and link.returncode == 0
        finally:
            one.kill()
            other.kill()
    assert not [game for game in arena.index if game["tournament"] and game["forfeit"]]


def test_takes_requests_from_standard_input(open_arena, tilejudge):
    arena = open_arena()
    command = ["arena", "connect", arena.address]
    outcome = tilejudge(*command, stdin="@ who\r\n\n# open random:greedy",
                        env={"TILEJUDGE_ARENA_LOGIN": "staff"})
    assert outcome.status == 0 and "here greedy" in outcome.out
    assert "done one game of random:greedy" in outcome.out
    assert '"who" is not a request' in tilejudge(*command, "--login", "staff", stdin="who\n").err


@pytest.mark.parametrize("rules", ["2048-duel", "threes-duel"])
def test_stands_in_for_a_submission(open_arena, tilejudge, tmp_path, rules):
    arena = open_arena(rules=rules)
    problem = write_problem(tmp_path / "problem", kind="duel", rules=rules, games=2)
    source = tmp_path / "main.py"
    source.write_text(client(ready="ready results", each="""\
if "adversary" in greeting:
    answers = [line[3][0] + line[4][0] + line[5][-1].strip("-") for line in lines if line[3] != "-"]"""))
    for submission in source, "builtin:greedy", write_shell(tmp_path / "mine", rules):
        outcome = tilejudge("arena", "connect", arena.address, "--login", "s001", "--problem", problem,
                            "--submission", submission, "--against", "random", "--send", "# open s001:s001")
        assert outcome.status == 0, outcome
        arena.until(lambda: arena.log.read_text().count("logged in") == arena.log.read_text().count("left"))
    assert [game["reason"] for game in arena.index] == [None] * 9
    assert arena.validate()["verdict"] == "valid"


def test_failures_are_explained(open_arena, tilejudge, tmp_path, program):
    arena = open_arena()
    (tmp_path / "crash.py").write_text("raise ValueError('no weights')")
    submission = ["--login", "s002", "--submission"]
    for options, phrase in [
            (["--against", "nobody", *program], "the arena refused: nobody called nobody"),
            (["--login", "greedy", *program], "the name of a built-in agent"),
            (["--", "./no-such-program"], "cannot start ./no-such-program"),
            (["--", "true"], "ended with status 0 before it logged in"),
            ([], "give --login"),
            ([*submission, "builtin:greedy", "--problem", "threes-6-tournament"],
             "the arena plays 2048-duel"),
            ([*submission, tmp_path / "crash.py", "--problem", "2048-tournament"], "no weights")]:
        outcome = tilejudge("arena", "connect", arena.address, *options, env={"PATH": "/usr/bin:/bin"})
        assert outcome.status == 2 and phrase in outcome.err, outcome
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        outcome = tilejudge("arena", "connect", "%s:%d" % unheard.getsockname(), *program)
    assert outcome.status == 2 and "Connection refused" in outcome.err


def test_tls(open_arena, tilejudge, tmp_path, program):
    certificate, key = make_certificate(tmp_path, "arena", "ip_address = 127.0.0.1")
    other, other_key = make_certificate(tmp_path, "other", "dns_name = elsewhere.invalid")
    arena = open_arena("--certificate", certificate, "--key", key)
    plain, halfway = arena.connect("plain"), arena.connect("halfway")
    plain.send("@ login plain mine(player)")
    halfway.send("\x16\x03\x01")
    arena.until(lambda: plain.gone)
    assert not plain.shell.notes
    secure = arena.join("s002", context=ssl.create_default_context(cafile=certificate))
    assert secure.ask("@ match random 2").endswith("in 2 matches")

    def link(address, *options):
        return tilejudge("arena", "connect", address, "--against", "random", *options, *program)
    assert link(arena.address, "--trust", certificate).status == 0
    assert arena.validate()["valid_games"] == 6
    assert "NOT trusted" in link(arena.address, "--trust", other).err
    misnamed = open_arena("--certificate", other, "--key", other_key)
    assert "name in the certificate does not match" in link(misnamed.address, "--trust", other).err
    assert "Was the arena given a certificate?" in link(open_arena().address, "--trust", certificate).err
