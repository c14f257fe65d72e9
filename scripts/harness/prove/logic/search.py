"""Finds inputs that set a bit of the circuit, or shows that there are none.

The cheap ways come first. Random trials find most faults. A bit that depends on few inputs,
as a flipped disc does once the move is known, is tried on all their values. Decision
diagrams and z3 get the rest.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from harness.program import Trouble
from harness.prove.logic import circuit, diagrams, solver
from harness.prove.logic.circuit import FALSE, TRUE, Bit, cone, simulate, value_of

# The nodes of the inputs that are set. All others are clear.
Assignment = set[int]

TABLE_INPUTS = 14  # a truth table of this many is 2 KiB
_MOST_EXHAUSTED_INPUTS = 18
_MOST_SELECTORS = 8
_BUDGETS = [(300_000, 20_000), (6_000_000, 2**32 - 1)]  # steps for a diagram, conflicts for z3
_SMALL_BUDGET = 20_000, 1000
_STEPS_FOR_A_GOAL = 1000
_TRIALS = 4096
_ALL_TRIALS = (1 << _TRIALS) - 1


def find(goals: Sequence[Bit], selectors: Collection[Bit] = ()) -> Assignment | None:
    """Inputs that set some goal. `selectors` are inputs, such as a square's number, after whose
    choice a goal falls apart into a small problem. They only affect the speed."""
    goals = _open(goals)
    found = sample(goals)
    if found is not None:
        return found
    for chosen, group in _by_selectors(goals, selectors).items():
        found = _split(group, chosen)
        if found is not None:
            return found
    return None


def sample(goals: Sequence[Bit]) -> Assignment | None:
    """A random trial that sets some goal. None shows nothing."""
    for goal, hits in zip(goals, signatures(goals)):
        if hits:
            return _trial(circuit.inputs_among(cone([goal])), circuit.samples, hits)
    return None


def few_trials(goals: Sequence[Bit]) -> list[Assignment]:
    """Random trials that between them set each goal that any trial sets."""
    rounds: list[int] = []  # for each trial to be chosen, those that would do
    for hits in filter(None, signatures(goals)):
        place = next((i for i, others in enumerate(rounds) if others & hits), len(rounds))
        rounds[place : place + 1] = [hits & [*rounds, hits][place]]
    inputs = circuit.inputs_among(cone(goals))
    return [_trial(inputs, circuit.samples, hits) for hits in rounds]


def find_cheaply(goals: Sequence[Bit]) -> Assignment | None:
    """For goals that no random trial sets. It soon gives up, so None shows nothing."""
    if not (goals := _open(goals)):
        return None
    with suppress(diagrams.TooLarge):
        return diagrams.solve(goals, _SMALL_BUDGET[0])
    with suppress(solver.TooHard):
        return solver.solve(goals, _SMALL_BUDGET[1])
    return None


def sample_around(goals: Sequence[Bit], hint: Assignment) -> Assignment | None:
    """Like sample, but it stays close to the hint. Each word in which the hint sets any bit takes
    the hint's value in half of the trials, and is random in the others."""
    nodes = cone(goals)
    inputs = circuit.inputs_among(nodes)
    hinted = {circuit.word_of_input(node) for node in hint}
    values = {}
    for node, signature in zip(inputs, signatures([2 * node for node in inputs])):
        word = circuit.word_of_input(node)
        kept = random.Random(f"kept {word}").getrandbits(_TRIALS) if word in hinted else 0
        values[node] = signature | kept if node in hint else signature & ~kept
    simulate(nodes, values, _ALL_TRIALS)
    hits = next(filter(None, (value_of(goal, values, _ALL_TRIALS) for goal in goals)), 0)
    return _trial(inputs, values, hits) if hits else None


def is_seen_set(bit: Bit) -> bool:
    return signatures([bit])[0] != 0


def is_plainly_clear(bit: Bit) -> bool:
    """Whether the bit depends on few inputs, and no value of theirs sets it."""
    tables = truth_tables([bit])
    return tables is not None and tables[0] == [0]


def evaluate(
    bits: Sequence[Bit], assignment: Assignment, values: dict[int, int] | None = None
) -> list[int]:
    """`values` keeps those of the nodes, for a later call with the same assignment."""
    values = {} if values is None else values
    nodes = cone(bits, values)
    values.update((node, int(node in assignment)) for node in circuit.inputs_among(nodes))
    simulate(nodes, values, 1)
    return [value_of(bit, values, 1) for bit in bits]


def are_set_near(bits: Sequence[Bit], assignment: Assignment) -> list[bool]:
    """For each bit, whether the assignment sets it, as it is or with one input changed."""
    nodes = cone(bits)
    inputs = circuit.inputs_among(nodes)
    ones = (2 << len(inputs)) - 1
    values = {node: ones * (node in assignment) ^ 1 << i for i, node in enumerate(inputs)}
    simulate(nodes, values, ones)
    return [value_of(bit, values, ones) != 0 for bit in bits]


def shrink(goal: Bit, assignment: Assignment) -> Assignment:
    """Clears inputs until clearing any one more would clear the goal."""
    nodes = cone([goal])
    inputs = circuit.inputs_among(nodes)
    kept = assignment.intersection(inputs)

    def hits_without(lacking: dict[int, int]) -> int:
        """Takes, for some of the kept inputs, the trials in which they are cleared."""
        ones = (1 << len(lacking)) - 1
        values = {node: ones & ~lacking.get(node, 0) if node in kept else 0 for node in inputs}
        simulate(nodes, values, ones)
        return value_of(goal, values, ones)

    while True:
        order = sorted(kept, reverse=True)
        hits = hits_without({node: 1 << i for i, node in enumerate(order)})
        spare = [node for i, node in enumerate(order) if hits >> i & 1]
        if not spare:
            return kept
        # Each can go alone. Trial i shows whether the first i + 1 can go together.
        hits = hits_without({node: -1 << i for i, node in enumerate(spare)})
        kept.difference_update(spare[: hits.bit_length()])


def truth_tables(bits: Sequence[Bit]) -> tuple[list[int], int] | None:
    """The bits' values for all values of their inputs, and a table of ones; or None if the
    inputs are too many."""
    nodes = cone(bits)
    inputs = circuit.inputs_among(nodes)
    if len(inputs) > TABLE_INPUTS:
        return None
    values, ones = dict(zip(inputs, _columns(len(inputs)))), (1 << (1 << len(inputs))) - 1
    simulate(nodes, values, ones)
    return [value_of(bit, values, ones) for bit in bits], ones


def _open(goals: Sequence[Bit]) -> list[Bit]:
    return [goal for goal in dict.fromkeys(goals) if goal != FALSE]


def _by_selectors(
    goals: Sequence[Bit], selectors: Collection[Bit]
) -> dict[tuple[int, ...], list[Bit]]:
    if not selectors:
        return {(): list(goals)}
    nodes = cone(goals)
    masks = circuit.supports(nodes)
    present = [node for node in circuit.inputs_among(nodes) if 2 * node in selectors]
    groups = defaultdict(list)
    for goal in goals:
        chosen = tuple(node for node in present if masks[goal >> 1] & masks[node])
        groups[chosen if len(chosen) <= _MOST_SELECTORS else ()].append(goal)
    return groups


def _split(goals: Sequence[Bit], selectors: Sequence[int]) -> Assignment | None:
    goals = _open(goals)
    if not goals or not selectors:
        return _decide(goals)
    *others, selector = selectors
    nodes = cone(goals, {selector})
    halves = [circuit.substitute(goals, {selector: value}, nodes) for value in (FALSE, TRUE)]
    for value, half in enumerate(halves[: 1 if halves[0] == halves[1] else 2]):
        found = _split(half, others)
        if found is not None:
            return found | {selector} if value else found
    return None


def _decide(goals: Sequence[Bit]) -> Assignment | None:
    masks = circuit.supports(cone(goals))
    narrow: dict[int, list[Bit]] = {}  # by the inputs that they depend on
    wide = []
    for goal in sorted(goals, key=lambda goal: -masks[goal >> 1].bit_count()):
        mask = masks[goal >> 1]
        if mask.bit_count() > _MOST_EXHAUSTED_INPUTS:
            wide.append(goal)
        else:
            covering = next((other for other in narrow if not mask & ~other), mask)
            narrow.setdefault(covering, []).append(goal)
    for group in narrow.values():
        found = _exhaust(group)
        if found is not None:
            return found
    return _solve(wide) if wide else None


def _solve(goals: Sequence[Bit]) -> Assignment | None:
    """Each method is hopeless at what the other finds easy, so they take turns."""
    for steps, conflicts in _BUDGETS:
        with suppress(diagrams.TooLarge):
            return diagrams.solve(goals, steps + _STEPS_FOR_A_GOAL * len(goals))
        with suppress(solver.TooHard):
            return solver.solve(goals, conflicts)
    raise Trouble("z3 gave no answer")


def _exhaust(goals: Sequence[Bit]) -> Assignment | None:
    nodes = cone(goals)
    inputs = circuit.inputs_among(nodes)
    for values, ones in _all_values(inputs):
        simulate(nodes, values, ones)
        for goal in goals:
            if hits := value_of(goal, values, ones):
                return _trial(inputs, values, hits)
    return None


def _all_values(inputs: Sequence[int]) -> Iterator[tuple[dict[int, int], int]]:
    inner, outer = inputs[:TABLE_INPUTS], inputs[TABLE_INPUTS:]
    ones = (1 << (1 << len(inner))) - 1
    for number in range(1 << len(outer)):
        fixed = {node: ones * (number >> i & 1) for i, node in enumerate(outer)}
        yield dict(zip(inner, _columns(len(inner)))) | fixed, ones


@cache
def _columns(count: int) -> list[int]:
    """The inputs' columns in a truth table: bit t of column i is bit i of t."""
    if count == 0:
        return []
    half = 1 << count - 1
    return [column | column << half for column in _columns(count - 1)] + [(1 << half) - 1 << half]


def _trial(inputs: Sequence[int], values: dict[int, int], hits: int) -> Assignment:
    trial = _lowest(hits)
    return {node for node in inputs if values[node] >> trial & 1}


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def signatures(bits: Sequence[Bit]) -> list[int]:
    """Each bit's values in the random trials."""
    nodes = cone(bits, circuit.samples)
    for node in circuit.inputs_among(nodes):
        circuit.samples[node] = _random_input(node)
    simulate(nodes, circuit.samples, _ALL_TRIALS)
    return [value_of(bit, circuit.samples, _ALL_TRIALS) for bit in bits]


def _random_input(node: int) -> int:
    """In each trial a whole word is even, sparse or dense, or now and then all 0 or all 1:
    even bits alone would seldom make a long run of discs."""
    skewed, dense, usual = _habits(circuit.word_of_input(node)[0])
    of_bit = random.Random(2 * node)
    even, second, third = (of_bit.getrandbits(_TRIALS) for _ in range(3))
    return even & ~skewed | skewed & (even & second & third & usual ^ dense)


@lru_cache(maxsize=16)
def _habits(word: int) -> tuple[int, int, int]:
    """The trials in which a word is not even, is dense, and is not all 0 or all 1."""
    generator = random.Random(2 * word + 1)
    skewed, dense, *rare = (generator.getrandbits(_TRIALS) for _ in range(5))
    return skewed, dense, ~(rare[0] & rare[1] & rare[2])
