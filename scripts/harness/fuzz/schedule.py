"""Shares a campaign's time among its targets by need, and lays it out over the jobs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch

from harness.fuzz.fuzzers import RUNS
from harness.program import is_declared

# The first match gives a target's weight. A reader makes tens of thousands of runs a second.
# A run that plays games, searches or solves boards costs a hundred times one of `flips`.
_NEEDS = (
    (1, ("read.*", "library.*")),
    (8, ("*.step", "*.replay", "*.playout", "*.rollout_*", "*.plies", "*.perft", "*.solve")),
    (4, ("*",)),
)
_LONGEST_TURN = 300
_WORTH_HALVING = 20  # seconds; a second turn lets each fuzzer build on the other's finds

# Seconds of one job, by target and fuzzer.
Shares = dict[tuple[str, str], float]


@dataclass
class Share:
    """The time that one job has yet to give one fuzzer on one target."""

    target: str
    fuzzer: str
    seconds: float
    has_begun: bool = False
    mishaps: int = 0  # since its last good turn
    skips_corpus: bool = False  # since its last turn timed out while loading it

    @property
    def least(self) -> float:
        return RUNS[self.fuzzer].SHORTEST_SECONDS

    @property
    def next_turn(self) -> float:
        turns = 2 if self.seconds >= _WORTH_HALVING and not self.has_begun else 1
        return max(self.least, min(self.seconds / turns, _LONGEST_TURN))


class Lane:
    """One job's shares, which take turns. The first is the one that runs."""

    def __init__(self, shares: list[Share]) -> None:
        self.shares = shares
        self.seconds = sum(share.seconds for share in shares)

    def end_turn(self, seconds: float, *, is_cut_short: bool) -> None:
        share = self.shares.pop(0)
        share.seconds -= seconds
        share.has_begun = True
        self.seconds -= seconds
        if is_cut_short:
            share.seconds = max(share.seconds, share.least)
            self.shares.insert(0, share)
        elif share.seconds > share.least / 2:
            self.shares.append(share)
        self._refit()

    def drop_first(self) -> Share:
        dropped = self.shares.pop(0)
        self._refit()
        return dropped

    def _refit(self) -> None:
        """Turns end a little early or late, and the others make up for it."""
        _fit(self.shares, [max(0, one.seconds - one.least) for one in self.shares], self.seconds)


def by_need(targets: Sequence[str], fuzzers: Sequence[str], seconds: float) -> Shares:
    shares = [Share(target, fuzzer, 0) for fuzzer in fuzzers for target in targets]
    _fit(shares, [_need(share.target) for share in shares], seconds)
    return totals(shares)


def totals(shares: Iterable[Share]) -> Shares:
    seconds: Shares = defaultdict(float)
    for share in shares:
        seconds[share.target, share.fuzzer] += share.seconds
    return seconds


def lay_out(shares: Shares, jobs: int) -> list[Lane]:
    """Sets the shares end to end, and cuts that line into equal lanes. Each gets a turn."""
    waiting = [Share(target, fuzzer, seconds) for (target, fuzzer), seconds in shares.items()]
    for share in waiting:
        share.seconds = max(share.seconds, share.least)
    lanes = []
    for left in range(jobs, 0, -1):
        room, lane = sum(share.seconds for share in waiting) / left, list[Share]()
        while waiting and (not lane or room >= waiting[0].least / 2 or left == 1):
            first = waiting[0]
            part = max(room, first.least)
            if first.seconds - part >= first.least:
                lane.append(Share(first.target, first.fuzzer, part))
                first.seconds -= part
            else:
                lane.append(waiting.pop(0))
            room -= lane[-1].seconds
        lanes.append(Lane(lane))
    return lanes


def _need(target: str) -> int:
    operation = "declared" if is_declared(target) else target  # a user chose the rest
    return next(need for need, globs in _NEEDS if any(fnmatch(operation, glob) for glob in globs))


def _fit(shares: Sequence[Share], weights: Sequence[float], seconds: float) -> None:
    """Gives each share its least, and divides the rest of `seconds` by weight."""
    spare = max(0, seconds - sum(share.least for share in shares))
    total = sum(weights)
    for share, weight in zip(shares, weights):
        share.seconds = share.least + spare * (weight / total if total else 1 / len(shares))
