"""The section on how rates moved over several runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.records.benchmarks import CEILING, Benchmark, Results
from harness.report import units
from harness.report.benchmarks import rate_cell, rate_point
from harness.report.document import Chart, Column, Gallery, Section, Shape, Table, Text, Tone
from harness.report.document import grouped

_CAUTION = "Separate runs of the same code can differ widely; flipdrop compare can judge a change."
_DIRTY = "A + marks a commit with uncommitted changes."

# A benchmark's measurements, by the number of the run.
_Track = dict[int, Benchmark]


def sections(runs: Sequence[Results]) -> Iterator[Section]:
    """One for each processor that has a history. `runs` are oldest first."""
    for processor, own_runs in grouped(runs, lambda run: run.build.processor).items():
        tracks = _tracks(own_runs)
        if tracks:
            commits = [run.build.commit for run in own_runs]
            span = f"{len(own_runs)} runs, from commit {commits[0]} to {commits[-1]}."
            gallery = Gallery("Throughput by commit", _DIRTY, list(_charts(tracks, commits)))
            blocks = (Text(_CAUTION, Tone.QUIET), _table(tracks), gallery)
            yield Section("History", processor, Text(span), blocks)


def is_superseded(run: Results, later_runs: Sequence[Results]) -> bool:
    """Whether all that it timed was timed again on the same processor."""
    alike = (later for later in later_runs if later.build.processor == run.build.processor)
    retimed = {one.name for later in alike for one in later.benchmarks}
    return all(one.name in retimed for one in run.benchmarks)


def _tracks(runs: Sequence[Results]) -> list[_Track]:
    tracks: dict[str, _Track] = defaultdict(dict)
    for number, run in enumerate(runs):
        for one in run.benchmarks:
            if one.sweep is None and one.backend != CEILING:
                tracks[one.name][number] = one
    comparable = (_like_the_latest(track, runs) for track in tracks.values())
    return [track for track in comparable if len(track) > 1]


def _like_the_latest(track: _Track, runs: Sequence[Results]) -> _Track:
    """Leaves out runs that did other work. Another seed alone is not other work."""
    latest, seed = track[max(track)], runs[max(track)].seed
    return {
        number: one
        for number, one in track.items()
        if _settings(one) == _settings(latest)
        and (one.input_digest == latest.input_digest or runs[number].seed != seed)
    }


def _settings(benchmark: Benchmark) -> tuple[int, int, int]:
    return benchmark.workload_version, benchmark.batch, benchmark.threads


def _table(tracks: Sequence[_Track]) -> Table:
    figures = (Column(title, True) for title in ("runs", "first/s", "latest/s", "change"))
    rows = []
    for track in tracks:
        first, latest = track[min(track)], track[max(track)]
        change = Text(units.change(latest.rate / first.rate))
        rates = (rate_cell(first), rate_cell(latest))
        rows.append([Text(latest.name), Text(str(len(track))), *rates, change])
    return Table([Column("benchmark"), *figures], rows)


def _charts(tracks: Sequence[_Track], commits: Sequence[str]) -> Iterator[Chart]:
    by_workload: dict[tuple[str, str], dict[str, _Track]] = defaultdict(dict)
    for track in tracks:
        latest = track[max(track)]
        by_workload[latest.workload, latest.unit][latest.backend] = track
    labels = [commit[:7] + "+" * commit.endswith("-dirty") for commit in commits]
    for (workload, unit), backends in by_workload.items():
        series = {
            backend: [rate_point(number, one) for number, one in track.items()]
            for backend, track in backends.items()
        }
        yield Chart(Shape.HISTORY, workload, f"{unit} a second", series, labels)
