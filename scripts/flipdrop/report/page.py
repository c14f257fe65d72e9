"""Sections as one HTML page that needs no other file, and no script."""

import base64
import html
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from flipdrop.records.fields import visible
from flipdrop.report import boards
from flipdrop.report.document import Block, Chart, Exhibit, Facts, Gallery, Section, Table, Text

Drawer = Callable[[Chart], bytes]

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>flipdrop report</title>"""


def render(sections: Sequence[Section], draw: Drawer) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    lines = [_HEAD, f"<style>\n{style}</style>", "</head>", "<body>", "<h1>flipdrop report</h1>"]
    numbered = list(enumerate(sections))
    cards = (_card(number, section) for number, section in numbered if not section.folded)
    lines += ["<nav>", *cards, "</nav>"] if len(sections) > 1 else []
    lines += (line for number, section in numbered for line in _section(number, section, draw))
    return "\n".join([*lines, "</body>", "</html>", ""])


def _section(number: int, section: Section, draw: Drawer) -> Iterator[str]:
    source = _tag("code", section.source, "quiet")
    if section.folded:
        yield f"<details><summary>{_escaped(section.title)} {source}</summary>"
    else:
        yield f'<section id="part-{number}">{_tag("h2", section.title)}{source}'
    for block in (section.verdict, *section.blocks):
        yield from _lines(block, draw)
    yield "</details>" if section.folded else "</section>"


def _card(number: int, section: Section) -> str:
    content = _tag("b", section.title) + _tag("span", section.verdict.words)
    link = f'<a href="#part-{number}" class="{section.verdict.tone.value}">'
    return f"{link}{content}{_tag('code', section.source)}</a>"


def _lines(block: Block, draw: Drawer) -> Iterator[str]:
    if isinstance(block, Text):
        yield _tag("p", block.words, block.tone.value)
    elif isinstance(block, Table):
        yield from _table(block)
    elif isinstance(block, Facts):
        pairs = (_tag("dt", name) + _tag("dd", value) for name, value in block.known())
        yield from ("<dl>", *pairs, "</dl>")
    elif isinstance(block, Exhibit):
        yield from _exhibit(block)
        yield from _lines(block.facts, draw)
    elif isinstance(block, Gallery) and block.charts:
        yield from (_tag("h3", block.title), _tag("p", block.caption, "quiet"))
        yield from ('<div class="charts">', *(_image(c, draw) for c in block.charts), "</div>")


def _table(table: Table) -> Iterator[str]:
    kinds = ["numeric" if column.numeric else "" for column in table.columns]
    titles = (_tag("th", column.title, kind) for column, kind in zip(table.columns, kinds))
    yield f'<div class="table"><table><thead><tr>{"".join(titles)}</tr></thead><tbody>'
    for row in table.rows:
        cells = (_tag("td", c.words, f"{c.tone.value} {kind}") for c, kind in zip(row, kinds))
        yield f"<tr>{''.join(cells)}</tr>"
    yield "</tbody></table></div>"


def _exhibit(exhibit: Exhibit) -> Iterator[str]:
    yield _tag("h3", exhibit.title, "bad")
    lines = (exhibit.report or exhibit.message).expandtabs().split("\n")
    yield "<pre>" + "\n".join(map(_escaped, lines)) + "</pre>"
    if exhibit.board:
        caption = _tag("figcaption", boards.caption(exhibit.board), "quiet")
        yield f"<figure>{boards.svg(exhibit.board)}{caption}</figure>"


def _image(chart: Chart, draw: Drawer) -> str:
    # As an image, each drawing keeps its ids and styles to itself.
    source = f"data:image/svg+xml;base64,{base64.b64encode(draw(chart)).decode()}"
    return f'<img alt="{_escaped(chart.title)}: {_escaped(chart.measure)}" src="{source}">'


def _tag(name: str, words: str, classes: str = "") -> str:
    attribute = f' class="{classes.strip()}"' if classes else ""
    return f"<{name}{attribute}>{_escaped(words)}</{name}>"


def _escaped(words: str) -> str:
    return html.escape(visible(words))
