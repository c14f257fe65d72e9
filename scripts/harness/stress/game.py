"""What the search needs from a game. Rules and answers come from the flipdrop command."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

from harness import children
from harness.program import EXIT_FINDING, EXIT_WELL, FLIPDROP

# A board's rows, or a log's moves. Both are written as a count and then the rows.
Rows = tuple[tuple[int, ...], ...]


class Puzzle(NamedTuple):
    rows: Rows
    expected: str


class Twin(NamedTuple):
    """The same puzzle written otherwise."""

    rows: Rows
    lesson: str  # for a solution that gets this one right
    is_whole_cause: bool  # so that the game's rules need no explaining


@dataclass(eq=False)
class Stage:
    """Is complete after `quota` cases; a random one then goes on for as long as there is time."""

    name: str
    cases: Iterator[Puzzle]
    quota: int
    share: int  # of the time, relative to the other stages
    passed: int = 0
    seconds: float = 0

    @property
    def is_complete(self) -> bool:
        return self.passed >= self.quota


class Game(ABC):
    name: str
    time_limit: float
    has_function_form: bool
    answer_form: str  # a pattern
    noun: str  # for one input
    constraints: str
    reading: Sequence[object]  # the command that prints each input in a user's file as one line
    # What the contest's judge does differently.
    time_limits_by_language: Mapping[str, float] = {}
    judge_macros: Sequence[str] = ("ONLINE_JUDGE",)

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def random(self, purpose: str) -> Random:
        """A stream of its own, so that no stage's inputs depend on how far another got."""
        return Random(f"{self._seed} {purpose}")

    @abstractmethod
    def stages(self) -> list[Stage]:
        """The first holds all of the smallest inputs, in order of size; the second, small ones."""

    @abstractmethod
    def probes(self) -> list[Puzzle]:
        """A few inputs on which a solution that is called in the wrong form stands out."""

    def twins(self, rows: Rows) -> Iterator[Twin]:
        return iter(())

    @abstractmethod
    def cases(self, proposals: Sequence[Rows]) -> list[Puzzle]:
        """Those proposals that keep the contest's promises, with their answers."""

    @abstractmethod
    def parse(self, line: bytes) -> Rows:
        """One input, as `reading` prints it."""

    @abstractmethod
    def size(self, rows: Rows) -> tuple[int, ...]:
        """Orders inputs from simple to complex."""

    @abstractmethod
    def reductions(self, rows: Rows) -> Iterator[Rows]:
        """Changes that may simplify an input, boldest first. They need not be valid."""

    @abstractmethod
    def rivals(self, rows: Rows) -> Iterator[Puzzle]:
        """Random inputs a little smaller than this one, for when no reduction helps."""

    @abstractmethod
    def answer_in(self, output: str) -> str:
        """The part of a solution's output that is judged."""

    @abstractmethod
    def saved(self, rows: Rows) -> str:
        """The input as it is pasted into the contest's site."""

    @abstractmethod
    def describe(self, rows: Rows) -> str:
        """Its size, in words."""

    @abstractmethod
    def explain(self, rows: Rows) -> str:
        """Why the expected answer is right."""

    def in_batches(self, proposals: Iterable[Rows], length: int) -> Iterator[Puzzle]:
        remaining = iter(proposals)
        while batch := list(islice(remaining, length)):
            yield from self.cases(batch)


def as_text(rows: Rows) -> str:
    return f"{len(rows)}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def ask(*arguments: object, text: str = "") -> str:
    """What the flipdrop command prints. Invalid records are expected among the proposals."""
    command = [str(part) for part in (FLIPDROP, *arguments, "--threads", 1)]
    return children.run(command, input=text.encode(), accept=(EXIT_WELL, EXIT_FINDING)).output
