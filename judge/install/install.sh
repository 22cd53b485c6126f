#!/bin/sh
# Usage: install.sh BUILD PREFIX [DESTDIR]      or      install.sh --remove PREFIX [DESTDIR]
# The programs and the problems go in one private folder, which no box can see: a submission must neither read a
# solution nor run the solver. Its file "installed" lists what lies outside it, for removal.
set -eu
umask 022
here=$(dirname "$0")
build=$1 prefix=${2%/}
root=${3:-}$prefix
home=$root/lib/tilejudge

case $2 in
/*) ;;
*) echo "PREFIX must be an absolute path, not \"$2\"." >&2 && exit 2 ;;
esac

remove() {
    while IFS= read -r path; do
        rm -rf "${root:?}/${path:?}"
    done <"$home/installed"
    rm -rf "$home"
}

# Makes way for a path under the prefix, lists it, and prints where it is.
claim() {
    mkdir -p "$(dirname "$root/$1")"
    echo "$1" >>"$home/installed"
    echo "$root/$1"
}

fill_in() {
    sed "s|@HOME@|$(printf '%s\n' "$prefix" | sed 's/[\\|&]/\\&/g')/lib/tilejudge|g" "$here/$1" >"$(claim "$2")"
}

copy_tree() {
    mkdir -p "$2"
    cp -RP "$1" "$2"
    find "$2" -name __pycache__ -prune -exec rm -rf {} +
    chmod -R u+w,go=u-w "$2"
}

if [ "$build" = --remove ]; then
    [ -f "$home/installed" ] || { echo "tilejudge is not installed under ${root:-/}." >&2 && exit 2; }
    remove
    exit
fi

# An upgrade leaves nothing of the version before.
[ ! -f "$home/installed" ] || remove
mkdir -p "$home/bin/libexec"
ln -sf ../lib/tilejudge/bin/tilejudge "$(claim bin/tilejudge)"
install -m 755 "$build/tilejudge" "$home/bin"
install -m 755 "$build"/libexec/tilejudge-* "$home/bin/libexec"
install -m 755 "$here/complete.sh" "$home"
copy_tree problems "$home"

manual=$(claim share/doc/tilejudge)
copy_tree docs "$manual"
install -m 644 README.md "$manual"
for page in "$build"/man/*.1; do
    gzip -9n <"$page" >"$(claim "share/man/man1/${page##*/}.gz")"
done

# Debian's zsh looks for packages' completions in a folder of its own.
[ "$prefix" = /usr ] && [ -f /etc/debian_version ] && zsh=vendor-completions || zsh=site-functions
fill_in tilejudge.zsh "share/zsh/$zsh/_tilejudge"
fill_in tilejudge.bash share/bash-completion/completions/tilejudge
fill_in tilejudge.service lib/systemd/system/tilejudge.service
fill_in tilejudge-worker.service lib/systemd/system/tilejudge-worker.service
fill_in tilejudge.sysusers lib/sysusers.d/tilejudge.conf
