"""Which of the candidate's functions the user's files define, and which they only meant to."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from harness import children
from harness.candidate.files import LIBRARY, File, label
from harness.candidate.libraries import needs_of
from harness.candidate.steps import StepFailed, preprocessed
from harness.program import Trouble, require_tool

INIT = "candidate_init"
PAIRS = "flipdrop_lines_2"  # which <flipdrop/pair.h> defines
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

_DEFINITION = re.compile(rb"\b(candidate_\w+)\s*\([^(){};]*\)\s*(?:noexcept\s*)?(?:->[^;{}]*)?\{")
_LOCAL = "static "

_NONE_DEFINED = """\
{files}: none of a candidate's functions is defined. Define at least one of these, neither
static nor inline{exported}:
    uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent);
    uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square);
    int candidate_blocks_solve(const uint8_t *cells, int rows, int columns);
<flipdrop/candidate.h> has the rest: othello6, and the _batch forms. Or pair two functions of your
own, as <flipdrop/pair.h> says, or two engines, as <flipdrop/game.h> does."""

_MANGLED = """\
{file}: {function} has C++ linkage, so it cannot be found. Put extern "C" before it, or
#include <flipdrop/candidate.h> and give it exactly the parameters declared there."""


def defined_names(file: File, built: Path) -> set[str]:
    """Of global functions, and of our own symbols. A C++ function's name comes with its
    parameters. A compiler drops unused static functions, so these are looked for in the source."""
    command = [require_tool("nm", "binutils"), "--demangle", "--defined-only", "--extern-only"]
    command += ["--dynamic"] * (file.kind == LIBRARY)
    done = children.run([*command, built], accept=children.ANY_STATUS)
    if done.status != 0 or "__gnu_lto_slim" in done.output:
        raise StepFailed(done.errors.rstrip())
    symbols = (line.partition("@")[0].split(maxsplit=2) for line in done.output.splitlines())
    names = {name for *_, kind, name in symbols if kind in "TWi" or name.startswith("flipdrop_")}
    code = b"" if file.kind == LIBRARY else preprocessed(built).read_bytes()
    written = {name.decode() for name in _DEFINITION.findall(code)}
    return names | {_LOCAL + name for name in written - names}


def require_kernels(names: Mapping[File, set[str]]) -> None:
    """A function that was meant for us and is passed over would seem to have been checked."""
    defined = set().union(*names.values())
    known = [INIT, *KERNELS]
    for file in names:
        for name in sorted(names[file]):
            mangled = re.fullmatch(r"(?:\w+::)*(\w+)\([^()]*\)", name)
            plain = mangled[1] if mangled else name.removeprefix(_LOCAL)
            if mangled and plain in known and plain not in defined:
                raise Trouble(_MANGLED.format(file=label([file]), function=plain))
            # candidate_init is short enough to be like a helper's name, such as candidate_bit.
            is_helper = name.startswith(_LOCAL) or "::" in name
            _refuse_misspelling(file, plain, KERNELS if is_helper else known, defined)
    if defined.isdisjoint([*KERNELS, PAIRS]):
        exported = ", and export it" * any(file.kind == LIBRARY for file in names)
        raise Trouble(_NONE_DEFINED.format(files=label(list(names)), exported=exported))
    for file, name in product(names, known):
        if _LOCAL + name in names[file] and name not in defined:
            raise Trouble(f"{label([file])}: {name} is static or inline, so it cannot be called")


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


def _refuse_misspelling(file: File, name: str, known: Sequence[str], defined: set[str]) -> None:
    # An absent function is the likelier to be meant, as when a 6 and an 8 are equally close.
    for edits, meant in product((1, 2), sorted(known, key=lambda each: each in defined)):
        if name not in known and _is_within(edits, name, meant):
            raise Trouble(
                f"{label([file])}: {name} would never be called; did you mean {meant}? "
                "If not, give it a name that is less alike"
            )


def _is_within(edits: int, a: str, b: str) -> bool:
    """An edit adds, drops or changes a letter, or swaps two neighbours."""
    if edits == 0 or abs(len(a) - len(b)) > edits:
        return a == b
    same = len(os.path.commonprefix([a, b]))
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])] + [(a[2:], b[2:])] * (a[:2] == b[1::-1])
    return any(_is_within(edits - 1, *rest) for rest in rests)
