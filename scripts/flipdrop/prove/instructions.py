"""Parses one instruction of LLVM IR. Every word must be known, or it is refused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from flipdrop.prove.layout import POINTER, VOID, Refused, Type, Words, integer

ARITHMETIC = "add sub mul udiv urem sdiv srem and or xor shl lshr ashr".split()
CASTS = "zext sext trunc bitcast".split()

# Alignment and metadata say nothing about values.
_TRAILER = re.compile(r"(, align \d+|, ![\w.]+ !\d+| #\d+)+$")
_PLAIN_ATTRIBUTES = ("noundef", "zeroext", "signext", "noalias", "dead_on_unwind", "writable")


@dataclass(slots=True)
class Operand:
    type: Type
    # A number, a %register or @global, a constant expression, or an aggregate's members.
    source: "int | str | Instruction | list[Operand]"
    copied: Type | None = None  # what a pointer argument passes by value


@dataclass(slots=True)
class Instruction:
    opcode: str
    result: str = ""
    type: Type = VOID  # of the result; for alloca and getelementptr, of what is addressed
    operands: list[Operand] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    detail: str = ""  # the predicate, the overflow flag or the function called


def parse_instruction(line: str, named_types: Mapping[str, str]) -> Instruction:
    words = _Parser(_TRAILER.sub("", line), named_types)
    result = ""
    if words.peek().startswith("%"):
        result = words.take()
        words.expect("=")
    instruction = words.instruction(words.take())
    instruction.result = result
    words.finish()
    return instruction


def parse_constant(text: str, named_types: Mapping[str, str]) -> Operand:
    words = _Parser(_TRAILER.sub("", text), named_types)
    constant = words.operand()
    words.finish()
    return constant


class _Parser(Words):
    def finish(self) -> None:
        if self.peek():
            raise Refused(f"{self.peek()!r} is not modelled")

    def instruction(self, opcode: str) -> Instruction:
        if opcode in ARITHMETIC:
            flag = self.take() if self.peek() in ("nsw", "nuw") else ""
            return self._pair(opcode, flag)
        if opcode in CASTS:
            return self._cast(opcode)
        match opcode:
            case "icmp":
                return self._pair(opcode, self.take())
            case "alloca":
                return Instruction(opcode, type=self.type())
            case "load":
                return Instruction(opcode, type=self.type(), operands=self._further_operands())
            case "store" | "select":
                return Instruction(opcode, operands=[self.operand(), *self._further_operands()])
            case "getelementptr":
                return self._address()
            case "extractvalue":
                aggregate = self.operand()
                self.expect(",")
                return Instruction(opcode, operands=[aggregate], detail=self.take())
            case "call":
                return self._call()
            case "phi":
                return self._phi()
            case "br":
                return self._branch()
            case "ret":
                return Instruction(opcode, operands=[] if self.accept("void") else [self.operand()])
        raise Refused(f"the instruction {opcode!r} is not modelled")

    def operand(self) -> Operand:
        type = self.type()
        copied = self._attributes()
        return Operand(type, self._value(type).source, copied)

    def _further_operands(self) -> list[Operand]:
        operands = []
        while self.accept(","):
            operands.append(self.operand())
        return operands

    def _attributes(self) -> Type | None:
        copied = None
        while self.peek() in (*_PLAIN_ATTRIBUTES, "align", "dereferenceable", "sret", "byval"):
            name = self.take()
            if name == "align":
                self.take()
            elif name == "dereferenceable":
                self.expect("(")
                self.list_until(")", self.take)
            elif name in ("sret", "byval"):
                self.expect("(")
                (pointee,) = self.list_until(")", self.type)
                copied = pointee if name == "byval" else None
        return copied

    def _value(self, type: Type) -> Operand:
        word = self.take()
        if word[0] in "%@":
            return Operand(type, word)
        if re.fullmatch(r"-?\d+", word):
            return Operand(type, int(word) % (1 << type.bits))
        if word in ("true", "false", "null"):
            return Operand(type, int(word == "true"))
        if word == "zeroinitializer":
            return _zero(type)
        if word.startswith('c"'):
            return Operand(type, [Operand(integer(8), byte) for byte in _unescape(word[2:-1])])
        if word in ("[", "{"):
            return Operand(type, self.list_until("]" if word == "[" else "}", self.operand))
        if word in ("getelementptr", "bitcast"):
            expression = self.instruction(word)
            self.expect(")")
            return Operand(POINTER, expression)
        raise Refused(f"the value {word!r} is not modelled")

    def _pair(self, opcode: str, detail: str) -> Instruction:
        first = self.operand()
        self.expect(",")
        operands = [first, self._value(first.type)]
        return Instruction(opcode, type=first.type, operands=operands, detail=detail)

    def _cast(self, opcode: str) -> Instruction:
        self.accept("(")  # as a constant expression
        operand = self.operand()
        self.expect("to")
        return Instruction(opcode, type=self.type(), operands=[operand])

    def _address(self) -> Instruction:
        for optional in ("inbounds", "nuw", "("):
            self.accept(optional)
        return Instruction("getelementptr", type=self.type(), operands=self._further_operands())

    def _call(self) -> Instruction:
        self._attributes()
        type, name = self.type(), self.take()
        self.expect("(")
        arguments = self.list_until(")", self.operand)
        return Instruction("call", type=type, operands=arguments, detail=name)

    def _phi(self) -> Instruction:
        phi = Instruction("phi", type=self.type())
        while not phi.labels or self.accept(","):
            self.expect("[")
            phi.operands.append(self._value(phi.type))
            self.expect(",")
            phi.labels.append(self.take())
            self.expect("]")
        return phi

    def _branch(self) -> Instruction:
        if self.accept("label"):
            return Instruction("br", labels=[self.take()])
        branch = Instruction("br", operands=[self.operand()])
        while self.accept(","):
            self.expect("label")
            branch.labels.append(self.take())
        return branch


def _unescape(text: str) -> list[int]:
    pieces = re.findall(r"\\([0-9A-F]{2})|\\?(.)", text)
    return [int(code, 16) if code else ord(character) for code, character in pieces]


def _zero(type: Type) -> Operand:
    return Operand(type, [_zero(member) for _, member in type.members] if type.members else 0)
