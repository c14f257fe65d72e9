"""The section on one run of the benchmarks."""

import statistics
from collections import defaultdict
from collections.abc import Iterator

from harness.program import is_declared
from harness.records.benchmarks import CEILING, REFERENCE, Benchmark, Results
from harness.report import units
from harness.report.document import (
    NOTHING, Block, Chart, Column, Facts, Gallery, Point, Section, Shape, Table, Text, Tone,
    by_family,
)

_AXES = {"threads": "threads", "batch": "batch length", "side": "board size"}
_LEGEND = "Medians; ± is half the interquartile range. The speed-up is the fastest backend's."
_CEILING_LEGEND = "The ceiling is the speed of merely reading the input."


def section(results: Results) -> Section:
    blocks: list[Block] = [_facts(results)]
    if _operations(results):
        blocks.append(_table(results))
    blocks += [_pair_table(results, name, ranked) for name, ranked in _pairs(results).items()]
    if workloads(results):
        blocks.append(Text(_LEGEND, Tone.QUIET))
    ceiling = _CEILING_LEGEND if CEILING in _backends(results) else ""
    if ceiling:
        blocks.append(Text(ceiling, Tone.QUIET))
    blocks += [Text(f"Wrong: {name}: {why}", Tone.BAD) for name, why in results.wrong.items()]
    blocks += _skipped(results)
    caption = f"Medians on a logarithmic axis; whiskers span the interquartile range. {ceiling}"
    blocks.append(Gallery("Throughput", caption, list(_rate_charts(results))))
    caption = "The reference is the rules written plainly, with cell arrays and loops."
    blocks.append(Gallery("Speed-up over the reference", caption, list(_speedup_charts(results))))
    for axis, sweeps in _sweeps(results).items():
        blocks.append(Gallery(f"Scaling with {axis}", "", list(_sweep_charts(axis, sweeps))))
        blocks.append(_sweep_table(axis, sweeps))
    verdict = _verdict(results)
    return Section("Benchmarks", str(results.path), verdict, blocks, is_whole=results.is_whole)


def workloads(results: Results) -> dict[str, dict[str, Benchmark]]:
    """By workload and then backend, sweeps aside."""
    grouped: dict[str, dict[str, Benchmark]] = defaultdict(dict)
    for benchmark in results.benchmarks:
        if benchmark.sweep is None:
            grouped[benchmark.workload][benchmark.backend] = benchmark
    return grouped


def _operations(results: Results) -> dict[str, dict[str, Benchmark]]:
    """The workloads that the backends share. Each pair has functions of its own."""
    return {name: each for name, each in workloads(results).items() if not is_declared(name)}


def _pairs(results: Results) -> dict[str, list[Benchmark]]:
    """Each pair's functions, fastest first."""
    return {
        name: sorted(functions.values(), key=lambda one: one.time)
        for name, functions in workloads(results).items()
        if is_declared(name)
    }


def fastest(backends: dict[str, Benchmark]) -> Benchmark:
    return max(backends.values(), key=lambda one: (one.backend != CEILING, one.rate))


def rate_cell(benchmark: Benchmark | None) -> Text:
    if benchmark is None:
        return NOTHING
    tone = Tone.QUIET if benchmark.backend in (REFERENCE, CEILING) else Tone.PLAIN
    return Text(f"{units.amount(benchmark.rate)} {f'±{benchmark.spread:.0%}':>4}", tone)


def unit_cell(benchmark: Benchmark) -> Text:
    return Text(f"{benchmark.unit}/s", Tone.QUIET)


def speedup_cell(results: Results, benchmark: Benchmark) -> Text:
    speedup = results.speedup(benchmark)
    return Text(units.times(speedup)) if speedup else NOTHING


def speedup_range(results: Results) -> str:
    """Over the workloads, each on its fastest backend. Empty if the reference was not timed."""
    speedups = (results.speedup(fastest(backends)) for backends in workloads(results).values())
    known = sorted(filter(None, speedups))
    return " to ".join(dict.fromkeys(map(units.times, known[:1] + known[-1:])))


def rate_point(at: float, benchmark: Benchmark) -> Point:
    quick, slow = benchmark.quartiles
    return Point(at, benchmark.rate, (1e9 / slow, 1e9 / quick))


def headline_chart(results: Results) -> Chart | None:
    """The speed-ups of the backend that is most often the fastest, or else those of the pairs."""
    measure = f"times as fast, on {results.build.processor}"
    winners = [fastest(backends) for backends in _operations(results).values()]
    if not any(map(results.speedup, winners)):
        functions = {one.name: one for ranked in _pairs(results).values() for one in ranked}
        return _ranking_chart(results, "Speed-up over the naive function", measure, functions)
    backend = statistics.mode(one.backend for one in winners if results.speedup(one))
    own = (one for one in results.benchmarks if one.backend == backend)
    speedups = {one.workload: speedup for one in own if (speedup := results.speedup(one))}
    series = {backend: [Point(row, speedup) for row, speedup in enumerate(speedups.values())]}
    return Chart(Shape.RATIOS, "Speed-up over the reference", measure, series, list(speedups))


def _ranking_chart(
    results: Results, title: str, measure: str, functions: dict[str, Benchmark]
) -> Chart | None:
    speedups = {name: ratio for name, one in functions.items() if (ratio := results.speedup(one))}
    series = {"fast function": [Point(row, ratio) for row, ratio in enumerate(speedups.values())]}
    return Chart(Shape.RATIOS, title, measure, series, list(speedups)) if speedups else None


def _verdict(results: Results) -> Text:
    if results.wrong:
        wrong = units.counted(len(results.wrong), "benchmark")
        return Text(f"{wrong} gave wrong answers.", Tone.BAD)
    if not results.benchmarks:
        return Text("Nothing was timed.", Tone.DOUBT)
    words = units.counted(len(results.benchmarks), "benchmark")
    if results.was_stopped:
        return Text(f"Incomplete: the run was stopped after {words}.", Tone.DOUBT)
    if span := speedup_range(results):
        best = "backend" if _operations(results) else "function"
        words += f"; the fastest {best} runs at {span} the reference's speed"
    return Text(f"{words}.")


def _facts(results: Results) -> Facts:
    threads = {one.threads for one in results.benchmarks if one.sweep is None}
    return Facts({
        "processor": results.build.processor,
        "compiler": results.build.compiler,
        "flags": results.build.flags,
        "commit": results.build.commit,
        "run": f"{results.date:%Y-%m-%d %H:%M} UTC, seed {results.seed}, "
        + units.counted(max(threads, default=1), "thread"),
    })


def _backends(results: Results) -> list[str]:
    names = dict.fromkeys(name for backends in _operations(results).values() for name in backends)
    return sorted(names, key=lambda name: (name == CEILING, name == REFERENCE))


def _table(results: Results) -> Table:
    names = _backends(results)
    columns = [Column("workload"), Column("speed-up", True), Column("unit")]
    rows = []
    for workload, backends in _operations(results).items():
        best = fastest(backends)
        rates = (rate_cell(backends.get(name)) for name in names)
        rows.append([Text(workload), speedup_cell(results, best), unit_cell(best), *rates])
    return Table([*columns, *(Column(name, True) for name in names)], rows)


def _pair_table(results: Results, pair: str, ranked: list[Benchmark]) -> Table:
    titles = ("rank", f"{ranked[0].unit}/s", "ns each", "extra time", "speed-up")
    rows = []
    for rank, one in enumerate(ranked, 1):
        extra = Text(units.change(one.time / ranked[0].time)) if rank > 1 else NOTHING
        figures = rate_cell(one), Text(units.rounded(one.time)), extra, speedup_cell(results, one)
        rows.append([Text(one.backend), Text(str(rank)), *figures])
    return Table([Column(pair), *(Column(title, True) for title in titles)], rows)


def _skipped(results: Results) -> Iterator[Text]:
    by_reason = defaultdict(list)
    for name, reason in results.skipped.items():
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        yield Text(f"Skipped ({reason}): {', '.join(names)}", Tone.QUIET)


def _rate_charts(results: Results) -> Iterator[Chart]:
    grouped = _operations(results)
    for family, members in by_family(grouped).items():
        series = defaultdict(list)
        for row, workload in enumerate(members):
            for backend, benchmark in grouped[workload].items():
                series[backend].append(rate_point(row, benchmark))
        labels = [f"{label} ({fastest(grouped[name]).unit})" for name, label in members.items()]
        yield Chart(Shape.RATES, family, "items a second", series, labels)


def _speedup_charts(results: Results) -> Iterator[Chart]:
    grouped = _operations(results)
    compared = [name for name in grouped if any(map(results.speedup, grouped[name].values()))]
    for family, members in by_family(compared).items():
        series = defaultdict(list)
        for row, workload in enumerate(members):
            for backend, benchmark in grouped[workload].items():
                if speedup := results.speedup(benchmark):
                    series[backend].append(Point(row, speedup))
        yield Chart(Shape.RATIOS, family, "times as fast", series, list(members.values()))
    for pair, ranked in _pairs(results).items():
        functions = {one.backend: one for one in ranked}
        if chart := _ranking_chart(results, pair, "times as fast", functions):
            yield chart


# By workload, then backend, then the value on the axis.
_Sweeps = dict[str, dict[str, dict[int, Benchmark]]]


def _sweeps(results: Results) -> dict[str, _Sweeps]:
    axes: dict[str, _Sweeps] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for one in results.benchmarks:
        if one.sweep:
            axis = _AXES.get(one.sweep.axis, one.sweep.axis)
            axes[axis][one.workload][one.backend][one.sweep.value] = one
    return axes


def _sweep_table(axis: str, sweeps: _Sweeps) -> Table:
    """Only each workload's fastest backend; the charts and the CSV have them all."""
    lines = {}
    for workload, backends in sweeps.items():
        every_point = (one for points in backends.values() for one in points.values())
        best = max(every_point, key=lambda one: one.rate).backend
        lines[f"{workload}/{best}"] = backends[best]
    values = sorted({value for points in lines.values() for value in points})
    columns = [Column(f"rate by {axis}"), *(Column(str(value), True) for value in values)]
    rows = []
    for name, points in lines.items():
        rates = (units.amount(points[value].rate) if value in points else "-" for value in values)
        rows.append([Text(name), *map(Text, rates)])
    return Table(columns, rows)


def _sweep_charts(axis: str, sweeps: _Sweeps) -> Iterator[Chart]:
    for workload, backends in sweeps.items():
        series = {
            backend: [rate_point(value, points[value]) for value in sorted(points)]
            for backend, points in backends.items()
        }
        unit = next(one.unit for points in backends.values() for one in points.values())
        yield Chart(Shape.SWEEP, workload, f"{unit} a second", series, along=axis)
