"""Stands in for a flipdrop_view, and compares what two sides show."""

from collections.abc import Iterator, Sequence
from itertools import count, zip_longest
from typing import NamedTuple

from harness.prove.claims.case import Case
from harness.prove.ir import memory
from harness.prove.ir.faults import Stops, Unmodelled
from harness.prove.ir.memory import Pointer
from harness.prove.ir.models.registry import known
from harness.prove.ir.path import Path
from harness.prove.ir.types import integer
from harness.prove.logic import circuit, search, words
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, either, every, some
from harness.prove.logic.words import Word

_NUMBER, _TEXT, _GRID = 1, 2, 3


class _Shown(NamedTuple):
    is_shown: Bit
    title: str  # for messages
    heading: Sequence[Bit]  # its kind, its shape and its name
    content: Sequence[Bit]


_NOTHING = _Shown(FALSE, "", (), ())


class View:
    def __init__(self, case: Case, side: str) -> None:
        self._side = side
        self.shown: list[_Shown] = []
        self.buffer = case.callbacks(
            "the view", [self._number, self._text, self._cells, self._bits, self._unmet]
        )

    @property
    def shows_any(self) -> Bit:
        return some(each.is_shown for each in self.shown)

    def _number(self, path: Path, _: Word, name: Word, value: Word) -> None:
        self._keep(path, name, [_NUMBER, 0, 0], words.bits(value, 64))

    def _text(self, path: Path, _: Word, name: Word, text: Word) -> None:
        self._keep(path, name, [_TEXT, 0, 0], _bits_of(_characters(path, text)))

    def _cells(self, path: Path, _: Word, name: Word, cells: Word, *shape: Word) -> None:
        rows, columns = _sizes(shape)
        loaded = (path.load(memory.moved(cells, at), integer(8)) for at in range(rows * columns))
        self._keep(path, name, [_GRID, rows, columns], _bits_of([*loaded]))

    def _bits(self, path: Path, _: Word, name: Word, board: Word, *shape: Word) -> None:
        rows, columns, row_step, column_step = _sizes(shape)
        places = [r * row_step + c * column_step for r in range(rows) for c in range(columns)]
        loaded = (
            path.load(memory.moved(board, 8 * i), integer(64))
            for i in range(max(places, default=-1) // 64 + 1)
        )
        bits = [bit for word in loaded for bit in words.bits(word, 64)]
        cells = [(bits[place], *[FALSE] * 7) for place in places]
        self._keep(path, name, [_GRID, rows, columns], _bits_of(cells))

    def _unmet(self, path: Path, _: Word, name: Word) -> None:
        raise Stops(f'{self._side} breaks the expectation "{known_text(path, name)}"')

    def _keep(self, path: Path, name: Word, shape: list[int], content: Sequence[Bit]) -> None:
        heading = [*words.bits(words.join(shape, 32), 96), *_bits_of(_characters(path, name))]
        self.shown.append(_Shown(every(path.guard), known_text(path, name), heading, content))


def differences(naive: View, fast: View) -> list[tuple[str, list[Bit]]]:
    """For each value, its name and some bits, of which one is set if the sides differ there.

    The data may decide which values are shown. It is enough that the same calls show the same,
    but if they do not, other calls may make up for that."""
    found = list(_compare(naive.shown, fast.shown))
    if [each.is_shown for each in naive.shown] == [each.is_shown for each in fast.shown]:
        if len({each.is_shown for each in naive.shown}) <= 1:
            return found
    if search.find([bit for _, bits in found for bit in bits]) is None:
        return []
    return list(_compare(_closed_up(naive.shown), _closed_up(fast.shown)))


def known_text(path: Path, address: Word) -> str:
    """With ? for each character that depends on unknown data."""
    data = bytes(x if isinstance(x, int) else ord("?") for x in _characters(path, address))
    return data.rstrip(b"\0").decode(errors="replace")


def _compare(ours: list[_Shown], theirs: list[_Shown]) -> Iterator[tuple[str, list[Bit]]]:
    for a, b in zip_longest(ours, theirs, fillvalue=_NOTHING):
        pairs = [*_aligned(a.heading, b.heading), *_aligned(a.content, b.content)]
        unequal = (both(a.is_shown, circuit.differ(x, y)) for x, y in pairs)
        yield a.title or b.title, [circuit.differ(a.is_shown, b.is_shown), *filter(None, unequal)]


def _closed_up(shown: list[_Shown]) -> list[_Shown]:
    """Entry k is the kth value that is really shown."""
    places: list[_Shown] = []
    are_next = [TRUE]  # for each place, whether the next value goes there
    for each in shown:
        places.append(_NOTHING)
        for k, is_next in enumerate(are_next):
            if is_here := both(is_next, each.is_shown):
                old = places[k]
                heading, content = (
                    [either(x, both(is_here, y)) for x, y in _aligned(before, new)]
                    for before, new in ((old.heading, each.heading), (old.content, each.content))
                )
                is_shown = either(old.is_shown, is_here)
                title = each.title if old.title in ("", each.title) else "what is shown"
                places[k] = _Shown(is_shown, title, heading, content)
        moves = zip([FALSE, *are_next], [*are_next, FALSE])
        are_next = [circuit.choose(each.is_shown, before, same) for before, same in moves]
    return places


def _aligned(a: Sequence[Bit], b: Sequence[Bit]) -> Iterator[tuple[Bit, Bit]]:
    return zip_longest(a, b, fillvalue=FALSE)


def _characters(path: Path, address: Word) -> list[Word]:
    """Of a C string, with zeros from its end on."""
    regions = [x.region for _, x in memory.options_of(address) if isinstance(x, Pointer)]
    characters, goes_on = [], TRUE
    for at in count():
        if goes_on == FALSE or at > max((region.size for region in regions), default=0):
            break
        character = words.bits(path.load(memory.moved(address, at), integer(8), 1, goes_on), 8)
        characters.append(words.from_bits([both(goes_on, bit) for bit in character]))
        goes_on = both(goes_on, some(character))
    return characters


def _bits_of(characters: Sequence[Word]) -> list[Bit]:
    return [bit for each in characters for bit in words.bits(each, 8)]


def _sizes(shape: Sequence[Word]) -> list[int]:
    sizes = [words.signed(known(each, "the shape of a board that is shown"), 32) for each in shape]
    if min(sizes) < 0:
        raise Unmodelled("a board is shown with a negative size or step")
    return sizes
