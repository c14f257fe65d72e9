"""Variables, the pointers into them, and their bytes."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from harness.prove.ir.faults import Fault, Junk, Undefined
from harness.prove.ir.types import Type
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, either
from harness.prove.logic.words import Bits, Word

# A word, or a list of values for a vector or an aggregate.
Value = Any

# What was stored at each offset, as its size and a word. Cells never overlap.
Cells = dict[int, tuple[int, Word]]

# The type of an access, for the rule of strict aliasing: the structures round the scalar, from
# the outermost in, and then the scalar's type, each with the offset of the access within it.
Tag = tuple[tuple[str, int], ...]

next_serial = itertools.count().__next__

_WIDEST_CELL = 16
_ADDRESS_BITS = 48


class Image(NamedTuple):
    """What a global variable holds before a call."""

    data: bytes
    pointers: Cells
    doubts: Sequence[tuple[bytes, Junk]] = ()  # each a mask of the bits that are not to be trusted


class Region:
    """One variable or buffer. No pointer can stray from its region into another."""

    def __init__(self, name: str, size: int, alignment: int) -> None:
        self.name, self.size, self.alignment = name, size, alignment
        self.serial = next_serial()
        self.is_global = False
        # For a byte that was last written by a type: the type, and the conditions for that write.
        self.tags: dict[int, tuple[Tag, Sequence[Bit]]] = {}
        self.make_image: Callable[[], Image] | None = None
        self.on_write: Fault | None = None
        self.on_early_read: Fault | None = None  # of bytes that this call has not written

    @cached_property
    def image(self) -> Image | None:
        return self.make_image() if self.make_image else None

    @cached_property
    def address(self) -> Bits:
        """Anything that its alignment allows."""
        zeros = self.alignment.bit_length() - 1
        unknown = words.unknown(_ADDRESS_BITS - zeros)
        return (FALSE,) * zeros + unknown + (FALSE,) * (64 - _ADDRESS_BITS)

    @cached_property
    def junk(self) -> Junk:
        unwritten = Undefined(f"the outcome depends on {self.name}, which was not written")
        return Junk(self.on_early_read or unwritten)


@dataclass(slots=True, unsafe_hash=True)
class Pointer(words.Lazy):
    region: Region
    offset: Word
    bases: tuple[object, ...] = ()  # the restrict parameters that it was computed from

    def bits(self, width: int) -> Bits:
        return words.bits(words.add(self.region.address, self.offset, 64), 64)


@dataclass(frozen=True, slots=True)
class Choice(words.Lazy):
    """Pointers into different regions, or null. Exactly one of the conditions holds."""

    options: tuple[tuple[Bit, Word], ...]

    def bits(self, width: int) -> Bits:
        address = 0
        for condition, option in self.options:
            address = words.choose(condition, words.bits(option, 64), address, 64)
        return words.bits(address, 64)


def options_of(pointer: Word) -> Sequence[tuple[Bit, Word]]:
    return pointer.options if type(pointer) is Choice else [(TRUE, pointer)]


def moved(pointer: Word, distance: Word) -> Word:
    if type(pointer) is Pointer:
        return Pointer(pointer.region, words.add(pointer.offset, distance, 64), pointer.bases)
    if type(pointer) is Choice:
        return Choice(tuple((bit, moved(option, distance)) for bit, option in pointer.options))
    return pointer if type(pointer) is Junk else words.add(pointer, distance, 64)


def choose_value(condition: Bit, a: Value, b: Value, type: Type) -> Value:
    if a is b:
        return a
    if type.is_scalar:
        return choose_word(condition, a, b, type.bits)
    return [choose_value(condition, x, y, part) for x, y, (_, part) in zip(a, b, type.members())]


def choose_word(condition: Bit, a: Word, b: Word, width: int) -> Word:
    """Keeps track of which region a pointer is in."""
    if condition <= TRUE or {type(a), type(b)}.isdisjoint((Pointer, Choice)):
        return words.choose(condition, a, b, width)
    merged: dict[object, tuple[Bit, Word]] = {}
    for side, pointer in (condition, a), (condition ^ 1, b):
        for bit, option in options_of(pointer):
            key = (option.region, option.bases) if type(option) is Pointer else option
            bit = both(side, bit)
            if key in merged:
                earlier_bit, earlier = merged[key]
                if type(option) is Pointer:
                    offset = words.choose(side, option.offset, earlier.offset, 64)
                    option = Pointer(option.region, offset, option.bases)
                bit = either(bit, earlier_bit)
            merged[key] = bit, option
    options = tuple(merged.values())
    return Choice(options) if len(options) > 1 else options[0][1]


def read(region: Region, cells: Cells, offset: int, size: int) -> Word:
    cell = cells.get(offset)
    if cell and cell[0] == size:
        return cell[1]
    overlapping = _overlapping(cells, offset, size) if cells else []
    initial = _initial(region.image, offset, size) if region.image else region.junk
    if not overlapping:
        return initial
    parts = words.regroup([initial], 8 * size, 8)
    for start in overlapping:
        length, word = cells[start]
        if start <= offset and offset + size <= start + length:
            return words.extract(word, 8 * (offset - start), 8 * size, 8 * length)
        for at in range(max(start, offset), min(start + length, offset + size)):
            parts[at - offset] = words.extract(word, 8 * (at - start), 8, 8 * length)
    return parts[0] if all(part is region.junk for part in parts) else words.join(parts, 8)


def write(cells: Cells, offset: int, size: int, word: Word) -> None:
    cell = cells.get(offset)
    if cells and not (cell and cell[0] == size):
        for start in _overlapping(cells, offset, size):
            length, old = cells.pop(start)
            for at in *range(start, offset), *range(offset + size, start + length):
                cells[at] = 1, words.extract(old, 8 * (at - start), 8, 8 * length)
    cells[offset] = size, word


def merge_cells(condition: Bit, region: Region, a: Cells, b: Cells) -> Cells:
    merged = {offset: cell for offset, cell in a.items() if b.get(offset) == cell}
    changed = {(offset, cell[0]) for cells in (a, b) for offset, cell in cells.items()
               if offset not in merged}
    for offset, size in sorted(changed):
        old = read(region, a, offset, size), read(region, b, offset, size)
        write(merged, offset, size, choose_word(condition, *old, 8 * size))
    return merged


def _initial(image: Image, offset: int, size: int) -> Word:
    word: Word = int.from_bytes(image.data[offset : offset + size], "little")
    for mask, junk in image.doubts:
        if doubtful := int.from_bytes(mask[offset : offset + size], "little"):
            word = words.xor(word, words.and_(junk, doubtful, 8 * size), 8 * size)
    return word


def _overlapping(cells: Cells, offset: int, size: int) -> list[int]:
    nearby = range(offset - _WIDEST_CELL + 1, offset + size)
    return [start for start in nearby if start in cells and start + cells[start][0] > offset]
