"""Wrong: slides left even where that changes nothing, and whatever its role."""
import sys

input()
print("ready", flush=True)
for line in sys.stdin:
    print("L\n" * (len(line.split()) > 1), end="", flush=True)
