"""The intrinsics that LLVM has for every processor."""

from functools import reduce

from harness.prove.ir import memory
from harness.prove.ir.faults import Junk, Stops, Undefined
from harness.prove.ir.memory import Value
from harness.prove.ir.models.registry import TYPES, Call, extreme, known, models, on_elements
from harness.prove.ir.models.registry import saturating
from harness.prove.ir.types import Type
from harness.prove.logic import words
from harness.prove.logic.circuit import Bit, both, some
from harness.prove.logic.words import Word

_OPERATIONS = {"add": words.add, "sub": words.subtract, "mul": words.multiply,
               "and": words.and_, "or": words.or_, "xor": words.xor}
_COUNT_FOR_ZERO = Junk(Undefined("the outcome depends on __builtin_clz or __builtin_ctz of 0"))


@models(rf"llvm\.ctpop{TYPES}")
@on_elements
def count_ones(call: Call, a: Word) -> Word:
    return words.count_ones(a, call.width)


@models(rf"llvm\.(ctlz|cttz){TYPES}")
@on_elements
def count_zeros(call: Call, a: Word, refuses_zero: int) -> Word:
    """The count for a refused 0 may be discarded, as std::countl_zero does. Where the source is
    at fault, clang's check before the call says so."""
    width = call.width
    count = (words.leading_zeros if call.parts[0] == "ctlz" else words.trailing_zeros)(a, width)
    if refuses_zero and (is_zero := words.equal(a, 0, width)):
        return words.choose(both(is_zero, words.as_bit(_COUNT_FOR_ZERO)), 0, count, width)
    return count


@models(rf"llvm\.(bswap|bitreverse){TYPES}")
@on_elements
def reverse(call: Call, a: Word) -> Word:
    return words.reverse(a, call.width, 8 if call.parts[0] == "bswap" else 1)


@models(rf"llvm\.fsh([lr]){TYPES}")
@on_elements
def funnel_shift(call: Call, high: Word, low: Word, count: Word) -> Word:
    width, is_left = call.width, call.parts[0] == "l"
    count = words.resize(words.divide(count, width, width, False)[1], width, 2 * width)
    shift = words.shift_left if is_left else words.shift_right
    shifted = shift(words.join([low, high], width), count, 2 * width)
    return words.extract(shifted, width * is_left, width, 2 * width)


@models(rf"llvm\.abs{TYPES}")
@on_elements
def absolute(call: Call, a: Word, refuses_least: int) -> Word:
    if refuses_least:
        fault = Undefined("an absolute value overflows")
        call.path.forbid(words.equal(a, 1 << call.width - 1, call.width), fault)
    return words.absolute(a, call.width)


@models(rf"llvm\.([su]m(?:in|ax)){TYPES}")
@on_elements
def minimum_or_maximum(call: Call, a: Word, b: Word) -> Word:
    return extreme(call.parts[0], a, b, call.width)


@models(rf"llvm\.([su])(add|sub)\.sat{TYPES}")
@on_elements
def saturating_sum(call: Call, a: Word, b: Word) -> Word:
    return saturating(call.parts[1], call.parts[0] == "s", a, b, call.width)


@models(r"llvm\.([su])(add|sub|mul)\.with\.overflow\.i\d+")
def with_overflow(call: Call, a: Word, b: Word) -> Value:
    operation = _OPERATIONS[call.parts[1]]
    overflows = words.overflows(operation, a, b, call.width, call.parts[0] == "s")
    return [operation(a, b, call.width), words.from_bit(overflows)]


@models(rf"llvm\.vector\.reduce\.(add|mul|and|or|xor|[su]m(?:in|ax)){TYPES}")
def reduction(call: Call, vector: Value) -> Word:
    name = call.parts[0]
    operation = _OPERATIONS.get(name) or (lambda a, b, width: extreme(name, a, b, width))
    return reduce(lambda a, b: operation(a, b, call.width), vector)


@models(rf"llvm\.masked\.load{TYPES}")
def masked_load(call: Call, address: Word, *rest: Value) -> Value:
    """From LLVM 22 on, the alignment is an attribute of the address, and no operand."""
    *alignment, mask, others = rest
    return load_where(call, address, [*map(words.as_bit, mask)], others, *alignment)


@models(rf"llvm\.masked\.store{TYPES}")
def masked_store(call: Call, vector: Value, address: Word, *rest: Value) -> None:
    *alignment, mask = rest
    store_where(call, address, [*map(words.as_bit, mask)], vector, call.parameters[0], *alignment)


def load_where(
    call: Call, address: Word, mask: list[Bit], others: Value, alignment: int = 1
) -> Value:
    call.path.require_aligned(address, alignment, some(mask))
    loaded = []
    for (at, element), is_read, other in zip(call.result.members(), mask, others):
        word = call.path.load(memory.moved(address, at), element, when=is_read)
        loaded.append(words.choose(is_read, word, other, element.bits))
    return loaded


def store_where(
    call: Call, address: Word, mask: list[Bit], vector: Value, type: Type, alignment: int = 1
) -> None:
    call.path.require_aligned(address, alignment, some(mask))
    for (at, element), is_written, word in zip(type.members(), mask, vector):
        call.path.store(memory.moved(address, at), element, word, when=is_written)


@models(rf"llvm\.(memcpy|memmove)(?:\.inline)?{TYPES}")
def copy(call: Call, target: Word, source: Word, size: Word, is_volatile: int) -> None:
    size = known(size, "the length of a copy")
    if isinstance(target, memory.Pointer) and isinstance(source, memory.Pointer):
        # The compiler's own copies, for an assignment, may be of a structure onto itself.
        if call.parts[0] == "memcpy" and target.region is source.region and size:
            gap = words.absolute(words.subtract(target.offset, source.offset, 64), 64)
            overlap = words.less(words.subtract(gap, 1, 64), size - 1, 64)
            call.path.forbid(overlap, Undefined("memcpy is given ranges that overlap"))
    call.path.copy(target, source, size)


@models(rf"llvm\.memset{TYPES}")
def fill(call: Call, target: Word, byte: Word, size: Word, is_volatile: int) -> None:
    call.path.fill(target, byte, known(size, "the length of a memset"))


@models(rf"llvm\.lifetime\.(start|end){TYPES}")
def lifetime(call: Call, *arguments: Value) -> None:
    (call.path.allocate if call.parts[0] == "start" else call.path.release)(arguments[-1].region)


@models(rf"llvm\.(?:expect(?:\.with\.probability)?|threadlocal\.address){TYPES}")
def first_argument(call: Call, a: Word, *_: Word) -> Word:
    return a


@models(rf"llvm\.(?:donothing|prefetch|stacksave|stackrestore|invariant\.start){TYPES}")
def hint(call: Call, *_: Value) -> Word:
    return 0


@models(r"llvm\.assume")
def assume(
    call: Call, condition: Word, address: Word = 0, alignment: Word = 1, offset: Word = 0
) -> None:
    aligned = memory.moved(address, words.subtract(0, offset, 64))
    call.path.require_aligned(aligned, known(alignment, "an alignment"))
    call.path.forbid(words.as_bit(condition) ^ 1, Undefined("an assumption does not hold"))


@models(rf"llvm\.is\.constant{TYPES}")
def is_constant(call: Call, _: Value) -> Word:
    """The optimiser decides, so both answers must do."""
    return words.unknown(1)


@models(r"llvm\.trap")
def trap(call: Call) -> None:
    raise Stops("it executes a trap")
