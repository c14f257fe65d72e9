"""Finds the lines and attributes to which gcc gives another meaning than clang does."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.prove.front.recipe import ONLY_TUNES, Recipe
from harness.prove.front.text import origins
from harness.prove.ir.source import Mark

_HARMLESS_PRAGMA = re.compile(
    r"GCC (?:unroll|novector|target|optimize|\w+_options|visibility|warning|poison|ivdep)\b"
)
# Of the attributes that clang does not know.
HARMLESS_ATTRIBUTES = {
    *"optimize noipa noclone no_icf no_reorder externally_visible simd no_stack_limit nonstring "
    "noplt stack_protect target warn_if_not_aligned designated_init unchecked".split()
}
_SAFE_OPTION = re.compile(r"O?[0-3gsz]?|wrapv|no-strict-\w+")
_FLOAT_ARITHMETIC = r"= f(?:add|sub|mul|div) "
_STATEMENT = re.compile(r"^ *\[(.*?):(\d+):\d+[^]]*\] (\S+) = (.*);$", re.M)
_PLACE = re.compile(r"\[[^][]*:\d+:\d+[^]]*\] ")
_WIDE_FIELD = r"%bf\.load\d* = load \w* ?i(?:[4-9]\d|1\d\d),"
_SIGNED_VECTOR = re.compile(r"typedef (?!u).*vector_size")
_SCALAR = re.compile(r"(?:signed |short |long )*(?:int|char|__int128)")


def unmodelled_request(own_lines: list[str], ir: str) -> str:
    """A pragma or an optimisation option that only gcc obeys, and that may change a result."""
    text = "\n".join(own_lines)
    for pragma in re.findall(r"^#pragma\s+((?:GCC|scalar_storage_order)\b.*)", text, re.M):
        if not _HARMLESS_PRAGMA.match(" ".join(pragma.split())):
            return f"#pragma {pragma}"
    for strings in re.findall(r'\b_*optimize_*[\s(]*((?:"[^"]*"[\s,]*)+)', text):
        for option in re.findall(r'[^",\s]+', strings):
            option = option.removeprefix("-f").removeprefix("-")
            is_loose = option in ("Ofast", "fast-math") and not re.search(_FLOAT_ARITHMETIC, ir)
            if not (is_loose or _SAFE_OPTION.fullmatch(option) or ONLY_TUNES.fullmatch(option)):
                return f'optimize("{option}")'
    return ""


def marks(
    recipe: Recipe, lines: list[str], own_lines: list[str], ir: str, is_ours: bool
) -> dict[int, set[Mark]]:
    """Asking gcc is slow. Our own kernels do arithmetic only on the vector types that they
    declare, so for them it is needed only if one of those is signed."""
    found: dict[int, set[Mark]] = {}
    for index, line in enumerate(own_lines):
        if re.match(r"#pragma\s+GCC\s+ivdep", line):
            loop = next((i for i in range(index + 1, len(lines)) if own_lines[i].strip()), index)
            found.setdefault(loop, set()).add(Mark.INDEPENDENT_ROUNDS)
    may_fuse = "= fmul " in ir and re.search("= f(?:add|sub) ", ir)
    if may_fuse and "-ffp-contract=off" not in recipe.command:
        for index in (index for index, line in enumerate(own_lines) if "*" in line):
            found.setdefault(index, set()).add(Mark.FUSED_PRODUCTS)
    may_be_signed = not is_ours or any(map(_SIGNED_VECTOR.search, own_lines))
    if re.search(_WIDE_FIELD, ir) or may_be_signed and re.search(r"= (?:add|sub|mul) <", ir):
        indices = origins(lines)
        for name, number, mark in _arithmetic(_intermediate_code(recipe)):
            for index in indices.get((name, number), ()):
                found.setdefault(index, set()).add(mark)
    return found


def _intermediate_code(recipe: Recipe) -> str:
    """gcc's own, which has the types that LLVM IR lacks. With -flto it stops soon after."""
    with tempfile.TemporaryDirectory(prefix="flipdrop-") as folder:
        dump = Path(folder, "dump")
        flags = ["-w", "-flto", "-g0", "-fsanitize=signed-integer-overflow", f"-o{folder}/object"]
        flags += ["-ftrapv"] * ("-fwrapv" not in recipe.command)  # or it would fold some away
        flags += [f"-fdump-tree-ubsan-lineno={dump}", "-c", "-x", recipe.language, recipe.source]
        recipe.output_of([*recipe.command, *flags])
        return dump.read_text("latin-1") if dump.exists() else ""


def _arithmetic(dump: str) -> Iterator[tuple[str, int, Mark]]:
    for function in dump.split("\n;; Function "):
        declared = re.findall(r"^  ([^[\n=]+) ([\w.]+);$", function, re.M)
        types: dict[str, str] = {name: type for type, name in declared}
        plain = _PLACE.sub("", function)
        for file, number, result, value in _STATEMENT.findall(function):
            type = types.get(result, types.get(result.rpartition("_")[0], ""))
            value = _PLACE.sub("", value)
            signed = re.match(r"\.UBSAN_CHECK_(ADD|SUB|MUL)", value)
            if signed and not _SCALAR.fullmatch(type):
                yield file, int(number), Mark[f"SIGNED_{signed[1]}"]
            if (field := re.fullmatch(r"<unnamed-\w+:(\d+)>", type)) and int(field[1]) > 32:
                if mark := _use_of_field(result, value, plain):
                    yield file, int(number), mark


def _use_of_field(name: str, value: str, function: str) -> Mark | None:
    """Of a temporary that has a bit-field's own width."""
    word = re.escape(name)
    uses = re.findall(rf"^  (?!{word} =|<unnamed)(.*(?<![\w.]){word}\b.*)", function, re.M)
    # What goes straight back into a field is cut to the field's width in any case.
    is_stored = all(re.search(rf"[.>]\w+ =(?:{{v}})? {word};", use) for use in uses)
    if re.match(r"[-~(]|\S+ (?:[-+*/%|^]|<<) ", value):
        return None if is_stored else Mark.NARROW_ARITHMETIC
    # Arithmetic on it has a temporary of its own, which is judged in turn.
    is_in_full = all(re.search(rf"= (?:\([\w ]+\) {word};|\S+ (?:[-+*|^]|<<) )", x) for x in uses)
    return Mark.FIELD_IN_FULL if uses and is_in_full else Mark.FIELD_AS_IT_IS
