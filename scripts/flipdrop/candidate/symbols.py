"""Which of the candidate's functions the user's files define, and which they only meant to."""

import difflib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from flipdrop import children
from flipdrop.candidate.files import LIBRARY, File, label
from flipdrop.candidate.libraries import needs_of
from flipdrop.candidate.steps import StepFailed
from flipdrop.program import Trouble, require_tool

INIT = "candidate_init"
PAIRS = "flipdrop_pair_lines_1"  # which <flipdrop/pair.h> defines
KERNELS = [
    *(
        f"candidate_othello{size}_{rule}{form}"
        for form in ("", "_batch")
        for size in (8, 6)
        for rule in ("moves", "flips")
    ),
    "candidate_blocks_solve",
]

# The fuzzers' and sanitizers' symbols, which the program that loads a module defines.
_RUNTIME = re.compile(r"__(afl|asan|cmplog|lsan|sancov|sanitizer|ubsan|st(art|op)___sancov)")

_NONE_DEFINED = """\
{files}: none of a candidate's functions is defined. Define at least one of these, neither
static nor inline{exported}:
    uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent);
    uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square);
    int candidate_blocks_solve(const uint8_t *cells, int rows, int columns);
<flipdrop/candidate.h> has the rest: othello6, and the _batch forms. Or pair two functions of your
own with FLIPDROP_PAIR, from <flipdrop/pair.h>."""

_MANGLED = """\
{file}: {function} has C++ linkage, so it cannot be found. Put extern "C" before it, or
#include <flipdrop/candidate.h> and give it exactly the parameters declared there."""


def defined_names(file: File, built: Path) -> set[str]:
    """Of global symbols. A C++ function's name comes with its parameters."""
    command = [require_tool("nm", "binutils"), "--demangle", "--defined-only", "--extern-only"]
    command += ["--dynamic"] * (file.kind == LIBRARY)
    done = children.run([*command, built], accept=children.ANY_STATUS)
    if done.status != 0 or "__gnu_lto_slim" in done.output:
        raise StepFailed(done.errors.rstrip())
    return {line.split(maxsplit=2)[-1].partition("@")[0] for line in done.output.splitlines()}


def require_kernels(names: Mapping[File, set[str]]) -> None:
    """A function that was meant for us and is passed over would seem to have been checked."""
    defined = set().union(*names.values())
    for file in names:
        for name in sorted(names[file]):
            mangled = re.fullmatch(r"(?:\w+::)*(\w+)\([^()]*\)", name)
            if mangled and mangled[1] in (INIT, *KERNELS) and mangled[1] not in defined:
                raise Trouble(_MANGLED.format(file=label([file]), function=mangled[1]))
            _warn_if_misspelt(file, name, defined)
    if defined.isdisjoint([*KERNELS, PAIRS]):
        exported = ", and export it" * any(file.kind == LIBRARY for file in names)
        raise Trouble(_NONE_DEFINED.format(files=label(list(names)), exported=exported))


def require_resolved(files: Sequence[File], library: Path, *, with_calls: bool) -> None:
    """The loader would name only the first symbol that it lacks."""
    undefined = needs_of(library, with_calls=with_calls).undefined
    if missing := [name for name in undefined if not _RUNTIME.match(name)]:
        names = children.run([require_tool("c++filt", "binutils"), *missing]).output.splitlines()
        why = "" if with_calls else " An instrumented build keeps even the code that nothing calls."
        raise Trouble(f"{label(files)} cannot be loaded: {explain_undefined(names)}{why}")


def explain_undefined(names: Sequence[str]) -> str:
    return (
        f"undefined symbol{'s' * (len(names) > 1)}: {', '.join(names)}\n"
        "Add each file that defines one, to the project's sources or with one more --candidate."
    )


def _warn_if_misspelt(file: File, name: str, defined: set[str]) -> None:
    if name in (INIT, *KERNELS) or not name.isidentifier():
        return
    absent = [each for each in (INIT, *KERNELS) if each not in defined]
    for meant in difflib.get_close_matches(name, absent, n=1, cutoff=0.9):
        warning = f"{label([file])}: {name} is never called; did you mean {meant}?"
        print(f"flipdrop: warning: {warning}", file=sys.stderr)
