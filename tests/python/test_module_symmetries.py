"""bitboards, finals, transform and canonical, against numpy and the command."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_module import othello

sizes = pytest.mark.parametrize("size", [6, 8])


def turned(planes, k):
    planes = planes[..., :: -1 if k & 2 else 1, :: -1 if k & 1 else 1]
    return planes.swapaxes(-1, -2) if k & 4 else planes


@pytest.fixture
def planes(chance, size):
    return np.random.default_rng(chance.getrandbits(32)).random((50, 2, size, size)) < 0.4


@sizes
def test_bitboards_undo_planes(planes, size):
    for form in planes, planes.astype(np.float32), planes.astype(">i2"), planes.tolist():
        assert_array_equal(othello.planes(othello.bitboards(form), size), planes)
    assert othello.bitboards(planes[0, 0]).shape == () and othello.bitboards(planes[:0]).size == 0


@sizes
def test_transform(planes, size):
    boards = othello.bitboards(planes, size)
    for k in range(8):
        assert_array_equal(othello.transform(boards, k, size), othello.bitboards(turned(planes, k)))
    ks = np.arange(50) % 8
    expected = [othello.bitboards(turned(plane, k)) for plane, k in zip(planes[:, 0], ks)]
    assert_array_equal(othello.transform(boards[:, 0], ks, size), expected)


@sizes
def test_finals_are_the_command_s_boards(flipdrop, size):
    games = othello.games(1500, size=size)
    text = flipdrop("othello", "gen", "--count", 1500, "--size", size).stdout
    rows = flipdrop("othello", "replay", "--size", size, "--output", "tsv", stdin=text).stdout
    boards = np.array([list(row.split()[-1]) for row in rows.splitlines()[1:]])
    for found, disc in zip(othello.finals(games, size), "XO"):
        assert_array_equal(othello.planes(found, size).reshape(1500, -1), boards == disc)
    for length in 0, 5:
        before = [each[:, length] for each in othello.positions(games, size)[:2]]
        assert_array_equal(othello.finals(games[:, :length], size), before)


@sizes
def test_canonical_games_are_their_own_twins(size):
    games = othello.games(300, size=size)
    found = othello.canonical(games, size)
    assert set(found[:, 0]) == {37 if size == 8 else 28}
    rows, columns, last = games // 8, games % 8, size - 1
    for twin in 8 * columns + rows, 9 * last - games, 9 * last - 8 * columns - rows:
        assert_array_equal(othello.canonical(np.where(games < 0, -1, twin), size), found)
    is_kept = games[:, 0] == found[:, 0]
    assert_array_equal(found[is_kept], games[is_kept])
    assert othello.canonical([[-1, -1]], size).tolist() == [[-1, -1]]


@sizes
@pytest.mark.parametrize("kind", [np.uint8, np.int64, bool, np.float32, list])
def test_planes_are_not_taken_for_bitboards(size, kind):
    black, white = (othello.planes(each, size) for each in othello.start(3, size))
    convert = (lambda each: each.astype(int).tolist()) if kind is list else lambda x: x.astype(kind)
    black, white = convert(black), convert(white)
    for call in (
        lambda: othello.moves(black, white, size), lambda: othello.step(black, white, 19, size),
        lambda: othello.rollouts(black, white, 2, size=size), lambda: othello.transform(black, 1),
    ):
        with pytest.raises((ValueError, TypeError), match="use othello.bitboards"):
            call()
    mover, opponent = (each.reshape(size, size) for each in othello.start(size * size, size))
    assert othello.moves(mover, opponent, size).all()


@pytest.mark.parametrize("call, message", [
    (lambda: othello.bitboards(np.full((2, 8, 8), -1)), r"planes\[0, 0, 0\] is -1"),
    (lambda: othello.bitboards(np.full((8, 8), np.nan)), "is nan"),
    (lambda: othello.bitboards(np.zeros((2, 64))), "must be"),
    (lambda: othello.bitboards(np.zeros((6, 6)), 8), r"must be \[..., 8, 8\]"),
    (lambda: othello.transform(1, 8), "k is 8"),
    (lambda: othello.transform(1 << 7, 1, 6), "off the 6x6 board"),
    (lambda: othello.finals([[37, 0]]), r"games\[0, 1\]"),
    (lambda: othello.canonical([[37, 43], [0, -1]]), r"games\[1, 0\]"),
    (lambda: othello.finals([[np.ma.array([37, 43], mask=[0, 1])]]), "masked"),
])
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
