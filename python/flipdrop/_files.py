"""Reads a file of games, and turns the reader's notes into exceptions and warnings."""

import ctypes
import os
import re
import warnings
from ctypes import byref

from . import _library

# The values of flipdrop_format and flipdrop_severity.
_FORMATS = {
    None: 0, "boj": 1, "transcript": 2, "wthor": 3, "pgn": 4, "ggf": 5, "obf": 6, "sgf": 8,
    "squares": 9,
}
_WARNING, _FINDING, _FAILURE = range(3)

_ADVISED_FLAG = re.compile(r"(?<= )--(format|size|field)(?: ([a-z]+|\d))?(?=$| or )")


def read_rows(
    path: str | bytes, size: int, format: str | None, field: str | None, skip: bool
) -> bytearray:
    if format not in _FORMATS:
        names = ", ".join(filter(None, _FORMATS))
        raise ValueError(f"format is {format!r}, but must be one of {names}")
    if field is not None and (not isinstance(field, str) or not field or "\0" in field):
        raise ValueError(f"field is {field!r}, but must be the name of a column or key")
    name, file = os.fsdecode(path), ctypes.c_void_p()
    with open(path, "rb", buffering=0) as source:
        try:
            options = _FORMATS[format], size, field and os.fsencode(field)
            _library.check(_library.file_open(source.fileno(), *options, byref(file)))
            rows = _read_to_end(name, file, skip)
            _warn(name, file)
            return rows
        finally:
            _library.file_close(file)


def _read_to_end(name: str, file: ctypes.c_void_p, skip: bool) -> bytearray:
    rows = bytearray()
    part, length, is_last = ctypes.c_void_p(), ctypes.c_size_t(), ctypes.c_bool()
    while not is_last:
        error = _library.with_engine(_library.file_read, file, *map(byref, (part, length, is_last)))
        if _library.file_note_count(file, _FAILURE):
            # A warning may say why nothing was found.
            notes = (_library.file_first_note(file, severity) for severity in (_FAILURE, _WARNING))
            kind = OSError if error == _library.ERROR_IO else ValueError
            raise kind("\n".join(_message(name, note) for note in notes if note))
        _library.check(error)
        if not skip and _library.file_note_count(file, _FINDING):
            message = _message(name, _library.file_first_note(file, _FINDING))
            if advice := _library.file_size_advice(file):
                raise ValueError(f"{message}\n{_message(name, advice)}")
            raise ValueError(f"{message} (skip=True leaves such records out)")
        rows += ctypes.string_at(part, length.value)
    return rows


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
    """The readers advise flags of the command, which here are keyword arguments."""

    def as_keyword(flag: re.Match[str]) -> str:
        value = flag[2] or "NAME"
        return f"{flag[1]}={value}" if value.isdigit() else f'{flag[1]}="{value}"'

    return name + _ADVISED_FLAG.sub(as_keyword, note.decode())
