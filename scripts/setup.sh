#!/bin/sh
# Installs the Debian packages that the given make goals need and that are missing.
set -eu

# PACKAGE:COMMAND counts as present when the command is, wherever it came from.
build='gcc:cc libc6-dev'
fuzzers='python3 clang libclang-rt-dev llvm afl++'
run="$fuzzers python3-matplotlib"
prove='python3 clang python3-z3'
contest_languages='g++:c++ default-jdk-headless:javac nodejs:node'
other_processors='gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user'
test="$run $prove $contest_languages $other_processors libcmocka-dev python3-pytest python3-numpy
      python3-pytest-xdist git:git zip pkgconf:pkg-config groff-base man-db parallel"
lint='clang-format clang-tidy flake8 mypy shellcheck libcmocka-dev python3-matplotlib python3-z3 g++:c++'

packages_for() {
    case $1 in
    run) echo "$run" ;;
    fuzz | mutants | coverage) echo "$fuzzers" ;;
    prove) echo "$prove" ;;
    regress | measure-gate) echo 'python3 git:git' ;;
    test | test-* | trial-install) echo "$test" ;;
    trial-cluster) echo "$test slurm-wlm munge iproute2" ;;
    lint | lint-* | format) echo "$lint" ;;
    esac
}

is_present() {
    case $1 in
    *:*) command -v "${1#*:}" >/dev/null ;;
    *) [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | sort -u)" = installed ] ;;
    esac
}

[ $# -gt 0 ] || set -- run test lint
wanted=$build
for goal; do
    wanted="$wanted $(packages_for "$goal")"
done

missing=
for entry in $wanted; do
    case " $missing " in
    *" ${entry%:*} "*) ;;
    *) is_present "$entry" || missing="$missing ${entry%:*}" ;;
    esac
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Install its equivalents of these Debian packages:$missing" >&2
    exit 0
fi

echo "Installing:$missing" >&2
as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=$(command -v sudo) || {
        echo "There is no sudo. As root, run: apt-get install$missing" >&2
        exit 2
    }
fi
$as_root apt-get update -qq || echo 'Some package lists could not be updated.' >&2
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
