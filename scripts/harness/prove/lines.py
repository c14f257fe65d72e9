"""Finds the IR of each pair and game that a candidate declares."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from harness.program import Trouble
from harness.prove.ir.program import Program
from harness.prove.ir.syntax import Instruction, Operand


class Line(NamedTuple):
    """An entry of the manifest."""

    operation: str
    backend: str
    naive: str
    fast: str
    unit: int  # which of the files
    id: int


class ValueType(NamedTuple):
    """As flipdrop_type in <flipdrop/pair.h>. A function's name is empty for plain bytes."""

    size: int
    alignment: int
    construct: str
    assign: str


class Pair(NamedTuple):
    """As flipdrop_pair."""

    input: ValueType
    output: ValueType
    draw: str
    naive: str
    fast: str
    show: str
    is_plain: bool  # from FLIPDROP_PAIR


def record_of(program: Program, line: Line) -> str:
    """The name of the constant that lists the line's functions."""
    for name in program.symbols:
        if re.match(rf"@file{line.unit}\.(?:_Z.*\d)?flipdrop_{line.id}_(?:pair|rules)E?$", name):
            return name
    raise Trouble(f"{line.operation} is not in the files given, and a proof needs its source")


def pair_of(program: Program, line: Line) -> Pair:
    def layout(operand: Any) -> ValueType:
        size, alignment, construct, _, assign = operand.source
        return ValueType(size.source, alignment.source, _name(construct), _name(assign))

    input, output, *functions, kinds, _ = _members(program, record_of(program, line))[:8]
    draw, naive, fast, show = map(_name, functions)
    is_plain = isinstance(kinds.source, list)
    return Pair(layout(input), layout(output), draw, naive, fast, show, is_plain)


def lines_in(program: Program, variant: str) -> Iterator[Line]:
    """For a build that cannot be loaded here, and so cannot write its manifest."""

    def text(operand: Operand) -> str:
        return bytes(_members(program, _name(operand)))[:-1].decode(errors="replace")

    for name in program.symbols:
        if found := re.match(r"@file(\d+)\.(?:_Z.*\d)?flipdrop_(\d+)_lineE?$", name):
            members = _members(program, name)
            title, naive, fast, naive_expanded, fast_expanded = map(text, members[:5])
            if naive_expanded == fast_expanded:
                raise Trouble(f"{fast} is paired with itself, so nothing would be tested")
            line = Line(title, f"{fast}-{variant}" if variant else fast, naive, fast,
                        int(found[1]), int(found[2]))
            kind = "game" if "_rules" in record_of(program, line) else "pair"
            yield line._replace(operation=f"{kind}.{title}")


def _members(program: Program, name: str) -> Any:
    variable = program.variable(name)
    assert variable
    return variable.content().source


def _name(operand: Operand) -> str:
    """Of what a pointer points to, whatever casts it has; empty for NULL."""
    source = operand.source
    return _name(source.operands[0]) if isinstance(source, Instruction) else str(source or "")
