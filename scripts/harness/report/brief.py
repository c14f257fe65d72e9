"""The three questions that open the page and make up `--brief`: how fast, how well checked, and
is anything wrong?"""

from collections.abc import Iterable, Iterator, Sequence

from harness.records.benchmarks import Results
from harness.records.campaigns import Campaign
from harness.records.checks import SKIPPED, Check
from harness.records.proofs import Proof, Status
from harness.report import benchmarks, campaigns, comparisons, proofs, units
from harness.report.document import (
    Topic, Block, Brief, Column, Exhibit, Facts, Section, Table, Text, Tone, grouped,
)
from harness.report.sources import Sources

# Shown first where they were timed. Other workloads fill any rows that are left.
_FEATURED = ("othello8.playout", "othello8.moves", "othello8.perft", "blocks.solve:50-scatter")
_NOT_RUN = "no results"


def brief(sources: Sources, problems: Sequence[str]) -> Brief:
    """`problems` are those that no record tells of, such as a file that could not be read."""
    return Brief(_speed(sources), _checking(sources), _faults(sources.details(), problems))


def _speed(sources: Sources) -> Topic:
    verdicts = (comparisons.section(comparison).verdict for _, comparison in sources.comparisons)
    blocks: list[Block] = [Text(one.words) for one in verdicts if one.tone is Tone.GOOD]
    if sources.runs and benchmarks.workloads(sources.runs[-1]):
        return _latest_speed(sources.runs[-1], blocks)
    return Topic("How fast?", Text("" if blocks else "No benchmark results."), blocks)


def _latest_speed(results: Results, others: Sequence[Block]) -> Topic:
    best = {name: benchmarks.fastest(each) for name, each in benchmarks.workloads(results).items()}
    words = units.counted(len(best), "workload")
    if span := benchmarks.speedup_range(results):
        words += f", at {span} the speed of the naive reference"
    names = list(dict.fromkeys([*(name for name in _FEATURED if name in best), *best]))
    shown = [best[name] for name in names[: len(_FEATURED)]]
    rows = [
        [Text(one.workload), Text(units.amount(one.rate)), benchmarks.unit_cell(one),
         benchmarks.speedup_cell(results, one)]
        for one in shown
    ]
    columns = [Column("workload"), Column("rate", True), Column(""), Column("speed-up", True)]
    threads = units.counted(max(one.threads for one in shown), "thread")
    how = f"Fastest backend{_with(one.backend for one in shown)}, {threads}"
    machine = Text(f"{how}, {results.build.processor}.", Tone.QUIET)
    return Topic("How fast?", Text(f"{words}."), [Table(columns, rows), machine, *others])


def _checking(sources: Sources) -> Topic:
    question = "How well checked?"
    work = {
        "check": _checked(sources.checks),
        "proof": _proved([proof for _, proof in sources.proofs]),
        "fuzzing": _fuzzed(sources.campaigns),
    }
    skipped = "; ".join(_skipped(sources))
    if not any(work.values()) and not skipped:
        return Topic(question, Text("No results of a check, a proof or fuzzing."), [])
    facts = {name: words or _NOT_RUN for name, words in work.items()}
    return Topic(question, Text(""), [Facts({**facts, "skipped": skipped})])


def _checked(checks: Sequence[Check]) -> str:
    rows = [row for check in checks for row in check.rows]
    ran = [row for row in rows if row.cases]
    reached, known = {row.target for row in ran}, {row.target for row in rows}
    targets = units.part_of(len(reached), len(known), "target")
    cases = units.tally(sum(row.cases for row in ran))
    return f"{cases} cases on {targets}{_with(row.backend for row in ran)}" if checks else ""


def _proved(records: Sequence[Proof]) -> str:
    claims = [claim for proof in records for claim in proof.claims]
    backends = _with(claim.backend for claim in claims if claim.status is Status.PROVED)
    return proofs.verdict(records).words.rstrip(".") + backends if records else ""


def _fuzzed(records: Sequence[Campaign]) -> str:
    efforts = [effort for campaign in records for effort in campaign.efforts if effort.total.runs]
    runs = units.tally(sum(effort.total.runs for effort in efforts))
    fuzzers = _with(campaigns.fuzzer_name(effort.fuzzer) for effort in efforts)
    return f"{runs} runs on {campaigns.reach(records)}{fuzzers}" if records else ""


def _with(names: Iterable[str | None]) -> str:
    listed = ", ".join(dict.fromkeys(filter(None, names)))
    return f" ({listed})" if listed else ""


def _skipped(sources: Sources) -> Iterator[str]:
    reasons: dict[str, str] = {}
    for check in sources.checks:
        reasons |= dict.fromkeys(check.skipped_backends, "cannot run on this processor")
        reasons |= {row.name: row.note for row in check.rows if row.status == SKIPPED}
    for results in sources.runs[-1:]:
        reasons |= results.skipped
    for reason, names in grouped(reasons, reasons.__getitem__).items():
        yield ", ".join(names) + _with([reason])


def _faults(sections: Sequence[Section], problems: Sequence[str]) -> Topic:
    found = [_fault(one) for one in sections if one.verdict.tone is Tone.BAD]
    doubts = [_fault(one) for one in sections if one.verdict.tone is Tone.DOUBT]
    if found:
        verdict = Text("Yes: a fault was found.", Tone.BAD)
    elif problems or not all(section.is_whole for section in sections):
        verdict = Text("Yes: the run is incomplete, though no fault was found.", Tone.DOUBT)
    else:
        verdict = Text("No faults were found.", Tone.GOOD)
    return Topic("Anything wrong?", verdict, [*found, *doubts, *map(Text, problems)])


def _fault(section: Section) -> Text:
    titles = [block.title for block in section.blocks if isinstance(block, Exhibit)]
    titles += [t.words for t in section.blocks if isinstance(t, Text) and t.tone is Tone.BAD]
    more = f", and {len(titles) - 1} more" if titles[1:] else ""
    return Text(f"{section.title}: {f'{titles[0]}{more}.' if titles else section.verdict.words}")
