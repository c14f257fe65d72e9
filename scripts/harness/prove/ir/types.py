"""Reads the tokens of LLVM IR, and lays out its types as a 64-bit target does."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from harness.prove.ir.faults import Unmodelled

Item = TypeVar("Item")

NAME = r'(?:[-\w.$]+|"[^"]*")'  # after % or @
_TOKEN = re.compile(rf'[%@!#]{NAME}|c?"[^"]*"|[-+\w.$]+|\S')


@dataclass(frozen=True, slots=True)
class Type:
    kind: str  # void, integer, float, pointer, vector, array or structure
    size: int  # in bytes, with padding
    alignment: int
    bits: int = 0  # of a scalar, or of each element of a vector
    length: int = 0  # of a vector or an array
    element: "Type | None" = None
    fields: tuple[tuple[int, "Type"], ...] = ()  # of a structure, each with its offset

    def members(self) -> Sequence[tuple[int, "Type"]]:
        """Each with its offset. A scalar has none."""
        if self.element:
            return [(i * self.element.size, self.element) for i in range(self.length)]
        return self.fields

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("integer", "float", "pointer")


VOID = Type("void", 0, 1)
POINTER = Type("pointer", 8, 8, 64)
_NAMED = {
    "void": VOID,
    "metadata": VOID,
    "ptr": POINTER,
    "float": Type("float", 4, 4, 32),
    "double": Type("float", 8, 8, 64),
}


def _bytes_for(bits: int) -> int:
    return 1 << ((bits + 7) // 8 - 1).bit_length()


@cache
def integer(bits: int, widest_alignment: int = 8) -> Type:
    alignment = min(_bytes_for(bits), widest_alignment)
    return Type("integer", -(-bits // (8 * alignment)) * alignment, alignment, bits)


def vector(length: int, element: Type) -> Type:
    size = _bytes_for(length * element.bits)
    return Type("vector", size, size, element.bits, length, element)


def array(length: int, element: Type) -> Type:
    return Type("array", length * element.size, element.alignment, 0, length, element)


def structure(types: Sequence[Type], is_packed: bool = False) -> Type:
    fields, end = [], 0
    for type in types:
        offset = end if is_packed else end + -end % type.alignment
        fields.append((offset, type))
        end = offset + type.size
    alignment = 1 if is_packed else max((type.alignment for type in types), default=1)
    return Type("structure", end + -end % alignment, alignment, fields=tuple(fields))


class Layout:
    """The named types of one module."""

    def __init__(self, texts: Mapping[str, str], widest_alignment: int) -> None:
        self.widest_alignment = widest_alignment  # of an integer
        self._texts = texts
        self._types: dict[str, Type] = {}

    def named(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = Tokens(self._texts[name], self).type()
        return self._types[name]


class Tokens:
    """A cursor over one line."""

    def __init__(self, line: str, layout: Layout) -> None:
        self._left: list[str] = ["", *_TOKEN.findall(line)[::-1]]
        self._layout = layout

    def peek(self) -> str:
        return self._left[-1]

    def take(self) -> str:
        if not self._left[-1]:
            raise Unmodelled("the line ends early")
        return self._left.pop()

    def accept(self, token: str) -> bool:
        return self._left[-1] == token and bool(self._left.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise Unmodelled(f"{self.peek()!r} is not modelled")

    def list_until(self, closing: str, read: Callable[[], Item]) -> list[Item]:
        items: list[Item] = []
        while not self.accept(closing):
            if items:
                self.expect(",")
            items.append(read())
        return items

    def skip_brackets(self) -> list[str]:
        """Gives their tokens."""
        tokens = [self.take()]
        while tokens.count("(") > tokens.count(")"):
            tokens.append(self.take())
        return tokens

    def type(self) -> Type:
        """For a function's type, gives its result's."""
        type = self._plain_type()
        while True:
            if self.accept("*"):
                type = POINTER
            elif self.peek() == "(":
                self.skip_brackets()
            else:
                return type

    def _plain_type(self) -> Type:
        token = self.take()
        if self.peek() == "*":  # what it points to may be opaque, or hold this very type
            return POINTER
        if token[0] == "i" and token[1:].isdigit():
            return integer(int(token[1:]), self._layout.widest_alignment)
        if token in _NAMED:
            return _NAMED[token]
        if token[0] == "%":
            return self._layout.named(token)
        if token == "{":
            return structure(self.list_until("}", self.type))
        if token == "<" and self.accept("{"):
            packed = structure(self.list_until("}", self.type), is_packed=True)
            self.expect(">")
            return packed
        if token in ("[", "<") and self.peek().isdigit():
            length = int(self.take())
            self.expect("x")
            element = self.type()
            self.take()
            return array(length, element) if token == "[" else vector(length, element)
        raise Unmodelled(f"the type {token!r} is not modelled")
