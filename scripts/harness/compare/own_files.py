"""Whether each side of a comparison is built from its own files.

Both get the same flags, so `-Isrc` or an absolute path can lead both to one folder, and a change
there would be compared with itself.
"""

import itertools
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.program import Trouble
from harness.records.fields import visible


class Borrowed(NamedTuple):
    """A side read `their_top / name`, though it has a different `own_top / name`."""

    name: Path
    own_top: Path
    their_top: Path

    def refusal(self, side: str) -> Trouble:
        return Trouble(visible(
            f"{side} reads {self.their_top / self.name} in place of its own {self.name}, which "
            "differs, so that change would not be measured. Make the paths in the flags relative "
            "to the top of the tree, and run flipdrop there"
        ))


def borrowed(read: Collection[Path], own_top: Path, their_top: Path) -> Iterator[Borrowed]:
    """`read` is all that the side is made from. Paths are absolute."""
    for path in sorted(path for path in read if path.is_relative_to(their_top)):
        own = own_top / path.relative_to(their_top)
        if os.path.isfile(own) and own.read_bytes() != path.read_bytes():
            yield Borrowed(path.relative_to(their_top), own_top, their_top)


def tops(file: Path, other: Path) -> list[Path]:
    """The folders that hold one side's file and not the other's: its tree starts at one."""
    return [folder for folder in file.parents if folder not in other.parents]


def borrowed_by_file(file: Path, other: Path, read: Collection[Path]) -> Iterator[Borrowed]:
    """For two sides of which only a file is known, tries each place where a tree could start."""
    own_tops, their_tops = tops(file, other), tops(other, file)
    # One of the trees may start at the folder that holds both, as in `old/a.c a.c`.
    common = next(folder for folder in file.parents if folder in other.parents)
    outside = [path for path in read if not any(map(path.is_relative_to, own_tops))]
    for their_top, own_top in [
        *itertools.product([Path.cwd(), *their_tops, common], own_tops),
        *itertools.product(their_tops, [common]),
    ]:
        loans = borrowed(outside, own_top, their_top)
        yield from (loan for loan in loans if (own_top / loan.name).resolve() not in read)
