"""The other learners of `train`, and the agent mcts."""
import os
import tarfile

import pytest
import release
from conftest import ROOT


def mean_score(tilejudge, rules, agent, games, *options):
    return tilejudge("play", rules, "--agent", agent, "--games", games, "--seed", 2, "--json",
                     *options).json["mean_score"]


@pytest.mark.parametrize("name", release.NETWORKS)
def test_the_afterstate_learner_writes_the_bytes_of_the_first_release(tilejudge, tmp_path, name):
    with tarfile.open(ROOT / "tests/release/0.1.0/stored.tar.xz") as archive:
        stored = archive.extractfile(f"weights/{name}.bin").read()
        (tmp_path / "rules.json").write_bytes(archive.extractfile("rules.json").read())
    tilejudge("train", *release.NETWORKS[name], "--games", 1000, "--seed", 3, "--out", "w", cwd=tmp_path)
    assert (tmp_path / "w").read_bytes() == stored


@pytest.mark.parametrize("learner", ["state", "q"])
@pytest.mark.parametrize("method", ["", "--hint --order forward --lambda 0.5 --coherence --symmetry on"])
@pytest.mark.slow
def test_a_learner_beats_random_play_and_resumes_to_the_same_bits(tilejudge, tmp_path, learner, method):
    options = ["threes-basic", "--network", "lines", "--learner", learner, "--seed", 1, *method.split()]
    tilejudge("train", *options, "--games", 2000, "--out", tmp_path / "whole")
    tilejudge("train", *options, "--games", 1000, "--out", tmp_path / "parts",
              env={**os.environ, "TILEJUDGE_PORTABLE": "1"})
    tilejudge("train", "threes-basic", "--resume", "--games", 2000, "--out", tmp_path / "parts")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "parts").read_bytes()
    learned = mean_score(tilejudge, "threes-basic", f"ntuple:weights={tmp_path}/whole", 500)
    assert learned > 1.8 * mean_score(tilejudge, "threes-basic", "random", 500)


def test_weights_are_used_only_for_what_they_rate(tilejudge, tmp_path):
    train = ["train", "2048", "--out", tmp_path / "w", "--games"]
    assert "Backward Q(0)" in tilejudge(*train, 10, "--network", "lines", "--learner", "q").out
    agent = f"ntuple:weights={tmp_path}/w"
    for outcome in (tilejudge(*train, 20, "--resume", "--learner", "state"),
                    tilejudge("play", "2048", "--agent", agent + ",depth=2"),
                    tilejudge("play", "2048-duel", "--agent", "greedy", "--adversary", agent)):
        assert outcome.status == 2 and "was trained with --learner q" in outcome.err
    assert tilejudge(*train, 20, "--resume", "--network", "lines").status == 0


def test_more_simulations_play_better_and_threads_change_nothing(tilejudge):
    few, many = (mean_score(tilejudge, "threes", f"mcts:simulations={count}", 10) for count in (4, 60))
    assert many > 1.5 * few
    assert mean_score(tilejudge, "threes", "mcts:simulations=4", 10, "--threads", 2) == few
    assert "from 1 to 1000000" in tilejudge("play", "2048", "--agent", "mcts:simulations=0").err
