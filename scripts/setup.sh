#!/bin/sh
# Installs what the given make goals need and is missing, on Debian or Ubuntu.
set -eu

# PACKAGE:COMMAND counts as present when the command is, wherever it came from.
build='gcc:cc libc6-dev make:make'
fuzzers='python3 clang llvm afl++'
run="$fuzzers python3-matplotlib python3-z3"
prove='python3 clang python3-z3 libc6-dev-arm64-cross'
contest_languages='g++:c++ default-jdk-headless:javac nodejs:node'
other_processors='gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user'
test="$run $prove $contest_languages $other_processors libcmocka-dev python3-pytest python3-numpy
      python3-pytest-xdist python3-pytest-timeout python3-pip python3-venv git:git zip
      pkgconf:pkg-config groff-base man-db parallel"
lint='clang-format clang-tidy flake8 mypy shellcheck libcmocka-dev python3-matplotlib python3-z3 g++:c++
      python3-numpy'

packages_for() {
    case $1 in
    run) echo "$run" ;;
    fuzz | mutants | coverage) echo "$fuzzers" ;;
    prove) echo "$prove" ;;
    regress | measure-gate) echo 'python3 git:git g++:c++' ;;
    test | test-* | trial-install) echo "$test" ;;
    trial-cluster) echo "$test slurm-wlm munge iproute2" ;;
    lint-workflows) echo shellcheck ;;
    lint | lint-* | format) echo "$lint" ;;
    esac
}

is_present() {
    case $1 in
    *:*) command -v "${1#*:}" >/dev/null ;;
    *) [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | sort -u)" = installed ] ;;
    esac
}

is_wanted() {
    case " $wanted " in *" $1 "*) ;; *) return 1 ;; esac
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    [ $# -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Install its equivalents of these Debian packages: $*" >&2
        return 0
    fi
    if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
        echo "There is no sudo. As root, run: apt-get install $*" >&2
        exit 2
    fi
    echo "Installing: $*" >&2
    [ -n "$has_updated" ] || as_root apt-get update -qq ||
        echo 'Some package lists could not be updated.' >&2
    has_updated=yes
    apt_install "$@" && return
    # One name that this release lacks makes apt install none.
    failed=
    for package; do
        apt_install "$package" || failed="$failed $package"
    done
    [ -n "$failed" ] || return 0
    echo "These could not be installed:$failed" >&2
    exit 2
}

# dpkg prints several lines for each package even under -qq, so they are shown only on failure.
apt_install() {
    said=$(as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" 2>&1) && return
    printf '%s\n' "$said" >&2
    return 1
}

missing_packages() {
    for entry in $wanted; do
        is_present "$entry" || echo "${entry%:*}"
    done | sort -u
}

# What is needed depends on the release, so it is asked of the tools once they are there. Ubuntu
# 22.04's clang brings its own runtime, and 24.04's AFL++ is built on an older clang than `clang`.
missing_companions() {
    for compiler in clang afl-clang-fast; do
        is_wanted afl++ || break
        home=$(AFL_QUIET=1 $compiler -print-resource-dir 2>/dev/null) || continue
        version=${home##*/}
        ls "$home"/lib/*/libclang_rt.fuzzer*.a >/dev/null 2>&1 || echo "libclang-rt-${version%%.*}-dev"
    done | sort -u
    if is_wanted python3 && ! "${PYTHON:-/usr/bin/python3}" -c 'import tomllib' 2>/dev/null; then
        is_present python3-tomli || echo python3-tomli
    fi
}

# Neither Debian 12 nor Ubuntu has a package. `make lint` says so if it is still missing.
install_actionlint() {
    tools=$(realpath -m "${BUILD:-build}/tools")
    if command -v actionlint >/dev/null || [ -x "$tools/bin/actionlint" ]; then
        return
    elif command -v micromamba >/dev/null; then
        echo "Installing actionlint in $tools" >&2
        micromamba create -q -y -p "$tools" -c conda-forge actionlint >&2
    elif command -v go >/dev/null; then
        echo "Installing actionlint in $tools" >&2
        GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    fi
}

[ $# -gt 0 ] || set -- run test lint
wanted=$build has_updated=
for goal; do
    wanted="$wanted $(packages_for "$goal" | tr '\n' ' ')"
done

# shellcheck disable=SC2046 # one word for each package
install_packages $(missing_packages)
# shellcheck disable=SC2046
install_packages $(missing_companions)
case " $* " in *' lint '* | *' lint-workflows '*) install_actionlint ;; esac
