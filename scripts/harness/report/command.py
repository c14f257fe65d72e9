"""`flipdrop report`: stored results as a table, Markdown, CSV or a page with charts."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, Trouble
from harness.program import is_standard_output, new_parser, wants_colour, write_output
from harness.records.fields import BadFile, visible
from harness.report import benchmarks, markdown, page, spreadsheet, terminal
from harness.report.brief import brief
from harness.report.document import Chart, Section, Text, Tone, exit_status
from harness.report.sources import Sources

_EXAMPLES = """\
  flipdrop report results.json campaign/
  flipdrop report results.json campaign/ check.json proof.json --brief --html report.html
  flipdrop report history/*.json --csv -"""

# Those that need no matplotlib come first, so that they are written without it.
_OUTPUTS = {
    "markdown": "write the tables as Markdown",
    "csv": "write the exact figures as one CSV table",
    "html": "write one self-contained page with charts",
    "svg": "write one chart: each workload's speed-up over the reference",
}
_STATUSES = {Tone.GOOD: EXIT_WELL, Tone.BAD: EXIT_FINDING, Tone.DOUBT: EXIT_TROUBLE}
_HEADLINE_INCHES = 7.5


def _draw(chart: Chart, inches: float | None = None) -> bytes:
    try:
        from harness.report import charts
    except ImportError as error:
        advice = "on Debian: sudo apt-get install python3-matplotlib"
        raise Trouble(f"charts need matplotlib ({error}); {advice}") from error
    return charts.svg(chart, inches or charts.WIDTH)


def _headline(sources: Sources) -> str:
    for results in reversed(sources.runs):
        if chart := benchmarks.headline_chart(results):
            return _draw(chart, _HEADLINE_INCHES).decode()
    raise Trouble("--svg needs benchmark results that include the reference")


def _content(output: str, sources: Sources, problems: Sequence[str]) -> str:
    if output == "csv":
        return spreadsheet.render(sources)
    if output == "svg":
        return _headline(sources)
    sections = sources.overview() + sources.details()
    if output == "markdown":
        lacks = [Section("Summary", "", Text(problem, Tone.BAD), []) for problem in problems]
        return markdown.render([*lacks, *sections])
    return page.render(brief(sources, problems), sections, _draw)


def _parser() -> argparse.ArgumentParser:
    description = (
        "Summarises benchmarks, comparisons, campaigns, checks and proofs. A FILE of - is\n"
        "standard output. Exits with 1 if they hold a finding, a wrong answer or a regression,\n"
        "and otherwise with 2 if one of them is incomplete."
    )
    parser = new_parser("report", description, _EXAMPLES)
    what = "a --json file from bench, compare, check or prove, or a folder from fuzz --out"
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="*", help=what)
    parser.add_argument("--brief", action="store_true",
                        help="print a one-screen summary in place of the tables")
    parser.add_argument("--problem", metavar="TEXT", action="append", default=[],
                        help="with --brief: also report this failure, such as a job that did not "
                             "start, and do not exit with 0")
    for name, purpose in _OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="FILE", type=Path, help=purpose)
    return parser


def _load(paths: list[Path]) -> tuple[Sources, list[str]]:
    """Also tells of each path that could not be read. One named twice counts once."""
    sources, unread = Sources(), []
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            sources.add(path)
        except BadFile as error:
            print(f"flipdrop: {error}", file=sys.stderr)
            unread.append(f"{path} could not be read.")
    return sources, unread


def _report_briefly(sources: Sources, problems: list[str], outputs: dict[str, Path]) -> int:
    """The summary comes last, and comes even if a file cannot be written."""
    written = {}
    for name, path in outputs.items():
        try:
            write_output(path, _content(name, sources, problems))
            written[name] = str(path)
        except Trouble as error:
            print(f"flipdrop: {error}", file=sys.stderr)
            problems = [*problems, f"{path} could not be written."]
    answers = brief(sources, problems)
    if not any(map(is_standard_output, outputs.values())):
        colour = wants_colour(sys.stdout)
        print(terminal.render_brief(answers, written.get("html", ""), colour), end="")
    return _STATUSES[answers.faults.verdict.tone]


def _report_in_full(sources: Sources, problems: list[str], outputs: dict[str, Path]) -> int:
    # A terminal is read from the bottom.
    sections = sources.details() + sources.overview()
    if not sections:
        return EXIT_TROUBLE
    if not any(map(is_standard_output, outputs.values())):
        print(terminal.render(sections, wants_colour(sys.stdout)), end="", flush=True)
    for name, path in outputs.items():
        write_output(path, _content(name, sources, problems))
        if not is_standard_output(path):
            print(f"Wrote {visible(path)}", file=sys.stderr)
    return exit_status(sections)


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.problem and not options.brief:
        parser.error("--problem goes with --brief")
    if not options.paths and not options.problem:
        parser.error("the following arguments are required: PATH")
    outputs = {name: path for name in _OUTPUTS if (path := getattr(options, name))}
    sources, unread = _load(options.paths)
    report = _report_briefly if options.brief else _report_in_full
    status = report(sources, unread + options.problem, outputs)
    return EXIT_TROUBLE if unread else status
