"""Global variables and functions as regions, and the values of constants."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from harness.prove.ir.faults import UNSPECIFIED, Junk, Undefined, Unmodelled
from harness.prove.ir.memory import Cells, Image, Pointer, Region, Value
from harness.prove.ir.operations import meaning_of
from harness.prove.ir.path import Path, filled
from harness.prove.ir.program import Program, Variable, shown
from harness.prove.ir.syntax import UNDEFINED, ZEROS, Operand
from harness.prove.logic import words
from harness.prove.logic.words import Word

HEAP = "@heap."  # and a number: the name of a block that start-up allocated
HEAP_BLOCK = "a block that start-up allocated"
_ANY_SIZE, _ANY_ALIGNMENT = 1 << 62, 1 << 12


class Placed(NamedTuple):
    """A function, variable or block of the heap, as it was in a real process."""

    address: int
    size: int
    data: bytes
    alignment: int = 1  # of a block
    doubts: Sequence[tuple[bytes, Junk]] = ()  # as in an Image


@dataclass
class Start:
    """What is known of the variables when a call starts, beyond what the source says."""

    placed: Mapping[str, Placed] = field(default_factory=dict)  # after the start-up code
    # Those that may hold anything, each with the reason.
    uncertain: Mapping[str, str] = field(default_factory=dict)
    # Whether the heap's blocks are where they were, as when start-up has aligned one by hand.
    keeps_addresses: bool = False


class Variables:
    def __init__(self, program: Program, start: Start) -> None:
        self._program, self._start = program, start
        self._regions: dict[str, Region] = {}
        self.functions: dict[Region, str] = {}
        self._by_address = sorted((each.address, name) for name, each in start.placed.items())

    def constant(self, operand: Operand, path: Path) -> Value:
        source = operand.source
        if isinstance(source, int):
            return source
        if source in (ZEROS, UNDEFINED):
            return filled(operand.type, 0 if source == ZEROS else UNSPECIFIED)
        if isinstance(source, str):
            return Pointer(self._region(source, path), 0)
        if isinstance(source, bytes):
            return list(source)
        if isinstance(source, list):
            return [self.constant(member, path) for member in source]
        return meaning_of(source)(path, *(self.constant(each, path) for each in source.operands))

    def locate(self, address: int, path: Path) -> Word:
        index = bisect_right(self._by_address, address, key=lambda each: each[0]) - 1
        if index >= 0:
            first, name = self._by_address[index]
            if address <= first + self._start.placed[name].size:
                return Pointer(self._region(name, path), address - first)
        return address

    def _region(self, name: str, path: Path) -> Region:
        name = self._program.aliases.get(name, name)
        if name not in self._regions:
            region = self._regions[name] = self._new_region(name, path)
            region.is_global, region.serial = True, -1
        return self._regions[name]

    def _new_region(self, name: str, path: Path) -> Region:
        variable, placed = self._program.variable(name), self._start.placed.get(name)
        self._program.require_one_meaning(name)
        if variable:
            region = Region(shown(name), variable.type().size, variable.alignment())
        elif placed and name.startswith(HEAP):
            region = Region(HEAP_BLOCK, placed.size, placed.alignment)
            if self._start.keeps_addresses:
                region.address = words.bits(placed.address, 64)
        else:
            # A function, or a variable of which nothing is known, not even its size.
            region = Region(shown(name), _ANY_SIZE, _ANY_ALIGNMENT)
            reason = f"the variable {region.name} is not defined in the files given"
            region.on_early_read = region.on_write = Unmodelled(reason)
            self.functions[region] = name
            return region
        if name in self._start.uncertain:
            region.on_early_read = Unmodelled(self._start.uncertain[name])
            return region
        region.on_write = Unmodelled(f"the variable {region.name} changes between calls")
        if variable and variable.is_constant:
            region.on_write = Undefined(f"the constant {region.name} is written")
        if placed and placed.data:
            region.make_image = partial(Image, placed.data, {}, placed.doubts)
        elif variable:
            region.make_image = partial(self._image, variable, path)
        return region

    def _image(self, variable: Variable, path: Path) -> Image:
        content = variable.content()
        data = bytearray(content.type.size)
        pointers: Cells = {}

        def lay_out(operand: Operand, offset: int) -> None:
            source, type = operand.source, operand.type
            if isinstance(source, list):
                for (at, _), member in zip(type.members(), source, strict=True):
                    lay_out(member, offset + at)
            elif isinstance(source, bytes):
                data[offset : offset + len(source)] = source
            elif isinstance(source, int):
                data[offset : offset + type.size] = source.to_bytes(type.size, "little")
            elif source not in (ZEROS, UNDEFINED):  # a static's padding is zero too
                pointers[offset] = type.size, self.constant(operand, path)

        lay_out(content, 0)
        return Image(bytes(data), pointers)
