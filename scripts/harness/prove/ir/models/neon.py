"""The intrinsics of NEON that clang does not turn into plain IR."""

from collections.abc import Callable
from functools import reduce

from harness.prove.ir.memory import Value
from harness.prove.ir.models.registry import TYPES, Call, Model, carryless_product, extreme, groups
from harness.prove.ir.models.registry import long_product, models, on_elements, saturating
from harness.prove.ir.types import array
from harness.prove.logic import words
from harness.prove.logic.words import Word


def instruction(pattern: str) -> Callable[[Model], Model]:
    return models(rf"llvm\.aarch64\.neon\.(?:{pattern}){TYPES}")


@instruction(r"([su])shl")
@on_elements
def shift(call: Call, a: Word, count: Word) -> Word:
    """The count's low byte is signed, and a negative one shifts right."""
    width, count = call.width, words.resize(count, call.width, 8)
    right = words.shift_right_signed if call.parts[0] == "s" else words.shift_right
    rightwards = right(a, words.subtract(0, count, 8), width)
    return words.choose(
        words.top_bit(count, 8), rightwards, words.shift_left(a, count, width), width
    )


@instruction(r"vs([lr])i")
@on_elements
def shift_and_insert(call: Call, kept: Word, a: Word, count: int) -> Word:
    width, move = call.width, words.shift_left if call.parts[0] == "l" else words.shift_right
    vacated = words.invert(move(words.ones(width), count, width), width)
    return words.or_(words.and_(kept, vacated, width), move(a, count, width), width)


@instruction(r"([su])q(add|sub)")
@on_elements
def saturating_sum(call: Call, a: Word, b: Word) -> Word:
    return saturating(call.parts[1], call.parts[0] == "s", a, b, call.width)


@instruction(r"(sqxtn|sqxtun|uqxtn)")
@on_elements
def saturating_narrow(call: Call, a: Word) -> Word:
    wide = words.resize(a, call.width, call.width + 1, call.parts[0][0] == "s")
    return words.saturate(wide, call.width + 1, call.width // 2, call.parts[0] == "sqxtn")


@instruction(r"([su]m(?:in|ax))")
@on_elements
def minimum_or_maximum(call: Call, a: Word, b: Word) -> Word:
    return extreme(call.parts[0], a, b, call.width)


@instruction(r"([su]m(?:in|ax))p")
def extremes_of_pairs(call: Call, a: Value, b: Value) -> Value:
    return [extreme(call.parts[0], x, y, call.width) for x, y in groups(a + b, 2)]


@instruction(r"([su]m(?:in|ax))v")
def extreme_of_all(call: Call, vector: Value) -> Word:
    found = reduce(lambda a, b: extreme(call.parts[0], a, b, call.width), vector)
    return words.resize(found, call.width, call.result.bits, call.parts[0][0] == "s")


@instruction(r"addp")
def sums_of_pairs(call: Call, a: Value, b: Value) -> Value:
    return [words.total(pair, call.width) for pair in groups(a + b, 2)]


@instruction(r"([su])addlp")
def long_sums_of_pairs(call: Call, vector: Value) -> Value:
    return [sum_of_all(call, pair) for pair in groups(vector, 2)]


@instruction(r"([su])addl?v")
def sum_of_all(call: Call, vector: Value) -> Word:
    """The header cuts the result down to the instruction's own width."""
    width, is_signed = call.result.bits, call.parts[0] == "s"
    return words.total([words.resize(each, call.width, width, is_signed) for each in vector], width)


@instruction(r"([su])mull")
@on_elements
def product(call: Call, a: Word, b: Word) -> Word:
    return long_product(a, b, call.width, call.parts[0] == "s")


@instruction(r"pmull64")
def carryless(call: Call, a: Word, b: Word) -> Value:
    return words.regroup([carryless_product(a, b, 64)], 128, 8)


@instruction(r"abs")
@on_elements
def absolute(call: Call, a: Word) -> Word:
    return words.absolute(a, call.width)


@instruction(r"tb([lx])[1-4]")
def look_up(call: Call, *arguments: Value) -> Value:
    """An index past the table gives 0, or for tbx the first argument's byte."""
    *parts, indices = arguments
    others = parts.pop(0) if call.parts[0] == "x" else [0] * len(indices)
    table = [byte for part in parts for byte in part]
    padded = table + [0] * (16 if len(parts) == 3 else 0)
    return [
        words.choose(words.less(index, len(table), 8), words.pick(padded, index, 8, 8), other, 8)
        for index, other in zip(indices, others)
    ]


@instruction(r"ld(1x)?[2-4]")
def load_several(call: Call, address: Word) -> Value:
    """ld1x reads vectors one after another, and the others deal the elements out in turn."""
    count, vector = len(call.result.fields), call.result.fields[0][1]
    elements = call.path.load(address, array(count * vector.length, vector.members()[0][1]))
    return (
        groups(elements, vector.length)
        if call.parts[0]
        else [elements[i::count] for i in range(count)]
    )


@instruction(r"st(1x)?[2-4]")
def store_several(call: Call, *arguments: Value) -> None:
    *vectors, address = arguments
    elements = [each for row in (vectors if call.parts[0] else zip(*vectors)) for each in row]
    call.path.store(address, array(len(elements), call.parameters[0].members()[0][1]), elements)
