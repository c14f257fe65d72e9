"""What a report holds, whatever it is written as.

Every string here is plain text, and may come from a stranger's file. Each writer
escapes it for its own medium.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

from harness.program import EXIT_FINDING, EXIT_WELL, Trouble
from harness.records.campaigns import Board
from harness.records.fields import visible

T = TypeVar("T")


class Tone(Enum):
    PLAIN = "plain"
    QUIET = "quiet"
    GOOD = "good"
    DOUBT = "doubt"
    BAD = "bad"


@dataclass(frozen=True)
class Text:
    """A paragraph, or a cell of a table."""

    words: str
    tone: Tone = Tone.PLAIN


NOTHING = Text("-", Tone.QUIET)


class Column(NamedTuple):
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Facts:
    """Names with their values. An empty value is left out."""

    values: dict[str, str]

    def known(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.values.items() if value]


@dataclass(frozen=True)
class Exhibit:
    """Something that went wrong, with the board that shows it."""

    title: str
    message: str
    board: Board | None
    facts: Facts
    report: str = ""  # the whole story as text, which then stands for the message


class Point(NamedTuple):
    at: float  # along the x axis of lines; otherwise an index into the chart's labels
    value: float
    spread: tuple[float, float] | None = None


class Shape(Enum):
    RATES = "a row of dots for each label, on a logarithmic axis"
    RATIOS = "a row of bars for each label"
    CHANGES = "a dot for each label, either side of 0%"
    SWEEP = "lines over a logarithmic x axis"
    HISTORY = "lines over the labels"
    TIMELINE = "lines over seconds"


@dataclass(frozen=True)
class Chart:
    shape: Shape
    title: str
    measure: str  # what the points' values are
    series: dict[str, list[Point]]
    labels: Sequence[str] = ()
    along: str = ""  # what a line's x axis is
    band: float = 0  # shades this far either side of 0


@dataclass(frozen=True)
class Gallery:
    """Charts on one subject. Only the page shows them."""

    title: str
    caption: str
    charts: Sequence[Chart]
    folded: bool = False  # the page shows it only on request


Block = Text | Table | Facts | Exhibit | Gallery


@dataclass(frozen=True)
class Section:
    title: str
    source: str
    verdict: Text  # the one line to read, if no other is read
    blocks: Sequence[Block]
    folded: bool = False  # the page shows it only on request
    is_whole: bool = True  # whether the job that it reports was done

    @property
    def heading(self) -> str:
        return ": ".join(filter(None, (self.title, self.source)))


class Topic(NamedTuple):
    question: str
    verdict: Text
    blocks: Sequence[Block]


class Brief(NamedTuple):
    speed: Topic
    checking: Topic
    faults: Topic


def exit_status(sections: Sequence[Section]) -> int:
    """A finding stands, however little else was done."""
    if any(section.verdict.tone is Tone.BAD for section in sections):
        return EXIT_FINDING
    if unfinished := [section.source for section in sections if not section.is_whole]:
        raise Trouble(visible(f"incomplete: {', '.join(unfinished)}"))
    return EXIT_WELL


def grouped(items: Iterable[T], name_of: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(name_of(item), []).append(item)
    return groups


def family_of(name: str) -> str:
    return name.partition(".")[0]


def by_family(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """Groups names for charts: {"blocks": {"blocks.solve": "solve", ...}, ...}."""
    families: dict[str, dict[str, str]] = {}
    for name in names:
        families.setdefault(family_of(name), {})[name] = name.partition(".")[2] or name
    return families
