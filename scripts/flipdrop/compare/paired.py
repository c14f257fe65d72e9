"""Two programs, timed in interleaved pairs.

A round starts both afresh and gives each open benchmark a few pairs of samples. Pairs
cancel the machine's moods, but all those of a round share its processes' luck with memory
layout. So a round yields one value, and the rule sees only those.
"""

import math
import os
import random
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from flipdrop.compare import selection
from flipdrop.compare.outcome import Findings
from flipdrop.compare.rule import Rule
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Program, Run, Worker
from flipdrop.records.comparisons import Change, Side

SAMPLE_NANOSECONDS = 500_000
# What one side may spend on a benchmark in a round. Slow ones get fewer pairs.
TURN_NANOSECONDS = 5_000_000
MOST_PAIRS = 6


@dataclass
class Contest:
    """What is known so far of one benchmark. Times are for one item, old side first."""

    name: str
    unit: str
    rounds: list[float] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)
    output_digests: set[str] = field(default_factory=set)
    untimed_row: Change | None = None

    def play_round(self, workers: Sequence[Worker], chance: random.Random) -> None:
        if len({worker.prepare(self.name) for worker in workers}) > 1:
            self.untimed_row = selection.other_inputs(self.name, self.unit)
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
            self.untimed_row = selection.other_results(self.name, self.unit)

    def _pair(self, workers: Sequence[Worker], leader: int, repeats: int) -> tuple[Run, Run]:
        runs = {side: workers[side].run(repeats) for side in (leader, 1 - leader)}
        self.output_digests.update(run.output_digest for run in runs.values())
        return runs[0], runs[1]

    def row(self, rule: Rule) -> Change:
        if self.untimed_row:
            return self.untimed_row
        return Change(
            self.name,
            self.unit,
            old_time=statistics.median(old for old, _ in self.times),
            new_time=statistics.median(new for _, new in self.times),
            pairs=len(self.times),
            **rule.judge_rounds(self.rounds)._asdict(),
        )


def compare_programs(old: Program, new: Program, settings: Settings) -> Findings:
    deadline = time.monotonic() + settings.time
    with Worker(old, settings.worker_options()) as one:
        old_build, old_offers, old_skipped = one.greeting()
    with Worker(new, settings.worker_options()) as other:
        new_build, new_offers, new_skipped = other.greeting()
    rows = selection.match_up(old_offers, new_offers, settings.patterns)
    selection.require_matches("--allow", settings.allow, [*old_offers, *new_offers])

    contests = {name: Contest(name, new_offers[name].unit) for name in rows if not rows[name]}
    rule = Rule(settings.threshold, len(contests))
    _play(list(contests.values()), (old, new), settings, rule, deadline)
    changes = [row or contests[name].row(rule) for name, row in rows.items()]
    warnings = [
        f"both sides skip {name}: {reason}."
        for name, reason in new_skipped.items()
        if name in old_skipped and selection.is_chosen(name, settings.patterns)
    ]
    sides = Side(old.label, old_build), Side(new.label, new_build)
    return Findings(*sides, True, changes, warnings)


def _play(
    contests: list[Contest],
    programs: Sequence[Program],
    settings: Settings,
    rule: Rule,
    deadline: float,
) -> None:
    chance = random.Random(settings.seed)
    while contests:
        _show_progress(f"round {len(contests[0].rounds) + 1}: {len(contests)} still unclear")
        with _fresh_workers(programs, settings) as workers:
            for contest in contests:
                # The first round is always whole, so that every result is compared.
                if contest.rounds and time.monotonic() > deadline:
                    break
                contest.play_round(workers, chance)
        contests = [c for c in contests if not c.untimed_row and not rule.settles(c.rounds)]
        if time.monotonic() > deadline:
            break
    _show_progress("")


@contextmanager
def _fresh_workers(programs: Sequence[Program], settings: Settings) -> Iterator[Sequence[Worker]]:
    """Single-threaded workers share a processor, since two may differ in speed or in load."""
    allowed = os.sched_getaffinity(0)
    try:
        if settings.threads == 1:
            os.sched_setaffinity(0, _current_processor() & allowed or {min(allowed)})
        options = settings.worker_options()
        with Worker(programs[0], options) as old, Worker(programs[1], options) as new:
            old.greeting()
            new.greeting()
            yield old, new
    finally:
        os.sched_setaffinity(0, allowed)


def _current_processor() -> set[int]:
    """The scheduler has put this process where there is room."""
    after_name = Path("/proc/self/stat").read_bytes().rpartition(b")")[2]
    return {int(after_name.split()[36])}


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
