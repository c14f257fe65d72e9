"""flipdrop's own sources as the sides of the gate. Both are copied, and built in the cache."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from harness import git
from harness.builds import TreeFile, build_tree, read_source
from harness.candidate.project import FILE_NAME
from harness.compare.worker import Contender
from harness.program import Trouble
from harness.records.fields import visible
from harness.regress import revisions
from harness.regress.subject import WORK_TREE, Base, Subject

# Any tree that can be compared has this file.
_MARK = "bench/build.mk"


class CheckoutBuilder:
    def __init__(self) -> None:
        self._sources = _find_sources()
        self.top = git.top(self._sources)

    def work_tree(self, scratch: Path) -> Subject:
        """Of the new files, only those in folders that hold tracked ones count."""
        tracked = git.listed(self._sources, "ls-files", "--cached")
        folders = {name.partition("/")[0] for name in tracked}
        everything = revisions.work_tree_files(self._sources)
        names = [name for name in everything if name.partition("/")[0] in folders]
        return _build(WORK_TREE, git.work_tree_commit(self._sources), self._sources, names)

    def base(self, revision: str, commit: str, new: Subject, scratch: Path) -> Base:
        tree = revisions.export_revision(self.top, commit)
        sources = tree / self._sources.relative_to(self.top)
        if not (sources / _MARK).is_file():
            raise Trouble(visible(f"{revision} is older than `flipdrop bench`, so cannot be timed"))
        names = (str(path.relative_to(sources)) for path in sources.rglob("*"))
        return Base(_build(revision, commit[:12], sources, names), tree)

    def programs(self, old: Subject, new: Subject, scratch: Path) -> tuple[Contender, Contender]:
        sides = [Contender(each.label, [str(each.flipdrop), "bench"]) for each in (old, new)]
        return sides[0], sides[1]


def _find_sources() -> Path:
    """Their top, at or above the current folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / _MARK).is_file():
            return folder
        if (folder / FILE_NAME).exists():
            raise Trouble(visible(f"run regress in {folder}, where the project's {FILE_NAME} is"))
    raise Trouble(
        f"regress needs a {FILE_NAME} in this folder, or --candidate; without them it runs "
        "inside a git checkout of flipdrop itself"
    )


def _build(label: str, commit: str, sources: Path, names: Iterable[str]) -> Subject:
    files = {name: read_source(sources / name) for name in names if (sources / name).is_file()}
    files["bench/commit.txt"] = TreeFile(f"{commit}\n".encode())
    program = build_tree(visible(label), files, ["all"], {}) / "build/flipdrop"
    read = _files_read(program.parent)
    return Subject(label, commit, [program, "check"], program, sources, sources / "corpus", read)


def _files_read(build: Path) -> set[Path]:
    """Those outside the tree, which the compiler's make rules name by absolute paths."""
    rules = "\n".join(os.fsdecode(path.read_bytes()) for path in build.rglob("*.d"))
    names = {*re.findall(r"(?<!\S)/(?:\\ |[^\s:])+", rules)}
    return {Path(name.replace("\\ ", " ")).resolve() for name in names}
