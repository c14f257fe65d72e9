"""`flipdrop report`: stored results as a table, Markdown, CSV or a page with charts."""

import argparse
import os
import sys
from pathlib import Path

from flipdrop.program import EXIT_TROUBLE, Trouble, new_parser, wants_colour, write_atomically
from flipdrop.records.campaigns import RECORD_NAME
from flipdrop.records.fields import BadFile, visible
from flipdrop.report import benchmarks, markdown, page, spreadsheet, terminal
from flipdrop.report.document import Chart, exit_status
from flipdrop.report.sources import Sources

_EXAMPLES = """\
  flipdrop report results.json campaign/
  flipdrop report results.json campaign/ check.json proof.json --html report.html
  flipdrop report history/*.json --csv -"""

_STANDARD_STREAM = Path("-")
_HEADLINE_INCHES = 7.5


def _draw(chart: Chart, inches: float | None = None) -> bytes:
    try:
        from flipdrop.report import charts
    except ImportError as error:
        advice = "on Debian: sudo apt-get install python3-matplotlib"
        raise Trouble(f"charts need matplotlib ({error}); {advice}") from error
    return charts.svg(chart, inches or charts.WIDTH)


def _markdown(sources: Sources) -> str:
    return markdown.render(sources.overview() + sources.details())


def _page(sources: Sources) -> str:
    return page.render(sources.overview() + sources.details(), _draw)


def _headline(sources: Sources) -> str:
    for results in reversed(sources.runs):
        if chart := benchmarks.headline_chart(results):
            return _draw(chart, _HEADLINE_INCHES).decode()
    raise Trouble("--svg needs benchmark results that include the reference")


# Those that need no matplotlib come first, so that they are written without it.
_OUTPUTS = {
    "markdown": (_markdown, "write the tables as Markdown"),
    "csv": (spreadsheet.render, "write the exact figures as one CSV table"),
    "html": (_page, "write one self-contained page with charts"),
    "svg": (_headline, "write one chart: each workload's speed-up over the reference"),
}


def _parser() -> argparse.ArgumentParser:
    description = (
        "Summarises benchmarks, comparisons, campaigns, checks and proofs. A FILE of - is\n"
        "standard output. Exits with 1 if they hold a finding, a wrong answer or a regression,\n"
        "and otherwise with 2 if one of them is incomplete."
    )
    parser = new_parser("report", description, _EXAMPLES)
    what = "a --json file from bench, compare, check or prove, or a folder from fuzz --out"
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help=what)
    for name, (_, purpose) in _OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="FILE", type=Path, help=purpose)
    return parser


def _refuse_clashes(paths: list[Path], outputs: dict[str, Path]) -> None:
    inputs = (path / RECORD_NAME if path.is_dir() else path for path in paths)
    taken = {os.path.realpath(path): "an input" for path in inputs if path != _STANDARD_STREAM}
    for name, path in outputs.items():
        place = os.path.realpath(path)
        if place in taken:
            raise BadFile(path, f"--{name} would overwrite {taken[place]}")
        taken[place] = f"the output of --{name}"


def _load(paths: list[Path]) -> tuple[Sources, bool]:
    """Also says whether every path could be read. One named twice counts once."""
    sources, complete = Sources(), True
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            sources.add(path)
        except BadFile as error:
            print(f"flipdrop: {error}", file=sys.stderr)
            complete = False
    return sources, complete


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)
    outputs = {name: path for name in _OUTPUTS if (path := getattr(options, name))}
    _refuse_clashes(options.paths, outputs)
    sources, complete = _load(options.paths)
    # A terminal is read from the bottom.
    sections = sources.details() + sources.overview()
    if not sections:
        return EXIT_TROUBLE
    if _STANDARD_STREAM not in outputs.values():
        print(terminal.render(sections, wants_colour(sys.stdout)), end="", flush=True)
    for name, path in outputs.items():
        content = _OUTPUTS[name][0](sources)
        if path == _STANDARD_STREAM:
            sys.stdout.buffer.write(content.encode())
        else:
            write_atomically(path, content)
            print(f"Wrote {visible(path)}", file=sys.stderr)
    return exit_status(sections) if complete else EXIT_TROUBLE
