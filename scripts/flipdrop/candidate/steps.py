"""Compiler and linker runs, each repeated only when a file that it read has changed.

Make is no use here, since the user's paths may hold any character.
"""

import errno
import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from flipdrop import cache, children
from flipdrop.builds import SOURCES

_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)]
_NO_ROOM.append("File size limit exceeded")

_listeners: list[set[Path]] = []


class StepFailed(Exception):
    """The message is what the tool said."""


class Step(NamedTuple):
    command: Sequence[str]  # without its output; a compiler's ends with the source
    environment: Mapping[str, str]
    identity: str  # of all else that decides the output


def compile_object(step: Step) -> Path:
    @functools.cache
    def included() -> list[str]:
        rules = os.fsdecode(_run(step, "-E", "-M", "-MT", "inputs", "-MF", "-"))
        rule = rules.replace("\\\n", " ").partition("inputs:")[2].partition("\n")[0]
        names = re.findall(r"(?:\\[ \t#]|\S)+", rule)
        return [re.sub(r"\\([ \t#])", r"\1", name).replace("$$", "$") for name in names]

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
        return [*objects, *filter(os.path.isfile, names)]

    return _noted(cache.cached(step, make)) / "module.so"


def publish_module(module: Path, libraries: Sequence[str]) -> Path:
    """Returns the folder that engine/candidate/module.h describes."""
    places = [os.path.realpath(name) for name in libraries]

    def make(folder: Path, _: object) -> list[str]:
        for index, place in enumerate(places):
            (folder / f"library-{index}").symlink_to(place)
        (folder / "module.so").write_bytes(module.read_bytes())
        return []

    return cache.cached((module, places), make).folder


@contextmanager
def files_read() -> Iterator[set[Path]]:
    """Collects the real paths of what the steps within it are made from, cached or not."""
    _listeners.append(set())
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def _noted(product: cache.Product) -> Path:
    for listener in _listeners:
        listener.update(Path(name).resolve() for name in product.inputs)
    return product.folder


def _run(step: Step, *options: str) -> bytes:
    command = [*step.command, *options]
    done = children.run(command, env=step.environment, accept=children.ANY_STATUS)
    if done.status != 0:
        said = done.errors.rstrip() or f"{command[0]} {children.describe(done.status)}"
        if any(cause in said for cause in _NO_ROOM):
            raise cache.cache_trouble(f"{command[0]} could not write its output:\n{said}")
        raise StepFailed(said)
    return done.stdout
