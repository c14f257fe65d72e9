"""One way through the code: the conditions for taking it, and its registers and memory.

A branch on unknown data forks a path. Paths that reach the same place are merged again, or
their number would double with each such branch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from harness.prove.ir import memory
from harness.prove.ir.accesses import Access, Log
from harness.prove.ir.faults import Fault, Junk, Undefined, Unmodelled
from harness.prove.ir.memory import Cells, Pointer, Region, Tag, Value, choose_value, choose_word
from harness.prove.ir.types import Type, integer
from harness.prove.logic import circuit, words
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, every
from harness.prove.logic.tables import TooManyValues, tabulate
from harness.prove.logic.words import Word

Guard = tuple[Bit, ...]  # the conditions, in the order in which they were met
Live = Sequence[tuple[int, Type]]  # the registers that may yet be read


class Unset(NamedTuple):
    """In the register of a local variable that has no value if `when` holds."""

    when: Bit
    otherwise: Value


UNSET = Unset(TRUE, 0)


class Path:
    __slots__ = ("guard", "registers", "report", "_memory", "_unshared", "_locate", "_log")

    def __init__(
        self, report: Callable[[Bit, Fault], None], locate: Callable[[int], Word], log: Log
    ) -> None:
        """`report` is told of a fault and its condition. `locate` turns an address that a table
        holds as a number into a pointer."""
        self.guard: Guard = ()
        self.registers: list[Value] = []
        self._memory: dict[Region, Cells] = {}
        self._unshared: set[Region] = set()  # whose cells no other path has
        self.report, self._locate, self._log = report, locate, log

    def fork(self, condition: Bit) -> "Path":
        other = Path(self.report, self._locate, self._log)
        other.guard, other.registers = (*self.guard, condition), self.registers.copy()
        other._memory = self._memory.copy()
        self._unshared = set()
        return other

    def absorb(self, other: "Path", is_other: Bit, live: Live) -> None:
        """Takes the other path's values where `is_other` holds. The guard is the caller's."""
        ours, theirs = self.registers, other.registers
        for slot, type in live:
            if ours[slot] is not theirs[slot]:
                ours[slot] = _choose_register(is_other, theirs[slot], ours[slot], type)
        for region in {**self._memory, **other._memory}:
            a, b = other._memory.get(region, {}), self._memory.get(region, {})
            if a is not b:
                self._memory[region] = memory.merge_cells(is_other, region, a, b)
                self._unshared.add(region)

    def become(self, other: "Path") -> None:
        self._memory, self._unshared = other._memory, other._unshared

    def forbid(self, condition: Bit, fault: Fault) -> None:
        """The path goes on as if the condition did not hold: if it can, that is the verdict."""
        if condition == TRUE:
            raise fault
        if condition != FALSE:
            self.report(both(every(self.guard), condition), fault)

    def allocate(self, region: Region) -> Pointer:
        """Starts the region's life, with nothing written."""
        self._memory[region], region.tags = {}, {}
        self._unshared.add(region)
        return Pointer(region, 0)

    def release(self, region: Region) -> bool:
        return self._memory.pop(region, None) is not None

    def forget_globals(self) -> None:
        """Between two calls from outside, other calls may have changed them."""
        self._memory = {each: cells for each, cells in self._memory.items() if not each.is_global}

    def require_aligned(self, address: Word, alignment: int, when: Bit = TRUE) -> None:
        for condition, pointer in memory.options_of(address):
            place, name = pointer, "an address"
            if type(pointer) is Pointer:
                name, is_known = pointer.region.name, alignment <= pointer.region.alignment
                place = pointer.offset if is_known else pointer.bits(64)
            if is_misaligned := words.equal(words.and_(place, alignment - 1, 64), 0, 64) ^ 1:
                fault = Undefined(f"{name} is used as if aligned to {alignment} bytes")
                self.forbid(every([when, condition, is_misaligned]), fault)

    def require_room(self, address: Word, size: int, when: Bit) -> None:
        for _ in self._targets(address, size, 1, when):
            pass

    def load(
        self, address: Word, type: Type, alignment: int = 1, when: Bit = TRUE,
        tag: Tag | None = None,
    ) -> Value:
        value, size = None, _stored_size(type)
        for condition, pointer in self._targets(address, size, alignment, when):
            region, offset = pointer.region, pointer.offset
            if self._log.accesses is not None:
                self._log.accesses.append(Access(pointer, size, False, (*self.guard, condition)))
            if tag and region.tags:
                self._require_same_type(pointer, type, tag, condition)
            cells = self._memory.get(region, region.image.pointers if region.image else {})
            found = self._at_each(
                region, offset, type, lambda at: self._read(region, cells, at, type),
                lambda bit, a, b: choose_value(bit, a, b, type),
            )
            if found is not None:
                value = found if value is None else choose_value(condition, found, value, type)
        return filled(type, 0) if value is None else value

    def store(
        self, address: Word, type: Type, value: Value, alignment: int = 1, when: Bit = TRUE,
        tag: Tag | None = None,
    ) -> None:
        whole = _stored_size(type)
        for condition, pointer in self._targets(address, whole, alignment, when):
            region, offset = pointer.region, pointer.offset
            if self._log.accesses is not None:
                self._log.accesses.append(Access(pointer, whole, True, (*self.guard, condition)))
            if region.on_write:
                self.forbid(condition, region.on_write)
                continue
            if region not in self._unshared or region not in self._memory:
                self._memory[region] = dict(self._memory.get(region, {}))
                self._unshared.add(region)
            cells = self._memory[region]
            places = self._at_each(region, offset, type, lambda at: [(condition, at)], _under)
            for is_here, start in places or []:
                if tag:
                    written = tag, (*self.guard, is_here)
                    region.tags.update(dict.fromkeys(range(start, start + whole), written))
                elif region.tags:
                    for at in range(start, start + whole):
                        region.tags.pop(at, None)
                for at, size, word in _pieces(type, value, start):
                    if is_here != TRUE:
                        old = memory.read(region, cells, at, size)
                        word = choose_word(is_here, word, old, 8 * size)
                    memory.write(cells, at, size, word)

    def copy(self, target: Word, source: Word, size: int) -> None:
        loaded = [self.load(memory.moved(source, at), type) for at, type in _chunks(size)]
        for (at, type), word in zip(_chunks(size), loaded):
            self.store(memory.moved(target, at), type, word)

    def fill(self, target: Word, byte: Word, size: int) -> None:
        for at, type in _chunks(size):
            self.store(memory.moved(target, at), type, words.join([byte] * (type.bits // 8), 8))

    def _targets(
        self, address: Word, size: int, alignment: int, when: Bit
    ) -> Iterator[tuple[Bit, Pointer]]:
        """The regions that an access may reach. All else that it may do is forbidden."""
        for condition, pointer in memory.options_of(address):
            condition = both(condition, when)
            if isinstance(pointer, int) and pointer:
                pointer = self._locate(pointer)
            if condition == FALSE or condition ^ 1 in self.guard:
                continue
            if not isinstance(pointer, Pointer):
                self.forbid(condition, not_an_address(pointer))
                continue
            region, offset = pointer.region, pointer.offset
            if not region.is_global and region not in self._memory:
                self.forbid(condition, Undefined(f"{region.name} is used after its life has ended"))
                continue
            last = region.size - size
            if is_outside := (words.less(last, offset, 64) if last >= 0 else TRUE):
                fault = Undefined(f"memory outside {region.name} is reached")
                self.forbid(both(condition, is_outside), fault)
            if type(offset) is not int or offset % alignment or alignment > region.alignment:
                self.require_aligned(pointer, alignment, condition)
            if is_outside != TRUE:
                yield condition, pointer

    def _require_same_type(self, pointer: Pointer, type: Type, tag: Tag, when: Bit) -> None:
        region, size = pointer.region, _stored_size(type)

        def is_punned(at: int) -> Bit:
            writes = {region.tags.get(byte) for byte in range(at, at + size)}
            return circuit.some(
                every(conditions) for written, conditions in filter(None, writes)
                if written[0] not in tag and tag[0] not in written
            )

        if punned := self._at_each(region, pointer.offset, type, is_punned, circuit.choose):
            breach = f"{region.name} is read as another type than it was written as"
            self.forbid(both(when, punned), Undefined(f"{breach}, against strict aliasing"))

    def _at_each(
        self,
        region: Region,
        offset: Word,
        type: Type,
        at: Callable[[int], Value],
        choose: Callable[[Bit, Value, Value], Value],
    ) -> Value:
        """Combines `at` of each offset that is possible and lies in the region."""
        if isinstance(offset, int):
            return at(offset)
        last = region.size - _stored_size(type)
        low_bits = words.bits(offset, 64)[: last.bit_length()]
        try:
            return tabulate(low_bits, lambda place: at(place) if place <= last else None, choose)
        except TooManyValues:
            raise Unmodelled(f"an index into {region.name} has too many values") from None

    def _read(self, region: Region, cells: Cells, offset: int, type: Type) -> Value:
        if type.kind == "vector" and type.bits % 8:
            whole = self._read(region, cells, offset, integer(type.bits * type.length))
            return words.regroup([whole], type.bits * type.length, type.bits)
        if not type.is_scalar:
            return [self._read(region, cells, offset + at, part) for at, part in type.members()]
        size = _stored_size(type)
        word = memory.read(region, cells, offset, size)
        if region.on_early_read and word is region.junk:
            raise region.on_early_read
        if type.kind == "pointer" and isinstance(word, int) and word:
            return self._locate(word)
        return word if type.bits == 8 * size else words.extract(word, 0, type.bits, 8 * size)


def merge(paths: Sequence[Path], live: Live, depth: int) -> Path:
    """Of paths whose guards share their first `depth` conditions. It undoes the latest forks
    first, so that a value depends on no more conditions than it must."""
    groups = defaultdict(list)
    while len(paths) > 1:
        for path in paths:
            groups[path.guard[depth] if depth < len(path.guard) else TRUE].append(path)
        if len(groups) > 1 or TRUE in groups:
            break
        groups.clear()
        depth += 1
    else:
        return paths[0]
    undivided = groups.pop(TRUE, [])
    merged, *others = [*(merge(group, live, depth + 1) for group in groups.values()), *undivided]
    for other in others:
        ours, theirs = merged.guard[depth:], other.guard[depth:]
        are_opposite = ours and theirs and ours[0] == theirs[0] ^ 1
        merged.absorb(other, theirs[0] if are_opposite else every(theirs), live)
        reached = circuit.either(every(ours), every(theirs))
        merged.guard = merged.guard[:depth] + (reached,) * (reached != TRUE)
    return merged


def trim_guard(path: Path, others: Iterable[Path], depth: int) -> None:
    """Drops the last conditions if they only set the path apart from paths that have ended.
    An input that took such a path has its verdict already, or there is none."""
    opposites = {bit ^ 1: i for i, bit in reversed(list(enumerate(path.guard, 1)))}
    for other in others:
        first = min((opposites[bit] for bit in other.guard if bit in opposites), default=None)
        if first is None:
            return
        depth = max(depth, first)
    path.guard = path.guard[:depth]


def filled(type: Type, word: Word) -> Value:
    return word if type.is_scalar else [filled(part, word) for _, part in type.members()]


def not_an_address(value: Word) -> Fault:
    if isinstance(value, Junk):
        return value.fault
    if isinstance(value, int) and value < 4096:
        return Undefined("a null pointer is used")
    return Unmodelled("a number is used as an address")


def _choose_register(condition: Bit, a: Value, b: Value, type: Type) -> Value:
    if not (isinstance(a, Unset) or isinstance(b, Unset)):
        return choose_value(condition, a, b, type)
    a, b = (each if isinstance(each, Unset) else Unset(FALSE, each) for each in (a, b))
    when = circuit.choose(condition, a.when, b.when)
    if TRUE in (a.when, b.when):
        return Unset(when, b.otherwise if a.when == TRUE else a.otherwise)
    return Unset(when, choose_value(condition, a.otherwise, b.otherwise, type))


def _under(bit: Bit, a: list[tuple[Bit, int]], b: list[tuple[Bit, int]]) -> list[tuple[Bit, int]]:
    return [
        (both(side, rest), at) for side, places in ((bit, a), (bit ^ 1, b)) for rest, at in places
    ]


def _chunks(size: int) -> Iterator[tuple[int, Type]]:
    """Of eight bytes where they can be, so that a pointer is copied whole."""
    return ((at, integer(8 * min(8, size - at))) for at in range(0, size, 8))


def _stored_size(type: Type) -> int:
    return (type.bits * (type.length or 1) + 7) // 8 if type.bits else type.size


def _pieces(type: Type, value: Value, offset: int) -> Iterator[tuple[int, int, Word]]:
    """The offset, size and word of each cell that a value takes."""
    if type.kind == "vector" and type.bits % 8:
        yield from _pieces(integer(type.bits * type.length), words.join(value, type.bits), offset)
    elif not type.is_scalar:
        for (at, part), member in zip(type.members(), value, strict=True):
            yield from _pieces(part, member, offset + at)
    elif type.bits > 128:
        raise Unmodelled("an integer of more than 128 bits is stored")
    else:
        size = _stored_size(type)
        yield offset, size, words.resize(value, type.bits, 8 * size)
