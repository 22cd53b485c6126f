#!/usr/bin/env bash
# Usage: tests/python/environment.sh
# Prints the path of a Python that has Gymnasium, NumPy, pytest, mypy, pip and setuptools. That is $GYMNASIUM_PYTHON,
# or else one from conda-forge, which is made once. Prints nothing, and says why, if there is no micromamba.
set -euo pipefail
root=${XDG_CACHE_HOME:-$HOME/.cache}/tilejudge-tests/gymnasium
packages="python=3.12 gymnasium=1.2 numpy=2 pytest mypy=1 pip setuptools wheel pillow"

if [ -n "${GYMNASIUM_PYTHON:-}" ]; then
    echo "$GYMNASIUM_PYTHON" && exit
fi
if [ "$(cat "$root/versions" 2>/dev/null)" != "$packages" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Skipped what needs Gymnasium: install micromamba, or set GYMNASIUM_PYTHON to a Python that has it." >&2
        exit
    fi
    mkdir -p "$root"
    # shellcheck disable=SC2086 # one word a package
    micromamba create --yes --prefix "$root/env" --override-channels --channel conda-forge $packages \
        >"$root/log" 2>&1 || { tail -n 30 "$root/log" >&2 && exit 1; }
    echo "$packages" >"$root/versions"
fi
echo "$root/env/bin/python"
