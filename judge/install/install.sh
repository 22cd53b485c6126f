#!/bin/sh
# Usage: install.sh BUILD PREFIX [DESTDIR]      or      install.sh --remove PREFIX [DESTDIR]
# The programs and the problems go in one private folder, which no box can see: a submission must neither read a
# solution nor run the solver. Its file "installed" lists every installed file as "SHA-256  PATH". Only a file that
# still matches its line is ever removed or replaced.
set -eu
umask 022
here=$(dirname "$0")
build=$1 prefix=${2%/}
root=${3:-}$prefix
private=lib/tilejudge
list=$root/$private/installed

case $2 in
/*) ;;
*) echo "PREFIX must be an absolute path, not \"$2\"." >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
stage=$work/stage
home=$stage/$private

# Reads paths below the folder $1, and prints the line of the list for each that is a file or a link.
describe() (
    cd "$1/"
    : >"$work/plain"
    while IFS= read -r path; do
        if [ -L "$path" ]; then
            printf '%s  %s\n' "$(readlink "$path" | sha256sum | cut -c1-64)" "$path"
        elif [ -f "$path" ]; then
            printf '%s\0' "$path" >>"$work/plain"
        fi
    done
    xargs -0r sha256sum <"$work/plain"
)

paths() { cut -c67- "$@"; }

# An older list has no hashes, and names only what lies outside the private folder. It was written last, so what is
# newer is the user's. So is a problem that tilejudge does not ship.
unedited_without_hashes() {
    { cat "$list" && printf '%s\n' "$private/bin" "$private/complete.sh" &&
        find problems -mindepth 1 -maxdepth 1 -printf "$private/problems/%f\n"; } | while IFS= read -r path; do
        (cd "$root/" && { [ -e "$path" ] || [ -L "$path" ]; } && find "$path" ! -type d \
            \( ! -newer "$private/installed" -o -path "$(tail -n 1 "$private/installed")" \)) || true
    done
}

# Prints the installed files that are as they were installed.
unedited() {
    if [ ! -f "$list" ]; then
        return
    elif grep -Eq '^[0-9a-f]{64}  ' "$list"; then
        paths "$list" | describe "$root" | { grep -Fxf "$list" || true; } | paths
    else
        unedited_without_hashes
    fi
}

remove() {
    while IFS= read -r path; do
        rm -f "$root/$path"
    done <"$work/unedited"
    rm -f "$list"
    for folder in "$root/$private" "$root/share/doc/tilejudge"; do
        [ ! -d "$folder" ] || find "$folder" -type d -empty -delete
    done
}

# Makes way for a path in the stage, and prints where it is.
claim() {
    mkdir -p "$(dirname "$stage/$1")"
    echo "$stage/$1"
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

unedited >"$work/unedited"
if [ "$build" = --remove ]; then
    [ -f "$list" ] || { echo "tilejudge is not installed under ${root:-/}." >&2 && exit 2; }
    { paths "$list" | grep -Fxvf "$work/unedited" || true; } >"$work/edited"
    remove
    describe "$root" <"$work/edited" | paths | while IFS= read -r path; do
        echo "Kept $root/$path, because it was edited."
    done
    [ ! -d "$root/$private" ] || echo "Kept $root/$private, because it holds files of yours."
    exit
fi

mkdir -p "$home/bin/libexec"
ln -sf ../lib/tilejudge/bin/tilejudge "$(claim bin/tilejudge)"
install -m 755 "$build/tilejudge" "$home/bin"
install -m 755 "$build"/libexec/tilejudge-* "$home/bin/libexec"
copy_tree "$build/libexec/python" "$home/bin/libexec"
install -m 755 "$here/complete.sh" "$home"
copy_tree problems "$home"
[ ! -f "$build/tilejudge.html" ] || install -m 644 "$build/tilejudge.html" "$home"

install -m 644 validator/tilejudge.h "$(claim include/tilejudge.h)"
install -m 644 "$build/lib/libtilejudge.a" "$build/lib/libtilejudge.so.0" "$stage/lib"
ln -s libtilejudge.so.0 "$stage/lib/libtilejudge.so"
{ printf 'prefix=%s\n' "$prefix" | sed 's/[\\ #]/\\&/g' && cat "$build/lib/tilejudge.pc.in"; } \
    >"$(claim lib/pkgconfig/tilejudge.pc)"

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

(cd "$stage" && find . ! -type d -printf '%P\n') | describe "$stage" >"$work/installed"
mkdir -p "$root/"
paths "$work/installed" | describe "$root" | grep -Fxvf "$work/installed" | paths |
    { grep -Fxvf "$work/unedited" || true; } >"$work/in-the-way"
if [ -s "$work/in-the-way" ]; then
    echo "These files under ${root:-/} are yours or have your edits, and installing would replace them:" >&2
    sed 's/^/  /' "$work/in-the-way" >&2
    echo "Nothing was changed. Move them away, or choose another PREFIX." >&2
    exit 2
fi

# An upgrade leaves nothing of the version before. Folders that exist keep their modes.
remove
(cd "$stage" && find . -mindepth 1 -type d -print0) | (cd "$root/" && xargs -0 mkdir -p)
cp "$work/installed" "$list"
(cd "$stage" && find . ! -type d -print0 | tar -cf - --null -T -) | tar -xf - -C "$root/" --no-same-owner -m

# The loader finds a library in /usr/local/lib only through its cache.
if [ "$root" = /usr/local ] && [ -w /etc ]; then
    PATH=$PATH:/sbin ldconfig
fi
