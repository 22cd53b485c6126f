#!/usr/bin/env bash
# Usage: docs/examples/demo.sh PROGRAM
# Validates a good and a bad log, and grades a solution. The logs stay in a folder beside PROGRAM.
set -euo pipefail
program=$1
logs=$(dirname "$program")/demo
mkdir -p "$logs"

# Shows a command, runs it, and stops the demo unless it ends with the given status.
step() {
    local expected=$1 status=0
    shift
    printf '\n$ tilejudge %s\n' "$*"
    "$program" "$@" || status=$?
    if [ "$status" != "$expected" ]; then
        echo "The demo expected exit status $expected, not $status." >&2
        exit 1
    fi
}

"$program" play threes-basic --agent greedy --games 1000 --seed 1 --out "$logs/good.txt" >/dev/null
"$program" play "$(dirname "$0")/threes-any-cell.json" --agent greedy --games 1000 --seed 1 \
    --out "$logs/bad.txt" >/dev/null

echo "1. A valid log of 1000 games of Threes!"
step 0 validate "$logs/good.txt"
printf '\n2. A log from a program that puts new tiles on any empty cell\n'
step 1 validate --rules threes-basic "$logs/bad.txt"
printf '\n3. A program in C, built and run in the sandbox\n'
step 0 grade threes-1-environment problems/threes-1-environment/solutions/c
