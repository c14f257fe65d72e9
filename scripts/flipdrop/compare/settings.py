"""The options that `compare` and `regress` share."""

import argparse
from dataclasses import dataclass, field

from flipdrop.program import positive_number, positive_whole_number, whole_number


@dataclass(frozen=True)
class Settings:
    patterns: list[str] = field(default_factory=list)
    threshold: float = 5.0
    allow: list[str] = field(default_factory=list)
    fail_on_inconclusive: bool = False
    time: float = 50.0
    backend: list[str] = field(default_factory=list)
    threads: int = 1
    seed: int = 0
    json: str | None = None
    markdown: str | None = None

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
        help="accept a slowdown in these benchmarks; may be repeated")
    add("--fail-on-inconclusive", action="store_true",
        help="also fail if a benchmark is still unclear when time is up")
    add("--time", type=positive_number, metavar="SECONDS",
        help="the most that all the timing may take (default: 50); each benchmark is run once "
             "however short this is")
    add("--backend", action="append", metavar="NAME",
        help="compare only this one; may be repeated (default: all)")
    add("--threads", type=positive_whole_number, metavar="N", help="default: 1")
    add("--seed", type=whole_number, metavar="S", help="default: 0")
    add("--json", metavar="FILE", help="save the comparison; - prints it in place of the table")
    add("--markdown", metavar="FILE", help="likewise, as Markdown")

    parsed = parser.parse_intermixed_args(arguments)
    if parsed.json is not None and parsed.json == parsed.markdown:
        parser.error("--json and --markdown name the same place")
    given = {name: getattr(parsed, name) for name in vars(Settings())}
    return parsed, Settings(**{name: value for name, value in given.items() if value is not None})


def _percent(text: str) -> float:
    percent = positive_number(text.removesuffix("%"))
    if not 0.01 <= percent <= 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is not from 0.01 to 1000000")
    return percent
