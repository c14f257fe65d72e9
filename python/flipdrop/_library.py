"""The C functions. engine/include and python/glue/glue.h hold their contracts."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

_ERROR_MEMORY = 2  # of flipdrop_error
GAMES_IN_CHUNK = 1024

# CDLL releases the interpreter's lock for each call.
try:
    _shared = ctypes.CDLL(str(Path(__file__).resolve().with_name("libglue.so")))
except OSError as error:
    raise ImportError(f"{error}; install flipdrop with `pip install` or `make install`") from None


def _declare(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    function = _shared[name]
    function.restype, function.argtypes = result, arguments
    return function


_pointer = c_void_p
_othello = (c_int, _pointer, c_int)  # gives an error; takes an engine and a size
_stream = (c_uint64, c_uint64)  # a seed, and the number of the first game

version = _declare("flipdrop_version", c_char_p)
_error_text = _declare("flipdrop_error_text", c_char_p, c_int)
_engine_new = _declare("flipdrop_engine_new", c_int, c_char_p, _pointer)
_engine_free = _declare("flipdrop_engine_free", None, _pointer)
moves = _declare("flipdrop_othello_moves", *_othello, *[_pointer] * 3, c_size_t)
step = _declare("flipdrop_othello_step", *_othello, *[_pointer] * 7, c_size_t)
rollout_scores = _declare(
    "flipdrop_othello_rollout_scores", *_othello, *_stream, _pointer, _pointer, c_size_t, _pointer,
    c_size_t,
)

board_squares = _declare("glue_board_squares", c_uint64, c_int)
start_discs = _declare("glue_start_discs", c_uint64, c_int, c_int)
first_bad_position = _declare(
    "glue_first_bad_position", c_size_t, c_int, _pointer, _pointer, c_size_t
)
games = _declare("glue_games", *_othello, *_stream, _pointer, c_size_t)
positions = _declare("glue_positions", *_othello, _pointer, c_size_t, c_size_t, *[_pointer] * 6)
solve = _declare(
    "glue_solve", c_int, _pointer, _pointer, c_int, c_int, _pointer, c_size_t, _pointer, _pointer
)
transform = _declare(
    "glue_transform", None, c_int, _pointer, _pointer, c_size_t, _pointer, c_size_t
)
canonical = _declare("glue_canonical", None, c_int, _pointer, c_size_t, c_size_t, _pointer)
bitboards = _declare("glue_bitboards", None, c_int, _pointer, _pointer, c_size_t)
Source = ctypes.CFUNCTYPE(None, _pointer, c_size_t, ctypes.POINTER(ctypes.c_ssize_t))
file_open = _declare("glue_file_open", c_int, Source, c_int, c_int, c_int, c_char_p, _pointer)
file_close = _declare("glue_file_close", None, _pointer)
file_read = _declare("glue_file_read", c_int, *[_pointer] * 6)
file_note_count = _declare("glue_file_note_count", c_uint64, _pointer, c_int)
file_first_note = _declare("glue_file_first_note", c_char_p, _pointer, c_int)
file_size_advice = _declare("glue_file_size_advice", c_char_p, _pointer)


def check(error: int) -> None:
    if error:
        raise (MemoryError if error == _ERROR_MEMORY else ValueError)(_error_text(error).decode())


def plain(*arguments: object) -> list[object]:
    """Arrays become their addresses, so they must be contiguous and aligned."""
    return [each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments]


def with_engine(function: Callable[..., int], *arguments: object) -> int:
    """Calls a function whose first argument is an engine.

    An engine costs one small allocation, so each call has its own, and threads and forked
    children have nothing to share."""
    engine = c_void_p()
    try:
        return _engine_new(None, byref(engine)) or function(engine, *plain(*arguments))
    finally:
        _engine_free(engine)


def call(function: Callable[..., int], *arguments: object) -> None:
    check(with_engine(function, *arguments))
