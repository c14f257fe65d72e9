"""Parses instructions and constants of LLVM IR. A token that is not known is never skipped."""

import re
import struct
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.prove.ir.faults import Fault, Unmodelled
from harness.prove.ir.memory import Tag
from harness.prove.ir.types import POINTER, VOID, Layout, Tokens, Type

ARITHMETIC = {*"add sub mul udiv urem sdiv srem and or xor shl lshr ashr".split()}
FLOAT_ARITHMETIC = {"fadd", "fsub", "fmul", "fdiv"}
CASTS = {*"zext sext trunc bitcast ptrtoint inttoptr".split()}
FLOAT_CASTS = {*"sitofp uitofp fptosi fptoui fpext fptrunc".split()}
_PLAIN = {*"select store extractelement insertelement shufflevector freeze fneg".split()}
_EXPRESSIONS = {"getelementptr", "icmp", "select", *ARITHMETIC, *CASTS}

# These only say how a value is passed, or what the compiler knows of its own temporaries.
_HARMLESS_ATTRIBUTES = {
    *"zeroext signext returned immarg inreg writable dead_on_unwind dead_on_return alignstack "
    "fastcc x86_vectorcallcc x86_regcallcc".split()
}
_PROMISES = {
    *"noundef noalias nonnull align dereferenceable dereferenceable_or_null range sret".split()
}
# Empty assembly with no operands only holds the optimiser back.
_BARRIER = re.compile(r'^call void asm sideeffect "", "[^"]*"\(\)')
_METADATA = re.compile(r"(?:, ![\w.]+ !\d+)*$")
_ALIGNMENT = re.compile(r"(?: (?:unordered|monotonic|acquire|release|seq_cst))?, align (\d+)$")

ZEROS, UNDEFINED = "zeroinitializer", "undef"


class Promise(NamedTuple):
    """An attribute of a value, which promises.py checks."""

    name: str
    numbers: tuple[int, ...]


@dataclass(slots=True)
class Operand:
    type: Type
    # A number, a %register, a @global, ZEROS, UNDEFINED, a string's bytes, a constant
    # expression, or an aggregate's members.
    source: "int | str | bytes | Instruction | list[Operand]"
    copied: Type | None = None  # what a pointer argument passes by value
    promises: tuple[Promise, ...] = field(default=(), compare=False)


@dataclass(slots=True)
class Instruction:
    opcode: str  # "unmodelled" if it could not be parsed
    type: Type = VOID  # of the result; for alloca and getelementptr, of what is addressed
    operands: list[Operand] = field(default_factory=list)  # a call's last is the function
    labels: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)  # flags, a predicate or indices
    result: str = ""
    alignment: int = 1
    line: str = field(default="", compare=False)
    promises: tuple[Promise, ...] = field(default=(), compare=False)  # of the result
    tag: Tag | None = field(default=None, compare=False)  # of a load or a store
    fault: Fault | None = field(default=None, compare=False)  # that reaching it is


def parse_instruction(line: str, layout: Layout) -> Instruction:
    text, alignment = line, 1
    if (metadata := line.find(", !")) >= 0 and _METADATA.match(line, metadata):
        text = line[:metadata]
    if ", align " in text and (aligned := _ALIGNMENT.search(text)):
        text, alignment = text[: aligned.start()], int(aligned[1])
    parser, result = Parser(_BARRIER.sub("call void @llvm.donothing()", text), layout), ""
    if parser.peek().startswith("%"):
        result = parser.take()
        parser.expect("=")
    try:
        instruction = parser.instruction(parser.take())
        if parser.peek():
            raise Unmodelled(f"{parser.peek()!r} is not modelled")
    except Unmodelled as refusal:
        instruction = Instruction("unmodelled", fault=refusal)
    instruction.result, instruction.alignment, instruction.line = result, alignment, line
    return instruction


class Parser(Tokens):
    def instruction(self, opcode: str) -> Instruction:
        if opcode in ARITHMETIC or opcode in FLOAT_ARITHMETIC:
            return self._pair(opcode, self._flags("nsw", "nuw", "exact"))
        if opcode in CASTS or opcode in FLOAT_CASTS:
            self.accept("(")  # as a constant expression
            operand = self.operand()
            self.expect("to")
            return Instruction(opcode, self.type(), [operand])
        if opcode in _PLAIN:
            self._flags("atomic", "volatile", "(")
            return Instruction(opcode, VOID, [self.operand(), *self._further_operands()])
        match opcode:
            case "load" | "alloca" | "getelementptr":
                self._flags("atomic", "volatile", "inbounds", "nuw")
                if self.accept("inrange"):
                    self.skip_brackets()
                self.accept("(")
                return Instruction(opcode, self.type(), self._further_operands())
            case "icmp" | "fcmp":
                return self._pair(opcode, [self.take()])
            case "extractvalue" | "insertvalue":
                return self._member(opcode)
            case "tail" | "musttail" | "notail":
                return self.instruction(self.take())
            case "call" | "invoke":
                return self._call()
            case "phi":
                return self._phi()
            case "br" | "switch":
                return self._branch(opcode)
            case "ret":
                return Instruction(opcode, VOID, [] if self.accept("void") else [self.operand()])
            case "unreachable":
                return Instruction(opcode)
            case "callbr":
                raise Unmodelled("inline assembly is not modelled")
        raise Unmodelled(f"the instruction {opcode!r} is not modelled")

    def operand(self) -> Operand:
        self.accept("inrange")
        type = self.type()
        copied, promises = self.attributes()
        operand = self.value(type)
        operand.copied, operand.promises = copied, promises
        return operand

    def value(self, type: Type) -> Operand:
        token = self.take()
        if token[0] in "%@" or token == ZEROS:
            return Operand(type, token)
        if token[0] in "-0123456789":
            number = _float_bits(token, type) if type.kind == "float" else int(token)
            return Operand(type, number % (1 << type.bits))
        if token in ("true", "false", "null"):
            return Operand(type, int(token == "true"))
        if token in ("undef", "poison"):
            return Operand(type, UNDEFINED)
        if token.startswith('c"'):
            return Operand(type, _unescape(token[2:-1]))
        if token == "<" and self.accept("{"):
            members = self.list_until("}", self.operand)
            self.expect(">")
            return Operand(type, members)
        if token in ("[", "{", "<"):
            return Operand(type, self.list_until("]}>"["[{<".index(token)], self.operand))
        if token == "splat":
            self.expect("(")
            return Operand(type, self.list_until(")", self.operand) * type.length)
        if token in _EXPRESSIONS:
            expression = self.instruction(token)
            self.expect(")")
            return Operand(type, expression)
        if token == "asm":
            raise Unmodelled("inline assembly is not modelled")
        raise Unmodelled(f"the value {token!r} is not modelled")

    def parameter(self) -> Operand:
        if self.peek() == "...":
            raise Unmodelled("a variable number of arguments is not modelled")
        return self.operand()

    def _flags(self, *known: str) -> list[str]:
        flags = []
        while self.peek() in known:
            flags.append(self.take())
        return flags

    def _further_operands(self) -> list[Operand]:
        operands = []
        while self.accept(","):
            operands.append(self.operand())
        return operands

    def attributes(self) -> tuple[Type | None, tuple[Promise, ...]]:
        """Gives what is passed by value, and the promises."""
        copied, promises = None, []
        while self.peek() in _HARMLESS_ATTRIBUTES or self.peek() in (*_PROMISES, "byval"):
            name, numbers = self.take(), []
            if name == "byval":
                self.expect("(")
                (copied,) = self.list_until(")", self.type)
            elif name == "align":
                numbers = [self.take()]
            elif self.peek() == "(":
                numbers = [token for token in self.skip_brackets() if token.lstrip("-").isdigit()]
            if name in _PROMISES:
                promises.append(Promise(name, tuple(map(int, numbers))))
        # What is said of a copy, or of the place for a result, is the compiler's own doing.
        is_own = copied or any(promise.name == "sret" for promise in promises)
        return copied, () if is_own else tuple(promises)

    def _pair(self, opcode: str, details: list[str]) -> Instruction:
        is_expression = self.accept("(")
        first = self.operand()
        self.expect(",")
        second = self.operand() if is_expression else self.value(first.type)
        return Instruction(opcode, first.type, [first, second], details=details)

    def _member(self, opcode: str) -> Instruction:
        member = Instruction(opcode, VOID, [self.operand()])
        while self.accept(","):
            if self.peek().isdigit():
                member.details.append(self.take())
            else:
                member.operands.append(self.operand())
        return member

    def _call(self) -> Instruction:
        """An invoke is a call and a jump: throwing ends a path, so nothing is ever caught."""
        _, promises = self.attributes()
        type, function = self.type(), self.value(POINTER)
        self.expect("(")
        call = Instruction("call", type, [*self.list_until(")", self.operand), function])
        call.promises = promises
        if self.peek().startswith("#"):
            self.take()
        if self.accept("["):  # llvm.assume is told of a pointer, its alignment and an offset
            self.expect('"align"')
            self.expect("(")
            call.operands[-1:-1] = self.list_until(")", self.operand)
            self.expect("]")
        if self.accept("to"):
            call.labels.append(self._label())
            self.expect("unwind")
            self._label()
        return call

    def _phi(self) -> Instruction:
        phi = Instruction("phi", self.type())
        while not phi.labels or self.accept(","):
            self.expect("[")
            phi.operands.append(self.value(phi.type))
            self.expect(",")
            phi.labels.append(self.take())
            self.expect("]")
        return phi

    def _branch(self, opcode: str) -> Instruction:
        if self.peek() == "label":
            return Instruction(opcode, labels=[self._label()])
        branch = Instruction(opcode, VOID, [self.operand()])
        while self.accept(","):
            branch.labels.append(self._label())
        if self.accept("["):
            while not self.accept("]"):
                branch.operands.append(self.operand())
                self.expect(",")
                branch.labels.append(self._label())
        return branch

    def _label(self) -> str:
        self.expect("label")
        return self.take()


def _unescape(text: str) -> bytes:
    pieces = re.findall(r"\\([0-9A-F]{2})|\\?(.)", text)
    return bytes(int(code, 16) if code else ord(character) for code, character in pieces)


def _float_bits(token: str, type: Type) -> int:
    """LLVM writes even a float as the bits of a double, unless decimals are exact."""
    double = (
        int(token, 16).to_bytes(8, "little") if "x" in token else struct.pack("<d", float(token))
    )
    if type.bits == 64:
        return int.from_bytes(double, "little")
    bits = int.from_bytes(double, "little")
    if bits >> 52 & 0x7FF == 0x7FF:  # a conversion might change the bits of a NaN
        return bits >> 63 << 31 | 0xFF << 23 | bits >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack("<f", *struct.unpack("<d", double)), "little")
