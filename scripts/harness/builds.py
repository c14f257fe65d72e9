"""Builds that happen at run time, with the project's own make rules.

The sources are copied into the cache and built there, so nothing is written beside them and
make never meets a path with a space.
"""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from harness import cache, children
from harness.compilers import compiler_identity, has_plain_options, reads_unseen_files
from harness.processors import processors
from harness.program import HELPERS, SHARE, Trouble, require_tool

SOURCES = SHARE / "src"

# An outer make would hand its own variables and job server down through these.
_MAKE_STATE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "BUILD")
# Those in the environment are meant for a candidate.
_NO_USER_FLAGS = {"CPPFLAGS": "", "LDFLAGS": "", "LDLIBS": ""}
# These goals choose their own compilers and CFLAGS.
_INSTRUMENTING = {
    "with-libfuzzer": ["clang"],
    "with-afl": ["clang", "afl-clang-fast"],
    "with-coverage": ["clang"],
}
# What the make rules, the compilers or the linker take from the environment.
_SETTINGS = re.compile(
    r"CC|CFLAGS|CPPFLAGS|LDFLAGS|LDLIBS|LINKER|AR|OBJCOPY|KERNEL_CFLAGS|LOWER_AVX512|SANITIZERS"
    r"|FUZZING_ENGINE|CPATH|C_INCLUDE_PATH|LIBRARY_PATH|LD_RUN_PATH|AFL_(CC|PATH|USE_\w+|LLVM_\w+)"
)
_COMMAND_PARTS = ("CC", "CFLAGS", "CPPFLAGS", "KERNEL_CFLAGS", "LDFLAGS", "LDLIBS", "LINKER")
# Any time long past, in seconds: make takes files of one age to be up to date with each other.
_LONG_AGO = 10**9


class BuildFailed(Trouble):
    """The message holds what the compiler said."""


class TreeFile(NamedTuple):
    content: bytes
    is_executable: bool = False


def read_source(path: Path) -> TreeFile:
    return TreeFile(path.read_bytes(), os.access(path, os.X_OK))


def run_make(tree: Path, goals: Sequence[str], variables: Mapping[str, str]) -> None:
    command = [require_tool("make", "make"), "-s", f"-j{processors()}", *goals]
    command += [f"{name}={value}" for name, value in variables.items()]
    environment = dict.fromkeys(_MAKE_STATE)
    done = children.run(command, cwd=tree, env=environment, accept=children.ANY_STATUS)
    if done.status != 0:
        said = done.errors.rstrip() or f"make {children.describe(done.status)}"
        raise BuildFailed(f"the build in {tree} failed:\n{said}")


def cached_build(what: str, goals: Sequence[str], variables: Mapping[str, str]) -> Path:
    """Makes `goals` from flipdrop's installed sources."""
    paths = (path for path in SOURCES.rglob("*") if path.is_file())
    sources = {str(path.relative_to(SOURCES)): read_source(path) for path in paths}
    if not _INSTRUMENTING.keys().isdisjoint(goals):
        sources["harness.a"] = read_source(HELPERS / "harness.a")
    return build_tree(what, sources, goals, {**_NO_USER_FLAGS, **variables})


def build_tree(
    what: str, sources: Mapping[str, TreeFile], goals: Sequence[str], variables: Mapping[str, str]
) -> Path:
    """Returns the top of a tree in which `goals` were made from `sources`. It is only to read."""
    settings, compilers = _tools(goals, variables)
    # Only the sources are compared with an earlier build's, so no setting may lead to other files.
    words = " ".join(settings.get(name, "") for name in _COMMAND_PARTS).split()
    is_known = has_plain_options(words) and not any(word[:2] in ("-I", "-i") for word in words)
    is_known &= settings.keys().isdisjoint(("CPATH", "C_INCLUDE_PATH"))

    def make(tree: Path, earlier: Iterator[Path]) -> list[str]:
        # Coverage is reported under the paths that were compiled, so they must share one tree.
        bases = (base for base in earlier if _can_follow(base, sources))
        if is_known and "with-coverage" not in goals and (base := next(bases, None)):
            _copy_as_up_to_date(base, tree)
        _write_changes(sources, tree)
        try:
            run_make(tree, goals, variables)
        except BuildFailed as failure:
            raise cache.cache_trouble(f"{what}: {failure}") from None
        return []

    version = hashlib.sha256()
    for name, (content, is_executable) in sorted(sources.items()):
        version.update(ascii((name, len(content), is_executable)).encode() + content)
    key = sorted(goals), sorted(variables.items()), sorted(settings.items()), compilers
    tree = cache.cached(key, make, version.hexdigest() if is_known else None, title=what).folder
    cache.hold(tree)
    return tree


def _tools(goals: Sequence[str], variables: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """All that decides a build's outcome, beside its sources and its command."""
    names = set(filter(_SETTINGS.fullmatch, os.environ)) - set(variables)
    compilers = [[name] for goal in sorted(goals) for name in _INSTRUMENTING.get(goal, [])]
    if set(goals) <= set(_INSTRUMENTING):
        names -= {"CC", "CFLAGS"}
    else:
        try:
            compilers.append(shlex.split(variables.get("CC", os.environ.get("CC", ""))) or ["cc"])
        except ValueError as error:
            raise Trouble(f"CC cannot be split into words: {error}") from None
    settings = {name: os.environ[name] for name in names}
    return settings, [os.uname().machine, *map(compiler_identity, compilers)]


def _can_follow(base: Path, sources: Mapping[str, TreeFile]) -> bool:
    """Whether make can bring an earlier tree up to date. It would not notice a changed rule,
    a source that has gone, a new header that hides another, or a file that the assembler reads."""
    names = (str(path.relative_to(base)) for path in base.rglob("*") if path.is_file())
    before = {name for name in names if not name.startswith("build/")}
    rules = (name for name in sources if name.endswith(("Makefile", ".mk")))
    code = (source.content for name, source in sources.items() if name.endswith((".c", ".h")))
    return (
        before <= sources.keys()
        and not any(map(reads_unseen_files, code))
        and all(name in before for name in sources if name.endswith(".h"))
        and all(name in before and read_source(base / name) == sources[name] for name in rules)
    )


def _copy_as_up_to_date(base: Path, tree: Path) -> None:
    """The times are set afresh, so that no step of the clock can hide a change from make."""

    def copy(source: str, target: str) -> None:
        os.utime(shutil.copy(source, target), (_LONG_AGO, _LONG_AGO))

    shutil.copytree(base, tree, symlinks=True, copy_function=copy, dirs_exist_ok=True)


def _write_changes(sources: Mapping[str, TreeFile], tree: Path) -> None:
    for name, source in sources.items():
        path = tree / name
        if not path.is_file() or read_source(path) != source:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(source.content)
            path.chmod(0o755 if source.is_executable else 0o644)
