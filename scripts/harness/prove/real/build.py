"""The user's own build of the code, which is asked before any verdict."""

import functools
import hashlib
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.candidate.files import CPP
from harness.candidate.loading import run_check
from harness.program import EXIT_WELL
from harness.prove.front.recipe import Recipe, is_foreign
from harness.prove.real.driver import CannotRun, Driver, link_driver

_FINDING = re.compile(r"(?ms)^FAIL +\S+ (?:divergence on \S+\n)?(.*?)\s*(?:^\d+ of \d+ target|\Z)")
_open_driver = functools.cache(Driver)


@dataclass
class RealBuild:
    recipes: Sequence[Recipe]
    flags: str  # for a verdict to quote
    folder: Path  # for the run's temporary files
    libraries: Sequence[str] = ()
    init: str = ""  # the function that must be called first, if any
    archive: Path | None = None  # that holds the recipes' objects already
    obstacle: str = ""  # why this processor cannot run it
    has_own_targets: bool = False  # an attribute or a pragma asks for other instructions
    # What has `flipdrop check` load it; None if that cannot.
    environment: Mapping[str, str] | None = None

    @property
    def description(self) -> str:
        compilers = " and ".join(dict.fromkeys(each.compiler_name for each in self.recipes))
        return f"built by {compilers} with {self.flags}"

    def driver(self) -> Driver:
        """Raises CannotRun. A build for another kind of processor runs under qemu."""
        if self.obstacle and not is_foreign(self.recipes[0].target):
            raise CannotRun(self.obstacle)
        name = hashlib.sha256(ascii(self.archive or self.recipes).encode()).hexdigest()
        path = self.folder / name
        if not path.exists():
            self._link(path)
        files = () if self.archive else tuple(each.source for each in self.recipes)
        return _open_driver(path, self.recipes[0].target, files)

    def finding(self, operation: str, backend: str, options: Sequence[str]) -> str:
        """What `flipdrop check` prints of a fault, if it finds one. Raises CannotRun."""
        assert self.environment is not None
        options = ["--backend", backend, "--threads", "1", *options]
        done = run_check([operation, *options], self.environment)
        if self.has_own_targets and "Illegal instruction" in done.output:
            raise CannotRun("this processor lacks its instructions")
        found = _FINDING.search(done.output)
        return "" if done.status == EXIT_WELL else found[1] if found else done.errors.strip()

    def finding_on(self, operation: str, backend: str, cases: Sequence[Sequence[int]]) -> str:
        """Of a pair, given the draws of each case. Raises CannotRun."""
        if self.environment is None:
            raise CannotRun(self.obstacle)
        with tempfile.NamedTemporaryFile("w", suffix=".txt", dir=self.folder) as file:
            file.writelines(" ".join(map(str, draws or [0])) + "\n" for draws in cases)
            file.flush()
            return self.finding(operation, backend, ["--input", file.name])

    def _link(self, path: Path) -> None:
        objects = ["-Wl,--whole-archive", str(self.archive), "-Wl,--no-whole-archive"]
        if not self.archive:
            objects = [self._compile(each, path, i) for i, each in enumerate(self.recipes)]
        linker = max(self.recipes, key=lambda each: each.language == CPP)
        target = [f"--target={linker.target}"] * linker.is_clang
        link_driver(linker, [*linker.compiler, *target], [*objects, *self.libraries], path)

    @staticmethod
    def _compile(recipe: Recipe, program: Path, number: int) -> str:
        """Every variable is kept, to be compared. The driver has its own allocator, which a
        sanitizer's would clash with."""
        flags = ["-w", "-g0", "-fno-lto", "-fno-sanitize=all", "-c", "-x", recipe.language]
        flags += ["-fno-toplevel-reorder"] * (not recipe.is_clang)
        path = f"{program}-{os.getpid()}-{number}.o"
        recipe.output_of([*recipe.command, *flags, recipe.source, "-o", path])
        return path
