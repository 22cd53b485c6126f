#!/bin/sh
# Usage: sources.sh FOLDER [ARCHITECTURE]
# Unpacks Debian's sources of cJSON, zlib and cmocka, with Debian's fixes, as FOLDER/cjson, zlib and cmocka. They come
# from apt's mirror of the main archive, and apt checks their signatures. It needs no root.
# With an architecture, it unpacks that one's C library instead, as FOLDER/ARCHITECTURE. Unlike the cross compiler's
# copy, it has the modules of iconv.
set -eu
mkdir -p "$1/apt/lists/partial"
cd "$1/apt"
# shellcheck disable=SC2016 # these are apt's own variables
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Label: Debian' |
    sort -u >sources.list
if [ ! -s sources.list ]; then
    echo "apt knows no Debian mirror. On Debian, run \"apt-get update\" first. Elsewhere, set FOREIGN_SOURCES to a" \
        "folder that has the sources in cjson/, zlib/ and cmocka/." >&2
    exit 1
fi

private_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$PWD" \
        -o "Dir::State::Lists=$PWD/lists" -o "APT::Sandbox::User=$(id -un)" "$@"
}

if [ $# -gt 1 ]; then
    sed -i "s/^deb-src/deb [arch=$2]/" sources.list
    private_apt -o "APT::Architectures::=$2" update --error-on=any
    private_apt -o "APT::Architectures::=$2" download "libc6:$2"
    dpkg-deb --extract libc6_*.deb "../$2"
    [ -e "../$2/lib" ] || ln -s usr/lib "../$2/lib"
    cd .. && rm -rf apt
    exit
fi

echo "Fetching Debian's sources of cJSON, zlib and cmocka" >&2
private_apt update --error-on=any
private_apt source --download-only cjson zlib cmocka >/dev/null
for name in zlib cmocka cjson; do
    rm -rf "../$name"
    dpkg-source -q --no-copy --no-check -x "$name"_*.dsc "../$name"
done
cd ..
rm -rf apt
