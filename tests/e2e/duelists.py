"""A small duel problem, and a program for both roles whose behaviour a test can change."""
import json

from conftest import ROOT
from submissions import write

PROGRAM = """import os, sys, time
role = input().split()[2]
print("ready", flush=True)
seen = {}
for count in sys.stdin:
    for fields in [sys.stdin.readline().split() for _ in range(int(count))]:
        game = int(fields[0])
        seen[game] = seen.get(game, 0) + 1
        tiles = 16 - fields[1].count("0")
        answer = fields[3][0] + ("" if role == "player" else fields[4][0] + fields[5][-1].strip("-"))
        %s
        print(answer)
    sys.stdout.flush()
"""


def duelist(folder, name, twist="pass"):
    """`twist` is a line that runs before each answer."""
    return write(folder, {f"{name}.py": PROGRAM % twist}) / f"{name}.py"


def duel_problem(folder, limits=None, **settings):
    problem = {"format": 1, "title": "Duel", "kind": "duel", "rules": "2048-duel", "games": 6,
               "opponents": ["random"], "limits": limits or {"moves_per_second": 10}, **settings}
    rubric = json.loads((ROOT / "problems/2048-tournament/rubric.json").read_text())
    return write(folder / "duel", {"problem.json": problem, "rubric.json": rubric})
