"""The numpy module converts an argument exactly, or refuses it and says where."""

import array
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_module import blocks, othello, squares_of

pytestmark = pytest.mark.filterwarnings("error")

GAMES = othello.games(24, seed=3)
BLACK, WHITE, _ = othello.positions(GAMES)
# Late enough that some have square 63, and so are above 2**63.
MOVER, OPPONENT, SQUARES = BLACK[:, 50].copy(), WHITE[:, 50].copy(), GAMES[:, 50].astype(np.uint8)
START = [int(side[0]) for side in othello.start(1)]
BOARDS = np.array([[[7, 0, 0], [7, 7, 7]], [[9, 9, 9], [9, 0, 0]]], np.uint8)


def unaligned(values):
    return np.frombuffer(b"\0" + values.tobytes(), values.dtype, offset=1).reshape(values.shape)


def widened(values):
    return values.astype(f"{values.dtype.kind}8")


class Tensor:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return self.values


FORMS = {
    "list": lambda values: values.tolist(),
    "tuple of rows": tuple,
    "objects": lambda values: values.astype(object),
    "wide": widened,
    "big-endian": lambda values: values.astype(f">{values.dtype.kind}8"),
    "strided": lambda values: np.repeat(values, 2, axis=-1)[..., ::2],
    "reversed": lambda values: np.flip(np.flip(values).copy()),
    "Fortran": np.asfortranarray,
    "unaligned and read-only": lambda values: unaligned(widened(values)),
    "nothing masked": lambda values: np.ma.array(values, mask=False),
    "memoryview": memoryview,
    "tensor": Tensor,
}
CALLS = {
    "moves": (othello.moves, MOVER, OPPONENT),
    "step": (othello.step, *(each.reshape(4, 6) for each in (MOVER, OPPONENT, SQUARES))),
    "rollouts": (lambda *sides: othello.rollouts(*sides, 3), MOVER, OPPONENT),
    "planes": (othello.planes, BLACK),
    "positions": (othello.positions, GAMES),
    "sides": (othello.sides, GAMES),
    "solve": (blocks.solve, BOARDS),
}


@pytest.mark.parametrize("name", CALLS)
def test_every_form_gives_the_same(name):
    assert MOVER.min() < 2**63 <= MOVER.max()
    function, *arguments = CALLS[name]
    before = [each.copy() for each in arguments]
    expected = function(*arguments)
    for label, form in FORMS.items():
        assert_array_equal(function(*map(form, arguments)), expected, label)
    assert all(map(np.array_equal, arguments, before))


@pytest.mark.parametrize("name", CALLS)
def test_other_types_are_refused(name):
    function, *arguments = CALLS[name]
    for i, right in enumerate(arguments):
        wrong = [right.astype(kind) for kind in (float, bool, complex, str, "m8[ns]")]
        for value in *wrong, wrong[0].tolist(), wrong[1].tolist(), None, "f5", {1}, iter([1]):
            with pytest.raises(TypeError, match="integer"):
                function(*arguments[:i], value, *arguments[i + 1 :])
        masked = np.ma.masked_equal(right, right.max())
        for value in masked, list(masked):
            with pytest.raises(ValueError, match="masked"):
                function(*arguments[:i], value, *arguments[i + 1 :])


@pytest.mark.parametrize("dtype", np.typecodes["AllInteger"])
def test_squares_of_every_integer_type(dtype):
    expected = othello.step(MOVER, OPPONENT, SQUARES)
    assert_array_equal(othello.step(MOVER, OPPONENT, SQUARES.astype(dtype)), expected)


def test_scalars_and_broadcast_arrays():
    outcomes = othello.step(*START, range(-1, 256))[3]
    assert (np.flatnonzero(outcomes != othello.ILLEGAL) - 1).tolist() == [19, 26, 37, 44]
    one = othello.step(*START, 19)
    assert [each.shape for each in one] == [()] * 4
    repeated = [np.broadcast_to(np.uint64(side), 5) for side in START]
    assert_array_equal(othello.step(*repeated, array.array("h", [19] * 5))[2], [one[2]] * 5)
    mixed = [np.uint64(2**64 - 1), np.int8(1), np.array(3), 2**63 + 1]
    assert othello.planes(mixed).sum(axis=(1, 2)).tolist() == [64, 1, 2, 2]


def test_empty_batches():
    assert othello.start(0)[0].shape == othello.moves([], []).shape == (0,)
    assert [each.shape for each in othello.step([], [], [])] == [(0,)] * 4
    assert othello.rollouts([], [], 5).shape == (0, 5)
    assert othello.rollouts(MOVER, OPPONENT, 0).shape == (24, 0)
    assert othello.positions(GAMES[:0])[0].shape == (0, 60)
    assert othello.positions(GAMES[:, :0])[0].shape == (24, 0)
    assert [othello.planes([], size).shape for size in (6, 8)] == [(0, 6, 6), (0, 8, 8)]
    assert blocks.solve(BOARDS[:0]).shape == blocks.solve([]).shape == (0,)


def changed(values, index, value):
    values = values.astype(np.int64)
    values[index] = value
    return values


WIPEOUT = squares_of("e6f4e3f6g5d6e7f5c5", 9)
LATE_FAULT = changed(othello.games(1500), (1400, 7), 27)
LATE_BOARD = changed(np.tile(BOARDS, (50, 1, 1)), (70, 0, 1), 7)

WRONG_VALUES = [
    (lambda: othello.step(*START, [19, 19 + 256]), "squares[1] is 275, but must be from -1 to 255"),
    (lambda: othello.step(*START, np.int16(19 - 256)), "squares is -237"),
    (lambda: othello.step(*START, np.uint64([19 + 2**32])), "squares[0] is 4294967315"),
    (lambda: othello.moves(MOVER.view(np.int64), OPPONENT), "pass .view(numpy.uint64)"),
    (lambda: othello.moves([2**63, -1], [0, 0]), "mover[1] is -1"),
    (lambda: othello.moves([1], [2**64]), "opponent[0] is 18446744073709551616"),
    (lambda: othello.planes([np.uint64(2**64 - 1), 2**64]), "bitboards[1] is 1844"),
    (lambda: othello.moves([1, 12], [2, 4]), "mover[1] and opponent[1] overlap on square 2"),
    (lambda: othello.step(1, 1, 0), "mover and opponent overlap on square 0"),
    (lambda: othello.rollouts([3], [1], 1), "overlap"),
    (lambda: othello.moves([1, 1], [2, 64], size=6), "opponent[1] has square 6, which is off"),
    (lambda: othello.planes([[1, 1 << 48]], size=6), "bitboards[0, 1] has square 48"),
    (lambda: othello.moves(MOVER, OPPONENT[:1]), "mover is (24,), opponent is (1,)"),
    (lambda: othello.step(MOVER, OPPONENT, SQUARES[:, None]), "squares is (24, 1)"),
    (lambda: othello.positions([[19, 18], [19]]), "games is not a rectangular array"),
    (lambda: othello.positions([GAMES, GAMES[:, :9]]), "games is not a rectangular array"),
    (lambda: othello.positions(19), "games is a single number"),
    (lambda: othello.positions([19, 0]), "games[1]: square 0 flips nothing"),
    (lambda: othello.sides(LATE_FAULT), "games[1400, 7]: square 27 is on an occupied square"),
    (lambda: othello.positions([WIPEOUT + [0]]), "games[0, 9]: square 0 comes after the end"),
    (lambda: othello.positions(WIPEOUT + [0] * 300), "games[9]: square 0 comes after the end"),
    (lambda: othello.positions([19, -1, 18]), "games[2]: square 18 comes after padding"),
    (lambda: othello.positions([19] + [-1] * 200 + [18]), "games[201]: square 18 comes after pad"),
    (lambda: othello.positions([6], size=6), "games[0]: square 6 is off the board"),
    (lambda: othello.positions([19, 64]), "games[1] is 64, but must be from -1 to 63"),
    (lambda: othello.positions(np.uint8([19, 255])), "games[1] is 255"),
    (lambda: othello.games(-1), "count is -1"),
    (lambda: othello.start(2**64), "count is 18446744073709551616"),
    (lambda: othello.games(1, seed=-1), "seed is -1"),
    (lambda: othello.rollouts(*START, 1, seed=2**64), "seed is 18446744073709551616"),
    (lambda: othello.games(2, first=2**64 - 1), "go past the last"),
    (lambda: othello.games(np.ma.array(3, mask=True)), "count is masked"),
    (lambda: othello.games(1, size=7), "size is 7, but must be 6 or 8"),
    (lambda: othello.start(1, size=2**32 + 8), "must be 6 or 8"),
    (lambda: blocks.solve(changed(BOARDS, BOARDS == 9, 256)), "boards[1, 0, 0] is 256"),
    (lambda: blocks.solve(-BOARDS.astype(np.int8)), "boards[1, 0, 0] is -9"),
    (lambda: blocks.solve(LATE_BOARD), "boards[70]: block 7 is not a J, L or T"),
    (lambda: blocks.solve(BOARDS[0]), "for one board, pass [board]"),
    (lambda: blocks.solve(np.zeros((1, 65, 4), int)), "boards are 65x4"),
    (lambda: blocks.solve(np.zeros((1, 4, 0), int)), "boards are 4x0"),
]


@pytest.mark.parametrize("call, message", WRONG_VALUES, ids=[text for _, text in WRONG_VALUES])
def test_wrong_values(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


@pytest.mark.parametrize("value", [1e6, True, np.True_, "8", None, np.array([8, 8]), np.array(8.0)])
@pytest.mark.parametrize("name", ["count", "seed", "first", "size"])
def test_a_number_must_be_an_integer(name, value):
    with pytest.raises(TypeError, match=f"{name} must be"):
        othello.games(**{"count": 1, name: value})


def test_a_bool_among_integers():
    with pytest.raises(TypeError, match=re.escape("squares[1] must be an integer, not bool")):
        othello.step(*START, [19, True])


@pytest.mark.parametrize("count", [2**55, 2**63 - 1])
def test_huge_counts(count):
    for call in othello.start, othello.games, lambda count: othello.rollouts(*START, count):
        with pytest.raises(MemoryError):
            call(count)
