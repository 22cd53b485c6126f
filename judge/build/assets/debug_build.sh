#!/bin/sh
# Runs a build with compilers that add debug information and the crash handler, and that do not strip.
# Usage: debug_build.sh HANDLER_SOURCE BUILD_COMMAND [ITS ARGUMENTS]
set -e
tools=$PWD/.tilejudge-debug
mkdir "$tools"
printf '%s' "$1" | gcc -xc -fPIC -c -o "$tools/handler.o" -
cat >"$tools/cc" <<'END'
#!/bin/sh
tools=${0%/*}
PATH=$(cat "$tools/path")
links=yes
for word; do
    shift
    case $word in
    -s) continue ;;
    -c | -S | -E | -M | -MM | -shared | -r | --version | -dump* | -print*) links= ;;
    esac
    set -- "$@" "$word"
done
[ -z "$links" ] || set -- "$@" -xnone "$tools/handler.o" -lbacktrace
exec "${0##*/}" "$@" -g1
END
chmod +x "$tools/cc"
printf '%s' "$PATH" >"$tools/path"
for name in c++ gcc g++; do
    cp "$tools/cc" "$tools/$name"
done
printf '#!/bin/sh\n' >"$tools/strip"
chmod +x "$tools/strip"
build=$2
shift 2
PATH=$tools:$PATH exec sh -c "$build" sh "$@"
