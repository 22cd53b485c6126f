"""The environments, afterstates and recording."""
import copy
import gc
import json
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import tilejudge

RANDOM = ["2048", "2584", "2584-hard", "threes-basic", "threes-hard", "threes", "2048-2x3", "2584-2x3",
          "threes-2x3"]
CUSTOM = {"name": "small", "base": "2048", "rows": 3, "columns": 3, "tiles": {"odds": {"2": 0.8, "4": 0.2}}}
every_rule_set = pytest.mark.parametrize("rules", [*RANDOM, CUSTOM], ids=[*RANDOM, "custom"])


def make(rules, count=None, **options):
    name, options = (rules, options) if isinstance(rules, str) else ("custom", {"rules": rules, **options})
    name = f"tilejudge/{name}-v0"
    return gymnasium.make_vec(name, count, **options) if count else gymnasium.make(name, **options)


def trace(env, seed, steps=300):
    results = [env.reset(seed=seed)]
    for step in range(steps):
        results.append(env.step(step % 4))
        if results[-1][2]:
            results.append(env.reset())
    return tuple(results)


def test_each_rule_set_with_random_tiles_is_registered():
    assert {spec.name for spec in gymnasium.registry.values() if spec.namespace == "tilejudge"} == {
        *RANDOM, "custom"}


@every_rule_set
def test_gymnasiums_own_check_passes_without_a_warning(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(rules).unwrapped)


@every_rule_set
def test_a_seed_repeats(rules):
    env = make(rules)
    first = trace(env, 7)
    assert data_equivalence(first, trace(env, 7)) and data_equivalence(first, trace(make(rules), 7))
    assert not data_equivalence(first, trace(env, 8))


def test_large_seeds_repeat_and_no_seed_does_not():
    assert data_equivalence(trace(make("2048"), 2**100), trace(make("2048"), 2**100))
    assert not data_equivalence(trace(make("2048"), None), trace(make("2048"), None))


@every_rule_set
def test_recorded_games_pass_the_audit(rules, tmp_path):
    envs = tilejudge.RecordVectorGames(make(rules, 64), tmp_path / "log")
    chance, scores = np.random.default_rng(1), []
    observations, info = envs.reset(seed=1)
    while len(scores) < 2000:
        observations, _, over, _, info = envs.step(chance.integers(4, size=64))
        scores.extend(info["score"][over])
    envs.close()
    assert observations in envs.observation_space
    report = tilejudge.validate(tmp_path / "log", rules)
    assert report and report["audited"] and report["games"] == len(scores), str(report)
    assert report["mean_score"] == pytest.approx(np.mean(scores), abs=0.1)


@pytest.mark.parametrize("unfinished", [False, True])
def test_games_that_are_cut_short_are_recorded_on_request(tmp_path, unfinished):
    env = tilejudge.RecordGames(make("2048"), tmp_path / "log", unfinished=unfinished)
    trace(env, 1, 4)
    env.reset()
    while not env.step(env.unwrapped.games.legal[0].argmax())[2]:
        pass
    assert tilejudge.validate(tmp_path / "log", partial=unfinished)["valid_games"] == 1 + unfinished
    trace(env, 2, 4)
    env.close()
    assert tilejudge.validate(tmp_path / "log", partial=unfinished)["valid_games"] == 1 + 2 * unfinished


def test_recording_replaces_only_an_earlier_recording(tmp_path):
    for _ in range(2):
        with tilejudge.RecordGames(make("2048-2x3"), tmp_path / "log") as env:
            trace(env, 1)
    (tmp_path / "train.py").write_text("work")
    with pytest.raises(FileExistsError):
        tilejudge.RecordGames(make("2048"), tmp_path / "train.py")
    assert (tmp_path / "train.py").read_text() == "work"


def test_validate_gives_what_the_command_prints(command, tmp_path):
    log = tmp_path / "log"
    log.write_text("11D1#L61#D[4]11\n11D1#L61#D[8]11\n")
    report = tilejudge.validate(log, "2048", partial=True)
    arguments = "validate", log, "--rules", "2048", "--partial"
    assert report == json.loads(command(*arguments, "--json")) and str(report) == command(*arguments)
    assert not report and report["faults"][0]["message"] in repr(report)
    with pytest.raises(tilejudge.LogError):
        tilejudge.validate(b"")
    with pytest.raises(FileNotFoundError):
        tilejudge.validate(tmp_path / "none")


@every_rule_set
def test_a_step_is_an_afterstate_and_one_tile(rules):
    games, chance = tilejudge.Games(rules, 50, seed=1), np.random.default_rng(1)
    for _ in range(60):
        after, actions = games.rules.afterstates(games.boards), chance.integers(4, size=50)
        assert (after.legal == games.legal).all()
        games.step(actions)
        chosen = np.arange(50), actions
        assert ((after.boards[chosen] != games.boards).sum(axis=(1, 2)) == after.legal[chosen]).all()
        assert (after.rewards[chosen] == games.rewards).all()


def test_actions_are_up_right_down_left():
    after = tilejudge.Rules("2048-2x3").afterstates([[1, 1, 0], [0, 0, 0]])
    assert after.boards.tolist() == [[[1, 1, 0], [0, 0, 0]], [[0, 0, 2], [0, 0, 0]], [[0, 0, 0], [1, 1, 0]],
                                     [[2, 0, 0], [0, 0, 0]]]
    assert after.rewards.tolist() == [0, 4, 0, 4] and after.legal.tolist() == [False, True, True, True]


def test_the_vector_environment_follows_gymnasiums_own():
    ours, theirs = make("threes", 1), make("threes", 1, vectorization_mode="sync")
    assert isinstance(ours, tilejudge.VectorEnv)
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3))
    for step in range(500):
        assert data_equivalence(ours.step([step % 4]), theirs.step([step % 4]))


def test_without_autoreset_only_the_masked_games_start_again():
    envs = make("2048-2x3", 2, autoreset_mode="Disabled")
    envs.reset(seed=1)
    for step in range(400):
        over = envs.step([step % 4] * 2)[2]
    assert over.all()
    assert envs.reset(options={"reset_mask": np.array([True, False])})[1]["action_mask"].any(1).tolist() == [
        True, False]


def test_a_copy_plays_on_by_itself():
    env = make("threes")
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    steps = tuple(env.step(step % 4) for step in range(30))
    assert data_equivalence(steps, tuple(twin.step(step % 4) for step in range(30)))
    assert pickle.loads(pickle.dumps(tilejudge.Rules(CUSTOM))).shape == (3, 3)
    with pytest.raises(TypeError, match="deepcopy"):
        pickle.dumps(env)


def test_a_view_outlives_its_games():
    boards = tilejudge.Games("2048", 100_000, seed=1).boards
    gc.collect()
    assert np.count_nonzero(boards) == 200_000 and not boards.flags.writeable


@pytest.mark.parametrize("call, message", [
    (lambda: tilejudge.Env("2048").step(4), "the action is 4"),
    (lambda: tilejudge.Env("2048").step(1.0), "the action is 1.0"),
    (lambda: tilejudge.VectorEnv(2, "2048").step([0, 256]), r"actions\[1\] is 256"),
    (lambda: tilejudge.VectorEnv(2, "2048").step([0]), r"shape \(2,\)"),
    (lambda: tilejudge.VectorEnv(2, "2048").step([0.5, 1]), "whole numbers"),
    (lambda: tilejudge.Rules().afterstates([256] + [0] * 15), r"boards\[0\] is 256.*not its face"),
    (lambda: tilejudge.Rules().afterstates([0] * 15), r"shape \(15,\)"),
    (lambda: tilejudge.Rules("three"), "threes"),
    (lambda: tilejudge.Games("2048", 0), "1 to 1048576"),
    (lambda: tilejudge.Games("2048", seed=-1), "seed is -1"),
    (lambda: gymnasium.make("tilejudge/custom-v0"), "give the rules"),
])
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_rendering_shows_the_board():
    env = make("2048-2x3", render_mode="ansi")
    board, _ = env.reset(seed=1)
    assert env.render().split() == [str(2**tile) if tile else "." for tile in board.flat] + ["Score", "0"]
    env = make("2048-2x3", render_mode="rgb_array")
    env.reset(seed=1)
    tiles = [env.render()[54 + 102 * row:, 6 + 102 * column:][:96, :96] for row, column in np.ndindex(2, 3)]
    assert [bool((tile != tile[0, 0]).any()) for tile in tiles] == (board.ravel() > 0).tolist()
