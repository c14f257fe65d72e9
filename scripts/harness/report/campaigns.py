"""The section on a fuzzing campaign."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from harness.records.campaigns import Campaign, Effort, Finding, Progress
from harness.report import findings, units
from harness.report.document import (
    NOTHING, Block, Chart, Column, Exhibit, Facts, Gallery, Point, Section, Shape, Table, Text,
    Tone, family_of,
)

_FUZZER_NAMES = {"libfuzzer": "libFuzzer", "afl": "AFL++"}
_CUT_SHORT = {
    "running": "The campaign is still running, or was killed.",
    "interrupted": "The campaign was interrupted.",
    "failed": "A fuzzer did not start, kept dying, or ran nothing.",
}
_MOST_MOMENTS = 200
_START = Progress(0, 0, 0, 0)

# By a name, and then by fuzzer.
_Groups = dict[str, dict[str, list[Effort]]]


def section(campaign: Campaign) -> Section:
    targets, families = _grouped(campaign.efforts), _grouped(campaign.efforts, family_of)
    coverage = "libFuzzer counts features and AFL++ edges, so compare shapes, not heights."
    runs = "Each target has its own clock, and their runs are added. A run can check many cases."
    blocks: list[Block] = [
        _facts(campaign),
        table(campaign),
        *(_exhibit(finding, campaign) for finding in campaign.findings),
        Gallery("Fuzzer runs over time", runs, _charts(families, "runs")),
        Gallery("Coverage over time", coverage, _charts(targets, "coverage"), folded=True),
    ]
    said = verdict([campaign])
    return Section("Fuzzing", str(campaign.folder), said, blocks, is_whole=campaign.is_whole)


def _grouped(efforts: Sequence[Effort], name_of: Callable[[str], str] = str) -> _Groups:
    groups: _Groups = defaultdict(lambda: defaultdict(list))
    for effort in efforts:
        groups[name_of(effort.target)][fuzzer_name(effort.fuzzer)].append(effort)
    return groups


def fuzzer_name(fuzzer: str) -> str:
    return _FUZZER_NAMES.get(fuzzer, fuzzer)


def findings_cell(found: Sequence[Finding], target: str) -> Text:
    count = _distinct(finding for finding in found if finding.target == target)
    return Text(str(count), Tone.BAD if count else Tone.QUIET)


def _distinct(found: Iterable[Finding]) -> int:
    """In older campaigns, one id may stand for several inputs."""
    return len({(finding.id, finding.message, repr(finding.board)) for finding in found})


def reach(campaigns: Sequence[Campaign]) -> str:
    """As in "2 of 27 targets"."""
    fuzzed = {effort.target for one in campaigns for effort in one.efforts}
    fuzzed |= {finding.target for one in campaigns for finding in one.findings}
    planned = {target for one in campaigns if one.plan for target in one.plan.targets}
    return units.part_of(len(fuzzed), len(fuzzed | planned), "target")


def verdict(campaigns: Sequence[Campaign]) -> Text:
    efforts = [effort for campaign in campaigns for effort in campaign.efforts]
    found = [finding for campaign in campaigns for finding in campaign.findings]
    work = units.work(sum(effort.total.runs for effort in efforts), _cases([efforts]))
    outcome = units.counted(_distinct(found), "finding") if found else "No findings"
    statuses = {campaign.status for campaign in campaigns}
    caveats = (caveat for status, caveat in _CUT_SHORT.items() if status in statuses)
    words = " ".join((f"{outcome} in {work} on {reach(campaigns)}.", *caveats))
    if found:
        return Text(words, Tone.BAD)
    return Text(words, Tone.GOOD if all(one.is_whole for one in campaigns) else Tone.DOUBT)


def _facts(campaign: Campaign) -> Facts:
    shards = f"{len(campaign.shards)} of {campaign.shard_count}"
    return Facts({
        "started": campaign.started,
        "length": units.duration(campaign.seconds),
        "backends": ", ".join(campaign.backends),
        "seed": str(campaign.seed),
        "shards": shards if campaign.shard_count > 1 else "",
    })


def table(campaign: Campaign) -> Table:
    """A row for each target, with the fuzzers side by side."""
    targets = _grouped(campaign.efforts)
    fuzzers = list(dict.fromkeys(fuzzer for efforts in targets.values() for fuzzer in efforts))
    columns = [Column("target"), Column("findings", True)]
    for fuzzer in fuzzers:
        columns += [Column(title, True) for title in (f"{fuzzer} runs", "runs/s", "coverage")]
    rows = []
    for target, efforts in targets.items():
        row = [Text(target), findings_cell(campaign.findings, target)]
        for fuzzer in fuzzers:
            row += _effort_cells(efforts.get(fuzzer, []))
        rows.append(row)
    if any(cases := [_cases(efforts.values()) for efforts in targets.values()]):
        columns.append(Column("cases", True))
        for row, count in zip(rows, cases):
            row.append(Text(f"{count:,}") if count else NOTHING)
    return Table(columns, rows)


def _cases(groups: Iterable[Sequence[Effort]]) -> int:
    return sum(effort.total.cases for group in groups for effort in group)


def _effort_cells(shards: Sequence[Effort]) -> list[Text]:
    if not shards:
        return [NOTHING] * 3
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
    for name, fuzzers in sorted(groups.items()):
        series = {fuzzer: _curve(fuzzers[fuzzer], measure) for fuzzer in sorted(fuzzers)}
        charts.append(Chart(Shape.TIMELINE, name, measure, series, along="seconds"))
    return charts


def _exhibit(finding: Finding, campaign: Campaign) -> Exhibit:
    if finding.board is None:  # a pair's boards, or a reader's text, are only in the report
        finding = replace(finding, report=findings.stored_report(finding, campaign.folder))
    files = {name: str(campaign.folder / path) for name, path in finding.files.items()}
    facts = Facts({"found by": fuzzer_name(finding.fuzzer or ""), **files})
    return findings.exhibit(finding, facts)
