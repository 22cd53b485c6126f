#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. make installs the packages that it needs,
# with the compilers, CMake and numpy. For Java, JavaScript or Rust, add default-jdk-headless, nodejs or rustc below.
set -euo pipefail
cd /autograder/source
apt-get update -qq
apt-get install -y -qq make
mkdir -p tilejudge
tar -xzf tilejudge.tar.gz -C tilejudge
make -C tilejudge
