"""Reads a file of games, and turns the reader's notes into exceptions and warnings."""

import ctypes
import io
import os
import warnings
from ctypes import byref
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _library

# The values of flipdrop_format and flipdrop_severity.
_FORMATS = {
    None: 0, "boj": 1, "transcript": 2, "wthor": 3, "pgn": 4, "ggf": 5, "obf": 6, "sgf": 8,
    "squares": 9,
}
_WARNING, _FINDING, _FAILURE = range(3)
_SIDES = {"X": 0, "O": 1, 0: 0, 1: 1, None: 2}  # as flipdrop_reader_set_side takes them


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


class _Source:
    """Feeds an open file to C, which cannot pass an exception on, and so keeps it for later."""

    def __init__(self, file: Readable) -> None:
        self.file, self.left = file, io.BytesIO()
        self.error: BaseException | None = None

    def give(self, buffer: int, size: int, got: Any) -> None:
        try:
            # Text may encode to more bytes than there is room for.
            if not (data := self.left.read(size)):
                part = self.file.read(size)
                if part is None:
                    raise BlockingIOError("the file must be in blocking mode")
                encoded = part.encode(errors="replace") if isinstance(part, str) else part
                self.left = io.BytesIO(encoded)
                data = self.left.read(size)
            ctypes.memmove(buffer, data, len(data))
            got[0] = len(data)
        except BaseException as error:
            self.error = error


def options(format: str | None, field: str | None, side: str | int | None) -> tuple[int, int, Any]:
    if format not in _FORMATS:
        names = ", ".join(filter(None, _FORMATS))
        raise ValueError(f"format is {format!r}, but must be one of {names}")
    if field is not None and (not isinstance(field, str) or not field or "\0" in field):
        raise ValueError(f"field is {field!r}, but must be the name of a column or key")
    if isinstance(side, (bool, float)) or side not in _SIDES:
        raise ValueError(f'side is {side!r}, but must be "X", "O", BLACK or WHITE')
    return _FORMATS[format], _SIDES[side], field and os.fsencode(field)


def read_rows(
    opened: Readable, size: int, skip: bool, format: int, side: int, field: bytes | None
) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
    """The games, and their indices among the records."""
    name = getattr(opened, "name", None)
    name = os.fsdecode(name) if name and isinstance(name, (str, bytes, os.PathLike)) else "<file>"
    source, file = _Source(opened), ctypes.c_void_p()
    callback = _library.Source(source.give)
    part = np.empty((_library.GAMES_IN_CHUNK, size * size - 4), np.int8)
    places = np.empty(len(part), np.int64)
    rows, indices, count, is_last = bytearray(), bytearray(), ctypes.c_size_t(), ctypes.c_bool()
    try:
        _library.check(_library.file_open(callback, format, size, side, field, byref(file)))
        while not is_last:
            outputs = part, places, byref(count), byref(is_last)
            error = _library.with_engine(_library.file_read, file, *outputs)
            if source.error:
                raise source.error
            _raise_for_notes(name, file, skip)
            _library.check(error)
            rows += part[: count.value].data
            indices += places[: count.value].data
        _warn(name, file)
    finally:
        _library.file_close(file)
    return np.frombuffer(rows, np.int8).reshape(-1, part.shape[1]), np.frombuffer(indices, np.int64)


def _raise_for_notes(name: str, file: ctypes.c_void_p, skip: bool) -> None:
    if _library.file_note_count(file, _FAILURE):
        # An earlier note may say why nothing was found.
        notes = (_library.file_first_note(file, each) for each in (_FAILURE, _FINDING, _WARNING))
        raise ValueError("\n".join(_message(name, note) for note in notes if note))
    if not skip and _library.file_note_count(file, _FINDING):
        message = _message(name, _library.file_first_note(file, _FINDING))
        if advice := _library.file_size_advice(file):
            raise ValueError(f"{message}\n{_message(name, advice)}")
        raise ValueError(f"{message} (skip=True leaves such records out)")


def _warn(name: str, file: ctypes.c_void_p) -> None:
    """A few lines for a file, however many notes it has."""
    messages = []
    if count := _library.file_note_count(file, _FINDING):
        first = _message(name, _library.file_first_note(file, _FINDING))
        messages.append(f"{first} (skipped; {count} in all)")
    if count := _library.file_note_count(file, _WARNING):
        first = _message(name, _library.file_first_note(file, _WARNING))
        messages.append(first if count == 1 else f"{first} (the first of {count} warnings)")
    if advice := _library.file_size_advice(file):
        messages.append(_message(name, advice))
    for message in messages:
        warnings.warn(message, stacklevel=4)


def _message(name: str, note: bytes) -> str:
    return name + note.decode()
