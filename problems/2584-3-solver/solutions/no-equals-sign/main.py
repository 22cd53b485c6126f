"""Wrong: prints bare values. A line with no "=" is no answer."""
import sys

for question in sys.stdin:
    print(-1)
