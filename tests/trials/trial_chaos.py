"""`make trial-chaos`. tests/chaos.py has the rules."""

import chaos
import pytest


@pytest.fixture(scope="module")
def arena(flipdrop, build, tmp_path_factory):
    return chaos.Arena(flipdrop, build, tmp_path_factory.mktemp("chaos"))


@pytest.mark.parametrize("trial", chaos.trials(200), ids=str)
def test_trial(arena, trial):
    arena.hold(trial)
