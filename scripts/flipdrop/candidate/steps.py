"""Compiler and linker runs, each repeated only when a file that it read has changed.

Make is no use here, since the user's paths may hold any character.
"""

import errno
import functools
import os
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from flipdrop import cache, children
from flipdrop.builds import SOURCES
from flipdrop.processors import processors
from flipdrop.program import protect

_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)]
_NO_ROOM.append("File size limit exceeded")

_processors = threading.Semaphore(processors())  # variants are built side by side
_listeners: list[set[Path]] = []


class StepFailed(Exception):
    """The message is what the tool said."""


class Step(NamedTuple):
    command: Sequence[str]  # without its output; a compiler's ends with the source
    environment: Mapping[str, str]
    identity: str  # of all else that decides the output
    folder: Path | None = None  # where it runs, unless it names only absolute paths


def compile_object(step: Step) -> Path:
    @functools.cache
    def included() -> list[str]:
        rules = os.fsdecode(_run(step, "-E", "-M", "-MT", "inputs", "-MF", "-"))
        rule = rules.replace("\\\n", " ").partition("inputs:")[2].partition("\n")[0]
        names = re.findall(r"(?:\\[ \t#]|\S)+", rule)
        plain = (re.sub(r"\\([ \t#])", r"\1", name).replace("$$", "$") for name in names)
        return [os.path.join(step.folder or "", name) for name in plain]

    def make(folder: Path, _: object) -> list[str]:
        _run(step, "-c", "-o", str(folder / "object.o"))
        return included()

    # A new header of the user's can hide another, though no file that was read has changed.
    is_ours = Path(step.command[-1]).is_relative_to(SOURCES)
    return _noted(cache.cached((step, is_ours or included()), make)) / "object.o"


def link_module(step: Step, objects: Sequence[str]) -> Path:
    def make(folder: Path, _: object) -> list[str]:
        trace = os.fsdecode(_run(step, "-Wl,--trace", "-o", str(folder / "module.so")))
        # Linkers differ in how they list an archive's members, and some list temporary files.
        names = (re.sub(r"\(.*\)$", "", line) for line in trace.splitlines())
        paths = (os.path.join(step.folder or "", name) for name in names)
        return [*objects, *filter(os.path.isfile, paths)]

    return _noted(cache.cached(step, make)) / "module.so"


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


def lower_bitcode(step: Step, bitcode: Path) -> Path:
    """An ordinary object, for `nm`, whose plugin may be older than the clang that wrote this."""

    def make(folder: Path, _: object) -> list[str]:
        _run(step, "-w", "-fPIC", "-c", "-o", str(folder / "object.o"), "-x", "ir", str(bitcode))
        return [str(bitcode)]

    return cache.cached((step, bitcode), make).folder / "object.o"


def link_stub(step: Step, library: Path) -> Path:
    """An empty library, to link in place of `library` so that it is loaded by its path. Of
    several with one soname, every module would otherwise get the first."""
    options = ["-shared", "-Xlinker", f"-soname={library}", "-x", "c", os.devnull]
    return link_module(step._replace(command=[*step.command, *options]), [])


@contextmanager
def files_read() -> Iterator[set[Path]]:
    """Collects the real paths of what the steps within it are made from, cached or not."""
    _listeners.append(set())
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def _noted(product: cache.Product) -> Path:
    protect(product.inputs)
    for listener in _listeners:
        listener.update(Path(name).resolve() for name in product.inputs)
    return product.folder


def _run(step: Step, *options: str) -> bytes:
    command = [*step.command, *options]
    with _processors:
        done = children.run(
            command, env=step.environment, cwd=step.folder, accept=children.ANY_STATUS
        )
    if done.status != 0:
        said = done.errors.rstrip() or f"{command[0]} {children.describe(done.status)}"
        if any(cause in said for cause in _NO_ROOM):
            raise cache.cache_trouble(f"{command[0]} could not write its output:\n{said}")
        protect(None)
        raise StepFailed(said)
    return done.stdout
