"""Copies of a revision and of the work tree, built outside the user's repository."""

import io
import os
import shutil
import subprocess
import tarfile
from pathlib import Path
from typing import NamedTuple

from flipdrop.builds import run_make
from flipdrop.program import Trouble, require_tool
from flipdrop.records.fields import visible

# Any tree that can be compared has this file.
_MARK = "bench/build.mk"


class File(NamedTuple):
    content: bytes
    is_executable: bool


class Snapshot(NamedTuple):
    commit: str
    files: dict[str, File]


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = [require_tool("git", "git"), "--no-optional-locks", "-C", str(folder), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)


def _git_output(folder: Path, *arguments: str) -> bytes:
    done = _git(folder, *arguments)
    if done.returncode != 0:
        raise Trouble(f"git {arguments[0]}: {visible(os.fsdecode(done.stderr).strip())}")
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
    if done.returncode == 0:
        done = _git(checkout, "rev-parse", "--verify", f"{done.stdout.decode().strip()}^{{commit}}")
    if done.returncode == 0:
        return done.stdout.decode().strip()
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
    if _git(checkout, "cat-file", "-e", f"{commit}:./{_MARK}").returncode != 0:
        raise Trouble(f"{visible(revision)} is older than `flipdrop bench`, so it cannot be timed")
    files = {}
    archive = _git_output(checkout, "archive", "--format=tar", commit)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                files[member.name] = File(content.read(), bool(member.mode & 0o100))
    return Snapshot(commit[:12], files)


def snapshot_work_tree(checkout: Path) -> Snapshot:
    """Tracked files as they are now, and new files in the folders that hold any."""
    tracked = _listed(checkout, "--cached")
    folders = {name.partition("/")[0] for name in tracked}
    others = _listed(checkout, "--others", "--exclude-standard")
    names = tracked + [name for name in others if name.partition("/")[0] in folders]
    files = {
        name: File(path.read_bytes(), os.access(path, os.X_OK))
        for name in names
        if (path := checkout / name).is_file()
    }
    is_dirty = _git_output(checkout, "status", "--porcelain", "--untracked-files=no")
    return Snapshot(_resolve(checkout, "HEAD")[:12] + ("-dirty" if is_dirty else ""), files)


def _listed(checkout: Path, *options: str) -> list[str]:
    return os.fsdecode(_git_output(checkout, "ls-files", "-z", *options)).split("\0")[:-1]


def build(snapshot: Snapshot, tree: Path) -> Path:
    """Makes `tree` hold the snapshot, rebuilding only what changed. Returns its program."""
    present = {str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_file()}
    # Make does not notice that a source has gone.
    if any(name not in snapshot.files and not name.startswith("build/") for name in present):
        shutil.rmtree(tree)
    for name, file in snapshot.files.items():
        path = tree / name
        if not path.is_file() or path.read_bytes() != file.content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
        path.chmod(0o755 if file.is_executable else 0o644)
    run_make(tree, ["all"], {"COMMIT": snapshot.commit})
    return tree / "build" / "flipdrop"
