"""The functions and variables in the LLVM IR of one or more source files."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from flipdrop.program import Trouble
from flipdrop.prove.ir.syntax import Operand, Parser
from flipdrop.prove.ir.types import NAME, Layout, Type

_GLOBAL = re.compile(rf'(@{NAME})|"[^"]*"')
_FUNCTION = re.compile(rf"^define ([^@\n]*)(@{NAME})(\(.*) \{{\n((?:.*\n)*?)\}}$", re.M)
_VARIABLE = re.compile(rf"^(@{NAME}) = ((?:[\w()]+ )*?)(global|constant|alias) (.*)", re.M)
_IS_LOCAL = re.compile(r"\b(?:internal|private)\b")
_MAY_YIELD = re.compile(r"\b(?:weak|linkonce|available_externally|common|appending)")


class Module:
    """One source file. Its static names get a prefix, so that they differ from another's."""

    def __init__(self, text: str, number: int) -> None:
        local = re.findall(rf"^(@{NAME}) = (?:internal|private) ", text, re.M)
        local += re.findall(rf"^define (?:internal|private) [^@\n]*(@{NAME})", text, re.M)
        renamed = {name: re.sub('^@"?', rf"\g<0>file{number}.", name) for name in local}
        self.text = _GLOBAL.sub(lambda found: renamed.get(found[0], found[0]), text)
        types = dict(re.findall(rf"^(%{NAME}) = type (.*)", text, re.M))
        self.layout = Layout(types, 16 if re.search("^target data.*-i128:128", text, re.M) else 8)
        self.triple = "".join(re.findall(r'^target triple = "(.*)"', text, re.M))

    def source_line(self, instruction: str) -> str | None:
        """As "function (file:line)", if the compiler has marked the instruction."""
        mark = re.search(r"!dbg (!\d+)", instruction)
        if not mark:
            return None
        scope = self._metadata[mark[1]]
        line, file = _field(scope, "line"), ""
        while "DISubprogram" not in scope.partition("(")[0]:
            scope = self._metadata[_field(scope, "scope")]
            file = file or _field(scope, "file")
        name = _field(self._metadata.get(file, ""), "filename")
        return f"{_field(scope, 'name')} ({name}:{line})" if line not in ("", "0") else None

    @cached_property
    def _metadata(self) -> dict[str, str]:
        return dict(re.findall(r"^(!\d+) = (.*)", self.text, re.M))


class Function(NamedTuple):
    module: Module
    linkage: str
    header: str  # from the parameters on
    body: str

    def parameters(self) -> list[Operand]:
        parser = Parser(self.header, self.module.layout)
        parser.expect("(")
        return parser.list_until(")", parser.parameter)

    def blocks(self) -> dict[str, list[str]]:
        """The instructions under each label, one to a line, with the entry first."""
        body = re.sub(r"\n(?: {4,}|(?=  \]))", " ", self.body)
        blocks: dict[str, list[str]] = {}
        for paragraph in body.strip().split("\n\n"):
            heading, *lines = paragraph.splitlines()
            blocks["%" + heading.rpartition(":")[0].partition(": ")[0]] = [*map(str.strip, lines)]
        return blocks


class Variable(NamedTuple):
    module: Module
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

    def __init__(self, texts: Sequence[str]) -> None:
        self.modules = [Module(text, number) for number, text in enumerate(texts)]
        self.symbols: dict[str, Function | Variable] = {}
        self.aliases: dict[str, str] = {}
        self.constructors: list[str] = []
        self._opaque: set[str] = set()  # defined in assembly, or by a choice at load time
        self._mentions: dict[str, set[str]] = {}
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

    def defines(self, name: str) -> bool:
        """As a function, though perhaps not one that can be read."""
        return self.function(name) is not None or name in self._opaque

    def function(self, name: str) -> Function | None:
        found = self.symbols.get(self.aliases.get(name, name))
        return found if isinstance(found, Function) else None

    def variable(self, name: str) -> Variable | None:
        found = self.symbols.get(self.aliases.get(name, name))
        return found if isinstance(found, Variable) else None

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
            symbol, text = self.symbols.get(name), self.aliases.get(name, "")
            if symbol:
                text = symbol.body if isinstance(symbol, Function) else symbol.definition
            # A sanitizer's check is passed a description of itself, which is no part of the code.
            self._mentions[name] = set(globals_in(re.sub(r"@__ubsan_.*", "", text)))
        return self._mentions[name]

    def _define(self, name: str, symbol: Function | Variable) -> None:
        """As a linker does."""
        earlier = self.symbols.get(name)
        if earlier and _MAY_YIELD.search(symbol.linkage):
            return
        if earlier and not _MAY_YIELD.search(earlier.linkage):
            raise Trouble(f"{shown(name)} is defined in two of the files")
        self.symbols[name] = symbol


def globals_in(text: str) -> list[str]:
    return [name for name in _GLOBAL.findall(text) if name]


def shown(name: str) -> str:
    """As the source has it, but for C++'s mangling."""
    return re.sub(r"^[@%](file\d+\.)?", "", name.replace('"', ""))


def _field(metadata: str, key: str) -> str:
    found = re.search(rf'\b{key}: (?:"([^"]*)"|([^,)]*))', metadata)
    return (found[1] or found[2] or "") if found else ""
