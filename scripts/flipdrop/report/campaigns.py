"""The section on a fuzzing campaign."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from flipdrop.records.campaigns import Campaign, Effort, Finding, Progress
from flipdrop.report import units
from flipdrop.report.document import (
    Block, Chart, Column, Exhibit, Facts, Gallery, Point, Section, Shape, Table, Text, Tone,
    family_of,
)

_FUZZER_NAMES = {"libfuzzer": "libFuzzer", "afl": "AFL++"}
_CUT_SHORT = {
    "running": "The campaign has not ended.",
    "interrupted": "The campaign was interrupted.",
    "failed": "A fuzzer did not start, or ran nothing.",
}
_MOST_MOMENTS = 200
_START = Progress(0, 0, 0, 0)

# By a name, and then by fuzzer.
_Groups = dict[str, dict[str, list[Effort]]]


def section(campaign: Campaign) -> Section:
    targets = _grouped(campaign.efforts, lambda target: target)
    families = _grouped(campaign.efforts, family_of)
    coverage = "libFuzzer counts features and AFL++ edges, so compare shapes, not heights."
    runs = "Each target has its own clock, and their runs are added. A run can check many cases."
    blocks: list[Block] = [
        _facts(campaign),
        _table(targets, campaign.findings),
        *(_exhibit(finding, campaign) for finding in campaign.findings),
        Gallery("Runs over time", runs, _charts(families, "runs")),
        Gallery("Coverage over time", coverage, _charts(targets, "coverage")),
    ]
    return Section("Fuzzing", str(campaign.folder), verdict([campaign]), blocks)


def _grouped(efforts: Sequence[Effort], name_of: Callable[[str], str]) -> _Groups:
    groups: _Groups = defaultdict(lambda: defaultdict(list))
    for effort in efforts:
        groups[name_of(effort.target)][fuzzer_name(effort.fuzzer)].append(effort)
    return groups


def fuzzer_name(fuzzer: str) -> str:
    return _FUZZER_NAMES.get(fuzzer, fuzzer)


def findings_cell(findings: Sequence[Finding], target: str) -> Text:
    found = len({finding.id for finding in findings if finding.target == target})
    return Text(str(found), Tone.BAD if found else Tone.QUIET)


def verdict(campaigns: Sequence[Campaign]) -> Text:
    efforts = [effort for campaign in campaigns for effort in campaign.efforts]
    findings = {finding.id for campaign in campaigns for finding in campaign.findings}
    statuses = {campaign.status for campaign in campaigns}
    runs = units.counted(sum(effort.total.runs for effort in efforts), "run")
    targets = units.counted(len({effort.target for effort in efforts}), "target")
    found = units.counted(len(findings), "finding") if findings else "No findings"
    caveats = (caveat for status, caveat in _CUT_SHORT.items() if status in statuses)
    words = " ".join((f"{found} in {runs} on {targets}.", *caveats))
    if findings or "failed" in statuses:
        return Text(words, Tone.BAD)
    return Text(words, Tone.GOOD if statuses == {"complete"} else Tone.DOUBT)


def _facts(campaign: Campaign) -> Facts:
    shards = f"{len(campaign.shards)} of {campaign.shard_count}"
    return Facts({
        "started": campaign.started,
        "length": units.duration(campaign.seconds),
        "backends": ", ".join(campaign.backends),
        "seed": str(campaign.seed),
        "shards": shards if campaign.shard_count > 1 else "",
    })


def _table(targets: _Groups, findings: Sequence[Finding]) -> Table:
    """A row for each target, with the fuzzers side by side."""
    fuzzers = list(dict.fromkeys(fuzzer for efforts in targets.values() for fuzzer in efforts))
    columns = [Column("target"), Column("findings", True)]
    for fuzzer in fuzzers:
        columns += [Column(title, True) for title in (f"{fuzzer} runs", "runs/s", "coverage")]
    rows = []
    for target, efforts in targets.items():
        row = [Text(target), findings_cell(findings, target)]
        for fuzzer in fuzzers:
            row += _effort_cells(efforts.get(fuzzer, []))
        rows.append(row)
    return Table(columns, rows)


def _effort_cells(shards: Sequence[Effort]) -> list[Text]:
    if not shards:
        return [Text("-", Tone.QUIET)] * 3
    total = _together(effort.total for effort in shards)
    return [
        Text(f"{total.runs:,}", Tone.PLAIN if total.runs else Tone.BAD),
        Text(f"{total.runs / total.seconds:,.0f}" if total.seconds else "-"),
        Text(f"{total.coverage:,}"),
    ]


def _together(shards: Iterable[Progress]) -> Progress:
    """Shards cover much the same code, so the best of them stands for their coverage."""
    seconds, runs, coverage, corpus = 0.0, 0, 0, 0
    for shard in shards:
        seconds, runs = seconds + shard.seconds, runs + shard.runs
        coverage, corpus = max(coverage, shard.coverage), max(corpus, shard.corpus)
    return Progress(seconds, runs, coverage, corpus)


def _curve(efforts: Sequence[Effort], measure: str) -> list[Point]:
    """The efforts together, at moments by their own clocks."""
    lines = [sorted([_START, *one.timeline, one.total], key=_seconds) for one in efforts]
    moments = sorted({sample.seconds for line in lines for sample in line})
    points = []
    for moment in (*moments[: -1 : 1 + len(moments) // _MOST_MOMENTS], moments[-1]):
        reached = (line[bisect.bisect_right(line, moment, key=_seconds) - 1] for line in lines)
        points.append(Point(moment, getattr(_together(reached), measure)))
    return points


def _seconds(sample: Progress) -> float:
    return sample.seconds


def _charts(groups: _Groups, measure: str) -> list[Chart]:
    charts = []
    for name, fuzzers in groups.items():
        series = {fuzzer: _curve(efforts, measure) for fuzzer, efforts in fuzzers.items()}
        charts.append(Chart(Shape.TIMELINE, name, measure, series, along="seconds"))
    return charts


def _exhibit(finding: Finding, campaign: Campaign) -> Exhibit:
    backend = f" on {finding.backend}" if finding.backend else ""
    title = f"{finding.kind.capitalize()} in {finding.operation or finding.target}{backend}"
    files = {name: str(campaign.folder / path) for name, path in finding.files.items()}
    facts = Facts({"found by": fuzzer_name(finding.fuzzer or ""), **files})
    return Exhibit(title, finding.message, finding.board, facts)
