"""A log of reads and writes, for the rules that speak of all that a call touches."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from harness.prove.ir.memory import Pointer, Region, Value, next_serial
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, Bit, both, every

_PAGE = 64  # bytes: accesses at known offsets are compared only within one


class Access(NamedTuple):
    pointer: Pointer
    size: int
    is_write: bool
    conditions: Sequence[Bit]


class Log:
    def __init__(self) -> None:
        self.accesses: list[Access] | None = None  # None while nobody watches

    def watch(self, work: Callable[..., Value], *arguments: object) -> tuple[Value, list[Access]]:
        """Also gives the work's accesses to what was there before it."""
        outer, serial = self.accesses, next_serial()
        seen = self.accesses = []
        try:
            result = work(*arguments)
        finally:
            self.accesses = outer
        seen = [each for each in seen if each.pointer.region.serial < serial]
        if outer is not None:
            outer += seen
        return result, seen


def clashes(some: Sequence[Access], others: Sequence[Access]) -> Iterator[tuple[Bit, Region]]:
    """When an access of each kind meets the other in a byte, and one of the two is a write."""
    shared = {each.pointer.region for each in some} & {each.pointer.region for each in others}
    if not shared:
        return
    shared &= {each.pointer.region for each in (*some, *others) if each.is_write}
    by_page = defaultdict(list)
    for other in others:
        for page in _pages(other) if other.pointer.region in shared else ():
            by_page[other.pointer.region, page].append(other)
    for one in some:
        region = one.pointer.region
        pages = _pages(one) if region in shared else ()
        near = (each for page in pages for each in by_page[region, page])
        for other in {id(each): each for each in near if one.is_write or each.is_write}.values():
            a, b = one.pointer.offset, other.pointer.offset
            overlap = both(
                words.less(a, words.add(b, other.size, 64), 64),
                words.less(b, words.add(a, one.size, 64), 64),
            )
            if overlap != FALSE:
                yield every([*one.conditions, *other.conditions, overlap]), region


def _pages(access: Access) -> range:
    offset = access.pointer.offset
    if isinstance(offset, int):
        return range(offset // _PAGE, (offset + access.size - 1) // _PAGE + 1)
    return range(access.pointer.region.size // _PAGE + 1)
