"""Stands in for a flipdrop_source, and answers each draw with a new unknown.

A known number keeps the circuits small, and lets the code index a table with it. So a few small
draws, such as a square, are instead tried value by value, each in a case of its own.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, groupby
from typing import NamedTuple

from harness.prove.claims.case import Buffer, Case, Example
from harness.prove.claims.unknowns import square_name
from harness.prove.claims.views import known_text
from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.machine import Machine
from harness.prove.ir.path import Path
from harness.prove.logic import words
from harness.prove.logic.circuit import TRUE, Bit, both, every
from harness.prove.logic.words import Bits, Word

_BITS, _NUMBER, _SQUARE, _BELOW = range(4)  # the forms of a draw, as in <flipdrop/pair.h>

# One draw alone may give enough cases for the squares of a 19x19 board.
_MOST_CASES, _MOST_FOR_ONE_DRAW, _MOST_CASES_WITHOUT_BOARDS = 256, 400, 4096


class _Draw(NamedTuple):
    name: str
    form: int
    bound: Word
    value: Word
    is_made: Bit


class Draws:
    """Those of one case."""

    def __init__(
        self, machine: Machine, pool: list[Bits], tried: Collection[str], most_cases: int,
        chosen: Sequence[int],
    ) -> None:
        """Draws whose names are in `tried` get the values in `chosen`, and after those 0. The
        `pool` of unknowns serves all cases, so that what they share is proved only once."""
        self._pool, self._tried, self._most_cases, self._chosen = pool, tried, most_cases, chosen
        self.made: list[_Draw] = []
        self.choices: list[tuple[int, int]] = []  # of the tried draws: each value and its bound
        self.accepted = TRUE
        self.case = Case(machine, self._show, [], draws=self._values)
        self.source = self.case.callbacks("the source", [self._draw, self._reject])

    def replace_values(self, values: Sequence[Word]) -> None:
        """FLIPDROP_PAIR's cases are given as the arguments that come of its draws."""
        self.made = [draw._replace(value=value) for draw, value in zip(self.made, values)]

    def _draw(self, path: Path, _: Word, name_at: Word, form: int, bound: Word) -> Word:
        name, is_made = known_text(path, name_at), every(path.guard)
        if len(self._pool) == len(self.made):
            self._pool.append(())
        if form == _BITS:
            value: Word = self._unknown(64)
        elif is_made == TRUE and name in self._tried and self._has_room(bound):
            value = [*self._chosen, 0][min(len(self.choices), len(self._chosen))]
            self.choices.append((value, bound))
        else:
            empty = both(words.equal(bound, 0, 64), self.accepted)
            path.forbid(empty, Unmodelled(f'"{name}" is drawn below 0; reject such a case first'))
            largest = words.bits(bound - 1 if isinstance(bound, int) and bound else bound, 64)
            inputs = self._unknown(max((i + 1 for i, bit in enumerate(largest) if bit), default=1))
            number = words.resize(inputs, len(inputs), 64)
            value = words.choose(words.less(number, bound, 64), number, 0, 64)
            self.case.selectors = [*self.case.selectors, *inputs * (name in self._tried)]
        self.made.append(_Draw(name, form, bound, value, is_made))
        return value

    def _reject(self, path: Path, _: Word) -> None:
        self.accepted = both(self.accepted, every(path.guard) ^ 1)

    def _unknown(self, width: int) -> Bits:
        if len(self._pool[len(self.made)]) != width:
            self._pool[len(self.made)] = words.unknown(width)
        return self._pool[len(self.made)]

    def _has_room(self, bound: Word) -> bool:
        most = self._most_cases if self.choices else max(self._most_cases, _MOST_FOR_ONE_DRAW)
        cases = math.prod(earlier for _, earlier in self.choices)
        return isinstance(bound, int) and 0 < bound * cases <= most

    def _in_example(self, example: Example) -> list[_Draw]:
        are_made = example.numbers([words.from_bit(draw.is_made) for draw in self.made], 1)
        values = example.numbers([draw.value for draw in self.made], 64)
        known = (draw._replace(value=value) for draw, value in zip(self.made, values))
        return list(compress(known, are_made))

    def _values(self, example: Example) -> list[int] | None:
        if not example.number(words.from_bit(self.accepted), 1):
            return None
        return [draw.value for draw in self._in_example(example)]

    def _show(self, example: Example, _: int | None) -> Iterator[str]:
        """Neighbours with one name share a line."""
        for name, run in groupby(self._in_example(example), lambda draw: draw.name):
            yield " ".join([f"{name}:", *map(_spelt, run)])


def each_plan(machine: Machine, draw: Callable[[Draws], Buffer]) -> Iterator[tuple[Draws, Buffer]]:
    """Runs `draw` for each choice of values for the draws that are tried one by one. A first
    run, with all unknown, shows which they are: the numbers whose names do not repeat."""
    pool: list[Bits] = []
    survey = Draws(machine, pool, (), 0, [])
    draw(survey)
    counts = Counter(each.name for each in survey.made)
    tried = {each.name for each in survey.made if each.form != _BITS and counts[each.name] == 1}
    most_cases = _MOST_CASES_WITHOUT_BOARDS if len(tried) == len(counts) else _MOST_CASES
    machine.branches.clear()
    chosen: list[int] = []
    while True:
        draws = Draws(machine, pool, tried, most_cases, chosen)
        yield draws, draw(draws)
        choices = draws.choices
        while choices and choices[-1][0] + 1 == choices[-1][1]:
            choices.pop()
        if not choices:
            return
        chosen = [value for value, _ in choices]
        chosen[-1] += 1


def _spelt(draw: _Draw) -> str:
    if draw.form == _SQUARE:
        return f"{draw.value} {square_name(draw.value)}"
    return f"{draw.value:#018x}" if draw.form == _BITS else str(draw.value)
