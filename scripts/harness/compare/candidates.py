"""Two candidate files as the sides of `flipdrop compare`."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import cache, children
from harness.candidate.checking import require_right
from harness.candidate.files import has_candidate_suffix, is_shared_library
from harness.candidate.libraries import needs_of
from harness.candidate.loading import Candidate, build_candidate
from harness.candidate.project import Project, project_of_files
from harness.candidate.steps import files_read
from harness.compare import own_files
from harness.compare.outcome import Findings
from harness.compare.paired import compare_programs
from harness.compare.settings import GateOptions
from harness.compare.worker import Contender
from harness.program import FLIPDROP, HELPERS, PREFIX, SHARE, Trouble
from harness.records.fields import visible

_SHOWN_FILES = 5
_PREBUILT = re.compile(r"(?!/(usr/)?lib).*\.(a|o|so(\.\d+)*)")  # the system's do not change


class _Built(NamedTuple):
    name: str
    candidate: Candidate
    read: set[Path]  # its sources, headers and libraries
    warnings: list[str]


def compare_candidates(old_name: str, new_name: str, settings: GateOptions) -> Findings:
    names = (old_name, new_name)
    if not all(map(has_candidate_suffix, names)):
        other, candidate = map(visible, sorted(names, key=has_candidate_suffix))
        raise Trouble(f"{candidate} is a candidate and {other} is not; give two of one kind")
    positions = settings.positions and settings.positions.absolute()
    old, new = sides = [_build_side(name, other, positions) for name, other in (names, names[::-1])]
    if set(old.candidate.operations).isdisjoint(new.candidate.operations):
        raise Trouble(visible(f"{old_name} and {new_name} have no function in common"))
    for side in sides:
        require_right(side.candidate)

    with children.scratch_folder("flipdrop-layouts-") as scratch:
        before = as_program(old.name, old.candidate, old.read, scratch / "old", settings)
        after = as_program(new.name, new.candidate, new.read, scratch / "new", settings)
        findings = compare_programs(before, after, settings)
    warnings = [*old.warnings, *new.warnings, *_shared_files(old, new), *findings.warnings]
    return replace(findings, warnings=warnings)


def as_program(
    label: str, candidate: Candidate, read: set[Path], folder: Path, settings: GateOptions
) -> Contender:
    """`folder` is where it may be linked in other layouts."""
    # flipdrop's own backends are the same on both sides, so they are timed only on request.
    ours = [] if settings.backend else children.run([FLIPDROP, "backends"]).output.split()
    command, variants = [str(HELPERS / "flipdrop-bench")], list(candidate.project.variants())
    program = Contender(label, command, candidate.environment(), ours, variants)
    modules = candidate.modules
    program = program._replace(failed_to_inline=any(m.failed_to_inline for m in modules.values()))
    if not (movables := {name: each.movable for name, each in modules.items() if each.movable}):
        return program

    def lay_out(layout: int) -> None:
        for name, movable in movables.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            movable.lay_out(layout, settings.seed, folder / name / "module.so")

    return program._replace(
        environment=replace(candidate, folder=folder).environment(),
        lay_out=lay_out,
        is_all_movable=not any(_PREBUILT.fullmatch(str(path)) for path in read),
    )


def build_and_trace(
    project: Project, *, only_runnable: bool = False
) -> tuple[Candidate, set[Path]]:
    """Also gives the sources, headers and libraries that it is made from, apart from ours."""
    with files_read() as read:
        candidate = build_candidate(project, movable=True, only_runnable=only_runnable)
    for path in filter(is_shared_library, candidate.code()):
        read |= needs_of(path).libraries
    ours = SHARE, PREFIX / "include/flipdrop", cache.cache_folder().resolve()
    return candidate, {path for path in read if not any(map(path.is_relative_to, ours))}


def _build_side(name: str, other_name: str, positions: Path | None) -> _Built:
    file, other, here = _place(name), _place(other_name), Path.cwd()
    built = _build(name, positions)
    loan = next(own_files.borrowed_by_file(file, other, built.read), None)
    if loan and loan.their_top == here:
        # A relative path in a flag means the side's own file, from the top of the side's tree.
        os.chdir(loan.own_top)
        try:
            built = _build(str(file), positions)
        finally:
            os.chdir(here)
        warning = f"{name} was built in {loan.own_top}, so as to get its own {loan.name}."
        built = built._replace(name=name, warnings=[warning])
        loan = next(own_files.borrowed_by_file(file, other, built.read), None)
    if loan:
        raise loan.refusal(name)
    return built


def _place(name: str) -> Path:
    """A file belongs to the tree that it is named in, even if it is a link."""
    return Path(name).parent.resolve() / Path(name).name


def _build(name: str, positions: Path | None) -> _Built:
    project = replace(project_of_files([name], Path.cwd()), given_positions=positions)
    return _Built(name, *build_and_trace(project), [])


def _shared_files(old: _Built, new: _Built) -> list[str]:
    """Only the user can tell whether these have changed. The system's files are left out."""
    one, other = _place(old.name), _place(new.name)
    folders = [Path.cwd(), one.parent, *own_files.tops(one, other), *own_files.tops(other, one)]
    shared = sorted(
        os.path.relpath(path)
        for path in old.read & new.read
        if any(path.is_relative_to(folder) for folder in folders if folder != folder.parent)
    )
    more = f" and {len(shared) - _SHOWN_FILES} more" * (len(shared) > _SHOWN_FILES)
    listed = ", ".join(shared[:_SHOWN_FILES]) + more
    return [f"both sides read {listed}, so no change there is measured."] if shared else []
