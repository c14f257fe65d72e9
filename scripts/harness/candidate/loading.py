"""A candidate that is built, and how programs are told of it."""

import functools
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from harness import cache, children, git
from harness.candidate import libraries, toolchain
from harness.candidate.files import CPP, LIBRARY, C, File
from harness.candidate.module import BuiltModule, build_module
from harness.candidate.project import Project
from harness.candidate.steps import join_variants
from harness.candidate.toolchain import Toolchain
from harness.processors import processors
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, HELPERS, CodeAtFault, Trouble
from harness.records.fields import visible

CHECK = HELPERS / "flipdrop-check"


@dataclass(frozen=True)
class Candidate:
    project: Project
    builds: Mapping[str, Sequence[File]]  # the files of each variant that can run here
    skipped: Mapping[str, str]  # why each of the others cannot
    modules: Mapping[str, BuiltModule]  # as built for timing, by variant
    folder: Path  # that holds those
    commit: str
    naming: Sequence[str]  # the options that name it, in a command that repeats a finding
    # Another revision, whose naive sides, corpus and positions stand in for its own.
    judge: "Candidate | None" = None

    @property
    def label(self) -> str:
        return self.project.label

    @property
    def files(self) -> list[File]:
        return list(dict.fromkeys(file for files in self.builds.values() for file in files))

    @property
    def has_source(self) -> bool:
        return any(file.kind != LIBRARY for file in self.files)

    @functools.cached_property
    def operations(self) -> list[str]:
        return list_operations([], self.environment())

    @functools.cached_property
    def written_operations(self) -> list[str]:
        """Those that are not derived."""
        return list_operations(["--written"], self.environment())

    @functools.cached_property
    def compiler(self) -> str:
        if not self.has_source:
            return libraries.compilers_of(self.files[0].path)
        return toolchain.for_timing().version(self._language)

    @property
    def flags(self) -> str:
        settings = self.project.settings
        if settings and settings.build:
            common = settings.build.strip()
        elif self.has_source:
            tools = replace(toolchain.for_timing(), flags=settings.flags if settings else [])
            common = shlex.join(tools.chosen_flags(self._language))
        else:
            common = "a shared library"
        variants = settings.variants if settings else {}
        further = (f"{name} adds {shlex.join(flags)}" for name, flags in variants.items() if flags)
        return "; ".join([common, *further])

    def code(self) -> list[Path]:
        """The files in which any change of its code shows."""
        modules = [self.folder / name / "module.so" for name in self.builds]
        return [*(file.path for file in self.files), *modules]

    def environment(self) -> dict[str, str]:
        """Has a program of the harness load the candidate."""
        return self._environment(self.folder, [])

    def instrumented_environment(self, fuzzer: str, sanitize: str) -> dict[str, str]:
        """Likewise, for the programs that were built for `fuzzer`."""
        tools = toolchain.for_fuzzing(fuzzer, sanitize)
        modules = _build_all(self.project, self.builds, tools, inlined=False)
        return self._environment(_joined(modules), ["--sanitize", sanitize])

    @property
    def _language(self) -> str:
        return CPP if any(file.kind == CPP for file in self.files) else C

    def _environment(self, folder: Path, options: list[str]) -> dict[str, str]:
        """engine/ops/candidate/settings.h describes these."""
        given = [name for name in toolchain.VARIABLES if os.environ.get(name)]
        judging = (self.judge or self).project
        settings = [
            ("folder", folder),
            *(("variant", name) for name in self.builds),
            *(("skipped", name) for name in self.skipped),
            ("judge", self.judge and self.judge.folder / next(iter(self.judge.builds))),
            ("label", self.label),
            ("commit", self.commit),
            ("compiler", visible(self.compiler)),
            ("flags", visible(self.flags)),
            ("corpus", judging.corpus),
            ("positions", judging.given_positions),
            *(("positions_of", f"{game}={path}") for game, path in judging.positions.items()),
            ("variables", "".join(f"{name}={shlex.quote(os.environ[name])} " for name in given)),
            ("options", "".join(f" {shlex.quote(word)}" for word in [*self.naming, *options])),
        ]
        text = "".join(f"{key}={value}\0" for key, value in settings if value)

        def write(place: Path, _: object) -> list[str]:
            (place / "settings").write_bytes(os.fsencode(text))
            return []

        return {"FLIPDROP_CANDIDATE": str(cache.cached(text, write).folder / "settings")}


def build_candidate(
    project: Project, *, movable: bool = False, only_runnable: bool = False
) -> Candidate:
    """A variant that cannot run here must still build, unless `only_runnable`."""
    skipped = _unrunnable_variants(project)
    if project.is_built_by_command:
        builds = {name: [file] for name, file in libraries.build_libraries(project).items()}
    else:
        builds = {name: list(project.files) for name in project.variants()}
    runnable = {name: files for name, files in builds.items() if name not in skipped}
    wanted = runnable if only_runnable else builds
    built = _build_all(project, wanted, toolchain.for_timing(), inlined=True, movable=movable)
    modules = {name: built[name] for name in runnable}
    named = project.named_files()
    commit = git.work_tree_commit(named[0].parent, *{*named, *(f.path for f in project.files)})
    naming = [word for path in named for word in ("--candidate", str(path))]
    naming += ["--positions", str(project.given_positions)] * bool(project.given_positions)
    return Candidate(project, runnable, skipped, modules, _joined(modules), commit, naming)


def run_check(
    arguments: Sequence[str], variables: Mapping[str, str], check: Path = CHECK
) -> children.Done:
    """Its status is EXIT_WELL or EXIT_FINDING."""
    statuses = EXIT_WELL, EXIT_FINDING, EXIT_TROUBLE
    done = children.run([check, *arguments], env=variables, accept=statuses)
    if done.status == EXIT_TROUBLE:
        raise Trouble(_complaint(done))
    return done


def list_operations(
    options: Sequence[str], variables: Mapping[str, str], check: Path = CHECK
) -> list[str]:
    """This starts the candidate, and raises CodeAtFault if that crashes or hangs."""
    done = run_check(["--list", *options], variables, check)
    if done.status != EXIT_WELL:
        raise CodeAtFault(_complaint(done))
    return done.output.split()


def _complaint(done: children.Done) -> str:
    return done.errors.strip().removeprefix("flipdrop: ")


def _unrunnable_variants(project: Project) -> dict[str, str]:
    """One that is built for another processor would crash here, though it may be right."""
    reasons = {}
    language = CPP if any(file.kind == CPP for file in project.files) else C
    for name, flags in project.variants().items():
        if lacked := toolchain.for_timing().lacked_features(language, flags):
            reasons[name] = f"this processor lacks {', '.join(lacked)}"
            who = f"the variant {name}" if name else project.label
            print(f"flipdrop: {who} is not run: {reasons[name]}.", file=sys.stderr)
    if len(reasons) == len(project.variants()):
        raise Trouble(f"nothing in {project.label} can run on this processor")
    return reasons


def _build_all(
    project: Project, builds: Mapping[str, Sequence[File]], tools: Toolchain, **manner: bool
) -> dict[str, BuiltModule]:
    def build(name: str) -> BuiltModule:
        flags = [] if project.is_built_by_command else project.variants()[name]
        with project.naming_faults(name):
            own_tools = replace(tools, flags=flags, folder=project.folder)
            return build_module(builds[name], own_tools, name, **manner)

    pool = ThreadPoolExecutor(processors())
    try:
        return dict(zip(builds, pool.map(build, builds)))
    finally:
        pool.shutdown(cancel_futures=True)


def _joined(modules: Mapping[str, BuiltModule]) -> Path:
    folders = {name: module.folder for name, module in modules.items()}
    return folders.get("") or join_variants(folders)
