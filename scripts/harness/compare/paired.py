"""Two programs, timed in interleaved pairs.

A round starts both afresh, in a new layout if they can be moved, and gives each open benchmark
some pairs of samples. Pairs cancel changes in the machine's load, but all those of a round share
its luck with layout. So a round yields one value, and the rule sees only those.
"""

import itertools
import math
import random
import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.compare import selection
from harness.compare.arena import Arena
from harness.compare.outcome import Findings
from harness.compare.rule import Rule
from harness.compare.selection import AUTO, Catalogue, Match
from harness.compare.settings import GateOptions
from harness.compare.worker import Answers, Greeting, Contender, Sample, BenchWorker
from harness.program import Trouble, is_declared
from harness.records.comparisons import Change, Side, Verdict
from harness.records.fields import visible

# The closer together the two samples of a pair are, the better they cancel the machine's load.
SAMPLE_NANOSECONDS = 250_000
# What one side may spend on a round, and the limits of one benchmark's share.
ROUND_NANOSECONDS = 80_000_000
SHORTEST_TURN, LONGEST_TURN = 5_000_000, 40_000_000
MOST_PAIRS = 128
# How far a round's median may be from the ratio of its totals, as a logarithm.
MEDIAN_LEEWAY = 0.15
RANKING_SAMPLES = 5


@dataclass
class Contest:
    """What is known so far of one row. Times are for one item, old side first."""

    match: Match
    rounds: list[float] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)
    untimed_row: Change | None = None

    def play_round(
        self, workers: Sequence[BenchWorker], turn: float, chance: random.Random, has_expect: bool
    ) -> None:
        if workers[0].prepare(self.match.old) != workers[1].prepare(self.match.new):
            self.untimed_row = self.match.other_inputs()
            return
        # The first pair warms up, and tells how many repeats and pairs there is time for.
        leaders, repeats = [chance.randrange(2)], 1
        times: list[tuple[float, float]] = []
        while leaders:
            old, new = _run_pair(workers, leaders.pop(), repeats)
            if not _agree(old.answers, new.answers):
                self.untimed_row = self._explain(workers, new, has_expect)
                return
            if not times:
                leaders, repeats = _plan((old.cost + new.cost) / 2, turn, chance)
            times.append((old.time / old.items, new.time / new.items))
        self.times += times[1:]
        self.rounds.append(_value_of_round(times[1:]))

    def _explain(self, workers: Sequence[BenchWorker], new: Sample, has_expect: bool) -> Change:
        """The old side's reference is the judge, since the change cannot have touched it."""
        if not has_expect:
            return self.match.other_results()
        if not _agree(workers[0].expect(), new.answers):
            return self.match.other_results("the new side's differ from the old reference's")
        note = "the old side differs from its own reference, and the new side agrees with that"
        return Change(self.match.name, self.match.unit, Verdict.CORRECTED, note=note)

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


def _run_pair(workers: Sequence[BenchWorker], leader: int, repeats: int) -> tuple[Sample, Sample]:
    runs = {side: workers[side].run(repeats) for side in (leader, 1 - leader)}
    return runs[0], runs[1]


def _agree(old: Answers, new: Answers) -> bool:
    """A value that only the new side shows is left out."""
    return old.items() <= new.items()


def _value_of_round(times: Sequence[tuple[float, float]]) -> float:
    """The median ignores interruptions. It would also ignore a cost that comes seldom, such as
    clearing a table, so it is kept near the totals."""
    median = statistics.median(math.log(new / old) for old, new in times)
    total = math.log(sum(new for _, new in times) / sum(old for old, _ in times))
    return min(max(median, total - MEDIAN_LEEWAY), total + MEDIAN_LEEWAY)


def _plan(cost: float, turn: float, chance: random.Random) -> tuple[list[int], int]:
    """The side that leads in each pair, and the repeats in a sample."""
    repeats = math.ceil(SAMPLE_NANOSECONDS / cost)
    pairs = min(MOST_PAIRS, 2 * math.ceil(turn / (cost * repeats) / 2))
    # Each side leads equally often, so that going second is no advantage.
    return chance.sample([0, 1] * (pairs // 2), pairs), repeats


def compare_programs(old: Contender, new: Contender, settings: GateOptions) -> Findings:
    deadline = time.monotonic() + settings.time
    arena = Arena((old, new))
    arena.lay_out(0)
    greetings = before, after = arena.with_workers(settings, lambda _, greetings: greetings)
    old_best, new_best = _best_benchmarks(arena, greetings, settings)
    rows = selection.match_up(
        Catalogue(before.offers, before.skipped, old_best),
        Catalogue(after.offers, after.skipped, new_best, new.variants),
        settings,
    )
    if old.failed_to_inline != new.failed_to_inline:
        cause = "link-time optimisation failed on one side only"
        rows = [row.other_inputs(cause) if isinstance(row, Match) else row for row in rows]

    contests = {row: Contest(row) for row in rows if isinstance(row, Match)}
    varies_layout = old.is_all_movable and new.is_all_movable
    threshold = settings.threshold_for(varies_layout=varies_layout)
    rule = Rule(threshold, len(contests), varies_layout=bool(old.lay_out or new.lay_out))
    chance = random.Random(settings.seed)

    def play_round(workers: Sequence[BenchWorker], now: Sequence[Greeting]) -> None:
        for program, first, latest in zip(arena.programs, greetings, now):
            if first != latest:
                raise Trouble(f"{visible(program.label)} was replaced while it was being timed")
        unclear = [contest for contest in contests.values() if contest.is_open(rule, deadline)]
        for contest in unclear:
            turn = min(max(ROUND_NANOSECONDS / len(unclear), SHORTEST_TURN), LONGEST_TURN)
            contest.play_round(workers, turn, chance, before.has_expect)

    for layout in itertools.count(1):
        arena.with_workers(settings, play_round)
        if not (unclear := sum(each.is_open(rule, deadline) for each in contests.values())):
            break
        _show_progress(f"round {layout + 1}: {unclear} still unclear")
        arena.lay_out(layout)
    _show_progress("")

    changes = [contests[row].row(rule) if isinstance(row, Match) else row for row in rows]
    skips = [
        f"both sides skip {name}: {reason}."
        for name, reason in after.skipped.items()
        if name in before.skipped and selection.is_chosen(name, settings.patterns)
    ]
    sides = Side(old.label, before.build), Side(new.label, after.build)
    return Findings(*sides, True, changes, [*arena.warnings, *skips], [], varies_layout)


def _best_benchmarks(
    arena: Arena, greetings: Sequence[Greeting], settings: GateOptions
) -> list[dict[str, str]]:
    """For each side and by workload, what its users get."""
    if settings.backend and AUTO not in settings.backend:
        return [{}, {}]
    # Asked, and not read off the order of the backends, since the choice itself may be broken.
    chosen = arena.with_workers(replace(settings, backend=[AUTO]), lambda _, greetings: greetings)
    # The user's functions come in the user's order, so only their times tell the best.
    bests = [
        {
            workload: names[0]
            for workload, names in selection.rivals(auto.offers).items()
            if names[0] in whole.offers and not is_declared(workload)
        }
        for auto, whole in zip(chosen, greetings)
    ]
    offers = (greeting.offers for greeting in greetings)
    reshuffled = selection.reshuffled(*offers, all_are_users=bool(arena.programs[0].bystanders))

    def rank(workers: Sequence[BenchWorker], _: object) -> None:
        for best, worker, greeting in zip(bests, workers, greetings):
            rivals = selection.rivals(greeting.offers)
            for workload in reshuffled:
                best[workload] = min(rivals[workload], key=lambda name: _least_time(worker, name))

    if reshuffled:
        arena.with_workers(settings, rank)
    return bests


def _least_time(worker: BenchWorker, name: str) -> float:
    worker.prepare(name)
    repeats = math.ceil(SAMPLE_NANOSECONDS / worker.run(1).cost)
    runs = (worker.run(repeats) for _ in range(RANKING_SAMPLES))
    return min(run.time / run.items for run in runs)


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
