"""Tells from the source whether the language orders two parts of a statement.

The IR has clang's order, and gcc may take another: it evaluates arguments from right to left.
The operator that joins two parts is the weakest one between them, outside their brackets.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from harness.prove.ir.source import Position

_LITERAL = r""""(?:\\.|[^"\\\n])*"|(?<!\w)[LuU8]*'(?:\\.|[^'\\\n])*'"""
_TOKEN = re.compile(
    rf"{_LITERAL}|[\w']+|\+\+|--|->\*?|::|&&|\|\||<=>|(?:<<|>>|[-+*/%&|^<>=!])=?|\S"
)
_TEMPLATE_ARGUMENTS = re.compile(r"(?<=\w)<(?!<)[\w\s,:*<>]*>(?=\s*(?:[({]|::))")
_STATEMENT, _COMMA, _ASSIGNMENT, _CONDITIONAL, _OR, _AND = range(6)
_OPERATORS = [
    "; else", ",", "= += -= *= /= %= &= |= ^= <<= >>=", "? :", "|| or", "&& and", "| bitor",
    "^ xor", "& bitand", "== !=", "< > <= >= <=>", "<< >>", "+ -", "* / %",
]
_STRENGTHS = {name: rank for rank, names in enumerate(_OPERATORS) for name in names.split()}
_OPERAND = len(_OPERATORS)  # the strength of all that is not a binary operator
_CONTROLS = ("if", "for", "while", "switch", "constexpr")


class _Token(NamedTuple):
    start: int
    depth: int  # a bracket itself lies outside the pair
    strength: int
    is_in_call: bool


class Order:
    def __init__(self, lines: list[str]) -> None:
        self._line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._text = "\n".join(lines)
        self._tokens: dict[int, list[_Token]] = {}

    def statement(self, position: Position) -> int:
        return bisect_right(self._statement_starts, self._offset(position)) - 1

    def is_fixed(self, a: Position, b: Position) -> bool:
        """Takes the positions of two loads, stores or calls in one statement."""
        tokens = self._tokens_of(self.statement(a))
        first, last = sorted(
            bisect_right(tokens, self._offset(x), key=lambda token: token.start) - 1 for x in (a, b)
        )
        left, right = tokens[first], tokens[last]
        depth = min(token.depth for token in tokens[first : last + 1])
        between = [token for token in tokens[first + 1 : last] if token.depth == depth]
        weakest = min((token.strength for token in between), default=_OPERAND)
        # An operator or a call comes after its own operands.
        takes_rest = left.strength < weakest or left.strength == weakest in (_ASSIGNMENT, _OPERAND)
        if left.depth == depth and takes_rest or right.depth == depth and right.strength <= weakest:
            return True
        if weakest == _COMMA:
            return not between[0].is_in_call
        return weakest in (_STATEMENT, _CONDITIONAL, _OR, _AND)

    def _offset(self, position: Position) -> int:
        return self._line_starts[position[0]] + position[1]

    @cached_property
    def _statement_starts(self) -> list[int]:
        starts, depth = [0], 0
        for found in re.finditer(rf"{_LITERAL}|[();]", self._text):
            depth += {"(": 1, ")": -1}.get(found[0], 0)
            if found[0] == ";" and not depth:
                starts.append(found.end())
        return [*starts, len(self._text) + 1]

    def _tokens_of(self, statement: int) -> list[_Token]:
        if statement not in self._tokens:
            start, end = self._statement_starts[statement : statement + 2]
            text = _TEMPLATE_ARGUMENTS.sub(lambda found: " " * len(found[0]), self._text[start:end])
            self._tokens[statement] = _tokenize(text, start)
        return self._tokens[statement]


def _tokenize(text: str, start: int) -> list[_Token]:
    tokens, depth, before, follows_operand = [], 0, ";", False
    brackets: list[str] = []  # that are open: each "call", "control" or ""
    for found in _TOKEN.finditer(text):
        word, strength = found[0], _OPERAND
        if word in ")]}":
            depth -= 1
            ends_header = bool(brackets) and brackets.pop() == "control"
            if ends_header or word == "}" and before in ";}":
                strength = _STATEMENT
        elif follows_operand or word in (";", "else"):
            strength = _STRENGTHS.get(word, _OPERAND)
        tokens.append(_Token(start + found.start(), depth, strength, brackets[-1:] == ["call"]))
        if word in "([{":
            depth += 1
            is_call = word == "(" and follows_operand
            brackets.append("control" if before in _CONTROLS else "call" if is_call else "")
        if word not in ("++", "--"):
            ends_operand = word[-1].isalnum() or word[-1] in "_)]}\"'"
            follows_operand = ends_operand and strength == _OPERAND and word not in ("return", "do")
        before = word
    return tokens
