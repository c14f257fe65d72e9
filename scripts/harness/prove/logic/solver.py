"""The one use of z3, which is slow to load and has no type stubs."""

import importlib.util
from collections.abc import Sequence

from harness.program import Trouble
from harness.prove.logic import circuit
from harness.prove.logic.circuit import Bit


class TooHard(Exception):
    pass


def require_z3() -> None:
    if importlib.util.find_spec("z3") is None:
        advice = "on Debian: sudo apt-get install python3-z3; after pip install, add z3-solver"
        raise Trouble(f"z3 is not installed; {advice}")


def solve(goals: Sequence[Bit], most_conflicts: int) -> set[int] | None:
    """The inputs to set so that some goal is set, or None when z3 has shown that none will do."""
    import z3  # type: ignore[import]

    nodes = circuit.cone(goals)
    solver = z3.SolverFor("QF_FD")
    solver.set("max_conflicts", most_conflicts)
    solver.from_string(circuit.as_clauses(goals, nodes))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise TooHard
    model, context = solver.model(), z3.main_ctx().ref()

    def is_set(number: int) -> bool:
        name = z3.Z3_mk_int_symbol(context, number)
        variable = z3.BoolRef(z3.Z3_mk_const(context, name, z3.BoolSort().ast))
        return bool(z3.is_true(model.eval(variable)))

    return {node for i, node in enumerate(nodes, 1) if circuit.is_input(node) and is_set(i)}
