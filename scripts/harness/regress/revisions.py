"""Copies of a project's repository, made without writing in it."""

import os
import shutil
from pathlib import Path

from harness import cache, git
from harness.program import Trouble
from harness.records.fields import visible

_SUBMODULE_MODE = "160000"


def export_revision(top: Path, commit: str) -> Path:
    """Returns a folder, which is only to read, with all of the commit's files."""

    def make(folder: Path, _: object) -> list[str]:
        _check_out(top, commit, folder / "tree", folder / "index")
        return []

    # A submodule that is fetched later belongs in the copy too.
    present = [name for name in _submodules(top, commit) if (top / name / ".git").exists()]
    folder = cache.cached(("revision", commit, present), make).folder
    cache.hold(folder)
    return folder / "tree"


def work_tree_files(top: Path) -> list[str]:
    """Those that git tracks, and the new ones that it does not ignore."""
    tracked = git.listed(top, "ls-files", "--cached", "--recurse-submodules")
    others = git.listed(top, "ls-files", "--others", "--exclude-standard")
    paths = {name: top / name for name in tracked + others}
    return [name for name, path in paths.items() if path.is_file() or path.is_symlink()]


def copy_files(top: Path, names: list[str], destination: Path) -> None:
    for name in dict.fromkeys(names):
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(top / name, destination / name, follow_symlinks=False)


def _check_out(repository: Path, commit: str, tree: Path, index: Path) -> None:
    """Through an index of our own. `git archive` would leave out what is marked export-ignore,
    as tests often are."""
    tree.mkdir(parents=True, exist_ok=True)
    plain = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]
    plain += ["-c", "submodule.recurse=false", "-c", f"core.hooksPath={os.devnull}"]
    variables = {"GIT_INDEX_FILE": str(index)}
    git.output(repository, *plain, "read-tree", commit, env=variables)
    git.output(repository, *plain, "checkout-index", "--all", f"--prefix={tree}/", env=variables)
    index.unlink()
    for name, pinned in _submodules(repository, commit).items():
        if not (repository / name / ".git").exists():
            continue  # it is empty in the work tree too
        if git.run(repository / name, "cat-file", "-e", pinned).status != 0:
            raise Trouble(visible(
                f"the submodule {name} lacks {pinned[:12]}, which commit {commit[:12]} uses; "
                f"run `git -C {name} fetch origin {pinned}`"
            ))
        _check_out(repository / name, pinned, tree / name, index)


def _submodules(repository: Path, commit: str) -> dict[str, str]:
    """The commit of each, by its folder."""
    rows = (line.partition("\t") for line in git.listed(repository, "ls-tree", "-r", commit))
    return {name: facts.split()[2] for facts, _, name in rows if facts.startswith(_SUBMODULE_MODE)}
