"""The block-removal puzzle."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _library

__all__ = ["solve"]

_MAX_SIDE, _MAX_ID = 64, 255


def solve(boards: ArrayLike) -> NDArray[np.int32]:
    """How many blocks can be removed from each board of an array [n, rows, columns].

    A cell holds 0 or the id of its block, up to 255. Boards have 1 to 64 rows and columns.
    Raises ValueError if a block is not a J, L or T tetromino.
    """
    cells = _arguments.integers("boards", boards, np.uint8, 0, _MAX_ID)
    if cells.shape == (0,):
        return np.empty(0, np.int32)
    if cells.ndim != 3:
        advice = "; for one board, pass [board]" if cells.ndim == 2 else ""
        raise ValueError(f"boards has shape {cells.shape}, but must be [n, rows, columns]{advice}")
    count, rows, columns = cells.shape
    if not (1 <= rows <= _MAX_SIDE and 1 <= columns <= _MAX_SIDE):
        raise ValueError(f"boards are {rows}x{columns}, but a side must be from 1 to {_MAX_SIDE}")
    removed = np.empty(count, np.int32)
    index, block = ctypes.c_size_t(), ctypes.c_int32()
    fault = ctypes.byref(index), ctypes.byref(block)
    _library.call(_library.solve, cells, rows, columns, removed, count, *fault)
    if block:
        raise ValueError(f"boards[{index.value}]: block {block.value} is not a J, L or T tetromino")
    return removed
