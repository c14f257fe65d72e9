"""Compiles a C file to LLVM IR, and finds its functions, types and constants."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from flipdrop.program import Trouble, require_tool
from flipdrop.prove.instructions import Instruction, Operand, parse_constant, parse_instruction
from flipdrop.prove.layout import Refused, Type, Words

# No optimiser runs, since one may hide undefined behaviour. -O1 only makes the front end
# mark where each variable's life starts and ends.
_FLAGS = "-S -emit-llvm -O1 -Xclang -disable-llvm-passes -fno-discard-value-names".split()
_FLAGS += ["-std=c11", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE"]


class Function(NamedTuple):
    parameters: list[str]
    blocks: dict[str, list[str]]  # the lines under each label, the entry first


class Module:
    """Lines are parsed when first run, so code that no proof reaches may use anything."""

    def __init__(self, text: str) -> None:
        self._types = dict(re.findall(r"^(%\S+) = type (.*)", text, re.M))
        self._constants = dict(re.findall(r"^(@\S+) = (?:\w+ )*?constant (.*)", text, re.M))
        self._functions = {
            name: Function(re.findall(r"(%[-\w.$]+)(?:,|$)", parameters), _blocks(body))
            for name, parameters, body in re.findall(
                r"^define [^@]*(@[-\w.$]+)\(([^\n]*)\)[^\n()]*\{\n(.*?)^\}", text, re.M | re.S
            )
        }
        self._parsed: dict[str, Instruction] = {}

    def function(self, name: str) -> Function:
        if name not in self._functions:
            raise Refused(f"the function {name} is not defined in this file")
        return self._functions[name]

    def constant(self, name: str) -> Operand:
        if name not in self._constants:
            raise Refused(f"{name} is not a constant defined in this file")
        return parse_constant(self._constants[name], self._types)

    def type(self, name: str) -> Type:
        return Words(name, self._types).type()

    def instruction(self, line: str) -> Instruction:
        if line not in self._parsed:
            self._parsed[line] = parse_instruction(line, self._types)
        return self._parsed[line]


def compile_module(source: Path, flags: Sequence[str] = ()) -> Module:
    command = [require_tool("clang", "clang"), *_FLAGS, *flags, "-o", "-", str(source.absolute())]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise Trouble(f"clang could not compile {source}:\n{done.stderr.rstrip()}")
    return Module(done.stdout)


def _blocks(body: str) -> dict[str, list[str]]:
    blocks: dict[str, list[str]] = {}
    for paragraph in body.strip().split("\n\n"):
        heading, *lines = paragraph.splitlines()
        blocks["%" + heading.partition(":")[0]] = [line.strip() for line in lines]
    return blocks
