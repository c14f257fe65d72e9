"""The section on a run of `flipdrop check`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.program import is_declared
from harness.records.checks import FAILED, INCOMPLETE, PASSED, SKIPPED, Check, Row
from harness.report import findings, junit, units
from harness.report.document import (
    NOTHING, Block, Column, Facts, Section, Table, Text, Tone, grouped,
)

_OUTCOMES = {
    PASSED: junit.Outcome.PASSED,
    FAILED: junit.Outcome.FAILED,
    INCOMPLETE: junit.Outcome.ERROR,
    SKIPPED: junit.Outcome.SKIPPED,
}


def section(check: Check) -> Section:
    blocks: list[Block] = [_facts(check)]
    if check.rows:
        blocks += [_table(check.rows), Text("The figures are cases compared.", Tone.QUIET)]
    blocks += _notes(check.rows)
    blocks += [findings.exhibit(finding, Facts({})) for finding in check.findings]
    return Section("Check", str(check.path), verdict([check]), blocks, is_whole=check.is_whole)


def as_junit(check: Check) -> str:
    """A test case for each target and backend."""
    cases = []
    for row in check.rows:
        own = (row.target, row.backend), (row.target, None)
        found = [each for each in check.findings if (each.target, each.backend or None) in own]
        lines = [f"{each.message}\n{each.report}" for each in found]
        lines += ["it was not run to its end"] * (row.status == INCOMPLETE)
        lines += ["; ".join(filter(None, (f"{row.cases} cases", row.note)))]
        outcome, message = _OUTCOMES[row.status], "\n".join(lines)
        cases.append(junit.JUnitCase(row.backend or "", outcome, message, row.target, row.seconds))
    for name in check.skipped_backends:
        cases.append(junit.JUnitCase(name, junit.Outcome.SKIPPED, "it cannot run here", "backends"))
    return junit.render("flipdrop check", cases, is_wrapped=False)


def verdict(checks: Sequence[Check]) -> Text:
    rows = [row for check in checks for row in check.rows]
    ran = {row.target for row in rows if row.status in (PASSED, FAILED) or row.cases}
    targets = units.part_of(len(ran), len({row.target for row in rows}), "target")
    work = f"{units.counted(sum(row.cases for row in rows), 'case')} on {targets}"
    if len(checks) == 1 and len(checks[0].shards) < checks[0].shard_count:
        work += f", in {units.part_of(len(checks[0].shards), checks[0].shard_count, 'shard')}"
    if any(check.has_failed for check in checks):
        found = sum(len(check.findings) for check in checks)
        return Text(f"The check failed: {units.counted(found, 'finding')} in {work}.", Tone.BAD)
    if not all(check.is_whole for check in checks):
        return Text(f"The check is incomplete: {work}.", Tone.DOUBT)
    return Text(f"The check passed: {work}.", Tone.GOOD)


def cases_cell(rows: Sequence[Row]) -> Text:
    statuses = {row.status for row in rows}
    cases = units.tally(sum(row.cases for row in rows))
    if FAILED in statuses:
        return Text(FAILED, Tone.BAD)
    if INCOMPLETE in statuses:
        return Text(f"{INCOMPLETE}: {cases}", Tone.DOUBT)
    if PASSED in statuses:
        return Text(cases)
    return Text(SKIPPED, Tone.QUIET) if rows else NOTHING


def _facts(check: Check) -> Facts:
    return Facts({
        "length": units.duration(check.seconds),
        "seed": str(check.seed),
        "shards": f"{len(check.shards)} of {check.shard_count}" if check.shard_count > 1 else "",
        "cannot run": ", ".join(check.skipped_backends),
    })


def _table(rows: Sequence[Row]) -> Table:
    """A column for each backend. A pair's functions have rows, as no other target has them."""
    lines: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if is_declared(row.target) and row.backend:
            lines[row.name]["cases"].append(row)
        else:
            lines[row.target][row.backend or "cases"].append(row)
    names = list(dict.fromkeys(name for line in lines.values() for name in line))
    cells = [
        [Text(target), *(cases_cell(line.get(name, [])) for name in names)]
        for target, line in lines.items()
    ]
    return Table([Column("target"), *(Column(name, True) for name in names)], cells)


def _notes(rows: Sequence[Row]) -> Iterator[Text]:
    for note, own in grouped(rows, lambda row: row.note).items():
        if note:
            yield Text(f"{', '.join(row.name for row in own)}: {note}", Tone.QUIET)
