"""Copies of a revision and of the work tree, built outside the user's repository."""

import contextlib
import io
import os
import re
import tarfile
from pathlib import Path
from typing import NamedTuple

from flipdrop import children
from flipdrop.builds import Source, build_tree, read_source
from flipdrop.program import Trouble, require_tool
from flipdrop.records.fields import visible

# Any tree that can be compared has this file.
_MARK = "bench/build.mk"


class Snapshot(NamedTuple):
    commit: str
    files: dict[str, Source]


def _git(folder: Path, *arguments: str) -> children.Done:
    command = [require_tool("git", "git"), "--no-optional-locks", "-C", str(folder), *arguments]
    return children.run(command, accept=children.ANY_STATUS)


def _git_output(folder: Path, *arguments: str) -> bytes:
    done = _git(folder, *arguments)
    if done.status != 0:
        raise Trouble(f"git {arguments[0]}: {visible(done.errors.strip())}")
    return done.stdout


def find_checkout() -> Path:
    """The top of flipdrop's sources, at or above the current folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / _MARK).is_file():
            _git_output(folder, "rev-parse", "--show-toplevel")
            return folder
    raise Trouble("regress runs inside a git checkout of flipdrop, and this folder is in none")


def _resolve(checkout: Path, revision: str) -> str:
    done = _git(checkout, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
    if done.status == 0:
        done = _git(checkout, "rev-parse", "--verify", f"{done.output.strip()}^{{commit}}")
    if done.status == 0:
        return done.output.strip()
    missing = f"this repository has no commit '{visible(revision)}'"
    if _git_output(checkout, "rev-parse", "--is-shallow-repository").strip() == b"true":
        raise Trouble(
            f"{missing}, and it is a shallow clone. Get the history with\n"
            "  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\n"
            "or, in GitHub Actions, give actions/checkout `fetch-depth: 0`."
        )
    raise Trouble(f"{missing}; if it is on a remote, run `git fetch` and name it as origin/BRANCH")


def snapshot_revision(checkout: Path, revision: str) -> Snapshot:
    commit = _resolve(checkout, revision)
    if _git(checkout, "cat-file", "-e", f"{commit}:./{_MARK}").status != 0:
        raise Trouble(f"{visible(revision)} is older than `flipdrop bench`, so it cannot be timed")
    files = {}
    archive = _git_output(checkout, "archive", "--format=tar", commit)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            # A link counts as its target, as in the work tree; KeyError means that it has none.
            with contextlib.suppress(KeyError):
                if content := tar.extractfile(member):
                    files[member.name] = Source(content.read(), bool(member.mode & 0o100))
    return Snapshot(commit[:12], files)


def snapshot_work_tree(checkout: Path) -> Snapshot:
    """Tracked files as they are now, and new files in the folders that hold any."""
    tracked = _listed(checkout, "--cached")
    folders = {name.partition("/")[0] for name in tracked}
    others = _listed(checkout, "--others", "--exclude-standard")
    names = tracked + [name for name in others if name.partition("/")[0] in folders]
    files = {name: read_source(checkout / name) for name in names if (checkout / name).is_file()}
    is_dirty = _git_output(checkout, "status", "--porcelain", "--untracked-files=no")
    return Snapshot(_resolve(checkout, "HEAD")[:12] + ("-dirty" if is_dirty else ""), files)


def _listed(checkout: Path, *options: str) -> list[str]:
    return os.fsdecode(_git_output(checkout, "ls-files", "-z", *options)).split("\0")[:-1]


def build(what: str, snapshot: Snapshot) -> Path:
    """Returns the top of the built tree."""
    commit = {"bench/commit.txt": Source(f"{snapshot.commit}\n".encode())}
    return build_tree(what, snapshot.files | commit, ["all"], {})


def require_own_files(revision: str, base: Snapshot, tree: Path, checkout: Path) -> None:
    """Flags such as -include or -I can lead the revision's compiler into the work tree."""
    inside = re.escape(f"{checkout}/".replace(" ", "\\ ")) + r"([^\s:]+)"
    for rules in tree.glob("build/**/*.d"):
        for path in re.findall(inside, os.fsdecode(rules.read_bytes())):
            name = os.path.normpath(path)
            if name in base.files and base.files[name].content != (checkout / name).read_bytes():
                raise Trouble(visible(
                    f"the build of {revision} reads the work tree's {name}, which has changed "
                    "since; make the paths in CPPFLAGS and CFLAGS relative to the checkout's top"
                ))
