"""Compiles one file to the LLVM IR that a proof reads."""

import re
from typing import NamedTuple

from harness import children
from harness.candidate.files import CPP
from harness.program import Trouble
from harness.prove.front import gcc
from harness.prove.front.recipe import Recipe
from harness.prove.front.text import preprocess, users_lines
from harness.prove.ir.faults import Fault, Undefined, Unmodelled
from harness.prove.ir.source import Mark, Unit

# No optimiser runs, since one may hide undefined behaviour. The -O1 in the recipe's command only
# has the front end keep inline functions, and say what an optimiser may assume.
_FLAGS = [
    *"-S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -".split(),
    *"-gline-tables-only -fkeep-static-consts -fno-caret-diagnostics".split(),
    # IR alone does not show an index past one row of a table, or an overflow among constants.
    *"-fsanitize=array-bounds,builtin,signed-integer-overflow -fsanitize-recover=all".split(),
]
# The front end folds these away in a constant expression, and only its warnings tell.
_FOLDED = ["shift-count-overflow", "shift-count-negative", "integer-overflow"]
_OTHER_WARNINGS = ["unsequenced", "unknown-attributes", "ignored-attributes"]
_WARNING = re.compile(
    r"^(.*)#(-?\d+):(\d+):(\d+): warning: (.*) \[-W([\w-]+)\]$(\n.*note: in instantiation)?", re.M
)
_DECLARATIONS = "int flipdrop_folded(const char *, int), flipdrop_answer_of_gcc(void);"
# What would turn off the warnings or the checks.
_SILENCER = re.compile(
    r"^#pragma\s+(?:GCC|clang)\s+(?:diagnostic|system_header).*"
    r"|\b_*(no_sanitize(?:_undefined)?|disable_sanitizer_instrumentation)_*\b"
)


class _Warning(NamedTuple):
    line: int  # its index
    column: int
    place: str
    message: str
    kind: str
    is_in_template: bool


def translate(recipe: Recipe, allows_wide_shifts: bool = False, is_ours: bool = False) -> Unit:
    lines = preprocess(recipe)
    for index, line in enumerate(users_lines(lines)):
        if line:
            lines[index] = _SILENCER.sub(lambda found: "unchecked" if found[1] else "", line)
    folded = _FOLDED + ["shift-overflow"] * (not allows_wide_shifts)
    command = [*recipe.clang_command(), *_FLAGS, "-Wno-everything"]
    command += [f"-W{name}" for name in folded + _OTHER_WARNINGS]
    command += ["-fsanitize=shift"] * (not allows_wide_shifts)
    done = _compile(recipe, command, lines)
    if done.status != 0:
        raise recipe.failure(command, done)
    warnings = [
        _Warning(int(line) + int(distance), int(column), f"{file}:{line}", text, kind, bool(note))
        for file, distance, line, column, text, kind, note in _WARNING.findall(done.errors)
    ]

    fault: Fault | None = None
    if suspects := [each for each in warnings if each.kind in folded and not each.is_in_template]:
        planted = _with_calls_at(suspects, lines)
        again = _compile(recipe, command, planted)
        if again.status == 0:
            done, lines = again, planted
        else:
            fault = _undefined_constant(suspects, again)

    ir, own = done.stdout.decode("latin-1"), users_lines(lines)
    if not re.search(r'^target datalayout = "e-(?!.*-p:32)', ir, re.M):
        raise Trouble(f"{recipe.source} is not built for a little-endian 64-bit processor, and "
                      "only those are modelled")
    marks = {} if recipe.is_clang else gcc.marks(recipe, lines, own, ir, is_ours)
    for each in warnings:
        if each.kind == "unsequenced":
            marks.setdefault(each.line, set()).add(Mark.UNSEQUENCED)
    if not recipe.is_clang:
        fault = fault or _only_for_gcc(recipe, own, ir, warnings)
    narrows_fields = not recipe.is_clang and recipe.language != CPP
    return Unit(ir, own, marks, recipe.is_clang, narrows_fields, fault)


def _compile(recipe: Recipe, command: list[str], lines: list[str]) -> children.Done:
    is_cpp = recipe.language == CPP
    start = f'extern "C" {{ {_DECLARATIONS} }}' if is_cpp else _DECLARATIONS
    language = "c++-cpp-output" if is_cpp else "cpp-output"
    return recipe.run([*command, "-x", language, "-"], "\n".join([start, *lines]))


def _with_calls_at(warnings: list[_Warning], lines: list[str]) -> list[str]:
    """clang also warns of an arm that is never evaluated. So `a << b` becomes `a << f() << b`,
    which does no harm there, and elsewhere is either run or refused as a constant."""
    planted = lines.copy()
    for index, column in sorted({(each.line, each.column - 1) for each in warnings}, reverse=True):
        line = planted[index]
        if operator := re.match(r"(?:<<|>>|[-+*/%])(?![-+]?=)", line[column:]):
            call = "flipdrop_folded(__builtin_FILE(), __builtin_LINE())"
            planted[index] = f"{line[:column]}{operator[0]} {call} {line[column:]}"
    return planted


def _undefined_constant(warnings: list[_Warning], refusal: children.Done) -> Undefined:
    error = re.search(r"#(-?\d+):(\d+):\d+: error", refusal.errors)
    index = int(error[1]) + int(error[2]) if error else 0
    cause = min(warnings, key=lambda each: (each.line < index, abs(each.line - index)))
    return Undefined(f"a constant has no defined value: {cause.message} ({cause.place})")


def _only_for_gcc(
    recipe: Recipe, own: list[str], ir: str, warnings: list[_Warning]
) -> Unmodelled | None:
    for each in warnings:
        names = {name.strip("_") for name in re.findall(r"'(\w+)'", each.message)}
        if each.kind.endswith("attributes") and names.isdisjoint(gcc.HARMLESS_ATTRIBUTES):
            return Unmodelled(f"gcc may obey what clang does not: {each.message} ({each.place})")
    request = gcc.unmodelled_request(own, ir)
    return Unmodelled(f"{request} in {recipe.source} is not modelled") if request else None
