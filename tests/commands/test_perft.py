"""flipdrop othello perft"""

import pytest

COUNTS = {
    8: [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800],
    6: [1, 4, 12, 56, 244, 1364, 7604, 47740, 308716, 2114912, 14976792, 108820292],
}
START = "-" * 27 + "OX" + "-" * 6 + "XO" + "-" * 27
BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"
WIPEOUT = "e6f4e3f6g5d6e7f5c5"


@pytest.fixture
def perft(flipdrop):
    def count(*arguments):
        return int(flipdrop("othello", "perft", *arguments).stdout)

    return count


@pytest.mark.parametrize("size", [6, 8])
def test_every_backend_gives_the_known_counts(perft, backends, size):
    for backend in backends:
        depths = range(8 if backend == "reference" else 12)
        counts = [perft(depth, "--size", size, "--backend", backend) for depth in depths]
        assert counts == COUNTS[size][: len(depths)], backend


@pytest.mark.parametrize(
    "convention, count", [("bik", 1939886636), ("edax", 1939879668), ("free-pass", 1939899208)]
)
def test_conventions_with_a_table(perft, convention, count):
    assert perft(12, "--hash", 8, "--convention", convention) == count


def test_moves_continue_a_position(perft):
    expected = perft(7, "--moves", "f5d6")
    assert expected not in COUNTS[8]
    assert perft(7, "--position", f"{START} X", "--moves", "F5 D6") == expected
    assert perft(6, "--position", "-" * 14 + "OX----XO" + "-" * 14 + " O") == COUNTS[6][6]


@pytest.mark.parametrize(
    "arguments, lines",
    [
        ([3], ["d3: 14", "c4: 14", "f5: 14", "e6: 14", "56"]),
        ([0], ["1"]),
        ([1, "--moves", BLACK_MUST_PASS], ["pass: 1", "1"]),
        ([1, "--moves", BLACK_MUST_PASS, "--convention", "free-pass"], ["pass: 2", "2"]),
        ([3, "--moves", WIPEOUT], ["1"]),
        ([3, "--moves", WIPEOUT, "--convention", "edax"], ["0"]),
    ],
)
def test_divide(flipdrop, arguments, lines):
    assert flipdrop("othello", "perft", "--divide", *arguments).stdout.splitlines() == lines


@pytest.mark.parametrize("convention", ["bik", "edax", "free-pass"])
@pytest.mark.parametrize("arguments", [[1], [10], [8, "--moves", WIPEOUT[:-6]]])
def test_shards_add_up_however_each_is_run(perft, convention, arguments):
    whole = [*arguments, "--convention", convention]
    ways = [["--hash", 1], ["--backend", "portable"], ["--threads", 3]]
    parts = [perft(*whole, "--shard", f"{i}/3", *way) for i, way in enumerate(ways)]
    assert sum(parts) == perft(*whole)
    assert max(parts) < sum(parts)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "one DEPTH"),
        (["x"], "DEPTH takes a whole number"),
        ([3, "--size", 7], "--size takes 6 or 8"),
        ([3, "--shard", "2/2"], "--shard takes I/N"),
        ([3, "--backend", "sse9"], "portable or reference"),
        ([3, "--div"], "did you mean --divide"),
        ([3, "--position", f"{START} X", "--size", 6], "--position"),
        ([3, "--moves", "f5c5"], "--moves, column 3: move 2 (c5) flips nothing"),
        ([3, "--position", f"{START} X", "--moves", "a1"], "--moves, column 1: move 1 (a1)"),
        ([3, "--position", "XO X"], "--position takes 64 or 36"),
    ],
)
def test_bad_requests_name_their_cause(flipdrop, arguments, message):
    done = flipdrop("othello", "perft", *arguments, status=2)
    assert message in done.stderr
    assert done.stdout == ""
