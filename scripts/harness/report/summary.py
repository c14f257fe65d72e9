"""One table that sets each operation's speed beside how hard it was fuzzed, checked and proved."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from harness.records.benchmarks import Results
from harness.records.campaigns import Campaign
from harness.records.checks import Check
from harness.records.proofs import Proof
from harness.report import campaigns, checks, proofs, units
from harness.report.benchmarks import fastest, rate_cell, speedup_cell, unit_cell, workloads
from harness.report.document import NOTHING, Column, Section, Table, Text, Tone, grouped


class Part(NamedTuple):
    """The columns that one kind of record gives, and their cells by workload or operation."""

    columns: list[Column]
    cells: dict[str, list[Text]]
    verdict: Text


def section(parts: Sequence[Part]) -> Section:
    """A workload such as blocks.solve:10-scatter stands for its operation."""
    operations: dict[str, str] = {}
    for part in parts:
        known = set(operations.values())
        operations |= {name: name.partition(":")[0] for name in part.cells if name not in known}
    rows = []
    for name, operation in operations.items():
        rows.append([Text(name)])
        for columns, cells, _ in parts:
            blank = [Text("") if column.title == "unit" else NOTHING for column in columns]
            rows[-1] += cells.get(name) or cells.get(operation) or blank
    columns = [Column("operation"), *(column for part in parts for column in part.columns)]
    tones = {part.verdict.tone for part in parts}
    tone = next((tone for tone in (Tone.BAD, Tone.DOUBT) if tone in tones), Tone.GOOD)
    verdict = Text(" ".join(part.verdict.words for part in parts), tone)
    return Section("Summary", "", verdict, [Table(columns, rows)])


def speed(runs: Sequence[Results]) -> Part:
    """Takes each workload from the latest run that has it."""
    cells = {}
    for results in runs:
        for workload, backends in workloads(results).items():
            best = fastest(backends)
            speedup = speedup_cell(results, best)
            cells[workload] = [Text(best.backend), rate_cell(best), unit_cell(best), speedup]
    columns = [Column("fastest"), Column("rate", True), Column("unit"), Column("speed-up", True)]
    if any(results.wrong for results in runs):
        return Part(columns, cells, Text("Some benchmarks gave wrong answers.", Tone.BAD))
    tone = Tone.PLAIN if all(results.is_whole for results in runs) else Tone.DOUBT
    return Part(columns, cells, Text(f"{units.counted(len(cells), 'workload')} timed.", tone))


def fuzzing(records: Sequence[Campaign]) -> Part:
    runs: Counter[tuple[str, str]] = Counter()
    cases: Counter[str] = Counter()
    for effort in (effort for campaign in records for effort in campaign.efforts):
        runs[effort.target, effort.fuzzer] += effort.total.runs
        cases[effort.target] += effort.total.cases
    fuzzers = list(dict.fromkeys(fuzzer for _, fuzzer in runs))
    found = [finding for campaign in records for finding in campaign.findings]
    titles = [*(f"{campaigns.fuzzer_name(fuzzer)} runs" for fuzzer in fuzzers), "findings"]
    cells = {
        target: [
            *(Text(units.tally(runs[target, fuzzer])) for fuzzer in fuzzers),
            campaigns.findings_cell(found, target),
        ]
        for target in (*cases, *(finding.target for finding in found))
    }
    if cases.total():
        titles.append("cases fuzzed")
        for target, row in cells.items():
            row.append(Text(units.tally(cases[target])) if cases[target] else NOTHING)
    return Part([Column(title, True) for title in titles], cells, campaigns.verdict(records))


def checking(records: Sequence[Check]) -> Part:
    targets = grouped((row for check in records for row in check.rows), lambda row: row.target)
    cells = {target: [checks.cases_cell(rows)] for target, rows in targets.items()}
    return Part([Column("cases checked", True)], cells, checks.verdict(records))


def proving(records: Sequence[Proof]) -> Part:
    claims = (claim for proof in records for claim in proof.claims)
    operations = grouped(claims, lambda claim: claim.operation)
    cells = {operation: [proofs.backends_cell(own)] for operation, own in operations.items()}
    return Part([Column("proved on")], cells, proofs.verdict(records))
