"""Compiles C and C++ to the LLVM IR that a proof reads."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass, field

from flipdrop import children
from flipdrop.program import Trouble, require_tool
from flipdrop.prove.ir.models.libc import SANITIZER_FLAGS
from flipdrop.prove.ir.variables import Start

# No optimiser runs, since one may hide undefined behaviour. The -O only has the front end
# define __OPTIMIZE__, keep inline functions and mark where each variable's life starts and ends.
FIRST_FLAGS = ["-O1", "-fPIC"]
_LAST_FLAGS = [
    *"-S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -w".split(),
    *"-gline-tables-only -U_FORTIFY_SOURCE -fno-lto -fno-sanitize=all".split(),
    *SANITIZER_FLAGS,
]
_SHOWN_LINES = 40


@dataclass
class Code:
    texts: list[str]  # the IR of each file
    linker: list[str]  # the clang that made it, with its target
    libraries: Sequence[str] = ()
    init: str = ""  # the function that must be called first, if any
    allows_wide_shifts: bool = False
    start: Start = field(default_factory=Start)


def compile_to_ir(command: Sequence[str], source: str, allows_wide_shifts: bool = False) -> str:
    flags = [*_LAST_FLAGS, *["-fno-sanitize=shift"] * allows_wide_shifts]
    done = children.run([*command, *flags, "-o", "-", source], accept=children.ANY_STATUS)
    if done.status != 0:
        said = done.errors.rstrip().splitlines()[:_SHOWN_LINES]
        raise Trouble("\n".join([f"{source} does not compile with {command[0]}:", *said]))
    return done.output


def is_foreign(target: str) -> bool:
    """Takes a processor's name, or a triple that starts with one."""
    return target.partition("-")[0] != platform.machine()


def demangled(text: str) -> str:
    """With C++'s names as its source has them."""
    if "_Z" not in text:
        return text
    return children.run([require_tool("c++filt", "binutils")], input=text.encode()).output
