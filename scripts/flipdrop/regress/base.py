"""A project as an earlier revision has it, built from that revision's own files."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from flipdrop.candidate.loading import Candidate
from flipdrop.candidate.project import (
    Project, matching_files, open_project, project_of_files, read_settings,
)
from flipdrop.compare.candidates import build_and_trace
from flipdrop.program import Trouble
from flipdrop.records.fields import BadFile, visible
from flipdrop.regress import revisions

# What marks a file as a wrapper, among the new ones that a pattern matches.
_WRAPPER = re.compile(rb"candidate_(othello|blocks|init)|FLIPDROP_PAIR")
_SHOWN_FILES = 10


class Base(NamedTuple):
    candidate: Candidate
    notes: list[str]


def build_base(project: Project, top: Path, revision: str, commit: str, scratch: Path) -> Base:
    """`project` is the work tree's, and `top` is that of its repository."""
    tree = revisions.export_revision(top, commit)
    place = project.folder.relative_to(top)
    missing = [path for path in project.named_files() if not (tree / _within(top, path)).exists()]
    is_older = bool(missing)
    lent = _new_files(project, top, tree) if is_older else []
    try:
        base = None if is_older else _open(project, tree / place, top, has_own_settings=True)
        if not base or base.is_built_by_command:
            tree = shutil.copytree(tree, scratch / "old", symlinks=True)
            revisions.copy_files(top, lent, tree)
            base = _open(project, tree / place, top, has_own_settings=not is_older)
        candidate, read = build_and_trace(base)
    except Trouble as trouble:
        how = f"has no {project.label}, and does not build with the work tree's" * is_older
        raise Trouble(f"{visible(revision)} {how or 'does not build'}: {trouble}") from None
    _require_own_files(revision, read, top, tree)

    notes = []
    if is_older:
        used = [name for name in lent if not base.files or (tree / name).resolve() in read]
        names = list(dict.fromkeys([*(str(_within(top, path)) for path in missing), *used]))
        more = f" and {len(names) - _SHOWN_FILES} more" * (len(names) > _SHOWN_FILES)
        files = ", ".join(names[:_SHOWN_FILES]) + more
        notes = [f"{revision} has no {names[0]}, so it was built with the work tree's {files}."]
    return Base(replace(candidate, commit=commit[:12]), notes)


def _within(top: Path, path: Path) -> Path:
    real = path.parent.resolve() / path.name
    if not real.is_relative_to(top):
        raise Trouble(visible(f"{path} is outside the repository, so no revision has it"))
    return real.relative_to(top)


def _open(project: Project, folder: Path, top: Path, *, has_own_settings: bool) -> Project:
    if not project.settings:
        paths = (top / _within(top, file.path) for file in project.files)
        folder.mkdir(parents=True, exist_ok=True)
        return project_of_files([os.path.relpath(path, project.folder) for path in paths], folder)
    settings = project.settings
    if has_own_settings:
        try:
            own = read_settings(folder / settings.path.name)
        except BadFile as fault:  # its path in the cache would mean nothing to the user
            raise Trouble(str(fault).replace(f"{folder}/", "", 1)) from None
        settings = replace(own, path=settings.path)
    return open_project(replace(settings, corpus=""), folder)


def _new_files(project: Project, top: Path, tree: Path) -> list[str]:
    """What a revision from before the gate may need of the work tree. Never a file that it has,
    nor a new source of the engine's that a pattern would add to those that it has."""
    folder = tree / project.folder.relative_to(top)
    unwanted = set()
    for pattern in project.settings.sources if project.settings else ():
        if matching_files(pattern, folder):
            paths = (project.folder / name for name in matching_files(pattern, project.folder))
            unwanted |= {path.resolve() for path in paths if not _WRAPPER.search(path.read_bytes())}
    named = [str(_within(top, path)) for path in project.named_files()]
    names = dict.fromkeys([*named, *revisions.work_tree_files(top)])
    new = [name for name in names if not os.path.lexists(tree / name)]
    return [name for name in new if (top / name).resolve() not in unwanted]


def _require_own_files(revision: str, read: set[Path], top: Path, tree: Path) -> None:
    """An absolute path, in a flag or a link, leads back into the work tree."""
    for path in sorted(path for path in read if path.is_relative_to(top)):
        name = path.relative_to(top)
        own = tree / name
        if own.is_file() and own.read_bytes() != path.read_bytes():
            raise Trouble(visible(
                f"the build of {revision} reads the work tree's {name}, which has changed since, "
                "so that change would not be measured; make the paths in the flags relative"
            ))
