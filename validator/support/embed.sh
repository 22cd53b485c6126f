#!/bin/sh
# Usage: embed.sh SOURCE HEADER
# If the C source uses EMBED_FILE, defines its files in HEADER, and prints the compiler's option that includes it.
set -eu
files=$(sed -n 's/^EMBED_FILE(\(.*\), "\(.*\)");$/\1 \2/p' "$1")
[ -n "$files" ] || exit 0

echo "$files" | while read -r name path; do
    bytes=$(od -An -v -to1 "$path")
    echo "static const char ${name}[] ="
    echo "$bytes" | sed 's/  *\([0-7]\)/\\\1/g; s/ //g; s/.*/"&"/'
    echo "; __attribute__((unused)) static const char *const ${name}_end = $name + sizeof $name - 1;"
done >"$2"
echo "-include $2"
