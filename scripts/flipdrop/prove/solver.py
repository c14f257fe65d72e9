"""The one import of z3, which has no type stubs."""

from collections.abc import Iterable
from typing import Any

from flipdrop.program import Trouble

try:
    import z3  # type: ignore[import]
except ImportError as error:
    raise Trouble("z3 is not installed; on Debian: sudo apt-get install python3-z3") from error

__all__ = ["Model", "Term", "find_model", "z3"]

Term = Any
Model = Any

TIME_LIMIT_SECONDS = 300


def find_model(conditions: Iterable[Term]) -> Model | None:
    """Values that meet all the conditions, or None when z3 has shown that there are none."""
    solver = z3.Then("simplify", "bit-blast", "simplify", "sat").solver()
    solver.set("timeout", 1000 * TIME_LIMIT_SECONDS)
    solver.add(*conditions)
    answer = solver.check()
    if answer == z3.unknown:
        raise Trouble(f"z3 gave no answer: {solver.reason_unknown()}")
    return solver.model() if answer == z3.sat else None
