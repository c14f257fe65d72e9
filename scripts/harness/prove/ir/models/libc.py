"""The few library functions that a kernel may call, and the checks that clang inserts."""

from harness.prove.ir import memory
from harness.prove.ir.faults import Junk, Stops, Undefined, Unmodelled
from harness.prove.ir.memory import Pointer, Region, Value
from harness.prove.ir.models.registry import Call, known, models
from harness.prove.ir.types import integer
from harness.prove.logic import words
from harness.prove.logic.words import Word

_COMPLAINTS = {
    "shift_out_of_bounds": "a shift is by the width or more, or overflows a signed type",
    "negate_overflow": "a signed difference overflows",
    "divrem_overflow": "a signed quotient overflows",
    **dict.fromkeys(("add_overflow", "sub_overflow", "mul_overflow"), "a signed result overflows"),
    "out_of_bounds": "an index lies outside its array",
    "invalid_builtin": "__builtin_clz or __builtin_ctz is given 0, or an assumption does not hold",
}
_MALLOC_ALIGNMENT = 16
_SIZE_OF_ORDER = Junk(Undefined("the outcome depends on more than the sign of a memcmp"))


class _Block(Region):
    """Of the heap."""


@models(rf"__ubsan_handle_({'|'.join(_COMPLAINTS)})")
def failed_check(call: Call) -> None:
    raise Undefined(_COMPLAINTS[call.parts[0]])


@models(r"flipdrop_folded")
def folded(call: Call, *_: Value) -> None:
    raise Undefined("a shift is by the width or more, or a signed result overflows")


@models(r"flipdrop_answer_of_gcc")
def answer_of_gcc(call: Call) -> None:
    raise Unmodelled("outside an #if, gcc's answer to __has_builtin or its like is not known")


@models(r"_ZSt21__glibcxx_assert_fail\w+")
def misused_container(call: Call, *_: Value) -> None:
    raise Undefined("an index lies outside its container, or the C++ library is otherwise misused")


@models(r"(abort|exit|_exit|_Exit|quick_exit)")
def stop(call: Call, *_: Value) -> None:
    raise Stops(f"it calls {call.parts[0]}")


@models(r"__assert_fail")
def failed_assertion(call: Call, *_: Value) -> None:
    raise Stops("an assertion fails")


@models(r"__cxa_allocate_exception|_ZSt\d+__throw_\w+")
def throw(call: Call, *_: Value) -> None:
    raise Unmodelled("an exception is thrown")


@models(r"l{0,2}abs")
def absolute(call: Call, a: Word) -> Word:
    fault = Undefined("an absolute value overflows")
    call.path.forbid(words.equal(a, 1 << call.width - 1, call.width), fault)
    return words.absolute(a, call.width)


@models(r"ffsl{0,2}")
def first_set(call: Call, a: Word) -> Word:
    place = words.add(words.resize(words.trailing_zeros(a, call.width), call.width, 32), 1, 32)
    return words.choose(words.equal(a, 0, call.width), 0, place, 32)


@models(r"memcmp")
def compare(call: Call, a: Word, b: Word, size: Word) -> Word:
    """The C library gives the difference of two bytes, and a compiler's own code 1 or -1."""
    result, is_inlined = 0, words.as_bit(_SIZE_OF_ORDER)
    for at in reversed(range(known(size, "the length of a memcmp"))):
        x, y = (call.path.load(memory.moved(each, at), integer(8)) for each in (a, b))
        difference = words.subtract(words.resize(x, 8, 32), words.resize(y, 8, 32), 32)
        sign = words.or_(words.spread(words.top_bit(difference, 32), 32), 1, 32)
        difference = words.choose(is_inlined, sign, difference, 32)
        result = words.choose(words.equal(x, y, 8), result, difference, 32)
    return result


@models(r"malloc|_Zn[wa]m")
def allocate(call: Call, size: Word) -> Word:
    """Memory is taken never to run out."""
    size = known(size, "the size of an allocation")
    return call.path.allocate(_Block("an allocated block", size, _MALLOC_ALIGNMENT))


@models(r"calloc")
def allocate_zeros(call: Call, count: Word, size: Word) -> Word:
    block = allocate(call, words.multiply(count, size, 64))
    call.path.fill(block, 0, block.region.size)
    return block


@models(r"free|_Zd[la]Pvm?")
def release(call: Call, block: Word, *_: Word) -> None:
    if block == 0:
        return
    if type(block) is not Pointer or block.region.is_global or type(block.offset) is not int:
        raise Unmodelled("it is not known which block is freed")
    if block.offset or not isinstance(block.region, _Block) or not call.path.release(block.region):
        raise Undefined("what is freed is not an allocated block")
