"""The ways in which running code can end other than with an answer."""

from harness.prove.logic import words
from harness.prove.logic.words import Bits, Word


class Fault(Exception):
    """Ends one path. It counts only if some input takes that path."""


class Undefined(Fault):
    """The language gives the code no meaning."""


class Stops(Fault):
    """The code ends the process, as a failed assertion does."""


class Unmodelled(Fault):
    """The code may be right, but cannot be followed."""


# For each input of the circuit that stands for junk, what it means if an outcome depends on it.
junk_inputs: dict[int, Fault] = {}


class Junk(words.Lazy):
    """A value that may be anything, and another thing each time that it is looked at. Copying
    it does no harm: padding and the unused lanes of a vector are copied all the time."""

    __slots__ = ("fault",)

    def __init__(self, fault: Fault) -> None:
        self.fault = fault

    def bits(self, width: int) -> Bits:
        bits = words.unknown(width)
        junk_inputs.update((bit >> 1, self.fault) for bit in bits)
        return bits

    def part(self, low: int, width: int, whole: int) -> Word:
        return self


UNSPECIFIED = Junk(Undefined("the outcome depends on a value that was never set"))
