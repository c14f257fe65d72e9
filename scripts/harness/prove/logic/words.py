"""Integer arithmetic on words whose bits may be unknown.

A word is an unsigned int if it is known, a tuple of bits (the lowest first) if not, or a Lazy
that gives bits when asked. Words do not know their width, so each operation is told it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from harness.prove.logic import circuit
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, differ, either, every, some

Word = Any
Bits = tuple[Bit, ...]
Operation = Callable[[Word, Word, int], Word]


class Lazy:
    """A word that is better kept whole for as long as possible, such as a pointer."""

    __slots__ = ()

    def bits(self, width: int) -> Bits:
        raise NotImplementedError

    def part(self, low: int, width: int, whole: int) -> Word:
        return from_bits(self.bits(whole)[low : low + width])

    def combine(self, gate: Callable[[Bit, Bit], Bit], other: Word, width: int) -> Word:
        """The result of a bitwise operation."""
        return from_bits(tuple(map(gate, self.bits(width), bits(other, width))))


def unknown(width: int) -> Bits:
    return circuit.new_inputs(width)


def ones(width: int) -> int:
    return (1 << width) - 1


def signed(number: int, width: int) -> int:
    return number - (number >> width - 1 << width)


def bits(word: Word, width: int) -> Bits:
    if type(word) is tuple:
        return word
    return word.bits(width) if isinstance(word, Lazy) else _known_bits(word, width)


@lru_cache(maxsize=1 << 14)
def _known_bits(number: int, width: int) -> Bits:
    return tuple([number >> i & 1 for i in range(width)])


def from_bits(word: Sequence[Bit]) -> Word:
    if max(word) > TRUE:
        return tuple(word)
    return int("".join(map(str, word))[::-1], 2)


def as_bit(word: Word) -> Bit:
    """Of a word one bit wide."""
    return word if type(word) is int else bits(word, 1)[0]


def from_bit(bit: Bit) -> Word:
    return bit if bit <= TRUE else (bit,)


def spread(bit: Bit, width: int) -> Word:
    """All ones or all zeros."""
    return ones(width) * bit if bit <= TRUE else (bit,) * width


def top_bit(word: Word, width: int) -> Bit:
    return word >> width - 1 if type(word) is int else bits(word, width)[-1]


def extract(word: Word, low: int, width: int, whole: int) -> Word:
    if type(word) is int:
        return word >> low & ones(width)
    if width == whole:
        return word
    return (
        from_bits(word[low : low + width]) if type(word) is tuple else word.part(low, width, whole)
    )


def join(parts: Sequence[Word], width: int) -> Word:
    """Of parts that are each `width` bits wide, the lowest first."""
    if len(parts) == 1:
        return parts[0]
    if all(type(part) is int for part in parts):
        return sum(part << i * width for i, part in enumerate(parts))
    return from_bits([bit for part in parts for bit in bits(part, width)])


def regroup(words: Sequence[Word], width: int, new_width: int) -> list[Word]:
    """The same bits, cut into words of another width."""
    if new_width % width == 0:
        count = new_width // width
        return [join(words[i : i + count], width) for i in range(0, len(words), count)]
    if width % new_width:
        words, width = [join(words, width)], width * len(words)
    lows = range(0, width, new_width)
    return [extract(word, low, new_width, width) for word in words for low in lows]


def resize(word: Word, width: int, new_width: int, is_signed: bool = False) -> Word:
    if new_width <= width:
        return extract(word, 0, new_width, width)
    if type(word) is int:
        return signed(word, width) & ones(new_width) if is_signed else word
    word = bits(word, width)
    return word + (word[-1] if is_signed else FALSE,) * (new_width - width)


def choose(condition: Bit, if_set: Word, if_clear: Word, width: int) -> Word:
    if condition <= TRUE:
        return if_set if condition else if_clear
    if if_set == if_clear:
        return if_set
    pairs = zip(bits(if_set, width), bits(if_clear, width))
    return from_bits([a if a == b else circuit.choose(condition, a, b) for a, b in pairs])


def _bitwise(gate: Callable[[Bit, Bit], Bit], on_numbers: Callable[[int, int], int]) -> Operation:
    def operation(a: Word, b: Word, width: int) -> Word:
        if type(a) is int and type(b) is int:
            return on_numbers(a, b)
        if isinstance(a, Lazy):
            return a.combine(gate, b, width)
        if isinstance(b, Lazy):
            return b.combine(gate, a, width)
        return from_bits(tuple(map(gate, bits(a, width), bits(b, width))))

    return operation


and_ = _bitwise(both, int.__and__)
or_ = _bitwise(either, int.__or__)
xor = _bitwise(differ, int.__xor__)


def invert(a: Word, width: int) -> Word:
    return xor(a, ones(width), width)


def _carry(a: Bit, b: Bit, carry: Bit) -> Bit:
    """The majority of the three."""
    a, b, carry = sorted((a, b, carry))
    if a <= TRUE:
        return either(b, carry) if a else both(b, carry)
    return either(both(a, b), both(carry, either(a, b)))


def _sum(a: Sequence[Bit], b: Sequence[Bit], carry: Bit) -> list[Bit]:
    total = []
    for x, y in zip(a, b):
        if x | y | carry <= TRUE:
            total.append(x ^ y ^ carry)
            carry = x + y + carry >> 1
        else:
            total.append(differ(differ(x, y), carry))
            carry = _carry(x, y, carry)
    return total


def add(a: Word, b: Word, width: int) -> Word:
    if type(a) is int and type(b) is int:
        return a + b & (1 << width) - 1
    if a == 0 or b == 0:
        return a or b
    return from_bits(_sum(bits(a, width), bits(b, width), FALSE))


def subtract(a: Word, b: Word, width: int) -> Word:
    if type(a) is int and type(b) is int:
        return a - b & (1 << width) - 1
    return from_bits(_sum(bits(a, width), [bit ^ 1 for bit in bits(b, width)], TRUE))


def multiply(a: Word, b: Word, width: int) -> Word:
    if type(a) is int and type(b) is int:
        return a * b & (1 << width) - 1
    dense, sparse = sorted((bits(a, width), bits(b, width)), key=lambda word: word.count(FALSE))
    total = [FALSE] * width
    for place, bit in enumerate(sparse):
        if bit != FALSE:
            row = [both(bit, each) for each in dense[: width - place]]
            total[place:] = _sum(total[place:], row, FALSE)
    return from_bits(total)


def divide(a: Word, b: Word, width: int, is_signed: bool) -> tuple[Word, Word]:
    """The quotient, rounded towards zero, and the remainder. Both mean nothing if b is 0."""
    if is_signed:
        quotient, rest = divide(absolute(a, width), absolute(b, width), width, False)
        signs = top_bit(a, width), top_bit(b, width)
        return _negate_if(differ(*signs), quotient, width), _negate_if(signs[0], rest, width)
    if type(b) is int and type(a) is int:
        return divmod(a, b or 1)
    if type(b) is int and b.bit_count() == 1:
        return shift_right(a, b.bit_length() - 1, width), and_(a, b - 1, width)
    # Long division. The remainder stays below b, so it needs only one bit more than b has.
    narrow = 1 + max((i + 1 for i, bit in enumerate(bits(b, width)) if bit), default=1)
    b, rest, digits = resize(b, width, narrow), 0, []
    for bit in reversed(bits(a, width)):
        rest = from_bits((bit, *bits(rest, narrow)[:-1]))
        digits.append(less(rest, b, narrow) ^ 1)
        rest = choose(digits[-1], subtract(rest, b, narrow), rest, narrow)
    return from_bits(digits[::-1]), resize(rest, narrow, width)


def _negate_if(condition: Bit, a: Word, width: int) -> Word:
    return choose(condition, subtract(0, a, width), a, width) if condition else a


def absolute(a: Word, width: int) -> Word:
    return _negate_if(top_bit(a, width), a, width)


def _shift(word: Bits, count: Word, fill: Bit) -> Bits:
    """Towards the start of the tuple. `count` has any width."""
    width = len(word)
    if type(count) is int:
        return word[count:] + (fill,) * min(count, width)
    count, stages = bits(count, width), (width - 1).bit_length()
    for stage, bit in enumerate(count[:stages]):
        word = bits(choose(bit, _shift(word, 1 << stage, fill), word, width), width)
    return bits(choose(some(count[stages:]), (fill,) * width, word, width), width)


def shift_left(a: Word, count: Word, width: int) -> Word:
    """A count of the width or more shifts everything out, here and in the other shifts."""
    if type(a) is int and type(count) is int:
        return a << count & (1 << width) - 1 if count < width else 0
    return from_bits(_shift(bits(a, width)[::-1], count, FALSE)[::-1])


def shift_right(a: Word, count: Word, width: int) -> Word:
    if type(a) is int and type(count) is int:
        return a >> min(count, width)
    return from_bits(_shift(bits(a, width), count, FALSE))


def shift_right_signed(a: Word, count: Word, width: int) -> Word:
    if type(a) is int and type(count) is int:
        return signed(a, width) >> min(count, width) & ones(width)
    a = bits(a, width)
    return from_bits(_shift(a, count, a[-1]))


def equal(a: Word, b: Word, width: int) -> Bit:
    if type(a) is int and type(b) is int:
        return int(a == b)
    return every(differ(x, y) ^ 1 for x, y in zip(bits(a, width), bits(b, width)))


def less(a: Word, b: Word, width: int, is_signed: bool = False) -> Bit:
    if type(a) is int and type(b) is int:
        return int(signed(a, width) < signed(b, width) if is_signed else a < b)
    if is_signed:
        a, b = xor(a, 1 << width - 1, width), xor(b, 1 << width - 1, width)
    borrow = FALSE
    for x, y in zip(bits(a, width), bits(b, width)):
        borrow = _carry(x ^ 1, y, borrow)
    return borrow


def overflows(operation: Operation, a: Word, b: Word, width: int, is_signed: bool) -> Bit:
    """Whether a sum, difference or product differs from the exact one."""
    wide = 2 * width if operation is multiply else width + 1
    exact = operation(resize(a, width, wide, is_signed), resize(b, width, wide, is_signed), wide)
    return equal(exact, resize(resize(exact, wide, width), width, wide, is_signed), wide) ^ 1


def saturate(a: Word, wide: int, width: int, is_signed: bool) -> Word:
    """The signed number `a` of `wide` bits, clamped to the range of a narrower type."""
    least, most = (-1 << width - 1, ones(width - 1)) if is_signed else (0, ones(width))
    result = choose(less(most, a, wide, True), most, resize(a, wide, width), width)
    return choose(less(a, least & ones(wide), wide, True), least & ones(width), result, width)


def total(words: Sequence[Word], width: int) -> Word:
    """Adds in pairs, which keeps the carries of small numbers short."""
    if len(words) == 1:
        return words[0]
    half = len(words) // 2
    return add(total(words[:half], width), total(words[half:], width), width)


def count_ones(a: Word, width: int) -> Word:
    if type(a) is int:
        return a.bit_count()
    narrow = width.bit_length()
    count = total([resize(from_bit(bit), 1, narrow) for bit in bits(a, width)], narrow)
    return resize(count, narrow, width)


def trailing_zeros(a: Word, width: int) -> Word:
    if type(a) is int:
        return (a & -a).bit_length() - 1 if a else width
    count, none_yet = [FALSE] * width, TRUE
    for place, bit in enumerate((*bits(a, width), TRUE)):
        is_first, none_yet = both(none_yet, bit), both(none_yet, bit ^ 1)
        for i in range(place.bit_length()):
            if place >> i & 1:
                count[i] = either(count[i], is_first)
    return from_bits(count)


def leading_zeros(a: Word, width: int) -> Word:
    return trailing_zeros(reverse(a, width), width)


def reverse(a: Word, width: int, unit: int = 1) -> Word:
    """Reverses the order of the bits, or of groups of `unit` bits."""
    return join(regroup([a], width, unit)[::-1], unit)


def pick(options: Sequence[Word], index: Word, index_width: int, width: int) -> Word:
    """One of a power of two of options, by as many of the index's low bits as that takes."""
    if type(index) is int:
        return options[index % len(options)]
    for bit in bits(index, index_width)[: (len(options) - 1).bit_length()]:
        options = [choose(bit, b, a, width) for a, b in zip(options[::2], options[1::2])]
    return options[0]


def parity(a: Word, width: int) -> Bit:
    return reduce(differ, bits(a, width))
