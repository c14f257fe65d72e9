"""What decides a compiler's output, beside the files that it reports having read."""

import functools
import os
import re
import shutil
from collections.abc import Sequence

from harness import children

# Options that make no tool read a file, apart from headers, which the preprocessor reports.
_PLAIN_OPTION = re.compile(
    r"-[DUIOgx].*|-std=.*|-m(?!llvm).*|-W[^,]*|-i(system|quote|nclude|macros|dirafter)"
    r"|-f(?!plugin|pass-plugin|.*(profile|module|probabilities|list=)).*"
    r"|-(w|MM?D|MP|pipe|pthread|pedantic.*|save-temps|shared|l(m|pthread|dl|rt))"
    r"|-Wl(,(-z|defs|now|lazy|-Bsymbolic|--gc-sections|--no-as-needed|-plugin-opt=save-temps))+",
    re.DOTALL,
)
# The assembler's own ways to read a file, and precompiled headers.
_HIDDEN_READ = re.compile(rb"(?i)incbin|\.\s*include\b|pch_preprocess|-include-pch")
_BETWEEN_STRINGS = re.compile(rb'"(?:\s|^# .*)*"', re.MULTILINE)
# In a driver's commands, what differs from one run or folder to the next.
_PASSING = re.compile(r'[^\s"=]*/(cc|null-)\w{6}\b|-compilation-dir\W+[^"]*')


def has_plain_options(words: Sequence[str]) -> bool:
    """Any other may bring in a response file, a linker script, a plugin, or a library that hides
    another. Words that are no options are the caller's to judge."""
    return all(_PLAIN_OPTION.fullmatch(word) for word in words if word.startswith(("-", "@")))


def reads_unseen_files(code: bytes) -> bool:
    return _HIDDEN_READ.search(_BETWEEN_STRINGS.sub(b"", code)) is not None


def compiler_identity(compiler: Sequence[str]) -> str:
    """Changes when the compiler is upgraded or replaced, or a wrapper or a variable in the
    environment has it do something else."""
    path = shutil.which(compiler[0])
    return _identity(path, *compiler[1:]) if path else "not installed"


@functools.cache
def _identity(*compiler: str) -> str:
    # With -###, the driver prints the commands that it would run.
    questions = [["--version"], *(["-###", "-xc", os.devnull, goal] for goal in ("-c", "-shared"))]
    # AFL++'s compilers answer those for the clang beneath them, and -h for themselves.
    questions += [["-h"]] * os.path.basename(compiler[0]).startswith("afl-")
    said = commands = ""
    for question in questions:
        done = children.run([*compiler, *question], accept=children.ANY_STATUS, env={"LC_ALL": "C"})
        said += done.output
        commands += _PASSING.sub("", done.errors)
    named = {*compiler, *re.findall(r"""[^\s"'=,]*[./][^\s"'=,]+""", commands)}
    named |= {shutil.which(tool) or "" for tool in ("as", "ld", *compiler)}
    # Not inodes or ctimes, since the nodes of a cluster share a cache.
    files = ((name, os.stat(name)) for name in sorted(named) if os.path.isfile(name))
    return ascii([said, commands, *((name, it.st_size, it.st_mtime_ns) for name, it in files)])
