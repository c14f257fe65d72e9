"""Turns a function's text into Python closures over numbered registers, ready to run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from harness.prove.ir import flow, promises
from harness.prove.ir.faults import UNSPECIFIED, Fault, Junk, Undefined, Unmodelled
from harness.prove.ir.memory import Value
from harness.prove.ir.operations import Meaning, meaning_of, result_type
from harness.prove.ir.path import UNSET, Live, Path, Unset, filled
from harness.prove.ir.program import Function, IrModule, Program, shown
from harness.prove.ir.source import Position
from harness.prove.ir.syntax import Instruction, Operand
from harness.prove.ir.types import VOID, Type
from harness.prove.ir.unordered import unordered_parts
from harness.prove.ir.walks import Walk, find_walk
from harness.prove.logic import words
from harness.prove.logic.circuit import Bit, either, some

Step = Callable[[Path, list[Value]], object]

RESULT = 0  # the register for what a function returns
_DISCARDED = 1


class Host(Protocol):
    """What a routine needs of the machine that runs it."""

    program: Program

    def constant(self, operand: Operand) -> Value: ...

    def meaning_of_call(
        self, call: Instruction, module: IrModule
    ) -> tuple[Meaning, Sequence[Operand]]: ...

    def meaning_of_alloca(self, alloca: Instruction) -> Meaning: ...

    def meaning_of_comparison(self, instruction: Instruction) -> Meaning: ...

    def meaning_of_shift(self, shift: Instruction) -> Meaning: ...

    def in_any_order(self, step: Step, statement: int, position: Position) -> Step: ...


class Edge(NamedTuple):
    target: "Block"
    moves: Sequence[tuple[int, int]]  # for the target's phis: to which register, from which


# One way to go, or several with their conditions, of which exactly one holds.
Ways = Edge | list[tuple[Bit, Edge]]


@dataclass(eq=False, slots=True)
class Block:
    rank: int  # in the order of merging
    live: Live = ()
    steps: list[tuple[Step, Instruction]] = field(default_factory=list)
    jump: Instruction = field(default_factory=lambda: Instruction("br"))
    ways: Callable[[Path, list[Value]], Ways] | None = None  # None for the function's end
    repeats: "Block | None" = None  # at the end of a loop's round: the loop's first block
    round_end: "Block | None" = None  # the reverse
    walk: Walk | None = None
    is_cleanup: bool = False


class Routine:
    def __init__(self, name: str, function: Function, host: Host) -> None:
        self.name, self.module, self._host = name, function.module, host
        self.parameters = function.parameters()
        self.registers: list[Value] = [None, None]  # at the start, when only constants are set
        self.result_type = VOID
        self._slots = {"": _DISCARDED}
        self.parameter_slots = [self._slot(str(each.source)) for each in self.parameters]

        self.effects = promises.effects_of(self.module.metadata.attributes(function.header))
        self.result_promises = function.result_promises()
        made = [*self.result_promises, *(x for each in self.parameters for x in each.promises)]
        # Each call repeats noundef, which nearly every function has, and checks it.
        self.has_promises = bool(self.effects) or any(x.name != "noundef" for x in made)

        code = function.blocks()
        flow.drop_overflow_checks(code)
        stops = flow.merging_order(code)
        self._code = {stop.label: code[stop.label] for stop in stops}
        flow.promote_variables(self._code)
        self._unordered = unordered_parts(self.module, self._code)
        self._returns = any(block[-1].opcode == "ret" for block in self._code.values())
        self._blocks = {stop: Block(rank) for rank, stop in enumerate(stops)}
        self.entry, self.end = self._blocks[stops[0]], Block(len(stops))

        types = {str(parameter.source): parameter.type for parameter in self.parameters}
        types |= {each.result: result_type(each) for block in self._code.values() for each in block}
        live = flow.live_registers(self._code)
        for stop, block in self._blocks.items():
            block.live = [(self._slot(n), types[n]) for n in sorted(live[stop.label]) if n in types]
            if stop.ends_round:
                block.repeats = self._blocks[flow.Stop(stop.label)]
                block.repeats.round_end = block
                labels = {each.label for each in stops[block.repeats.rank : block.rank]}
                loop = [each for label in labels for each in self._code[label]]
                head = self._code[stop.label]
                block.repeats.walk = find_walk(head, loop, self._slot, host.program.reachable)
            else:
                self._fill(block, stop.label)

    def accepts(self, arguments: Sequence[Type], result: Type) -> bool:
        """A declaration in one file may disagree with the definition in another."""
        gives_it = result in (VOID, self.result_type) or not self._returns
        return gives_it and [parameter.type for parameter in self.parameters] == list(arguments)

    def _fill(self, block: Block, label: str) -> None:
        # A scope's clean-up is shared by all the ways out of it, and then sends each on its own
        # way. Merging there would make a loop's counter unknown.
        block.is_cleanup = bool(re.fullmatch(r"%cleanup\d*", label))
        instructions = [each for each in self._code[label] if each.opcode != "phi"]
        block.jump = instructions[-1]
        for each in instructions:
            if each.opcode not in ("br", "switch", "ret", "unreachable"):
                block.steps.append((self._or_failing(lambda: self._step(each)), each))
        block.ways = self._or_failing(lambda: self._ways(label, block.jump))

    def _or_failing(self, make: Callable[[], Callable[..., Value]]) -> Callable[..., Value]:
        """What cannot be modelled matters only if it is reached."""
        try:
            return make()
        except Fault as fault:
            return _failing(fault)

    def _slot(self, name: str) -> int:
        if name not in self._slots:
            self._slots[name] = len(self.registers)
            self.registers.append(None)
        return self._slots[name]

    def _operand(self, operand: Operand) -> int:
        if isinstance(operand.source, str) and operand.source[0] == "%":
            return self._slot(operand.source)
        self.registers.append(self._host.constant(operand))
        return len(self.registers) - 1

    def _step(self, instruction: Instruction) -> Step:
        if instruction.fault:
            raise instruction.fault
        step = self._plain_step(instruction)
        if id(instruction) in self._unordered:
            step = self._host.in_any_order(step, *self._unordered[id(instruction)])
        before = [
            (check, self._operand(operand))
            for operand in instruction.operands
            for check in promises.checks_of(operand.promises, operand.type)
        ]
        result = self._slot(instruction.result)
        after = [(x, result) for x in promises.checks_of(instruction.promises, instruction.type)]
        return _checked(before, step, after) if before or after else step

    def _plain_step(self, instruction: Instruction) -> Step:
        result = self._slot(instruction.result)
        operands: Sequence[Operand] = instruction.operands
        match instruction.opcode:
            case "unset":
                return _move(result, self._unset(instruction.result, instruction.type))
            case "set":
                return _move(result, self._operand(operands[0]))
            case "get":
                return _get(result, self._operand(operands[0]), _variable(str(operands[0].source)))
            case "alloca":
                meaning = self._host.meaning_of_alloca(instruction)
            case "call":
                meaning, operands = self._host.meaning_of_call(instruction, self.module)
            case "icmp":
                meaning = self._host.meaning_of_comparison(instruction)
            case "shl" | "lshr" | "ashr":
                meaning = self._host.meaning_of_shift(instruction)
            case _:
                meaning = meaning_of(instruction)
        return _applied(meaning, result, [self._operand(operand) for operand in operands])

    def _unset(self, name: str, type: Type) -> int:
        """A vector may be filled element by element, and C lets a function end without a result
        that nobody uses. To read any other variable before it is set is undefined."""
        value: Value = UNSET
        if name == "%retval":
            value = filled(type, Junk(Undefined(f"{shown(self.name)} ends without a result")))
        elif type.kind == "vector":
            value = filled(type, UNSPECIFIED)
        self.registers.append(value)
        return len(self.registers) - 1

    def _ways(self, label: str, jump: Instruction) -> Callable[[Path, list[Value]], Ways]:
        if jump.opcode == "unreachable":
            raise Undefined("code is reached that is marked as unreachable, or lacks a return")
        edges = [self._edge(label, target) for target in jump.labels]
        if jump.opcode == "ret":
            edges = [Edge(self.end, [(RESULT, self._operand(each)) for each in jump.operands])]
            for operand in jump.operands:
                self.result_type, self.end.live = operand.type, [(RESULT, operand.type)]
        if jump.fault:
            raise jump.fault
        if len(edges) == 1:
            return lambda path, registers: edges[0]
        if not edges:
            raise Unmodelled("a jump is not modelled")
        slot = self._operand(jump.operands[0])
        if jump.opcode == "br":
            return _branch(slot, *edges)
        cases = {
            self._host.constant(case): edge for case, edge in zip(jump.operands[1:], edges[1:])
        }
        return _switch(slot, jump.operands[0].type.bits, cases, edges[0])

    def _edge(self, source: str, label: str) -> Edge:
        target = self._blocks[flow.Stop(label)]
        if target.rank <= self._blocks[flow.Stop(source)].rank:
            target = self._blocks[flow.Stop(label, ends_round=True)]
        moves = [
            (self._slot(phi.result), self._operand(phi.operands[phi.labels.index(source)]))
            for phi in self._code[label]
            if phi.opcode == "phi"
        ]
        return Edge(target, moves)


def _variable(register: str) -> str:
    return re.sub(r"\.addr$", "", shown(register))


def _checked(
    before: list[tuple[promises.Check, int]], step: Step, after: list[tuple[promises.Check, int]]
) -> Step:
    def checked(path: Path, registers: list[Value]) -> None:
        for check, slot in before:
            check(path, registers[slot])
        step(path, registers)
        for check, slot in after:
            check(path, registers[slot])

    return checked


def _failing(fault: Fault) -> Step:
    def fail(path: Path, registers: list[Value]) -> None:
        raise fault

    return fail


def _move(result: int, source: int) -> Step:
    def move(path: Path, registers: list[Value]) -> None:
        registers[result] = registers[source]

    return move


def _get(result: int, source: int, name: str) -> Step:
    def get(path: Path, registers: list[Value]) -> None:
        value = registers[source]
        if type(value) is Unset:
            path.forbid(value.when, Undefined(f"{name} is read before it is set"))
            value = value.otherwise
        registers[result] = value

    return get


def _applied(meaning: Meaning, result: int, slots: list[int]) -> Step:
    """The usual numbers of operands are spelt out, since this is the interpreter's inner loop."""
    a, b, *_ = *slots, 0, 0

    def one(path: Path, registers: list[Value]) -> None:
        registers[result] = meaning(path, registers[a])

    def two(path: Path, registers: list[Value]) -> None:
        registers[result] = meaning(path, registers[a], registers[b])

    def any_number(path: Path, registers: list[Value]) -> None:
        registers[result] = meaning(path, *[registers[slot] for slot in slots])

    return {1: one, 2: two}.get(len(slots), any_number)


def _branch(slot: int, if_set: Edge, if_clear: Edge) -> Callable[[Path, list[Value]], Ways]:
    def ways(path: Path, registers: list[Value]) -> Ways:
        condition = registers[slot]
        if type(condition) is int:
            return if_set if condition else if_clear
        bit = words.as_bit(condition)
        return [(bit, if_set), (bit ^ 1, if_clear)]

    return ways


def _switch(
    slot: int, width: int, cases: dict[int, Edge], default: Edge
) -> Callable[[Path, list[Value]], Ways]:
    def ways(path: Path, registers: list[Value]) -> Ways:
        number = registers[slot]
        if type(number) is int:
            return cases.get(number, default)
        number = words.bits(number, width)
        matches = [(words.equal(number, case, width), edge) for case, edge in cases.items()]
        by_target: dict[Block, tuple[Bit, Edge]] = {}
        for bit, edge in *matches, (some(bit for bit, _ in matches) ^ 1, default):
            earlier, _ = by_target.get(edge.target, (0, edge))
            by_target[edge.target] = either(earlier, bit), edge
        return list(by_target.values())

    return ways
