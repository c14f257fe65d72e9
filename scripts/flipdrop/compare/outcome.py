"""From what was found to an exit status, shown and saved."""

import contextlib
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from flipdrop.compare.rule import CONFIDENCE
from flipdrop.compare.selection import matches
from flipdrop.compare.settings import Settings
from flipdrop.program import (
    EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, Finding, Trouble, wants_colour, write_atomically,
)
from flipdrop.records.comparisons import Change, Check, Comparison, Side, Verdict, comparison_json
from flipdrop.report import comparisons, junit, markdown, terminal
from flipdrop.report.document import Exhibit, Facts, Section, Text, Tone
from flipdrop.report.junit import Case, Outcome

_SUITE = "flipdrop.compare"
_WHOLE = "the comparison"  # the JUnit case for what belongs to no one benchmark


@dataclass(frozen=True)
class Findings:
    old: Side
    new: Side
    paired: bool
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    is_strict: bool = False  # whatever the options say


def run_gate(find: Callable[[], Findings], settings: Settings) -> int:
    """Publishes what `find` finds, and returns the exit status."""
    _require_writable(settings)
    try:
        findings = find()
    except (Finding, Trouble, OSError, KeyboardInterrupt) as error:
        # A CI service would otherwise show the last run's file, or no test at all.
        outcome = Outcome.FAILED if isinstance(error, Finding) else Outcome.ERROR
        cause = "it was stopped by a signal" if isinstance(error, KeyboardInterrupt) else str(error)
        report = junit.render(_SUITE, [Case(_WHOLE, outcome, cause)])
        with contextlib.suppress(Trouble, OSError):
            _publish({settings.junit: report, **_markdown_of_error(settings, cause)}, "")
        raise

    settings = replace(settings, strict=settings.strict or findings.is_strict)
    comparison = _conclude(findings, settings)
    sections = [comparisons.section(comparison)]
    files = {
        settings.json: comparison_json(comparison),
        settings.markdown: markdown.render(sections),
        settings.junit: junit.render(_SUITE, _cases(comparison, settings)),
    }
    _publish(files, terminal.render(sections, wants_colour(sys.stdout)))
    if comparison.found_fault and not comparison.is_void:
        return EXIT_FINDING
    if not comparison.is_whole:
        undone = [check.message for check in comparison.checks if not check.is_done]
        print(f"flipdrop: {' '.join(undone) or _why_void(comparison)}", file=sys.stderr)
        return EXIT_TROUBLE
    return EXIT_WELL


def _markdown_of_error(settings: Settings, cause: str) -> dict[str | None, str]:
    blocks = [Exhibit("Why", cause, None, Facts({}))]
    section = Section("Comparison", "", Text("It could not be done.", Tone.BAD), blocks)
    return {settings.markdown: markdown.render([section])} if settings.markdown != "-" else {}


def _require_writable(settings: Settings) -> None:
    """Fails now, and not after a minute of timing."""
    for path in (Path(name) for name in settings.outputs() if name != "-"):
        if path.is_dir():
            raise Trouble(f"{path}: is a folder")
        folder = path.resolve().parent
        if (path.is_file() or not path.exists()) and not os.access(folder, os.W_OK | os.X_OK):
            raise Trouble(f"{path}: its folder is missing or cannot be written to")


def _conclude(findings: Findings, settings: Settings) -> Comparison:
    changes = [
        replace(change, allowed=any(matches(pattern, change.name) for pattern in settings.allow))
        for change in findings.changes
    ]
    faults = [check.message for check in findings.checks if check.has_failed]
    warnings = [*faults, *findings.warnings]
    if findings.paired and any(change.verdict is Verdict.INCONCLUSIVE for change in changes):
        warnings.append("sampling ended with some benchmarks unclear; name them, or raise --time.")
    failed = faults or any(_fails(change, settings) for change in changes)
    is_whole = any(c.was_compared for c in changes) and all(c.is_done for c in findings.checks)
    return Comparison(
        date=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        old=findings.old,
        new=findings.new,
        paired=findings.paired,
        threshold=settings.threshold,
        confidence=CONFIDENCE,
        passed=not failed and is_whole,
        warnings=warnings,
        benchmarks=changes,
        checks=findings.checks,
        found_fault=bool(failed),
    )


def _fails(change: Change, settings: Settings) -> bool:
    if change.verdict is Verdict.DIFFERENT_RESULTS:
        return True
    return not change.allowed and (
        change.verdict is Verdict.SLOWER
        or (change.verdict is Verdict.INCONCLUSIVE and settings.fail_on_inconclusive)
        or (change.is_unjudged and settings.strict)
    )


def _why_void(comparison: Comparison) -> str:
    rows = (row for row in comparison.benchmarks if row.verdict is Verdict.NOT_COMPARABLE)
    causes = dict.fromkeys(row.note for row in rows)
    return f"nothing was compared: {'; '.join(causes) or 'the sides have no benchmark in common'}"


def _cases(comparison: Comparison, settings: Settings) -> list[Case]:
    cases = [
        Case(check.name, _outcome_of(check), f"{check.message}\n{check.report}".strip())
        for check in comparison.checks
    ]
    for change in comparison.benchmarks:
        is_judged = change.was_compared and not change.is_unjudged
        outcome = Outcome.PASSED if is_judged else Outcome.SKIPPED
        outcome = Outcome.FAILED if _fails(change, settings) else outcome
        cases.append(Case(change.name, outcome, comparisons.describe_change(change)))
    if comparison.is_void:
        cases.append(Case(_WHOLE, Outcome.ERROR, _why_void(comparison)))
    return cases


def _outcome_of(check: Check) -> Outcome:
    return Outcome.PASSED if check.passed else Outcome.FAILED if check.is_done else Outcome.ERROR


def _publish(files: Mapping[str | None, str], table: str) -> None:
    try:
        for name, content in files.items():
            if name is not None and name != "-":
                write_atomically(Path(name), content)
    finally:
        sys.stdout.write(files.get("-") or table)
