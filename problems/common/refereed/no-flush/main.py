"""Wrong: never flushes its answers, so the judge and the program wait for each other."""
import sys

input()
print("ready", flush=True)
for line in sys.stdin:
    if len(line.split()) > 1:
        print(line.split()[-1][0])
