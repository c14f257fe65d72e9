"""Applies a function of known numbers to a word with few possible values, as a table look-up."""

from collections.abc import Callable
from typing import TypeVar

from harness.prove.logic.circuit import FALSE, TRUE, Bit
from harness.prove.logic.search import truth_tables
from harness.prove.logic.words import Bits

Result = TypeVar("Result")

MOST_UNKNOWN_BITS = 17


class TooManyValues(Exception):
    pass


def tabulate(
    word: Bits,
    at: Callable[[int], Result | None],
    choose: Callable[[Bit, Result, Result], Result],
) -> Result | None:
    """Builds a decision tree over the word's bits, with `at` of each value for a leaf. A leaf of
    None is a value that does not matter."""
    places: dict[Bit, int] = {}
    for place, bit in enumerate(word):
        places[bit] = places.get(bit, 0) | 1 << place
    unknown = [bit for bit in reversed(dict.fromkeys(bit & ~1 for bit in word)) if bit != FALSE]
    # Where the bits have few inputs, their truth tables rule out values that cannot occur.
    tables, all_rows = truth_tables(unknown) or (None, 1)
    if tables is None and len(unknown) > MOST_UNKNOWN_BITS:
        raise TooManyValues

    def build(depth: int, value: int, rows: int) -> Result | None:
        if not rows:
            return None
        if depth == len(unknown):
            return at(value)
        bit = unknown[depth]
        set_in, clear_in = (rows & tables[depth], rows & ~tables[depth]) if tables else (1, 1)
        if_set = build(depth + 1, value | places.get(bit, 0), set_in)
        if_clear = build(depth + 1, value | places.get(bit ^ 1, 0), clear_in)
        if if_set is None or if_clear is None:
            return if_clear if if_set is None else if_set
        return choose(bit, if_set, if_clear)

    return build(0, places.get(TRUE, 0), all_rows)
