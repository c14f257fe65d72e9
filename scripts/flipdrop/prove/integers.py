"""LLVM's integer operations. A known number is an unsigned int; any other is a z3 term."""

import operator
from collections.abc import Callable
from typing import Any

from flipdrop.prove.layout import Refused
from flipdrop.prove.solver import Term, z3

Number = Any
# Takes a condition, known or not, and what to say if it can hold.
Forbid = Callable[[Term, str], None]

# These mean the same on ints and on terms, given signed ints where z3's operator is signed.
_OPERATORS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
}
_ON_TERMS = _OPERATORS | {
    "lshr": z3.LShR,
    "ashr": operator.rshift,
    "udiv": z3.UDiv,
    "urem": z3.URem,
    "sdiv": operator.truediv,
    "srem": z3.SRem,
}
_ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
_EQUALITIES = {"eq": operator.eq, "ne": operator.ne}


def as_term(number: Number, bits: int) -> Term:
    return z3.BitVecVal(number, bits) if isinstance(number, int) else number


def signed(number: int, bits: int) -> int:
    return number - (number >> (bits - 1) << bits)


def calculate(opcode: str, a: Number, b: Number, bits: int) -> Number:
    if not (isinstance(a, int) and isinstance(b, int)):
        return _ON_TERMS[opcode](as_term(a, bits), as_term(b, bits))
    if opcode in _OPERATORS:
        return _OPERATORS[opcode](a, b) % (1 << bits)
    if opcode in ("lshr", "ashr"):
        return ((signed(a, bits) if opcode == "ashr" else a) >> b) % (1 << bits)
    if opcode in ("sdiv", "srem"):
        a, b = signed(a, bits), signed(b, bits)
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return (quotient if opcode.endswith("div") else a - quotient * b) % (1 << bits)


def require_defined(
    opcode: str, flag: str, a: Number, b: Number, bits: int, forbid: Forbid
) -> None:
    if opcode in ("shl", "lshr", "ashr"):
        forbid(compare("uge", b, bits, bits), f"a shift can be by {bits} bits or more")
    if opcode in ("udiv", "urem", "sdiv", "srem"):
        forbid(compare("eq", b, 0, bits), "a divisor can be 0")
    if opcode in ("sdiv", "srem"):
        least, minus_one = 1 << (bits - 1), (1 << bits) - 1
        both = compare("eq", a, least, bits) & compare("eq", b, minus_one, bits)
        forbid(both, "a quotient can overflow")
    if flag:
        cast, wide = "sext" if flag == "nsw" else "zext", 2 * bits
        exact = calculate(opcode, resize(cast, a, bits, wide), resize(cast, b, bits, wide), wide)
        wrapped = resize(cast, calculate(opcode, a, b, bits), bits, wide)
        forbid(compare("ne", exact, wrapped, wide), "the result can overflow")


def compare(predicate: str, a: Number, b: Number, bits: int) -> Number:
    """Gives a number of one bit."""
    test = _EQUALITIES.get(predicate) or _ORDERS[predicate[1:]]
    if isinstance(a, int) and isinstance(b, int):
        return int(test(signed(a, bits), signed(b, bits)) if predicate[0] == "s" else test(a, b))
    a, b = as_term(a, bits), as_term(b, bits)
    if predicate[0] == "u":  # z3's operators are signed
        a, b = z3.ZeroExt(1, a), z3.ZeroExt(1, b)
    return z3.If(test(a, b), as_term(1, 1), as_term(0, 1))


def select(bit: Number, if_set: Number, if_clear: Number, bits: int) -> Number:
    if isinstance(bit, int):
        return if_set if bit else if_clear
    return z3.If(bit == 1, as_term(if_set, bits), as_term(if_clear, bits))


def resize(opcode: str, number: Number, bits: int, new_bits: int) -> Number:
    if isinstance(number, int):
        return (signed(number, bits) if opcode == "sext" else number) % (1 << new_bits)
    if opcode == "trunc":
        return z3.Extract(new_bits - 1, 0, number)
    return (z3.SignExt if opcode == "sext" else z3.ZeroExt)(new_bits - bits, number)


def builtin(name: str, arguments: list[Number], bits: int, forbid: Forbid) -> Number:
    """The intrinsics behind __builtin_bswap64, __builtin_popcountll and their like."""
    if name == "expect":
        return arguments[0]
    if name not in ("bswap", "ctpop", "cttz", "ctlz"):
        raise Refused(f"the intrinsic {name!r} is not modelled")
    word = as_term(arguments[0], bits)
    if name == "bswap":
        result = z3.Concat([z3.Extract(low + 7, low, word) for low in range(0, bits, 8)])
    elif name == "ctpop":
        result = sum(z3.ZeroExt(bits - 1, z3.Extract(i, i, word)) for i in range(bits))
    else:
        if arguments[1]:
            forbid(compare("eq", arguments[0], 0, bits), "zeros can be counted in a word of 0")
        result = as_term(bits, bits)
        for zeros in reversed(range(bits)):
            place = zeros if name == "cttz" else bits - 1 - zeros
            result = select(z3.Extract(place, place, word), zeros, result, bits)
    return z3.simplify(result).as_long() if isinstance(arguments[0], int) else result
