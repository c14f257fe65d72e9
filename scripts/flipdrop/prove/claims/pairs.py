"""The pairs of <flipdrop/pair.h>: a fast function must give what a naive one gives."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flipdrop.program import Trouble
from flipdrop.prove.claims import rule
from flipdrop.prove.claims.case import Answer, Case, Example
from flipdrop.prove.claims.unknowns import square_name
from flipdrop.prove.ir.machine import Machine
from flipdrop.prove.ir.program import Program
from flipdrop.prove.ir.syntax import Instruction, Operand
from flipdrop.prove.logic import words
from flipdrop.prove.logic.words import Word

# The kinds of argument, as the top 16 bits of the header's constants. For BELOW, the other
# bits hold the largest value.
BOARD, OTHER_BOARD, SQUARE, EMPTY_SQUARE, BELOW = range(0xF1D1, 0xF1D6)
_KIND_SHIFT = 48
_LOOP_ARRAYS = 4

# Small arguments are tried value by value, up to this many cases, and are unknowns beyond it.
_MOST_CASES, _MOST_CASES_WITHOUT_BOARDS = 256, 4096


class Pair(NamedTuple):
    name: str
    naive_name: str
    fast_name: str
    place: str
    kinds: tuple[int, ...]
    naive_loop: str
    fast_loop: str


def find_pairs(program: Program) -> list[Pair]:
    """In the order of their lines."""
    pairs: dict[tuple[str, str], Pair] = {}
    firsts: dict[str, Pair] = {}
    for symbol in program.symbols:
        variable = program.variable(symbol)
        if variable and re.search(r"flipdrop_pair_line_\d+E?$", symbol):
            pair, is_itself = _read_line(program, variable.content().source)
            first = firsts.setdefault(pair.name, pair)
            if is_itself:
                raise Trouble(f"{pair.place}: {pair.fast_name} is paired with itself")
            if (pair.naive_name, pair.kinds) != (first.naive_name, first.kinds):
                raise Trouble(
                    f"{pair.place}: the pair {pair.name} has another naive function or other "
                    f"arguments at {first.place}"
                )
            if pairs.setdefault((pair.name, pair.fast_name), pair) is not pair:
                raise Trouble(f"{pair.place}: the pair {pair.name} has {pair.fast_name} twice")
    return list(pairs.values())


def _read_line(program: Program, fields: Any) -> tuple[Pair, bool]:
    def symbol(operand: Operand) -> str:
        source = operand.source
        return symbol(source.operands[0]) if isinstance(source, Instruction) else str(source)

    def text(operand: Operand) -> str:
        variable = program.variable(symbol(operand))
        content = variable and variable.content().source
        return content[:-1].decode(errors="replace") if isinstance(content, bytes) else ""

    name, naive, fast, naive_expanded, fast_expanded, file = map(text, fields[:6])
    line, _, kinds, naive_loop, fast_loop, _ = fields[6:]
    used = tuple(kind.source for kind in kinds.source if kind.source)
    place = f"{file}:{line.source}"
    pair = Pair(name, naive, fast, place, used, symbol(naive_loop), symbol(fast_loop))
    return pair, naive_expanded == fast_expanded


def agreement(pair: Pair, machine: Machine) -> Iterator[Case]:
    tags = [kind >> _KIND_SHIFT for kind in pair.kinds]
    boards = {i: words.unknown(64) for i, tag in enumerate(tags) if tag in (BOARD, OTHER_BOARD)}
    limits = {
        i: (kind & words.ones(_KIND_SHIFT)) + 1 if tags[i] == BELOW else 64
        for i, kind in enumerate(pair.kinds) if i not in boards
    }
    values: dict[int, Sequence[Word]] = {}
    selectors: list[int] = []
    for i, limit in limits.items():
        count = limit * math.prod(map(len, values.values()))
        if count <= (_MOST_CASES if boards else _MOST_CASES_WITHOUT_BOARDS):
            values[i] = range(limit)
        else:
            inputs = words.unknown((limit - 1).bit_length())
            number = words.resize(inputs, len(inputs), 64)
            values[i] = [words.choose(words.less(number, limit, 64), number, 0, 64)]
            selectors += inputs

    for chosen in itertools.product(*values.values()):
        arguments = _with_boards(tags, dict(zip(values, chosen)), boards)
        case = Case(machine, lambda example, _: _show(example, tags, arguments), selectors)
        arrays = [case.input("an argument", [argument]) for argument in arguments]
        arrays += arrays[:1] * (_LOOP_ARRAYS - len(arrays))
        results = []
        for loop in pair.naive_loop, pair.fast_loop:
            result = case.output("the result", 1)
            case.call(loop, arrays, result, 1)
            read = case.read(result)
            results.append(read._replace(word=words.bits(read.word, 64)))
        naive, fast = results
        case.answers.append(Answer("result", fast.word, naive.word, results, is_squares=False))
        yield case


def _with_boards(tags: list[int], numbers: dict[int, Word], boards: dict[int, Word]) -> list[Word]:
    empty = earlier = 0
    for i, number in numbers.items():
        if tags[i] == EMPTY_SQUARE:
            empty = words.or_(empty, rule.disc_at(words.resize(number, 64, 8)), 64)
    arguments = dict(numbers)
    for i, board in boards.items():
        barred = words.or_(empty, earlier, 64) if tags[i] == OTHER_BOARD else empty
        arguments[i] = words.and_(board, words.invert(barred, 64), 64)
        earlier = words.or_(earlier, arguments[i], 64)
    return [arguments[i] for i in range(len(tags))]


def _show(example: Example, tags: list[int], arguments: list[Word]) -> Iterator[str]:
    for place, (tag, number) in enumerate(zip(tags, example.numbers(arguments, 64)), 1):
        if tag in (BOARD, OTHER_BOARD):
            squares = [square_name(square) for square in range(64) if number >> square & 1]
            yield " ".join([f"argument {place}: {number:#018x}", *squares])
        elif tag == BELOW:
            yield f"argument {place}: {number}"
        else:
            yield f"argument {place}: {number} {square_name(number)}"
