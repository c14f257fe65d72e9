"""Two saved results, which were not timed in pairs."""

import math
import statistics
from dataclasses import replace
from pathlib import Path

from flipdrop.compare import selection
from flipdrop.compare.estimates import LEAST_VALUES, Estimate, difference, trimmed_mean
from flipdrop.compare.outcome import Findings
from flipdrop.compare.rule import Judgement, Rule
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Offer
from flipdrop.program import Trouble
from flipdrop.records.benchmarks import CEILING, Benchmark, Results, load_results
from flipdrop.records.comparisons import Change, Side, Verdict
from flipdrop.records.fields import visible

MOST_STRETCHES = 10

UNPAIRED = (
    "these runs are unpaired, so a change in the machine's load between them looks like a "
    "change in the code; compare the two programs for a verdict to rely on."
)


def compare_files(old_path: Path, new_path: Path, settings: Settings) -> Findings:
    old, new = load_results(old_path), load_results(new_path)
    if old.build.processor != new.build.processor:
        raise Trouble(visible(
            f"times from different processors cannot be judged: {old_path} is from "
            f"{old.build.processor}, and {new_path} from {new.build.processor}"
        ))
    before, after = _chosen(old, settings), _chosen(new, settings)
    old_offers, new_offers = _offers(before), _offers(after)
    # A benchmark that was wrong has no figures, but it has not merely gone away.
    wrong = {name: old_offers.get(name, Offer(name, 0, "items")) for name in new.wrong}
    wrong = {name: offer for name, offer in wrong.items() if _is_wanted(name, settings)}
    rows = selection.match_up(old_offers, new_offers | wrong, settings.patterns)
    selection.require_matches("--allow", settings.allow, [*before, *after, *wrong])
    for name in wrong.keys() & rows.keys():
        note = f"the new side is wrong: {new.wrong[name]}"
        rows[name] = Change(name, wrong[name].unit, Verdict.DIFFERENT_RESULTS, note=note)

    rule = Rule(settings.threshold, sum(row is None for row in rows.values()), looks=1)
    changes = [row or _row(before[name], after[name], rule) for name, row in rows.items()]
    sides = Side(str(old_path), old.build), Side(str(new_path), new.build)
    return Findings(*sides, False, changes, [UNPAIRED])


def _is_wanted(name: str, settings: Settings) -> bool:
    backend = name.partition("/")[2].partition("/")[0]
    return backend in settings.backend if settings.backend else backend != CEILING


def _chosen(results: Results, settings: Settings) -> dict[str, Benchmark]:
    return {each.name: each for each in results.benchmarks if _is_wanted(each.name, settings)}


def _offers(benchmarks: dict[str, Benchmark]) -> dict[str, Offer]:
    return {name: Offer(b.workload, b.workload_version, b.unit) for name, b in benchmarks.items()}


def _row(old: Benchmark, new: Benchmark, rule: Rule) -> Change:
    if (old.threads, old.batch) != (new.threads, new.batch):
        note = "the two runs differ in --threads or --batch"
        return Change(new.name, new.unit, Verdict.NOT_COMPARABLE, note=note)
    if old.input_digest != new.input_digest:
        return selection.other_inputs(new.name, new.unit)
    if old.output_digest != new.output_digest:
        return selection.other_results(new.name, new.unit)
    judgement = Judgement(Verdict.INCONCLUSIVE, new.time / old.time)
    if min(len(old.samples), len(new.samples)) >= LEAST_VALUES:
        judgement = rule.judge(difference(_log_time(new), _log_time(old)))
    row = Change(new.name, new.unit, **judgement._asdict())
    return replace(row, old_time=old.time, new_time=new.time)


def _log_time(benchmark: Benchmark) -> Estimate:
    """Neighbouring samples share the machine's mood, so each stretch of them counts once."""
    samples = benchmark.samples
    count = min(MOST_STRETCHES, len(samples))
    edges = [len(samples) * index // count for index in range(count + 1)]
    stretches = [samples[start:end] for start, end in zip(edges, edges[1:])]
    return trimmed_mean([math.log(statistics.median(stretch)) for stretch in stretches])
