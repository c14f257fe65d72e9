"""Links a module again and again, with its functions and data in other places.

Where a loop falls in a cache line can change its time by tens of percent, and any edit may move
it. So `compare` averages over layouts, as Stabilizer (Curtsinger and Berger, 2013) does. The
code is generated once, and a layout only puts padding before each function and variable.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.candidate.steps import ToolRun
from harness.program import require_tool

LINE_BYTES = 64
# The most padding before a section. Wide gaps between functions would cost a large engine pages.
_WIDEST_GAP = {"code": 512, "data": 4096}

# The name, type, size and flags in a row of `readelf --sections`. Merged constants have others.
_SECTION = re.compile(
    r"\] (\.(?:text|rodata|data|bss)\.[\w.$]+) +(PROGBITS|NOBITS) +\w+ \w+ (\w+) \w+ +(A|AX|WA)G? "
)
# Marks an object that holds clang's or gcc's intermediate code.
_INTERMEDIATE = re.compile(rb"\ABC\xc0\xde|\0\.gnu\.lto_")


class ObjectSection(NamedTuple):
    name: str
    kind: str
    size: int
    flags: str


@dataclass(frozen=True)
class Movable:
    """A module whose code is generated, and which is quick to link."""

    link: ToolRun
    inputs: Sequence[str]  # the rest of that command: objects and libraries
    sections: Sequence[ObjectSection]

    def lay_out(self, layout: int, seed: int, module: Path) -> None:
        padding = module.with_name("padding.s")
        pieces = (_padding(section, layout, seed) for section in self.sections)
        padding.write_text("".join(pieces) + '.section .note.GNU-stack,"",%progbits\n')
        # Sorting puts each piece of padding just before the section whose name it has.
        options = ["-w", "-fno-lto", "-Wl,--sort-section=name,--strip-debug", "-o", str(module)]
        command = [*self.link.command, *options, str(padding), *self.inputs]
        children.run(command, env=self.link.environment, cwd=self.link.folder)


def compile_flags(is_clang: bool) -> list[str]:
    """With nothing aligned, an edit moves the code after it just as a layout does."""
    places = ["functions", "loops"] + ["jumps", "labels"] * (not is_clang)
    return [f"-falign-{place}=1" for place in places]


def keeping_flags(is_clang: bool) -> list[str]:
    """Has link-time optimisation leave the objects that it generates beside the module."""
    return ["-Wl,-plugin-opt=save-temps"] if is_clang else ["-save-temps", "-g0"]


def movable(link: ToolRun, module: Path, objects: Sequence[Path], libraries: list[str]) -> Movable:
    """`module` was linked from `objects`, with keeping_flags."""
    generated = sorted([*module.parent.glob("*.ltrans.o"), *module.parent.glob("*.lto.o*")])
    plain = [path for path in objects if not _INTERMEDIATE.search(path.read_bytes())]
    names = [str(path) for path in (*plain, *generated)]
    command = [require_tool("readelf", "binutils"), "--sections", "--wide", *names]
    rows = _SECTION.findall(children.run(command, env={"LC_ALL": "C"}).output)
    # Of several sections with one name, only the first can be padded.
    sections = {
        name: ObjectSection(name, kind, int(size, 16), flags)
        for name, kind, size, flags in reversed(rows)
    }
    return Movable(link, [*names, *libraries], list(sections.values()))


def offset_in_line(layout: int) -> int:
    """0, 32, 16, 48, 8, ...: each aligned run of 2, 4, ... or 64 layouts is evenly spaced."""
    return int(f"{layout % LINE_BYTES:06b}"[::-1], 2)


def _padding(section: ObjectSection, layout: int, seed: int) -> str:
    """The same in both revisions, so that code which has not changed lies alike in both."""
    is_code = "X" in section.flags
    # A function is placed by its end. An edit seldom changes what follows its hot loop, so that
    # loop then has the same luck in both revisions, and fewer rounds are needed.
    offset = (offset_in_line(layout) - section.size * is_code) % LINE_BYTES
    widest = _WIDEST_GAP["code" if is_code else "data"]
    gap = random.Random(f"{section.name} {layout} {seed}").randrange(0, widest, LINE_BYTES)
    # R keeps the linker from dropping it as unused.
    heading = f'.section {section.name},"{section.flags.lower()}R",%{section.kind.lower()}'
    return f"{heading}\n.balign {LINE_BYTES}\n.skip {gap + offset}\n"
