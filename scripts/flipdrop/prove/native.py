"""Runs a proof's code on the processor, or under qemu if it is for another."""

import re
import shutil
import signal
import struct
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flipdrop import children
from flipdrop.prove.claims.case import Argument, Buffer, Case, Example, Read
from flipdrop.prove.code import Code, is_foreign
from flipdrop.prove.ir.program import Program
from flipdrop.prove.ir.types import NAME
from flipdrop.prove.ir.variables import HEAP, Placed

RUN_SECONDS = 30.0

_DRIVER = Path(__file__).with_name("driver.c")
_EXIT_UNDEFINED = 77  # as in the driver
_HEADING = struct.Struct("<4Q")
_PAGE = 4096
_PRELUDE = """\
#include <stddef.h>
#include <stdint.h>
#include <string.h>
typedef uint64_t function();
void flipdrop_record(const void *, size_t, size_t, size_t), flipdrop_record_heap(void);
"""


class CannotRun(Exception):
    """Says nothing about the code."""


class Ended(Exception):
    """The code crashed or left the process."""


class HitUndefined(Exception):
    """The message is the place."""


def memory_after_start(
    code: Code, program: Program, names: Iterable[str], seconds: float
) -> dict[str, Placed]:
    """Those functions and variables, and the heap, after the constructors and `code.init`."""
    script, names = _Script(code, program), sorted(names)
    for name in names:
        variable = program.variable(name)
        size = variable.type().size if variable else 0
        kept = size if variable and not variable.is_constant else 0
        script.lines.append(f"flipdrop_record({script.symbol(name)}, {size}, {kept}, 1);")
    script.lines.append("flipdrop_record_heap();")
    records = script.run(seconds)
    return dict(zip([*names, *(f"{HEAP}{i}" for i in range(len(records)))], records))


def run_case(
    code: Code, program: Program, case: Case, example: Example, reads: Sequence[Read]
) -> list[int]:
    """What the compiled code leaves in those places, for one value of the case's unknowns."""
    script, buffers = _Script(code, program), dict[Buffer, str]()

    def pointer(buffer: Buffer) -> str:
        if buffer not in buffers:
            name, region = f"buffer{len(buffers)}", buffer.address.region
            # The fault may depend on how the buffer is aligned.
            offset = example.number(region.address) % _PAGE
            buffers[buffer] = f"{name} + {offset}"
            script.lines.append(f"static _Alignas({_PAGE}) char {name}[{offset + region.size}];")
            if numbers := ", ".join(map(hex, example.numbers(buffer.content, buffer.width))):
                content = f"(uint{buffer.width}_t[]){{{numbers}}}"
                script.lines.append(f"memcpy({buffers[buffer]}, ({content}), {region.size});")
        return buffers[buffer]

    def expression(argument: Argument) -> str:
        if isinstance(argument, list):
            return f"(void *[]){{{', '.join(map(pointer, argument))}}}"
        if isinstance(argument, Buffer):
            return pointer(argument)
        return f"UINT64_C({example.number(argument)})"

    for call in case.calls:
        line = script.call(call.function, [*map(expression, call.arguments)])
        script.lines.append(
            f"*(uint64_t *)({pointer(call.result)}) = {line}" if call.result else line
        )
    for buffer, place, _ in reads:
        size = buffer.width // 8
        script.lines.append(f"flipdrop_record({pointer(buffer)} + {place * size}, 0, {size}, 1);")
    return [int.from_bytes(record.data, "little") for record in script.run(RUN_SECONDS)]


class _Script:
    def __init__(self, code: Code, program: Program) -> None:
        self._code, self._program = code, program
        self._symbols: dict[str, str] = {}
        self.lines = [self.call(code.init, [])] if code.init else []

    def symbol(self, name: str) -> str:
        return self._symbols.setdefault(name, f"symbol{len(self._symbols)}")

    def call(self, function: str, arguments: Sequence[str]) -> str:
        types = ", ".join("uint64_t" for _ in arguments) or "void"
        values = ", ".join(f"(uint64_t)({argument})" for argument in arguments)
        return f"((uint64_t (*)({types})){self.symbol(function)})({values});"

    def run(self, seconds: float) -> list[Placed]:
        machine = self._program.modules[0].triple.partition("-")[0]
        emulator = [f"qemu-{machine}"] * is_foreign(machine)
        if emulator and not shutil.which(emulator[0]):
            raise CannotRun(f"{emulator[0]} is not installed")
        with tempfile.TemporaryDirectory(prefix="flipdrop-") as name:
            folder = Path(name)
            self._build(folder, ["-static"] * len(emulator))
            command: children.Command = [*emulator, folder / "driver", folder / "records"]
            done = children.run(command, accept=children.ANY_STATUS, limit=seconds)
            if done.status == -signal.SIGILL and "@llvm.trap" not in self._reached():
                raise CannotRun("this processor lacks its instructions")
            place = done.errors.rstrip().rpartition("\n")[2]
            if done.status == _EXIT_UNDEFINED and re.fullmatch(r".*:\d+", place):
                raise HitUndefined(place)
            records = [*_read_records(folder / "records")] if done.status == 0 else []
        if not records or records[-1].alignment:
            raise Ended(children.describe(done.status))
        return records[:-1]

    def _reached(self) -> set[str]:
        return self._program.reachable(self._symbols)

    def _build(self, folder: Path, flags: list[str]) -> None:
        sources = [_DRIVER, folder / "script.c"]
        sources[1].write_text(self._text())
        for number, module in enumerate(self._program.modules):
            sources.append(folder / f"{number}.ll")
            sources[-1].write_text(self._linkable(module.text))
        # Only start-up code can take long enough to be worth optimising.
        flags += ["-O1" if self._code.init else "-O0", "-fno-builtin", "-w", "-D_GNU_SOURCE"]
        flags += "-fPIC -pthread -ffunction-sections -fdata-sections -Wl,--gc-sections".split()
        is_cpp = any(name.startswith(("@_Z", "@__cxa")) for name in self._mentioned())
        libraries = [*self._code.libraries, *["-lstdc++"] * is_cpp, "-lm"]
        command = [*self._code.linker, *flags, *map(str, sources), *libraries, f"-o{folder}/driver"]
        done = children.run(command, accept=children.ANY_STATUS)
        if done.status != 0:
            said = done.errors.splitlines() or [children.describe(done.status)]
            cause = next((line for line in said if re.search("undefined ref|error", line)), said[0])
            raise CannotRun(f"it does not link: {cause.strip()}")

    def _mentioned(self) -> set[str]:
        return self._program.reachable(self._program.symbols)

    def _text(self) -> str:
        lines = [_PRELUDE]
        for name, symbol in self._symbols.items():
            variable = self._program.variable(name)
            declaration = f"char {symbol}[]" if variable else f"function {symbol}"
            storage = "_Thread_local" if variable and "thread_local" in variable.linkage else ""
            label = name[1:].strip('"')
            lines.append(f'extern {storage} {declaration} __asm__("{label}");')
        return "\n".join([*lines, "void flipdrop_script(void) {", *self.lines, "}\n"])

    def _linkable(self, text: str) -> str:
        """Lets the script reach static names, and the code do without a sanitizer's library."""

        def exposed(found: re.Match[str]) -> str:
            is_wanted = found["name"] in self._symbols or "available_externally" in found[0]
            linkage = r"\b(internal|private|linkonce_odr|available_externally)\b"
            return re.sub(linkage, "weak_odr", found[0], count=1) if is_wanted else found[0]

        text = re.sub(rf"^define [^@\n]*(?P<name>@{NAME})", exposed, text, flags=re.M)
        text = re.sub(rf"^(?P<name>@{NAME}) = \w+", exposed, text, flags=re.M)
        text = re.sub(r'@main\b(?=[(, )])', "@flipdrop_unused_main", text)
        handlers = re.findall(r"^declare [^@]*@(__ubsan_handle_\w+)", text, re.M)
        aliases = (f'module asm ".set {name}, flipdrop_undefined"\n' for name in handlers)
        return text + "".join(aliases)


def _read_records(path: Path) -> Iterator[Placed]:
    if not path.exists():
        return
    with open(path, "rb") as file:
        while len(heading := file.read(_HEADING.size)) == _HEADING.size:
            address, size, kept, alignment = _HEADING.unpack(heading)
            yield Placed(address, size, file.read(kept), alignment)
