"""Two saved results, which were not timed in pairs."""

import math
import statistics
from dataclasses import replace
from pathlib import Path

from harness.compare import selection
from harness.compare.estimates import LEAST_VALUES, Estimate, difference, trimmed_mean
from harness.compare.outcome import Findings
from harness.compare.rule import Judgement, Rule
from harness.compare.selection import AUTO, Catalogue, Match, Offer, backend_of
from harness.compare.settings import GateOptions
from harness.program import Trouble, is_declared
from harness.records.benchmarks import CEILING, Benchmark, Results, load_results
from harness.records.comparisons import Change, Side, Verdict
from harness.records.fields import visible

MOST_STRETCHES = 10

UNPAIRED = (
    "these runs are unpaired, so a change in the machine's load between them looks like a "
    "change in the code; compare the two programs for a verdict to rely on."
)


def compare_files(old_path: Path, new_path: Path, settings: GateOptions) -> Findings:
    old, new = load_results(old_path), load_results(new_path)
    for results in (old, new):
        if results.was_stopped:
            raise Trouble(visible(f"{results.path}: its run was stopped, so it is not complete"))
    if old.build.processor != new.build.processor:
        raise Trouble(visible(
            f"times from different processors cannot be judged: {old_path} is from "
            f"{old.build.processor}, and {new_path} from {new.build.processor}"
        ))
    pairs = selection.reshuffled(_offers(old), _offers(new))
    before, after = _catalogue(old, pairs, settings), _catalogue(new, pairs, settings)
    # A benchmark that was wrong has no figures, but it has not merely gone away.
    wrong = {
        name: before.offers.get(name, Offer(name, 0, "items"))
        for name in new.wrong
        if _is_wanted(name, settings) or AUTO in settings.backend
    }
    rows = selection.match_up(before, after._replace(offers={**after.offers, **wrong}), settings)
    threshold = settings.threshold_for(varies_layout=False)
    rule = Rule(threshold, sum(isinstance(row, Match) for row in rows), looks=1)
    changes = [
        row if isinstance(row, Change) else _judged(row, old, new, rule)
        for row in rows
        if row.name not in wrong
    ]
    for name, offer in wrong.items():
        if selection.is_chosen(name, settings.patterns):
            note = f"the new side is wrong: {new.wrong[name]}"
            changes.append(Change(name, offer.unit, Verdict.DIFFERENT_RESULTS, note=note))
    sides = Side(str(old_path), old.build), Side(str(new_path), new.build)
    return Findings(*sides, False, changes, [UNPAIRED])


def _offers(results: Results) -> dict[str, Offer]:
    return {b.name: Offer(b.workload, b.workload_version, b.unit) for b in results.benchmarks}


def _named(results: Results, name: str) -> Benchmark:
    return next(benchmark for benchmark in results.benchmarks if benchmark.name == name)


def _is_wanted(name: str, settings: GateOptions) -> bool:
    backend = backend_of(name)
    return backend in settings.backend if settings.backend else backend != CEILING


def _catalogue(results: Results, reshuffled_pairs: list[str], settings: GateOptions) -> Catalogue:
    offers = _offers(results)
    best = {}
    if not settings.backend or AUTO in settings.backend:
        for workload, names in selection.rivals(offers).items():
            # `bench` lists a candidate first, and then the backends from best to worst.
            backends = [name for name in names if not backend_of(name).startswith("candidate")]
            if workload in reshuffled_pairs:
                best[workload] = min(names, key=lambda name: _named(results, name).time)
            elif backends and not is_declared(workload):
                best[workload] = backends[0]
    wanted = (name for name in offers if _is_wanted(name, settings) or name in best.values())
    return Catalogue({name: offers[name] for name in wanted}, results.skipped, best)


def _judged(match: Match, old_results: Results, new_results: Results, rule: Rule) -> Change:
    old, new = _named(old_results, match.old), _named(new_results, match.new)
    if (old.threads, old.batch) != (new.threads, new.batch):
        return match.other_inputs("the two runs differ in --threads or --batch")
    if old.input_digest != new.input_digest:
        if old_results.seed != new_results.seed:
            return match.other_inputs("the two runs differ in --seed")
        return match.other_inputs()
    if old.output_digest != new.output_digest:
        return match.other_results()
    judgement = Judgement(Verdict.INCONCLUSIVE, new.time / old.time)
    if min(len(old.samples), len(new.samples)) >= LEAST_VALUES:
        judgement = rule.judge(difference(_log_time(new), _log_time(old)))
    row = Change(match.name, match.unit, **judgement._asdict())
    return replace(row, old_time=old.time, new_time=new.time, note=match.note)


def _log_time(benchmark: Benchmark) -> Estimate:
    """Neighbouring samples share the machine's load, so each stretch of them counts once."""
    samples = benchmark.samples
    count = min(MOST_STRETCHES, len(samples))
    edges = [len(samples) * index // count for index in range(count + 1)]
    stretches = [samples[start:end] for start, end in zip(edges, edges[1:])]
    return trimmed_mean([math.log(statistics.median(stretch)) for stretch in stretches])
