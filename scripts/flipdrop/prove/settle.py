"""Decides one claim, and words the verdict."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flipdrop import children
from flipdrop.prove import native
from flipdrop.prove.claims.case import Answer, Case, Claim, Example
from flipdrop.prove.claims.unknowns import square_name
from flipdrop.prove.code import Code
from flipdrop.prove.ir import faults
from flipdrop.prove.ir.faults import Fault, Stops, Unmodelled
from flipdrop.prove.ir.machine import Hazard, Machine, describe
from flipdrop.prove.ir.program import Program
from flipdrop.prove.logic import circuit, search, words
from flipdrop.prove.logic.circuit import Bit, both, some
from flipdrop.prove.logic.shortcuts import find_with_shortcuts
from flipdrop.records.proofs import Status


class Outcome(NamedTuple):
    status: Status
    message: str


def settle(claim: Claim, code: Code, notify: Callable[[str], None] = lambda _: None) -> Outcome:
    circuit.clear()
    faults.junk_inputs.clear()
    program = Program(code.texts)
    scope, cleared = claim.scope, set[Bit]()
    try:
        for case in claim.cases(Machine(program, code.start, notify, code.allows_wide_shifts)):
            found = _find_failure(case, cleared)
            if found is not None:
                return _Failure(claim, code, program, case).judge(found)
            assert case.has_returned, "a call ended in faults that no input reaches"
            scope += case.coverage
    except Unmodelled as refusal:
        return Outcome(Status.UNKNOWN, str(refusal))
    proviso = ", with wide shifts allowed" * code.allows_wide_shifts
    return Outcome(Status.PROVED, f"for {scope}{proviso}")


def _differences(answer: Answer) -> list[Bit]:
    given, expected = (words.bits(word, answer.width) for word in (answer.given, answer.expected))
    return [*map(circuit.differ, given, expected)]


def _find_failure(case: Case, cleared: set[Bit]) -> search.Assignment | None:
    """`cleared` holds the goals of earlier cases, which no input sets."""
    hazards = [hazard.condition for hazard in case.hazards]
    differences = [bit for answer in case.answers for bit in _differences(answer)]
    goals = [goal for goal in hazards + differences if goal not in cleared]
    cleared.update(goals)
    found = search.sample(goals)
    if found is not None:
        return found
    if case.shortcuts:
        return find_with_shortcuts(goals, case.shortcuts)
    return search.find(goals, case.selectors)


class _Failure(NamedTuple):
    claim: Claim
    code: Code
    program: Program
    case: Case

    def judge(self, found: search.Assignment) -> Outcome:
        """The first thing to go wrong is the verdict: what comes after it means nothing."""
        events: list[Hazard | Answer] = [*self.case.hazards, *self.case.answers]
        conditions = [
            event.condition if isinstance(event, Hazard) else some(_differences(event))
            for event in events
        ]
        first = search.evaluate(conditions, found).index(1)
        event, earlier = events[first], conditions[: min(first, len(self.case.hazards))]
        goal = both(conditions[first], some(earlier) ^ 1)
        found = search.shrink(goal, found)
        example = Example(found)

        watched = [goal] if isinstance(event, Hazard) else [goal, *words.bits(event.given, 64)]
        junk = _junk_that_matters(watched, found)
        if isinstance(event, Answer) and not junk:
            return self._wrong_answer(event, example)
        if isinstance(event, Answer):
            fault, place, lane = junk, "", event.lane
        else:
            fault, place, lane = junk or event.fault, f", in {describe(event.stack)}", None
        if isinstance(fault, Unmodelled):
            return Outcome(Status.UNKNOWN, f"{fault}{place}")
        lines = [f"{fault}{place}", *self.case.show(example, lane)]
        if isinstance(fault, Stops):
            return self._confirmed(lines, example, None)
        return Outcome(Status.UNDEFINED, "\n".join(lines))

    def _wrong_answer(self, answer: Answer, example: Example) -> Outcome:
        lines = [f"{answer.name} differs from {self.claim.oracle}"]
        lines += self.case.show(example, answer.lane)
        for whose, word in (self.claim.name, answer.given), (self.claim.oracle, answer.expected):
            number = example.number(word, answer.width)
            squares = [square_name(s) for s in range(64) if answer.is_squares and number >> s & 1]
            digits = f"{number:#018x}" if answer.width == 64 else str(number)
            lines.append(" ".join([f"{answer.name} by {whose}: {digits}", *squares]))
        return self._confirmed(lines, example, answer)

    def _confirmed(self, lines: list[str], example: Example, answer: Answer | None) -> Outcome:
        """A counterexample is an error of ours unless the compiled code does the same."""
        reads = answer.sources if answer else []
        modelled = example.numbers([read.word for read in reads], answer.width if answer else 64)
        try:
            real = native.run_case(self.code, self.program, self.case, example, reads)
            agrees, seen = bool(answer) and real == modelled, "gave " + " ".join(map(hex, real))
        except (native.CannotRun, children.Hung) as cause:
            return Outcome(Status.REFUTED, "\n".join([*lines, f"Not run to confirm it: {cause}."]))
        except native.Ended as ending:
            agrees, seen = answer is None, str(ending)
        except native.HitUndefined as place:
            agrees, seen = False, f"met undefined behaviour at {place}"
        if agrees:
            return Outcome(Status.REFUTED, "\n".join([*lines, "Confirmed by running the code."]))
        doubt = f"this counterexample is not confirmed, since the compiled code {seen.strip()}"
        return Outcome(Status.UNKNOWN, "\n".join([doubt, *lines]))


def _junk_that_matters(bits: Sequence[Bit], found: search.Assignment) -> Fault | None:
    """If other junk would change any of the bits, all else being equal, what that means."""
    inputs = circuit.inputs_among(circuit.cone(bits))
    fixed = {node: int(node in found) for node in inputs if node not in faults.junk_inputs}
    rest = circuit.substitute(bits, fixed)
    changes = [bit ^ value for bit, value in zip(rest, search.evaluate(bits, found))]
    if search.find(changes) is None:
        return None
    causes = [faults.junk_inputs[node] for node in circuit.inputs_among(circuit.cone(changes))]
    return next((cause for cause in causes if isinstance(cause, Unmodelled)), causes[0])
