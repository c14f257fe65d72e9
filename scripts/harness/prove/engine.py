"""The claims about flipdrop's own kernels, for each backend and size."""

import re
import shlex
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.builds import SOURCES as INSTALLED_SOURCES
from harness.candidate.files import C
from harness.program import HELPERS, PREFIX, Trouble
from harness.prove.claims import positions, sliced
from harness.prove.claims.case import Claim
from harness.prove.claims.positions import Batches
from harness.prove.claims.sliced import Kernels
from harness.prove.code import Code
from harness.prove.front.recipe import Recipe, is_foreign
from harness.prove.front.translate import translate
from harness.prove.ir.source import Unit
from harness.prove.real.build import RealBuild

SIZES = (8, 6)

# The files of othello/kernels that each claim needs.
SOURCES = {
    "moves": ("positions.c", "rows.c"),
    "flips": ("positions.c", "rows.c"),
    "step": ("positions.c", "rows.c"),
    "row_play": ("rows.c",),
    "sliced_moves": ("sliced_lines.c", "sliced_sweeps.c"),
    "sliced_play": ("sliced_play.c", "sliced_lines.c", "sliced_sweeps.c"),
    "transpose": ("transpose.c",),
}


class Backend(NamedTuple):
    name: str
    target: str  # if it is not this processor
    flags: list[str]
    vector_words: int
    plane_words: int


class Engine:
    """A folder of sources. The backends and their flags are read from its make rules."""

    def __init__(self, copy: Path | None, runnable: Sequence[str], scratch: Path) -> None:
        """With no `copy`, the sources are those of the library that is installed."""
        self._folder = folder = (copy or INSTALLED_SOURCES / "engine").absolute()
        self._runnable, self._scratch = runnable, scratch
        self._command = shlex.split((HELPERS / "compiler-command").read_text())
        # A library that was built for a sanitizer or for coverage cannot be linked by itself.
        self._is_installed = not copy and not re.search("sanitize|coverage", str(self._command))
        self._sources: dict[Recipe, Unit] = {}
        self._locks: dict[Recipe, threading.Lock] = {}
        rules = (folder / "build.mk").read_text()
        self._padding = _constant(folder / "othello/kernels/sliced.h", "PADDING_PLANES")
        machines = {"portable": ""}
        for machine, names in re.findall(r"^BACKENDS_(\w+) := (.*)", rules, re.M):
            machines |= dict.fromkeys(names.split(), machine)
        self.backends: dict[str, Backend] = {}
        for name, machine in machines.items():
            target = f"{machine}-linux-gnu" * bool(machine and is_foreign(machine))
            flags, header = _expanded(rules, f"ISA_{name}").split(), folder / "simd" / f"{name}.h"
            words = _constant(header, "VEC_WORDS")
            plane_words = _constant(header, "PLANE_WORDS", words)
            self.backends[name] = Backend(name, target, flags, words, plane_words)

    def obstacle(self, name: str) -> str | None:
        """Why a backend cannot be compiled here: another processor's needs its C library."""
        if not (machine := self.backends[name].target):
            return None
        command = ["clang", f"--target={machine}", "-fsyntax-only", "-x", "c", "-"]
        if children.run(command, input=b"#include <string.h>", accept=(0, 1)).status == 0:
            return None
        package = f"libc6-dev-{'arm64' if 'aarch64' in machine else 'amd64'}-cross"
        return f"clang has no C library for {machine}; on Debian: sudo apt-get install {package}"

    def claims(self, backend: str, size: int) -> Iterator[Claim]:
        """Each comes after those that it rests on."""
        words = self.backends[backend].vector_words
        kernels = Kernels(backend, size, self.backends[backend].plane_words, 64 + self._padding)
        longest = words + 1  # a full vector and a tail
        trials = [8 * words - 1, 8 * words]
        moves, flips, step = (
            Batches(kernels.named(name), size, False, range(1, longest + 1), trials)
            for name in ("moves", "flips", "step")
        )
        bytes, batches = "every position and square byte", f"in batches of 1 to {longest}"
        lanes = f"in {64 * kernels.plane_words} lanes"
        rows = Batches(kernels.named("row_play"), size, False, [8 * words])
        steps = partial(positions.batch_step, step._replace(lengths=[1, longest]), moves, flips)
        for name, scope, cases in [
            ("moves", f"every position, {batches}", partial(positions.batch_moves, moves)),
            ("flips", f"{bytes}, {batches}", partial(positions.batch_flips, flips)),
            ("step", f"{bytes}, in batches of 1 and {longest}", steps),
            ("row_play", f"{bytes}, in {8 * words} lanes", partial(positions.row_play, rows)),
            ("sliced_moves", f"every position, {lanes}", partial(sliced.moves, kernels)),
            ("sliced_play", f"every position and square, {lanes}", partial(sliced.play, kernels)),
            ("transpose", f"every matrix, {lanes}", partial(sliced.transpose, kernels)),
        ]:
            premises = ("moves", "flips") if name == "step" else ()
            yield Claim(f"othello{size}.{name}", backend, name, scope, cases, rests_on=premises)

    def code(self, claim: Claim) -> Code:
        """May be called from several threads."""
        backend, size = self.backends[claim.backend], int(claim.operation[len("othello")])
        command = self._command
        if backend.target:
            portable = [flag for flag in command if re.match("-[DO]|-std=|-fPIC", flag)]
            command = ["clang", f"--target={backend.target}", *portable]
        chosen = [flag for flag in command if re.match("-[Om]|--target", flag)] + backend.flags
        command = [*command, *backend.flags, f"-I{self._folder}", f"-I{self._folder / 'include'}"]
        command += [f"-DBACKEND={backend.name}", f"-DSIZE={size}"]
        kernels = self._folder / "othello" / "kernels"
        recipes = [Recipe(tuple(command), C, str(kernels / name)) for name in SOURCES[claim.name]]
        build = RealBuild(recipes, shlex.join(chosen), self._scratch)
        if backend.name not in self._runnable:
            build.obstacle = f"{backend.name} does not run here"
        elif self._is_installed:
            build.archive = PREFIX / "lib" / "libflipdrop.a"
        return Code([*map(self._source, recipes)], build)

    def _source(self, recipe: Recipe) -> Unit:
        with self._locks.setdefault(recipe, threading.Lock()):
            if recipe not in self._sources:
                self._sources[recipe] = translate(recipe, is_ours=self._is_installed)
        return self._sources[recipe]


def _expanded(rules: str, variable: str) -> str:
    """Its first value."""
    value = re.search(rf"^{variable} := (.*)", rules, re.M)
    return re.sub(r"\$\((\w+)\)", lambda use: _expanded(rules, use[1]), value[1]) if value else ""


def _constant(header: Path, name: str, default: int | None = None) -> int:
    found = re.search(rf"\b{name} = (\d+)", header.read_text())
    if found:
        return int(found[1])
    if default is None:
        raise Trouble(f"{header} does not set {name} to a number")
    return default
