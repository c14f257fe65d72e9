"""A few of the trials of `make trial-chaos`: each command and each blow, twice."""

import chaos
import pytest

SCENARIOS = ("check", "libfuzzer", "bench", "compare", "perft-shard")


@pytest.fixture(scope="module")
def arena(flipdrop, build, tmp_path_factory):
    return chaos.Arena(flipdrop, build, tmp_path_factory.mktemp("chaos"))


@pytest.mark.parametrize("trial", chaos.trials(10, SCENARIOS), ids=str)
def test_trial(arena, trial):
    arena.hold(trial)
