"""Builds the module: a shared object of the user's code and engine/ops/candidate/module."""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from flipdrop.builds import SOURCES, processors
from flipdrop.candidate import symbols
from flipdrop.candidate.files import CPP, LIBRARY, C, File, label
from flipdrop.candidate.steps import Step, StepFailed, compile_object, link_module, publish_module
from flipdrop.candidate.toolchain import Toolchain, words
from flipdrop.program import Trouble

_ENGINE = SOURCES / "engine"
_LOOPS = _ENGINE / "ops/candidate/module/loops.c"
_OURS = [_LOOPS.with_name("entry.c"), *sorted(_ENGINE.glob("ops/*/derived/*.c"))]
_INCLUDES = [f"-I{_ENGINE}", f"-I{_ENGINE / 'include'}"]
_SHOWN_LINES = 60


class _NoInlining(Trouble):
    """A failure that may be the toolchain's, and may go away without link-time optimisation."""


def build_module(files: Sequence[File], tools: Toolchain, *, inlined: bool) -> Path:
    """Returns the folder that engine/ops/candidate/module.h describes. Its contents never
    change, so that editing the source does not disturb a run that is under way."""
    try:
        module = _Build(files, tools, inlined and any(f.kind != LIBRARY for f in files)).run()
    except _NoInlining as failure:
        module = _Build(files, tools, False).run()
        print(
            "flipdrop: warning: link-time optimisation failed, so the candidate's functions are "
            f"not inlined and its times include the calls. With it, {failure}",
            file=sys.stderr,
        )
    return publish_module(module, [f.name for f in files if f.kind == LIBRARY])


@dataclass(frozen=True)
class _Build:
    files: Sequence[File]
    tools: Toolchain
    inlined: bool

    @property
    def language(self) -> str:
        return CPP if any(file.kind == CPP for file in self.files) else C

    def run(self) -> Path:
        with ThreadPoolExecutor(processors()) as pool:
            built = dict(zip(self.files, pool.map(self._compile_theirs, self.files)))
            with self._explained("cannot be read"):
                names = {file: symbols.defined_names(file, path) for file, path in built.items()}
            symbols.require_kernels(names)
            callees = [f.kind for f in self.files if not names[f].isdisjoint(symbols.KERNELS)]
            with self._explained("cannot be joined to the harness"):
                loops = pool.submit(self._compile_loops, CPP if CPP in callees else C)
                ours = [*pool.map(self._compile_ours, _OURS), loops.result()]
        with self._explained("does not link"):
            return self._link([str(path) for path in (*ours, *built.values())])

    def _compile_theirs(self, file: File) -> Path:
        if file.kind == LIBRARY:
            return Path(file.name).resolve()
        command = [*self._user_command(file.kind), "-x", file.kind, file.name]
        try:
            return compile_object(self._step(file.kind, command, os.getcwd()))
        except StepFailed as failure:
            what = f"{label([file])} does not compile with {self.tools.compilers[file.kind][-1]}"
            raise Trouble(f"{what}:\n{_shortened(failure)}") from None

    def _compile_loops(self, language: str) -> Path:
        standard = ["-std=gnu11"] * (language == C)
        command = [*self._user_command(language), *standard, "-w", *_INCLUDES]
        # Only the user's own flags can hold a relative path.
        place = os.getcwd() if words("CPPFLAGS") + words("CFLAGS") + words("CXXFLAGS") else ""
        return compile_object(self._step(language, [*command, "-x", language, str(_LOOPS)], place))

    def _compile_ours(self, source: Path) -> Path:
        command = [*self.tools.harness_command(self.language), "-std=c11", *_INCLUDES]
        return compile_object(self._step(self.language, [*command, "-x", C, str(source)], ""))

    def _link(self, objects: list[str]) -> Path:
        # The fuzzers' runtimes are in the program that loads an instrumented module.
        is_whole = not self.tools.instrumentation and not self.tools.environment
        binding = "-Wl,-z,defs,-z,now" if is_whole else "-Wl,-z,lazy"
        command = self._user_command(self.language)
        command += ["-shared", "-Wl,-Bsymbolic,--gc-sections", binding]
        # The loops' references are weak, which would not count as needing a library.
        command += [*words("LDFLAGS"), "-Wl,--no-as-needed", *objects, *words("LDLIBS"), "-lm"]
        return link_module(self._step(self.language, command, os.getcwd()), objects)

    def _user_command(self, language: str) -> list[str]:
        return self.tools.user_command(language, ["-flto"] * self.inlined)

    def _step(self, language: str, command: list[str], place: str) -> Step:
        return Step(command, self.tools.environment, self.tools.identity(language) + place)

    @contextmanager
    def _explained(self, event: str) -> Iterator[None]:
        try:
            yield
        except StepFailed as failure:
            kind = _NoInlining if self.inlined else Trouble
            raise kind(f"{label(self.files)} {event}:\n{_shortened(failure)}") from None


def _shortened(failure: StepFailed) -> str:
    lines = str(failure).splitlines()
    # Warnings must not crowd out the first error.
    first = next((i for i, line in enumerate(lines) if "error" in line), 0)
    start = 0 if first < _SHOWN_LINES // 2 else first - 5
    shown = lines[start : start + _SHOWN_LINES]
    left_out = len(lines) - len(shown)
    return "\n".join(shown + [f"({left_out} more lines)"] * (left_out > 0))
