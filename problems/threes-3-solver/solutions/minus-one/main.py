"""Wrong: calls every board unreachable."""
import sys

for question in sys.stdin:
    print(question.strip(), "= -1")
