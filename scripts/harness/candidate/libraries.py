"""Shared libraries: those that a project's own command builds, and what any of them loads."""

import hashlib
import os
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from harness import cache, children
from harness.candidate.files import LIBRARY, File, is_shared_library
from harness.candidate.project import Project, Settings
from harness.program import Trouble, protect, require_tool
from harness.records.fields import BadFile, visible

_SHOWN_LINES = 40
_SYMBOL_BYTES, _INFO_AT, _WEAK, _UNIQUE = 24, 4, 2, 10  # as in elf(5)


class Needs(NamedTuple):
    libraries: set[Path]
    undefined: list[str]  # the symbols that none of those defines


def needs_of(library: Path, *, with_calls: bool = True) -> Needs:
    command = [require_tool("ldd", "libc-bin"), "-r" if with_calls else "-d", str(library)]
    done = children.run(command, accept=children.ANY_STATUS, env={"LC_ALL": "C"})
    said = os.fsdecode(done.stdout + done.stderr)
    found = {Path(path).resolve() for path in re.findall(r"=> (.+) \(0x", said)}
    # A library that is not found here may be one of the user's, which is loaded first.
    undefined = [] if "not found" in said else re.findall(r"undefined symbol: ([^\s,]+)", said)
    return Needs(found, sorted(set(undefined)))


def compilers_of(library: Path) -> str:
    """Compilers sign a library's .comment section, as linkers do."""
    command = [require_tool("readelf", "binutils"), "--string-dump=.comment", str(library)]
    said = children.run(command, accept=children.ANY_STATUS).output
    return "; ".join(re.findall(r"(?m)^ *\[ *\w+\] +(?!Linker| )(.+)$", said)) or "unknown compiler"


def build_libraries(project: Project) -> dict[str, File]:
    """Runs the project's command once for each variant, with its flags as further arguments."""
    settings = project.settings
    assert settings
    path = project.folder / settings.library
    protect(None)
    built: dict[str, File] = {}
    for name, flags in project.variants().items():
        _run_build(settings, project.folder, flags)
        library = _set_aside(settings, project.folder) if name else path
        for other in built:
            if built[other].path == library:
                raise BadFile(
                    settings.path,
                    f"the variants {other} and {name} gave the very same {settings.library}. "
                    "The build must take their flags as arguments, and rebuild when they change",
                )
        built[name] = File(settings.library, LIBRARY, library, is_copy=bool(name))
    return built


def _run_build(settings: Settings, folder: Path, flags: list[str]) -> None:
    command = f"{settings.build.strip()} {shlex.join(flags)}".strip()
    print(visible(f"Running {command}"), file=sys.stderr, flush=True)
    done = children.run(
        ["/bin/sh", "-ec", command], cwd=folder, stderr=children.STDOUT, accept=children.ANY_STATUS
    )
    if done.status != 0:
        headline = f"{settings.path}: the build `{command}` {children.describe(done.status)}"
        said = done.output.expandtabs().splitlines()[-_SHOWN_LINES:]
        raise Trouble("\n".join(map(visible, [headline, *said])))
    path = folder / settings.library
    if not path.is_file():
        raise BadFile(settings.path, f"library: `{command}` did not make {settings.library}")
    if not is_shared_library(path):
        raise BadFile(settings.path, f"library: {settings.library} is not a shared library")


def _without_unique_symbols(library: Path) -> bytes:
    """g++ marks the tables of templates and inline functions as unique, and the loader then gives
    every library the first one's. As weak symbols, each variant keeps its own."""
    content = bytearray(library.read_bytes())
    sections = children.run([require_tool("readelf", "binutils"), "-SW", library]).output
    for start, size in re.findall(r" DYNSYM +\w+ (\w+) (\w+)", sections):
        for symbol in range(int(start, 16), int(start, 16) + int(size, 16), _SYMBOL_BYTES):
            binding, kind = divmod(content[symbol + _INFO_AT], 16)
            content[symbol + _INFO_AT] = (_WEAK if binding == _UNIQUE else binding) * 16 + kind
    return bytes(content)


def _set_aside(settings: Settings, folder: Path) -> Path:
    """A copy, since the next variant's build will overwrite it."""
    path = folder / settings.library
    for needed in sorted(needs_of(path).libraries):
        if needed.is_relative_to(folder):
            raise BadFile(
                settings.path,
                f"{settings.library} loads {needed.relative_to(folder)}, which all variants "
                "would share; link it statically",
            )
    content = _without_unique_symbols(path)

    def make(place: Path, _: object) -> list[str]:
        (place / "library.so").write_bytes(content)
        return []

    return cache.cached(hashlib.sha256(content).hexdigest(), make).folder / "library.so"
