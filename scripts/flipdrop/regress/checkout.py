"""The gate for flipdrop's own sources. Both sides are copied, and built outside the checkout."""

import contextlib
import io
import os
import re
import sys
import tarfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from flipdrop import children, git
from flipdrop.builds import Source, build_tree, read_source
from flipdrop.candidate.project import FILE_NAME
from flipdrop.compare.outcome import Findings
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Program
from flipdrop.program import EXIT_FINDING, EXIT_WELL, Trouble
from flipdrop.records.comparisons import Check
from flipdrop.records.fields import visible
from flipdrop.regress.stages import Extras, Subject, run_extras, say

# Any tree that can be compared has this file.
_MARK = "bench/build.mk"


class Snapshot(NamedTuple):
    commit: str
    files: dict[str, Source]


def gate_checkout(revision: str, settings: Settings, extras: Extras) -> Findings:
    checkout = _find_checkout()
    base, work = _snapshot_revision(checkout, revision), _snapshot_work_tree(checkout)
    base_tree = _build(f"{visible(revision)} ({base.commit})", base)
    _require_own_files(revision, base, base_tree, checkout)
    old, new = (tree / "build/flipdrop" for tree in (base_tree, _build("the work tree", work)))

    say("Checking the work tree.")
    checks = [_check(new), *run_extras(Subject(new, checkout), extras)]
    say("Comparing.")
    sides = Program(revision, [str(old), "bench"]), Program("the work tree", [str(new), "bench"])
    return replace(compare_programs(*sides, settings), checks=checks)


def _check(program: Path) -> Check:
    name = "flipdrop check"
    try:
        status = children.run(
            [program, "check"], accept=children.ANY_STATUS, stdout=sys.stderr, stderr=None
        ).status
    except children.Failed as killed:
        raise Trouble(f"the work tree was not checked: {killed}") from None
    if status == EXIT_WELL:
        return Check(name, True, f"`{name}` passed on the work tree.")
    if status > EXIT_FINDING:
        raise Trouble(f"the work tree was not checked: `{name}` {children.describe(status)}")
    event = "found wrong answers" if status == EXIT_FINDING else children.describe(status)
    return Check(name, False, f"`{name}` {event} on the work tree, so it fails at any speed.")


def _find_checkout() -> Path:
    """The top of flipdrop's sources, at or above the current folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / _MARK).is_file():
            git.top(folder)
            return folder
        if (folder / FILE_NAME).exists():
            raise Trouble(visible(f"run regress in {folder}, where the project's {FILE_NAME} is"))
    raise Trouble(
        f"regress needs a {FILE_NAME} in this folder, or --candidate; without them it runs "
        "inside a git checkout of flipdrop itself"
    )


def _snapshot_revision(checkout: Path, revision: str) -> Snapshot:
    commit = git.resolve(checkout, revision)
    if git.run(checkout, "cat-file", "-e", f"{commit}:./{_MARK}").status != 0:
        raise Trouble(f"{visible(revision)} is older than `flipdrop bench`, so it cannot be timed")
    files = {}
    archive = git.output(checkout, "archive", "--format=tar", commit)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            # A link counts as its target, as in the work tree; KeyError means that it has none.
            with contextlib.suppress(KeyError):
                if content := tar.extractfile(member):
                    files[member.name] = Source(content.read(), bool(member.mode & 0o100))
    return Snapshot(commit[:12], files)


def _snapshot_work_tree(checkout: Path) -> Snapshot:
    """Tracked files as they are now, and new files in the folders that hold any."""
    tracked = git.listed(checkout, "ls-files", "--cached")
    folders = {name.partition("/")[0] for name in tracked}
    others = git.listed(checkout, "ls-files", "--others", "--exclude-standard")
    names = tracked + [name for name in others if name.partition("/")[0] in folders]
    files = {name: read_source(checkout / name) for name in names if (checkout / name).is_file()}
    return Snapshot(git.work_tree_commit(checkout), files)


def _build(what: str, snapshot: Snapshot) -> Path:
    """Returns the top of the built tree."""
    commit = {"bench/commit.txt": Source(f"{snapshot.commit}\n".encode())}
    return build_tree(what, snapshot.files | commit, ["all"], {})


def _require_own_files(revision: str, base: Snapshot, tree: Path, checkout: Path) -> None:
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
