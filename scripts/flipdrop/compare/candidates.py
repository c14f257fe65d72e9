"""Two candidate files as the sides of `flipdrop compare`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from flipdrop import cache, children
from flipdrop.candidate.checking import require_right
from flipdrop.candidate.files import has_candidate_suffix, is_shared_library
from flipdrop.candidate.libraries import needs_of
from flipdrop.candidate.loading import Candidate, build_candidate
from flipdrop.candidate.project import Project, project_of_files
from flipdrop.candidate.steps import files_read
from flipdrop.compare import own_files
from flipdrop.compare.outcome import Findings
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Program
from flipdrop.program import FLIPDROP, HELPERS, PREFIX, SHARE, Trouble
from flipdrop.records.fields import visible

_SHOWN_FILES = 5


class _Built(NamedTuple):
    name: str
    candidate: Candidate
    read: set[Path]  # its sources, headers and libraries
    warnings: list[str]


def compare_candidates(old_name: str, new_name: str, settings: Settings) -> Findings:
    names = (old_name, new_name)
    if not all(map(has_candidate_suffix, names)):
        other, candidate = map(visible, sorted(names, key=has_candidate_suffix))
        raise Trouble(f"{candidate} is a candidate and {other} is not; give two of one kind")
    old, new = sides = _build_side(old_name, new_name), _build_side(new_name, old_name)
    if set(old.candidate.operations).isdisjoint(new.candidate.operations):
        raise Trouble(visible(f"{old_name} and {new_name} have no function in common"))
    for side in sides:
        require_right(side.candidate)

    programs = [as_program(side.name, side.candidate, settings) for side in sides]
    findings = compare_programs(programs[0], programs[1], settings)
    warnings = [*old.warnings, *new.warnings, *_shared_files(old, new), *findings.warnings]
    return replace(findings, warnings=warnings)


def as_program(label: str, candidate: Candidate, settings: Settings) -> Program:
    """flipdrop's own backends are the same on both sides, so they are timed only on request."""
    ours = [] if settings.backend else children.run([FLIPDROP, "backends"]).output.split()
    return Program(label, [str(HELPERS / "flipdrop-bench")], candidate.environment(), ours)


def build_and_trace(project: Project) -> tuple[Candidate, set[Path]]:
    """Also gives the sources, headers and libraries that it is made from, apart from ours."""
    with files_read() as read:
        candidate = build_candidate(project)
    for path in filter(is_shared_library, candidate.code()):
        read |= needs_of(path).libraries
    ours = SHARE, PREFIX / "include/flipdrop", cache.cache_folder().resolve()
    return candidate, {path for path in read if not any(map(path.is_relative_to, ours))}


def _build_side(name: str, other_name: str) -> _Built:
    file, other, here = _place(name), _place(other_name), Path.cwd()
    built = _build(name)
    loan = next(own_files.borrowed(file, other, built.read), None)
    if loan and loan.their_top == here:
        # A relative path in a flag means the side's own file, from the top of the side's tree.
        os.chdir(loan.own_top)
        try:
            built = _build(str(file))
        finally:
            os.chdir(here)
        warning = f"{name} was built in {loan.own_top}, so as to get its own {loan.name}."
        built = built._replace(name=name, warnings=[warning])
        loan = next(own_files.borrowed(file, other, built.read), None)
    if loan:
        raise Trouble(visible(
            f"{name} reads {loan.their_top / loan.name} in place of its own "
            f"{loan.own_top / loan.name}, which differs, so that change would not be measured. "
            "Run compare from the top of one side's tree, with relative paths in the flags"
        ))
    return built


def _place(name: str) -> Path:
    """A file belongs to the tree that it is named in, even if it is a link."""
    return Path(name).parent.resolve() / Path(name).name


def _build(name: str) -> _Built:
    return _Built(name, *build_and_trace(project_of_files([name], Path.cwd())), [])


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
