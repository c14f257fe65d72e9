"""The two sides of the gate, whether they are a project's code or flipdrop's own."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from harness import children
from harness.candidate.loading import Candidate
from harness.compare.worker import Contender

WORK_TREE = "the work tree"


class Subject(NamedTuple):
    """One side, built."""

    label: str
    commit: str
    check: children.Command  # runs `check` on it, in its environment
    flipdrop: Path  # runs other commands on it, in `folder`
    folder: Path
    corpus: Path | None
    read: set[Path]  # the files that it is made from
    candidate: Candidate | None = None  # None for flipdrop itself

    def environment(self) -> dict[str, str]:
        return self.candidate.environment() if self.candidate else {}


class Base(NamedTuple):
    subject: Subject
    tree: Path  # the copy of the repository that it was built from
    notes: Sequence[str] = ()


class Builder(Protocol):
    """Builds each side from its own files, and writes nothing in the repository."""

    @property
    def top(self) -> Path:
        """Of the repository."""

    def work_tree(self, scratch: Path) -> Subject: ...

    def base(self, revision: str, commit: str, new: Subject, scratch: Path) -> Base: ...

    def programs(self, old: Subject, new: Subject, scratch: Path) -> tuple[Contender, Contender]:
        """The two as they are timed."""


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
