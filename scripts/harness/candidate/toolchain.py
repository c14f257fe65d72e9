"""Compilers and flags: ours first, then the user's, so that theirs win."""

import functools
import hashlib
import itertools
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import children
from harness.candidate.files import CPP, C
from harness.compilers import compiler_identity
from harness.program import PREFIX, Trouble, require_tool

VARIABLES = ("CC", "CXX", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LDLIBS")

SANITIZERS: dict[str, list[str]] = {
    "all": ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
    "address": ["-fsanitize=address"],
    "none": [],
}

# Compilers and linkers read these by themselves.
SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH")

# Functions are aligned as the engine's are, since moving one can pass for a change in speed.
# Clang names a __vectorcall function NAME@@BYTES, which ld refuses in a shared object; vectors
# travel in registers without it.
_ALWAYS = ["-g", "-pthread", "-fPIC", "-fvisibility=hidden", "-falign-functions=64",
           "-ffunction-sections", "-fdata-sections", "-D__vectorcall="]

_FOR_LINKER = re.compile(r"-[lL].*|-Wl,.*|-fuse-ld=.*|[^-].*\.(a|o|so)")
_INSTRUCTION_SET = re.compile(
    r"#define __((?:AVX|AMX_|SSE\d|SSSE|BMI|FMA)\w*?|GFNI|LZCNT|POPCNT|PCLMUL|VPCLMULQDQ|TBM|XOP"
    r"|MOVBE|SHA|V?AES|ADX|F16C|LWP|ARM_FEATURE_(?:SVE\w*|SHA3|CRC32))(?:__)? "
)


@dataclass(frozen=True)
class Toolchain:
    compilers: dict[str, list[str]]  # by language
    tuning: list[str]  # for all of the module
    instrumentation: list[str] = field(default_factory=list)  # for the user's code
    environment: dict[str, str] = field(default_factory=dict)
    flags: Sequence[str] = ()  # a project's
    folder: Path = Path()  # where the compilers run

    @property
    def is_instrumented(self) -> bool:
        return bool(self.instrumentation or self.environment)

    def harness_command(self, language: str) -> list[str]:
        """Compiles our C, by the compiler that the user's code is known to have."""
        compiler = self.compilers[language]
        return [*compiler, *_ALWAYS, *self.tuning, _native_flag(tuple(compiler))]

    def user_command(self, language: str, extra: list[str]) -> list[str]:
        standard = ["-std=c++20"] if language == CPP else []
        theirs = user_flags(language, self.flags)
        ours = [*standard, *self.instrumentation, *extra]
        return [*self.harness_command(language), *ours, *theirs, f"-I{PREFIX / 'include'}"]

    def chosen_flags(self, language: str) -> list[str]:
        """For results to quote: those that are not the same for every candidate."""
        native = _native_flag(tuple(self.compilers[language]))
        return [*self.tuning, native, *user_flags(language, self.flags), *link_flags(self.flags)]

    def version(self, language: str) -> str:
        said = children.run([*self.compilers[language], "--version"], accept=children.ANY_STATUS)
        return said.output.partition("\n")[0]

    def lacked_features(self, language: str, flags: Sequence[str]) -> list[str]:
        """The instruction sets that `flags` turn on, and this processor does not have."""
        if not (wanted := [flag for flag in flags if flag.startswith("-m")]):
            return []
        compiler = tuple(self.compilers[language])
        native = _native_flag(compiler)
        here, there = (
            set(_INSTRUCTION_SET.findall(predefined_macros(compiler, *options).output))
            for options in ([native], [native, *wanted])
        )
        return sorted(there - here)

    def identity(self, language: str) -> str:
        """Differs between releases of a compiler, and between processors that share a cache."""
        compiler = tuple(self.compilers[language])
        macros = predefined_macros(compiler, _native_flag(compiler)).stdout
        paths = [os.environ.get(name) for name in SEARCH_PATHS]
        rest = [compiler_identity(compiler), paths, self.environment]
        return hashlib.sha256(macros + ascii(rest).encode()).hexdigest()


def for_timing() -> Toolchain:
    c, cpp = words("CC"), words("CXX")
    compilers = {
        C: c or _sibling(cpp, {"clang++": "clang", "g++": "gcc"}) or ["cc"],
        CPP: cpp or _sibling(c, {"clang": "clang++", "gcc": "g++"}) or ["c++"],
    }
    return Toolchain(compilers, ["-O3"])


def for_fuzzing(fuzzer: str, sanitize: str) -> Toolchain:
    """The instrumentation must match the fuzzer's runtime, so CC and CXX have no say."""
    tuning, sanitizers = ["-O1", "-fno-omit-frame-pointer"], SANITIZERS[sanitize]
    if fuzzer == "libfuzzer":
        require_tool("clang", "clang")
        compilers = {C: ["clang"], CPP: ["clang++"]}
        return Toolchain(compilers, tuning, [*sanitizers, "-fsanitize=fuzzer-no-link"])
    require_tool("afl-clang-fast", "afl++")
    compilers = {C: ["afl-clang-fast"], CPP: ["afl-clang-fast++"]}
    environment = dict.fromkeys(("AFL_QUIET", "AFL_DONT_OPTIMIZE", "AFL_LLVM_CMPLOG"), "1")
    return Toolchain(compilers, tuning, sanitizers, environment)


def user_flags(language: str, project_flags: Sequence[str]) -> list[str]:
    """For compiling. A project's come last, so that the environment hides no change in them."""
    other_standard = r"-std=(c|gnu)\d.*" if language == CPP else r"-std=.*\+\+.*"
    own = [flag for flag in _split(project_flags)[0] if not re.fullmatch(other_standard, flag)]
    return [*words("CPPFLAGS"), *words("CXXFLAGS" if language == CPP else "CFLAGS"), *own]


def link_flags(project_flags: Sequence[str]) -> list[str]:
    """They go after the objects."""
    return [*_split(project_flags)[1], *words("LDLIBS")]


def _split(flags: Sequence[str]) -> tuple[list[str], list[str]]:
    """Into the compiler's and the linker's."""
    parts: tuple[list[str], list[str]] = [], []
    for before, flag in zip(["", *flags], flags):
        parts[before in ("-l", "-L") or _FOR_LINKER.fullmatch(flag) is not None].append(flag)
    return parts


def words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise Trouble(f"{variable} cannot be split into words: {error}") from error


def _sibling(compiler: list[str], names: dict[str, str]) -> list[str]:
    """The other language's compiler from the same family, as inlining between them needs."""
    programs = list(itertools.takewhile(lambda word: not word.startswith("-"), compiler))
    folder, name = os.path.split(programs[-1] if programs else "")
    for own, other in names.items():
        sibling = os.path.join(folder, name.replace(own, other))
        if own in name and shutil.which(sibling):
            return [sibling]
    return []


def _native_flag(compiler: tuple[str, ...]) -> str:
    for flag in ("-march=native", "-mcpu=native", "-mtune=generic"):
        done = predefined_macros(compiler, flag)
        if done.status == 0:
            return flag
    said = done.errors.rstrip()
    raise Trouble(f"{shlex.join(compiler)} does not work as gcc and clang do:\n{said}")


@functools.cache
def predefined_macros(compiler: tuple[str, ...], *flags: str) -> children.Done:
    if not shutil.which(compiler[0]):
        raise Trouble(
            f"the compiler {compiler[0]} is not installed; name another in CC or CXX, "
            "or on Debian: sudo apt-get install build-essential"
        )
    command = [*compiler, *flags, "-dM", "-E", "-x", "c", os.devnull]
    return children.run(command, accept=children.ANY_STATUS)
