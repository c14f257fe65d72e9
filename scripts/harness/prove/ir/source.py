"""One file's IR, with what its source says that the IR does not."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from harness.prove.ir.faults import Fault, Undefined, Unmodelled

Position = tuple[int, int]  # the index of a line in the preprocessed text, and of a byte in that


class Mark(Enum):
    UNSEQUENCED = auto()
    NARROW_ARITHMETIC = auto()
    INDEPENDENT_ROUNDS = auto()
    FUSED_PRODUCTS = auto()  # gcc may add a product to something before it rounds
    # Whether gcc widens a bit-field of more than 32 bits before it computes with it.
    FIELD_IN_FULL = auto()
    FIELD_AS_IT_IS = auto()
    # gcc takes a signed vector's lanes not to overflow, while clang lets them wrap.
    SIGNED_ADD = auto()
    SIGNED_SUB = auto()
    SIGNED_MUL = auto()


# What it means to reach a line that is so marked.
FAULTS = {
    Mark.UNSEQUENCED: Undefined("a variable is changed and used with nothing to order the two"),
    Mark.NARROW_ARITHMETIC: Unmodelled(
        "gcc computes in the width of a bit-field, and clang in 64 bits; cast the field first"
    ),
    Mark.INDEPENDENT_ROUNDS: Unmodelled("what #pragma GCC ivdep promises is not modelled"),
}


@dataclass
class Unit:
    ir: str
    lines: list[str] = field(default_factory=list)  # preprocessed; blank in system headers
    marks: Mapping[int, set[Mark]] = field(default_factory=dict)  # by the line's index
    has_clangs_order: bool = True  # of evaluation, where the language leaves that open
    narrows_fields: bool = False  # as gcc does in C
    fault: Fault | None = None  # that stands in the way of every proof

    def counts_zeros_at(self, position: Position) -> bool:
        return re.match("__builtin_c[lt]z", self.lines[position[0]][position[1] :]) is not None
