"""Compiler and linker runs. One is reused only if all that it read is known, and is unchanged.

Make is no use here, since the user's paths may hold any character.
"""

import errno
import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from harness import cache, children
from harness.builds import SOURCES
from harness.compilers import has_plain_options, reads_unseen_files
from harness.processors import processors
from harness.program import Trouble, protect

_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)]
_NO_ROOM.append("File size limit exceeded")

_processors = threading.Semaphore(processors())  # variants are built side by side
_listeners: list[set[Path]] = []


class StepFailed(Exception):
    """The message is what the tool said."""


class ToolRun(NamedTuple):
    command: Sequence[str]  # without its output; a compiler's ends with the source
    environment: Mapping[str, str]
    identity: str  # of all else that decides the output
    folder: Path | None = None  # where it runs, unless it names only absolute paths


def compile_object(step: ToolRun) -> Path:
    # The preprocessor's output shows what no file's date can: a new header that hides another,
    # __has_include, __DATE__, and the macros that a wrapper adds.
    is_ours = Path(step.command[-1]).is_relative_to(SOURCES) and not step.folder
    code = b"" if is_ours else _run(step, "-E", "-fpch-preprocess", "-w", "-MF", os.devnull, "-MD")
    is_known = is_ours or has_plain_options(step.command) and not reads_unseen_files(code)

    def make(folder: Path, _: object) -> list[str]:
        preprocessed(folder / "object.o").write_bytes(code)
        _run(step, "-c", "-o", str(folder / "object.o"))
        rules = os.fsdecode(_run(step, "-E", "-M", "-MT", "inputs", "-MF", "-"))
        rule = rules.replace("\\\n", " ").partition("inputs:")[2].partition("\n")[0]
        names = re.findall(r"(?:\\[ \t#]|\S)+", rule)
        plain = (re.sub(r"\\([ \t#])", r"\1", name).replace("$$", "$") for name in names)
        return [os.path.join(step.folder or "", name) for name in plain]

    return _reused(step, make, hashlib.sha256(code).hexdigest() if is_known else None) / "object.o"


def preprocessed(built: Path) -> Path:
    """The text of one of the user's objects."""
    return built.with_suffix(".i")


def link_module(step: ToolRun, objects: Sequence[str]) -> Path:
    def make(folder: Path, _: object) -> list[str]:
        trace = os.fsdecode(_run(step, "-Wl,--trace", "-o", str(folder / "module.so")))
        # Linkers differ in how they list an archive's members, and some list temporary files.
        names = (re.sub(r"\(.*\)$", "", line) for line in trace.splitlines())
        paths = (os.path.join(step.folder or "", name) for name in names)
        read = (path for path in paths if not Path(path).is_relative_to(folder))
        return [*objects, *filter(os.path.isfile, read)]

    # An archive or a script of the user's may lead to files that the trace leaves out.
    words = (word for word in step.command[1:] if word not in objects and not word.endswith(".h"))
    others = (os.path.join(step.folder or "", word) for word in words)
    is_known = has_plain_options(step.command) and not any(map(os.path.isfile, others))
    return _reused(step, make, "" if is_known else None) / "module.so"


def publish_module(module: Path, libraries: Sequence[Path], variant: str) -> Path:
    """Returns the folder that engine/ops/candidate/module.h describes. Each variant gets a file
    of its own, since one file is loaded only once."""
    places = [os.path.realpath(name) for name in libraries]

    def make(folder: Path, _: object) -> list[str]:
        for index, place in enumerate(places):
            (folder / f"library-{index}").symlink_to(place)
        (folder / "module.so").write_bytes(module.read_bytes())
        return []

    return cache.cached((module, places, variant), make).folder


def join_variants(folders: Mapping[str, Path]) -> Path:
    def make(folder: Path, _: object) -> list[str]:
        for name, place in folders.items():
            (folder / name).symlink_to(place)
        return []

    return cache.cached(folders, make).folder


def lower_bitcode(step: ToolRun, bitcode: Path) -> Path:
    """An ordinary object, for `nm`, whose plugin may be older than the clang that wrote this."""

    def make(folder: Path, _: object) -> list[str]:
        _run(step, "-w", "-fPIC", "-c", "-o", str(folder / "object.o"), "-x", "ir", str(bitcode))
        preprocessed(folder / "object.o").symlink_to(preprocessed(bitcode))
        return [str(bitcode)]

    return cache.cached(("lowered", step, bitcode), make).folder / "object.o"


def link_stub(step: ToolRun, library: Path) -> Path:
    """An empty library, to link in place of `library` so that it is loaded by its path. Of
    several with one soname, every module would otherwise get the first."""
    options = ["-shared", "-Xlinker", f"-soname={library}", "-x", "c", os.devnull]

    def make(folder: Path, _: object) -> list[str]:
        _run(step, *options, "-o", str(folder / "stub.so"))
        return []

    return cache.cached((step, library), make).folder / "stub.so"


@contextmanager
def files_read() -> Iterator[set[Path]]:
    """Collects the real paths of what the steps within it are made from, cached or not."""
    _listeners.append(set())
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def _reused(step: ToolRun, make: Callable[[Path, object], list[str]], version: str | None) -> Path:
    product = cache.cached(step, make, version)
    protect(product.inputs)
    if version is None:
        protect(None)
    for listener in _listeners:
        listener.update(Path(name).resolve() for name in product.inputs)
    return product.folder


def _run(step: ToolRun, *options: str) -> bytes:
    command = [*step.command, *options]
    with _processors:
        done = children.run(
            command, env=step.environment, cwd=step.folder, accept=children.ANY_STATUS
        )
    if done.status != 0:
        said = done.errors.rstrip() or f"{command[0]} {children.describe(done.status)}"
        if any(cause in said for cause in _NO_ROOM):
            raise cache.cache_trouble(f"{command[0]} could not write its output:\n{said}")
        with suppress(Trouble):  # what the tool said matters more
            protect(None)
        raise StepFailed(said)
    return done.stdout
