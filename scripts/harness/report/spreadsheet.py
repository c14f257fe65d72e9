"""Records as one CSV table of exact figures. A row fills the columns that its kind has."""

import csv
import io
from collections.abc import Iterator

from harness.records.benchmarks import Results
from harness.records.campaigns import Campaign, Finding
from harness.records.checks import Check
from harness.records.comparisons import Comparison
from harness.records.fields import visible
from harness.records.proofs import Proof
from harness.report.sources import Sources

# Scripts read these, so new ones go at the end.
COLUMNS = (
    "kind source name backend date commit processor unit threads batch items_per_second spread "
    "speedup verdict allowed ratio low high fuzzer shard runs seconds coverage note cases claim"
).split()

_Row = dict[str, object]


def render(sources: Sources) -> str:
    rows = [row for results in sources.runs for row in _benchmark_rows(results)]
    for source, comparison in sources.comparisons:
        rows += _comparison_rows(str(source), comparison)
    for campaign in sources.campaigns:
        rows += _campaign_rows(campaign)
    for check in sources.checks:
        rows += _check_rows(check)
    for source, proof in sources.proofs:
        rows += _proof_rows(str(source), proof)
    output = io.StringIO()
    writer = csv.DictWriter(output, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: _inert(value) for column, value in row.items()} for row in rows)
    return output.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _benchmark_rows(results: Results) -> Iterator[_Row]:
    run: _Row = dict(
        kind="benchmark", source=str(results.path), date=results.date.isoformat(),
        commit=results.build.commit, processor=results.build.processor,
    )
    for one in results.benchmarks:
        yield dict(
            run, name=one.name, backend=one.backend, unit=one.unit, threads=one.threads,
            batch=one.batch, items_per_second=one.rate, spread=one.spread,
            speedup=results.speedup(one),
        )
    for verdict, reasons in (("wrong", results.wrong), ("skipped", results.skipped)):
        yield from (dict(run, name=name, verdict=verdict, note=reasons[name]) for name in reasons)


def _comparison_rows(source: str, comparison: Comparison) -> Iterator[_Row]:
    build = comparison.new.build
    for change in comparison.benchmarks:
        yield dict(
            kind="comparison", source=source, name=change.name, date=comparison.date,
            commit=build.commit, processor=build.processor, unit=change.unit,
            items_per_second=change.new_time and 1e9 / change.new_time,
            verdict=change.verdict.value, allowed=int(change.allowed), ratio=change.ratio,
            low=change.low, high=change.high, note=change.note,
        )


def _campaign_rows(campaign: Campaign) -> Iterator[_Row]:
    common: _Row = dict(source=str(campaign.folder), date=campaign.started)
    for effort in campaign.efforts:
        yield dict(
            common, kind="fuzzing", name=effort.target, verdict=campaign.status,
            fuzzer=effort.fuzzer, shard=effort.shard, runs=effort.total.runs,
            seconds=effort.total.seconds, coverage=effort.total.coverage,
            cases=effort.total.cases or None,
        )
    yield from (common | _finding_row(finding) for finding in campaign.findings)


def _check_rows(check: Check) -> Iterator[_Row]:
    common: _Row = dict(source=str(check.path), shard=None if check.shards[1:] else check.shards[0])
    for row in check.rows:
        yield dict(
            common, kind="check", name=row.target, backend=row.backend, verdict=row.status,
            runs=row.runs, seconds=row.seconds, cases=row.cases, note=row.note,
        )
    yield from (common | _finding_row(finding) for finding in check.findings)


def _finding_row(finding: Finding) -> _Row:
    return dict(
        kind="finding", name=finding.id, backend=finding.backend, verdict=finding.kind,
        fuzzer=finding.fuzzer, note=finding.message,
    )


def _proof_rows(source: str, proof: Proof) -> Iterator[_Row]:
    for one in proof.claims:
        yield dict(
            kind="proof", source=source, name=one.operation, backend=one.backend, claim=one.claim,
            verdict=one.status.value, seconds=one.seconds, note=one.message,
        )
