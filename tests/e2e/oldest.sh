#!/usr/bin/env bash
# Usage: tests/e2e/oldest.sh CFLAG...
# Compiles the sources against the headers of the oldest versions that docs/install.md names, or older ones.
# They come from conda-forge, and are kept in $OLDEST_ROOT. Nothing is linked or run.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=${OLDEST_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/tilejudge-tests/oldest}
# Each group is a folder of its own, because they cannot be installed together.
groups=("libcurl=7.81 glib=2.72 libglib=2.72 sqlite=3.37 libarchive=3.5 libsodium=1.0.18 libpq=14 libmicrohttpd=0.9.75"
    "gnutls=3.6 zlib=1.2.11 sysroot_linux-64=2.34 kernel-headers_linux-64=5.14")

if [ "$(cat "$root/versions" 2>/dev/null)" != "${groups[*]}" ]; then
    command -v micromamba >/dev/null || { echo "oldest.sh: install micromamba, which fetches the headers." >&2 && exit 1; }
    mkdir -p "$root"
    for i in "${!groups[@]}"; do
        # shellcheck disable=SC2086 # one word a package
        micromamba create --yes --prefix "$root/$i" --override-channels --channel conda-forge --no-deps ${groups[i]} \
            >"$root/log" 2>&1 || { tail -n 30 "$root/log" >&2 && exit 1; }
    done
    echo "${groups[*]}" >"$root/versions"
fi

# The machine's own headers come last. They are used for cJSON, libseccomp and cmark-gfm.
old=(--sysroot "$root/1/x86_64-conda-linux-gnu/sysroot" -isystem "$root/0/include" -isystem "$root/1/include"
    -isystem "$root/0/include/glib-2.0" -isystem "$root/0/lib/glib-2.0/include" -idirafter /usr/include)
find validator sandbox judge -name '*.c' -not -path '*/assets/*' -print0 |
    xargs -0 -n 20 -P "$(nproc)" "${CC:-cc}" -fsyntax-only "${old[@]}" "$@" -Werror
echo "The sources compile with the headers of ${groups[*]}."
