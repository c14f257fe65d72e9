"""Ways to make goals easier with a hint from their claim. A goal that cannot be set afterwards
could not be set before. If it can, that shows nothing, and the hint is dropped."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from harness.prove.logic import circuit, search
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both


class Forget(NamedTuple):
    """Takes a word for a new unknown, and likewise whether it is 0. All that is kept is that a
    bit can be set only if `when` and its bit of `within` are, which the claim must know."""

    word: Sequence[Bit]
    within: Sequence[Bit] = (TRUE,) * 64
    when: Bit = TRUE


class Merge(NamedTuple):
    """Replaces each node that always equals one of the bits by that bit. What two circuits
    compute alike from the bits then becomes the same gates."""

    bits: Sequence[Bit]


Shortcut = Forget | Merge

_MOST_HINTS = 4


def find_with_shortcuts(
    goals: Sequence[Bit], shortcuts: Sequence[Shortcut]
) -> search.Assignment | None:
    """An input that spoils a shortcut need not set a goal. But if a fault needs exact bits, such
    an input is likely to have them."""
    hints: list[search.Assignment] = []
    spoiler = search.find(shortened(goals, shortcuts, hints))
    if spoiler is None:
        return None
    for hint in spoiler, *sorted(hints, key=len, reverse=True)[:_MOST_HINTS]:
        found = search.sample_around(goals, hint)
        if found is not None:
            return found
    return search.find(goals)


def shortened(
    goals: Sequence[Bit], shortcuts: Sequence[Shortcut], hints: list[search.Assignment]
) -> Sequence[Bit]:
    """Takes the shortcuts in turn. Each run of one kind is taken at once. `hints` gains the
    inputs that told a node from the bit that it seemed to equal."""
    passes: list[dict[int, Bit]] = []

    def now(*bits: Bit) -> Sequence[Bit]:
        return reduce(circuit.substitute, passes, list(bits))

    for _, run in groupby(shortcuts, type):
        replaced: dict[int, Bit] = {}
        for each in run:
            if isinstance(each, Merge):
                replaced |= _equals(goals, now(*each.bits), hints)
                continue
            is_nonzero = both(*circuit.new_inputs(1), *now(each.when))
            bounds = (both(is_nonzero, bit) for bit in now(*each.within))
            new = [is_nonzero, *map(both, circuit.new_inputs(len(each.word)), bounds)]
            old = now(circuit.some(each.word), *each.word)
            replaced |= {a >> 1: b ^ a & 1 for a, b in zip(old, new) if a > TRUE}
        goals = circuit.substitute(goals, replaced)
        passes.append(replaced)
    return goals


def _equals(
    goals: Sequence[Bit], bits: Sequence[Bit], hints: list[search.Assignment]
) -> dict[int, Bit]:
    """Guesses from the random trials, and keeps the guesses that are then proved."""
    lookalikes: dict[int, Bit] = {}
    for bit in FALSE, *bits:
        for each in bit, bit ^ 1:
            lookalikes.setdefault(search.signatures([each])[0], each)
    nodes = circuit.cone(goals)
    guesses = {
        node: lookalikes[signature]
        for node, signature in zip(nodes, search.signatures([2 * node for node in nodes]))
        if signature in lookalikes
    }
    # What is computed from the bits needs no guess, and is often too rarely set for a good one.
    later = circuit.computed_from({node for node, bit in guesses.items() if bit > TRUE}, nodes)
    guesses = {node: bit for node, bit in guesses.items() if node not in later}
    while True:
        differences = [circuit.differ(2 * node, bit) for node, bit in guesses.items()]
        found = search.find(differences)
        if found is None:
            return guesses
        hints.append(found)
        is_wrong = dict(zip(guesses, search.are_set_near(differences, found)))
        guesses = {node: bit for node, bit in guesses.items() if not is_wrong[node]}
