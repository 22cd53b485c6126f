"""tilejudge train."""
import json
import os
import signal
import subprocess

import pytest
from conftest import PROGRAM

LINES = ["threes-basic", "--network", "lines", "--seed", 1]


@pytest.fixture
def train(tilejudge, tmp_path):
    def run(name, *options, **more):
        outcome = tilejudge("train", *options, "--out", tmp_path / name, "--json", **more)
        assert outcome.status == 0, outcome
        return [json.loads(line) for line in outcome.out.splitlines()], (tmp_path / name).read_bytes()
    return run


@pytest.mark.parametrize("method", ["", "--order forward", "--steps 3", "--lambda 0.5", "--coherence",
                                    "--hint --symmetry on", "--stages 48", "--threads 2"])
def test_each_method_learns_to_beat_greedy(tilejudge, train, tmp_path, method):
    curve, _ = train("w", *LINES, "--games", 5000, *method.split())
    assert [point["trained"] for point in curve] == [1000, 2000, 3000, 4000, 5000]
    assert curve[-1]["mean_score"] > 1.3 * curve[0]["mean_score"]
    means = [tilejudge("play", "threes-basic", "--agent", agent, "--games", 500, "--seed", 2, "--json")
             .json["mean_score"] for agent in ["greedy", f"ntuple:weights={tmp_path}/w"]]
    assert means[1] > 1.5 * means[0]


def test_a_network_searches_and_places(tilejudge, train, tmp_path):
    train("w", "threes-hard", "--network", "lines", "--hint", "--games", 10000, "--seed", 1)
    agent = f"ntuple:weights={tmp_path}/w"

    def mean(*options):
        outcome = tilejudge("play", "threes-duel", "--games", 100, "--seed", 2, "--json", *options)
        return outcome.json["mean_score"]
    alone = mean("--agent", agent)
    assert mean("--agent", f"{agent},depth=2") > 1.3 * alone
    assert mean("--agent", f"{agent},depth=2,search=minimax") > alone
    assert mean("--agent", agent, "--adversary", agent) < alone / 2


@pytest.mark.parametrize("method", ["", "--coherence --lambda 0.5 --stages 48 --hint --order forward"])
def test_a_seed_gives_the_same_bits_resumed_or_not(train, method):
    options = [*LINES, *method.split(), "--games"]
    _, whole = train("whole", *options, 3000)
    assert train("plain", *options, 3000, env={**os.environ, "TILEJUDGE_PORTABLE": "1"})[1] == whole
    assert train("parts", *options, 1000, "--resume")[1] != whole
    assert train("parts", "threes-basic", "--resume", "--games", 3000)[1] == whole


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_to_the_same_bits(train, tmp_path, how):
    command = [PROGRAM, "train", *LINES, "--games", 10**9, "--every", 1000, "--json", "--out", tmp_path / "w",
               "--checkpoint", 0 if how == signal.SIGKILL else 1000]
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        lines = [process.stdout.readline(), process.stdout.readline()]
        process.send_signal(how)
        lines += process.stdout.readlines()
        assert how == signal.SIGKILL or b"--resume" in process.stderr.read()
    games = json.loads(lines[-1])["trained"] + 1000
    curve, resumed = train("w", "threes-basic", "--resume", "--games", games, "--every", 1000)
    assert len(curve) <= 2
    assert resumed == train("whole", *LINES, "--games", games)[1]


def test_the_curve_as_text(tilejudge, tmp_path):
    lines = tilejudge("train", *LINES, "--games", 2000, "--out", tmp_path / "w").out.splitlines()
    assert lines[:2] == ["threes-basic: 8 features, 2.0 MB of weights", "Backward TD(0), rate 0.1, seed 1"]
    assert [line.split()[0] for line in lines[3:]] == ["games", "1000", "2000"]


@pytest.mark.parametrize("arguments, message", [
    ("train 2048 --games 9 --out new", "needs --network"),
    ("train 2048 --network line --games 9 --out new", '"line" is not lines'),
    ("train 2048 --network 0012 --games 9 --out new", "different cells"),
    ("train 2048-2x3 --network 0126 --games 9 --out new", "from 0 to 5"),
    ("train 2048 --network lines --hint --games 9 --out new", "only Threes!"),
    ("train 2048 --network lines --stages 512,256 --games 9 --out new", "rising order"),
    ("train 2584 --network 01234567 --fold 2584 --games 9 --out new", "the limit is 8192 MB"),
    ("train 2048 --network lines --order sideways --games 9 --out new", "unknown --order"),
    ("train 2048 --network lines --games 1000000000 --out no/folder", "cannot write no/folder"),
    ("train threes --network 0123 --resume --games 99 --out w", "a different network"),
    ("train threes --hint --resume --games 99 --out w", "keeps its network"),
    ("train threes --network lines --resume --games 99 --out notes", "not a weights file"),
    ("play 2048 --agent ntuple:weights=w", "for threes on a 4x4 board, not for 2048"),
])
def test_mistakes_are_explained_and_lose_nothing(tilejudge, train, tmp_path, arguments, message):
    train("w", *LINES, "--games", 9)
    (tmp_path / "notes").write_text("mine\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = tilejudge(*arguments.split(), cwd=tmp_path)
    assert outcome.status == 2 and message in outcome.err, outcome
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_forgetting_resume_loses_nothing(train, tmp_path):
    _, first = train("w", *LINES, "--games", 9)
    assert train("w", *LINES, "--games", 10)[1] != first
    train("w", *LINES, "--games", 11)
    assert (tmp_path / "w.old").read_bytes() == first != (tmp_path / "w.old2").read_bytes()
