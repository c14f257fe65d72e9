"""Finds the instructions whose order may matter, and may differ in the real build."""

import re
from collections import defaultdict
from itertools import combinations

from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.flow import Blocks
from harness.prove.ir.program import IrModule, shown
from harness.prove.ir.source import Position
from harness.prove.ir.syntax import Instruction

Part = tuple[Instruction, Position]

# Destructors, and the memset that starts an initialiser, are left out too, since their places in
# the source are not where they run.
_TOUCHES_NOTHING = re.compile(r"@(?:llvm\.(?!mem[cm]|masked|x86|aarch)|__ubsan_).*|.*D[012]Ev")


def either_order(name: str) -> Unmodelled:
    return Unmodelled(
        f"one part of an expression changes {name} while another uses it, "
        "and gcc may take them in either order"
    )


def unordered_parts(module: IrModule, blocks: Blocks) -> dict[int, tuple[int, Position]]:
    """By their ids, each with its statement: those that touch memory, which must be watched as
    they run. A clash over a variable in a register is plain at once, and is made a fault."""
    if module.source.has_clangs_order:
        return {}
    # By the statement and the register, or "" for all of memory.
    groups: dict[tuple[int, str], list[Part]] = defaultdict(list)
    for each in (each for block in blocks.values() for each in block):
        if (what := _touched(each)) is not None and (place := module.metadata.position(each.line)):
            groups[module.order.statement(place), what].append((each, place))
    watched: dict[int, tuple[int, Position]] = {}
    for (statement, register), parts in groups.items():
        *earlier, last = (each.opcode for each, _ in parts)
        if not earlier or {*earlier} <= {"load", "get"} and last != "call":
            continue
        if not register:
            watched |= {id(each): (statement, place) for each, place in parts}
        for (a, here), (b, there) in combinations(parts if register else (), 2):
            if "set" in (a.opcode, b.opcode) and not module.order.is_fixed(here, there):
                b.fault = b.fault or either_order(shown(register).removesuffix(".addr"))
    return watched


def _touched(instruction: Instruction) -> str | None:
    match instruction.opcode:
        case "set":
            return instruction.result
        case "get":
            return str(instruction.operands[0].source)
        case "call" if _TOUCHES_NOTHING.fullmatch(str(instruction.operands[-1].source)):
            return None
    return "" if instruction.opcode in ("load", "store", "call") else None
