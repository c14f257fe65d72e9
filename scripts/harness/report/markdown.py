"""Sections as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from harness.records.fields import visible
from harness.report import boards
from harness.report.document import Block, Exhibit, Facts, Section, Table, Text, Tone

_MARKUP = re.compile(
    r"""[\\`*_\[\]<>|~&#$@]
      | :(?=//) | (?<=www)\.     # bare links
      | :(?=[\w+-]+:)            # emoji
      | ^[-+=](?=[-=\s]|$)       # lists and rules
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED_ITEM = re.compile(r"^(\d+)([.)]\s)")


def render(sections: Sequence[Section]) -> str:
    paragraphs = []
    for section in sections:
        paragraphs.append(f"## {_escaped(section.heading)}")
        for block in (section.verdict, *section.blocks):
            paragraphs.append("\n".join(_lines(block)).rstrip("\n"))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Text):
        yield _toned(block)
    elif isinstance(block, Table):
        yield _row(_escaped(column.title) for column in block.columns)
        yield _row("--:" if column.numeric else "---" for column in block.columns)
        yield from (_row(map(_toned, row)) for row in block.rows)
    elif isinstance(block, Facts):
        yield from (f"- {_escaped(name)}: {_escaped(value)}" for name, value in block.known())
    elif isinstance(block, Exhibit):
        lines = boards.exhibit_lines(block)
        longest = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
        fence = "`" * max(3, longest + 1)
        yield from (f"### {_escaped(block.title)}", "", f"{fence}text", *lines, fence, "")
        yield from _lines(block.facts)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _toned(text: Text) -> str:
    words = _escaped(text.words)
    return f"**{words}**" if words and text.tone is Tone.BAD else words


def _escaped(words: str) -> str:
    return _NUMBERED_ITEM.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", visible(words).strip()))
