"""Finds the variables that some functions may write, without running them.

It follows pointers through registers, memory and calls, taking no account of the order of
instructions or of a variable's parts. So it may name too many, but never too few.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from harness.prove.ir.program import Function, Program, globals_in
from harness.prove.ir.syntax import Instruction, Operand
from harness.prove.ir.types import NAME
from harness.prove.ir.variables import HEAP

# A function is followed once for each chain of this many calls that leads to it, so that an
# accessor used on both a table and a local array does not mix the two up.
_CALLS_TOLD_APART = 3

_ONLY_READS = re.compile(
    r"@(?:__ubsan_.*|flipdrop_folded|__assert_fail|_ZSt21__glibcxx_assert_fail.*|memcmp"
    r"|_ZSt\d+__throw_.*|llvm\.(?!.*(?:mem|store|scatter|maskmov|movnt|atomic|\.st\d|va_)).*)"
)
_COPIES = re.compile(r"@llvm\.mem(?:cpy|move)\..*")

Thing = object  # a global's name, or where a local variable or a block is made
Context = tuple[str, tuple[int, ...]]  # a function, and the calls that lead to it


def written_variables(
    program: Program, roots: Iterable[str], pointees: Mapping[str, Iterable[str]]
) -> set[str]:
    """`pointees` has what each variable points to at the start, beyond its initialiser."""
    analysis = _Analysis(program, pointees)
    analysis.contexts.update(
        {(root, ()): defaultdict(set) for root in roots if program.function(root)}
    )
    while analysis.has_grown:
        analysis.has_grown = False
        for context in list(analysis.contexts):
            analysis.visit(context)
    return {thing for thing in analysis.written if isinstance(thing, str)}


class _Analysis:
    def __init__(self, program: Program, pointees: Mapping[str, Iterable[str]]) -> None:
        self.contexts: dict[Context, dict[str, set[Thing]]] = {}  # what each register may point to
        self.written: set[Thing] = set()
        self.has_grown = True
        self._program, self._pointees = program, pointees
        self._contents: dict[Thing, set[Thing]] = {}
        self._code: dict[str, list[Instruction]] = {}

    def visit(self, context: Context) -> None:
        registers = self.contexts[context]
        for instruction in self._instructions(context[0]):
            values = [self._value(operand, registers) for operand in instruction.operands]
            here = {(context, id(instruction))}
            result: set[Thing] = set()
            match instruction.opcode:
                case "alloca":
                    result |= here
                case "load":
                    result = self._held_by(values[0])
                case "store":
                    self._write(values[1], values[0])
                case "getelementptr":
                    result = values[0]
                case "ret":
                    self._add(registers["ret"], set().union(*values))
                case "call":
                    for callee in list(values[-1]):
                        result |= self._call(context, instruction, callee, values[:-1])
                case "unmodelled":
                    names = re.findall(rf"%{NAME}", instruction.line)
                    given = set(globals_in(instruction.line)).union(*(registers[n] for n in names))
                    result = self._do_anything(given | here)
                case "sub" if values[1]:
                    pass  # the distance between two pointers points nowhere
                case "icmp":
                    pass
                case _:
                    result = result.union(*values)
            if instruction.result:
                self._add(registers[instruction.result], result)

    def _call(
        self, caller: Context, call: Instruction, callee: Thing, arguments: list[set[Thing]]
    ) -> set[Thing]:
        name = str(callee)
        function = self._program.function(name)
        # A function pointer seems to point to all that its neighbours in a structure do.
        if self._program.variable(name) or name.startswith(HEAP):
            return set()
        if function:
            parameters = _parameters(function)
            if len(arguments) < len(parameters):
                return set()
            registers = self._enter(name, (*caller[1], id(call))[-_CALLS_TOLD_APART:])
            for parameter, value in zip(parameters, arguments):
                self._add(registers[parameter], value)
            self._do_anything(set().union(*arguments[len(parameters) :]))  # those behind "..."
            return registers["ret"]
        if _COPIES.fullmatch(name):
            self._write(arguments[0], self._held_by(arguments[1]))
            return set()
        given: set[Thing] = set().union(*arguments)
        if _ONLY_READS.fullmatch(name):
            return given | self._held_by(given)
        return self._do_anything(given | {(caller, id(call))})

    def _enter(self, name: str, calls: tuple[int, ...]) -> dict[str, set[Thing]]:
        if (name, calls) not in self.contexts:
            self.contexts[name, calls] = defaultdict(set)
            self.has_grown = True
        return self.contexts[name, calls]

    def _do_anything(self, given: set[Thing]) -> set[Thing]:
        """Unknown code may write whatever it can reach, and call any function there."""
        while more := self._held_by(given) - given:
            given = given | more
        self._write(given, given)
        for thing in given:
            if function := self._program.function(str(thing)):
                registers = self._enter(str(thing), ())
                for parameter in _parameters(function):
                    self._add(registers[parameter], given)
        return given

    def _write(self, targets: set[Thing], value: set[Thing]) -> None:
        for target in targets:
            variable = self._program.variable(str(target)) if isinstance(target, str) else None
            if not (variable and variable.is_constant):
                self.written.add(target)
                self._add(self._content(target), value)

    def _held_by(self, things: set[Thing]) -> set[Thing]:
        return set().union(*map(self._content, things))

    def _content(self, thing: Thing) -> set[Thing]:
        if thing not in self._contents:
            self._contents[thing] = set()
            if isinstance(thing, str):
                self._contents[thing].update(self._pointees.get(thing, ()))
                if self._program.variable(thing):
                    self._contents[thing].update(self._program.mentions(thing))
        return self._contents[thing]

    def _add(self, known: set[Thing], more: set[Thing]) -> None:
        if not more <= known:
            known |= more
            self.has_grown = True

    def _value(self, operand: Operand, registers: dict[str, set[Thing]]) -> set[Thing]:
        source = operand.source
        if isinstance(source, str) and source[0] in "%@":
            return (
                registers[source]
                if source[0] == "%"
                else {self._program.aliases.get(source, source)}
            )
        parts = source.operands if isinstance(source, Instruction) else source
        if isinstance(parts, list):
            return set().union(*(self._value(part, registers) for part in parts))
        return set()

    def _instructions(self, name: str) -> list[Instruction]:
        if name not in self._code:
            function = self._program.function(name)
            assert function
            self._code[name] = [each for block in function.blocks().values() for each in block]
        return self._code[name]


def _parameters(function: Function) -> list[str]:
    return re.findall(rf" (%{NAME})(?=,|\))", function.header.partition(" personality ")[0])
