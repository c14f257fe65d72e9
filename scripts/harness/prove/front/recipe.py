"""How the user compiles one file, and the clang command that reads it in the same way."""

import functools
import os
import platform
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from harness import children
from harness.candidate.toolchain import SEARCH_PATHS, predefined_macros
from harness.program import Trouble, require_tool

# Options that change how fast the code is, and not what it means. Each is written as after -f.
ONLY_TUNES = re.compile(
    r"""(?:no-)?(?:ipa-|tree-|align-|unroll|peel-|loop-|inline|sched|lto|fat-lto|profile-|graphite
    | gcse|tracer|split-|unswitch|vect-|prefetch-|rename-|reorder-|omit-|stack-|devirt|modulo-|web
    | predictive-|whole-program|semantic-inter|plt|expensive-|if-conv|crossjump|caller-|ira-
    | use-linker|diagnostics-|max-errors|analyzer|sanitize|cse-|thread-jumps|peephole|ivopts
    | var-tracking|strength-|defer-pop|merge-).*""",
    re.VERBOSE,
)
# These have done their work once the text is preprocessed, or have no bearing on its meaning.
_SPENT = re.compile(
    r"""-[DUIWwOgM].*|-i(?!sysroot).*|--param.*|-X(?:preprocessor|linker|assembler)|-pedantic.*
    |-pipe|-save-temps.*|-fpermissive|-fconstexpr-.*|-mtune=.*|-m(?:no-)?avx256-split.*
    |-s|-static.*|-shared|-rdynamic|-(?:no-)?pie|--coverage""",
    re.VERBOSE,
)
_TAKES_VALUE = re.compile(
    r"-[DUI]|-M[FTQ]|-i(?:nclude|macros|system|quote|dirafter)|--param|-X(?!clang)\w+"
)
_SHOWN_LINES = 40


@dataclass(frozen=True)
class Recipe:
    command: tuple[str, ...]  # the compiler and its flags
    language: str
    source: str
    folder: Path = Path()  # where the compiler runs

    @property
    def compiler(self) -> tuple[str, ...]:
        """With any launcher before it, such as ccache."""
        return tuple(takewhile(lambda word: word[0] not in "-@", self.command))

    @property
    def is_clang(self) -> bool:
        return "__clang__" in macros_in(predefined_macros(self.compiler).output)

    @property
    def compiler_name(self) -> str:
        macros = macros_in(predefined_macros(self.compiler).output)
        parts = ["GNUC", "GNUC_MINOR", "GNUC_PATCHLEVEL"]
        if self.is_clang:
            parts = ["clang_major", "clang_minor", "clang_patchlevel"]
        version = ".".join(macros.get(f"__{part}__", "").strip() for part in parts)
        return f"{'clang' if self.is_clang else 'gcc'} {version}"

    @property
    def target(self) -> str:
        return _target(self.command, self.folder)

    @property
    def clang(self) -> list[str]:
        """With the target, and no other flag."""
        program = self.compiler if self.is_clang else [require_tool("clang", "clang")]
        return [*program, *[f"--target={self.target}"] * is_foreign(self.target)]

    def clang_command(self) -> list[str]:
        """For the preprocessed text."""
        flags = ["-ffast-math" if flag == "-Ofast" else flag for flag in self._flags()]
        kept = [
            flag.replace("++23", "++2b")
            for before, flag in zip(["", *flags], flags)
            if not _TAKES_VALUE.fullmatch(before) and not _SPENT.fullmatch(flag)
            and not (flag.startswith("-f") and ONLY_TUNES.fullmatch(flag[2:]))
        ]
        return [*self.clang, *kept, "-O1"]

    def run(self, command: Sequence[str], text: str = "") -> children.Done:
        """Texts are Latin-1 here, which keeps every byte and makes a column a byte's place."""
        given = text.encode("latin-1")
        environment = {"LC_ALL": "C", "SOURCE_DATE_EPOCH": "0"}
        return children.run(
            command, input=given, cwd=self.folder, env=environment, accept=children.ANY_STATUS
        )

    def output_of(self, command: Sequence[str], text: str = "") -> str:
        done = self.run(command, text)
        if done.status != 0:
            raise self.failure(command, done)
        return done.stdout.decode("latin-1")

    def failure(self, command: Sequence[str], done: children.Done) -> Trouble:
        said = [re.sub(r"#-?\d+:", ":", line) for line in done.errors.splitlines()[:_SHOWN_LINES]]
        who = os.path.basename(command[0])
        return Trouble("\n".join([f"{self.source} does not compile with {who}:", *said]))

    def _flags(self) -> list[str]:
        return [
            flag for word in self.command[len(self.compiler) :]
            for flag in (shlex.split((self.folder / word[1:]).read_text()) if word[0] == "@"
                         else [word])
        ]


def is_foreign(target: str) -> bool:
    """Takes a processor's name, or a triple that starts with one."""
    return target.partition("-")[0] != platform.machine()


def macros_in(text: str) -> dict[str, str]:
    """What follows the name in each #define."""
    return dict(re.findall(r"^#define (\w+)(.*)", text, re.M))


@functools.cache
def system_folders(compiler: tuple[str, ...], language: str) -> tuple[str, ...]:
    """Those of the compiler and the C library. A folder that the user adds is never one."""
    environment: dict[str, str | None] = {name: None for name in SEARCH_PATHS}
    environment["LC_ALL"] = "C"
    done = children.run([*compiler, "-E", "-v", "-x", language, os.devnull], env=environment)
    listed = done.errors.partition("<...> search starts here:")[2].partition("End of search")[0]
    folders = (os.path.normpath(line.strip()) + "/" for line in listed.strip().splitlines())
    return tuple(folder for folder in folders if folder != "/usr/local/include/")


@functools.cache
def _target(command: tuple[str, ...], folder: Path) -> str:
    """With no vendor, since Debian names its cross linkers so."""
    triple = children.run([*command, "-dumpmachine"], cwd=folder).output.strip()
    return triple.replace("-unknown-", "-")
