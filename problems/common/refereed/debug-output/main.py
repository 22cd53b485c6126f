"""Wrong: prints its thoughts among its answers. They belong on standard error."""
import sys

input()
print("ready", flush=True)
for game, *rest in map(str.split, sys.stdin):
    if rest:
        print(f"thinking about game {game}", rest[-1][0], sep="\n", flush=True)
