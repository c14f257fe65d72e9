"""The same checks on other processors, on the lowered 512-bit width, and under TSan."""

import os
import platform
import subprocess

import pytest

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulated from x86-64 only")
CHECK = "libexec/flipdrop/flipdrop-check"
BRIEFLY = "--time", 1
COMMAND = "bin/flipdrop"


def run(*command, stdin=b""):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, timeout=600)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture
def make(root, build):
    """Builds programs in a tree of their own. A warning is an error."""

    def make_tree(name, goals, *variables):
        tree = os.path.relpath(build / name, root)
        goals = [f"{tree}/{goal}" for goal in [*goals, "obj/shared"]]
        jobs = f"-j{os.cpu_count()}"
        run("make", "-C", root, jobs, f"BUILD={tree}", "CPPFLAGS=-Werror", *variables, *goals)
        return root / tree

    return make_tree


@on_x86
def test_a_processor_without_avx2_runs_portable(build):
    old = ["qemu-x86_64", "-cpu", "qemu64"]
    assert run(*old, build / COMMAND, "backends").split() == [b"portable", b"reference"]
    games = run(*old, build / COMMAND, "othello", "gen", "--count", 700)
    assert games == run(build / COMMAND, "othello", "gen", "--count", 700)
    assert b"portable" in run(*old, build / CHECK, "othello6.*", "blocks.*", *BRIEFLY)


@on_x86
def test_a_processor_without_avx512_picks_avx2(build):
    backends = run("qemu-x86_64", "-cpu", "Haswell", build / COMMAND, "backends")
    assert backends.split() == [b"avx2", b"portable", b"reference"]


@on_x86
def test_neon(make):
    cross = ["CC=aarch64-linux-gnu-gcc", "CFLAGS=-O2", "LDFLAGS=-static"]
    tree = make("aarch64", [CHECK, COMMAND], *cross)
    assert run("qemu-aarch64", tree / COMMAND, "othello", "perft", 7) == b"55092\n"
    assert b"neon" in run("qemu-aarch64", tree / CHECK, "--backend", "neon", *BRIEFLY)


@on_x86
def test_the_512_bit_width_without_its_hardware(make, backends):
    if "avx2" not in backends:
        pytest.skip("the 512-bit width is lowered to AVX2, which this processor lacks")
    tree = make("lowered", [CHECK], "CC=clang", "CFLAGS=-O2", "LOWER_AVX512=1")
    assert b"avx512" in run(tree / CHECK, "--backend", "avx512", *BRIEFLY)


def test_threads_do_not_race(make):
    tree = make("tsan", [CHECK, COMMAND], "CC=clang", "CFLAGS=-O1 -fsanitize=thread")

    def threaded(*arguments, stdin=b""):
        alone = run(tree / COMMAND, *arguments, "--threads", 1, stdin=stdin)
        assert run(tree / COMMAND, *arguments, "--threads", 4, stdin=stdin) == alone
        return alone

    games = threaded("othello", "gen", "--count", 20000)
    threaded("othello", "replay", "--output", "plies", stdin=games)
    boards = threaded("blocks", "gen", "--count", 20000)
    threaded("blocks", "solve", stdin=boards)
    threaded("othello", "perft", 9)
    threaded("othello", "perft", 10, "--hash", 4)
    run(tree / CHECK, "--backend", "auto", "--threads", 4, *BRIEFLY)
