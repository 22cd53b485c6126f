#!/bin/sh
# Starts a tilejudge worker for each task of a Slurm job array. Options given to sbatch override the ones below.
#SBATCH --job-name=tilejudge
#SBATCH --array=1-4
#SBATCH --nodes=1
#SBATCH --cpus-per-task=8
# This must be more than the largest memory_mb or build_memory_mb of any problem.
#SBATCH --mem-per-cpu=3G
#SBATCH --time=08:00:00
# A minute before the time limit, Slurm signals only the worker, which stops and returns its jobs to the queue.
#SBATCH --signal=B:TERM@60
#SBATCH --output=tilejudge-%A-%a.log
set -eu

# This file sets TILEJUDGE_SERVER and TILEJUDGE_TOKEN, and may set PATH and OPTIONS. Make it readable only by you.
set -a
# shellcheck source=/dev/null
. "${TILEJUDGE_SETTINGS:-$HOME/.config/tilejudge/worker.env}"
# Keep the cache on the node's own disk, so that the next worker on this node can use it.
TILEJUDGE_CACHE=${TILEJUDGE_CACHE:-${TMPDIR:-/tmp}/tilejudge-$(id -u)}
set +a

[ -d "$TILEJUDGE_CACHE" ] || mkdir -m 700 "$TILEJUDGE_CACHE" || true
if [ "$(stat -c %u "$TILEJUDGE_CACHE")" != "$(id -u)" ]; then
    echo "$TILEJUDGE_CACHE is not a folder of yours; set TILEJUDGE_CACHE to one." >&2
    exit 2
fi

# shellcheck disable=SC2086 # OPTIONS is a list of words
exec tilejudge worker --workers "${SLURM_CPUS_PER_TASK:-1}" ${OPTIONS:-}
