"""Binary decision diagrams. They settle at once much that a SAT solver takes hours over, such as
two ways of counting bits, but may grow without bound, so they are given a budget."""

from collections.abc import Sequence

from harness.prove.logic import circuit
from harness.prove.logic.circuit import FALSE, TRUE, Bit

# As with bits, 2 * node, plus 1 if it is inverted. Equal functions have equal numbers.
Diagram = int

_NARROW_WORD = 16  # bits: such a word is likely to be an index, which is best decided first


class TooLarge(Exception):
    pass


def solve(goals: Sequence[Bit], budget: int) -> set[int] | None:
    """The inputs to set so that some goal is set, or None if none will do. Raises TooLarge after
    about `budget` steps."""
    nodes = circuit.cone(goals)
    inputs = sorted(circuit.inputs_among(nodes), key=_level)
    table = _Table(budget)
    diagrams = {node: table.node(level, FALSE, TRUE) for level, node in enumerate(inputs, 1)}
    for node, is_xor, left, right in circuit.gates_among(nodes):
        a, b = diagrams[left >> 1] ^ left & 1, diagrams[right >> 1] ^ right & 1
        diagrams[node] = table.differ(a, b) if is_xor else table.both(a, b)
    for goal in goals:
        diagram = diagrams[goal >> 1] ^ goal & 1
        if diagram != FALSE:
            return {inputs[level - 1] for level in table.levels_to_set(diagram)}
    return None


def _level(node: int) -> tuple[bool, int, int]:
    """Bits of the same weight lie together, with the highest decided first."""
    first, width = circuit.word_of_input(node)
    return width <= _NARROW_WORD, node - first, first


class _Table:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        # The level of each node's input, and where to go if that is clear (never inverted) or set.
        self._nodes: list[tuple[int, Diagram, Diagram]] = [(0, FALSE, FALSE)]
        self._numbers: dict[tuple[int, Diagram, Diagram], Diagram] = {}
        self._results: dict[tuple[Diagram, Diagram], Diagram] = {}  # a XOR has the larger first

    def node(self, level: int, if_clear: Diagram, if_set: Diagram) -> Diagram:
        if if_clear == if_set:
            return if_set
        inverted = if_clear & 1
        node = level, if_clear ^ inverted, if_set ^ inverted
        number = self._numbers.get(node)
        if number is None:
            number = self._numbers[node] = 2 * len(self._nodes)
            self._nodes.append(node)
        return number ^ inverted

    def both(self, a: Diagram, b: Diagram) -> Diagram:
        if a > b:
            a, b = b, a
        if a <= TRUE:
            return a and b
        if a ^ b <= 1:
            return a if a == b else FALSE
        result = self._results.get((a, b))
        if result is None:
            level, a0, a1, b0, b1 = self._split(a, b)
            result = self._results[a, b] = self.node(level, self.both(a0, b0), self.both(a1, b1))
        return result

    def differ(self, a: Diagram, b: Diagram) -> Diagram:
        if a <= TRUE or b <= TRUE or a ^ b <= 1:
            return a ^ b
        inverted = (a ^ b) & 1
        a, b = (a & ~1, b & ~1) if a > b else (b & ~1, a & ~1)
        result = self._results.get((a, b))
        if result is None:
            level, a0, a1, b0, b1 = self._split(a, b)
            result = self._results[a, b] = self.node(
                level, self.differ(a0, b0), self.differ(a1, b1)
            )
        return result ^ inverted

    def levels_to_set(self, diagram: Diagram) -> list[int]:
        levels = []
        while diagram != TRUE:
            level, if_clear, if_set = self._nodes[diagram >> 1]
            if_clear, if_set = if_clear ^ diagram & 1, if_set ^ diagram & 1
            levels += [level] * (if_clear == FALSE)
            diagram = if_clear or if_set
        return levels

    def _split(self, a: Diagram, b: Diagram) -> tuple[int, Diagram, Diagram, Diagram, Diagram]:
        """The higher of their inputs, and each of them with that clear and set."""
        if len(self._results) > self._budget:
            raise TooLarge
        (level, a0, a1), (b_level, b0, b1) = self._nodes[a >> 1], self._nodes[b >> 1]
        if level > b_level:
            return level, a0 ^ a & 1, a1 ^ a & 1, b, b
        if level < b_level:
            return b_level, a, a, b0 ^ b & 1, b1 ^ b & 1
        return level, a0 ^ a & 1, a1 ^ a & 1, b0 ^ b & 1, b1 ^ b & 1
