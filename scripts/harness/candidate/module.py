"""Builds the module: a shared object of the user's code and engine/ops/candidate/module."""

import re
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.builds import SOURCES
from harness.candidate import layouts, steps, symbols
from harness.candidate.files import CPP, LIBRARY, C, File, label
from harness.candidate.steps import ToolRun, StepFailed, compile_object
from harness.candidate.toolchain import Toolchain, link_flags, user_flags, words
from harness.processors import processors
from harness.program import Trouble

_ENGINE = SOURCES / "engine"
_LOOPS = _ENGINE / "ops/candidate/module/loops.c"
_OURS = [_LOOPS.with_name("entry.c"), *sorted(_ENGINE.glob("ops/*/derived/*.c"))]
_INCLUDES = [f"-I{_ENGINE}", f"-I{_ENGINE / 'include'}"]
_SHOWN_LINES = 60
_BITCODE = b"BC\xc0\xde"
_UNDEFINED = re.compile(r"(?m)undefined (?:reference to [`']|(?:hidden )?symbol: )(.+?)'?$")


class _NoInlining(Trouble):
    """A failure that may be the toolchain's, and may go away without link-time optimisation."""


class BuiltModule(NamedTuple):
    # As engine/ops/candidate/module.h describes it. Its contents never change, so that editing
    # the source does not disturb a run that is under way.
    folder: Path
    wrappers: list[File]  # those that define what flipdrop calls
    movable: layouts.Movable | None
    failed_to_inline: bool = False


def build_module(
    files: Sequence[File], tools: Toolchain, variant: str, *, inlined: bool, movable: bool = False
) -> BuiltModule:
    """Only code that is all given as source can be `movable`."""
    is_source = [file.kind != LIBRARY for file in files]
    build = _Build(files, tools, inlined and any(is_source), movable and all(is_source))
    try:
        built = build.run()
    except _NoInlining as failure:
        built = replace(build, inlined=False).run()._replace(failed_to_inline=True)
        print(
            "flipdrop: warning: link-time optimisation failed, so the candidate's functions are "
            f"not inlined and its times include the calls. With it, {failure}",
            file=sys.stderr,
        )
    module = built.folder / "module.so"
    libraries = [file.path for file in files if file.kind == LIBRARY]
    for library in libraries:
        symbols.require_resolved(files, library, with_calls=True)
    if tools.is_instrumented:
        symbols.require_resolved(files, module, with_calls=False)
    return built._replace(folder=steps.publish_module(module, libraries, variant))


@dataclass(frozen=True)
class _Build:
    files: Sequence[File]
    tools: Toolchain
    inlined: bool
    is_movable: bool

    @property
    def language(self) -> str:
        return CPP if any(file.kind == CPP for file in self.files) else C

    def run(self) -> BuiltModule:
        with ThreadPoolExecutor(processors()) as pool:
            built = dict(zip(self.files, pool.map(self._compile_theirs, self.files)))
            with self._explained("cannot be read"):
                names = dict(zip(built, pool.map(self._defined_names, built, built.values())))
            symbols.require_kernels(names)
            callees = [f.kind for f in self.files if not names[f].isdisjoint(symbols.KERNELS)]
            with self._explained("cannot be linked with the harness"):
                loops = pool.submit(self._compile_loops, CPP if CPP in callees else C)
                ours = [*pool.map(self._compile_ours, _OURS), loops.result()]
        entries = {*symbols.KERNELS, symbols.INIT, symbols.PAIRS}
        wrappers = [file for file in self.files if not names[file].isdisjoint(entries)]
        with self._explained("does not link"):
            theirs = [self._stub(file) if file.is_copy else built[file] for file in built]
            module, movable = self._link([*ours, *theirs])
        return BuiltModule(module.parent, wrappers, movable)

    def _defined_names(self, file: File, built: Path) -> set[str]:
        if file.kind != LIBRARY and built.read_bytes().startswith(_BITCODE):
            compiler = self._step(file.kind, self.tools.compilers[file.kind])
            built = steps.lower_bitcode(compiler, built)
        return symbols.defined_names(file, built)

    def _stub(self, file: File) -> Path:
        return steps.link_stub(self._step(C, self.tools.compilers[C]), file.path)

    def _compile_theirs(self, file: File) -> Path:
        if file.kind == LIBRARY:
            return file.path.resolve()
        command = [*self._user_command(file.kind), "-x", file.kind, file.name]
        try:
            return compile_object(self._step(file.kind, command, self.tools.folder))
        except StepFailed as failure:
            what = f"{label([file])} does not compile with {self.tools.compilers[file.kind][-1]}"
            raise Trouble(f"{what}:\n{_shortened(failure)}") from None

    def _compile_loops(self, language: str) -> Path:
        standard = ["-std=gnu11"] * (language == C)
        command = [*self._user_command(language), *standard, "-w", *_INCLUDES]
        # Only the user's own flags can hold a relative path.
        place = self.tools.folder if user_flags(language, self.tools.flags) else None
        return compile_object(self._step(language, [*command, "-x", language, str(_LOOPS)], place))

    def _compile_ours(self, source: Path) -> Path:
        command = [*self.tools.harness_command(self.language), "-std=c11", *_INCLUDES]
        return compile_object(self._step(self.language, [*command, "-x", C, str(source)]))

    def _link(self, objects: list[Path]) -> tuple[Path, layouts.Movable | None]:
        # The fuzzers' runtimes are in the program that loads an instrumented module.
        binding = "-Wl,-z,lazy" if self.tools.is_instrumented else "-Wl,-z,defs,-z,now"
        command = self._user_command(self.language)
        command += ["-shared", "-Wl,-Bsymbolic,--gc-sections", binding]
        # The loops' references are weak, which would not count as needing a library.
        command += [*words("LDFLAGS"), "-Wl,--no-as-needed"]
        start = self._step(self.language, command, self.tools.folder)
        names, libraries = list(map(str, objects)), [*link_flags(self.tools.flags), "-lm"]
        keeping = layouts.keeping_flags(self._is_clang(self.language))
        rest = [*keeping * (self.is_movable and self.inlined), *names, *libraries]
        module = steps.link_module(start._replace(command=[*command, *rest]), names)
        if not self.is_movable:
            return module, None
        return module, layouts.movable(start, module, objects, libraries)

    def _user_command(self, language: str) -> list[str]:
        unaligned = layouts.compile_flags(self._is_clang(language)) if self.is_movable else []
        return self.tools.user_command(language, [*["-flto"] * self.inlined, *unaligned])

    def _is_clang(self, language: str) -> bool:
        return self.is_movable and "clang" in self.tools.version(language)

    def _step(self, language: str, command: list[str], place: Path | None = None) -> ToolRun:
        return ToolRun(command, self.tools.environment, self.tools.identity(language), place)

    @contextmanager
    def _explained(self, event: str) -> Iterator[None]:
        try:
            yield
        except StepFailed as failure:
            kind = _NoInlining if self.inlined else Trouble
            # The linker's own lines may be too many to show.
            missing = sorted(set(_UNDEFINED.findall(str(failure))))
            listed = f"\n{symbols.explain_undefined(missing)}" if missing else ""
            raise kind(f"{label(self.files)} {event}:\n{_shortened(failure)}{listed}") from None


def _shortened(failure: StepFailed) -> str:
    lines = str(failure).splitlines()
    # Warnings must not crowd out the first error.
    first = next((i for i, line in enumerate(lines) if "error" in line), 0)
    start = 0 if first < _SHOWN_LINES // 2 else first - 5
    shown = lines[start : start + _SHOWN_LINES]
    left_out = len(lines) - len(shown)
    return "\n".join(shown + [f"({left_out} more lines)"] * (left_out > 0))
