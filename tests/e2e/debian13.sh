#!/usr/bin/env bash
# Usage: tests/e2e/debian13.sh [COMMAND...]
# Runs debian13_checks.sh, or COMMAND, in a Debian 13 root, with this tree read-only at /src. Needs root.
# The root and its build are kept in $DEBIAN13_ROOT, so only the first run is slow. Delete it to start again.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=${DEBIAN13_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/tilejudge-tests/debian13}
PATH=$PATH:/usr/sbin:/sbin
fail() { echo "debian13.sh: $*" >&2 && exit 1; }

[ "$(id -u)" = 0 ] || fail "debootstrap needs root. Run it with sudo."
mkdir -p build "$root"
exec 9>"$root.lock"
flock 9

# debootstrap removes its own folder when it has finished.
if [ ! -e "$root/etc/debian_version" ] || [ -e "$root/debootstrap" ]; then
    [ -z "$(ls -A "$root")" ] || fail "$root does not hold a finished Debian root. Delete it, and try again."
    # shellcheck disable=SC2016 # apt fills it in
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    [ -n "$mirror" ] || fail "apt knows no Debian mirror. Run apt-get update, or set DEBIAN_MIRROR."
    unshare --mount debootstrap --variant=minbase --include=make trixie "$root" "$mirror" >"$root.log" 2>&1 ||
        { tail "$root.log" >&2 && rm -rf --one-file-system "$root" && fail "debootstrap failed."; }
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
fi
mkdir -p "$root"/{src,build,old}
cp -L /etc/resolv.conf /etc/hosts "$root/etc/"

# pivot_root and not chroot, in which the kernel refuses user namespaces. The mounts end with the command.
# shellcheck disable=SC2016 # the inner shell expands them
exec unshare --mount bash -euc '
    mount --bind "$0" "$0"
    for folder in proc sys dev; do mount --rbind "/$folder" "$0/$folder"; done
    mount --bind -o ro . "$0/src"
    mount --bind "$0/build" "$0/src/build"
    cd "$0" && pivot_root . old && cd /src && hash -r && umount --lazy /old
    exec env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 WERROR="${WERROR:-}" "$@"
' "$root" "${@:-tests/e2e/debian13_checks.sh}"
