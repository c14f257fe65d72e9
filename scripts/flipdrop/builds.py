"""Builds that happen at run time, with the project's own make rules.

The sources are copied into the user's cache and built there, so nothing is
written under the prefix and make never meets a path with a space.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from flipdrop.program import SHARE, Trouble, require_tool

SOURCES = SHARE / "src"
UNUSED_SECONDS = 30 * 24 * 3600

# An outer make would hand its own variables and job server down through these.
_MAKE_STATE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "BUILD")
# Those in the environment are meant for a candidate, and are no part of a cached build's key.
_NO_USER_FLAGS = {"CPPFLAGS": "", "LDFLAGS": "", "LDLIBS": ""}


class BuildFailed(Trouble):
    """The message holds what the compiler said."""


def processors() -> int:
    return len(os.sched_getaffinity(0))


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "flipdrop"


def run_make(tree: Path, goals: Sequence[str], variables: Mapping[str, str]) -> None:
    command = [require_tool("make", "make"), "-s", f"-j{processors()}", *goals]
    command += [f"{name}={value}" for name, value in variables.items()]
    environment = {name: value for name, value in os.environ.items() if name not in _MAKE_STATE}
    done = subprocess.run(
        command, cwd=tree, env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode != 0:
        raise BuildFailed(f"the build in {tree} failed:\n{done.stderr.decode(errors='replace')}")


def cached_build(what: str, goals: Sequence[str], variables: Mapping[str, str]) -> Path:
    """Makes `goals` in a copy of the sources, and returns the top of that copy."""
    tree = cache_folder() / "builds" / _content_key(variables)
    tree.mkdir(parents=True, exist_ok=True)
    with open(tree / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (tree / "copied").exists():
            print(f"Building {what}; later runs reuse it.", file=sys.stderr)
            drop_unused_builds(tree.parent)
            _copy_sources(tree)
            (tree / "copied").touch()
        run_make(tree, goals, {**_NO_USER_FLAGS, **variables})
    return tree


def _source_files() -> list[Path]:
    return sorted(path.relative_to(SOURCES) for path in SOURCES.rglob("*") if path.is_file())


def _copy_sources(tree: Path) -> None:
    # Contents alone: the prefix may be read-only, and its copy must not be.
    for name in _source_files():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(SOURCES / name, tree / name)


def _content_key(variables: Mapping[str, str]) -> str:
    digest = hashlib.sha256(repr(sorted(variables.items())).encode())
    for name in _source_files():
        digest.update(os.fsencode(name) + hashlib.sha256((SOURCES / name).read_bytes()).digest())
    return digest.hexdigest()[:20]


def drop_unused_builds(builds: Path) -> None:
    for lock in builds.glob("*/lock"):
        if time.time() - lock.stat().st_mtime > UNUSED_SECONDS:
            shutil.rmtree(lock.parent, ignore_errors=True)
