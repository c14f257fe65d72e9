"""A bug planted in a copy of the engine must fail its proof, with a position that shows it."""

import ctypes
import re
import shutil
import subprocess

import pytest

from flipdrop.__main__ import main

KERNELS = "othello/kernels"

# The claim, the size, the file, its text, and what replaces that.
BUGS = {
    "a fill one step short": ("moves", 8, "bitboards.h", "found < SIZE - 2", "found < SIZE - 4"),
    "moves off the small board": (
        "moves", 6, "bitboards.h",
        "reach & ~(mover | opponent) & board_squares(SIZE)", "reach & ~(mover | opponent)",
    ),
    "a branch that one position takes": (
        "moves", 8, "bitboards.h",
        "return reach &", "if (mover == 0x81 && opponent == 0x4200) return 0; return reach &",
    ),
    "flips round an edge": (
        "flips", 8, "bitboards.h",
        "upwards(mover, inner, move, 9)", "upwards(mover, opponent, move, 9)",
    ),
    "a square byte that wraps": (
        "flips", 6, "positions.c", "bytes(squares, width);", "bytes(squares, width) & 63;"
    ),
    "short diagonals left out": ("sliced_moves", 8, "circuits.c", "length = 3", "length = 4"),
    "the last lane": (
        "sliced_moves", 6, "circuits.c",
        "ON_LINE(legal, i) = reach;", "ON_LINE(legal, i) = reach & UINT64_MAX >> 1;",
    ),
    "lanes that mix": (
        "sliced_moves", 6, "circuits.c", "reach |= after[i + 1];", "reach |= after[i + 1] << 1;"
    ),
    "runs backed on one side only": (
        "sliced_play", 8, "circuits.c", "i) = before[i] | after[i];", "i) = before[i];"
    ),
    "a disc not placed": (
        "sliced_play", 6, "circuits.c", "won[0] = ON_LINE(placed, 0);", "won[0] = (vec){0};"
    ),
}


@pytest.fixture
def engine(root, tmp_path):
    return shutil.copytree(root / "engine", tmp_path / "engine")


def plant(engine, name, old, new):
    path = engine / KERNELS / name
    text = path.read_text()
    assert text.count(old) == 1, f"the planted bug no longer applies to {name}"
    path.write_text(text.replace(old, new))


def prove(capsys, engine, claim, size, status):
    assert main(["prove", f"--engine={engine}", f"--claim={claim}", f"--size={size}"]) == status
    return capsys.readouterr()


def run_natively(engine, size, fields, library):
    """What the bitboard kernels of `engine` give for the printed position and move."""
    flags = [f"-I{engine}", f"-I{engine}/include", "-DBACKEND=portable", f"-DSIZE={size}"]
    source = engine / KERNELS / "positions.c"
    subprocess.run(["clang", "-shared", "-fPIC", *flags, source, "-o", library], check=True)
    kernels = ctypes.CDLL(library)

    cells = {8 * (i // size) + i % size: c for i, c in enumerate(fields["position"].split()[0])}
    mover, opponent = (sum(1 << s for s in cells if cells[s] == disc) for disc in "XO")
    move = fields.get("move", "64").split()[0]
    square = int(move) if move.isdigit() else "abcdefgh".index(move[0]) + 8 * (int(move[1]) - 1)

    def call(name, *more):
        answer = ctypes.c_uint64()
        values = ctypes.c_uint64(mover), ctypes.c_uint64(opponent), *more, answer
        kernels[f"{name}_portable_{size}"](*map(ctypes.byref, values), ctypes.c_size_t(1))
        return answer.value

    flips = call("flips", ctypes.c_uint8(square))
    return {
        "legal": call("moves"),
        "flips": flips,
        "next mover": opponent ^ flips,
        "next opponent": mover | flips | bool(flips) << square,
    }


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_shown_by_a_real_position(bug, root, engine, tmp_path, capsys):
    claim, size, *change = BUGS[bug]
    plant(engine, *change)
    printed = prove(capsys, engine, claim, size, status=1).out
    assert printed.startswith(f"WRONG   {size}x{size} {claim}\n")

    fields = dict(re.findall(r"^ +(.+): (.*)", printed, re.M))
    (name, given), (_, expected) = re.findall(r"^ +(.+) by the \w+: (\w+)", printed, re.M)
    right = run_natively(root / "engine", size, fields, tmp_path / "right.so")[name]
    assert int(expected, 16) == right != int(given, 16)
    if claim in ("moves", "flips"):
        assert int(given, 16) == run_natively(engine, size, fields, tmp_path / "wrong.so")[name]
    if bug == "the last lane":
        assert fields["lane"] == "63"


def test_a_wrong_transposition_is_shown_by_its_input(engine, capsys):
    plant(engine, "transpose.c", "swap_blocks(rows, 1, stride);", "")
    printed = prove(capsys, engine, "transpose", 8, status=1).out
    rows = {int(i): int(word, 16) for i, word in re.findall(r"input word (\d+): (\w+)", printed)}
    (column, given), (_, expected) = re.findall(r"word (\d+) by the \w+: (\w+)", printed)
    right = sum((word >> int(column) & 1) << row for row, word in rows.items())
    assert int(expected, 16) == right != int(given, 16)


def test_a_harmless_change_is_still_proved(engine, capsys):
    plant(engine, "bitboards.h", "return reach &", "if (!opponent) return 0; return reach &")
    printed = prove(capsys, engine, "moves", 8, status=0).out
    assert printed == "proved  8x8 moves, for every position\n"


def test_undefined_behaviour_is_trouble_and_names_its_place(engine, capsys):
    plant(engine, "bitboards.h", "return reach &", "return reach >> mover &")
    printed = prove(capsys, engine, "moves", 6, status=2)
    assert printed.out == ""
    assert "6x6 moves is not proved: positions.c: in legal_moves: a shift can be" in printed.err


def test_missing_sources_are_trouble(tmp_path, capsys):
    assert "clang could not compile" in prove(capsys, tmp_path, "moves", 6, status=2).err
