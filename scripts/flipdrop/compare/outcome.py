"""From what was found to a pass or a failure, shown and saved."""

import os
import sys
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from flipdrop.compare.rule import CONFIDENCE
from flipdrop.compare.selection import matches
from flipdrop.compare.settings import Settings
from flipdrop.program import EXIT_FINDING, EXIT_WELL, Trouble, wants_colour, write_atomically
from flipdrop.records.comparisons import Change, Comparison, Side, Verdict, comparison_json
from flipdrop.report import comparisons, markdown, terminal


@dataclass(frozen=True)
class Findings:
    old: Side
    new: Side
    paired: bool
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # reasons to fail that have no row


def require_writable(settings: Settings) -> None:
    """Fails now, and not after a minute of timing."""
    for name in (settings.json, settings.markdown):
        if name is None or name == "-":
            continue
        path = Path(name)
        if path.is_dir():
            raise Trouble(f"{path}: is a folder")
        folder = path.resolve().parent
        if (path.is_file() or not path.exists()) and not os.access(folder, os.W_OK | os.X_OK):
            raise Trouble(f"{path}: its folder is missing or cannot be written to")


def conclude(findings: Findings, settings: Settings) -> Comparison:
    changes = [
        replace(change, allowed=any(matches(pattern, change.name) for pattern in settings.allow))
        for change in findings.changes
    ]
    warnings = [*findings.faults, *findings.warnings]
    verdicts = [change.verdict for change in changes]
    if findings.paired and Verdict.INCONCLUSIVE in verdicts:
        warnings.append("sampling ended with some benchmarks unclear; name them, or raise --time.")
    if not any(change.ratio for change in changes):
        warnings.append("no times could be compared.")
    return Comparison(
        date=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        old=findings.old,
        new=findings.new,
        paired=findings.paired,
        threshold=settings.threshold,
        confidence=CONFIDENCE,
        passed=not findings.faults and not any(_fails(change, settings) for change in changes),
        warnings=warnings,
        benchmarks=changes,
    )


def _fails(change: Change, settings: Settings) -> bool:
    if change.verdict is Verdict.INCONCLUSIVE:
        return settings.fail_on_inconclusive and not change.allowed
    if change.verdict is Verdict.SLOWER:
        return not change.allowed
    return change.verdict is Verdict.DIFFERENT_RESULTS


def publish(comparison: Comparison, settings: Settings) -> int:
    """Returns the exit status."""
    sections = [comparisons.section(comparison)]
    files = {
        settings.json: comparison_json(comparison),
        settings.markdown: markdown.render(sections),
    }
    try:
        for name, content in files.items():
            if name is not None and name != "-":
                write_atomically(Path(name), content)
    finally:
        sys.stdout.write(files.get("-") or terminal.render(sections, wants_colour(sys.stdout)))
    return EXIT_WELL if comparison.passed else EXIT_FINDING
