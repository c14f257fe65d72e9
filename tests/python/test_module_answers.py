"""The numpy module's answers, against those of the command on the naive reference."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_module import blocks, othello, package, squares_of

PLY = np.dtype([("mover", "<u8"), ("opponent", "<u8"), ("legal", "<u8"), ("game", "<u4"),
                ("ply", "u1"), ("side", "u1"), ("move", "u1"), ("score", "i1")])
COUNT = 2100  # more than two of the glue's chunks


@pytest.fixture(scope="module", params=[6, 8])
def size(request):
    return request.param


@pytest.fixture(scope="module")
def plies(flipdrop, size):
    options = "--size", size, "--count", COUNT, "--seed", 5, "--backend", "reference"
    rows = flipdrop("othello", "gen", *options, "--output", "plies", stdin=b"").stdout
    return np.frombuffer(rows, PLY)


@pytest.fixture(scope="module")
def placed(plies):
    assert (plies["move"] == othello.PASS).any()
    return plies[plies["move"] != othello.PASS]


@pytest.fixture(scope="module")
def games(size):
    return othello.games(COUNT, seed=5, size=size)


def test_games_are_those_of_gen(games, placed, size):
    assert (games.dtype, games.shape) == (np.int8, (COUNT, size * size - 4))
    lengths = np.bincount(placed["game"])[1:]
    is_move = np.arange(games.shape[1]) < lengths[:, None]
    assert_array_equal(games[is_move], placed["move"])
    assert set(games[~is_move]) == {-1}


@pytest.mark.parametrize("first, count", [(0, 0), (0, 1), (63, 2), (1000, 1100)])
def test_first_skips_games(games, size, first, count):
    assert_array_equal(othello.games(count, 5, first, size), games[first : first + count])


def test_the_largest_seed_and_game(flipdrop):
    [line] = flipdrop("othello", "gen", "--count", 1, "--seed", 2**64 - 1).stdout.split()
    assert othello.games(1, seed=np.uint64(2**64 - 1)).tolist() == [squares_of(line)]
    assert_array_equal(othello.games(70, first=2**64 - 70)[-1:], othello.games(1, first=2**64 - 1))


def test_positions_and_sides(games, placed, size):
    black, white, legal = othello.positions(games, size)
    sides, is_move = othello.sides(games, size), games >= 0
    assert_array_equal(sides[is_move], placed["side"])
    assert_array_equal(np.where(sides, white, black)[is_move], placed["mover"])
    assert_array_equal(np.where(sides, black, white)[is_move], placed["opponent"])
    assert_array_equal(legal[is_move], placed["legal"])
    assert not (black | white | legal)[~is_move].any() and set(sides[~is_move]) == {-1}


def test_positions_take_games_of_any_shape(games, size):
    whole = np.stack(othello.positions(games[:6], size))
    assert_array_equal(othello.positions(games[3], size), whole[:, 3])
    assert_array_equal(othello.positions(games[:6, :9], size), whole[:, :, :9])
    nested = games[:6].reshape(2, 3, -1)
    assert_array_equal(othello.positions(nested, size), whole.reshape(3, 2, 3, -1))
    wide = np.pad(games[:6], ((0, 0), (0, 300)), constant_values=-1)
    assert_array_equal(othello.positions(wide, size), np.pad(whole, ((0, 0), (0, 0), (0, 300))))


def test_moves(plies, size):
    assert_array_equal(othello.moves(plies["mover"], plies["opponent"], size), plies["legal"])


def test_step_plays_whole_games(games, placed, size):
    black, white, legal = othello.positions(games, size)
    sides = np.pad(othello.sides(games, size), ((0, 0), (0, 1)), constant_values=-1)
    mover, opponent = othello.start(COUNT, size)
    options = othello.moves(mover, opponent, size)
    for ply, squares in enumerate(games.T):
        side, next_side, is_on = sides[:, ply], sides[:, ply + 1], squares >= 0
        assert_array_equal(mover[is_on], np.where(side, white[:, ply], black[:, ply])[is_on])
        assert_array_equal(options, legal[:, ply])
        before = mover
        mover, opponent, options, outcome = othello.step(mover, opponent, squares, size)
        cases = [~is_on, next_side < 0, next_side == side]
        outcomes = [othello.ILLEGAL, othello.FINISHED, othello.PASSED]
        assert_array_equal(outcome, np.select(cases, outcomes, othello.MOVED))
        assert_array_equal(mover[~is_on], before[~is_on])


def test_step_takes_a_forced_pass(plies, size):
    stuck = plies[plies["move"] == othello.PASS]
    mover, _, _, outcome = othello.step(stuck["mover"], stuck["opponent"], othello.PASS, size)
    assert_array_equal(mover, stuck["opponent"])
    assert set(outcome) == {othello.MOVED}


def test_rollouts_from_the_start_are_the_games_of_gen(plies, size):
    scores = plies["score"][plies["ply"] == 0]
    found = othello.rollouts(*othello.start(3, size), 700, seed=5, size=size)
    assert found.dtype == np.int8
    assert_array_equal(found, scores.reshape(3, 700))
    black, white = othello.start(1, size)
    assert_array_equal(othello.rollouts(black[0], white[0], 9, 5, size, first=70), scores[70:79])


def test_rollouts_score_for_each_mover(placed, size):
    empty_squares = (~othello.planes(placed["mover"] | placed["opponent"], size)).sum(axis=(1, 2))
    last = placed[empty_squares == 1]
    assert set(last["side"]) == {0, 1}
    expected = np.where(last["side"], -last["score"], last["score"])
    found = othello.rollouts(last["mover"], last["opponent"], 2, size=size)
    assert_array_equal(found, np.stack([expected, expected], axis=1))


@pytest.mark.parametrize("games_in_call", [7, 45])
def test_long_jobs_give_the_same_in_pieces(monkeypatch, games, placed, size, games_in_call):
    positions = placed["mover"][:9], placed["opponent"][:9]
    whole = othello.rollouts(*positions, 20, size=size)
    monkeypatch.setattr(othello, "_GAMES_IN_CALL", games_in_call)
    assert_array_equal(othello.rollouts(*positions, 20, size=size), whole)
    assert_array_equal(othello.games(100, 5, size=size), games[:100])


def test_planes(placed, size):
    boards = placed["mover"][:120].reshape(4, 30)
    found = othello.planes(boards, size)
    assert (found.dtype, found.shape) == (np.bool_, (4, 30, size, size))
    for row, column in np.ndindex(size, size):
        bit = np.uint64(1 << 8 * row + column)
        assert_array_equal(found[..., row, column], boards & bit != 0)
    assert np.argwhere(othello.planes(1 << 10, size)).tolist() == [[1, 2]]


def test_solve(flipdrop):
    lines = flipdrop("blocks", "gen", "--count", 150, "--size", 12, "--style", "stack").stdout
    boards = np.array([json.loads(line) for line in lines.splitlines()])
    expected = flipdrop("blocks", "solve", "--backend", "reference", stdin=lines).stdout.split()
    assert len(set(expected)) > 1
    found = blocks.solve(boards)
    assert found.dtype == np.int32 and found.tolist() == list(map(int, expected))
    assert_array_equal(blocks.solve(np.pad(boards, ((0, 0), (0, 0), (0, 52)))), found)
    assert blocks.solve([[[255, 0, 0], [255, 255, 255]]]).tolist() == [1]


def test_the_version(flipdrop):
    assert flipdrop("--version").stdout.split()[1] == package.__version__
