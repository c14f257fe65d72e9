"""Random examples in bulk, read off the trials that the search has already made."""

from collections.abc import Iterable, Sequence

from harness.prove.claims.case import Buffer, Case, Example
from harness.prove.logic import search, words
from harness.prove.logic.circuit import Bit
from harness.prove.logic.lanes import Plane
from harness.prove.logic.words import Word

_TRIALS = 64
_MASK = words.ones(_TRIALS)
_MOST_WORDS = 2000  # in the inputs of all of a case's examples


def random_examples(case: Case) -> list[Example]:
    buffers = {each for call in case.calls for each in call.arguments if isinstance(each, Buffer)}
    size = sum(len(buffer.content) for buffer in buffers)
    columns: dict[Word, list[int]] = {}
    return [_Sample(i, columns) for i in range(min(_TRIALS, 1 + _MOST_WORDS // (size + 1)))]


class _Sample(Example):
    def __init__(self, number: int, columns: dict[Word, list[int]]) -> None:
        """`columns` has each word's value in all the examples, which are worked out together."""
        self._number, self._columns = number, columns

    def numbers(self, unknowns: Sequence[Word], width: int) -> list[int]:
        for word in unknowns:
            if word not in self._columns:
                self._columns[word] = _column(word, width)
        return [self._columns[word][self._number] for word in unknowns]

    def sets_any(self, inputs: Iterable[Bit]) -> bool:
        return True


def _column(word: Word, width: int) -> list[int]:
    if isinstance(word, int):
        return [word] * _TRIALS
    if isinstance(word, Plane) and word.lanes.spelt_out() == [0]:
        # All lanes compute alike, so the trials that follow lane 0's can serve the others.
        (lanes,) = search.signatures([word.bit])
        lanes = lanes >> word.first & words.ones(_TRIALS + width)
        return [lanes >> first & (1 << width) - 1 for first in range(_TRIALS)]
    trials = search.signatures(words.bits(word, width))
    rows = (format(each & _MASK, f"0{_TRIALS}b") for each in reversed(trials))
    return [int("".join(bits), 2) for bits in zip(*rows)][::-1]
