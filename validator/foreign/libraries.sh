#!/bin/sh
# Usage: CC=COMPILER libraries.sh SOURCES FOLDER NAME...
# Builds libcjson, zlib or cmocka for another system, into FOLDER, with the files that pkg-config finds them by.
set -eu
sources=$(cd "$1" && pwd)
mkdir -p "$2"
cd "$2"
shift 2

for name; do
    flags=
    case $name in
    libcjson) from=cjson headers=cjson files=cJSON ;;
    zlib) from=zlib headers=zlib files="adler32 crc32 inffast inflate inftrees zutil" ;;
    cmocka)
        from=cmocka/src headers=cmocka/include files=cmocka
        for header in SIGNAL STRINGS INTTYPES MALLOC; do flags="$flags -DHAVE_${header}_H"; done
        ;;
    esac
    echo "CC $name"
    mkdir -p "$name"
    for file in $files; do
        # shellcheck disable=SC2086 # several words each
        $CC -O2 -w $flags -I"$sources/$headers" -c -o "$name/$file.o" "$sources/$from/$file.c"
    done
    rm -f "lib$name.a"
    ${AR:-ar} qcs "lib$name.a" "$name"/*.o
    printf 'Name: %s\nDescription:\nVersion:\nCflags: -I%s\nLibs: -L%s -l%s\n' \
        "$name" "$sources/$headers" "$PWD" "$name" >"$name.pc"
done
