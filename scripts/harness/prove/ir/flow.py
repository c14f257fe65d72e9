"""The shape of a function: its loops, which registers are live, and its plain local variables."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.prove.ir.syntax import Instruction, Operand
from harness.prove.ir.types import VOID

Blocks = dict[str, list[Instruction]]

_HANDLER = re.compile(r"%handler\.(?:add|sub|mul|negate)_overflow\d*")
_CHECK = re.compile(r"@llvm\.s(add|sub|mul)\.with\.overflow")


class Stop(NamedTuple):
    """A place where paths wait for each other: a block, or the end of a round of its loop."""

    label: str
    ends_round: bool = False


def successors(block: Sequence[Instruction]) -> list[str]:
    return block[-1].labels


def merging_order(blocks: Blocks) -> list[Stop]:
    """The reachable blocks, each after those that lead to it, with a loop's blocks together
    and followed by the end of its round. Running the earliest waiting path first makes paths
    meet as soon as they can. Any order would give the same answers."""
    graph = {label: successors(block) for label, block in blocks.items()}
    return list(_ordered(graph, _depth_first(graph, next(iter(graph)))))


def _ordered(graph: Mapping[str, list[str]], labels: list[str]) -> Iterator[Stop]:
    """`labels` is in reverse postorder, in which Kosaraju's method finds the loops in turn."""
    predecessors: dict[str, list[str]] = {label: [] for label in labels}
    for label in labels:
        for successor in graph[label]:
            if successor in predecessors:
                predecessors[successor].append(label)
    done: set[str] = set()
    for head in labels:
        if head in done:
            continue
        loop = set(_depth_first(predecessors, head, done))
        done |= loop
        yield Stop(head)
        if len(loop) > 1 or head in graph[head]:
            yield from _ordered(graph, [label for label in labels if label in loop - {head}])
            yield Stop(head, ends_round=True)


def _depth_first(
    graph: Mapping[str, list[str]], start: str, avoided: set[str] = set()
) -> list[str]:
    """In reverse postorder."""
    seen, finished, stack = {start}, [], [(start, reversed(graph[start]))]
    while stack:
        label = next(
            (each for each in stack[-1][1] if each not in seen and each not in avoided), ""
        )
        if label:
            seen.add(label)
            stack.append((label, reversed(graph[label])))
        else:
            finished.append(stack.pop()[0])
    return finished[::-1]


def _registers(operands: Sequence[Operand]) -> list[str]:
    sources = (operand.source for operand in operands)
    return [source for source in sources if isinstance(source, str) and source[0] == "%"]


def live_registers(blocks: Blocks) -> dict[str, set[str]]:
    """At the start of each block, after its phis."""
    live: dict[str, set[str]] = {label: set() for label in blocks}
    written: dict[str, set[str]] = {label: set() for label in blocks}
    phis = {
        label: [each for each in block if each.opcode == "phi"] for label, block in blocks.items()
    }
    for label, block in blocks.items():
        for instruction in block[len(phis[label]) :]:
            live[label].update(set(_registers(instruction.operands)) - written[label])
            written[label].add(instruction.result)
    is_settled = False
    while not is_settled:
        is_settled = True
        for label in reversed(blocks):
            for successor in successors(blocks[label]):
                needed = live[successor] - {phi.result for phi in phis[successor]}
                for phi in phis[successor]:
                    needed.update(_registers([phi.operands[phi.labels.index(label)]]))
                if more := needed - written[label] - live[label]:
                    live[label] |= more
                    is_settled = False
    return live


def drop_overflow_checks(blocks: Blocks) -> None:
    """The front end is asked to check signed arithmetic only so that it folds no overflow away.
    This turns each check back into one instruction, which is several times faster."""
    joined: dict[str, str] = {}
    for label in list(blocks):
        block = blocks.get(label, [])
        while len(block) >= 5 and _HANDLER.fullmatch("".join(block[-1].labels[1:])):
            call, value, _, _, jump = block[-5:]
            if not (found := _CHECK.search(call.line)) or call.opcode != "call":
                break
            plain = replace(
                call, opcode=found[1], type=call.operands[0].type, operands=call.operands[:2],
                details=["nsw"], result=value.result,
            )
            block[-5:] = [plain, *blocks.pop(jump.labels[0])]
            del blocks[jump.labels[1]]
            joined[jump.labels[0]] = label
    for phi in (each for block in blocks.values() for each in block if each.opcode == "phi"):
        phi.labels = [joined.get(label, label) for label in phi.labels]


def promote_variables(blocks: Blocks) -> None:
    """Keeps in registers the local variables whose address is never taken, which is much faster
    than memory. Their instructions become "unset", "get" and "set"."""
    instructions = [instruction for block in blocks.values() for instruction in block]
    reads = Counter(name for each in instructions for name in _registers(each.operands))
    variables = {
        each.result: each.type
        for each in instructions
        if each.opcode == "alloca" and each.type.bits and not each.operands
    }
    marked = Counter(str(each.operands[-2].source) for each in instructions if _marks_life(each))
    # With typed pointers, the marks of a variable's life are given a cast of its address.
    casts = {
        each.result: str(each.operands[0].source)
        for each in instructions
        if each.opcode == "bitcast" and 0 < marked[each.result] == reads[each.result]
    }
    plain_uses = marked + Counter(casts.values())
    for each in instructions:
        if each.opcode in ("load", "store"):
            address = each.operands[-1].source
            type = each.type if each.opcode == "load" else each.operands[0].type
            if isinstance(address, str) and variables.get(address) == type:
                plain_uses[address] += 1
    # The operands of an instruction that could not be parsed do not matter: it ends its path.
    variables = {name: type for name, type in variables.items() if plain_uses[name] == reads[name]}

    def rewritten(each: Instruction) -> Instruction | None:
        if each.opcode == "alloca" and each.result in variables:
            return Instruction("unset", each.type, result=each.result)
        if casts.get(each.result) in variables:
            return None
        if _marks_life(each):
            address = str(each.operands[-2].source)
            name = casts.get(address, address)
            return Instruction("unset", variables[name], result=name) if name in variables else each
        source = each.operands[-1].source if each.opcode in ("load", "store") else None
        if not isinstance(source, str) or source not in variables:
            return each
        if each.opcode == "store":
            type, value = variables[source], each.operands[:1]
            return replace(each, opcode="set", type=type, operands=value, result=source)
        get = replace(each, opcode="get", operands=[Operand(VOID, source)])
        return get if reads[each.result] else None

    for label, block in blocks.items():
        blocks[label] = [each for each in map(rewritten, block) if each]


def _marks_life(instruction: Instruction) -> bool:
    function = instruction.operands[-1].source if instruction.opcode == "call" else None
    return isinstance(function, str) and function.startswith("@llvm.lifetime.")
