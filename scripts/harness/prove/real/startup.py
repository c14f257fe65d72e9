"""Works out what a candidate's variables hold when one of its functions is called.

Its constructors and candidate_init are run for real, since filling a large table would take
the interpreter minutes. What they leave counts as constant, unless a later call may change it.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from harness.prove.ir.effects import written_variables
from harness.prove.ir.faults import Junk, Undefined, Unmodelled
from harness.prove.ir.program import Function, Program, shown
from harness.prove.ir.variables import HEAP, HEAP_BLOCK, Placed, Start
from harness.prove.real.build import RealBuild
from harness.prove.real.driver import CannotRun, Driver
from harness.prove.real.snapshots import Snapshot, driver_of_ir, take_snapshot

# What start-up code may use from outside and still do the same on every run.
_REPEATABLE = re.compile(
    r"""llvm\.(?!.*(?:rdtsc|rdrand|rdseed|rdpid|readcyclecounter)).*
    | __cpu_\w+ | __dso_handle | __gxx_personality_v0 | __cxa_\w+ | __assert_fail | _Unwind_Resume
    | _Z(?!.*(?:random_device|chrono|fstream|filebuf|thread|3cin))
      (?:[nd][wla]|N?K?S[tsoad]|T[VIT]).*
    | (?:m|c|re|aligned_)alloc | posix_memalign | free | mem\w+ | str\w+ | qsort | bsearch
    | s?rand(?:om)? | l{0,2}abs | ffsl{0,2} | (?:sqrt|pow|exp2?|log(?:2|10)?|floor|ceil|l?round)f?
    | std(?:out|err) | v?(?:f|s|sn)?printf | f?puts | f?putc | putchar | fwrite | fflush | perror
    | abort | exit | atexit | flipdrop_folded""",
    re.VERBOSE,
)
_SEEDS, _SEEDED = {"@srand", "@srandom", "@rand", "@random"}, ("@rand", "@random")
_LOOKS_AT_ADDRESS = re.compile(r"^ *%(?!sub\.ptr)\S+ = ptrtoint (?!.*!nosanitize)", re.M)
_SKEWS = 16, 0  # malloc promises no more alignment than the first gives
_LIBRARY_ADDRESSES = range(0x7E << 40, 1 << 48)


def find_starts(
    build: RealBuild, program: Program, entries: Sequence[str], others: Sequence[str],
    seconds: float,
) -> list[Start]:
    """`entries` are the functions to be proved, and `others` those that may also be called after
    the start. Raises what Driver.run does, but for CannotRun, and a Fault that bars all claims."""
    # Our own constructors only list the pairs and games, whose functions they seem to lead to.
    ours = [name for name in program.constructors if re.search(r"flipdrop_\d+_register", name)]
    starters = [name for name in (*program.constructors, build.init) if name and name not in ours]
    run = program.reachable(starters).union(ours)
    # A constant may have been folded into its uses, and then nothing mentions it.
    folded = [name for name in program.symbols if _is_number(program, name)]
    sizes = {
        name: variable.type().size if (variable := program.variable(name)) else 0
        for name in sorted(run.union(program.reachable(entries), folded) & program.symbols.keys())
        if not _is_mutable(program, name, "thread_local")
    }
    bodies = (function.body for function in map(program.function, run) if function)
    keeps_addresses = any(map(_LOOKS_AT_ADDRESS.search, bodies))
    snapshots: list[Snapshot] = [{}]
    doubts = {starter: _unrepeatable(program, starter) for starter in starters}
    try:
        with driver_of_ir(build, program, sizes, run) as driver:
            take = partial(take_snapshot, init=build.init, sizes=sizes, seconds=seconds)
            snapshots = [
                _trusted(build, partial(take, skew=skew), driver)
                for skew in _SKEWS[: 1 + keeps_addresses]
            ]
    except CannotRun as cause:
        doubts = dict.fromkeys(starters, f"could not be run: {cause}")
    for name in folded:
        for _, junk in snapshots[0][name].doubts if name in snapshots[0] else ():
            raise junk.fault

    pointees = _pointees(snapshots[0])
    uncertain = _set_in_doubt(program, doubts, pointees)
    if any(_is_mutable(program, name) for name in program.reachable(entries)):
        for name in written_variables(program, [*entries, *others], pointees):
            if name.startswith(HEAP) or _is_mutable(program, name):
                uncertain[name] = f"{_called(name)} changes between calls"
    if any(_is_mutable(program, name, "thread_local") for name in run):
        for name in written_variables(program, starters, pointees):
            if _is_mutable(program, name, "thread_local"):
                uncertain[name] = f"{_called(name)} is set only in the thread that starts"
    keeps_addresses &= any(name.startswith(HEAP) for name in snapshots[0])
    return [Start(each, uncertain, keeps_addresses) for each in snapshots[: 1 + keeps_addresses]]


def _trusted(build: RealBuild, take: Callable[..., Snapshot], driver: Driver) -> Snapshot:
    """Marks the bits that follow the heap's junk, and those that the real build sets otherwise."""
    first, second = take(driver, junk=0), take(driver, junk=0xFF)
    real = {} if build.obstacle else take(build.driver(), junk=0)
    ours, theirs = _locator(first), _locator(real)

    def is_same_pointer(a: int, b: int) -> bool:
        here = ours(a)
        if here and all(name in real for name, _ in here):
            return not {*here}.isdisjoint(theirs(b))
        return bool(here and b) or _are_in_libraries(a, b)

    trusted = {}
    for name, placed in first.items():
        what = _called(name)
        unwritten = Undefined(f"the outcome depends on bytes that were never set, in {what}")
        disputed = Unmodelled(f"{what} holds other values in the real build than in clang's")
        doubts = [(_differences(placed, second.get(name), _are_in_libraries), Junk(unwritten))]
        if name in real and real[name].size == placed.size:
            doubts.append((_differences(placed, real[name], is_same_pointer), Junk(disputed)))
        trusted[name] = placed._replace(doubts=[each for each in doubts if each[0].strip(b"\0")])
    return trusted


def _are_in_libraries(*addresses: int) -> bool:
    """Those are loaded somewhere else in each run."""
    return all(address in _LIBRARY_ADDRESSES for address in addresses)


def _differences(a: Placed, b: Placed | None, is_same: Callable[[int, int], bool]) -> bytes:
    if not b or b.size != a.size:
        return b"\xff" * a.size
    if a.data == b.data:
        return b""
    pairs = zip(_words(a.data + bytes(7)), _words(b.data + bytes(7)))
    masks = (0 if x == y or is_same(x, y) else x ^ y for x, y in pairs)
    return b"".join(mask.to_bytes(8, "little") for mask in masks)


def _set_in_doubt(
    program: Program, doubts: Mapping[str, str], pointees: Mapping[str, set[str]]
) -> dict[str, str]:
    """The variables that start-up code writes if it is in doubt, or uses what such code wrote."""
    uncertain: dict[str, str] = {}
    causes: dict[str, str] = {}  # by what such code may have changed
    pending = dict(doubts)

    def used_by(starter: str) -> Iterator[str]:
        names, seen = list(program.reachable([starter])), set()
        while names:
            if (name := names.pop()) not in seen:
                seen.add(name)
                names += pointees.get(name, ())
                yield name

    def cause_of(starter: str) -> str:
        return doubts[starter] or next((causes[x] for x in used_by(starter) if x in causes), "")

    while starter := next(filter(cause_of, pending), ""):
        cause = cause_of(starter)
        del pending[starter]
        if not _SEEDS.isdisjoint(program.reachable([starter])):
            causes |= dict.fromkeys(_SEEDED, cause)
        for name in written_variables(program, [starter], pointees):
            if name.startswith(HEAP) or _is_mutable(program, name):
                causes[name] = cause
                uncertain[name] = f"{_called(name)} is set by start-up code that {cause}"
    return uncertain


def _called(name: str) -> str:
    return HEAP_BLOCK if name.startswith(HEAP) else f"the variable {shown(name)}"


def _is_mutable(program: Program, name: str, linkage: str = "") -> bool:
    variable = program.variable(name)
    return variable is not None and not variable.is_constant and linkage in variable.linkage


def _is_number(program: Program, name: str) -> bool:
    variable = program.variable(name)
    return bool(variable and variable.is_constant and re.match(r"i\d+ ", variable.definition))


def _unrepeatable(program: Program, starter: str) -> str:
    for name in sorted(program.reachable([starter])):
        symbol = program.symbols.get(program.aliases.get(name, name))
        if not symbol and not _REPEATABLE.fullmatch(shown(name)):
            return f"uses {shown(name)}, and so may differ from run to run"
        if isinstance(symbol, Function) and re.search(r' asm [^"]*"(?!"|[^"]*cpuid)', symbol.body):
            return f"has inline assembly in {shown(name)}"
    return ""


def _words(data: bytes) -> Sequence[int]:
    return memoryview(data[: len(data) // 8 * 8]).cast("Q")


def _locator(snapshot: Snapshot) -> Callable[[int], list[tuple[str, int]]]:
    """Gives what an address may point into, with the offset. It may be just past an end."""
    names = sorted(snapshot, key=lambda name: snapshot[name].address)
    starts = [snapshot[name].address for name in names]

    def around(address: int) -> list[tuple[str, int]]:
        after = bisect_right(starts, address)
        near = ((names[i], address - starts[i]) for i in range(max(0, after - 2), after))
        return [(name, offset) for name, offset in near if offset <= snapshot[name].size]

    return around


def _pointees(snapshot: Snapshot) -> dict[str, set[str]]:
    """Takes any aligned word for a pointer if its value could be one."""
    around = _locator(snapshot)
    return {
        name: {pointee for word in set(_words(each.data)) for pointee, _ in around(word)}
        for name, each in snapshot.items()
    }
