"""How a campaign's time is shared out."""

import random

import pytest

from harness.fuzz import schedule

FUZZERS = ["afl", "libfuzzer"]
TARGETS = ["othello8.flips", "othello8.playout", "blocks.solve", "pair.step", "read.pgn"]


def test_time_goes_where_it_is_needed():
    shares = schedule.by_need(TARGETS, FUZZERS, 600)
    flips, playout, _, pair, reader = (shares[target, "libfuzzer"] for target in TARGETS)
    assert playout > flips == pair > 3 * reader
    assert sum(shares.values()) == pytest.approx(600)


@pytest.mark.parametrize("jobs", [1, 2, 3, 7, 64])
def test_every_job_is_busy_for_the_whole_time(jobs):
    lanes = schedule.lay_out(schedule.by_need(TARGETS, FUZZERS, 60 * jobs), jobs)
    assert [lane.seconds for lane in lanes] == pytest.approx([60] * jobs, abs=1.5)


@pytest.mark.parametrize("seed", range(40))
def test_every_share_gets_a_turn_and_late_turns_do_not_add_up(seed):
    chance = random.Random(seed)
    targets = chance.sample(TARGETS, chance.randint(1, len(TARGETS)))
    seconds, jobs = chance.choice([0.01, 1, 30, 3000]), chance.choice([1, 2, 5, 40])
    served = set()
    for lane in schedule.lay_out(schedule.by_need(targets, FUZZERS, seconds * jobs), jobs):
        planned, spent, turns = lane.seconds, 0, 0
        while lane.shares:
            share = lane.shares[0]
            served.add((share.target, share.fuzzer))
            taken = share.next_turn + chance.uniform(0, 0.2)
            lane.end_turn(taken, is_cut_short=False)
            spent, turns = spent + taken, turns + 1
        assert planned - 0.5 <= spent <= planned + (0.7 if seconds >= 30 else 0.2 * turns + 0.5)
    assert served == {(target, fuzzer) for target in targets for fuzzer in FUZZERS}


def test_a_turn_that_is_cut_short_goes_on_with_the_rest_of_its_time():
    (lane,) = schedule.lay_out({("a", "libfuzzer"): 10, ("b", "libfuzzer"): 10}, 1)
    lane.end_turn(4, is_cut_short=True)
    assert [(share.target, share.seconds) for share in lane.shares] == [("a", 6), ("b", 10)]
