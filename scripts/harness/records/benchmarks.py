"""Results, as `flipdrop bench --json` writes them. docs/reference.md has the format."""

import statistics
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from harness.records.fields import BadFile, Field, Positive, PositiveCount, read_json

FORMAT = "flipdrop-bench"
VERSION = 1

REFERENCE = "reference"
CEILING = "ceiling"
STOPPED = "the run was stopped before it"  # as the reason for a skip


@dataclass(frozen=True)
class Provenance:
    """What was timed, and on what. Each field has the name of its key."""

    version: str
    commit: str
    processor: str
    compiler: str
    flags: str


@dataclass(frozen=True)
class Sweep:
    axis: str
    value: PositiveCount


@dataclass(frozen=True)
class Benchmark:
    name: str
    workload: str
    workload_version: int
    backend: str
    unit: str
    threads: int
    batch: int
    input_digest: str
    output_digest: str
    samples: list[Positive]  # nanoseconds for one item
    bytes_per_second: float | None
    sweep: Sweep | None

    @property
    def time(self) -> float:
        return statistics.median(self.samples)

    @property
    def rate(self) -> float:
        return 1e9 / self.time

    @property
    def quartiles(self) -> tuple[float, float]:
        """The lower and upper quartiles of the time."""
        if len(self.samples) == 1:
            return self.time, self.time
        lower, _, upper = statistics.quantiles(self.samples, method="inclusive")
        return lower, upper

    @property
    def spread(self) -> float:
        lower, upper = self.quartiles
        return (upper - lower) / 2 / self.time


@dataclass(frozen=True)
class Results:
    path: Path
    date: datetime
    build: Provenance
    seed: str
    benchmarks: list[Benchmark]
    skipped: dict[str, str]  # the reason, by name
    wrong: dict[str, str]

    @property
    def was_stopped(self) -> bool:
        return STOPPED in self.skipped.values()

    @property
    def is_whole(self) -> bool:
        return bool(self.benchmarks) and not self.was_stopped

    def speedup(self, benchmark: Benchmark) -> float | None:
        """Over the reference, if that was timed on the same work."""
        if benchmark.sweep is None and benchmark.backend not in (REFERENCE, CEILING):
            for other in self.benchmarks:
                if other.name == f"{benchmark.workload}/{REFERENCE}":
                    return other.time / benchmark.time
        return None


def load_results(path: Path) -> Results:
    return parse_results(read_json(path))


def parse_results(record: Field) -> Results:
    record.require_format(FORMAT, "format_version", VERSION)
    context = record["context"]
    benchmarks = [_benchmark(row) for row in record["benchmarks"].items()]
    if len({benchmark.name for benchmark in benchmarks}) < len(benchmarks):
        raise BadFile(record.path, "damaged: two benchmarks have the same name")
    return Results(
        path=record.path,
        date=_date(context["date"]),
        build=context.read(Provenance),
        seed=context["seed"].text(),
        benchmarks=benchmarks,
        skipped=_reasons(record["skipped"]),
        wrong=_reasons(record["wrong"]),
    )


def _date(field: Field) -> datetime:
    try:
        return datetime.fromisoformat(field.text()).astimezone(timezone.utc)
    except (ValueError, OverflowError) as error:
        raise field.is_not("a date") from error


def _benchmark(row: Field) -> Benchmark:
    if not row["samples"].items():
        raise row["samples"].is_not("a list of times")
    return row.read(Benchmark)


def _reasons(field: Field) -> dict[str, str]:
    return {row["name"].text(): row["reason"].text() for row in field.optional(Field.items) or []}
