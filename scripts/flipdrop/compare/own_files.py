"""Whether each of two candidates is built from its own files.

Both get the same flags, so `-Isrc` or `-Lbuild` leads both to one folder, and a change there
would be compared with itself.
"""

import itertools
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple


class Borrowed(NamedTuple):
    """A side read `their_top / name`, though it has a different `own_top / name`."""

    name: Path
    own_top: Path
    their_top: Path


def tops(file: Path, other: Path) -> list[Path]:
    """The folders that hold one side's file and not the other's: its tree starts at one."""
    return [folder for folder in file.parents if folder not in other.parents]


def borrowed(file: Path, other: Path, read: Collection[Path]) -> Iterator[Borrowed]:
    """`read` is all that the side of `file` is made from. Paths are absolute."""
    own_tops, their_tops = tops(file, other), tops(other, file)
    # One of the trees may start at the folder that holds both, as in `old/a.c a.c`.
    common = next(folder for folder in file.parents if folder in other.parents)
    layouts = [
        *itertools.product([Path.cwd(), *their_tops, common], own_tops),
        *itertools.product(their_tops, [common]),
    ]
    for path in sorted(read):
        if any(map(path.is_relative_to, own_tops)):
            continue
        for their_top, own_top in layouts:
            if path.is_relative_to(their_top):
                name = path.relative_to(their_top)
                own = (own_top / name).resolve()
                if own not in read and _differs(own, path):
                    yield Borrowed(name, own_top, their_top)


def _differs(own: Path, theirs: Path) -> bool:
    return os.path.isfile(own) and own.read_bytes() != theirs.read_bytes()
