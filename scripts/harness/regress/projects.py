"""A user's own repository as the sides of the gate."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from harness import git
from harness.candidate.loading import CHECK, Candidate
from harness.candidate.project import (
    FILE_NAME, Project, matching_files, open_project, project_of_files, read_settings,
)
from harness.compare.candidates import as_program, build_and_trace
from harness.compare.settings import GateOptions
from harness.compare.worker import Contender
from harness.program import FLIPDROP, Trouble
from harness.records.fields import BadFile, visible
from harness.regress import judges, revisions
from harness.regress.subject import WORK_TREE, Base, Subject

_SHOWN_FILES = 10


class ProjectBuilder:
    def __init__(self, project: Project, settings: GateOptions) -> None:
        project.require_corpus()
        self._project, self._settings = project, settings
        self.top = git.top(project.folder)
        self._place = project.folder.relative_to(self.top)

    def work_tree(self, scratch: Path) -> Subject:
        """Sources are compiled where they are, but a build command writes beside them."""
        project, paths = self._project, self._project.named_files()
        built = self._copy(scratch / "tree") if project.is_built_by_command else project
        candidate, read = build_and_trace(built)
        # Relative, since the summary is read on other machines than the one that wrote it.
        names = [os.path.relpath(path) for path in paths]
        naming = [word for name in names if names != [FILE_NAME] for word in ("--candidate", name)]
        if project.given_positions:
            naming += ["--positions", os.path.relpath(project.given_positions)]
        candidate = replace(candidate, naming=naming)
        if project.is_built_by_command:
            candidate = replace(candidate, commit=git.work_tree_commit(project.folder, *paths))
        return _subject(WORK_TREE, candidate, read)

    def base(self, revision: str, commit: str, new: Subject, scratch: Path) -> Base:
        tree = revisions.export_revision(self.top, commit)
        named = [self._within(path) for path in self._project.named_files()]
        missing = [name for name in named if not (tree / name).exists()]
        lent = self._new_files(named, tree, new) if missing else []
        try:
            base = None if missing else self._open(tree, has_own_settings=True)
            if not base or base.is_built_by_command:
                tree = shutil.copytree(tree, scratch / "tree", symlinks=True)
                revisions.copy_files(self.top, lent, tree)
                base = self._open(tree, has_own_settings=not missing)
            base = replace(base, given_positions=self._positions_in(tree))
            candidate, read = build_and_trace(base, only_runnable=True)
        except Trouble as trouble:
            how = f"has no {self._project.label}, and does not build with the work tree's"
            how = how if missing else "does not build"
            raise Trouble(f"{visible(revision)} {how}: {trouble}") from None

        subject = _subject(revision, replace(candidate, commit=commit[:12]), read)
        if not missing:
            return Base(subject, tree)
        used = [name for name in lent if not base.files or (tree / name).resolve() in read]
        names = list(dict.fromkeys([*missing, *used]))
        more = f" and {len(names) - _SHOWN_FILES} more" * (len(names) > _SHOWN_FILES)
        files = ", ".join(names[:_SHOWN_FILES]) + more
        note = f"{revision} has no {names[0]}, so it was built with the work tree's {files}."
        return Base(subject, tree, [note])

    def programs(self, old: Subject, new: Subject, scratch: Path) -> tuple[Contender, Contender]:
        assert old.candidate and new.candidate
        timed = judges.with_base_positions(new.candidate, old.candidate, self._settings)
        return (
            as_program(old.label, old.candidate, old.read, scratch / "old", self._settings),
            as_program(new.label, timed, new.read, scratch / "new", self._settings),
        )

    def _positions_in(self, tree: Path) -> Path | None:
        """A revision's own version of the file that --positions names, if it has one."""
        given = self._project.given_positions
        if given and given.resolve().is_relative_to(self.top):
            own = tree / given.resolve().relative_to(self.top)
            return own if own.exists() else given
        return given

    def _copy(self, copy: Path) -> Project:
        project = self._project
        assert project.settings
        own_file = self._within(project.named_files()[0])
        revisions.copy_files(self.top, [own_file, *revisions.work_tree_files(self.top)], copy)
        if project.corpus and project.corpus.is_relative_to(self.top):  # git lists no empty folder
            (copy / project.corpus.relative_to(self.top)).mkdir(parents=True, exist_ok=True)
        settings = replace(project.settings, corpus=str(project.corpus or ""))
        return replace(project, folder=copy / self._place, settings=settings)

    def _within(self, path: Path) -> str:
        real = path.parent.resolve() / path.name
        if not real.is_relative_to(self.top):
            raise Trouble(visible(f"{path} is outside the repository, so no revision has it"))
        return str(real.relative_to(self.top))

    def _open(self, tree: Path, *, has_own_settings: bool) -> Project:
        project, folder = self._project, tree / self._place
        if not project.settings:
            paths = (self.top / self._within(file.path) for file in project.files)
            folder.mkdir(parents=True, exist_ok=True)
            return project_of_files([os.path.relpath(p, project.folder) for p in paths], folder)
        if not has_own_settings:
            return open_project(project.settings, folder)
        try:
            own = read_settings(folder / project.settings.path.name)
        except BadFile as fault:  # its path in the cache would mean nothing to the user
            raise Trouble(str(fault).replace(f"{folder}/", "", 1)) from None
        corpus = own.corpus if (folder / own.corpus).is_dir() else ""  # git keeps no empty folder
        return open_project(replace(own, path=project.settings.path, corpus=corpus), folder)

    def _new_files(self, named: list[str], tree: Path, new: Subject) -> list[str]:
        """What a revision from before the gate may need of the work tree. Never a file that it has,
        nor a new source of the engine's that a pattern would add to those that it has."""
        assert new.candidate
        settings, folder = self._project.settings, self._project.folder
        unwanted = {
            (folder / name).resolve()
            for pattern in (settings.sources if settings else ())
            if matching_files(pattern, tree / self._place)
            for name in matching_files(pattern, folder)
        }
        for module in new.candidate.modules.values():
            unwanted -= {file.path.resolve() for file in module.wrappers}
        names = dict.fromkeys([*named, *revisions.work_tree_files(self.top)])
        absent = (name for name in names if not os.path.lexists(tree / name))
        return [name for name in absent if (self.top / name).resolve() not in unwanted]


def _subject(label: str, candidate: Candidate, read: set[Path]) -> Subject:
    folder, corpus = candidate.project.folder, candidate.project.corpus
    return Subject(label, candidate.commit, [CHECK], FLIPDROP, folder, corpus, read, candidate)
