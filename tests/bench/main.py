"""Runs the named benchmarks, or all: each bench_NAME.py has a run(scratch_folder)."""
import importlib
import sys
import tempfile
from pathlib import Path

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in sys.argv[1:] or known:
    if name not in known:
        sys.exit(f"no benchmark {name}; there are: {' '.join(known)}")
    print(name, flush=True)
    with tempfile.TemporaryDirectory(prefix="tilejudge-bench-") as scratch:
        importlib.import_module(f"bench_{name}").run(Path(scratch))
