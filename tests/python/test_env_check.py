"""tilejudge.check_env, on an environment with a choice of forms and of bugs."""
import gymnasium
import numpy as np
import pytest

import tilejudge

LAYERS = np.arange(16)


def faces(board):
    return np.where(board, 2**board, 0)


class Foreign(gymnasium.Env):
    """Its actions are left, up, right and down. It changes its board in place."""

    action_space = gymnasium.spaces.Discrete(4)

    def __init__(self, observe=lambda board: board, bug=None, side=4):
        self.observe, self.bug, self.side = observe, bug, side

    def add_tile(self):
        empty = np.argwhere(self.board == 0)
        if len(empty):
            cell = empty[0 if self.bug == "first cell" else self.np_random.integers(len(empty))]
            self.board[tuple(cell)] = 1 + (self.np_random.random() < (0.2 if self.bug == "odds" else 0.1))

    def slide(self, action):
        board, reward = self.board.copy(), 0
        for line in np.rot90(board, action):
            tiles, i = [int(tile) for tile in line if tile], 0
            while i + 1 < len(tiles):
                merges = tiles[i] == tiles[i + 1]
                if merges:
                    tiles[i:i + 2] = [tiles[i] + 1]
                    reward += 2**tiles[i]
                i += not (merges and self.bug == "merges twice")
            line[:] = tiles + [0] * (self.side - len(tiles))
        return board, reward

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((self.side, self.side), int)
        self.add_tile()
        self.add_tile()
        return self.observe(self.board), {}

    def step(self, action):
        after, reward = self.slide(action)
        legal = (after != self.board).any()
        self.board[:] = after
        if legal or self.bug == "tile after an illegal slide":
            self.add_tile()
        over = self.board.all() and (self.bug == "ends when full" or all(
            (self.slide(way)[0] == self.board).all() for way in (0, 1)))
        if self.bug == "strict" and not legal:
            reward, over = -5, True
        reward = {"shaped": np.log1p(abs(reward)), "overflow": reward % 256}.get(self.bug, reward)
        return self.observe(self.board), reward, over and self.bug != "never ends", False, {}


FORMS = {
    "indices": lambda board: board,
    "faces": faces,
    "flat": lambda board: faces(board).ravel().tolist(),
    "one channel": lambda board: board[None].astype(np.float32),
    "scaled indices": lambda board: (board / 11).astype(np.float32),
    "scaled faces": lambda board: faces(board) / 2048,
    "layers last": lambda board: board[..., None] == LAYERS,
    "layers first, none for empty": lambda board: board == LAYERS[1:, None, None],
    "empty layer last": lambda board: (board[..., None] - 1) % 16 == LAYERS,
    "flat layers": lambda board: (board[..., None] == LAYERS).ravel(),
    "flat layers first": lambda board: (board == LAYERS[:, None, None]).ravel(),
    "dict": lambda board: {"mask": np.ones(4), "tiles": board, "name": "x"},
    "tuple": lambda board: (board, 3),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_a_right_environment_is_valid(form):
    report = tilejudge.check_env(Foreign(FORMS[form]), games=5)
    assert report, str(report)
    assert report["move_numbers"] == {"0": "left", "1": "up", "2": "right", "3": "down"}
    assert report["valid_games"] == 5 and report["slides"] > 300


@pytest.mark.parametrize("env", [
    Foreign(bug="strict"), Foreign(side=3), gymnasium.wrappers.TimeLimit(Foreign(), 30),
    *(tilejudge.Env(rules) for rules in ["2048", "2584", "2584-hard", "threes", "threes-basic", "2048-2x3"])])
def test_choices_of_design_are_no_faults(env):
    assert tilejudge.check_env(env, games=40)


def test_the_interface_of_old_gym():
    class Old:
        env = Foreign()
        action_space = env.action_space

        def seed(self, seed):
            self.env.reset(seed=seed)

        def reset(self):
            return self.env.reset()[0]

        def step(self, action):
            return *self.env.step(action)[:3], {}

    assert tilejudge.check_env(Old(), games=5)


@pytest.mark.parametrize("bug, kind", [
    ("merges twice", "board"), ("tile after an illegal slide", "board"), ("overflow", "reward"),
    ("shaped", "reward"), ("ends when full", "unfinished"), ("never ends", "endless")])
def test_a_broken_rule_is_found(bug, kind):
    report = tilejudge.check_env(Foreign(bug=bug), games=12)
    assert not report and report["verdict"] == "invalid" and kind in report["fault_counts"], str(report)
    assert ": valid" not in str(report)


@pytest.mark.parametrize("bug", ["odds", "first cell"])
def test_unfair_tiles_are_found(bug):
    report = tilejudge.check_env(Foreign(bug=bug), games=30)
    assert not report and report["verdict"] == "suspect", str(report)


def test_options(tmp_path):
    assert tilejudge.check_env(Foreign(bug="shaped"), games=3, no_reward_check=True)
    assert tilejudge.check_env(Foreign(bug="odds"), {"base": "2048", "tiles": {"odds": {"2": 0.8, "4": 0.2}}},
                               games=30)
    hidden = Foreign(lambda board: board.tobytes())
    with pytest.raises(ValueError, match="board=FUNCTION"):
        tilejudge.check_env(hidden)
    report = tilejudge.check_env(hidden, games=3, log=tmp_path / "steps.jsonl",
                                 board=lambda data: np.frombuffer(data, int).reshape(4, 4))
    assert report.pop("observation_form") == "given"
    assert report == tilejudge.validate(tmp_path / "steps.jsonl")


def test_a_seed_repeats_the_report():
    first, again, other = (tilejudge.check_env(Foreign(), games=2, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("arguments, advice", [
    ([Foreign], r"check_env\(Foreign\(\)\)"), (["Mine-v0"], r"gymnasium.make\('Mine-v0'\)"),
    ([Foreign(), 2048], 'write "2048"')])
def test_an_argument_of_the_wrong_type_is_answered_with_the_right_one(arguments, advice):
    with pytest.raises(TypeError, match=advice):
        tilejudge.check_env(*arguments)
