"""The functions and variables in the LLVM IR of one or more source files."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from harness.program import Trouble
from harness.prove.ir.faults import Fault, Unmodelled
from harness.prove.ir.metadata import Metadata
from harness.prove.ir.order import Order
from harness.prove.ir.source import Unit
from harness.prove.ir.syntax import Instruction, Operand, Parser, Promise, parse_instruction
from harness.prove.ir.types import NAME, Layout, Type

_GLOBAL = re.compile(rf'(@{NAME})|"[^"]*"')
_FUNCTION = re.compile(rf"^define ([^@\n]*)(@{NAME})(\(.*) \{{\n((?:.*\n)*?)\}}$", re.M)
_VARIABLE = re.compile(rf"^(@{NAME}) = ((?:[\w()]+ )*?)(global|constant|alias) (.*)", re.M)
_IS_LOCAL = re.compile(r"\b(?:internal|private)\b")
# Such a definition may be inlined in its own file, whichever one the linker keeps.
_MAY_BE_INLINED = re.compile(r"_odr\b|\bavailable_externally\b")
_LINKAGE = re.compile(
    r"\b(?:internal|private|weak\w*|linkonce\w*|available_externally|dso_\w+|hidden|protected) "
)
_MAY_YIELD = re.compile(r"\b(?:weak|linkonce|available_externally|common|appending)")


class IrModule:
    """One source file. Its static names get a prefix, so that they differ from another's."""

    def __init__(self, source: Unit, number: int) -> None:
        self.source, text = source, source.ir
        local = re.findall(rf"^(@{NAME}) = (?:internal|private) ", text, re.M)
        local += re.findall(rf"^define (?:internal|private) [^@\n]*(@{NAME})", text, re.M)
        renamed = {name: re.sub('^@"?', rf"\g<0>file{number}.", name) for name in local}
        self.text = _GLOBAL.sub(lambda found: renamed.get(found[0], found[0]), text)
        types = dict(re.findall(rf"^(%{NAME}) = type (.*)", text, re.M))
        self.layout = Layout(types, 16 if re.search("^target data.*-i128:128", text, re.M) else 8)
        self.triple = "".join(re.findall(r'^target triple = "(.*)"', text, re.M))
        self.metadata = Metadata(source, self.text)

    @cached_property
    def order(self) -> Order:
        return Order(self.source.lines)

    def with_functions(self, text_of: Callable[[str, "Function"], str]) -> str:
        """The text, with each definition as `text_of` gives it."""
        return _FUNCTION.sub(lambda x: text_of(x[2], Function(self, x[1], x[3], x[4])), self.text)

    def parse(self, line: str) -> Instruction:
        instruction = parse_instruction(line, self.layout)
        try:
            if not instruction.fault:
                self.metadata.complete(instruction)
        except Fault as fault:
            instruction.fault = fault
        return instruction


class Function(NamedTuple):
    module: IrModule
    linkage: str
    header: str  # from the parameters on
    body: str

    def parameters(self) -> list[Operand]:
        parser = Parser(self.header, self.module.layout)
        parser.expect("(")
        return parser.list_until(")", parser.parameter)

    def result_promises(self) -> tuple[Promise, ...]:
        parser = Parser(_LINKAGE.sub("", self.linkage), self.module.layout)
        _, promises = parser.attributes()
        parser.type()  # which refuses an attribute that is not known
        return promises

    def blocks(self) -> dict[str, list[Instruction]]:
        """The instructions under each label, with the entry first."""
        body = re.sub(r"\n(?: {4,}|(?=  \]))", " ", self.body)
        blocks = {}
        for paragraph in body.strip().split("\n\n"):
            heading, *lines = paragraph.splitlines()
            label = "%" + heading.rpartition(":")[0].partition(": ")[0]
            blocks[label] = [self.module.parse(line.strip()) for line in lines]
        return blocks


class Variable(NamedTuple):
    module: IrModule
    linkage: str
    is_constant: bool
    definition: str  # from the type on

    def type(self) -> Type:
        return Parser(self.definition, self.module.layout).type()

    def content(self) -> Operand:
        return Parser(self.definition, self.module.layout).operand()

    def alignment(self) -> int:
        return int([1, *re.findall(r", align (\d+)", self.definition)][-1])


class Program:
    """Nothing is parsed before it is needed, so code that no proof reaches may use anything."""

    def __init__(self, sources: Sequence[Unit]) -> None:
        self.modules = [IrModule(source, number) for number, source in enumerate(sources)]
        self.symbols: dict[str, Function | Variable] = {}
        self.aliases: dict[str, str] = {}
        self.constructors: list[str] = []
        self._opaque: set[str] = set()  # defined in assembly, or by a choice at load time
        self._mentions: dict[str, set[str]] = {}
        self._rivals: dict[str, list[Function | Variable]] = {}  # definitions that were not kept
        for module in self.modules:
            self._opaque.update(
                re.findall(r"^(@\w+)(?:\.ifunc)? = [\w ]*ifunc ", module.text, re.M)
            )
            for line in re.findall(r"^module asm (.*)", module.text, re.M):
                self._opaque.update(f"@{label}" for label in re.findall(r"(\w+):", line))
            for linkage, name, header, body in _FUNCTION.findall(module.text):
                self._define(name, Function(module, linkage, header, body))
            for name, linkage, kind, rest in _VARIABLE.findall(module.text):
                if name == "@llvm.global_ctors":
                    self.constructors += globals_in(rest)
                elif kind == "alias":
                    self.aliases[name] = globals_in(rest)[-1]
                elif not re.search(r"\bextern(al|_weak)\b", linkage):
                    self._define(name, Variable(module, linkage, kind == "constant", rest))
        # A C++ file's one constructor only calls a function for each variable, to set that up.
        self.constructors = [
            part for name in self.constructors
            for part in (sorted(self.mentions(name)) if "_GLOBAL__sub_I" in name else [name])
        ]

    def defines(self, name: str) -> bool:
        """As a function, though perhaps not one that can be read."""
        return self.function(name) is not None or name in self._opaque

    def function(self, name: str) -> Function | None:
        found = self.symbols.get(self.aliases.get(name, name))
        return found if isinstance(found, Function) else None

    def variable(self, name: str) -> Variable | None:
        found = self.symbols.get(self.aliases.get(name, name))
        return found if isinstance(found, Variable) else None

    def require_one_meaning(self, name: str) -> None:
        """Each file may use its own definition of an inline function or variable, or another's."""
        name = self.aliases.get(name, name)
        rivals = self._rivals.get(name, ())
        if not all(self._are_alike(self.symbols[name], rival, set()) for rival in rivals):
            raise Unmodelled(f"{shown(name)} has different definitions in two of the files")

    def exported_functions(self) -> list[str]:
        named = ((name, self.function(name)) for name in (*self.symbols, *self.aliases))
        readable = [name for name, found in named if found and not _IS_LOCAL.search(found.linkage)]
        return [*readable, *self._opaque]

    def reachable(self, roots: Iterable[str]) -> set[str]:
        """The roots and all names that they lead to, whether or not those are defined."""
        found: set[str] = set()
        pending = list(roots)
        while pending:
            name = pending.pop()
            if name not in found:
                found.add(name)
                pending += self.mentions(name)
        return found

    def mentions(self, name: str) -> set[str]:
        if name not in self._mentions:
            text = self.aliases.get(name, "")
            kept = [self.symbols[name]] if name in self.symbols else []
            for symbol in kept + self._rivals.get(name, []):
                text += symbol.body if isinstance(symbol, Function) else f"{symbol.definition}\n"
            # A sanitizer's check is passed a description of itself, which is no part of the code.
            self._mentions[name] = set(globals_in(re.sub(r"@__ubsan_.*", "", text)))
        return self._mentions[name]

    def _define(self, name: str, symbol: Function | Variable) -> None:
        """As a linker does."""
        earlier = self.symbols.get(name)
        if earlier and _MAY_YIELD.search(symbol.linkage):
            symbol, earlier = earlier, symbol
        elif earlier and not _MAY_YIELD.search(earlier.linkage):
            raise Trouble(f"{shown(name)} is defined in two of the files")
        self.symbols[name] = symbol
        if earlier and (_MAY_BE_INLINED.search(earlier.linkage) or "weak" in symbol.linkage):
            self._rivals.setdefault(name, []).append(earlier)

    def _are_alike(
        self, a: Function | Variable, b: Function | Variable, assumed: set[tuple[str, str]]
    ) -> bool:
        """Two static functions or constants may stand for each other, if they are alike too."""
        (shape, names), (other_shape, other_names) = _outline(a), _outline(b)
        pairs = {pair for pair in zip(names, other_names) if pair[0] != pair[1]} - assumed
        assumed |= pairs
        parts = [(self.symbols.get(x), self.symbols.get(y)) for x, y in pairs]
        return shape == other_shape and all(
            x and y and (isinstance(x, Function) or x.is_constant)
            and self._are_alike(x, y, assumed)
            for x, y in parts
        )


def _outline(symbol: Function | Variable) -> tuple[object, list[str]]:
    """A definition with its global names left out, and those names."""
    names: list[str] = []

    def nameless(part: object) -> object:
        if isinstance(part, Instruction):
            is_check = "@__ubsan_" in part.line  # it is given a description of its place
            return is_check or (replace(part, operands=[]), nameless(part.operands))
        if isinstance(part, Operand):
            return part.type, nameless(part.source)
        if isinstance(part, str) and part[0] == "@":
            names.append(part)
            return "@"
        return [*map(nameless, part)] if isinstance(part, list) else part

    parts = [*symbol.blocks().values()] if isinstance(symbol, Function) else symbol.content()
    return nameless(parts), names


def globals_in(text: str) -> list[str]:
    return [name for name in _GLOBAL.findall(text) if name]


def shown(name: str) -> str:
    """As the source has it, but for C++'s mangling."""
    return re.sub(r"^[@%](file\d+\.)?", "", name.replace('"', ""))
