"""Othello on 8x8 boards, or on 6x6 with size=6.

A square is 8 * row + column on both sizes, from a1 = 0 at the top left. A bitboard is a uint64
with a bit for each square. A position is the bitboards of the side to move and of its opponent.
A game is a row of squares from the standard start, without passes, padded with -1.

Arguments may be integer arrays of any type and layout, lists or scalars. Other types raise
TypeError. A value out of range, a wrong shape or an impossible position raises ValueError.
"""

import ctypes
import os
import sys
from typing import Any, Final, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _files, _library

__all__ = [
    "start", "moves", "step", "games", "read", "positions", "finals", "sides", "rollouts",
    "planes", "bitboards", "transform", "canonical",
    "BLACK", "WHITE", "PASS", "PADDING", "MOVED", "PASSED", "FINISHED", "ILLEGAL",
]

Bitboards = NDArray[np.uint64]
Games = NDArray[np.int8]
_File = str | bytes | os.PathLike[str] | os.PathLike[bytes] | _files.Readable

BLACK: Final = 0
WHITE: Final = 1
PASS: Final = 64
PADDING: Final = -1

# The outcomes of `step`.
MOVED: Final = 0
PASSED: Final = 1
FINISHED: Final = 2
ILLEGAL: Final = 3

# Python handles Ctrl-C only between calls into C.
_GAMES_IN_CALL = 1 << 18


def start(count: SupportsIndex, size: int = 8) -> tuple[Bitboards, Bitboards]:
    """`mover, opponent` for `count` new games. The mover is Black."""
    count, size = _count(count), _size(size)
    black, white = (np.uint64(_library.start_discs(size, side)) for side in (BLACK, WHITE))
    _refuse_huge(count, black.nbytes)
    return np.full(count, black), np.full(count, white)


def moves(mover: ArrayLike, opponent: ArrayLike, size: int = 8) -> Bitboards:
    """The squares on which each mover may play."""
    size = _size(size)
    mover, opponent = _positions(size, mover, opponent)
    legal = np.empty(mover.shape, np.uint64)
    _library.call(_library.moves, size, mover, opponent, legal, legal.size)
    return legal


def step(
    mover: ArrayLike, opponent: ArrayLike, squares: ArrayLike, size: int = 8
) -> tuple[Bitboards, Bitboards, Bitboards, NDArray[np.uint8]]:
    """Plays a move in each position, and any pass that it forces.

    Gives the next `mover, opponent`, that mover's `legal` moves, and an `outcome`:

        MOVED     the other side is now the mover
        PASSED    the other side had to pass, so the mover is the same
        FINISHED  the other side is now the mover, and neither can move
        ILLEGAL   the position is unchanged

    PASS is legal where only the opponent can move. Any other value from -1 to 255 that is not
    a legal move is ILLEGAL, so a finished game waits for the rest of its batch.
    """
    size = _size(size)
    squares = _arguments.integers("squares", squares, np.uint8, PADDING, 255)
    mover, opponent, squares = _positions(size, mover, opponent, squares=squares)
    next_mover, next_opponent, legal = (np.empty(mover.shape, np.uint64) for _ in range(3))
    results = next_mover, next_opponent, legal, np.empty(mover.shape, np.uint8)
    _library.call(_library.step, size, mover, opponent, squares, *results, legal.size)
    return results


def games(
    count: SupportsIndex, seed: SupportsIndex = 0, first: SupportsIndex = 0, size: int = 8
) -> NDArray[np.int8]:
    """Uniformly random games, as int8[count, size * size - 4].

    They are numbers `first`, `first` + 1, ... of those that `flipdrop othello gen --seed` prints,
    on every machine and in every release. Short games repeat, so remove duplicates before you
    split a data set.
    """
    count, size = _count(count), _size(size)
    seed, first = _stream(seed, first, count)
    _refuse_huge(count, _width(size))
    rows = np.empty((count, _width(size)), np.int8)
    for done in range(0, count, _GAMES_IN_CALL):
        part = rows[done : done + _GAMES_IN_CALL]
        _library.call(_library.games, size, seed, first + done, part, len(part))
    return rows


@overload
def read(
    path: _File, size: int = 8, *, skip: bool = False, format: str | None = None,
    field: str | None = None, side: str | int | None = None, return_index: Literal[False] = False,
) -> Games: ...


@overload
def read(
    path: _File, size: int = 8, *, skip: bool = False, format: str | None = None,
    field: str | None = None, side: str | int | None = None, return_index: Literal[True],
) -> tuple[Games, NDArray[np.int64]]: ...


def read(
    path: _File, size: int = 8, *, skip: bool = False, format: str | None = None,
    field: str | None = None, side: str | int | None = None, return_index: bool = False,
) -> Games | tuple[Games, NDArray[np.int64]]:
    """The games of any file that `flipdrop othello replay` reads, in the form of `games`.

    `path` may also be an open file, such as gzip.open gives, which is read on from where it is.
    Unfinished games are kept. A record that is unreadable, illegal, on the other size of board or
    from a set-up raises ValueError, which names its place. With `skip`, such records are left
    out, and one warning counts them. `format`, `field` and `side` are as replay's flags.
    `return_index` adds each game's place among the file's records, from 0.
    """
    size, options = _size(size), _files.options(format, field, side)
    if isinstance(path, (str, bytes, os.PathLike)):
        with open(path, "rb", buffering=0) as opened:
            rows, indices = _files.read_rows(opened, size, skip, *options)
    elif hasattr(path, "read"):
        rows, indices = _files.read_rows(path, size, skip, *options)
    else:
        raise TypeError(f"path must be a path or an open file, not {type(path).__name__}")
    return (rows, indices) if return_index else rows


def positions(games: ArrayLike, size: int = 8) -> tuple[Bitboards, Bitboards, Bitboards]:
    """`black, white, legal` before each move, shaped like `games`, with 0 in the padding.

    `legal` holds the choices of the side that made the move, after any pass. Games lie along the
    last axis, and may be cut short. An illegal move raises ValueError.
    """
    rows = _rows(games)
    black, white, legal = (np.zeros(rows.shape, np.uint64) for _ in range(3))
    _replay(_size(size), rows, black, white, legal, None)
    return black, white, legal


def finals(games: ArrayLike, size: int = 8) -> tuple[Bitboards, Bitboards]:
    """`black, white` after each game's last move, shaped like `games` without its last axis."""
    size, rows = _size(size), _rows(games)
    black, white = (
        np.full(rows.shape[:-1], _library.start_discs(size, side), np.uint64)
        for side in (BLACK, WHITE)
    )
    _replay(size, rows, black, white, None, None)
    return black, white


def canonical(games: ArrayLike, size: int = 8) -> Games:
    """Each game under the symmetry that makes it open with f5, or with e4 on 6x6.

    Games that differ only by a symmetry become equal. An illegal move raises ValueError.
    """
    size, rows = _size(size), _rows(games)
    _replay(size, rows, None, None, None, None)
    turned, width = np.empty(rows.shape, np.int8), rows.shape[-1]
    _library.canonical(*_library.plain(size, rows, width, rows.size // max(1, width), turned))
    return turned


def sides(games: ArrayLike, size: int = 8) -> NDArray[np.int8]:
    """Who made each move: BLACK, WHITE or PADDING. After a pass, a side moves twice."""
    rows = _rows(games)
    movers = np.full(rows.shape, PADDING, np.int8)
    _replay(_size(size), rows, None, None, None, movers)
    return movers


def rollouts(
    mover: ArrayLike,
    opponent: ArrayLike,
    count: SupportsIndex,
    seed: SupportsIndex = 0,
    size: int = 8,
    *,
    first: SupportsIndex = 0,
) -> NDArray[np.int8]:
    """The mover's discs minus the opponent's after `count` random games from each position.

    Gives int8[len(mover), count]. Game j of position i draws the random numbers of game
    `first` + i * count + j of `seed`, so vary one of the two between calls.
    """
    count, size = _count(count), _size(size)
    mover, opponent = _positions(size, mover, opponent)
    seed, first = _stream(seed, first, mover.size * count)
    _refuse_huge(count, mover.size)
    scores = np.empty((*mover.shape, count), np.int8)
    table, mover, opponent = scores.reshape(mover.size, count), mover.ravel(), opponent.ravel()
    # A call takes either whole rows or part of one, so its games are numbered without a gap.
    rows_in_call = max(1, _GAMES_IN_CALL // max(1, count))
    for i in range(0, len(table), rows_in_call):
        for j in range(0, count, _GAMES_IN_CALL):
            part = table[i : i + rows_in_call, j : j + _GAMES_IN_CALL]
            _library.call(
                _library.rollout_scores, size, seed, first + i * count + j, mover[i:], opponent[i:],
                part.shape[1], part, len(part),
            )
    return scores


def planes(bitboards: ArrayLike, size: int = 8) -> NDArray[np.bool_]:
    """Bitboards as bool[..., size, size], indexed by row and then column."""
    size = _size(size)
    boards = _bitboards("bitboards", bitboards)
    _refuse_off_board("bitboards", boards, size)
    row_bytes = boards.reshape(-1, 1).view(np.uint8)[:, :size, np.newaxis]
    if size == 8:  # one long axis is several times as fast
        bits = np.unpackbits(row_bytes, bitorder="little")
    else:
        bits = np.unpackbits(row_bytes, axis=-1, count=size, bitorder="little")
    return bits.view(np.bool_).reshape(*boards.shape, size, size)


def bitboards(planes: ArrayLike, size: int | None = None) -> Bitboards:
    """The inverse of `planes`, from bools or numbers that are 0 or 1. The shape gives the size."""
    bits = _arguments.bits("planes", planes)
    sizes = (6, 8) if size is None else (_size(size),)
    if bits.shape[-2:] not in [(each, each) for each in sizes]:
        shapes = " or ".join(f"[..., {each}, {each}]" for each in sizes)
        raise ValueError(f"planes has shape {bits.shape}, but must be {shapes}")
    boards = np.empty(bits.shape[:-2], np.uint64)
    _library.bitboards(*_library.plain(bits.shape[-1], bits, boards, boards.size))
    return boards


def transform(bitboards: ArrayLike, k: ArrayLike, size: int = 8) -> Bitboards:
    """Bitboards under symmetry `k`, from 0 to 7, which may be one number or one for each.

    Bit 0 of `k` mirrors the columns and bit 1 the rows, and then bit 2 transposes.
    """
    size = _size(size)
    _refuse_planes("bitboards", bitboards)
    boards, ks = _bitboards("bitboards", bitboards), _arguments.integers("k", k, np.uint8, 0, 7)
    _refuse_off_board("bitboards", boards, size)
    if ks.ndim:
        boards, ks = _arguments.same_shape(bitboards=boards, k=ks)
    turned = np.empty(boards.shape, np.uint64)
    _library.transform(*_library.plain(size, boards, ks, int(ks.ndim > 0), turned, turned.size))
    return turned


def _size(size: int) -> int:
    size = _arguments.integer("size", size)
    if size not in (6, 8):
        raise ValueError(f"size is {size}, but must be 6 or 8")
    return size


def _width(size: int) -> int:
    return size * size - 4


def _count(count: SupportsIndex) -> int:
    return _arguments.integer("count", count, sys.maxsize)


def _stream(seed: SupportsIndex, first: SupportsIndex, count: int) -> tuple[int, int]:
    seed, first = _arguments.integer("seed", seed), _arguments.integer("first", first)
    if first + count - 1 > _arguments.LARGEST_WORD:
        raise ValueError(f"{count} games from number {first} go past the last, 2**64 - 1")
    return seed, first


def _refuse_huge(count: int, bytes_each: int) -> None:
    """numpy raises MemoryError too, but only while the size fits its own integers."""
    if count * bytes_each > sys.maxsize:
        raise MemoryError(f"count is {count}, and the result would not fit in any memory")


def _bitboards(name: str, values: ArrayLike) -> Bitboards:
    return _arguments.integers(name, values, np.uint64, 0, _arguments.LARGEST_WORD)


def _refuse_planes(name: str, values: ArrayLike) -> None:
    """Each square would be taken for a bitboard, with no error and a wrong answer."""
    is_list = isinstance(values, (list, tuple))
    if not is_list and np.shape(values)[-2:] not in ((6, 6), (8, 8)):
        return
    try:
        array = np.asarray(values, dtype=object if is_list else None)
    except ValueError:
        return  # the caller says that it is ragged
    if array.shape[-2:] in ((6, 6), (8, 8)) and np.all((array == 0) | (array == 1)):
        raise (ValueError if array.dtype.kind in "iuO" else TypeError)(
            f"{name} holds planes, with a 0 or 1 for each square; use othello.bitboards"
        )


def _refuse_off_board(name: str, boards: Bitboards, size: int) -> None:
    outside = ~np.uint64(_library.board_squares(size))
    if outside and (strays := boards & outside).any():
        index = np.flatnonzero(strays)[0]
        raise ValueError(
            f"{_arguments.element(name, boards.shape, index)} has square"
            f" {int(strays.flat[index]).bit_length() - 1}, which is off the {size}x{size} board;"
            " a square is 8 * row + column on both sizes"
        )


def _positions(
    size: int, mover: ArrayLike, opponent: ArrayLike, **others: NDArray[Any]
) -> list[NDArray[Any]]:
    """`mover`, `opponent` and the others in one shape. C would take the positions on trust."""
    _refuse_planes("mover", mover)
    _refuse_planes("opponent", opponent)
    arrays = _arguments.same_shape(
        mover=_bitboards("mover", mover), opponent=_bitboards("opponent", opponent), **others
    )
    mover, opponent = arrays[:2]
    index = _library.first_bad_position(size, mover.ctypes.data, opponent.ctypes.data, mover.size)
    if index < mover.size:
        _refuse_off_board("mover", mover, size)
        _refuse_off_board("opponent", opponent, size)
        one, other = (_arguments.element(n, mover.shape, index) for n in ("mover", "opponent"))
        square = int(mover.flat[index] & opponent.flat[index]).bit_length() - 1
        raise ValueError(f"{one} and {other} overlap on square {square}")
    return arrays


def _rows(games: ArrayLike) -> NDArray[np.int8]:
    rows = _arguments.integers("games", games, np.int8, PADDING, PASS - 1)
    if rows.ndim == 0:
        raise ValueError("games is a single number, but must be a row of squares, or many")
    return rows


def _replay(size: int, rows: NDArray[np.int8], *outputs: NDArray[Any] | None) -> None:
    if rows.size == 0:
        return
    width, index, reason = rows.shape[-1], ctypes.c_size_t(), ctypes.c_char_p()
    fault = ctypes.byref(index), ctypes.byref(reason)
    _library.call(_library.positions, size, rows, width, rows.size // width, *outputs, *fault)
    if reason.value:
        place = _arguments.element("games", rows.shape, index.value)
        raise ValueError(f"{place}: square {rows.flat[index.value]} {reason.value.decode()}")
