#!/usr/bin/env bash
# What must work on a newly installed system. debian13.sh runs it in a Debian 13 root.
set -euo pipefail
tilejudge=$PWD/build/tilejudge
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grep PRETTY_NAME /etc/os-release
make --silent demo | grep -vE '^(CC|LD) '
g++ --version | sed -n 1p
"$tilejudge" doctor

# The exit status is 0 only for AC.
grade() {
    echo "== $1"
    "$tilejudge" grade 2048-play "$work/$1" --games 5 >"$work/result.txt" || { cat "$work/result.txt" && exit 1; }
    grep "^AC " "$work/result.txt"
}

for language in c c++ python; do
    "$tilejudge" start 2048-play "$work/$language" --language $language >/dev/null
    grade $language
done

for language in c c++; do
    cp -r "$work/$language" "$work/$language-cmake"
    rm "$work/$language-cmake/"[Mm]akefile
    cat >"$work/$language-cmake/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.10)
project(player C CXX)
file(GLOB sources *.c *.cpp)
add_executable(player ${sources})
target_link_libraries(player m)
END
    grade $language-cmake
done

# GCC 12 builds both of these files, and GCC 14 by itself builds neither.
cp -r "$work/c++-cmake" "$work/old-code"
printf '#include <iostream>\nuint32_t cell;\n' >"$work/old-code/board.cpp"
printf 'int first(void) { int *cell = 1; return getpid(); }\n' >"$work/old-code/old.c"
grade old-code
