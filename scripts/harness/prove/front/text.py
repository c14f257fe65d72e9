"""Preprocesses a file so that clang reads the very text that the user's compiler does.

gcc settles each #if and #include in the user's files, and its own macros stand there. The system
headers must be clang's, since gcc's call built-in functions that clang lacks.
"""

import functools
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from harness.candidate.files import CPP
from harness.program import Trouble
from harness.prove.front.recipe import Recipe, macros_in, system_folders

_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)')
_INCLUDE = re.compile(r'\s*#(?:include|include_next|import) [<"](.*)[>"]')
_MACRO_STACK = re.compile(r"\s*#\s*pragma\s+(?:push|pop)_macro\b.*")

# For the system headers: check each index into a container, and call no fortified function.
_FOR_HEADERS = {"_GLIBCXX_ASSERTIONS": " 1", "_FORTIFY_SOURCE": None}
# Outside an #if, clang would answer these for itself.
_QUESTIONS = [f"__has_{what}" for what in ("builtin", "attribute", "c_attribute", "cpp_attribute")]
# Macros that show how a compiler lays out data and does arithmetic.
_MUST_AGREE = re.compile(r"__(?:CHAR_UNSIGNED|SIZEOF_(?:LONG|POINTER|WCHAR_T)|FAST_MATH)__")
# Built-in functions that only gcc has. Its shuffle takes one vector or two, and then the indices.
_BUILT_IN = r"""
#define __builtin_ia32_rolqi __builtin_rotateleft8
#define __builtin_ia32_rolhi __builtin_rotateleft16
#define __builtin_ia32_rorqi __builtin_rotateright8
#define __builtin_ia32_rorhi __builtin_rotateright16
#define __builtin_ia32_bsrsi(a) (31 - __builtin_clz(a))
#define __builtin_ia32_bsrdi(a) (63LL - __builtin_clzll(a))
#define __builtin_shuffle(a, ...) ({ \
    __auto_type made_ = a; \
    const __typeof__(made_) first_ = made_, rest_[] = {__VA_ARGS__}; \
    const int lanes_ = sizeof made_ / sizeof made_[0], has_two_ = sizeof rest_ > sizeof made_; \
    for (int i_ = 0; i_ < lanes_; i_++) \
        made_[i_] = (has_two_ && rest_[has_two_][i_] & lanes_ ? rest_[0] : first_) \
            [rest_[has_two_][i_] & (lanes_ - 1)]; \
    made_; })"""


def preprocess(recipe: Recipe) -> list[str]:
    """The lines. A marker in the user's code names its file as "NAME#N": line L after it is then
    the one at index L + N. Only a system header's marker has the flag 3."""
    if not recipe.is_clang:
        return _renumbered(recipe, _as_gcc_reads_it(recipe))
    command = [*recipe.command, "-w", "-E", "-x", recipe.language, recipe.source]
    checks = ["-D_GLIBCXX_ASSERTIONS", "-U_FORTIFY_SOURCE"]
    plain = _renumbered(recipe, recipe.output_of(command))
    checked = _renumbered(recipe, recipe.output_of(command + checks))
    is_same = "".join(users_lines(plain)).split() == "".join(users_lines(checked)).split()
    return checked if is_same else plain


def users_lines(lines: list[str]) -> list[str]:
    """With markers and system headers left blank."""
    own = [""] * len(lines)
    markers = _markers(lines)
    for (start, marker), (end, _) in zip(markers, [*markers[1:], (len(lines), None)]):
        if not marker[3]:
            own[start + 1 : end] = lines[start + 1 : end]
    return own


def origins(lines: list[str]) -> dict[tuple[str, int], list[int]]:
    """For a file's name and a line of it, the indices of the lines that hold its code. What a
    macro or a backslash has joined lies on the first of its lines."""
    found: dict[tuple[str, int], list[int]] = {}
    name, distance, latest = "", 0, 0
    for index, line in enumerate(lines):
        if marker := line.startswith("# ") and _MARKER.fullmatch(line):
            end = int(marker[1]) if marker[2].startswith(f"{name}#") else 0
            for skipped in range(index - distance, end):
                found.setdefault((name, skipped), []).append(latest)
            name = "" if marker[3] else marker[2].rpartition("#")[0]
            distance = index + 1 - int(marker[1])
        elif name:
            latest = index if line.strip() else latest
            found.setdefault((name, index - distance), []).append(latest)
    return found


def _renumbered(recipe: Recipe, text: str) -> list[str]:
    system = system_folders(tuple(recipe.clang), recipe.language)
    lines = text.split("\n")
    for index, marker in _markers(lines):
        number, name = int(marker[1]), marker[2]
        is_system = os.path.normpath(name).startswith(system)
        place = f'"{name}" 3' if is_system else f'"{name}#{index + 1 - number}"'
        lines[index] = f"# {number} {place}"
    return lines


def _markers(lines: list[str]) -> list[tuple[int, re.Match[str]]]:
    found = ((i, _MARKER.fullmatch(line)) for i, line in enumerate(lines) if line[:2] == "# ")
    return [(index, marker) for index, marker in found if marker]


def _as_gcc_reads_it(recipe: Recipe) -> str:
    gcc = [flag for flag in recipe.command if not re.match("-W(?!p,)|-g", flag)]
    gcc += ["-w", '-D__BASE_FILE__=""', "-x", recipe.language]
    listing = recipe.output_of([*gcc, "-E", "-fdirectives-only", "-dI", recipe.source])
    theirs, lines, headers = _settle(recipe, listing)
    _require_same_program(recipe, gcc, "\n".join(lines))

    clang = [*recipe.clang_command(), "-E", "-x", recipe.language]
    # A flag that clang would ignore is an error, since it may mean something to gcc.
    ours = _macros_of(replace(recipe, source="the code"), (*clang, "-Werror", "-dM", "-"))
    words = {word.strip("_") for word in re.findall(r"\w+", "\n".join(lines))}
    differing = [name for name in sorted({*theirs, *ours}) if theirs.get(name) != ours.get(name)]
    for name in filter(_MUST_AGREE.fullmatch, differing):
        raise Trouble(f"{recipe.compiler_name} and clang differ on {name}, so no proof holds")
    used = [name for name in differing if name.strip("_") in words or name.startswith("__GNUC")]
    asked = [name for name in _QUESTIONS if name.strip("_") in words]

    # The user's code sees gcc's macros, and each system header is read with clang's put back.
    start = [f'#pragma push_macro("{name}")' for name in asked for _ in headers]
    start += [_defining(name, theirs.get(name)) for name in used]
    start += [_defining(name, "(...) flipdrop_answer_of_gcc()") for name in asked]
    swapped = {**{name: ours.get(name) for name in used}, **_FOR_HEADERS}
    before = [f'#pragma push_macro("{name}")\n{_defining(name, swapped[name])}' for name in swapped]
    before += [f'#pragma pop_macro("{name}")' for name in asked]
    after = [f'#pragma pop_macro("{name}")' for name in swapped]
    after += [_defining(name, "(...) flipdrop_answer_of_gcc()") for name in asked]
    with tempfile.TemporaryDirectory(prefix="flipdrop-") as folder:
        for index in headers:
            wrapper = Path(folder, f"{index}.h")
            wrapper.write_text("\n".join([*before, lines[index], *after, ""]), "latin-1")
            lines[index] = f'#include "{wrapper}"'
        return recipe.output_of([*clang, "-w", "-"], "\n".join([_BUILT_IN, *start, *lines]))


@functools.cache
def _macros_of(recipe: Recipe, command: tuple[str, ...]) -> dict[str, str]:
    return macros_in(recipe.output_of(command))


def _defining(name: str, value: str | None) -> str:
    return f"#undef {name}" + f"\n#define {name}{value}" * (value is not None)


def _settle(recipe: Recipe, listing: str) -> tuple[dict[str, str], list[str], list[int]]:
    """From what `gcc -fdirectives-only -dI` prints: gcc's own macros, the user's lines, and the
    indices of those that include a system header."""
    system = system_folders(recipe.compiler, recipe.language)
    built_in: list[str] = []
    lines: list[str] = []
    headers: list[int] = []
    entered: set[str] = set()
    name, number, depth = "", 0, 0  # the depth is that within system headers
    for line in listing.split("\n"):
        if depth and line[:2] != "# ":
            continue
        if marker := _MARKER.fullmatch(line):
            flags, path = marker[3].split(), os.path.normpath(marker[2])
            if "1" in flags and path.startswith(system):
                if name == "<command-line>" and not depth:
                    folder = max(filter(path.startswith, system), key=len)
                    headers.append(len(lines))
                    lines.append(f"#include <{path.removeprefix(folder)}>")
                depth += 1
            elif "1" in flags and depth:
                raise Trouble(f"{marker[2]} stands in for a system header, so no proof holds")
            elif "1" in flags:
                entered.add(f"/{path}")
                if headers and headers[-1] == len(lines) - 2:  # it only had the name of one
                    lines[headers.pop()] = ""
            elif "2" in flags and depth:
                depth -= 1
            if not depth:
                name, number = marker[2], int(marker[1])
                lines.append(f'#line {max(number, 1)} "{name}"')
        elif name == "<built-in>":
            built_in.append(line)
        elif not depth:
            if include := _INCLUDE.fullmatch(line):
                is_theirs = any(path.endswith(f"/{include[1]}") for path in entered)
                is_there = any(os.path.isfile(os.path.join(x, include[1])) for x in system)
                line = f"#include <{include[1]}>" * (is_there and not is_theirs)
                headers += [len(lines)] * bool(line)
            elif line.isspace() or line.startswith("#undef "):
                # That is all that gcc leaves of push_macro and pop_macro.
                if pragma := _pragma_on_macros(recipe.folder, name, number):
                    line = pragma * line.isspace()
            lines.append(line)
            number += 1
    return macros_in("\n".join(built_in)), lines, headers


def _pragma_on_macros(folder: Path, name: str, number: int) -> str:
    lines = _lines_of(folder / os.fsdecode(name.encode("latin-1")))
    return next(filter(_MACRO_STACK.fullmatch, lines[number - 1 : number]), "")


@functools.lru_cache(maxsize=8)
def _lines_of(path: Path) -> list[str]:
    return path.read_text("latin-1").split("\n") if path.is_file() else []


def _require_same_program(recipe: Recipe, gcc: list[str], settled: str) -> None:
    """gcc must make the same of the settled text as of the source, where that is in doubt. While
    it compiles C, unlike while it preprocesses, a pragma can change its macros."""
    changes_macros = recipe.language != CPP and re.search(r"GCC\s+(?:target|optimize)", settled)
    if not changes_macros and not re.search(r'pop_macro|R"|__INCLUDE_LEVEL__', settled):
        return
    stage = ["-S", "-fno-lto", "-o", "-"] if changes_macros else ["-E", "-P"]
    alone = [flag for before, flag in zip(["", *gcc], gcc) if "-include" not in (before, flag)]
    original, copy = (
        re.sub(r"\t\.file\t.*", "", recipe.output_of(command, settled)).split()
        for command in ([*gcc, *stage, recipe.source], [*alone, *stage, "-"])
    )
    if original != copy:
        cause = "; an #if may depend on its #pragma GCC target or optimize" * bool(changes_macros)
        raise Trouble(f"{recipe.source} cannot be read just as gcc compiles it{cause}")
