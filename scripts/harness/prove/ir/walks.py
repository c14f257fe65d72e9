"""Loops that visit the set bits of a word, as in `for (; b; b &= b - 1) use(ctz(b))`.

Followed as written, such a loop is at an unknown bit in every round. So each round starts with
a fork on the first bit that may be set. If it is, the round runs with that bit known. If not,
the path sits the round out. That is right for any loop; recognising a walk only decides when
it is worth doing.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from harness.prove.ir.path import Path
from harness.prove.ir.program import globals_in
from harness.prove.ir.syntax import Instruction
from harness.prove.ir.types import Type
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, TRUE, Bit
from harness.prove.logic.words import Bits


class Walk(NamedTuple):
    slot: int  # the register that holds the word, or its address
    is_in_memory: bool
    type: Type
    is_downwards: bool

    def fork(self, path: Path, done: int) -> tuple[Path, int] | None:
        """Gives the path that sits out, and how many bits are then done; or None if the word is
        known, or the last round did not clear its bit."""
        value = path.registers[self.slot]
        word = path.load(value, self.type) if self.is_in_memory else value
        if type(word) is not tuple:
            return None
        places = range(len(word))[:: -1 if self.is_downwards else 1]
        clear = next(i for i, place in enumerate(places) if word[place] != FALSE)
        bit = word[places[clear]]
        if clear < done or bit == TRUE:
            return None
        idle = path.fork(bit ^ 1)
        path.guard += (bit,)
        self._assign(idle, word, places[clear], FALSE)
        self._assign(path, word, places[clear], TRUE)
        return idle, clear + 1

    def _assign(self, path: Path, word: Bits, place: int, bit: Bit) -> None:
        new = words.from_bits((*word[:place], bit, *word[place + 1 :]))
        if self.is_in_memory:
            path.store(path.registers[self.slot], self.type, new)
        else:
            path.registers[self.slot] = new


def find_walk(
    head: Sequence[Instruction],
    loop: Sequence[Instruction],
    slot_of: Callable[[str], int],
    reachable: Callable[[Iterable[str]], set[str]],
) -> Walk | None:
    """`head` is the loop's first block, which must just compare a local variable with 0."""
    opcodes = [each.opcode for each in head]
    if opcodes not in (["get", "icmp", "br"], ["load", "icmp", "br"]) or head[1].operands[1].source:
        return None
    variable, type = str(head[0].operands[0].source), head[0].type
    if variable[0] != "%" or type.kind != "integer":
        return None
    reads = {each.result for each in loop if each.operands[:1] == head[0].operands}
    # b - 1 and -b, which are then combined with b.
    borrows = {each.result for each in loop if each.opcode in ("add", "sub") and _uses(each, reads)}
    isolates_lowest = any(each.opcode == "and" and _uses(each, borrows) for each in loop)
    called = " ".join(reachable(name for each in loop for name in globals_in(each.line)))
    is_upwards = isolates_lowest or "@llvm.cttz." in called
    if not is_upwards and "@llvm.ctlz." not in called:
        return None
    return Walk(slot_of(variable), opcodes[0] == "load", type, not is_upwards)


def _uses(instruction: Instruction, registers: set[str]) -> bool:
    return any(isinstance(x.source, str) and x.source in registers for x in instruction.operands)
