"""The same checks on other processors, on the lowered 512-bit width, and under TSan."""

import os
import platform
import subprocess
from pathlib import Path

import pytest

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulated from x86-64 only")
CHECK = "libexec/flipdrop/flipdrop-check"
COMMAND = "bin/flipdrop"
BRIEFLY = "--time", 0.3, "--corpus", Path(__file__).resolve().parents[2] / "corpus"
# The reference takes most of a check's time on these, for their hundreds of thousands of small
# cases. Where it is slow they are left to 6x6, which has the same source.
LONGEST = {b"othello8.step", b"othello8.replay", b"othello8.perft"}


def run(*command, stdin=b""):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture
def make(root, build):
    """Builds programs in a tree of their own. A warning is an error."""

    def make_tree(name, goals, *variables):
        tree = os.path.relpath(build / name, root)
        goals = [f"{tree}/{goal}" for goal in goals]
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
def test_neon(make, build):
    cross = ["CC=aarch64-linux-gnu-gcc", "CFLAGS=-O1", "KERNEL_CFLAGS=-O2", "LDFLAGS=-static"]
    tree = make("aarch64", [CHECK, COMMAND], *cross)
    assert run("qemu-aarch64", tree / COMMAND, "othello", "perft", 7) == b"55092\n"
    targets = {*run(build / CHECK, "--list").split()} - LONGEST
    options = *sorted(map(bytes.decode, targets)), "--backend", "neon", *BRIEFLY
    assert b"neon" in run("qemu-aarch64", tree / CHECK, *options)


@on_x86
def test_the_512_bit_width_without_its_hardware(make, backends, build):
    if "avx512" in backends:
        pytest.skip("the 512-bit width is not lowered, since this processor runs avx512 itself")
    if "avx2" not in backends:
        pytest.skip("the 512-bit width is lowered to AVX2, which this processor lacks")
    # Only what LOWER_AVX512 changes is compiled again, and the linker takes it first.
    objects = [path.relative_to(build) for path in build.glob("obj/**/*.avx512*.o")]
    objects.append("obj/engine/core/backends.o")
    tree = make("lowered", objects, "CC=clang", "CFLAGS=-O1", "LOWER_AVX512=1")
    parts = *(tree / name for name in objects), build / "libexec/flipdrop/harness.a"
    run("cc", "-pthread", "-o", tree / "check", *parts, "-ldl")
    assert b"avx512" in run(tree / "check", "--backend", "avx512", *BRIEFLY)


def test_threads_do_not_race(make):
    """The backends share the code that divides work among threads."""
    flags = "CC=clang", "CFLAGS=-O1 -fsanitize=thread", "BACKENDS=portable"
    tree = make("tsan", [CHECK, COMMAND], *flags)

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
    run(tree / CHECK, "othello6.*", "blocks.*", "--threads", 4, *BRIEFLY)
