#!/usr/bin/env bash
# Usage: tests/sandbox/matrix.sh BUILD [SETTING...]
# Runs the sandbox's tests in each setting, or in those named. All but qemu need root.
#
#   root             namespaces, and the cgroups that root gets here
#   nobody           a user namespace, and no cgroup
#   bare-cgroup      as root, with a cgroup v2 that has no controllers, as in a login under systemd
#   refused          as root, with namespaces refused
#   refused-nobody   the same as an ordinary user
#   traced           as root, with the seccomp listener taken, as on WSL2
#   traced-nobody    the same as an ordinary user
#   traced-refused   the same as an ordinary user, with namespaces refused too
#   qemu             cgroup v2 under Debian's kernel: see guest.sh
set -euo pipefail
cd "$(dirname "$0")/../.."
build=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- root nobody bare-cgroup refused refused-nobody traced traced-nobody traced-refused qemu

# A copy that any user can reach.
stage=$(mktemp -d /tmp/tilejudge-matrix-XXXXXX)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage"/{build/libexec,build/tests,tests}
cp "$build/tilejudge" "$stage/build"
cp "$build/libexec/tilejudge-grade" "$stage/build/libexec"
cp -r "$build/tests/sandbox" "$stage/build/tests"
cp -r tests/e2e "$stage/tests"
chmod -R a+rX "$stage"

as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
refused=("$stage/build/tests/sandbox/tools/refuse" namespaces)
traced=("$stage/build/tests/sandbox/tools/refuse" listener)
# Only in a mount namespace of its own.
# shellcheck disable=SC2016 # for the inner shell
without_v1=(unshare --mount --propagation private sh -c 'umount -n -a -l -t cgroup && exec "$@"' sh)
root_backend=cgroup-v1
[ "$(stat -f -c %T /sys/fs/cgroup)" != cgroup2fs ] || root_backend=polling # this shell shares the cgroup

# on_host "TIER BACKEND" [WRAPPER...]
on_host() {
    local start=("${@:2}" env -i -C "$stage" PATH=/usr/bin:/bin HOME=/nonexistent "TILEJUDGE_TEST_EXPECT=$1")
    local status=0
    if [ "$(id -u)" != 0 ]; then
        echo "This setting needs root: try \"sudo make test-sandbox\"."
        return 1
    fi
    for test in "$stage"/build/tests/sandbox/test_*; do
        "${start[@]}" "$test" || status=1
    done
    "${start[@]}" TILEJUDGE_TEST_RUNS=1000 "${PYTHON:-/usr/bin/python3}" -B -m pytest -q -rs -p no:cacheprovider \
        "$stage"/tests/e2e/test_run*.py "$stage"/tests/e2e/test_sandbox*.py \
        "$stage"/tests/e2e/test_doctor.py::test_doctor_tries_every_layer_and_language || status=1
    return $status
}

download_kernel() {
    local options=(-qq -o "Dir::State::Lists=$stage/kernel/lists" -o "Dir::Cache=$stage/kernel/cache"
        -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3)
    local package
    mkdir -p "$stage"/kernel/{lists,cache/archives}/partial
    apt-get "${options[@]}" update || return 1
    package=$(apt-cache "${options[@]:1}" depends linux-image-cloud-amd64 |
        sed -n 's/^ *Depends: \(linux-image-.*\)/\1/p')
    [ -n "$package" ] && echo "Downloading $package for QEMU" &&
        (cd "$stage/kernel" && apt-get "${options[@]}" download "$package")
}

# Unpacked into the build folder and never installed, so that the machine's own boot is left alone. apt gets lists of
# its own, since a fresh machine has none, and old ones name a kernel that is gone.
fetch_kernel() {
    if ! download_kernel; then
        echo "Debian's linux-image-cloud-amd64 could not be downloaded. Set TILEJUDGE_TEST_KERNEL to an x86-64"
        echo "kernel image, 5.14 or later, with cgroup v2 and Landlock."
        return 1
    fi
    dpkg-deb --fsys-tarfile "$stage"/kernel/*.deb | tar -x -C "$stage/kernel" --wildcards './boot/vmlinuz-*' &&
        mv "$stage"/kernel/boot/vmlinuz-* "$1"
}

make_guest() {
    local root=$stage/guest
    mkdir -p "$root"/usr/{bin,lib,lib64}
    ln -s usr/bin usr/lib usr/lib64 "$root"
    cp -r "$stage/build" "$root"
    rm -r "$root/build/libexec"
    cp "$(command -v busybox)" "$(command -v setpriv)" "$root/usr/bin"
    cp tests/sandbox/guest.sh "$root/init"
    ln -s busybox "$root/usr/bin/sh"
    find "$root" -type f -perm -u+x -exec ldd {} + 2>/dev/null | sed -n 's|^\t[^/]*\(/[^ ]*\) (.*|\1|p' | sort -u |
        while read -r library; do install -D "$library" "$root$library"; done
    chmod -R a+rX "$root"
    (cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$1"
}

in_qemu() {
    local kernel=${TILEJUDGE_TEST_KERNEL:-$build/vmlinuz}
    [ -f "$kernel" ] || fetch_kernel "$kernel" || return 1
    make_guest "$stage/initrd"
    # The guest's clock counts instructions and skips idle time, so the host's load cannot change a verdict.
    timeout 3600 qemu-system-x86_64 -accel tcg -icount shift=2,sleep=off -nic none -m 1024 -nographic -no-reboot \
        -kernel "$kernel" -initrd "$stage/initrd" \
        -append 'console=ttyS0 cgroup_no_v1=all mitigations=off loglevel=1 panic=-1' </dev/null |
        sed -un 's/\r//g; s/.*guest: start/guest: start/; /guest: start/,$p' | tee "$stage/console"
    grep -qx 'guest: passed' "$stage/console"
}

try_setting() {
    case $1 in
    root) on_host "namespaces $root_backend" ;;
    nobody) on_host "namespaces polling" "${as_nobody[@]}" ;;
    bare-cgroup) on_host "namespaces polling" "${without_v1[@]}" ;;
    refused) on_host "landlock $root_backend" "${refused[@]}" ;;
    refused-nobody) on_host "landlock polling" "${as_nobody[@]}" "${refused[@]}" ;;
    traced) on_host "namespaces $root_backend" "${traced[@]}" ;;
    traced-nobody) on_host "namespaces polling" "${as_nobody[@]}" "${traced[@]}" ;;
    traced-refused) on_host "landlock polling" "${as_nobody[@]}" "${traced[@]}" "${refused[@]}" ;;
    qemu) in_qemu ;;
    *) echo "There is no such setting." && false ;;
    esac
}

failed=
for setting; do
    echo "==== $setting"
    SECONDS=0
    try_setting "$setting" >"$stage/log" 2>&1 || failed="$failed $setting"
    grep -Ev '^\[( RUN   |       OK|======)' "$stage/log" || true
    echo "$SECONDS s"
done
[ -z "$failed" ] || { echo "Failed:$failed" && exit 1; }
