"""Memory whose addresses are known and whose contents may be z3 terms."""

from typing import Any, NamedTuple

from flipdrop.prove.integers import as_term
from flipdrop.prove.layout import Refused, Type
from flipdrop.prove.solver import z3

# An unsigned int, a z3 bit vector, a Pointer, or a list of these for an aggregate.
Value = Any


class _Stored(NamedTuple):
    value: Value
    size: int


# A byte is what was stored over it and its place in that, or None while it is unwritten.
_Byte = tuple[_Stored, int] | None


class Region:
    """One variable or buffer. No pointer can stray from its region into another."""

    __slots__ = ("name", "bytes", "writable")

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.bytes: list[_Byte] = [None] * size
        self.writable = True

    def forget(self) -> None:
        self.bytes = [None] * len(self.bytes)

    def release(self) -> None:
        self.bytes = []


class Pointer(NamedTuple):
    region: Region
    offset: int

    def plus(self, distance: int) -> "Pointer":
        return Pointer(self.region, self.offset + distance)


def allocate(name: str, size: int) -> Pointer:
    return Pointer(Region(name, size), 0)


def as_pointer(value: Value) -> Pointer:
    if not isinstance(value, Pointer):
        raise Refused("a null pointer or a number is used as an address")
    return value


def comparable(a: Value, b: Value) -> list[int]:
    """Numbers that compare as two pointers do, of which one may be null."""
    pointers = [value for value in (a, b) if isinstance(value, Pointer)]
    if pointers[0].region is not pointers[-1].region:
        raise Refused("pointers to different objects are compared")
    return [1 + _within_bounds(p, 0).offset if isinstance(p, Pointer) else 0 for p in (a, b)]


def load(address: Value, type: Type) -> Value:
    if type.members:
        return [load(as_pointer(address).plus(at), member) for at, member in type.members]
    found = _read(address, type.size)
    written = [byte for byte in found if byte is not None]
    if len(written) < type.size:
        raise Refused(f"{address.region.name} is read at byte {address.offset} while unwritten")
    first = written[0][0]
    if first.size == type.size and all(
        stored is first and index == place for place, (stored, index) in enumerate(written)
    ):
        return first.value
    parts = [_byte_of(stored, index) for stored, index in written]
    if all(isinstance(part, int) for part in parts):
        return int.from_bytes(bytes(parts), "little")
    terms = [as_term(part, 8) for part in reversed(parts)]
    return z3.Concat(terms) if len(terms) > 1 else terms[0]


def store(address: Value, type: Type, value: Value) -> None:
    if type.members:
        for (at, member), part in zip(type.members, value, strict=True):
            store(as_pointer(address).plus(at), member, part)
    else:
        stored = _Stored(value, type.size)
        _write(address, [(stored, index) for index in range(type.size)])


def copy(target: Value, source: Value, size: int) -> None:
    """Unwritten bytes, such as padding, may be copied, and stay unwritten."""
    _write(target, _read(source, size))


def fill(target: Value, byte: Value, size: int) -> None:
    _write(target, [(_Stored(byte, 1), 0)] * size)


def _byte_of(stored: _Stored, index: int) -> Value:
    if isinstance(stored.value, Pointer):
        raise Refused("the bytes of a pointer are not modelled")
    if isinstance(stored.value, int):
        return stored.value >> 8 * index & 0xFF
    return z3.Extract(8 * index + 7, 8 * index, stored.value)


def _read(address: Value, size: int) -> list[_Byte]:
    region, offset = _within_bounds(address, size)
    return region.bytes[offset : offset + size]


def _write(address: Value, content: list[_Byte]) -> None:
    region, offset = _within_bounds(address, len(content))
    if not region.writable:
        raise Refused(f"{region.name} is written, but is read-only")
    region.bytes[offset : offset + len(content)] = content


def _within_bounds(address: Value, size: int) -> Pointer:
    pointer = as_pointer(address)
    if not 0 <= pointer.offset <= len(pointer.region.bytes) - size:
        raise Refused(f"{size} bytes at {pointer.offset} lie outside {pointer.region.name}")
    return pointer
