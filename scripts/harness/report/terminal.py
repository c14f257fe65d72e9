"""Sections as aligned text."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from harness.records.fields import visible
from harness.report import boards
from harness.report.document import (
    Topic, Block, Brief, Exhibit, Facts, Section, Table, Text, Tone,
)

_COLUMNS = 80
# With its blank lines and the page's path, a brief leaves 2 of 24 lines for make and the prompt.
_MOST_LINES = 19

_BOLD = "1"
_STYLES = {Tone.PLAIN: "", Tone.QUIET: "2", Tone.GOOD: "32", Tone.DOUBT: "33", Tone.BAD: "1;31"}


def render(sections: Sequence[Section], colour: bool) -> str:
    paragraphs = []
    for section in sections:
        paragraphs.append(_styled(section.heading, _BOLD, colour))
        for block in (*section.blocks, section.verdict):
            lines = (line.rstrip() for line in lines_of(block, colour))
            paragraphs.append("\n".join(lines).rstrip())
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def render_brief(brief: Brief, page: str, colour: bool) -> str:
    """Fits one screen, by cutting the longest answers short. The page's path is never cut."""
    answers = [list(_answer_lines(answer)) for answer in brief]
    while sum(map(len, answers)) > _MOST_LINES:
        max(answers, key=len)[-2:] = [Text("  ... and more", Tone.QUIET)]
    paragraphs = [
        "\n".join(_styled(_clipped(line.words), _STYLES[line.tone], colour) for line in lines)
        for lines in answers
    ]
    return "\n\n".join(paragraphs) + (f"\nDetails: {visible(page)}\n" if page else "\n")


def _answer_lines(answer: Topic) -> Iterator[Text]:
    yield Text(f"{answer.question} {answer.verdict.words}".rstrip(), answer.verdict.tone)
    for block in answer.blocks:
        tone = block.tone if isinstance(block, Text) else Tone.PLAIN
        for line in lines_of(block, colour=False):
            pieces = textwrap.wrap(
                f"  {line}", _COLUMNS, subsequent_indent="    ", break_on_hyphens=False
            )
            yield from (Text(piece, tone) for piece in pieces)


def _clipped(words: str) -> str:
    """textwrap counts characters, and some take two columns."""
    if _width(words) <= _COLUMNS:
        return words
    words = words[:_COLUMNS]
    while _width(words) > _COLUMNS - 3:
        words = words[:-1]
    return f"{words}..."


def lines_of(block: Block, colour: bool) -> Iterator[str]:
    if isinstance(block, Text):
        yield _styled(block.words, _STYLES[block.tone], colour)
    elif isinstance(block, Table):
        titles = [Text(column.title, Tone.QUIET) for column in block.columns]
        numeric = [column.numeric for column in block.columns]
        yield from _aligned([titles, *block.rows], numeric, colour)
    elif isinstance(block, Facts):
        rows = [(Text(name, Tone.QUIET), Text(value)) for name, value in block.known()]
        yield from _aligned(rows, (False, False), colour)
    elif isinstance(block, Exhibit):
        yield _styled(block.title, _STYLES[Tone.BAD], colour)
        yield from (f"    {line}" for line in boards.exhibit_lines(block))
        yield from (f"    {line}" for line in ("", *lines_of(block.facts, colour)))


def _aligned(
    rows: Sequence[Sequence[Text]], numeric: Sequence[bool], colour: bool
) -> Iterator[str]:
    widths = [max(_width(cell.words) for cell in column) for column in zip(*rows)]
    for row in rows:
        cells = []
        for cell, width, to_the_right in zip(row, widths, numeric):
            words = _styled(cell.words, _STYLES[cell.tone], colour)
            gap = " " * (width - _width(cell.words))
            cells.append(gap + words if to_the_right else words + gap)
        yield "  ".join(cells)


def _width(words: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in visible(words)
        if not unicodedata.combining(c)
    )


def _styled(words: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{visible(words)}\x1b[0m" if colour and style and words else visible(words)
