"""Runs LLVM IR on unknown data, once for each path that the data can take."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from flipdrop.program import Trouble
from flipdrop.prove import integers, memory
from flipdrop.prove.instructions import ARITHMETIC, CASTS, Instruction, Operand
from flipdrop.prove.layout import Refused, Type
from flipdrop.prove.memory import Pointer, Value
from flipdrop.prove.module import Module
from flipdrop.prove.solver import Term, find_model, z3

Result = TypeVar("Result")
Registers = dict[str, Value]

MAX_DECISIONS = 12  # on one path
MAX_BLOCKS = 1_000_000  # entered on one path


def every_path(
    module: Module, assumed: Sequence[Term], run: Callable[["Machine"], Result]
) -> Iterator[tuple[list[Term], Result]]:
    """Gives what `run` returns on each path, with the conditions for taking that path."""
    pending: list[list[bool]] = [[]]
    while pending:
        machine = Machine(module, assumed, pending.pop())
        result = run(machine)
        pending += machine.other_paths
        yield machine.conditions, result


class Machine:
    """Follows `route` at the first branches on unknown data, and finds its own way after."""

    def __init__(self, module: Module, assumed: Sequence[Term], route: list[bool]) -> None:
        self.module = module
        self.conditions = list(assumed)
        self.other_paths: list[list[bool]] = []
        self._route = route
        self._decisions = 0
        self._blocks_entered = 0
        self._constants: dict[str, Pointer] = {}

    def call(self, name: str, *arguments: Value) -> Value:
        function = self.module.function(name)
        if len(arguments) != len(function.parameters):
            raise Refused(f"{name} takes {len(function.parameters)} arguments")
        registers = dict(zip(function.parameters, arguments))
        variables: list[Pointer] = []
        previous, label = "", next(iter(function.blocks))
        while True:
            self._blocks_entered += 1
            if self._blocks_entered > MAX_BLOCKS:
                raise Refused(f"{name} does not seem to end")
            try:
                for line in function.blocks[label]:
                    instruction = self.module.instruction(line)
                    value = self._execute(instruction, registers, previous)
                    registers[instruction.result] = value
                    if instruction.opcode == "alloca":
                        variables.append(value)
            except Refused as refusal:
                raise Trouble(f"in {name[1:]}: {refusal}, at `{line}`") from refusal
            if instruction.opcode == "ret":
                for variable in variables:
                    variable.region.release()
                return value
            previous, label = label, value

    def _execute(self, instruction: Instruction, registers: Registers, previous: str = "") -> Value:
        """Gives the instruction's result: for a branch, the label to go to."""
        opcode, type, operands = instruction.opcode, instruction.type, instruction.operands
        if opcode == "phi":  # one at a time will do: the front end's never feed each other
            return self._evaluate(operands[instruction.labels.index(previous)], registers)
        values = [self._evaluate(operand, registers) for operand in operands]
        match opcode:
            case "load":
                return memory.load(values[0], type)
            case "store":
                return memory.store(values[1], operands[0].type, values[0])
            case "alloca":
                return memory.allocate(instruction.result, type.size)
            case "bitcast":
                return values[0]
            case "call":
                return self._call(instruction, values)
            case "getelementptr":
                return _address(type, operands, values)
            case "br":
                return instruction.labels[0 if not values or self._decide(values[0]) else 1]
            case "ret":
                return values[0] if values else None
            case "extractvalue":
                return values[0][int(instruction.detail)]
        return self._calculate(instruction, values)

    def _calculate(self, instruction: Instruction, values: list[Value]) -> Value:
        opcode, bits = instruction.opcode, instruction.operands[-1].type.bits
        if opcode == "icmp" and any(isinstance(value, Pointer) for value in values):
            values = memory.comparable(values[0], values[1])
        if any(isinstance(value, (Pointer, list)) for value in values):
            raise Refused(f"{opcode} is modelled on integers only")
        if opcode in CASTS:
            return integers.resize(opcode, values[0], bits, instruction.type.bits)
        if opcode == "select":
            return integers.select(values[0], values[1], values[2], bits)
        a, b = values
        if opcode in ARITHMETIC:
            integers.require_defined(opcode, instruction.detail, a, b, bits, self._forbid)
            return integers.calculate(opcode, a, b, bits)
        return integers.compare(instruction.detail, a, b, bits)

    def _evaluate(self, operand: Operand, registers: Registers) -> Value:
        source = operand.source
        if isinstance(source, str):
            return registers[source] if source[0] == "%" else self._constant(source)
        if isinstance(source, int):
            return source
        if isinstance(source, list):
            return [self._evaluate(member, registers) for member in source]
        return self._execute(source, registers)

    def _constant(self, name: str) -> Pointer:
        if name not in self._constants:
            content = self.module.constant(name)
            address = self._constants[name] = memory.allocate(name, content.type.size)
            memory.store(address, content.type, self._evaluate(content, {}))
            address.region.writable = False
        return self._constants[name]

    def _call(self, instruction: Instruction, arguments: list[Value]) -> Value:
        name = instruction.detail
        if name.startswith("@llvm."):
            return self._intrinsic(name.split(".")[1], instruction.type, arguments)
        for index, operand in enumerate(instruction.operands):
            if operand.copied:
                original = arguments[index]
                arguments[index] = memory.allocate("an argument", operand.copied.size)
                memory.copy(arguments[index], original, operand.copied.size)
        return self.call(name, *arguments)

    def _intrinsic(self, name: str, type: Type, arguments: list[Value]) -> Value:
        if name == "lifetime":
            return memory.as_pointer(arguments[-1]).region.forget()
        if name in ("memcpy", "memmove"):
            return memory.copy(arguments[0], arguments[1], _known(arguments[2], "a length"))
        if name == "memset":
            return memory.fill(arguments[0], arguments[1], _known(arguments[2], "a length"))
        return integers.builtin(name, arguments, type.bits, self._forbid)

    def _can_hold(self, condition: Term) -> bool:
        return find_model([*self.conditions, condition]) is not None

    def _forbid(self, bit: Value, complaint: str) -> None:
        if bit if isinstance(bit, int) else self._can_hold(bit == 1):
            raise Refused(complaint)

    def _decide(self, bit: Value) -> bool:
        if isinstance(bit, int):
            return bool(bit)
        if self._decisions == MAX_DECISIONS:
            raise Refused(f"one path has more than {MAX_DECISIONS} branches on unknown data")
        if self._decisions == len(self._route):
            can_be_set = self._can_hold(bit == 1)
            if can_be_set and self._can_hold(bit == 0):
                self.other_paths.append([*self._route, False])
            self._route.append(can_be_set)
        taken = self._route[self._decisions]
        self._decisions += 1
        self.conditions.append(bit == int(taken))
        return taken


def _known(number: Value, what: str) -> int:
    if isinstance(number, int):
        return number
    simplified = z3.simplify(number)
    if not z3.is_bv_value(simplified):
        raise Refused(f"{what} depends on unknown data")
    return int(simplified.as_long())


def _address(type: Type, operands: list[Operand], values: list[Value]) -> Pointer:
    first, *indices = (
        integers.signed(_known(value, "an address"), operand.type.bits)
        for operand, value in zip(operands[1:], values[1:])
    )
    distance = first * type.size
    for index in indices:
        offset, type = (
            (index * type.element.size, type.element) if type.element else type.members[index]
        )
        distance += offset
    return memory.as_pointer(values[0]).plus(distance)
