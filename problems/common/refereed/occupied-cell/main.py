"""Wrong: places every tile in the top left corner, empty or not."""
import sys

input()
print("ready", flush=True)
for words in map(str.split, sys.stdin):
    if len(words) == 6:
        print("0" + words[4][0] + words[5][-1].strip("-"), flush=True)
