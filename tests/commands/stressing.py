"""Shared by the tests of `flipdrop stress`."""

import os
import re
import sys
from pathlib import Path

SOLUTIONS = Path(__file__).parent / "solutions"
# Enough inputs for a driver to run after a new process has, and then to start afresh twice.
FEW = {
    "blocks": "[[0,0,0,0],[0,0,0,0],[1,0,0,0],[1,1,1,0]]\n" * 3 + f"{[[0] * 5] * 5}\n",
    "othello": "1\n2 3\n\n3\n2 3\n2 2\n3 2\n\n1\n3 2\n\n1\n4 5\n",
}
# The first python3 may otherwise be a wrapper script that is slow to start.
PATH = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
LANGUAGES = ["py", "c", "cpp", "java", "js"]


def solution(folder, name, *edits, before="", after="", encoding="utf-8", saved_as=None):
    """Copies one of the right solutions, with each (old, new) of `edits` applied."""
    text = (SOLUTIONS / name).read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    path = folder / (saved_as or name)
    path.write_text(before + text + after, encoding=encoding)
    return path


def stress(flipdrop, path, verdict, *options, seconds=None):
    """Asserts the verdict. A search ends at its first failure, so it may have a long time.
    Unless it is given a time or an input, a solution that is to pass gets only a few inputs."""
    game = "othello" if "othello" in path.name else "blocks"
    passes = verdict == "passed"
    if passes and not seconds and "--input" not in options:
        options = [*options, "--input", "-"]
    if "--input" in options:
        seconds = seconds or 0.01  # or Python would be run under every hash seed
    options = ["--time", seconds or 60, *options]
    env = {**os.environ, "PATH": PATH}
    done = flipdrop("stress", game, path, *options, stdin=FEW[game], status=1 - passes, env=env)
    assert done.stdout.startswith(f"{verdict}: "), done.stdout
    return done.stdout


def notes(report):
    return re.findall(r"^note: (.*)", report, re.MULTILINE)


def shown_size(report):
    return re.search(r"^input \((.*)\):$", report, re.MULTILINE)[1]
