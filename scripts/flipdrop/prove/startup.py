"""Works out what a candidate's variables hold when one of its functions is called.

Its constructors and candidate_init are run for real, since filling a large table would take
the interpreter minutes. What they leave counts as constant, unless a later call may change it.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from flipdrop.prove import native
from flipdrop.prove.code import Code
from flipdrop.prove.ir.effects import written_variables
from flipdrop.prove.ir.program import Function, Program, shown
from flipdrop.prove.ir.variables import HEAP, HEAP_BLOCK, Placed, Start

# What start-up code may use from outside and still do the same on every run.
_REPEATABLE = re.compile(
    r"""llvm\.(?!.*(?:rdtsc|rdrand|rdseed|rdpid|readcyclecounter)).*
    | __cpu_\w+ | __dso_handle | __gxx_personality_v0 | __cxa_\w+ | __assert_fail | _Unwind_Resume
    | _Z(?!.*(?:random_device|chrono|fstream|filebuf|thread|3cin))
      (?:[nd][wla]|N?K?S[tsoad]|T[VIT]).*
    | (?:m|c|re|aligned_)alloc | posix_memalign | free | mem\w+ | str\w+ | qsort | bsearch
    | s?rand(?:om)? | l{0,2}abs | ffsl{0,2} | (?:sqrt|pow|exp2?|log(?:2|10)?|floor|ceil|l?round)f?
    | std(?:out|err) | v?(?:f|s|sn)?printf | f?puts | f?putc | putchar | fwrite | fflush | perror
    | abort | exit | atexit""",
    re.VERBOSE,
)


def find_start(code: Code, program: Program, entries: Sequence[str], seconds: float) -> Start:
    """`entries` are all the functions that may be called after the start. Raises native.Ended,
    native.HitUndefined, and children.Hung after `seconds`."""
    starters = [*program.constructors, *filter(None, [code.init])]
    variables = {name for name in program.reachable(entries) if _is_mutable(program, name)}
    placed: dict[str, Placed] = {}
    uncertain: dict[str, str] = {}
    if code.init or variables and starters:
        reached = program.reachable([*starters, *entries]) & program.symbols.keys()
        doubt = _unrepeatable(program, starters)
        try:
            placed = native.memory_after_start(code, program, reached, seconds)
        except native.CannotRun as cause:
            doubt = f"could not be run: {cause}"
        for name in written_variables(program, starters, {}) if doubt else ():
            uncertain[name] = f"{_called(name)} is set by start-up code that {doubt}"

    if variables:
        for name in written_variables(program, entries, _pointees(placed)):
            if name.startswith(HEAP) or _is_mutable(program, name):
                uncertain[name] = f"{_called(name)} changes between calls"
    return Start(placed, uncertain)


def _called(name: str) -> str:
    return HEAP_BLOCK if name.startswith(HEAP) else f"the variable {shown(name)}"


def _is_mutable(program: Program, name: str) -> bool:
    variable = program.variable(name)
    return variable is not None and not variable.is_constant


def _unrepeatable(program: Program, starters: Sequence[str]) -> str:
    for name in sorted(program.reachable(starters)):
        symbol = program.symbols.get(program.aliases.get(name, name))
        if not symbol and not _REPEATABLE.fullmatch(shown(name)):
            return f"uses {shown(name)}, and so may differ from run to run"
        if isinstance(symbol, Function) and re.search(r' asm [^"]*"(?![^"]*cpuid)', symbol.body):
            return f"has inline assembly in {shown(name)}"
    return ""


def _pointees(placed: Mapping[str, Placed]) -> dict[str, set[str]]:
    """Takes any aligned word for a pointer if its value could be one."""
    names = sorted(placed, key=lambda name: placed[name].address)
    starts = [placed[name].address for name in names]

    def around(address: int) -> list[str]:
        after = bisect_right(starts, address)
        near = names[max(0, after - 2) : after]  # it may be just past the end of the one before
        return [name for name in near if address <= placed[name].address + placed[name].size]

    return {
        name: {
            pointee
            for word in set(memoryview(each.data[: len(each.data) // 8 * 8]).cast("Q"))
            for pointee in around(word)
        }
        for name, each in placed.items()
    }
