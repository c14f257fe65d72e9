"""Floating point, as far as bit tricks use it. A float is the word of its IEEE 754 bits, and
rounding is to the nearest.

Conversion from an integer is a circuit. The rest is computed for each value that the operands
can have, so they must depend on few unknown bits.
"""

import math
import operator
import struct
from collections.abc import Callable, Sequence

from harness.prove.ir.faults import Junk, Unmodelled
from harness.prove.logic import words
from harness.prove.logic.circuit import Bit, both, either, some
from harness.prove.logic.tables import TooManyValues, tabulate
from harness.prove.logic.words import Word

_FORMATS = {32: "<f", 64: "<d"}
_FRACTION_BITS = {32: 23, 64: 52}
_NOT_A_NUMBER = Junk(Unmodelled("the bits of a NaN are not modelled"))
_ORDERS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le,
           "gt": operator.gt, "ge": operator.ge}


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


# A double holds the exact result for two floats closely enough that rounding twice is harmless.
_ARITHMETIC = {"fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul, "fdiv": _divide}


def calculate(opcode: str, a: Word, b: Word, width: int) -> Word:
    return _apply(lambda x, y: _encode(_ARITHMETIC[opcode](x, y), width), [a, b], width, width)


def compare(predicate: str, a: Word, b: Word, width: int) -> Word:
    """The predicate starts with u if a NaN meets it."""

    def holds(x: float, y: float) -> int:
        if math.isnan(x) or math.isnan(y):
            return int(predicate[0] == "u")
        return int(predicate == "ord" or predicate != "uno" and _ORDERS[predicate[1:]](x, y))

    return _apply(holds, [a, b], width, 1)


def convert(a: Word, width: int, new_width: int) -> Word:
    return _apply(lambda x: _encode(x, new_width), [a], width, new_width)


def to_integer(
    a: Word, width: int, new_width: int, is_signed: bool, truncates: bool
) -> tuple[Word, Bit]:
    """Also gives whether the number does not fit."""
    least = -1 << new_width - 1 if is_signed else 0

    def with_misfit(x: float) -> int:
        if math.isfinite(x):
            whole = math.trunc(x) if truncates else round(x)
            if 0 <= whole - least < 1 << new_width:
                return whole & words.ones(new_width)
        return 1 << new_width

    result = _apply(with_misfit, [a], width, new_width + 1)
    return words.resize(result, new_width + 1, new_width), words.top_bit(result, new_width + 1)


def from_integer(a: Word, width: int, new_width: int, is_signed: bool) -> Word:
    fraction_bits = _FRACTION_BITS[new_width]
    bias = words.ones(new_width - fraction_bits - 2)
    wide = max(width, 64)
    size = words.resize(words.absolute(a, width) if is_signed else a, width, wide)
    zeros = words.leading_zeros(size, wide)
    *digits, is_nonzero = words.bits(words.shift_left(size, zeros, wide), wide)
    *rest, half = digits[:-fraction_bits]
    fraction = digits[-fraction_bits:]
    exponent = words.bits(words.subtract(bias + wide - 1, zeros, wide), wide)
    truncated = words.from_bits([*fraction, *exponent][:new_width])
    rounds_up = words.from_bit(both(half, either(fraction[0], some(rest))))
    nearest = words.add(truncated, words.resize(rounds_up, 1, new_width), new_width)
    sign = words.top_bit(a, width) if is_signed else 0
    result = words.from_bits([*words.bits(nearest, new_width)[:-1], sign])
    return words.choose(is_nonzero, result, 0, new_width)


def _encode(number: float, width: int) -> Word:
    if math.isnan(number):
        return _NOT_A_NUMBER
    try:
        return int.from_bytes(struct.pack(_FORMATS[width], number), "little")
    except OverflowError:
        return _encode(math.copysign(math.inf, number), width)


def _apply(
    function: Callable[..., Word], operands: Sequence[Word], width: int, result_width: int
) -> Word:
    def at(bits: int) -> Word:
        data = bits.to_bytes(len(operands) * width // 8, "little")
        return function(*(number for (number,) in struct.iter_unpack(_FORMATS[width], data)))

    joined = words.bits(words.join(operands, width), len(operands) * width)
    try:
        return tabulate(joined, at, lambda bit, a, b: words.choose(bit, a, b, result_width))
    except TooManyValues:
        raise Unmodelled("floating point is modelled only on a few unknown bits") from None
