"""Compiler and linker runs, each repeated only when a file that it read has changed.

Make is no use here, since the user's paths may hold any character.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from flipdrop.builds import cache_folder, drop_unused_builds
from flipdrop.program import write_atomically

Stamp = list[int]


class StepFailed(Exception):
    """The message is what the tool said."""


class Step(NamedTuple):
    command: Sequence[str]  # without its output
    environment: Mapping[str, str]
    identity: str  # of all else that decides the output


def compile_object(step: Step) -> Path:
    def inputs(folder: Path, _: bytes) -> list[str]:
        rule = os.fsdecode((folder / "inputs.d").read_bytes()).removeprefix("inputs:")
        names = re.findall(r"(?:\\[ \t#]|\S)+", rule.replace("\\\n", " "))
        return [re.sub(r"\\([ \t#])", r"\1", name).replace("$$", "$") for name in names]

    def options(folder: Path) -> list[str]:
        return ["-c", "-MD", "-MT", "inputs", "-MF", str(folder / "inputs.d")]

    return _product(step, "object.o", options, inputs)


def link_module(step: Step, objects: Sequence[str]) -> Path:
    def inputs(_: Path, trace: bytes) -> list[str]:
        # Linkers differ in how they list an archive's members, and some list temporary files.
        names = (re.sub(r"\(.*\)$", "", line) for line in os.fsdecode(trace).splitlines())
        return [*objects, *filter(os.path.isfile, names)]

    return _product(step, "module.so", lambda _: ["-Wl,--trace"], inputs)


@contextmanager
def locked_folder(*key: object) -> Iterator[Path]:
    """A folder in the cache that belongs to `key`."""
    folder = cache_folder() / "candidates" / hashlib.sha256(ascii(key).encode()).hexdigest()[:20]
    if not folder.exists():
        drop_unused_builds(folder.parent)
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder.absolute()


def stamp(name: str) -> Stamp:
    """The time of the last change is there for tools that put the time of writing back."""
    try:
        status = os.stat(name)
    except OSError:
        return []
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def _product(
    step: Step,
    name: str,
    options: Callable[[Path], list[str]],
    inputs: Callable[[Path, bytes], list[str]],
) -> Path:
    with locked_folder(step) as folder:
        product, record, partial = folder / name, folder / "inputs.json", folder / f"new-{name}"
        if product.exists() and _is_current(record):
            return product
        record.unlink(missing_ok=True)
        (folder / "started").touch()
        started = stamp(str(folder / "started"))
        output = _run([*step.command, *options(folder), "-o", str(partial)], step.environment)
        shutil.move(partial, product)
        stamps = {name: stamp(name) for name in inputs(folder, output)}
        # A file that was saved meanwhile may not be the one that was read.
        if all(each and each[0] <= started[0] for each in stamps.values()):
            write_atomically(record, json.dumps(stamps))
        return product


def _is_current(record: Path) -> bool:
    try:
        stamps: dict[str, Stamp] = json.loads(record.read_bytes())
    except (OSError, ValueError):
        return False
    return all(stamp(name) == recorded for name, recorded in stamps.items())


def _run(command: Sequence[str], environment: Mapping[str, str]) -> bytes:
    done = subprocess.run(
        command, env={**os.environ, **environment}, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").rstrip()
        raise StepFailed(said or f"{command[0]} ended with status {done.returncode}")
    return done.stdout
