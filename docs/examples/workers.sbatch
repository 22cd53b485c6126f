#!/bin/sh
# Starts a tilejudge worker for each task of a Slurm job array. Options given to sbatch stand above these.
#SBATCH --job-name=tilejudge
#SBATCH --array=1-4
#SBATCH --nodes=1
#SBATCH --cpus-per-task=8
# Above the largest memory_mb or build_memory_mb of any problem.
#SBATCH --mem-per-cpu=3G
#SBATCH --time=08:00:00
# A minute before the time is up, the worker alone is told to stop, and gives its jobs back.
#SBATCH --signal=B:TERM@60
#SBATCH --output=tilejudge-%A-%a.log
set -eu

# Sets TILEJUDGE_SERVER and TILEJUDGE_TOKEN, and may set PATH and OPTIONS. Let only yourself read it.
set -a
# shellcheck source=/dev/null
. "${TILEJUDGE_SETTINGS:-$HOME/.config/tilejudge/worker.env}"
# On the node's own disk, where the next worker there finds it.
TILEJUDGE_CACHE=${TILEJUDGE_CACHE:-${TMPDIR:-/tmp}/tilejudge-$(id -u)}
set +a

[ -d "$TILEJUDGE_CACHE" ] || mkdir -m 700 "$TILEJUDGE_CACHE" || true
if [ "$(stat -c %u "$TILEJUDGE_CACHE")" != "$(id -u)" ]; then
    echo "$TILEJUDGE_CACHE is not a folder of yours; set TILEJUDGE_CACHE to one." >&2
    exit 2
fi

# shellcheck disable=SC2086 # OPTIONS is a list of words
exec tilejudge worker --workers "${SLURM_CPUS_PER_TASK:-1}" ${OPTIONS:-}
