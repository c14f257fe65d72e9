"""Questions to git, none of which writes to the repository."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from harness import children
from harness.program import Trouble, require_tool
from harness.records.fields import visible

UNKNOWN_COMMIT = "unknown"


def run(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> children.Done:
    command = [require_tool("git", "git"), "--no-optional-locks", "-C", str(folder), *arguments]
    # A hook is given these for its own repository, as paths that are relative to the top.
    unset = dict.fromkeys(("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"))
    return children.run(command, accept=children.ANY_STATUS, env={**unset, **env})


def output(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> bytes:
    done = run(folder, *arguments, env=env)
    if done.status != 0:
        raise Trouble(f"git, in {visible(folder)}: {visible(' '.join(done.errors.split()))}")
    return done.stdout


def listed(folder: Path, command: str, *options: str) -> list[str]:
    return os.fsdecode(output(folder, command, "-z", *options)).split("\0")[:-1]


def top(folder: Path) -> Path:
    return Path(os.fsdecode(output(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))


def resolve(folder: Path, revision: str) -> str:
    done = run(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
    if done.status == 0:
        done = run(folder, "rev-parse", "--verify", f"{done.output.strip()}^{{commit}}")
    if done.status == 0:
        return done.output.strip()
    missing = f"this repository has no commit '{visible(revision)}'"
    if output(folder, "rev-parse", "--is-shallow-repository").strip() == b"true":
        raise Trouble(
            f"{missing}, and it is a shallow clone. Get the history with\n"
            "  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\n"
            "or, in GitHub Actions, give actions/checkout `fetch-depth: 0`."
        )
    raise Trouble(f"{missing}; if it is on a remote, run `git fetch` and name it as origin/BRANCH")


def work_tree_commit(folder: Path, *files: Path) -> str:
    """With "-dirty" if a tracked file has changed, or one of `files` is not tracked."""
    if not shutil.which("git") or (head := run(folder, "rev-parse", "HEAD")).status != 0:
        return UNKNOWN_COMMIT
    is_dirty = bool(run(folder, "status", "--porcelain", "--untracked-files=no").stdout)
    if files and not is_dirty:
        tracked = ["--literal-pathspecs", "ls-files", "--recurse-submodules", "-z", "--"]
        is_dirty = run(folder, *tracked, *map(str, files)).stdout.count(b"\0") < len(files)
    return head.output[:12] + "-dirty" * is_dirty
