"""Decides one claim, and words the verdict."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from harness import children
from harness.prove.claims.case import Answer, Case, Claim, Example
from harness.prove.claims.unknowns import square_name
from harness.prove.code import Code
from harness.prove.ir import faults
from harness.prove.ir.faults import Fault, Stops, Undefined, Unmodelled
from harness.prove.ir.machine import Hazard, Machine, describe
from harness.prove.ir.program import Program
from harness.prove.logic import circuit, search, words
from harness.prove.logic.circuit import Bit, both, some
from harness.prove.logic.shortcuts import find_with_shortcuts
from harness.prove.real import driver
from harness.prove.real.calls import run_calls
from harness.prove.real.trials import Trials
from harness.records.proofs import Status


class Conclusion(NamedTuple):
    status: Status
    message: str


def conclusion_of(fault: Fault) -> Conclusion:
    status = Status.UNDEFINED if isinstance(fault, Undefined) else Status.UNKNOWN
    return Conclusion(status, str(fault))


def settle(claim: Claim, code: Code, notify: Callable[[str], None] = lambda _: None) -> Conclusion:
    for fault in filter(None, (source.fault for source in code.sources)):
        return conclusion_of(fault)
    program, trials = Program(code.sources), Trials(claim, code.build)
    for start in code.starts:
        circuit.clear()
        faults.junk_inputs.clear()
        machine = Machine(program, start, notify, code.allows_wide_shifts)
        scope, cleared = claim.scope, set[Bit]()
        try:
            for case in claim.cases(machine):
                found = _find_failure(case, cleared)
                if found is not None:
                    return _Failure(claim, code, case).judge(found)
                assert case.has_returned, "a call ended in faults that no input reaches"
                scope += case.coverage
                if finding := trials.try_branches(case):
                    return _only_in_the_build(code, finding)
        except Unmodelled as refusal:
            return Conclusion(Status.UNKNOWN, str(refusal))
    if finding := trials.try_in_bulk():
        return _only_in_the_build(code, finding)
    provisos = [f"not run, since {trials.obstacle}"] * bool(trials.obstacle)
    provisos += ["with wide shifts allowed"] * code.allows_wide_shifts
    return Conclusion(Status.PROVED, "; ".join([f"for {scope}", code.build.description, *provisos]))


def _only_in_the_build(code: Code, finding: str) -> Conclusion:
    heading = f"the source reads as right, but it fails when {code.build.description}"
    return Conclusion(Status.REFUTED, f"{heading}\n{finding}")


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
    case: Case

    def judge(self, found: search.Assignment) -> Conclusion:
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
            return Conclusion(Status.UNKNOWN, f"{fault}{place}")
        lines = [f"{fault}{place}", *self.case.show(example, lane)]
        if isinstance(fault, Stops):
            return self._confirmed(lines, example, None)
        if str(fault).startswith("a shift is by") and not self.code.allows_wide_shifts:
            lines.append("If the code discards that result, --wide-shifts may prove it.")
        return Conclusion(Status.UNDEFINED, "\n".join(lines))

    def _wrong_answer(self, answer: Answer, example: Example) -> Conclusion:
        lines = [f"{answer.name} differs from {self.claim.oracle}"]
        lines += self.case.show(example, answer.lane)
        sides = (self.claim.name, answer.given), (self.claim.oracle, answer.expected)
        for whose, word in () if self.case.draws else sides:
            number = example.number(word, answer.width)
            squares = [square_name(s) for s in range(64) if answer.is_squares and number >> s & 1]
            digits = f"{number:#018x}" if answer.width == 64 else str(number)
            lines.append(" ".join([f"{answer.name} by {whose}: {digits}", *squares]))
        return self._confirmed(lines, example, answer)

    def _confirmed(self, lines: list[str], example: Example, answer: Answer | None) -> Conclusion:
        """A counterexample is an error of ours unless the real build does the same."""
        heading, *details = lines
        try:
            if self.case.draws:
                seen = "finds no fault there"
                if finding := self._finding_of_check(self.case.draws(example)):
                    details, seen = [finding], ""
            else:
                seen = self._surprise(example, answer)
            ending = "Confirmed by running the code."
        except driver.CannotRun as cause:
            seen, ending = "", f"Not run to confirm it: {cause}."
        lines = [heading, f"when {self.code.build.description}", *details]
        if not seen:
            return Conclusion(Status.REFUTED, "\n".join([*lines, ending]))
        doubt = f"this counterexample is not confirmed, since the real build {seen}"
        return Conclusion(Status.UNKNOWN, "\n".join([doubt, *lines]))

    def _finding_of_check(self, draws: list[int] | None) -> str:
        target = self.claim.operation, self.claim.backend
        return "" if draws is None else self.code.build.finding_on(*target, [draws])

    def _surprise(self, example: Example, answer: Answer | None) -> str:
        """What the real build does, unless that is to give this answer, or with none, to stop."""
        reads = answer.sources if answer else []
        try:
            (real,) = run_calls(self.code.build, self.case, [example], reads)
        except children.Hung:
            return "did not end"
        except driver.Ended as ending:
            return str(ending) if answer else ""
        if not answer:
            return "went on"
        modelled = example.numbers([read.word for read in reads], answer.width)
        return "" if real == modelled else "gave " + " ".join(map(hex, real))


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
