"""The judge's main program. It replaces any main.py that you hand in."""
import importlib
import os
import sys

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # so that a print goes to the error output
sys.stdout = sys.stderr  # and is not left in a buffer
sys.setrecursionlimit(10000)  # enough for a recursion through the longest game
solve = importlib.import_module("solver").solve
for line in sys.stdin:
    discount, *board = line.split()
    value, best = solve(tuple(map(int, board)), float(discount))
    print(float(value), best, file=answers, flush=True)
