"""Shared by the tests of `flipdrop stress`."""

import re
from pathlib import Path

SOLUTIONS = Path(__file__).parent / "solutions"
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
    """Asserts the verdict. A search ends at its first failure, so it may have a long time."""
    game = "othello" if "othello" in path.name else "blocks"
    passes = verdict == "passed"
    options = ["--time", seconds or (0.3 if passes else 60), *options]
    done = flipdrop("stress", game, path, *options, status=0 if passes else 1)
    assert done.stdout.startswith(f"{verdict}: "), done.stdout
    return done.stdout


def shown_size(report):
    return re.search(r"^input \((.*)\):$", report, re.MULTILINE)[1]
