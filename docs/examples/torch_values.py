"""Learns the values of 2048's afterstates with a small neural network. Usage: torch_values.py [STEPS]"""
import sys

import numpy as np
import tilejudge
import torch

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 4000
UNIT = 1000  # points; it keeps the network's outputs small

torch.manual_seed(1)
torch.set_num_threads(1)
games = tilejudge.Games("2048", 128, seed=1)
TILES = len(games.rules.faces)
network = torch.nn.Sequential(torch.nn.Flatten(-2), torch.nn.Linear(16 * TILES, 128), torch.nn.ReLU(),
                              torch.nn.Linear(128, 64), torch.nn.ReLU(), torch.nn.Linear(64, 1),
                              torch.nn.Flatten(-2))
optimizer = torch.optim.Adam(network.parameters(), lr=1e-3)
one_hot = torch.eye(TILES)
each = torch.arange(games.count)
last, has_last = torch.zeros(games.count, 16, TILES), torch.zeros(games.count)
scores: list[int] = []

for step in range(1, STEPS + 1):
    after = games.rules.afterstates(games.boards.reshape(-1, 16))
    inputs = one_hot[torch.from_numpy(after.boards).long()]
    over = torch.tensor(games.over)
    with torch.no_grad():
        worth = torch.from_numpy(after.rewards) / UNIT + network(inputs)
        best, actions = worth.masked_fill(~torch.from_numpy(after.legal), -torch.inf).max(dim=1)

    # The last afterstate is worth the best slide from here, or nothing if the game is over.
    loss = (has_last * (network(last) - best.masked_fill(over, 0)) ** 2).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

    last, has_last = inputs[each, actions], (~over).float()
    scores.extend(games.scores[games.over])
    games.step(actions.numpy())  # a game that is over does not move
    games.reset(over.numpy())
    if step % 1000 == 0:
        print(f"step {step}: mean score {np.mean(scores):.0f} in {len(scores)} games", flush=True)
        scores.clear()

torch.save(network.state_dict(), "values.pt")
