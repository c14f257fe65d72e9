"""Reads the words of LLVM IR, and lays out its types as a 64-bit target does."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Refused(Exception):
    """The code does something that is undefined, or that is not modelled."""


class Type(NamedTuple):
    size: int
    alignment: int
    bits: int = 0  # of an integer or a pointer
    members: tuple[tuple[int, "Type"], ...] = ()  # each with its offset
    element: "Type | None" = None  # of an array


VOID = Type(0, 1)
POINTER = Type(8, 8, 64)


def integer(bits: int) -> Type:
    if bits not in (1, 8, 16, 32, 64):
        raise Refused(f"the type i{bits} is not modelled")
    return Type(max(bits // 8, 1), max(bits // 8, 1), bits)


def structure(fields: Sequence[Type]) -> Type:
    members, end = [], 0
    for field in fields:
        offset = end + -end % field.alignment
        members.append((offset, field))
        end = offset + field.size
    alignment = max((field.alignment for field in fields), default=1)
    return Type(end + -end % alignment, alignment, members=tuple(members))


def array(length: int, element: Type) -> Type:
    return structure([element] * length)._replace(element=element)


class Words:
    """A cursor over one line. `named_types` holds the text of each %name."""

    def __init__(self, line: str, named_types: Mapping[str, str]) -> None:
        self._left: list[str] = re.findall(r'c"[^"]*"|[%@!#]?[-\w.$]+|\S', line)[::-1]
        self._named_types = named_types

    def peek(self) -> str:
        return self._left[-1] if self._left else ""

    def take(self) -> str:
        if not self._left:
            raise Refused("the line ends early")
        return self._left.pop()

    def accept(self, word: str) -> bool:
        return self.peek() == word and bool(self.take())

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise Refused(f"{self.peek()!r} is not modelled")

    def list_until(self, closing: str, read: Callable[[], Item]) -> list[Item]:
        items: list[Item] = []
        while not self.accept(closing):
            if items:
                self.expect(",")
            items.append(read())
        return items

    def type(self) -> Type:
        pointee = self._plain_type()
        while self.accept("*"):
            pointee = POINTER
        return pointee

    def _plain_type(self) -> Type:
        word = self.take()
        if word == "ptr" or self.peek() == "*":
            return POINTER
        if word == "void":
            return VOID
        if re.fullmatch(r"i\d+", word):
            return integer(int(word[1:]))
        if word in self._named_types:
            return Words(self._named_types[word], self._named_types).type()
        if word == "{":
            return structure(self.list_until("}", self.type))
        if word == "[":
            length = int(self.take())
            self.expect("x")
            element = self.type()
            self.expect("]")
            return array(length, element)
        raise Refused(f"a type that starts with {word!r} is not modelled")
