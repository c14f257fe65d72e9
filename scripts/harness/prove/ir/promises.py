"""What the IR's attributes and metadata let an optimiser assume. Each is checked here, or is
known to be harmless, or is refused."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from harness.prove.ir import memory
from harness.prove.ir.accesses import Access, clashes
from harness.prove.ir.faults import Junk, Undefined, Unmodelled
from harness.prove.ir.memory import Choice, Pointer, Value
from harness.prove.ir.path import Path
from harness.prove.ir.syntax import Promise
from harness.prove.ir.types import Type
from harness.prove.logic import words
from harness.prove.logic.circuit import every, some

Check = Callable[[Path, Value], None]

# These steer the optimiser or the code's layout, or promise what no path that is followed can
# break: one that throws or never ends gives no proof, and `unreachable` follows a noreturn call.
# Those in quotes are for the code generator; fast-math also marks its instructions, which are
# refused.
_HARMLESS = re.compile(
    r"""alwaysinline|inlinehint|noinline|optnone|optsize|minsize|cold|hot|(?:no)?builtin|nomerge
    | noduplicate|convergent|noprofile|nocf_check|noredzone|noimplicitfloat|uwtable\S*|ssp\w*
    | sanitize_\w+|nosanitize_\w+|null_pointer_is_valid|alignstack\S*|vscale_range\S*|allocsize\S*
    | nounwind|noreturn|mustprogress|willreturn|norecurse|nocallback|".*""",
    re.VERBOSE,
)
_EFFECTS = {
    "readnone": "const", "memory(none)": "const", "readonly": "pure", "memory(read)": "pure",
}


def effects_of(attributes: Iterable[str]) -> set[str]:
    """Whether a function with these is declared "const" or "pure"."""
    for each in attributes:
        if each not in _EFFECTS and not _HARMLESS.fullmatch(each):
            raise Unmodelled(f"the attribute {each} is not modelled")
    return {_EFFECTS[each] for each in attributes if each in _EFFECTS}


def require_effects(path: Path, name: str, effects: set[str], accesses: Sequence[Access]) -> None:
    """Even a const function may read what never changes."""
    for access in accesses if effects else ():
        region = access.pointer.region
        if access.is_write or "const" in effects and not (region.is_global and region.on_write):
            deed = "writes" if access.is_write else "reads"
            fault = Undefined(f"{name} is declared {min(effects)}, but {deed} {region.name}")
            path.report(every(access.conditions), fault)


def restricted(pointer: Value, token: object, is_given: bool = True) -> Value:
    """Marks a pointer, and so all that are computed from it, or takes the mark off."""
    if type(pointer) is Choice:
        return Choice(tuple((bit, restricted(x, token, is_given)) for bit, x in pointer.options))
    if type(pointer) is not Pointer:
        return pointer
    bases = (*pointer.bases, token) if is_given else tuple(x for x in pointer.bases if x != token)
    return Pointer(pointer.region, pointer.offset, bases)


def require_sole_access(path: Path, name: str, token: object, accesses: Sequence[Access]) -> None:
    through = [each for each in accesses if token in each.pointer.bases]
    others = [each for each in accesses if token not in each.pointer.bases]
    for condition, region in clashes(through, others):
        broken = f"{name} is declared restrict, but {region.name} is also reached in another way"
        path.report(condition, Undefined(broken))


def require_fresh(path: Path, name: str, pointer: Value, serial: int) -> None:
    """A pool of the user's may keep the promise too, but that is not followed."""
    for condition, option in memory.options_of(pointer):
        if type(option) is Pointer and option.region.serial < serial:
            doubt = f"{name} is declared malloc, but gives a pointer into {option.region.name}"
            path.forbid(condition, Unmodelled(doubt))


def checks_of(promises: Iterable[Promise], type: Type) -> list[Check]:
    """For one value. `noalias` speaks of a whole call, and is left to the machine."""
    return [partial(_CHECKS[name], type, *numbers) for name, numbers in promises if name in _CHECKS]


def _is_set(_: Type, path: Path, value: Value) -> None:
    if type(value) is Junk:
        raise value.fault


def _is_not_null(_: Type, path: Path, pointer: Value) -> None:
    if type(pointer) is not Pointer:
        is_null = some(bit for bit, option in memory.options_of(pointer) if option == 0)
        path.forbid(is_null, Undefined("a pointer is null that is declared not to be"))


def _is_aligned(_: Type, alignment: int, path: Path, pointer: Value) -> None:
    path.require_aligned(pointer, alignment)


def _is_there(may_be_null: bool, _: Type, size: int, path: Path, pointer: Value) -> None:
    for condition, option in memory.options_of(pointer):
        if not (may_be_null and option == 0):
            path.require_room(option, size, condition)


def _is_in_range(type: Type, low: int, end: int, path: Path, value: Value) -> None:
    """The range may wrap round."""
    width, fault = type.bits, Undefined("a bool or an enum holds a value outside its type")
    for element in value if isinstance(value, list) else [value]:
        place = words.subtract(element, low & words.ones(width), width)
        path.forbid(words.less(place, end - low & words.ones(width), width) ^ 1, fault)


def _is_not_zero(type: Type, path: Path, value: Value) -> None:
    fault = Undefined("__builtin_clz or __builtin_ctz is given 0")
    path.forbid(words.equal(value, 0, type.bits), fault)


_CHECKS: dict[str, Callable[..., None]] = {
    "noundef": _is_set,
    "nonnull": _is_not_null,
    "align": _is_aligned,
    "dereferenceable": partial(_is_there, False),
    "dereferenceable_or_null": partial(_is_there, True),
    "range": _is_in_range,
    "nonzero": _is_not_zero,
}
