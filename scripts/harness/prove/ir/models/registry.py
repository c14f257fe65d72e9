"""The table of models, and what they share."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.memory import Value
from harness.prove.ir.path import Path
from harness.prove.ir.types import Type
from harness.prove.logic import words
from harness.prove.logic.words import Word

Model = Callable[..., Value]  # takes a Call and the arguments

MODELS: dict[re.Pattern[str], Model] = {}

# An intrinsic's name ends with its types, as in llvm.ctpop.v4i64.
TYPES = r"(?:\.(?:v\d+)?(?:p0\w*|[if]\d+))*"


class Call(NamedTuple):
    path: Path
    parts: tuple[str, ...]  # of the name: the groups of the model's pattern
    result: Type
    parameters: Sequence[Type]

    @property
    def width(self) -> int:
        """Of the first argument, or of each of its elements."""
        return self.parameters[0].bits


def models(pattern: str) -> Callable[[Model], Model]:
    return lambda model: MODELS.setdefault(re.compile(pattern), model)


def on_elements(model: Model) -> Model:
    """Makes a model for scalars serve vectors too. A scalar argument goes with each element."""

    def spread(call: Call, *arguments: Value) -> Value:
        if not isinstance(arguments[0], list):
            return model(call, *arguments)
        count = len(arguments[0])
        columns = (each if isinstance(each, list) else [each] * count for each in arguments)
        return [model(call, *elements) for elements in zip(*columns)]

    return spread


def known(word: Word, what: str) -> int:
    if not isinstance(word, int):
        raise Unmodelled(f"{what} depends on unknown data")
    return word


def groups(vector: Sequence[Word], size: int) -> list[Sequence[Word]]:
    return [vector[start : start + size] for start in range(0, len(vector), size)]


def extreme(name: str, a: Word, b: Word, width: int) -> Word:
    """`name` is umin, umax, smin or smax."""
    is_less = words.less(a, b, width, name[0] == "s")
    return words.choose(is_less ^ name.endswith("max"), a, b, width)


def saturating(name: str, is_signed: bool, a: Word, b: Word, width: int) -> Word:
    """`name` is add or sub."""
    wide = width + 2
    a, b = words.resize(a, width, wide, is_signed), words.resize(b, width, wide, is_signed)
    exact = words.add(a, b, wide) if name == "add" else words.subtract(a, b, wide)
    return words.saturate(exact, wide, width, is_signed)


def long_product(a: Word, b: Word, width: int, is_signed: bool) -> Word:
    a, b = (words.resize(each, width, 2 * width, is_signed) for each in (a, b))
    return words.multiply(a, b, 2 * width)


def carryless_product(a: Word, b: Word, width: int) -> Word:
    product, wide = 0, words.resize(a, width, 2 * width)
    for place, bit in enumerate(words.bits(b, width)):
        row = words.choose(bit, words.shift_left(wide, place, 2 * width), 0, 2 * width)
        product = words.xor(product, row, 2 * width)
    return product
