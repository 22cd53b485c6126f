#!/bin/sh
# Usage: deb.sh BUILD
# Packs an installation under /usr as BUILD/tilejudge_VERSION_ARCHITECTURE.deb. $MAINTAINER names its maintainer.
set -eu
umask 022
build=$1
work=$build/deb
stage=$work/debian/tilejudge
version=$("$build/tilejudge" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)

rm -rf "$work"
"$(dirname "$0")/install.sh" "$build" /usr "$stage"
rm "$stage/usr/lib/tilejudge/installed" # dpkg removes it, not "make uninstall"
find "$stage/usr/lib/tilejudge/bin" -type f ! -name '*.py' -exec strip {} +
strip --strip-unneeded "$stage/usr/lib/libtilejudge.so.0"
strip --strip-debug "$stage/usr/lib/libtilejudge.a"
mkdir "$stage/DEBIAN"
echo "libtilejudge 0 tilejudge (>= $version)" >"$stage/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$stage/DEBIAN/triggers"

# dpkg-shlibdeps wants the layout of a source package around it.
: >"$work/debian/control"
libraries=$(cd "$work" && find debian/tilejudge/usr/lib/tilejudge/bin -type f -name 'tilejudge*' -exec dpkg-shlibdeps -O {} +)

cat >"$stage/DEBIAN/control" <<END
Package: tilejudge
Version: $version
Architecture: $architecture
Maintainer: ${MAINTAINER:-tilejudge <root@localhost>}
Installed-Size: $(du -sk "$stage" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, gcc, g++, make, cmake, python3, python3-numpy, unzip, libjs-katex
Suggests: postgresql, default-jdk-headless, nodejs, rustc
Section: education
Priority: optional
Description: judge and log validator for 2048, 2584 and Threes!
 Validates game logs, grades students' programs in a sandbox, runs tournaments
 and serves an online judge.
END

# The services are neither enabled nor started: most users want only the commands.
cat >"$stage/DEBIAN/postinst" <<'END'
#!/bin/sh
set -e
if command -v systemd-sysusers >/dev/null; then
    systemd-sysusers tilejudge.conf
fi
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload
    systemctl try-restart tilejudge.service tilejudge-worker.service
fi
END
cat >"$stage/DEBIAN/prerm" <<'END'
#!/bin/sh
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
    systemctl disable --now tilejudge.service tilejudge-worker.service
fi
END
chmod 755 "$stage/DEBIAN/postinst" "$stage/DEBIAN/prerm"
dpkg-deb --root-owner-group --build "$stage" "$build/tilejudge_${version}_$architecture.deb"
