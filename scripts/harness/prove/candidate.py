"""The claims about one build of a user's own code."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from pathlib import Path

from harness import children
from harness.candidate import symbols, toolchain
from harness.candidate.files import CPP, LIBRARY, C, label
from harness.candidate.loading import build_candidate, run_check
from harness.candidate.module import build_module
from harness.candidate.project import Project
from harness.candidate.toolchain import Toolchain, link_flags, user_flags, words
from harness.processors import processors
from harness.program import EXIT_WELL, Trouble, protect, require_tool
from harness.prove.claims import pairs, positions
from harness.prove.claims.case import Claim
from harness.prove.claims.positions import Batches
from harness.prove.code import Code, demangled
from harness.prove.engine import SIZES
from harness.prove.front.recipe import Recipe, is_foreign
from harness.prove.front.translate import translate
from harness.prove.ir.faults import Fault
from harness.prove.ir.program import Program, shown
from harness.prove.lines import Line, lines_in, pair_of, record_of
from harness.prove.real import driver
from harness.prove.real.build import RealBuild
from harness.prove.real.startup import find_starts
from harness.prove.settle import Conclusion, conclusion_of
from harness.records.proofs import Status

# Two of the widest vectors and a tail; then lengths with every kind of tail, and with none.
BATCH_LENGTHS = range(1, 18)
BATCH_TRIALS = (32, 63, 128, 255, 1024, 4095)

_OWN_TARGET = re.compile(r'\b_*target_*[\s(]*"')
_SINGLE = {"moves": positions.single_moves, "flips": positions.single_flips}
_BATCH = {"moves": positions.batch_moves, "flips": positions.batch_flips}
_SCOPES = {"moves": "every position", "flips": "every position and empty square"}


class Variant:
    """It has the compiler and flags that `check` gives it."""

    def __init__(self, project: Project, name: str, folder: Path) -> None:
        """`folder` is for temporary files."""
        self.name, self._files = name, project.files
        for file in project.files:
            if file.kind == LIBRARY:
                raise Trouble(f"{label([file])} is a shared library, and a proof needs C or C++")
        self.tools = tools = _toolchain(project, name)
        recipes = [
            Recipe(tuple(tools.user_command(file.kind, [])), file.kind, file.name, project.folder)
            for file in project.files
        ]
        languages = sorted({file.kind for file in project.files})
        # CC may hold flags too.
        flags = (
            [*(word for word in dropwhile(lambda word: word[0] != "-", tools.compilers[kind])
               if word not in tools.chosen_flags(kind)), *tools.chosen_flags(kind)]
            for kind in languages
        )
        quoted = " and ".join(dict.fromkeys(map(shlex.join, flags)))
        self.manifest: list[Line] = []
        libraries = [*words("LDFLAGS"), *link_flags(tools.flags)]
        self.build = RealBuild(recipes, quoted, folder, libraries)
        self.is_foreign = is_foreign(recipes[0].target)
        given = [*tools.compilers[languages[-1]], *user_flags(languages[-1], tools.flags)]
        if self.is_foreign:
            self.build.obstacle = f"it is for {recipes[0].target}"
        elif lacked := tools.lacked_features(languages[-1], given):
            self.build.obstacle = f"this processor lacks {', '.join(lacked)}"

    def read(self, allows_wide_shifts: bool) -> None:
        with ThreadPoolExecutor(processors()) as pool:
            read = partial(translate, allows_wide_shifts=allows_wide_shifts)
            sources = list(pool.map(read, self.build.recipes))
        self._code = Code(sources, self.build, allows_wide_shifts)
        self._program = Program(sources)
        lines = (line for source in sources for line in source.lines)
        self.build.has_own_targets = any(map(_OWN_TARGET.search, lines))
        self._lines = self.manifest or [*lines_in(self._program, self.name)]
        if self.is_foreign:
            defined = {file: _defined_names(Program([x])) for file, x in zip(self._files, sources)}
            defined[self._files[0]].update([symbols.PAIRS] * bool(self._lines))
            symbols.require_kernels(defined)
        self.build.init = f"@{symbols.INIT}" if self._defines(symbols.INIT) else ""

    def claims(self) -> Iterator[Claim]:
        own = self.name or "candidate"
        for size in SIZES:
            for rule, scope in _SCOPES.items():
                operation, single = f"othello{size}.{rule}", f"candidate_othello{size}_{rule}"
                batch = f"{single}_batch"
                if self._defines(batch):
                    batches = Batches(f"@{batch}", size, True, BATCH_LENGTHS, BATCH_TRIALS)
                    lengths = f"{scope}, in batches of 1 to {BATCH_LENGTHS[-1]}"
                    yield Claim(operation, own, batch, lengths, partial(_BATCH[rule], batches))
                if self._defines(single):
                    backend = f"{own}-single" if self._defines(batch) else own
                    cases = partial(_SINGLE[rule], f"@{single}", size)
                    yield Claim(operation, backend, single, scope, cases)
        references: dict[str, str] = {}  # the first line with a name gives the naive function
        for line in self._lines:
            if line.operation.startswith("pair."):
                pair = pair_of(self._program, line)
                pair = pair._replace(naive=references.setdefault(line.operation, pair.naive))
                scope = "all arguments" if pair.is_plain else "all draws that are not rejected"
                cases = partial(pairs.agreement, pair, (line.naive, line.fast))
                yield Claim(line.operation, line.backend, line.fast, scope, cases, line.naive)

    def unprovable(self) -> list[str]:
        games = (line.operation for line in self._lines if line.operation.startswith("game."))
        return [*["blocks.solve"] * self._defines("candidate_blocks_solve"), *dict.fromkeys(games)]

    def require_cases(self, operations: Sequence[str]) -> None:
        """Refuses the pairs that `check` does, such as one that rejects nearly all its cases."""
        chosen = [name for name in operations if name.startswith("pair.")]
        if chosen and self.manifest and self.build.environment is not None:
            run_check(["--survey", *chosen], self.build.environment)

    def started(self, seconds: float = driver.RUN_SECONDS) -> Code | Conclusion:
        """Gives every claim's verdict, if it cannot even start."""
        for fault in filter(None, (source.fault for source in self._code.sources)):
            return conclusion_of(fault)
        entries = [f"@{name}" for name in symbols.KERNELS if self._defines(name)]
        of_games: list[str] = []
        for line in self._lines:
            functions = sorted(self._program.mentions(record_of(self._program, line)))
            (entries if line.operation.startswith("pair.") else of_games).extend(functions)
        starting = "in candidate_init or a static constructor"
        try:
            self._code.starts = find_starts(self.build, self._program, entries, of_games, seconds)
        except Fault as fault:
            return conclusion_of(fault)
        except children.Hung:
            return Conclusion(Status.UNKNOWN, f"it was still {starting} after {seconds:g} s")
        except driver.Ended as ending:
            return Conclusion(Status.REFUTED, f"it {ending} {starting}")
        except driver.HitUndefined as place:
            cause = "a shift, an index or a signed result is out of range"
            return Conclusion(Status.UNDEFINED, f"{cause} {starting} ({place})")
        return self._code

    def _defines(self, name: str) -> bool:
        return self._program.defines(f"@{name}")


def load_runnable(project: Project, variants: Sequence[Variant]) -> None:
    """Builds the variants as `check` does, and so refuses what that does."""
    runnable = [variant for variant in variants if not variant.build.obstacle]
    for variant in variants:
        if variant.is_foreign:
            protect(None)
        elif not runnable:
            with project.naming_faults(variant.name):
                build_module(project.files, variant.tools, variant.name, inlined=True)
    if runnable:
        environment = build_candidate(project).environment()
        done = run_check(["--manifest"], environment)
        # A crash at the start leaves no manifest, and is reported with each claim.
        entries = json.loads(done.output) if done.status == EXIT_WELL else []
        units = {file.name: number for number, file in enumerate(project.files)}
        for variant in runnable:
            variant.build.environment = environment
            variant.manifest = [
                Line(x["operation"], x["backend"], x["naive"], x["fast"], units.get(x["unit"], -1),
                     x["id"])
                for x in entries if x["variant"] == variant.name
            ]


def _toolchain(project: Project, variant: str) -> Toolchain:
    """Only clang takes a target among its flags, so that flag chooses clang."""
    own = project.variants()[variant]
    tools = replace(toolchain.for_timing(), flags=own, folder=project.folder)
    flags = " ".join([*user_flags(C, tools.flags), *user_flags(CPP, tools.flags)])
    for target in re.findall(r"(?:^| )(?:--target=|-target )(\S+)", flags)[-1:]:
        named = [word for word in words("CC") if "clang" in Path(word).name and word[0] != "-"]
        clang = named[0] if named else require_tool("clang", "clang")
        cpp, flag = re.sub(r"clang(?=[^/]*$)", "clang++", clang), f"--target={target}"
        return replace(tools, compilers={C: [clang, flag], CPP: [cpp, flag]})
    return tools


def _defined_names(program: Program) -> set[str]:
    return set(demangled("\n".join(map(shown, program.exported_functions()))).splitlines())
