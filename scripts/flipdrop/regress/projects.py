"""The gate for a user's own repository."""

import os
from dataclasses import replace
from pathlib import Path

from flipdrop import children, git
from flipdrop.candidate.loading import CHECK, Candidate, build_candidate
from flipdrop.candidate.project import FILE_NAME, Project
from flipdrop.compare.candidates import as_program
from flipdrop.compare.outcome import Findings
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.selection import backend_of
from flipdrop.compare.settings import Settings
from flipdrop.program import FLIPDROP, Trouble
from flipdrop.records.benchmarks import Build
from flipdrop.records.comparisons import Change, Check, Side, Verdict
from flipdrop.records.fields import visible
from flipdrop.regress import revisions, stages
from flipdrop.regress.base import build_base
from flipdrop.regress.stages import Extras, Subject, say

_WORK_TREE = "the work tree"
_FAULTY_BASE_SECONDS = "1"  # a fault that the benchmarks' inputs meet is a common one


def gate_project(
    project: Project, revision: str, settings: Settings, extras: Extras, is_strict: bool
) -> Findings:
    top = git.top(project.folder)
    commit = git.resolve(top, revision)
    project.require_corpus()
    if extras.proves and project.is_built_by_command:
        raise Trouble(f"--prove needs C or C++ sources, and {project.label} builds a library")
    with children.scratch_folder("flipdrop-gate-") as scratch:
        say("Building the work tree.")
        new = _build_work_tree(project, top, scratch / "new")
        say("Checking the work tree.")
        options = ["--seed", str(settings.seed)]
        checks = [stages.judge_check(*stages.run_check(CHECK, new.environment(), options))]
        if not checks[0].passed:
            return _untimed(revision, commit, new, checks)

        say(f"Building {visible(revision)} ({commit[:12]}).")
        old, notes = build_base(project, top, revision, commit, scratch)
        for note in notes:
            say(f"flipdrop: note: {visible(note)}")
        checks += stages.run_extras(_subject(new), extras)
        if not all(check.passed or not check.is_done for check in checks):
            return _untimed(revision, commit, new, checks)

        say("Comparing.")
        sides = as_program(revision, old, settings), as_program(_WORK_TREE, new, settings)
        found = compare_programs(*sides, settings)
        changes = _excuse_corrections(found.changes, old, revision)
    warnings = [*notes, *new.skipped.values(), *found.warnings]
    return replace(found, changes=changes, warnings=warnings, checks=checks, is_strict=is_strict)


def _build_work_tree(project: Project, top: Path, copy: Path) -> Candidate:
    """Sources are compiled where they are, but a build command writes beside them."""
    paths = project.named_files()
    # Relative, since the summary is read on other machines than the one that wrote it.
    names = [os.path.relpath(path) for path in paths]
    naming = [] if names == [FILE_NAME] else [w for name in names for w in ("--candidate", name)]
    if not project.is_built_by_command:
        return replace(build_candidate(project), naming=naming)
    assert project.settings
    own_file = str(paths[0].relative_to(top))
    revisions.copy_files(top, [own_file, *revisions.work_tree_files(top)], copy)
    settings = replace(project.settings, corpus=str(project.corpus or ""))
    copied = replace(project, folder=copy / project.folder.relative_to(top), settings=settings)
    if project.corpus and project.corpus.is_relative_to(top):  # git lists no empty folder
        (copy / project.corpus.relative_to(top)).mkdir(parents=True, exist_ok=True)
    commit = git.work_tree_commit(project.folder, *paths)
    return replace(build_candidate(copied), naming=naming, commit=commit)


def _subject(candidate: Candidate) -> Subject:
    project = candidate.project
    naming = [word for path in project.named_files() for word in ("--candidate", str(path))]
    return Subject(FLIPDROP, project.folder, naming, candidate.naming)


def _untimed(revision: str, commit: str, new: Candidate, checks: list[Check]) -> Findings:
    """Wrong code gets no figures."""
    release = children.run([FLIPDROP, "--version"]).output.split()[-1]
    old_side = Side(revision, Build(release, commit[:12], "", "", ""))
    new_side = Side(_WORK_TREE, Build(release, new.commit, "", new.compiler, new.flags))
    return Findings(old_side, new_side, True, [], list(new.skipped.values()), checks)


def _excuse_corrections(changes: list[Change], old: Candidate, revision: str) -> list[Change]:
    """The work tree has passed its check. Where the base fails one, the change mends a fault,
    and must be able to pass the gate."""
    if all(change.verdict is not Verdict.DIFFERENT_RESULTS for change in changes):
        return changes
    say(f"The results differ, so checking {visible(revision)}.")
    options = ["--written", "--keep-going", "--time", _FAULTY_BASE_SECONDS]
    _, record = stages.run_check(CHECK, old.environment(), options)
    wrong = {finding.backend for finding in record.findings} if record else set()
    note = f"{revision} fails `flipdrop check` here, and the work tree passes"
    return [
        replace(change, verdict=Verdict.CORRECTED, note=note)
        if change.verdict is Verdict.DIFFERENT_RESULTS and backend_of(change.name) in wrong
        else change
        for change in changes
    ]
