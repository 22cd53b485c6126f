"""validate on logs of boards, beside Python's csv and json modules, which only parse the same files."""
import csv
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from measure import PROGRAM, cpu_seconds, report

GAMES = 1000
ROUNDS = 3
TARGET = 5


def parse_table(path: Path) -> None:
    with path.open(newline="") as file:
        for _ in csv.reader(file):
            pass


def parse_lines(path: Path) -> None:
    with path.open() as file:
        for line in file:
            json.loads(line)


def parse_document(path: Path) -> None:
    json.loads(path.read_text())


def python_seconds(parse: Callable[[Path], None], path: Path) -> float:
    start = time.process_time()
    parse(path)
    return time.process_time() - start


def validate_seconds(path: Path) -> float:
    return cpu_seconds([PROGRAM, "validate", "--threads", "1", path])


def run(scratch: Path) -> None:
    table, short_table, lines, short_lines, document = (
        scratch / name for name in ("next.csv", "short.csv", "next.jsonl", "short.jsonl", "list.json"))
    for path in (table, lines):
        subprocess.run([PROGRAM, "play", "2048", "--agent", "greedy", "--games", str(GAMES), "--seed", "1",
                        "--dialect", "steps", "--out", path], check=True, capture_output=True)
    short_table.write_text("".join(",".join(line.split(",")[1:20]) + "\n"
                                   for line in table.read_text().splitlines()))
    rows = [json.dumps({key: row[key] for key in ("game", "board", "move", "reward")})
            for row in map(json.loads, lines.read_text().splitlines())]
    short_lines.write_text("\n".join(rows))
    document.write_text(f"[{', '.join(rows)}]")
    for label, path, parse in (("CSV with next boards", table, parse_table),
                               ("CSV", short_table, parse_table),
                               ("JSON Lines with next boards", lines, parse_lines),
                               ("JSON Lines", short_lines, parse_lines),
                               ("one JSON list", document, parse_document)):
        times = [(python_seconds(parse, path), validate_seconds(path)) for _ in range(ROUNDS)]
        ratio = min(pair[0] for pair in times) / min(pair[1] for pair in times)
        report(f"{label}, {path.stat().st_size / 1e6:.0f} MB: Python / validate", f"{ratio:.1f}", str(TARGET),
               ratio >= TARGET)
