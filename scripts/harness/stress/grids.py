"""Edits to a square grid of ids, for shrinking. They may well break a block."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product

from harness.stress.game import Rows

Square = tuple[int, int]


def ids(rows: Rows) -> list[int]:
    """In reading order."""
    return [block for block in dict.fromkeys(chain.from_iterable(rows)) if block]


def drawn(side: int, cells: Mapping[Square, int]) -> Rows:
    return tuple(tuple(cells.get((r, c), 0) for c in range(side)) for r in range(side))


def relabelled(rows: Rows, new_ids: Mapping[int, int]) -> Rows:
    return tuple(tuple(new_ids.get(block, block) for block in row) for row in rows)


def distance_from_corner(rows: Rows) -> int:
    """Of all blocks, from the bottom left. Gathering them there frees rows and columns."""
    return sum(len(rows) - row + column for row, column in _cells(rows))


def cropped(rows: Rows, least_side: int) -> Iterator[Rows]:
    """Windows at the corners, the middles and the centre, less the blocks that they cut."""
    cells = _cells(rows)
    for cut in _halvings(len(rows) - least_side):
        side = len(rows) - cut
        for top, left in product(sorted({0, cut // 2, cut}), repeat=2):
            outside = {
                block
                for (row, column), block in cells.items()
                if not (0 <= row - top < side and 0 <= column - left < side)
            }
            window = tuple(row[left : left + side] for row in rows[top : top + side])
            yield relabelled(window, dict.fromkeys(outside, 0))


def thinned(rows: Rows) -> Iterator[Rows]:
    """Without runs of blocks, from all of them down to each one."""
    blocks = ids(rows)
    for length in _halvings(len(blocks)):
        for first in range(0, len(blocks), length):
            yield relabelled(rows, dict.fromkeys(blocks[first : first + length], 0))


def squeezed(rows: Rows, least_side: int) -> Iterator[Rows]:
    """Without as many empty rows as empty columns."""
    empty_rows = [index for index, row in enumerate(rows) if not any(row)]
    empty_columns = [index for index, column in enumerate(zip(*rows)) if not any(column)]
    for length in _halvings(min(len(empty_rows), len(empty_columns), len(rows) - least_side)):
        for lost_rows, lost_columns in product(
            _picks(empty_rows, length), _picks(empty_columns, length)
        ):
            yield tuple(
                tuple(block for column, block in enumerate(row) if column not in lost_columns)
                for index, row in enumerate(rows)
                if index not in lost_rows
            )


def renumbered(rows: Rows) -> Iterator[Rows]:
    """With lower ids: all from 1 up, in reading order or in their own, and then singly."""
    blocks = ids(rows)
    for order in blocks, sorted(blocks):
        yield relabelled(rows, {block: rank for rank, block in enumerate(order, 1)})
    for block in blocks:
        unused = [lower for lower in range(1, block) if lower not in blocks]
        for step in _halvings(len(unused)):
            yield relabelled(rows, {block: unused[-step]})


def moved(rows: Rows) -> Iterator[Rows]:
    """With all blocks, or one, shifted down or to the left."""
    cells = _cells(rows)
    for movers in [set(cells.values()), *({block} for block in ids(rows))]:
        for distance, (down, left) in product(_halvings(len(rows) - 1), [(1, 0), (0, 1)]):
            shifted = {}
            for (row, column), block in cells.items():
                step = distance if block in movers else 0
                shifted[row + down * step, column - left * step] = block
            is_inside = all(row < len(rows) and column >= 0 for row, column in shifted)
            if is_inside and len(shifted) == len(cells):
                yield drawn(len(rows), shifted)


def _cells(rows: Rows) -> dict[Square, int]:
    return {(r, c): block for r, row in enumerate(rows) for c, block in enumerate(row) if block}


def _halvings(number: int) -> Iterator[int]:
    while number > 0:
        yield number
        number //= 2


def _picks(lines: Sequence[int], length: int) -> list[Sequence[int]]:
    """Runs of `length` lines, one from the start of each gap between blocks."""
    starts = [index for index, line in enumerate(lines) if line - 1 not in lines]
    last = len(lines) - length
    return [lines[first : first + length] for first in sorted({min(s, last) for s in starts})]
