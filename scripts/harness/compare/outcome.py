"""From what was found to an exit status, shown and saved."""

import contextlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from harness.compare.rule import CONFIDENCE
from harness.compare.selection import matches
from harness.compare.settings import GateOptions
from harness.program import (
    EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, CodeAtFault, Trouble, is_declared, is_standard_output,
    wants_colour, write_output,
)
from harness.records.comparisons import (
    Change, Comparison, Side, StageResult, Verdict, comparison_json,
)
from harness.report import comparisons, junit, markdown, terminal
from harness.report.document import Exhibit, Facts, Section, Text, Tone
from harness.report.junit import JUnitCase, Outcome

_SUITE = "flipdrop.compare"
_WHOLE = "the comparison"  # the JUnit case for what belongs to no one benchmark


@dataclass(frozen=True)
class Findings:
    old: Side
    new: Side
    paired: bool
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)
    checks: list[StageResult] = field(default_factory=list)
    varies_layout: bool = False


def run_gate(find: Callable[[], Findings], settings: GateOptions) -> int:
    """Publishes what `find` finds, and returns the exit status."""
    try:
        findings = find()
    except (CodeAtFault, Trouble, OSError, KeyboardInterrupt) as error:
        # A CI service would otherwise show the last run's file, or no test at all.
        outcome = Outcome.FAILED if isinstance(error, CodeAtFault) else Outcome.ERROR
        cause = "it was stopped by a signal" if isinstance(error, KeyboardInterrupt) else str(error)
        report = junit.render(_SUITE, [JUnitCase(_WHOLE, outcome, cause)])
        with contextlib.suppress(Trouble, OSError):
            _publish({settings.junit: report, **_markdown_of_error(settings, cause)}, "")
        raise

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


def _markdown_of_error(settings: GateOptions, cause: str) -> dict[str | None, str]:
    blocks = [Exhibit("Why", cause, None, Facts({}))]
    section = Section("Comparison", "", Text("It could not be done.", Tone.BAD), blocks)
    return {settings.markdown: markdown.render([section])} if settings.markdown != "-" else {}


def _conclude(findings: Findings, settings: GateOptions) -> Comparison:
    changes = [
        replace(change, allowed=_is_allowed(change, settings, findings.paired))
        for change in findings.changes
    ]
    warnings = list(findings.warnings)
    if findings.paired and any(change.verdict is Verdict.INCONCLUSIVE for change in changes):
        warnings.append("sampling ended with some benchmarks unclear; name them, or raise --time.")
    failed = any(check.has_failed for check in findings.checks)
    failed |= any(_fails(change, settings) for change in changes)
    comparison = Comparison(
        date=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        old=findings.old,
        new=findings.new,
        paired=findings.paired,
        varies_layout=findings.varies_layout,
        threshold=settings.threshold_for(varies_layout=findings.varies_layout),
        confidence=CONFIDENCE,
        passed=False,
        warnings=warnings,
        benchmarks=changes,
        checks=findings.checks,
        found_fault=failed,
    )
    return replace(comparison, passed=not failed and comparison.is_whole)


def _is_allowed(change: Change, settings: GateOptions, is_paired: bool) -> bool:
    """--allow accepts a cost, and only --allow-change accepts a new meaning."""
    is_own = is_paired and is_declared(change.name)
    has_new_draws = is_own and change.verdict is Verdict.NOT_COMPARABLE
    if change.verdict is Verdict.DIFFERENT_RESULTS or has_new_draws:
        patterns = settings.allow_change
    else:
        patterns = settings.allow + ([] if change.was_compared else settings.allow_change)
    return any(matches(pattern, change.name) for pattern in patterns)


def _fails(change: Change, settings: GateOptions) -> bool:
    return not change.allowed and (change.is_worse or (change.is_unjudged and settings.strict))


def _why_void(comparison: Comparison) -> str:
    rows = (row for row in comparison.benchmarks if row.verdict is Verdict.NOT_COMPARABLE)
    causes = dict.fromkeys(row.note for row in rows)
    return f"nothing was compared: {'; '.join(causes) or 'the sides have no benchmark in common'}"


def _cases(comparison: Comparison, settings: GateOptions) -> list[JUnitCase]:
    cases = [
        JUnitCase(check.name, _outcome_of(check), f"{check.message}\n{check.report}".strip())
        for check in comparison.checks
    ]
    for change in comparison.benchmarks:
        is_judged = change.was_compared and not change.is_unjudged
        outcome = Outcome.PASSED if is_judged else Outcome.SKIPPED
        outcome = Outcome.FAILED if _fails(change, settings) else outcome
        cases.append(JUnitCase(change.name, outcome, comparisons.describe_change(change)))
    if comparison.is_void:
        cases.append(JUnitCase(_WHOLE, Outcome.ERROR, _why_void(comparison)))
    return cases


def _outcome_of(check: StageResult) -> Outcome:
    return Outcome.PASSED if check.passed else Outcome.FAILED if check.is_done else Outcome.ERROR


def _publish(files: Mapping[str | None, str], table: str) -> None:
    paths = {Path(name): content for name, content in files.items() if name is not None}
    try:
        for path, content in paths.items():
            write_output(path, content)
    finally:
        if not any(map(is_standard_output, paths)):
            sys.stdout.write(table)
