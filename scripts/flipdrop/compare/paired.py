"""Two programs, timed in interleaved pairs.

A round starts both afresh and gives each open benchmark a few pairs of samples. Pairs
cancel changes in the machine's load, but all those of a round share its processes' luck with
memory layout. So a round yields one value, and the rule sees only those.
"""

import math
import random
import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from flipdrop.compare import selection
from flipdrop.compare.arena import Arena
from flipdrop.compare.outcome import Findings
from flipdrop.compare.rule import Rule
from flipdrop.compare.selection import AUTO, Catalogue, Match
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Greeting, Program, Run, Worker
from flipdrop.program import Trouble
from flipdrop.records.comparisons import Change, Side
from flipdrop.records.fields import visible

SAMPLE_NANOSECONDS = 500_000
# What one side may spend on a benchmark in a round. Slow ones get fewer pairs.
TURN_NANOSECONDS = 5_000_000
MOST_PAIRS = 6
RANKING_SAMPLES = 5


@dataclass
class Contest:
    """What is known so far of one row. Times are for one item, old side first."""

    match: Match
    rounds: list[float] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)
    output_digests: set[str] = field(default_factory=set)
    untimed_row: Change | None = None

    def play_round(self, workers: Sequence[Worker], chance: random.Random) -> None:
        if workers[0].prepare(self.match.old) != workers[1].prepare(self.match.new):
            self.untimed_row = self.match.other_inputs()
            return
        first = chance.randrange(2)
        warm_up = statistics.fmean(run.time for run in self._pair(workers, 1 - first, 1))
        repeats = math.ceil(SAMPLE_NANOSECONDS / warm_up)
        pairs = min(MOST_PAIRS, 2 * math.ceil(TURN_NANOSECONDS / (warm_up * repeats) / 2))

        # Each side leads equally often, so that going second is no advantage.
        leaders = [0, 1] * (pairs // 2)
        chance.shuffle(leaders)
        runs = [self._pair(workers, leader, repeats) for leader in leaders]
        times = [(old.time / old.items, new.time / new.items) for old, new in runs]
        self.times += times
        self.rounds.append(statistics.median(math.log(new / old) for old, new in times))
        if len(self.output_digests) > 1:
            self.untimed_row = self.match.other_results()

    def _pair(self, workers: Sequence[Worker], leader: int, repeats: int) -> tuple[Run, Run]:
        runs = {side: workers[side].run(repeats) for side in (leader, 1 - leader)}
        self.output_digests.update(run.output_digest for run in runs.values())
        return runs[0], runs[1]

    def is_open(self, rule: Rule, deadline: float) -> bool:
        if self.untimed_row or rule.settles(self.rounds):
            return False
        return time.monotonic() < deadline or rule.needs_more(self.rounds)

    def row(self, rule: Rule) -> Change:
        return self.untimed_row or Change(
            self.match.name,
            self.match.unit,
            old_time=statistics.median(old for old, _ in self.times),
            new_time=statistics.median(new for _, new in self.times),
            pairs=len(self.times),
            note=self.match.note,
            **rule.judge_rounds(self.rounds)._asdict(),
        )


def compare_programs(old: Program, new: Program, settings: Settings) -> Findings:
    deadline = time.monotonic() + settings.time
    arena = Arena((old, new))
    greetings = before, after = arena.with_workers(settings, lambda _, greetings: greetings)
    old_best, new_best = _best_benchmarks(arena, greetings, settings)
    rows = selection.match_up(
        Catalogue(before.offers, before.skipped, old_best),
        Catalogue(after.offers, after.skipped, new_best),
        settings,
    )

    contests = {row: Contest(row) for row in rows if isinstance(row, Match)}
    rule = Rule(settings.threshold, len(contests))
    chance = random.Random(settings.seed)

    def play_round(workers: Sequence[Worker], now: Sequence[Greeting]) -> None:
        for program, first, latest in zip(arena.programs, greetings, now):
            if first != latest:
                raise Trouble(f"{visible(program.label)} was replaced while it was being timed")
        for contest in contests.values():
            if contest.is_open(rule, deadline):
                contest.play_round(workers, chance)

    while unclear := [each for each in contests.values() if each.is_open(rule, deadline)]:
        _show_progress(f"round {len(unclear[0].rounds) + 1}: {len(unclear)} still unclear")
        arena.with_workers(settings, play_round)
    _show_progress("")

    changes = [contests[row].row(rule) if isinstance(row, Match) else row for row in rows]
    skips = [
        f"both sides skip {name}: {reason}."
        for name, reason in after.skipped.items()
        if name in before.skipped and selection.is_chosen(name, settings.patterns)
    ]
    sides = Side(old.label, before.build), Side(new.label, after.build)
    return Findings(*sides, True, changes, [*arena.warnings, *skips])


def _best_benchmarks(
    arena: Arena, greetings: Sequence[Greeting], settings: Settings
) -> list[dict[str, str]]:
    """For each side and by workload, what its users get."""
    if settings.backend and AUTO not in settings.backend:
        return [{}, {}]
    # Asked, and not read off the order of the backends, since the choice itself may be broken.
    chosen = arena.with_workers(replace(settings, backend=[AUTO]), lambda _, greetings: greetings)
    bests = [
        {
            workload: names[0]
            for workload, names in selection.rivals(auto.offers).items()
            if names[0] in whole.offers and not selection.is_pair(workload)
        }
        for auto, whole in zip(chosen, greetings)
    ]
    offers = (greeting.offers for greeting in greetings)
    reshuffled = selection.reshuffled(*offers, all_are_users=bool(arena.programs[0].bystanders))

    def rank(workers: Sequence[Worker], _: object) -> None:
        for best, worker, greeting in zip(bests, workers, greetings):
            rivals = selection.rivals(greeting.offers)
            for workload in reshuffled:
                best[workload] = min(rivals[workload], key=lambda name: _least_time(worker, name))

    if reshuffled:
        arena.with_workers(settings, rank)
    return bests


def _least_time(worker: Worker, name: str) -> float:
    worker.prepare(name)
    repeats = math.ceil(SAMPLE_NANOSECONDS / worker.run(1).time)
    runs = (worker.run(repeats) for _ in range(RANKING_SAMPLES))
    return min(run.time / run.items for run in runs)


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
