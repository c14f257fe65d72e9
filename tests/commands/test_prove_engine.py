"""A fault planted in a copy of the engine fails its proof, with an input that shows it.
`make prove` has the engine as it is."""

import json
import platform
import re
import shutil
from pathlib import Path

import pytest

KERNELS = "othello/kernels"
CONFIRMED = "Confirmed by running the code."

# The operation, the backend, the file, its text, what replaces that, and part of the verdict.
FAULTS = {
    "a fill one step short": (
        "othello8.moves", "portable", f"{KERNELS}/bitboards.h",
        "found < SIZE - 2", "found < SIZE - 4", "legal by moves: 0x0000000000000000\n",
    ),
    "moves off the small board": (
        "othello6.moves", "portable", f"{KERNELS}/bitboards.h",
        "reach & ~(mover | opponent) & board_squares(SIZE)", "reach & ~(mover | opponent)",
        "legal by the rule: 0x0000000000000000\n",
    ),
    "a square byte that wraps": (
        "othello6.flips", "portable", f"{KERNELS}/positions.c",
        "bytes(squares, width);", "bytes(squares, width) & 63;", " (no square)\n",
    ),
    "a pass that is taken for a move": (
        "othello6.step", "portable", f"{KERNELS}/positions.c",
        "moved & FLIPDROP_STEP_PASSED", "vec_splat(FLIPDROP_STEP_PASSED)", "move: 64 (no square)\n",
    ),
    "the last lane": (
        "othello6.sliced_moves", "portable", f"{KERNELS}/sliced_lines.c",
        "i) = reach;", "i) = reach & (plane){UINT64_MAX, INT64_MAX};",
        "lane: 127 of 128\n",
    ),
    "lanes that mix": (
        "othello6.sliced_moves", "avx512", f"{KERNELS}/sliced_sweeps.c",
        "any_of(arriving, count);", "any_of(arriving, count) << 1;", "legal differs",
    ),
    "runs backed on one side only": (
        "othello6.sliced_play", "avx2", f"{KERNELS}/sliced_play.c",
        "forwards[i] | backwards[i];", "forwards[i];", "next mover differs",
    ),
    "kept runs that are backed on one side only": (
        "othello6.sliced_play", "portable", f"{KERNELS}/sliced_lines.c",
        "i) = before[i] | after[i];", "i) = before[i];", "legal differs",
    ),
    "a run that wraps in the inlined moves": (
        "othello8.moves", "portable", "include/flipdrop/inline.h",
        "(size, mover, inner, 9)", "(size, mover, opponent, 9)", "lane: 0 of 1\n",
    ),
    "a bit that strays from the next lane of a row": (
        "othello6.moves", "avx2", f"{KERNELS}/rows.c",
        "inner & mover >> 1;", "inner & mover >> 9;", " of 32\n",
    ),
    "a disc placed by a move that flips nothing": (
        "othello6.row_play", "portable", f"{KERNELS}/rows.c",
        "disc & ~is_flipless;", "disc;", " of the next opponent differs",
    ),
    "a round of swaps left out": (
        "othello8.transpose", "portable", f"{KERNELS}/transpose.c",
        "swap_blocks(rows, 8, 1, stride);", "", "input word ",
    ),
    # Needles: each is in one lane of one backend, and needs 32 or more exact bits.
    "a needle in a byte shuffle": (
        "othello8.flips", "avx2", "simd/avx2.h",
        "    const __m128i order",
        "v[2] ^= (uint64_t)(v[2] >> 16 == 0x6b354d920708) << 9; const __m128i order",
        "lane: 2 of ",
    ),
    "a needle in ternary logic": (
        "othello8.step", "avx512", "simd/avx512.h",
        "return TERNARY(0xca, mask, if_set, if_clear);",
        "mask[7] &= -(uint64_t)(if_clear[7] >> 32 != 0x4d926b35);"
        "return TERNARY(0xca, mask, if_set, if_clear);",
        "lane: 7 of 9\n",
    ),
    "a needle in a byte reversal": (
        "othello8.flips", "neon", "simd/neon.h",
        "return (vec)vrev64q_u8((uint8x16_t)v);",
        "v[1] ^= (uint64_t)(v[1] >> 24 == 0x6b354d9207) << 9;"
        "return (vec)vrev64q_u8((uint8x16_t)v);",
        "lane: 1 of ",
    ),
}
PROCESSORS = {"avx2": "x86_64", "avx512": "x86_64", "neon": "aarch64"}


@pytest.fixture
def engine(root, tmp_path):
    return shutil.copytree(root / "engine", tmp_path / "engine")


def plant(engine, name, old, new):
    text = (engine / name).read_text()
    assert text.count(old) == 1, f"the planted fault no longer applies to {name}"
    (engine / name).write_text(text.replace(old, new))


def prove(flipdrop, engine, operation, backend, status):
    """The verdicts, by operation."""
    record = engine / "proof.json"
    options = "--backend", backend, "--engine", engine, "--json", record
    flipdrop("prove", operation, *options, status=status)
    return {row["operation"]: row for row in json.loads(record.read_text())["claims"]}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_refuted(fault, flipdrop, engine, backends):
    operation, backend, *change, shown = FAULTS[fault]
    processor = PROCESSORS.get(backend, platform.machine())
    if processor != platform.machine() and not Path(f"/usr/{processor}-linux-gnu").exists():
        pytest.skip(f"{backend}: there is no C library for {processor}")
    plant(engine, *change)
    verdict = prove(flipdrop, engine, operation, backend, status=1)[operation]
    assert verdict["status"] == "refuted" and shown in verdict["message"]
    if backend in backends or backend == "neon" and shutil.which("qemu-aarch64"):
        assert verdict["message"].endswith(CONFIRMED)
    else:
        assert re.search(f"(Not run to confirm it: .*|{CONFIRMED})$", verdict["message"])


def test_a_step_is_not_proved_while_its_moves_are_wrong(flipdrop, engine):
    plant(engine, *FAULTS["moves off the small board"][2:5])
    verdicts = prove(flipdrop, engine, "othello6.step", "portable", status=1)
    assert [row["status"] for row in verdicts.values()] == ["refuted", "proved", "unknown"]
    assert "rests on othello6.moves" in verdicts["othello6.step"]["message"]


def test_a_harmless_change_is_still_proved(flipdrop, engine):
    plant(
        engine,
        f"{KERNELS}/bitboards.h",
        "return reach &",
        "if (!opponent) return 0; return reach &",
    )
    options = "othello8.moves", "--backend", "portable", "--engine", engine
    verdict, total = flipdrop("prove", *options).stdout.splitlines()
    assert verdict.startswith(
        "proved     othello8.moves  portable  for every position, in batches of 1 to 2 and 8; "
    )
    assert total == "1 of 1 claims proved."


def test_auto_is_the_backend_that_runs(flipdrop, backends):
    printed = flipdrop("prove", "othello6.transpose", "--backend", "auto").stdout
    assert printed.split()[:3] == ["proved", "othello6.transpose", backends[0]]


@pytest.mark.parametrize("arguments, message", [
    (["othello8.perft"], "nothing to prove matches othello8.perft; there are othello8.moves, "),
    (["--backend", "reference"], "there is no backend reference to prove; try portable, "),
    (["--engine", "nowhere"], "nowhere/build.mk: No such file"),
    (["--json", "nowhere/proof.json"], "nowhere/proof.json: No such file"),
])
def test_what_cannot_be_done_is_named(arguments, message, flipdrop, tmp_path):
    done = flipdrop("prove", *arguments, status=2, cwd=tmp_path)
    assert message in done.stderr and "proved" not in done.stdout
