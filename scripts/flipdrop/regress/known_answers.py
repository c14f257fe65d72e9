"""Published answers, which catch a misreading that the engine and the reference share."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Known(NamedTuple):
    what: str
    arguments: str
    given: str
    answer: str


_BLOCK_SAMPLE = """[
    [0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0],
    [0,0,0,0,0,0,4,0,0,0], [0,0,0,0,0,4,4,0,0,0], [0,0,0,0,3,0,4,0,0,0], [0,0,0,2,3,0,0,0,5,5],
    [1,2,2,2,3,3,0,0,0,5], [1,1,1,0,0,0,0,0,0,5]]"""

KNOWN = (
    Known("the block contest's sample", "blocks solve", _BLOCK_SAMPLE, "2"),
    Known(
        "the Othello contest's sample",
        "othello replay",
        "6\n3 2\n4 2\n5 3\n2 2\n2 1\n3 5\n",
        "...... BW.... .BWWW. .WBW.. ..B... ...... White",
    ),
    # The first depth with a pass in it.
    Known("Aart Bik's perft 9", "othello perft 9", "", "3005288"),
)


def wrong_answers(program: Path) -> list[str]:
    """A sentence for each known answer that one of the program's backends misses."""
    return [
        f"the {backend} backend gets {known.what} wrong."
        for backend in _words(program, "backends", "")
        for known in KNOWN
        if _words(program, f"{known.arguments} --backend {backend}", known.given)
        != known.answer.split()
    ]


def _words(program: Path, arguments: str, given: str) -> list[str]:
    command = [str(program), *arguments.split()]
    done = subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE)
    return done.stdout.decode(errors="replace").split()
