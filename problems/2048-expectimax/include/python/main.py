"""The judge's main program. It replaces any main.py that you hand in."""
import importlib
import os
import sys

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # so that a print goes to the error output
sys.stdout = sys.stderr  # and is not left in a buffer
value = importlib.import_module("expectimax").value
for line in sys.stdin:
    depth, *board = map(int, line.split())
    print(float(value(tuple(board), depth)), file=answers, flush=True)
