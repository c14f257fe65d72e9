"""The section on a comparison, which `compare` and `regress` print too.

Pass `[section(comparison)]` to `terminal.render` or `markdown.render`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from harness.records.comparisons import Change, Comparison, Side, Verdict
from harness.report import units
from harness.report.document import (
    Block, Chart, Column, Exhibit, Facts, Gallery, Point, Section, Shape, Table, Text, Tone,
    by_family,
)

_TONES = {
    Verdict.DIFFERENT_RESULTS: Tone.BAD,
    Verdict.SLOWER: Tone.BAD,
    Verdict.INCONCLUSIVE: Tone.DOUBT,
    Verdict.CORRECTED: Tone.GOOD,
    Verdict.FASTER: Tone.GOOD,
    Verdict.NOT_COMPARABLE: Tone.DOUBT,
    Verdict.ONLY_OLD: Tone.DOUBT,
}
_ONE_LAYOUT = "cannot be varied in code that is already built, so moved code may seem to be slower"


def section(comparison: Comparison, source: str = "") -> Section:
    changes = comparison.benchmarks
    caption = "Each dot has its confidence interval, and the shaded band is the threshold."
    blocks: list[Block] = [
        _facts(comparison),
        *(Text(f"Warning: {warning}", Tone.DOUBT) for warning in comparison.warnings),
        *(Exhibit(c.name, c.report, None, Facts({})) for c in comparison.checks if c.report),
        *([_table(changes)] if changes else []),
        *_notes(changes),
        Gallery("Change in time", caption, _charts(changes, comparison.threshold)),
    ]
    verdict = _verdict(comparison)
    return Section("Comparison", source, verdict, blocks, is_whole=comparison.is_whole)


def describe_change(change: Change) -> str:
    """A row as one line."""
    figure = f"{units.change(change.ratio)} in time" if change.ratio else ""
    interval = f" ({_interval(change)})" if change.low and change.high else ""
    return "; ".join(filter(None, [_words(change), figure + interval, change.note]))


def _notes(changes: Sequence[Change]) -> list[Text]:
    """A note that many rows share is given once."""
    names = defaultdict(list)
    for change in changes:
        names[change.note].append(change.name)
    return [Text(f"{', '.join(rows)}: {note}") for note, rows in names.items() if note]


def _words(change: Change) -> str:
    excused = change.allowed and (change.is_worse or change.is_unjudged)
    words = change.verdict.value.replace("only-", "only in ").replace("-", " ")
    return f"{words} (allowed)" if excused else words


def _tone(change: Change) -> Tone:
    if change.allowed and change.is_worse:
        return Tone.DOUBT
    return _TONES.get(change.verdict, Tone.QUIET)


def _verdict(comparison: Comparison) -> Text:
    gravest_first = sorted(comparison.benchmarks, key=lambda row: list(Verdict).index(row.verdict))
    counts = Counter(map(_words, gravest_first))
    tally = ", ".join(f"{count} {words}" for words, count in counts.items()) or "no benchmarks"
    messages = [check.message for check in sorted(comparison.checks, key=lambda each: each.passed)]
    done = " ".join([*_differences(comparison), _extent(comparison), *messages])
    if comparison.checks and not comparison.benchmarks:
        said = " ".join(messages)
        if comparison.is_void:
            return Text(f"Incomplete: {said} Nothing was timed.", Tone.DOUBT)
        return Text(f"Failed: {said} Nothing was timed.", Tone.BAD)
    if comparison.is_void:
        return Text(f"Nothing was compared: {tally}. {done}", Tone.DOUBT)
    if comparison.found_fault:
        return Text(f"Failed: {tally}. {done}", Tone.BAD)
    if not comparison.is_whole:
        return Text(f"Incomplete: {tally}. {done}", Tone.DOUBT)
    if gaps := sum(change.is_unjudged and not change.allowed for change in gravest_first):
        gap = f"{units.counted(gaps, 'benchmark')} NOT JUDGED, because of --no-strict."
        return Text(f"Passed: {tally}. {gap} {done}", Tone.DOUBT)
    return Text(f"Passed: {tally}. {done}", Tone.GOOD)


def _differences(comparison: Comparison) -> list[str]:
    """What may explain a verdict as well as the code does."""
    old, new = comparison.old.build, comparison.new.build
    facts = {"compilers": (old.compiler, new.compiler), "flags": (old.flags, new.flags)}
    return [
        f"The {name} differ: old {before or 'none'}; new {after or 'none'}."
        for name, (before, after) in facts.items()
        if before != after
    ]


def _extent(comparison: Comparison) -> str:
    changes = comparison.benchmarks
    compared = sum(change.was_compared for change in changes)
    pairs = sum(change.pairs for change in changes)
    samples = f", in {units.counted(pairs, 'pair')} of samples" if pairs else ""
    return f"Compared {compared} of {units.counted(len(changes), 'benchmark')}{samples}."


def _facts(comparison: Comparison) -> Facts:
    old, new = comparison.old, comparison.new
    method = "interleaved pairs" if comparison.paired else "separate runs"
    layouts = "a new layout each round" if comparison.varies_layout else _ONE_LAYOUT
    limits = f"threshold {comparison.threshold:g}%, confidence {comparison.confidence * 100:.6g}%"
    same_flags = old.build.flags == new.build.flags
    return Facts({
        "old": _describe(old),
        "new": _describe(new),
        "flags": old.build.flags if same_flags and comparison.checks else "",
        "old flags": "" if same_flags else old.build.flags,
        "new flags": "" if same_flags else new.build.flags,
        "processor": "; ".join(dict.fromkeys(side.build.processor for side in (old, new))),
        "method": f"{method}, {limits}" if comparison.benchmarks else "",
        "layout": layouts if comparison.benchmarks else "",
    })


def _describe(side: Side) -> str:
    facts = filter(None, (f"commit {side.build.commit}", side.build.compiler))
    return f"{side.label} ({', '.join(facts)})"


def _table(changes: Sequence[Change]) -> Table:
    figures = (Column(title, True) for title in ("old/s", "new/s", "time", "interval"))
    return Table([Column("benchmark"), *figures, Column("verdict")], list(map(_row, changes)))


def _row(change: Change) -> list[Text]:
    times = (change.old_time, change.new_time)
    return [
        Text(change.name),
        *(Text(units.amount(1e9 / time) if time else "-") for time in times),
        Text(units.change(change.ratio) if change.ratio else "-"),
        Text(_interval(change), Tone.QUIET),
        Text(_words(change), _tone(change)),
    ]


def _interval(change: Change) -> str:
    low, high = change.low, change.high
    return f"{units.change(low)} to {units.change(high)}" if low and high else "-"


def _charts(changes: Sequence[Change], threshold: float) -> list[Chart]:
    measured = {change.name: change for change in changes if change.ratio}
    charts = []
    for family, labels in by_family(measured).items():
        series = defaultdict(list)
        for row, name in enumerate(labels):
            change = measured[name]
            low, ratio, high = (_percent(r) for r in (change.low, change.ratio, change.high))
            interval = (low, high) if change.low and change.high else None
            series[change.verdict.value].append(Point(row, ratio, interval))
        rows = list(labels.values())
        charts.append(Chart(Shape.CHANGES, family, "change in time", series, rows, band=threshold))
    return charts


def _percent(ratio: float | None) -> float:
    return 100 * ((ratio or 1) - 1)
