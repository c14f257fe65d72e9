"""Links code into driver.c's program, and has that call it and show its memory."""

import os
import re
import shutil
import signal
import struct
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness import children
from harness.program import Trouble, require_tool
from harness.prove.front.recipe import Recipe, is_foreign
from harness.prove.ir.variables import Placed

RUN_SECONDS = 30.0

_SOURCE = Path(__file__).with_name("driver.c")
# These are as in driver.c.
_EXIT_UNDEFINED = 77
_WRITE, _CALL, _READ, _READ_HEAP = range(4)
_ARGUMENTS = 8
_HEADING = struct.Struct("<3Q")


class CannotRun(Exception):
    """This processor cannot, which says nothing about the code."""


class Ended(Exception):
    """The code crashed or left the process."""


class HitUndefined(Exception):
    """The message is the place."""


def link_driver(recipe: Recipe, compiler: Sequence[str], inputs: Sequence[str], path: Path) -> None:
    """At a fixed address, so that nm tells where everything is. Code that is never called may
    lack what it needs, and the user's main is passed over."""
    is_static = is_foreign(recipe.target)
    flags = ["-w", "-static" if is_static else "-no-pie", "-pthread", "-fno-builtin"]
    flags += ["-D_GNU_SOURCE", "-Wl,--unresolved-symbols=ignore-all,--wrap=main"]
    partial = f"{path}-{os.getpid()}"
    kept = [word for word in inputs if word not in ("-s", "-Wl,-s", "-Wl,--strip-all")]
    flags += ["-xc", str(_SOURCE), "-xnone", *kept, "-lm", "-o", partial]
    done = recipe.run([*compiler, *flags])
    if done.status != 0:
        said = done.errors.splitlines() or [children.describe(done.status)]
        cause = next((line for line in said if re.search("multiple def|error", line)), said[0])
        raise (CannotRun if is_static else Trouble)(f"it does not link: {cause.strip()}")
    os.replace(partial, path)


class Orders:
    """What the driver is to do, in turn. Each read gives a record."""

    def __init__(self) -> None:
        self.data = bytearray()

    def write(self, address: int, content: bytes) -> None:
        self.data += _HEADING.pack(_WRITE, address, len(content)) + content

    def call(self, function: int, arguments: Sequence[int] = (), result: int = 0) -> None:
        padded = [*arguments, *[0] * (_ARGUMENTS - len(arguments))]
        self.data += _HEADING.pack(_CALL, function, result) + struct.pack(f"{_ARGUMENTS}Q", *padded)

    def read(self, address: int, size: int) -> None:
        self.data += _HEADING.pack(_READ, address, size)

    def read_heap(self) -> None:
        """A record for each live block, the latest first."""
        self.data += _HEADING.pack(_READ_HEAP, 0, 0)


class Driver:
    def __init__(self, path: Path, target: str, files: Sequence[str] = ()) -> None:
        """`files` are the sources, in the order in which their objects were linked."""
        self._path = path
        self._emulator = [f"qemu-{target.partition('-')[0]}"] * is_foreign(target)
        self._symbols: dict[str, list[tuple[int, int]]] = {}
        listing = children.run([require_tool("nm", "binutils"), "-apP", "--defined-only", path])
        number, prefix = 0, ""
        for name, kind, address, size in re.findall(r"(?m)^(.*) (\w) (\w+) (\w*)$", listing.output):
            if kind == "a":  # a file's static names follow its own
                is_next = [name] == [os.path.basename(each) for each in files[number : number + 1]]
                number, prefix = number + is_next, f"file{number}." * is_next
            else:
                key = prefix + re.sub(r"\.\d+$", "", name) if kind.islower() and prefix else name
                self._symbols.setdefault(key, []).append((int(address, 16), int(size or "0", 16)))

    def find(self, name: str) -> tuple[int, int] | None:
        """The address and size of what the IR so names, if the program has just one such.
        Where clang calls a static variable `function.variable`, gcc calls it `variable.N`, and
        only clang marks a name in an unnamed namespace as static."""
        name = name[1:].strip('"')
        of_gcc = re.sub(r"\.\w+\.", ".", name).replace("_GLOBAL__N_1L", "_GLOBAL__N_1")
        found = self._symbols.get(name) or self._symbols.get(of_gcc)
        return found[0] if found and len(found) == 1 else None

    def address(self, name: str) -> int:
        if not (found := self.find(name)):
            raise Trouble(f"the real build has no function {name[1:]}")
        return found[0]

    def run(
        self, orders: Orders, seconds: float = RUN_SECONDS, heap: Mapping[str, str] = {}
    ) -> list[Placed]:
        """`heap` has the variables that driver.c's allocator reads."""
        if self._emulator and not shutil.which(self._emulator[0]):
            raise CannotRun(f"{self._emulator[0]} is not installed")
        with tempfile.TemporaryDirectory(prefix="flipdrop-") as folder:
            given, taken = Path(folder, "orders"), Path(folder, "records")
            given.write_bytes(orders.data)
            command: children.Command = [*self._emulator, self._path, given, taken]
            done = children.run(command, accept=children.ANY_STATUS, limit=seconds, env=heap)
            records = [*_read_records(taken)] if done.status == 0 and taken.exists() else []
        if done.status == -signal.SIGILL:
            raise CannotRun("this processor lacks its instructions")
        place = re.fullmatch(r"(.*?)(?:#-?\d+)?(:\d+)", done.errors.rstrip().rpartition("\n")[2])
        if done.status == _EXIT_UNDEFINED and place:
            raise HitUndefined(place[1] + place[2])
        if not records or records[-1].alignment:
            raise Ended(children.describe(done.status))
        return records[:-1]


def _read_records(path: Path) -> Iterator[Placed]:
    with open(path, "rb") as file:
        while len(heading := file.read(_HEADING.size)) == _HEADING.size:
            address, size, alignment = _HEADING.unpack(heading)
            yield Placed(address, size, file.read(size), alignment)
