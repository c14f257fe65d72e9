"""Sections as one HTML page that needs no other file, and no script."""

import base64
import html
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from harness.records.fields import visible
from harness.report import boards
from harness.report.document import (
    Topic, Block, Brief, Chart, Exhibit, Facts, Gallery, Section, Table, Text,
)

Drawer = Callable[[Chart], bytes]

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>flipdrop report</title>"""


def render(brief: Brief, sections: Sequence[Section], draw: Drawer) -> str:
    """The verdict comes first, then any findings, the charts, and last the tables."""
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    parts = {
        "Findings": [line for section in sections for line in _findings(section)],
        "Charts": [line for section in sections for line in _charts(section, sections, draw)],
        "Tables": [line for section in sections for line in _tables(section)],
    }
    parts = {title: lines for title, lines in parts.items() if lines}
    links = "".join(f'<a href="#{title.lower()}">{title}</a>' for title in parts)
    lines = [_HEAD, f"<style>\n{style}</style>", "</head>", "<body>"]
    lines += [f"<header><h1>flipdrop report</h1><nav>{links}</nav></header>"]
    lines += _answer(brief.faults, f"verdict {brief.faults.verdict.tone.value}")
    answers = (answer for answer in (brief.speed, brief.checking) if answer.blocks)
    cards = (line for answer in answers for line in _answer(answer, "answer"))
    lines += ['<div class="answers">', *cards, "</div>"]
    for title, part in parts.items():
        lines += [f'<section id="{title.lower()}">{_tag("h2", title)}', *part, "</section>"]
    return "\n".join([*lines, "</body>", "</html>", ""])


def _answer(answer: Topic, classes: str) -> Iterator[str]:
    yield f'<div class="{classes}">{_tag("h2", answer.question)}'
    if answer.verdict.words:
        yield _tag("p", answer.verdict.words, "lead")
    yield from (line for block in answer.blocks for line in _lines(block))
    yield "</div>"


def _findings(section: Section) -> Iterator[str]:
    for block in section.blocks:
        if isinstance(block, Exhibit):
            yield from (_tag("h3", block.title, "bad"), _tag("p", section.heading, "quiet"))
            yield from (*_exhibit(block), *_lines(block.facts))


def _charts(section: Section, sections: Sequence[Section], draw: Drawer) -> Iterator[str]:
    is_ambiguous = sum(other.title == section.title for other in sections) > 1
    for block in section.blocks:
        if isinstance(block, Gallery) and block.charts:
            title = _tag("h3", block.title)
            yield f"<details><summary>{title}</summary>" if block.folded else title
            if is_ambiguous:
                yield _tag("p", section.heading, "quiet")
            yield _tag("p", block.caption, "quiet")
            yield from ('<div class="charts">', *(_image(c, draw) for c in block.charts), "</div>")
            if block.folded:
                yield "</details>"


def _tables(section: Section) -> Iterator[str]:
    title = f'{_tag("h3", section.title)} {_tag("code", section.source, "quiet")}'
    yield f"<details{'' if section.folded else ' open'}><summary>{title}</summary>"
    for block in (section.verdict, *section.blocks):
        yield from _lines(block)
    yield "</details>"


def _lines(block: Block) -> Iterator[str]:
    """Exhibits and galleries have their own parts of the page."""
    if isinstance(block, Text):
        yield _tag("p", block.words, block.tone.value)
    elif isinstance(block, Table):
        yield from _table(block)
    elif isinstance(block, Facts):
        pairs = (_tag("dt", name) + _tag("dd", value) for name, value in block.known())
        yield from ("<dl>", *pairs, "</dl>")


def _table(table: Table) -> Iterator[str]:
    kinds = ["numeric" if column.numeric else "" for column in table.columns]
    titles = (_tag("th", column.title, kind) for column, kind in zip(table.columns, kinds))
    yield f'<div class="table"><table><thead><tr>{"".join(titles)}</tr></thead><tbody>'
    for row in table.rows:
        cells = (_tag("td", c.words, f"{c.tone.value} {kind}") for c, kind in zip(row, kinds))
        yield f"<tr>{''.join(cells)}</tr>"
    yield "</tbody></table></div>"


def _exhibit(exhibit: Exhibit) -> Iterator[str]:
    yield '<div class="exhibit">'
    if exhibit.board:
        caption = _tag("figcaption", boards.caption(exhibit.board), "quiet")
        yield f"<figure>{boards.svg(exhibit.board)}{caption}</figure>"
    lines = (exhibit.report or exhibit.message).expandtabs().split("\n")
    yield "<pre>" + "\n".join(map(_escaped, lines)) + "</pre></div>"


def _image(chart: Chart, draw: Drawer) -> str:
    # As an image, each drawing keeps its ids and styles to itself.
    source = f"data:image/svg+xml;base64,{base64.b64encode(draw(chart)).decode()}"
    return f'<img alt="{_escaped(chart.title)}: {_escaped(chart.measure)}" src="{source}">'


def _tag(name: str, words: str, classes: str = "") -> str:
    attribute = f' class="{classes.strip()}"' if classes else ""
    return f"<{name}{attribute}>{_escaped(words)}</{name}>"


def _escaped(words: str) -> str:
    return html.escape(visible(words))
