"""The process's one circuit of AND and XOR gates.

A bit is 2 * node, plus 1 if it is inverted. Node 0 is the constant FALSE. A gate is made only
once, so two pieces of code that compute alike give the very same bits and need no solver. The
circuit is global because making gates is the prover's inner loop.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import reduce

Bit = int
FALSE, TRUE = 0, 1

_INPUT, _AND, _XOR = range(3)

# For each node: its kind and its two operands. An input has its word's first node and width.
_nodes: list[tuple[int, int, int]] = [(_INPUT, 0, 0)]
_gates: dict[tuple[int, int, int], Bit] = {}

# Random values that the search has worked out for nodes, kept here to be cleared with them.
samples: dict[int, int] = {}


def clear() -> None:
    """Makes every bit so far meaningless."""
    del _nodes[1:]
    _gates.clear()
    samples.clear()


def new_inputs(count: int) -> tuple[Bit, ...]:
    first = len(_nodes)
    _nodes.extend([(_INPUT, first, count)] * count)
    return tuple(range(2 * first, 2 * (first + count), 2))


def is_input(node: int) -> bool:
    return _nodes[node][0] == _INPUT


def word_of_input(node: int) -> tuple[int, int]:
    """The first of the inputs that were made together with this one, and their number."""
    return _nodes[node][1:]


def both(a: Bit, b: Bit) -> Bit:
    if a > b:
        a, b = b, a
    if a < 2:
        return a and b
    if a ^ b < 2:
        return a if a == b else FALSE
    gate = (_AND, a, b)
    bit = _gates.get(gate)
    if bit is None:
        kind, left, right = _nodes[b >> 1]
        if kind == _AND:
            if a ^ 1 == left or a ^ 1 == right:
                return a if b & 1 else FALSE
            if (a == left or a == right) and not b & 1:
                return b
        bit = _gates[gate] = 2 * len(_nodes)
        _nodes.append(gate)
    return bit


def either(a: Bit, b: Bit) -> Bit:
    return both(a ^ 1, b ^ 1) ^ 1


def differ(a: Bit, b: Bit) -> Bit:
    if a > b:
        a, b = b, a
    if a < 2 or a ^ b < 2:
        return a ^ b
    inverted = (a ^ b) & 1
    gate = (_XOR, a & ~1, b & ~1)
    bit = _gates.get(gate)
    if bit is None:
        kind, left, right = _nodes[b >> 1]
        if kind == _XOR and a & ~1 in (left, right):
            return left ^ right ^ a & ~1 ^ inverted
        bit = _gates[gate] = 2 * len(_nodes)
        _nodes.append(gate)
    return bit ^ inverted


def choose(condition: Bit, if_set: Bit, if_clear: Bit) -> Bit:
    if if_set == if_clear:
        return if_set
    if if_set == TRUE:
        return either(condition, if_clear)
    if if_clear == TRUE:
        return either(condition ^ 1, if_set)
    return either(both(condition, if_set), both(condition ^ 1, if_clear))


def every(bits: Iterable[Bit]) -> Bit:
    return reduce(both, bits, TRUE)


def some(bits: Iterable[Bit]) -> Bit:
    return reduce(either, bits, FALSE)


def cone(bits: Iterable[Bit], known: Container[int] = ()) -> list[int]:
    """The nodes that the bits depend on, operands first. It stops short of those in `known`."""
    found = {0}
    pending = [bit >> 1 for bit in bits]
    while pending:
        node = pending.pop()
        if node not in found and node not in known:
            found.add(node)
            kind, left, right = _nodes[node]
            if kind:
                pending.append(left >> 1)
                pending.append(right >> 1)
    return sorted(found)[1:]


def inputs_among(nodes: Iterable[int]) -> list[int]:
    return [node for node in nodes if not _nodes[node][0]]


def gates_among(nodes: Iterable[int]) -> Iterator[tuple[int, bool, Bit, Bit]]:
    """Each with whether it is a XOR, and its operands."""
    for node in nodes:
        kind, left, right = _nodes[node]
        if kind:
            yield node, kind == _XOR, left, right


def computed_from(sources: set[int], nodes: Sequence[int]) -> set[int]:
    """The gates of a cone that depend on any of the sources."""
    found, reached = set(), set(sources)
    for node, _, left, right in gates_among(nodes):
        if left >> 1 in reached or right >> 1 in reached:
            found.add(node)
            reached.add(node)
    return found


def simulate(nodes: Iterable[int], values: dict[int, int], ones: int) -> None:
    """Adds the values of a cone's gates to those of its inputs. A value holds one bit for each
    of many trials, and `ones` has them all set."""
    values[0] = 0
    for node in nodes:
        kind, left, right = _nodes[node]
        if kind == _AND:
            a, b = values[left >> 1], values[right >> 1]
            if left & right & 1:
                values[node] = (a | b) ^ ones
            else:
                values[node] = (a ^ ones if left & 1 else a) & (b ^ ones if right & 1 else b)
        elif kind == _XOR:
            values[node] = values[left >> 1] ^ values[right >> 1]


def value_of(bit: Bit, values: dict[int, int], ones: int) -> int:
    return values[bit >> 1] ^ ones if bit & 1 else values[bit >> 1]


def supports(nodes: Sequence[int]) -> dict[int, int]:
    """For each node of a cone, the inputs below it: bit i stands for inputs_among(nodes)[i]."""
    masks, next_input = {0: 0}, 1
    for node in nodes:
        kind, left, right = _nodes[node]
        if kind:
            masks[node] = masks[left >> 1] | masks[right >> 1]
        else:
            masks[node] = next_input
            next_input <<= 1
    return masks


def substitute(
    bits: Sequence[Bit], replaced: dict[int, Bit], nodes: Sequence[int] | None = None
) -> list[Bit]:
    """Rebuilds the bits with some nodes replaced. `replaced` gains the nodes that were rebuilt,
    so a later call with it does not repeat the work. `nodes` is `cone(bits, replaced)`."""
    replaced[0] = FALSE
    for node in cone(bits, replaced) if nodes is None else nodes:
        kind, left, right = _nodes[node]
        if kind:
            a, b = replaced[left >> 1] ^ left & 1, replaced[right >> 1] ^ right & 1
            if a != left or b != right:
                replaced[node] = both(a, b) if kind == _AND else differ(a, b)
                continue
        replaced[node] = 2 * node
    return [replaced[bit >> 1] ^ bit & 1 for bit in bits]


def as_clauses(goals: Sequence[Bit], nodes: Sequence[int]) -> str:
    """In DIMACS form, that some goal is set. Variable i + 1 is nodes[i], of the goals' cone."""
    name: dict[Bit, str] = {}
    clauses: list[str] = []
    for number, node in enumerate(nodes, 1):
        yes = name[2 * node] = str(number)
        no = name[2 * node + 1] = "-" + yes
        kind, left, right = _nodes[node]
        if not kind:
            continue
        a, not_a, b, not_b = name[left], name[left ^ 1], name[right], name[right ^ 1]
        if kind == _AND:
            clauses += f"{no} {a}", f"{no} {b}", f"{yes} {not_a} {not_b}"
        else:
            clauses += f"{no} {a} {b}", f"{no} {not_a} {not_b}"
            clauses += f"{yes} {not_a} {b}", f"{yes} {a} {not_b}"
    clauses.append(" ".join(name[goal] for goal in goals))
    return f"p cnf {len(nodes)} {len(clauses)}\n" + " 0\n".join(clauses) + " 0\n"
