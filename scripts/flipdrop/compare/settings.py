"""The options that `compare` and `regress` share."""

import argparse
import os
from dataclasses import dataclass, field

from flipdrop.program import duration, positive_number, positive_whole_number, whole_number


@dataclass(frozen=True)
class Settings:
    patterns: list[str] = field(default_factory=list)
    threshold: float = 5.0
    allow: list[str] = field(default_factory=list)
    fail_on_inconclusive: bool = False
    strict: bool = False
    time: float = 50.0
    backend: list[str] = field(default_factory=list)
    threads: int = 1
    seed: int = 0
    json: str | None = None
    markdown: str | None = None
    junit: str | None = None

    def outputs(self) -> list[str]:
        return [name for name in (self.json, self.markdown, self.junit) if name is not None]

    def worker_options(self) -> list[str]:
        backends = [word for name in self.backend for word in ("--backend", name)]
        return [*backends, "--threads", str(self.threads), "--seed", str(self.seed)]


def parse_arguments(
    parser: argparse.ArgumentParser, arguments: list[str]
) -> tuple[argparse.Namespace, Settings]:
    """Adds the shared options after the parser's own operands."""
    add = parser.add_argument
    add("patterns", nargs="*", default=[], metavar="PATTERN",
        help="a glob for a workload, with or without its :suffix and /backend (default: all)")
    add("--threshold", type=_percent, metavar="PERCENT",
        help="the slowdown that fails (default: 5)")
    add("--allow", action="append", metavar="PATTERN",
        help="accept a slowdown, or the lack of a verdict, in these; may be repeated")
    add("--fail-on-inconclusive", action="store_true",
        help="also fail if a benchmark is still unclear when time is up")
    add("--strict", action="store_true",
        help="also fail if a benchmark is unclear, not comparable, or missing on the new side")
    add("--time", type=duration, metavar="SECONDS",
        help="when to stop sampling (default: 50); each benchmark gets enough rounds for a first "
             "verdict, however short this is")
    add("--backend", action="append", metavar="NAME",
        help="compare only this backend; may be repeated (default: all)")
    add("--threads", type=positive_whole_number, metavar="N", help="default: 1")
    add("--seed", type=whole_number, metavar="S", help="default: 0")
    add("--json", metavar="FILE", help="save the comparison; - prints it in place of the table")
    add("--markdown", metavar="FILE", help="likewise, as Markdown")
    add("--junit", metavar="FILE", help="likewise, as JUnit XML")

    parsed = parser.parse_intermixed_args(arguments)
    given = {name: getattr(parsed, name) for name in vars(Settings())}
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    places = [name if name == "-" else os.path.realpath(name) for name in settings.outputs()]
    places = [place for place in places if place != os.devnull]
    if len(set(places)) < len(places):
        parser.error("two of --json, --markdown and --junit name the same place")
    return parsed, settings


def _percent(text: str) -> float:
    percent = positive_number(text.removesuffix("%"))
    if not 0.01 <= percent <= 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is not from 0.01 to 1000000")
    return percent
