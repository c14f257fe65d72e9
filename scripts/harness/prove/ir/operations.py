"""What each instruction computes, apart from calls, jumps and local variables."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from harness.prove.ir import floats, memory
from harness.prove.ir.faults import UNSPECIFIED, Junk, Undefined, Unmodelled
from harness.prove.ir.memory import Choice, Pointer, Value, choose_value, choose_word
from harness.prove.ir.path import Path
from harness.prove.ir.syntax import ARITHMETIC, CASTS, FLOAT_ARITHMETIC, FLOAT_CASTS, Instruction
from harness.prove.ir.types import POINTER, Type, integer, vector
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, some
from harness.prove.logic.words import Word

# Takes the path and the operands' values, and gives the result.
Meaning = Callable[..., Value]

_FAR = 1 << 40  # bytes
_PLAIN = {"and": words.and_, "or": words.or_, "xor": words.xor}
_SUMS = {"add": words.add, "sub": words.subtract, "mul": words.multiply}
_ON_NUMBERS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_RESULTS = {"add": "sum", "sub": "difference", "mul": "product"}
SHIFTS = {"shl": words.shift_left, "lshr": words.shift_right, "ashr": words.shift_right_signed}


def meaning_of(instruction: Instruction, allows_wide_shifts: bool = False) -> Meaning:
    opcode, type, alignment = instruction.opcode, instruction.type, instruction.alignment
    types, tag = [operand.type for operand in instruction.operands], instruction.tag
    if "exact" in instruction.details:
        return _on_elements(type, _exact(opcode, type.bits))
    if opcode in SHIFTS and instruction.details:
        raise Unmodelled(f"a shift with {instruction.details[0]} is not modelled")
    if opcode in SHIFTS:
        return _on_elements(type, _shift(SHIFTS[opcode], type.bits, allows_wide_shifts))
    if opcode in ARITHMETIC:
        return _on_elements(type, _arithmetic(opcode, instruction.details, type.bits))
    if opcode in FLOAT_ARITHMETIC:
        return _on_elements(type, lambda _, a, b: floats.calculate(opcode, a, b, type.bits))
    if opcode == "bitcast":
        return _reinterpret(types[0], type)
    if opcode in CASTS or opcode in FLOAT_CASTS:
        return _on_elements(type, _cast(opcode, types[0].bits, type.bits))
    match opcode:
        case "load":
            return lambda path, address: path.load(address, type, alignment, TRUE, tag)
        case "store":
            return lambda path, value, to: path.store(to, types[0], value, alignment, TRUE, tag)
        case "getelementptr":
            return _address(instruction)
        case "icmp":
            return _on_elements(type, _comparison(instruction.details[0], type))
        case "fcmp":
            predicate = instruction.details[0]
            return _on_elements(type, lambda _, a, b: floats.compare(predicate, a, b, type.bits))
        case "fneg":
            width = types[0].bits
            return _on_elements(types[0], lambda _, a: words.xor(a, 1 << width - 1, width))
        case "freeze":
            return _on_elements(types[0], lambda _, a: _frozen(a, types[0].bits))
        case "select":
            part = types[1].element if types[0].element and types[1].element else types[1]
            return _on_elements(
                types[0], lambda _, bit, a, b: choose_value(words.as_bit(bit), a, b, part)
            )
        case "extractelement":
            return partial(_extract_element, types[0], types[1].bits)
        case "insertelement":
            return partial(_insert_element, types[0], types[2].bits)
        case "shufflevector":
            return _shuffle
        case "extractvalue":
            indices = [*map(int, instruction.details)]
            return lambda _, whole: reduce(operator.getitem, indices, whole)
        case "insertvalue":
            return lambda _, whole, part: _replaced(whole, [*map(int, instruction.details)], part)
    raise Unmodelled(f"the instruction {opcode!r} is not modelled")


def result_type(instruction: Instruction) -> Type:
    types = [operand.type for operand in instruction.operands]
    match instruction.opcode:
        case "alloca" | "getelementptr":
            return POINTER
        case "icmp" | "fcmp":
            return vector(types[0].length, integer(1)) if types[0].element else integer(1)
        case "select":
            return types[1]
        case "fneg" | "freeze" | "insertelement" | "insertvalue":
            return types[0]
        case "extractelement":
            return types[0].members()[0][1]
        case "shufflevector":
            return vector(types[2].length, types[0].members()[0][1])
        case "extractvalue":
            return reduce(lambda type, i: type.members()[int(i)][1], instruction.details, types[0])
    return instruction.type


def _on_elements(type: Type, meaning: Meaning) -> Meaning:
    if type.kind != "vector":
        return meaning
    return lambda path, *vectors: [meaning(path, *elements) for elements in zip(*vectors)]


def _arithmetic(opcode: str, flags: list[str], width: int) -> Meaning:
    if opcode in _PLAIN:
        plain = _PLAIN[opcode]
        return lambda _, a, b: plain(a, b, width)
    if opcode in _SUMS:
        return _sum(opcode, flags, width)
    return partial(_divide, opcode, width)


def _sum(opcode: str, flags: list[str], width: int) -> Meaning:
    operation, on_numbers, half = _SUMS[opcode], _ON_NUMBERS[opcode], 1 << width - 1
    overflow = Undefined(f"a signed {_RESULTS[opcode]} overflows")

    def wrapping(_: Path, a: Word, b: Word) -> Word:
        if type(a) is Pointer and opcode == "sub" and type(b) is Pointer and a.region is b.region:
            return words.subtract(a.offset, b.offset, 64)
        if type(a) is Pointer and opcode == "add" and type(b) is not Pointer:
            return memory.moved(a, b)
        return operation(a, b, width)

    def checked(path: Path, a: Word, b: Word) -> Word:
        if type(a) is int and type(b) is int and flags == ["nsw"]:
            exact = on_numbers((a ^ half) - half, (b ^ half) - half)
            if -half <= exact < half:
                return exact % (2 * half)
        for flag in flags:
            path.forbid(words.overflows(operation, a, b, width, flag == "nsw"), overflow)
        return wrapping(path, a, b)

    return checked if flags else wrapping


def _shift(operation: words.Operation, width: int, allows_wide: bool) -> Meaning:
    too_far = Undefined(f"a shift is by {width} bits or more, or by a negative count")
    wraps = Junk(Undefined("the outcome depends on what a shift by the width or more gives"))

    def strict(path: Path, a: Word, count: Word) -> Word:
        path.forbid(words.less(width - 1, count, width), too_far)
        return operation(a, count, width)

    def lenient(path: Path, a: Word, count: Word) -> Word:
        """Scalar instructions take the count modulo the width, and vector ones do not."""
        if words.less(width - 1, count, width) != FALSE:
            wrapped = words.divide(count, width, width, False)[1]
            count = words.choose(words.as_bit(wraps), wrapped, count, width)
        return operation(a, count, width)

    return lenient if allows_wide else strict


def _divide(opcode: str, width: int, path: Path, a: Word, b: Word) -> Word:
    path.forbid(words.equal(b, 0, width), Undefined("a divisor is 0"))
    if opcode[0] == "s":
        is_least = words.equal(a, 1 << width - 1, width)
        overflows = both(is_least, words.equal(b, words.ones(width), width))
        path.forbid(overflows, Undefined("a signed quotient overflows"))
    return words.divide(a, b, width, opcode[0] == "s")[opcode.endswith("rem")]


def _exact(opcode: str, width: int) -> Meaning:
    """The front end divides the distance between two pointers so."""
    if not opcode.endswith("div"):
        raise Unmodelled("an exact shift is not modelled")

    def divide(path: Path, a: Word, b: Word) -> Word:
        quotient, rest = words.divide(a, b, width, opcode == "sdiv")
        fault = Undefined("two pointers are not a whole number of elements apart")
        path.forbid(words.equal(rest, 0, width) ^ 1, fault)
        return quotient

    return divide


def _cast(opcode: str, width: int, new_width: int) -> Meaning:
    def to_integer(path: Path, a: Word) -> Word:
        result, misfit = floats.to_integer(a, width, new_width, opcode == "fptosi", True)
        path.forbid(misfit, Undefined("a floating-point number does not fit the integer type"))
        return result

    if opcode in ("sitofp", "uitofp"):
        return lambda _, a: floats.from_integer(a, width, new_width, opcode == "sitofp")
    if opcode in ("fptosi", "fptoui"):
        return to_integer
    if opcode in ("fpext", "fptrunc"):
        return lambda _, a: floats.convert(a, width, new_width)
    is_signed = opcode == "sext"
    return lambda _, a: words.resize(a, width, new_width, is_signed)


def _reinterpret(old: Type, new: Type) -> Meaning:
    if old.kind != "vector" and new.kind != "vector":
        return lambda _, value: value

    def regroup(_: Path, value: Value) -> Value:
        elements = words.regroup(value if old.element else [value], old.bits, new.bits)
        return elements if new.element else elements[0]

    return regroup


def _comparison(predicate: str, operands: Type) -> Meaning:
    width, is_signed = operands.bits, predicate[0] == "s"
    swaps, inverts = predicate[1:] in ("gt", "le"), predicate[-2:] in ("ne", "ge", "le")
    is_equality = predicate in ("eq", "ne")

    def on_numbers(a: Word, b: Word) -> Bit:
        return words.equal(a, b, width) if is_equality else words.less(a, b, width, is_signed)

    def on_pointers(a: Word, b: Word) -> Bit:
        if type(a) is Choice or type(b) is Choice:
            return some(
                both(both(is_x, is_y), on_pointers(x, y))
                for is_x, x in memory.options_of(a) for is_y, y in memory.options_of(b)
            )
        if type(a) is Pointer and type(b) is Pointer and a.region is b.region:
            # Signed, so that a pointer before the region's start is below it, as on a processor.
            offsets = a.offset, b.offset
            return words.equal(*offsets, 64) if is_equality else words.less(*offsets, 64, True)
        if is_equality and {type(a), type(b)} == {Pointer, int} and 0 in (a, b):
            return FALSE
        if is_equality and _is_inside(a) and _is_inside(b):
            return FALSE
        return on_numbers(a, b)

    def compare(path: Path, a: Word, b: Word) -> Word:
        for pointer in (a, b) if is_pointer and not is_equality else ():
            path.forbid(_is_far_outside(pointer), Undefined("a pointer lies far outside its array"))
        return words.from_bit((holds(b, a) if swaps else holds(a, b)) ^ inverts)

    is_pointer = (operands.element or operands).kind == "pointer"
    holds = on_pointers if is_pointer else on_numbers
    return compare


def _is_far_outside(pointer: Word) -> Bit:
    """So far that its address may have wrapped round, which a compiler takes never to happen."""
    return some(
        both(condition, words.less(2 * _FAR, words.add(option.offset, _FAR, 64), 64))
        for condition, option in memory.options_of(pointer) if type(option) is Pointer
    )


def _is_inside(a: Word) -> bool:
    return type(a) is Pointer and type(a.offset) is int and a.offset < a.region.size


def _address(instruction: Instruction) -> Meaning:
    if any(operand.type.kind == "vector" for operand in instruction.operands):
        raise Unmodelled("a vector of addresses is not modelled")
    fixed, scaled, part = 0, [], instruction.type
    for place, index in enumerate(instruction.operands[1:]):
        if place and part.kind == "structure":
            offset, part = part.fields[index.source if isinstance(index.source, int) else 0]
            fixed += offset
        else:
            part = part.element if place and part.element else part
            scaled.append((place, index.type.bits, part.size))

    def address(_: Path, base: Word, *indices: Word) -> Word:
        distance = fixed
        for place, width, size in scaled:
            if indices[place] != 0:
                index = words.resize(indices[place], width, 64, True)
                distance = words.add(distance, words.multiply(index, size, 64), 64)
        return memory.moved(base, distance)

    return address


def _frozen(a: Word, width: int) -> Word:
    return a if isinstance(a, (Pointer, Choice)) else words.from_bits(words.bits(a, width))


def _matches(path: Path, type: Type, index: Word, width: int) -> list[Bit]:
    """For each element of a vector, whether the index names it."""
    is_outside = words.less(min(type.length - 1, words.ones(width)), index, width)
    path.forbid(is_outside, Undefined("an index lies outside its vector"))
    return [words.equal(index, i, width) for i in range(type.length)]


def _extract_element(type: Type, width: int, path: Path, whole: Value, index: Word) -> Word:
    element = whole[0]
    for is_named, each in zip(_matches(path, type, index, width), whole):
        element = choose_word(is_named, each, element, type.bits)
    return element


def _insert_element(
    type: Type, width: int, path: Path, whole: Value, element: Word, index: Word
) -> Value:
    matches = _matches(path, type, index, width)
    return [choose_word(is_named, element, old, type.bits) for is_named, old in zip(matches, whole)]


def _shuffle(_: Path, a: Value, b: Value, order: Value) -> Value:
    joined = a + b
    return [joined[index] if isinstance(index, int) else UNSPECIFIED for index in order]


def _replaced(whole: Value, indices: list[int], part: Value) -> Value:
    if not indices:
        return part
    first, *rest = indices
    return [*whole[:first], _replaced(whole[first], rest, part), *whole[first + 1 :]]
