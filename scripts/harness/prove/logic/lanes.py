"""Words of bit-sliced code, in which each bit belongs to a lane of its own.

While only bitwise operations touch such a word, every lane computes the same function of its
own inputs, so one lane's circuit stands for all. Any other operation spells the lanes out.
"""

from collections.abc import Callable, Sequence

from harness.prove.logic import circuit, words
from harness.prove.logic.circuit import TRUE, Bit
from harness.prove.logic.words import Bits, Word


class Lanes:
    """Lane 0 has the given inputs, and each other lane a copy of them."""

    def __init__(self, inputs: Sequence[Bit]) -> None:
        self._inputs = inputs
        self._copies: dict[int, dict[int, Bit]] = {}

    def in_lane(self, lane: int, bits: Sequence[Bit]) -> Bits:
        """What is to that lane as the bits are to lane 0."""
        if lane == 0:
            return tuple(bits)
        if lane not in self._copies:
            copies = circuit.new_inputs(len(self._inputs))
            self._copies[lane] = {bit >> 1: copy for bit, copy in zip(self._inputs, copies)}
        return tuple(circuit.substitute(bits, self._copies[lane]))

    def evaluate(self, bits: Sequence[Bit], assignment: set[int], count: int) -> list[int]:
        """For each bit, a number that has its value in each of `count` lanes. This spells no
        lane out: the inputs of one that never was are not in the assignment."""
        values = {bit >> 1: int(bit >> 1 in assignment) for bit in self._inputs}
        for lane, copies in self._copies.items():
            for node in values:
                values[node] |= (copies[node] >> 1 in assignment) << lane
        circuit.simulate(circuit.cone(bits), values, words.ones(count))
        return [circuit.value_of(bit, values, words.ones(count)) for bit in bits]

    def spelt_out(self) -> list[int]:
        return [0, *sorted(self._copies)]


class Plane(words.Lazy):
    """Holds `bit` for lane `first` and those after it."""

    __slots__ = ("lanes", "first", "bit")

    def __init__(self, lanes: Lanes, first: int, bit: Bit) -> None:
        self.lanes, self.first, self.bit = lanes, first, bit

    def bits(self, width: int) -> Bits:
        return tuple(self.lanes.in_lane(self.first + i, [self.bit])[0] for i in range(width))

    def combine(self, gate: Callable[[Bit, Bit], Bit], other: Word, width: int) -> Word:
        bit = common_bit(other, self.first, width)
        if bit is None:
            return super().combine(gate, other, width)
        return plane(self.lanes, self.first, gate(self.bit, bit), width)


def plane(lanes: Lanes, first: int, bit: Bit, width: int) -> Word:
    return words.spread(bit, width) if bit <= TRUE else Plane(lanes, first, bit)


def common_bit(word: Word, first: int, width: int) -> Bit | None:
    """Lane 0's bit, if the word is known to hold its like for the lanes from `first` on."""
    if isinstance(word, Plane):
        return word.bit if word.first == first else None
    return word & 1 if word in (0, words.ones(width)) else None
