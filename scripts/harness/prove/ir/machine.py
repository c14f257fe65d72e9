"""Runs a program's functions on unknown data, along all their paths at once."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from harness.prove.ir import memory, promises
from harness.prove.ir.accesses import Access, Log, clashes
from harness.prove.ir.faults import Fault, Unmodelled, junk_inputs
from harness.prove.ir.memory import Pointer, Region, Value
from harness.prove.ir.models import find_model, is_built_in, is_replaced
from harness.prove.ir.operations import Meaning, meaning_of
from harness.prove.ir.path import Guard, Path, merge, not_an_address, trim_guard
from harness.prove.ir.program import IrModule, Program, shown
from harness.prove.ir.routine import RESULT, Block, Edge, Routine, Step
from harness.prove.ir.source import Position
from harness.prove.ir.syntax import Instruction, Operand
from harness.prove.ir.unordered import either_order
from harness.prove.ir.variables import Start, Variables
from harness.prove.logic import search
from harness.prove.logic.circuit import FALSE, TRUE, Bit, every

MOST_BLOCKS = 3_000_000  # entered in one call from outside
MOST_ROUNDS = 520  # of a loop, that unknown data decides on
MOST_NESTED_CALLS = 200

# A loop or recursion that goes this much further is asked whether any input gets so far.
_ROUNDS_BETWEEN_CHECKS = 8
_LONG_LOOP = 10_000  # rounds
_PYTHON_FRAMES = 10_000  # each call or fork in the code takes several
_TRIES_FOR_A_BRANCH = 4
_TEMPORARY = re.compile(r"(?:ref\.|agg\.)?tmp\d*|coerce\d*|retval|\.compoundliteral\d*")

Stack = tuple[tuple[Routine, Instruction], ...]


class Hazard(NamedTuple):
    """A fault, the condition under which it happens, and the calls that lead to it."""

    condition: Bit
    fault: Fault
    stack: Stack


class NoReturn(Exception):
    """Every path through a call has ended in a fault."""


@dataclass(slots=True)
class _Loop:
    depth: int  # the length of the guard on entry
    guard: Guard  # at the start of the latest round
    rounds: int = 0
    unsure_rounds: int = 0
    walked: int = 0  # bits


@dataclass(slots=True)
class _Frame:
    routine: Routine
    depth: int  # the length of the guard on entry
    caller: Instruction
    variables: list[Region] = field(default_factory=list)
    loops: dict[Block, _Loop] = field(default_factory=dict)
    waiting: dict[Block, list[Path]] = field(default_factory=lambda: defaultdict(list))
    # By statement and step, for those that may run in another order: where, and what it touched.
    touched: dict[int, dict[Step, tuple[Position, list[Access]]]] = field(default_factory=dict)


class Machine:
    """Good for as long as the circuit is not cleared."""

    def __init__(
        self,
        program: Program,
        start: Start,
        notify: Callable[[str], None] = lambda _: None,
        allows_wide_shifts: bool = False,
    ) -> None:
        """`notify` is told of work that may never end, before it starts."""
        sys.setrecursionlimit(_PYTHON_FRAMES)
        self.program = program
        self.hazards: list[Hazard] = []  # in the order in which any one input meets them
        self.blocks_entered = 0
        self.coverage: set[object] = set()  # each block that has run, and comparisons' outcomes
        # For each way out of a branch or comparison on unknown data, some conditions for it.
        self.branches: dict[object, list[Guard]] = defaultdict(list)
        self._log = Log()
        self._notify, self._allows_wide_shifts = notify, allows_wide_shifts
        self._variables = Variables(program, start)
        self._routines: dict[str, Routine] = {}
        self._callbacks: dict[Region, Meaning] = {}
        self._frames: list[_Frame] = []
        self._instruction = Instruction("call")
        # Results of calls that take only numbers, which cannot differ if no variable changes.
        self._results: dict[tuple[object, ...], Value] | None = None if start.uncertain else {}
        self._outside = self.new_path()

    def new_path(self) -> Path:
        return Path(self._report, lambda at: self._variables.locate(at, self._outside), self._log)

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            function = self.program.function(name)
            if not function and self.program.defines(name):
                raise Unmodelled(f"{shown(name)} is in assembly, or is chosen when it is loaded")
            if not function:
                raise Unmodelled(f"the function {shown(name)} is not defined in the files given")
            self.program.require_one_meaning(name)
            self._routines[name] = Routine(name, function, self)
        return self._routines[name]

    def run(self, path: Path, name: str, arguments: Sequence[Value]) -> Value:
        """A call from outside. Raises NoReturn, or a Fault if it cannot start."""
        self.blocks_entered = 0
        path.forget_globals()
        return self._call(path, self.routine(name), arguments)

    def pointer_to(self, callback: Meaning) -> Pointer:
        """The code may call it as it does its own functions."""
        region = Region("a function of flipdrop's", 0, 1)
        self._callbacks[region] = callback
        return Pointer(region, 0)

    def constant(self, operand: Operand) -> Value:
        return self._variables.constant(operand, self._outside)

    def meaning_of_alloca(self, alloca: Instruction) -> Meaning:
        name = shown(alloca.result).removesuffix(".addr")

        def allocate(path: Path, count: Value = 1) -> Pointer:
            if not isinstance(count, int):
                raise Unmodelled("the length of an array depends on unknown data")
            region = Region(name, count * alloca.type.size, alloca.alignment)
            self._frames[-1].variables.append(region)
            return path.allocate(region)

        return allocate

    def meaning_of_call(
        self, call: Instruction, module: IrModule
    ) -> tuple[Meaning, Sequence[Operand]]:
        """Also gives the operands whose values the meaning takes."""
        *operands, function = call.operands
        name = function.source
        name = name if isinstance(name, str) and name[0] == "@" else ""
        if self.program.defines(name) and is_built_in(name[1:]):
            raise Unmodelled(f"{name[1:]} is defined in the files, but a compiler may use its own")
        if name and (not self.program.defines(name) or is_replaced(shown(name))):
            model = find_model(shown(name), call.type, [operand.type for operand in operands])
            # A sanitizer's check passes only descriptions for its report.
            return model, [] if name.startswith("@__ubsan_") else operands
        effects = promises.effects_of(module.metadata.attributes(call.line))

        def invoke(arguments: Sequence[Value], path: Path, target: Value) -> Value:
            if isinstance(target, Pointer) and target.region in self._callbacks:
                return self._callbacks[target.region](path, *arguments)
            if not isinstance(target, Pointer) or target.region not in self._variables.functions:
                raise not_an_address(target)
            routine = self.routine(self._variables.functions[target.region])
            if not routine.accepts([operand.type for operand in operands], call.type):
                raise Unmodelled(f"{shown(routine.name)} is declared with another type")
            return self._call(path, routine, arguments, effects)

        def meaning(path: Path, *values: Value) -> Value:
            options = memory.options_of(values[-1])
            if len(options) == 1:
                return invoke(values[:-1], path, values[-1])
            return self._call_one_of(path, options, call, partial(invoke, values[:-1]))

        return meaning, call.operands

    def meaning_of_shift(self, shift: Instruction) -> Meaning:
        return meaning_of(shift, self._allows_wide_shifts)

    def meaning_of_comparison(self, instruction: Instruction) -> Meaning:
        comparison, outcomes = meaning_of(instruction), (object(), object())
        is_the_users = "!nosanitize" not in instruction.line

        def watched(path: Path, a: Value, b: Value) -> Value:
            result = comparison(path, a, b)
            for element in result if type(result) is list else [result]:
                self.coverage.update([outcomes[element]] if type(element) is int else outcomes)
                if type(element) is tuple and is_the_users:
                    self._note_branch(outcomes[0], (*path.guard, element[0] ^ 1))
                    self._note_branch(outcomes[1], (*path.guard, element[0]))
            return result

        return watched

    def in_any_order(self, step: Step, statement: int, position: Position) -> Step:
        """Has a step refuse to meet another of its statement that need not come before it."""

        def watched(path: Path, registers: list[Value]) -> None:
            accesses = self._log.watch(step, path, registers)[1]
            if not accesses:
                return
            frame = self._frames[-1]
            parts = frame.touched.setdefault(statement, {})
            if step in parts and next(iter(parts)) is step:
                parts.clear()  # a loop has come round to the statement again
            writes = any(each.is_write for each in accesses)
            for place, earlier in parts.values():
                if not writes and not any(each.is_write for each in earlier):
                    continue
                for condition, region in clashes(accesses, earlier):
                    if frame.routine.module.order.is_fixed(place, position):
                        break
                    if not _TEMPORARY.fullmatch(region.name):
                        self._report(condition, either_order(region.name))
            parts[step] = position, accesses

        return watched

    def _note_branch(self, way: object, guard: Guard) -> None:
        if len(guards := self.branches[way]) < _TRIES_FOR_A_BRANCH:
            guards.append(guard)

    def _stack(self) -> Stack:
        calls = [*(frame.caller for frame in self._frames[1:]), self._instruction]
        return tuple(zip((frame.routine for frame in self._frames), calls))

    def _report(self, condition: Bit, fault: Fault) -> None:
        if condition != FALSE:
            self.hazards.append(Hazard(condition, fault, self._stack()))

    def _call_one_of(
        self,
        path: Path,
        options: Sequence[tuple[Bit, Value]],
        call: Instruction,
        invoke: Callable[[Path, Value], Value],
    ) -> Value:
        returned = []
        for condition, function in options:
            fork = path.fork(condition)
            try:
                fork.registers = [invoke(fork, function)]
                returned.append(fork)
            except Fault as fault:
                self._report(every(fork.guard), fault)
            except NoReturn:
                pass
        if not returned:
            raise NoReturn
        merged = merge(returned, [(0, call.type)] if call.type.size else [], len(path.guard))
        path.become(merged)
        return merged.registers[0]

    def _call(
        self, path: Path, routine: Routine, arguments: Sequence[Value], effects: set[str] = set()
    ) -> Value:
        """Holds the function to what its declarations promise."""
        if not (effects or routine.has_promises):
            return self._enter(path, routine, arguments)
        name, values, tokens = shown(routine.name), list(arguments), {}
        for i, parameter in enumerate(routine.parameters):
            for check in promises.checks_of(parameter.promises, parameter.type):
                check(path, values[i])
            if ("noalias", ()) in parameter.promises:
                tokens[shown(str(parameter.source))] = token = object()
                values[i] = promises.restricted(values[i], token)
        effects, serial = effects | routine.effects, memory.next_serial()
        if effects or tokens:
            result, accesses = self._log.watch(self._enter, path, routine, values)
        else:
            result, accesses = self._enter(path, routine, values), []
        promises.require_effects(path, name, effects, accesses)
        for parameter_name, token in tokens.items():
            promises.require_sole_access(path, f"{parameter_name} in {name}", token, accesses)
            result = promises.restricted(result, token, is_given=False)
        for check in promises.checks_of(routine.result_promises, routine.result_type):
            check(path, result)
        if ("noalias", ()) in routine.result_promises:
            promises.require_fresh(path, name, result, serial)
        return result

    def _enter(self, path: Path, routine: Routine, arguments: Sequence[Value]) -> Value:
        key = (routine, *arguments)
        results = self._results if all(type(each) in (int, tuple) for each in arguments) else None
        if results is not None and key in results:
            return results[key]
        if len(self._frames) > MOST_NESTED_CALLS:
            raise Unmodelled(f"calls of {shown(routine.name)} nest too deeply")
        if self._frames and len(self._frames) % _ROUNDS_BETWEEN_CHECKS == 0:
            is_recursive = any(frame.routine is routine for frame in self._frames)
            if is_recursive and self._is_impossible(path, "the recursion"):
                raise NoReturn

        junk = len(junk_inputs)
        frame = _Frame(routine, len(path.guard), self._instruction)
        guard, registers = path.guard, path.registers
        path.registers = routine.registers.copy()
        for slot, parameter, value in zip(routine.parameter_slots, routine.parameters, arguments):
            if parameter.copied:
                frame.variables.append(Region("an argument", parameter.copied.size, 64))
                path.copy(path.allocate(frame.variables[-1]), value, parameter.copied.size)
                value = Pointer(frame.variables[-1], 0)
            path.registers[slot] = value
        self._frames.append(frame)
        try:
            end = self._follow(frame, path)
        finally:
            self._frames.pop()
            self._instruction = frame.caller
        result = end.registers[RESULT]
        path.become(end)
        path.guard, path.registers = guard, registers
        for variable in frame.variables:
            path.release(variable)
        # Under a guard, the hazards that were met would be known for that guard alone.
        if results is not None and not guard and len(junk_inputs) == junk:
            if type(result) in (int, tuple):
                results[key] = result
        return result

    def _follow(self, frame: _Frame, path: Path) -> Path:
        """Runs the paths through a function until they have all met at its end."""
        block, waiting = frame.routine.entry, frame.waiting
        while block is not frame.routine.end or waiting:
            try:
                ways = self._run_block(frame, block, path)
            except Fault as fault:
                self._report(every(path.guard), fault.with_traceback(None))
                ways = []
            except NoReturn:
                ways = []
            if type(ways) is Edge:
                block = _take(frame, path, ways)
                if not waiting or block.is_cleanup:
                    continue
                waiting[block].append(path)
            else:
                for fork, edge in _forks(path, ways):
                    if "!nosanitize" not in self._instruction.line:
                        self._note_branch(id(edge), fork.guard)
                    waiting[_take(frame, fork, edge)].append(fork)
            block, path = _next_to_run(frame, trims=not ways)
        return path

    def _run_block(self, frame: _Frame, block: Block, path: Path) -> Value:
        self.blocks_entered += 1
        self.coverage.add(block)
        if block.repeats:
            self._start_round(frame.loops.setdefault(block.repeats, _Loop(0, ())), path)
            block = block.repeats
        if self.blocks_entered > MOST_BLOCKS:
            raise Unmodelled("the code does not seem to end")
        if block.walk and block.round_end:
            loop = frame.loops.setdefault(block, _Loop(0, ()))
            if forked := block.walk.fork(path, loop.walked):
                idle, loop.walked = forked
                frame.waiting[block.round_end].append(idle)
        registers = path.registers
        for step, self._instruction in block.steps:
            step(path, registers)
        self._instruction = block.jump
        assert block.ways
        return block.ways(path, registers)

    def _start_round(self, loop: _Loop, path: Path) -> None:
        """Ends a path that no input takes, so that a loop on unknown data can end."""
        loop.rounds += 1
        is_due = loop.rounds == _LONG_LOOP
        if path.guard != loop.guard:
            loop.guard = path.guard
            loop.unsure_rounds += 1
            stays = every(path.guard[loop.depth :])
            if not search.is_seen_set(stays) and search.is_plainly_clear(stays):
                raise NoReturn
            is_due |= loop.unsure_rounds > 1 and loop.unsure_rounds % _ROUNDS_BETWEEN_CHECKS == 1
        if is_due and self._is_impossible(path, "the loop"):
            raise NoReturn
        if loop.unsure_rounds > MOST_ROUNDS:
            raise Unmodelled(f"a loop can run for more than {MOST_ROUNDS} rounds")

    def _is_impossible(self, path: Path, what: str) -> bool:
        condition = every(path.guard)
        if search.is_seen_set(condition):
            return False
        self._notify(f"looking for the end of {what} in {describe(self._stack())}")
        found = search.find([condition])
        self._notify("")
        return found is None


def describe(stack: Stack) -> str:
    """The innermost place that has a source line, and is not in a system header or in ours."""
    places = [routine.module.metadata.describe(instruction.line) for routine, instruction in stack]
    known = [place for place in places if place]
    own = [place for place in known if not re.search(r"\(/usr/|/lib/clang/|^flipdrop_", place)]
    return (own or known or [shown(stack[-1][0].name) if stack else "the call"])[-1]


def _take(frame: _Frame, path: Path, edge: Edge) -> Block:
    registers, target = path.registers, edge.target
    if edge.moves:
        values = [registers[source] for _, source in edge.moves]
        for (slot, _), value in zip(edge.moves, values):
            registers[slot] = value
    if target.round_end:
        frame.loops[target] = _Loop(len(path.guard), path.guard)
    return target


def _forks(path: Path, ways: Sequence[tuple[Bit, Edge]]) -> list[tuple[Path, Edge]]:
    for bit, edge in ways:
        if bit == TRUE or bit in path.guard:
            return [(path, edge)]
    return [(path.fork(bit), edge) for bit, edge in ways if bit and bit ^ 1 not in path.guard]


def _next_to_run(frame: _Frame, trims: bool) -> tuple[Block, Path]:
    waiting = frame.waiting
    if not waiting:
        raise NoReturn
    block = min(waiting, key=lambda block: -1 if block.is_cleanup else block.rank)
    paths = waiting.pop(block)
    if block.is_cleanup and len(paths) > 1:
        waiting[block], paths = paths[1:], paths[:1]
    path = merge(paths, block.live, frame.depth)
    if trims or len(paths) > 1:
        trim_guard(path, (other for each in waiting.values() for other in each), frame.depth)
    return block, path
