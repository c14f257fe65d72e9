"""Reads what a module says of an instruction beyond its own line: its place, its metadata, its
attribute groups, and the marks on its line of source."""

import re
from functools import cached_property

from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.memory import Tag
from harness.prove.ir.source import FAULTS, Mark, Position, Unit
from harness.prove.ir.syntax import Instruction, Promise

_ATTACHMENT = re.compile(r", !([\w.]+) (!\d+)")
# Places and hints. A loop that is declared parallel also marks its accesses, which are refused.
_HARMLESS = {
    *"dbg nosanitize prof unpredictable nontemporal annotation srcloc llvm.loop tbaa.struct "
    "noundef".split()
}
_COUNTS_ZEROS = r"@llvm\.ct[lt]z"
_ON_WIDE_FIELD = (
    r"^%(?!bf\.)\S+ = (?:(?:add|sub|mul|shl|xor|call .*overflow)\b.*i(?:64|128)[^!]*"
    r"%bf\.(?:cl|ca|[al]s)|icmp \w+ i(?:64|128) %bf\.\S+ -)"
)
_SENSITIVE = re.compile(f"{_COUNTS_ZEROS}|{_ON_WIDE_FIELD}")
_ANY_TYPE = "omnipotent char"


class Metadata:
    def __init__(self, source: Unit, text: str) -> None:
        self._source, self._text = source, text
        self._tags: dict[str, Tag | None] = {}

    def attributes(self, line: str) -> list[str]:
        """Of a call or a function's header."""
        group = re.search(r"\) (?:\w+ )*(#\d+)", line)
        listed = self._nodes[group[1]][1:-1] if group else ""
        return re.findall(r'"[^"]*"(?:="[^"]*")?|\w+(?:\([^)]*\)|=\d+)?', listed)

    def complete(self, instruction: Instruction) -> None:
        """Raises a Fault if reaching the instruction is one."""
        for kind, node in _ATTACHMENT.findall(instruction.line):
            if kind == "tbaa":
                instruction.tag = self._tag(node)
            elif kind in ("range", "nonnull", "align"):
                numbers = [*map(int, re.findall(r"i\d+ (-?\d+)", self._nodes[node]))]
                instruction.promises += (Promise(kind, tuple(numbers)),)
            elif kind not in _HARMLESS:
                raise Unmodelled(f"the metadata !{kind} is not modelled")
        if self._source.marks or _SENSITIVE.search(instruction.line):
            if position := self.position(instruction.line):
                self._apply_marks(instruction, position)

    def _apply_marks(self, instruction: Instruction, position: Position) -> None:
        marks = self._source.marks.get(position[0], set())
        for mark, fault in FAULTS.items():
            if mark in marks:
                raise fault
        # gcc may have folded the arithmetic away, so it must be seen to do that in full.
        if self._source.narrows_fields and re.search(_ON_WIDE_FIELD, instruction.line):
            if Mark.FIELD_IN_FULL not in marks or Mark.FIELD_AS_IT_IS in marks:
                raise FAULTS[Mark.NARROW_ARITHMETIC]
        if Mark.FUSED_PRODUCTS in marks and instruction.opcode == "fmul":
            raise Unmodelled("gcc may fuse a product with a sum; build with -ffp-contract=off")
        signed = Mark.__members__.get(f"SIGNED_{instruction.opcode.upper()}")
        if signed in marks and instruction.type.kind == "vector":
            instruction.details = ["nsw"]
        # Where the instruction is defined for 0, as on ARM, clang inserts no check.
        if re.search(_COUNTS_ZEROS, instruction.line) and self._source.counts_zeros_at(position):
            instruction.operands[0].promises += (Promise("nonzero", ()),)

    def position(self, line: str) -> Position | None:
        """Unless it lies in a system header."""
        _, file, number, column = self._place(line)
        distance = re.search(r"#(-?\d+)$", file)
        return (number + int(distance[1]), max(column - 1, 0)) if distance and number else None

    def describe(self, line: str) -> str | None:
        """As "function (file:line)", if the compiler has marked the instruction."""
        function, file, number, _ = self._place(line)
        return f"{function} ({file.rpartition('#')[0] or file}:{number})" if number else None

    def _place(self, line: str) -> tuple[str, str, int, int]:
        mark = re.search(r"!dbg (!\d+)", line)
        if not mark:
            return "", "", 0, 0
        scope, file = self._nodes[mark[1]], ""
        number, column = (int(_field(scope, key) or 0) for key in ("line", "column"))
        while "DISubprogram" not in scope.partition("(")[0]:
            scope = self._nodes[_field(scope, "scope")]
            file = file or _field(scope, "file")
        return _field(scope, "name"), _field(self._nodes.get(file, ""), "filename"), number, column

    def _tag(self, node: str) -> Tag | None:
        """None for a character, through which anything may be reached."""
        if node not in self._tags:
            outer, _, offset = re.findall(r"!\d+|(?<=i64 )\d+", self._nodes[node])[:3]
            places, offset = [], int(offset)
            while members := re.findall(r"(!\d+), i64 (\d+)", self._nodes[outer]):
                name = self._nodes[outer].split('"')[1]
                if name == _ANY_TYPE:
                    break
                places.append((name, offset))
                outer, start = [each for each in members if int(each[1]) <= offset][-1]
                offset -= int(start)
            is_character = _ANY_TYPE in self._nodes[re.findall(r"!\d+", self._nodes[node])[1]]
            self._tags[node] = None if is_character else tuple(places)
        return self._tags[node]

    @cached_property
    def _nodes(self) -> dict[str, str]:
        return dict(re.findall(r"^(?:attributes )?([!#]\d+) = (.*)", self._text, re.M))


def _field(metadata: str, key: str) -> str:
    found = re.search(rf'\b{key}: (?:"([^"]*)"|([^,)]*))', metadata)
    return (found[1] or found[2] or "") if found else ""
