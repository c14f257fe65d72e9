"""One table that sets each operation's speed beside how hard it was fuzzed."""

from collections import Counter
from collections.abc import Sequence

from flipdrop.records.benchmarks import Results
from flipdrop.records.campaigns import Campaign
from flipdrop.report import units
from flipdrop.report.benchmarks import fastest, rate_cell, speedup_cell, unit_cell, workloads
from flipdrop.report.campaigns import findings_cell, fuzzer_name, verdict
from flipdrop.report.document import Column, Section, Table, Text, Tone

_NONE = Text("-", Tone.QUIET)


def section(runs: Sequence[Results], campaigns: Sequence[Campaign]) -> Section:
    """Takes each workload from the latest of `runs` that has it, and adds up the campaigns."""
    speeds = {}
    for results in runs:
        for workload, backends in workloads(results).items():
            best = fastest(backends)
            speedup = speedup_cell(results, best)
            speeds[workload] = [Text(best.backend), rate_cell(best), unit_cell(best), speedup]
    fuzzers, fuzzing = _fuzzing_cells(campaigns)
    operations = {workload: workload.partition(":")[0] for workload in speeds}
    operations |= {target: target for target in fuzzing if target not in operations.values()}
    columns = [Column("operation"), Column("fastest"), Column("rate", True), Column("unit")]
    columns += [Column(title, True) for title in ("speed-up", *fuzzers, "findings")]
    rows = [
        [
            Text(name),
            *speeds.get(name, [_NONE, _NONE, Text(""), _NONE]),
            *fuzzing.get(operation, [_NONE] * (len(fuzzers) + 1)),
        ]
        for name, operation in operations.items()
    ]
    return Section("Summary", "", _verdict(runs, campaigns), [Table(columns, rows)])


def _fuzzing_cells(campaigns: Sequence[Campaign]) -> tuple[list[str], dict[str, list[Text]]]:
    runs: Counter[tuple[str, str]] = Counter()
    for campaign in campaigns:
        for effort in campaign.efforts:
            runs[effort.target, effort.fuzzer] += effort.total.runs
    fuzzers = list(dict.fromkeys(fuzzer for _, fuzzer in runs))
    findings = [finding for campaign in campaigns for finding in campaign.findings]
    cells = {
        target: [
            *(Text(units.tally(runs[target, fuzzer])) for fuzzer in fuzzers),
            findings_cell(findings, target),
        ]
        for target, _ in runs
    }
    return [f"{fuzzer_name(fuzzer)} runs" for fuzzer in fuzzers], cells


def _verdict(runs: Sequence[Results], campaigns: Sequence[Campaign]) -> Text:
    fuzzing = verdict(campaigns)
    if any(results.wrong for results in runs):
        return Text(f"Some benchmarks gave wrong answers. {fuzzing.words}", Tone.BAD)
    timed = {name for results in runs for name in workloads(results)}
    return Text(f"{units.counted(len(timed), 'workload')} timed. {fuzzing.words}", fuzzing.tone)
