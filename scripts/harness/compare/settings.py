"""The options that `compare` and `regress` share."""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

from harness.candidate.options import add_positions_option
from harness.program import duration, positive_number, positive_whole_number, whole_number

# The default thresholds, in percent. Where layouts cannot be varied, merely moving code can cost
# a few percent.
THRESHOLD, ONE_LAYOUT_THRESHOLD = 3.0, 5.0


@dataclass(frozen=True)
class GateOptions:
    patterns: list[str] = field(default_factory=list)
    threshold: float | None = None
    allow: list[str] = field(default_factory=list)
    allow_change: list[str] = field(default_factory=list)
    strict: bool = True
    time: float = 50.0
    backend: list[str] = field(default_factory=list)
    positions: Path | None = None
    threads: int = 1
    seed: int = 0
    json: str | None = None
    markdown: str | None = None
    junit: str | None = None

    def threshold_for(self, *, varies_layout: bool) -> float:
        return self.threshold or (THRESHOLD if varies_layout else ONE_LAYOUT_THRESHOLD)

    def worker_options(self) -> list[str]:
        backends = [word for name in self.backend for word in ("--backend", name)]
        return [*backends, "--threads", str(self.threads), "--seed", str(self.seed)]


def parse_arguments(
    parser: argparse.ArgumentParser, arguments: list[str]
) -> tuple[argparse.Namespace, GateOptions]:
    """Adds the shared options after the parser's own operands."""
    add = parser.add_argument
    add("patterns", nargs="*", default=[], metavar="PATTERN",
        help="a glob for a workload, with or without its :suffix and /backend (default: all)")
    add("--threshold", type=_percent, metavar="PERCENT",
        help=f"the slowdown that fails (default: {THRESHOLD:g}, or {ONE_LAYOUT_THRESHOLD:g} for "
             "prebuilt code and saved results)")
    add("--allow", action="append", metavar="PATTERN",
        help="accept a slowdown, or the lack of a verdict, in these; may be repeated")
    add("--allow-change", action="append", metavar="PATTERN",
        help="accept a deliberate change in what these operations mean; may be repeated")
    add("--strict", action="store_const", const=True,
        help="fail if a benchmark is unclear, not comparable, or missing on the new side (default)")
    add("--no-strict", action="store_const", const=False, dest="strict", help="let those pass")
    add("--time", type=duration, metavar="SECONDS",
        help="when to stop sampling (default: 50); each benchmark gets enough rounds for a first "
             "verdict, however short this is")
    add("--backend", action="append", metavar="NAME",
        help="compare only this backend; may be repeated (default: all)")
    add_positions_option(parser)
    add("--threads", type=positive_whole_number, metavar="N", help="default: 1")
    add("--seed", type=whole_number, metavar="S", help="default: 0")
    add("--json", metavar="FILE", help="save the comparison; - prints it in place of the table")
    add("--markdown", metavar="FILE", help="likewise, as Markdown")
    add("--junit", metavar="FILE", help="likewise, as JUnit XML")

    parsed = parser.parse_intermixed_args(arguments)
    given = {name: getattr(parsed, name) for name in vars(GateOptions())}
    settings = GateOptions(**{name: value for name, value in given.items() if value is not None})
    return parsed, settings


def _percent(text: str) -> float:
    percent = positive_number(text.removesuffix("%"))
    if not 0.01 <= percent <= 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is not from 0.01 to 1000000")
    return percent
