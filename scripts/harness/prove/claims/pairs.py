"""The pairs of <flipdrop/pair.h>: for all draws, a fast function shows what a naive one does."""

from collections.abc import Iterator, Sequence

from harness.prove.claims.case import Answer, Buffer, Case
from harness.prove.claims.draws import Draws, each_plan
from harness.prove.claims.views import View, differences
from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.machine import Machine
from harness.prove.lines import ValueType, Pair
from harness.prove.logic import search
from harness.prove.logic.circuit import FALSE, TRUE, both


def agreement(pair: Pair, names: Sequence[str], machine: Machine) -> Iterator[Case]:
    """`names` are those of the naive and the fast function. A rejected case is assumed away, so
    it must be seen that some case is left, and shows something."""
    is_accepted = is_shown = False
    for draws, input in each_plan(machine, lambda draws: _draw(pair, draws)):
        case, accepted = draws.case, draws.accepted
        if case.has_returned and accepted != FALSE:
            case.path.guard = (accepted,) * (accepted != TRUE)
            naive, fast = (
                _run_side(pair, case, input, function, name)
                for function, name in zip((pair.naive, pair.fast), names)
            )
            for name, bits in differences(naive, fast) if case.has_returned else ():
                given = tuple(both(bit, accepted) for bit in bits)
                case.answers.append(Answer(name, given, 0, (), width=len(given)))
            is_accepted = is_accepted or search.find([accepted]) is not None
            is_shown = is_shown or search.find([both(accepted, naive.shows_any)]) is not None
        yield case
    if not is_accepted:
        raise Unmodelled("every case is rejected, so there is nothing to prove")
    if not is_shown:
        raise Unmodelled("nothing is shown, so there is nothing to prove")


def _draw(pair: Pair, draws: Draws) -> Buffer:
    case = draws.case
    input = _new(case, "the input", pair.input)
    if not pair.input.construct:
        case.path.fill(input.address, 0, pair.input.size)
    case.call(pair.draw, draws.source, input)
    if pair.is_plain and case.has_returned:
        as_words = Buffer(input.address, 64, [])
        draws.replace_values([case.read(as_words, i).word for i in range(pair.input.size // 8)])
    return input


def _run_side(pair: Pair, case: Case, input: Buffer, function: str, name: str) -> View:
    copy, output = _new(case, "the input", pair.input), _new(case, "the output", pair.output)
    if pair.input.assign:
        case.call(pair.input.assign, copy, input)
    elif case.has_returned:
        case.path.copy(copy.address, input.address, pair.input.size)
    case.call(function, copy, output, 1)
    view = View(case, name)
    case.call(pair.show, view.buffer, output)
    return view


def _new(case: Case, name: str, layout: ValueType) -> Buffer:
    buffer = case.output(name, layout.size, 8, layout.alignment)
    if layout.construct:
        case.call(layout.construct, buffer)
    return buffer
