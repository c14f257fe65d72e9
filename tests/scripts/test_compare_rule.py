"""The gate's decision rule, on seeded simulated rounds. No clock is read."""

import math

import pytest

from harness.candidate.layouts import offset_in_line
from harness.compare.estimates import Estimate, difference, student_quantile, trimmed_mean
from harness.compare.rule import LAYOUT_ROUNDS, LOOKS, RISK, Rule
from harness.records.comparisons import Verdict


def quiet(chance):
    return chance.gauss(0, 0.01)


def noisy(chance):
    return chance.gauss(0, 0.03)


def unlucky(chance):
    """One process in twenty draws a layout that costs it 30%."""
    return chance.gauss(0, 0.015) + 0.3 * ((chance.random() < 0.05) - (chance.random() < 0.05))


def wild(chance):
    return 0.01 * math.tan(math.pi * (chance.random() - 0.5))


NOISES = [quiet, noisy, unlucky, wild]


def play(rule, ratio, noise, chance, most_rounds=LOOKS[-1]):
    rounds = []
    while len(rounds) < most_rounds and not rule.settles(rounds):
        rounds.append(math.log(ratio) + noise(chance))
    return rule.judge_rounds(rounds), len(rounds)


@pytest.mark.parametrize(
    "risk, freedom, published",
    [(0.025, 1, 12.706), (0.025, 2, 4.303), (0.005, 3, 5.841), (0.001, 4, 7.173),
     (0.0005, 9, 4.781), (0.025, 30, 2.042), (0.0005, 120, 3.373)],
)
def test_student_quantiles_match_the_tables(risk, freedom, published):
    assert student_quantile(risk, freedom) == pytest.approx(published, abs=0.001)


def test_a_trimmed_mean_ignores_its_tails():
    # The winsorized values are 1 1 2 3 4 5 5, whose squares about their mean sum to 18.
    assert trimmed_mean([1000, 1, 2, 3, 4, 5, -50]) == pytest.approx((3, math.sqrt(18 / 20), 3))


def test_a_difference_has_the_freedom_of_its_noisier_side():
    assert difference(Estimate(5, 4, 3), Estimate(2, 0, 50)) == (3, 4, 3)
    assert difference(Estimate(5, 0, 3), Estimate(2, 0, 4)) == (3, 0, 7)


@pytest.mark.parametrize("noise", NOISES)
def test_the_same_code_raises_no_alarm(chance, noise):
    verdicts = {play(Rule(5, 4), 1, noise, chance)[0].verdict for _ in range(400)}
    assert verdicts == {Verdict.UNCHANGED}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("benchmarks", [4, 100])
def test_ten_percent_is_caught_either_way(chance, noise, benchmarks):
    for ratio, verdict in ((1.1, Verdict.SLOWER), (1 / 1.1, Verdict.FASTER)):
        results = [play(Rule(5, benchmarks), ratio, noise, chance, 80)[0] for _ in range(100)]
        assert sum(result.verdict is verdict for result in results) >= 99
        assert sum(result.low <= ratio <= result.high for result in results) >= 98


@pytest.mark.parametrize("noise", [noisy, unlucky])
def test_the_risk_holds_at_the_very_threshold_over_all_looks_and_rows(chance, noise):
    comparisons, benchmarks = 1000, 10
    alarms = sum(
        play(Rule(5, benchmarks), 1.05, noise, chance, 50)[0].verdict is Verdict.SLOWER
        for _ in range(comparisons * benchmarks)
    )
    assert alarms <= RISK * comparisons


def test_clear_cases_stop_early_and_close_ones_go_on(chance):

    def rounds(ratio):
        return sorted(play(Rule(5, 100), ratio, quiet, chance)[1] for _ in range(21))[10]

    assert rounds(1) == rounds(2) == LOOKS[0]
    assert LOOKS[0] < rounds(1.06) < rounds(1.05) == LOOKS[-1]


def test_a_slowdown_within_the_threshold_is_unchanged(chance):
    assert play(Rule(5, 4), 1.03, quiet, chance)[0].verdict is Verdict.UNCHANGED
    assert play(Rule(1, 4), 1.03, quiet, chance)[0].verdict is Verdict.SLOWER


def test_two_rounds_prove_nothing():
    assert Rule(5, 1).judge_rounds([1.0, 1.0]) == (Verdict.INCONCLUSIVE, math.e, None, None)


def test_runs_of_layouts_are_evenly_spaced():
    for size in (2, 8, 64):
        for start in range(0, 128, size):
            offsets = sorted(offset_in_line(start + each) for each in range(size))
            assert offsets == list(range(offsets[0], 64, 64 // size))


@pytest.mark.parametrize("moved", [3, 8, 13, 16, 32, 56])
@pytest.mark.parametrize("ratio, verdict", [(1, Verdict.UNCHANGED), (1.08, Verdict.SLOWER)])
def test_luck_with_layout_neither_fails_nor_hides_a_change(chance, moved, ratio, verdict):
    def cost(offset):
        """Of a loop of 12 bytes, which is 43% slower when it lies across two cache lines."""
        return math.log(1.43) * (offset % 64 > 64 - 12)

    rule = Rule(3, 4, varies_layout=True)
    for _ in range(20):
        start = chance.randrange(64)
        offsets = (start + offset_in_line(layout) for layout in range(LOOKS[-1]))
        luck = (cost(offset + moved) - cost(offset) for offset in offsets)
        judgement, rounds = play(rule, ratio, lambda chance: next(luck) + quiet(chance), chance)
        assert judgement.verdict is verdict and rounds <= LAYOUT_ROUNDS
