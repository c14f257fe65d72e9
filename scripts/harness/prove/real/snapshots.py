"""Shows what memory holds after the constructors and candidate_init have run."""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.candidate.files import CPP
from harness.prove.ir.program import Function, IrModule, Program
from harness.prove.ir.types import NAME
from harness.prove.ir.variables import HEAP, Placed
from harness.prove.real.build import RealBuild
from harness.prove.real.driver import Driver, Orders, link_driver

Snapshot = dict[str, Placed]

_LINKAGE = re.compile(r"\b(?:internal|private|linkonce_odr|available_externally)\b")


def take_snapshot(
    driver: Driver, init: str, sizes: Mapping[str, int], seconds: float, junk: int, skew: int
) -> Snapshot:
    """Of the heap, and of those names that the driver has at that size. A new block is filled
    with the byte `junk`, and starts `skew` bytes past a multiple of 64 if it may."""
    orders, names = Orders(), []
    if init:
        orders.call(driver.address(init))
    for name, size in sizes.items():
        if (found := driver.find(name)) and size in (0, found[1]):
            names.append(name)
            orders.read(found[0], size)
    orders.read_heap()
    records = driver.run(orders, seconds, {"FLIPDROP_JUNK": str(junk), "FLIPDROP_SKEW": str(skew)})
    return dict(zip([*names, *(f"{HEAP}{i}" for i in range(len(records)))], records))


@contextmanager
def driver_of_ir(
    build: RealBuild, program: Program, shown: Collection[str], run: Collection[str]
) -> Iterator[Driver]:
    """Has a symbol for each name in `shown`, and code only for the functions in `run`."""
    recipe = build.recipes[0]
    with tempfile.TemporaryDirectory(prefix="flipdrop-") as folder:
        files = [Path(folder, f"{number}.ll") for number in range(len(program.modules))]
        for file, module in zip(files, program.modules):
            text = _linkable(module, shown, run)
            if build.obstacle:  # start-up seldom needs the instructions that this processor lacks
                text = re.sub(r' "(?:target-cpu|target-features|tune-cpu)"="[^"]*"', "", text)
            file.write_text(text, "latin-1")
        # Only candidate_init is likely to take long enough to be worth optimising.
        flags = ["-O1" if build.init else "-O0", "-fPIC", *map(str, files), *build.libraries]
        flags += ["-lstdc++"] * any(each.language == CPP for each in build.recipes)
        link_driver(recipe, recipe.clang, flags, Path(folder, "driver"))
        yield Driver(Path(folder, "driver"), recipe.target)


def _linkable(module: IrModule, shown: Collection[str], run: Collection[str]) -> str:
    """The code does without a sanitizer's library."""

    def exposed(start: str, name: str) -> str:
        is_wanted = name in shown or "available_externally" in start
        return _LINKAGE.sub("weak_odr", start, count=1) if is_wanted else start

    def function(name: str, found: Function) -> str:
        # The instruction gives each function an address of its own.
        stub = '  call void asm sideeffect "nop", ""()\n  unreachable\n'
        body = found.body if name in run or "_GLOBAL__sub_I" in name else stub
        return f"define {exposed(found.linkage, name)}{name}{found.header} {{\n{body}}}"

    text = module.with_functions(function)
    text = re.sub(rf"^(@{NAME})( = \w+)", lambda x: x[1] + exposed(x[2], x[1]), text, flags=re.M)
    handlers = re.findall(r"^declare [^@]*@(__ubsan_handle_\w+)", text, re.M)
    return text + "".join(f'module asm ".set {name}, flipdrop_failed_check"\n' for name in handlers)
