"""JSON from a file that may be damaged, foreign, or from a later release."""

import json
from collections.abc import Callable, Collection
from dataclasses import MISSING, dataclass, fields
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from harness.program import Trouble

T = TypeVar("T")

# Between these, no ratio or product of two figures leaves the range of a float.
_SMALLEST, _LARGEST = 1e-30, 1e30


def visible(text: object) -> str:
    """Spells out what could steer a terminal, hide text or break a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


class BadFile(Trouble):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(visible(f"{path}: {cause}"))


@dataclass(frozen=True)
class Field:
    """A value with its place in a file. Asking for the wrong type raises BadFile."""

    path: Path
    place: str
    value: object

    def __getitem__(self, key: str) -> "Field":
        return Field(self.path, f"{self.place}.{key}".lstrip("."), self.members().get(key))

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and self.value.get(key) is not None

    def optional(self, read: Callable[["Field"], T]) -> T | None:
        return None if self.value is None else read(self)

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            raise self.is_not("a list")
        return [Field(self.path, f"{self.place}[{i}]", item) for i, item in enumerate(self.value)]

    def members(self) -> dict[str, Any]:
        """Unchecked, for copying an object with any keys that a later release has added."""
        if not isinstance(self.value, dict):
            raise self.is_not("an object")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.is_not("text")
        return self.value

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def choice(self, choices: Collection[str]) -> str:
        if self.text() not in choices:
            raise self.is_not(f"one of {', '.join(choices)}")
        return self.text()

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.is_not("true or false")
        return self.value

    def count(self) -> int:
        if type(self.value) is not int or not 0 <= self.value <= _LARGEST:
            raise self.is_not("a whole number")
        return self.value

    def positive_count(self) -> int:
        if self.count() == 0:
            raise self.is_not("above 0")
        return self.count()

    def number(self) -> float:
        if isinstance(self.value, bool) or not isinstance(self.value, (int, float)):
            raise self.is_not("a number")
        if not (self.value == 0 or _SMALLEST <= self.value <= _LARGEST):
            raise self.is_not("a number in range")
        return float(self.value)

    def positive(self) -> float:
        if self.number() == 0:
            raise self.is_not("above 0")
        return self.number()

    def read(self, kind: type[T], **given: object) -> T:
        """A dataclass, with each field that is not `given` read from the key of its name, by its
        type. The key may be missing if the field has a default, or may be None."""
        for member in fields(kind):
            key = self[member.name]
            if member.name not in given and (key.value is not None or member.default is MISSING):
                given[member.name] = key._as(member.type)
        return kind(**given)

    def _as(self, kind: Any) -> object:
        parts = get_args(kind)
        if get_origin(kind) is Annotated:  # with the function that reads it
            return parts[1](self)
        if get_origin(kind) is list:
            return [item._as(parts[0]) for item in self.items()]
        if type(None) in parts:
            return None if self.value is None else self._as(parts[0])
        if issubclass(kind, Enum):
            return kind(self.choice([member.value for member in kind]))
        plain = {str: self.text, int: self.count, float: self.number, bool: self.flag}
        return plain[kind]() if kind in plain else self.read(kind)

    def require_format(self, name: str, version_key: str, newest: int) -> None:
        if not self.has("format") or self["format"].value != name:
            raise BadFile(self.path, f"not a {name} file")
        version = self[version_key].positive_count()
        if version > newest:
            cause = f"its format is version {version}, and this flipdrop reads up to {newest}"
            raise BadFile(self.path, f"{cause}; use a later release")

    def is_not(self, wanted: str) -> BadFile:
        fault = "missing" if self.value is None else f"not {wanted}"
        return BadFile(self.path, f"damaged: {self.place or 'its content'} is {fault}")


Positive = Annotated[float, Field.positive]
PositiveCount = Annotated[int, Field.positive_count]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from error


def read_json(path: Path) -> Field:
    return parse_json(path, read_bytes(path))


def parse_json(path: Path, data: bytes) -> Field:
    if not data.strip():
        raise BadFile(path, "the file is empty")
    try:
        return Field(path, "", json.loads(data))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFile(path, f"not JSON, or cut short ({place}: {error.msg})") from error
    except (ValueError, RecursionError) as error:
        raise BadFile(path, "not JSON that flipdrop wrote") from error
