"""The intrinsics of SSE, AVX2, AVX-512 and BMI that clang does not turn into plain IR."""

from collections.abc import Callable

from harness.prove.ir import floats, memory
from harness.prove.ir.faults import UNSPECIFIED
from harness.prove.ir.memory import Value
from harness.prove.ir.models import llvm
from harness.prove.ir.models.registry import Call, Model, carryless_product, groups, long_product
from harness.prove.ir.models.registry import models, on_elements, saturating
from harness.prove.ir.operations import SHIFTS
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, Bit, both, differ, some
from harness.prove.logic.words import Word

UNDEFINED_VECTOR = r"(?:_ZL\d+)?_mm\d*_undefined\w*"

_LANE_BITS = 128  # most shuffles stay within such a part of a vector
_SHIFTS = {"ll": SHIFTS["shl"], "rl": SHIFTS["lshr"], "ra": SHIFTS["ashr"]}


def instruction(pattern: str) -> Callable[[Model], Model]:
    """In any instruction set that has it, and at any vector width."""
    sets = r"(?:sse|sse2|sse3|ssse3|sse41|sse42|avx|avx2|avx512|bmi)"
    return models(rf"llvm\.x86\.(?:{sets}\.)?(?:{pattern})(?:\.(?:128|256|512))?")


def _top_bits(vector: Value, width: int) -> list[Bit]:
    return [words.top_bit(element, width) for element in vector]


@models(UNDEFINED_VECTOR)
def undefined_vector(call: Call) -> Value:
    """clang's header gives zeros, and gcc's whatever a register holds."""
    return [words.bits(UNSPECIFIED, element.bits) for _, element in call.result.members()]


@instruction(r"ps(ll|rl|ra)v\.[wdq]")
@on_elements
def shift_each(call: Call, a: Word, count: Word) -> Word:
    return _SHIFTS[call.parts[0]](a, count, call.width)


@instruction(r"ps(ll|rl|ra)i?\.[wdq]")
def shift_all(call: Call, vector: Value, count: Value) -> Value:
    """By a number, or by the low 64 bits of a vector."""
    if isinstance(count, list):
        count = words.regroup(count, call.width, 64)[0]
    return [_SHIFTS[call.parts[0]](element, count, call.width) for element in vector]


@instruction(r"pternlog\.[dq]")
@on_elements
def ternary_logic(call: Call, a: Word, b: Word, c: Word, table: int) -> Word:
    def gates(operands: list[Word], table: int) -> Word:
        """As a sum of products modulo 2, which needs no inverted operand."""
        if not operands:
            return words.spread(table, call.width)
        rows = 1 << len(operands) - 1
        low, high = table & words.ones(rows), table >> rows
        change = words.and_(operands[0], gates(operands[1:], low ^ high), call.width)
        return words.xor(gates(operands[1:], low), change, call.width)

    return gates([a, b, c], table & 0xFF)


@instruction(r"pshuf\.b")
def shuffle_bytes(call: Call, vector: Value, order: Value) -> Value:
    lanes = groups(vector, 16)
    return [
        words.choose(words.top_bit(index, 8), 0, words.pick(lanes[i // 16], index, 8, 8), 8)
        for i, index in enumerate(order)
    ]


@instruction(r"permd|permps|permvar\.(?:qi|hi|si|di|sf|df)")
def permute(call: Call, vector: Value, order: Value) -> Value:
    return [words.pick(vector, index, call.width, call.width) for index in order]


@instruction(r"vpermilvar\.p[sd]")
def permute_in_lanes(call: Call, vector: Value, order: Value) -> Value:
    """Doubles are chosen by bit 1 of their index."""
    width = call.width
    lanes, indices = groups(vector, _LANE_BITS // width), order
    if width == 64:
        indices = [words.shift_right(index, 1, width) for index in order]
    return [
        words.pick(lanes[i * width // _LANE_BITS], index, width, width)
        for i, index in enumerate(indices)
    ]


@instruction(r"vpermi2var\.(?:qi|hi|d|q|ps|pd)")
def permute_two(call: Call, first: Value, order: Value, second: Value) -> Value:
    return permute(call, first + second, order)


@instruction(r"pblendvb|blendvp[sd]|blendv\.p[sd]")
@on_elements
def blend(call: Call, a: Word, b: Word, mask: Word) -> Word:
    return words.choose(words.top_bit(mask, call.width), b, a, call.width)


@instruction(r"pmovmskb|movmsk\.p[sd]")
def gather_top_bits(call: Call, vector: Value) -> Word:
    return words.resize(words.from_bits(_top_bits(vector, call.width)), len(vector), 32)


@instruction(r"ptest(z|c|nzc)")
def test_bits(call: Call, a: Value, b: Value) -> Word:
    def meets_b(vector: Value) -> Bit:
        return some(words.equal(words.and_(x, y, 64), 0, 64) ^ 1 for x, y in zip(vector, b))

    inside, outside = meets_b(a), meets_b([words.invert(x, 64) for x in a])
    result = {"z": inside ^ 1, "c": outside ^ 1, "nzc": both(inside, outside)}[call.parts[0]]
    return words.resize(words.from_bit(result), 1, 32)


@instruction(r"pack(ss|us)(?:wb|dw)")
def pack(call: Call, a: Value, b: Value) -> Value:
    width, is_signed = call.width, call.parts[0] == "ss"
    lanes = zip(groups(a, _LANE_BITS // width), groups(b, _LANE_BITS // width))
    return [
        words.saturate(each, width, width // 2, is_signed) for x, y in lanes for each in (*x, *y)
    ]


@instruction(r"ph(add|sub)\.[wd]")
def add_neighbours(call: Call, a: Value, b: Value) -> Value:
    width, operation = call.width, words.add if call.parts[0] == "add" else words.subtract
    lanes = zip(groups(a, _LANE_BITS // width), groups(b, _LANE_BITS // width))
    return [
        operation(first, second, width) for x, y in lanes for first, second in groups([*x, *y], 2)
    ]


@instruction(r"psad\.bw")
def sum_of_distances(call: Call, a: Value, b: Value) -> Value:
    distances = [
        words.resize(
            words.choose(words.less(x, y, 8), words.subtract(y, x, 8), words.subtract(x, y, 8), 8),
            8, 64,
        )
        for x, y in zip(a, b)
    ]
    return [words.total(eight, 64) for eight in groups(distances, 8)]


@instruction(r"pmulh(u?)\.w")
@on_elements
def high_product(call: Call, a: Word, b: Word) -> Word:
    return words.extract(long_product(a, b, 16, not call.parts[0]), 16, 16, 32)


@instruction(r"pmadd\.wd|pmaddw\.d")
def sum_of_word_products(call: Call, a: Value, b: Value) -> Value:
    products = [long_product(x, y, 16, True) for x, y in zip(a, b)]
    return [words.total(pair, 32) for pair in groups(products, 2)]


@instruction(r"pmadd\.ub\.sw|pmaddubs\.w")
def sum_of_byte_products(call: Call, a: Value, b: Value) -> Value:
    products = [
        words.multiply(words.resize(x, 8, 16), words.resize(y, 8, 16, True), 16)
        for x, y in zip(a, b)
    ]
    return [saturating("add", True, x, y, 16) for x, y in groups(products, 2)]


@instruction(r"pavg\.[bw]")
@on_elements
def average(call: Call, a: Word, b: Word) -> Word:
    wide = call.width + 1
    total = words.total(
        [words.resize(a, call.width, wide), words.resize(b, call.width, wide), 1], wide
    )
    return words.extract(total, 1, call.width, wide)


@instruction(r"psign\.[bwd]")
@on_elements
def apply_sign(call: Call, a: Word, sign: Word) -> Word:
    width = call.width
    result = words.choose(words.top_bit(sign, width), words.subtract(0, a, width), a, width)
    return words.choose(words.equal(sign, 0, width), 0, result, width)


@instruction(r"cvt(t?)\.?ps2dq")
@on_elements
def floats_to_integers(call: Call, a: Word) -> Word:
    result, misfit = floats.to_integer(a, 32, 32, True, truncates=bool(call.parts[0]))
    return words.choose(misfit, 1 << 31, result, 32)


@instruction(r"pclmulqdq")
def carryless(call: Call, a: Value, b: Value, halves: int) -> Value:
    lanes = zip(groups(a, 2), groups(b, 2))
    products = [carryless_product(x[halves & 1], y[halves >> 4 & 1], 64) for x, y in lanes]
    return words.regroup(products, 128, 64)


@instruction(r"vgf2p8affineqb")
def affine(call: Call, vector: Value, matrices: Value, constant: int) -> Value:
    def transformed(byte: Word, rows: Value) -> Word:
        product = [words.parity(words.and_(byte, row, 8), 8) for row in reversed(rows)]
        return words.xor(words.from_bits(product), constant, 8)

    return [transformed(byte, groups(matrices, 8)[i // 8]) for i, byte in enumerate(vector)]


@instruction(r"gather\.[dq]\.(?:d|q|ps|pd)|mask\.gather(?:\.[dq]p[iqsd]|3[sd]iv\d\.[sd][if])")
def gather(call: Call, others: Value, base: Word, indices: Value, mask: Value, scale: int) -> Value:
    element, loaded = call.result.members()[0][1], []
    for other, index, is_read in zip(others, indices, _top_bits(mask, call.parameters[3].bits)):
        distance = words.multiply(words.resize(index, call.parameters[2].bits, 64, True), scale, 64)
        word = call.path.load(memory.moved(base, distance), element, 1, is_read)
        loaded.append(words.choose(is_read, word, other, element.bits))
    return loaded + [0] * (len(others) - len(loaded))


@instruction(r"maskload\.(?:d|q|ps|pd)")
def masked_load(call: Call, address: Word, mask: Value) -> Value:
    return llvm.load_where(call, address, _top_bits(mask, call.result.bits), [0] * len(mask))


@instruction(r"maskstore\.(?:d|q|ps|pd)")
def masked_store(call: Call, address: Word, mask: Value, vector: Value) -> None:
    type = call.parameters[2]
    llvm.store_where(call, address, _top_bits(mask, type.bits), vector, type)


@instruction(r"ldu\.dq")
def load(call: Call, address: Word) -> Value:
    return call.path.load(address, call.result)


@instruction(r"vzeroupper|[slm]fence|pause")
def hint(call: Call) -> None:
    pass


@instruction(r"pext\.(?:32|64)")
def extract_bits(call: Call, a: Word, mask: Word) -> Word:
    width, result = call.width, 0
    for bit, is_kept in reversed([*zip(words.bits(a, width), words.bits(mask, width))]):
        if is_kept != FALSE:
            pushed = words.from_bits((bit, *words.bits(result, width)[:-1]))
            result = words.choose(is_kept, pushed, result, width)
    return result


@instruction(r"pdep\.(?:32|64)")
def deposit_bits(call: Call, a: Word, mask: Word) -> Word:
    width, result = call.width, []
    for is_filled in words.bits(mask, width):
        result.append(both(is_filled, words.bits(a, width)[0]))
        if is_filled != FALSE:
            a = words.choose(is_filled, words.shift_right(a, 1, width), a, width)
    return words.from_bits(result)


@instruction(r"bzhi\.(?:32|64)")
def low_bits(call: Call, a: Word, count: Word) -> Word:
    width = call.width
    high = words.shift_left(words.ones(width), words.extract(count, 0, 8, width), width)
    return words.and_(a, words.invert(high, width), width)


@instruction(r"bextr\.(?:32|64)")
def bit_field(call: Call, a: Word, control: Word) -> Word:
    width = call.width
    shifted = words.shift_right(a, words.extract(control, 0, 8, width), width)
    return low_bits(call, shifted, words.shift_right(control, 8, width))


@instruction(r"(addcarry|subborrow)\.(?:32|64)")
def with_carry(call: Call, carry: Word, a: Word, b: Word) -> Value:
    width = call.parameters[1].bits
    operation, wide = words.add if call.parts[0] == "addcarry" else words.subtract, width + 1
    result = operation(words.resize(a, width, wide), words.resize(b, width, wide), wide)
    carry = words.resize(words.from_bit(words.equal(carry, 0, 8) ^ 1), 1, wide)
    result = operation(result, carry, wide)
    carry = words.resize(words.extract(result, width, 1, wide), 1, 8)
    return [carry, words.resize(result, wide, width)]


@instruction(r"crc32\.(?:32|64)\.(?:8|16|32|64)")
def checksum(call: Call, crc: Word, data: Word) -> Word:
    castagnoli = 0x82F63B78
    crc = words.resize(crc, call.width, 32)
    for bit in words.bits(data, call.parameters[1].bits):
        feedback = words.choose(differ(bit, words.bits(crc, 32)[0]), castagnoli, 0, 32)
        crc = words.xor(words.shift_right(crc, 1, 32), feedback, 32)
    return words.resize(crc, 32, call.width)
