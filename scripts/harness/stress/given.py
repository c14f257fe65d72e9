"""The cases in the file that --input names. They wait on disk, since there may be millions."""

import pickle
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from harness import children
from harness.program import EXIT_WELL, FLIPDROP, Trouble
from harness.stress.game import Puzzle, Game

_BATCH = 2000


class GivenCases:
    """Raises Trouble at once if any input is unreadable, or breaks the problem's constraints."""

    def __init__(self, game: Game, name: str, scratch: Path) -> None:
        self._path = scratch / "given"
        self._count = 0
        with _normalised(game, name, scratch) as lines, open(self._path, "wb") as store:
            while batch := [game.parse(line) for line in islice(lines, _BATCH)]:
                cases = game.cases(batch)
                if len(cases) < len(batch):
                    kept = {case.rows for case in cases}
                    number = self._count + 1 + [rows in kept for rows in batch].index(False)
                    outside = f"is outside the problem's constraints: {game.constraints}"
                    raise Trouble(f"{name}: {game.noun} {number} {outside}")
                pickle.dump(cases, store)
                self._count += len(cases)
        if not self._count:
            raise Trouble(f"{name}: the file holds no input")

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Puzzle]:
        with open(self._path, "rb") as store:
            while store.peek():
                yield from pickle.load(store)


def _normalised(game: Game, name: str, scratch: Path) -> IO[bytes]:
    """A temporary file with a line for each input."""
    lines = tempfile.TemporaryFile(dir=scratch)
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        command = [str(word) for word in (FLIPDROP, *game.reading)]
        done = children.run(command, input=file, stdout=lines, accept=children.ANY_STATUS)
    if done.status != EXIT_WELL:
        raise Trouble(f"{name} cannot be used: {done.errors.strip().removeprefix('flipdrop: ')}")
    lines.seek(0)
    return lines
