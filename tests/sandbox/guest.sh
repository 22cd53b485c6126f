#!/bin/sh
# The first process of matrix.sh's virtual machine, which has only cgroup v2, BusyBox and the tests.
export PATH=/usr/bin TILEJUDGE_TEST_EMULATED=1

# pivot_root does not work on the initial root file system, so move to another.
if [ "${1:-}" != moved ]; then
    busybox mkdir /new
    busybox mount -t tmpfs -o mode=755 root /new
    busybox cp -a /usr /bin /lib /lib64 /build /init /new
    exec busybox switch_root /new /init moved
fi

/usr/bin/busybox --install -s /usr/bin
mkdir /proc /dev /cgroup /tmp
chmod 1777 /tmp
mount -t proc proc /proc
mount -t devtmpfs dev /dev
mkdir /dev/pts
mount -t devpts pts /dev/pts
mount -t cgroup2 -o nsdelegate cgroup /cgroup
ip link set lo up
echo '+memory +pids' >/cgroup/cgroup.subtree_control

as_nobody='/usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups'
refused='/build/tests/sandbox/tools/refuse namespaces'
result=passed

# Runs a command alone in a fresh cgroup that nobody owns, as "systemd-run --scope -p Delegate=yes" does.
delegated() {
    scope=$(mktemp -d /cgroup/scope-XXXXXX)
    chmod 755 "$scope"
    (cd "$scope" && chown 65534:65534 . cgroup.procs cgroup.threads cgroup.subtree_control)
    sh -c 'echo 0 >"$0/cgroup.procs" && exec "$@"' "$scope" "$@"
}

# run_tests "TIER BACKEND" "TEST..." [WRAPPER...]
run_tests() {
    export TILEJUDGE_TEST_EXPECT="$1"
    tests=$2
    shift 2
    echo "guest: $TILEJUDGE_TEST_EXPECT: ${*:-root}"
    for test in $tests; do
        "$@" "/build/tests/sandbox/test_$test" || result=failed
    done
    "$@" /build/tilejudge run --report /proc/self/fd/1 -- true </dev/null |
        grep "\"OK\".*\"${TILEJUDGE_TEST_EXPECT% *}\".*\"${TILEJUDGE_TEST_EXPECT#* }\"" || result=failed
}

echo "guest: start, Linux $(uname -r)"
run_tests 'namespaces cgroup-v2' 'process limits'
# shellcheck disable=SC2086 # the wrappers are lists of words
{
    run_tests 'namespaces cgroup-v2' 'process limits files isolation' delegated $as_nobody
    run_tests 'landlock cgroup-v2' 'files isolation' delegated $as_nobody $refused
}
find /cgroup /tmp -name 'tilejudge-box-*' | grep . && result=failed
echo "guest: $result"
poweroff -f
