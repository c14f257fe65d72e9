"""Claims, and their cases: calls on unknown data, with the answers that they must give."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.prove.ir import memory
from harness.prove.ir.faults import Undefined, Unmodelled
from harness.prove.ir.machine import Hazard, Machine, NoReturn
from harness.prove.ir.memory import Pointer, Region
from harness.prove.ir.operations import Meaning
from harness.prove.ir.program import shown
from harness.prove.ir.types import VOID, array, integer
from harness.prove.logic import search, words
from harness.prove.logic.circuit import Bit
from harness.prove.logic.lanes import Plane
from harness.prove.logic.shortcuts import Shortcut
from harness.prove.logic.words import Word


@dataclass(eq=False)
class Buffer:
    address: Pointer
    width: int  # of each word
    content: Sequence[Word]  # before the calls; empty if it starts unwritten


# A word for an integer, or a buffer for a pointer.
Argument = Word


class Invocation(NamedTuple):
    function: str
    arguments: Sequence[Argument]
    result: Buffer | None


class Read(NamedTuple):
    """A word that the calls left in a buffer."""

    buffer: Buffer
    place: int
    word: Word


class Answer(NamedTuple):
    name: str
    given: Word
    expected: Word
    sources: Sequence[Read]  # what running the compiled code must show, to confirm a difference
    lane: int = 0
    width: int = 64
    is_squares: bool = True


class Example:
    """One value for each unknown."""

    def __init__(self, assignment: search.Assignment) -> None:
        self._assignment = assignment
        self._values: dict[int, int] = {}  # of the nodes that have been needed so far

    def numbers(self, unknowns: Sequence[Word], width: int) -> list[int]:
        known = {}
        if planes := [word for word in unknowns if isinstance(word, Plane)]:
            count = max(plane.first for plane in planes) + width
            rows = planes[0].lanes.evaluate([each.bit for each in planes], self._assignment, count)
            known = {each: row >> each.first & words.ones(width) for each, row in zip(planes, rows)}
        resolved = (known[word] if isinstance(word, Plane) else word for word in unknowns)
        bits = [bit for word in resolved for bit in words.bits(word, width)]
        return words.regroup(search.evaluate(bits, self._assignment, self._values), 1, width)

    def number(self, word: Word, width: int = 64) -> int:
        return self.numbers([word], width)[0]

    def sets_any(self, inputs: Iterable[Bit]) -> bool:
        return any(bit >> 1 in self._assignment for bit in inputs)


@dataclass
class Case:
    machine: Machine
    # The lines that show an example's input, given the lane that went wrong, if one did.
    show: Callable[[Example, int | None], Iterable[str]]
    selectors: Sequence[Bit] = ()  # see search.find
    shortcuts: Sequence[Shortcut] = ()
    coverage: str = ""  # what it adds to its claim's scope
    # Of a pair: an example's draws, by which `check` runs it, or None if they are rejected.
    draws: Callable[[Example], list[int] | None] | None = None
    calls: list[Invocation] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)
    has_returned: bool = True

    def __post_init__(self) -> None:
        self.path = self.machine.new_path()
        self.machine.hazards = self.hazards

    def output(self, name: str, count: int, width: int = 64, alignment: int = 0) -> Buffer:
        """Of exactly that size, and by default aligned only as its words are."""
        region = Region(name, count * width // 8, alignment or width // 8)
        return Buffer(self.path.allocate(region), width, [])

    def in_place(
        self, name: str, content: Sequence[Word], width: int = 64, alignment: int = 0
    ) -> Buffer:
        buffer = self.output(name, len(content), width, alignment)
        buffer.content = [words.from_bits(w) if isinstance(w, tuple) else w for w in content]
        self.path.store(buffer.address, array(len(content), integer(width)), buffer.content)
        return buffer

    def input(
        self, name: str, content: Sequence[Word], width: int = 64, alignment: int = 0
    ) -> Buffer:
        buffer = self.in_place(name, content, width, alignment)
        buffer.address.region.on_write = Undefined(f"the input {name} is written")
        return buffer

    def callbacks(self, name: str, functions: Sequence[Meaning]) -> Buffer:
        """A structure of pointers to functions, which take the path and then their arguments."""
        return self.input(name, [*map(self.machine.pointer_to, functions)])

    def call(self, function: str, *arguments: Argument, result: Buffer | None = None) -> None:
        self.calls.append(Invocation(function, arguments, result))
        if not self.has_returned:
            return
        routine = self.machine.routine(function)
        types = [parameter.type for parameter in routine.parameters]
        kinds = ["pointer" if isinstance(each, Buffer) else "integer" for each in arguments]
        has_result = routine.accepts(types, integer(64) if result else VOID)
        if [type.kind for type in types] != kinds or not has_result:
            raise Unmodelled(f"{shown(function)} does not have the type that its header declares")
        values = [self._value(argument, type.bits) for argument, type in zip(arguments, types)]
        try:
            returned = self.machine.run(self.path, function, values)
        except NoReturn:
            self.has_returned = False
            return
        if result:
            self.path.store(result.address, integer(64), returned)

    def read(self, buffer: Buffer, place: int = 0) -> Read:
        if not self.has_returned:
            return Read(buffer, place, 0)
        address = memory.moved(buffer.address, place * buffer.width // 8)
        return Read(buffer, place, self.path.load(address, integer(buffer.width)))

    def expect(
        self, name: str, read: Read, expected: Word, lane: int = 0, is_squares: bool = True
    ) -> None:
        width = read.buffer.width
        given = words.bits(read.word, width)
        sources = [read._replace(word=given)]
        self.answers.append(Answer(name, given, expected, sources, lane, width, is_squares))

    def _value(self, argument: Argument, width: int) -> Word:
        if isinstance(argument, Buffer):
            return argument.address
        return words.from_bits(words.bits(argument, 64)[:width])


class Claim(NamedTuple):
    operation: str
    backend: str
    name: str
    scope: str
    cases: Callable[[Machine], Iterator[Case]]
    oracle: str = "the rule"
    rests_on: Sequence[str] = ()  # claims of the same backend and size, whose truth it uses
