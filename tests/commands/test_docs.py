"""Runs the ```console examples of README.md and docs/, and follows their links.

An example is `$ command` lines, each followed by its exact standard output, in which a
line `...` stands for any lines. A command goes on after a backslash, and through a here
document. Each example runs in a folder that has only a link to docs/, as the top of a checkout
would, and each command must exit with 0.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
EXAMPLE = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
HERE_DOCUMENT = re.compile(r"(?<!<)<<\s*['\"]?(\w+)")


def examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for match in EXAMPLE.finditer(text):
            line = text.count("\n", 0, match.start()) + 1
            yield pytest.param(match[1], id=f"{page.name}:{line}")


def steps(example):
    """Each command, with the lines that it should print."""
    found, lines = [], iter(example.splitlines())
    for line in lines:
        if not line.startswith("$ "):
            assert found, "an example begins with a command"
            found[-1][1].append(line)
            continue
        command = [line[2:]]
        while command[-1].endswith("\\"):
            command.append(next(lines))
        if here := HERE_DOCUMENT.search("\n".join(command)):
            while command[-1] != here[1]:
                command.append(next(lines))
        found.append(("\n".join(command), []))
    return found


def matches(expected, output):
    parts = (r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in expected)
    return re.fullmatch("".join(parts), output) is not None


@pytest.mark.parametrize("example", examples())
def test_example(example, build, tmp_path):
    environment = {**os.environ, "PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    for command, expected in steps(example):
        done = subprocess.run(
            ["bash", "-c", command], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL,
            capture_output=True, encoding="utf-8", timeout=300,
        )
        assert done.returncode == 0, f"$ {command}\n{done.stderr}"
        assert matches(expected, done.stdout), f"$ {command}\n{done.stdout}"


def anchors(page):
    """GitHub's names for the headings of a page."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_only_dots_skip_lines():
    assert matches(["a", "...", "d"], "a\nb\nc\nd\n") and matches(["a", "..."], "a\n")
    assert not matches(["a"], "a\nb\n")
    assert not matches(["...", "b"], "ab\n")
    assert not matches(["a.c"], "abc\n")


def test_commands_can_span_lines():
    assert steps("$ cat <<'END'\n$ x\nEND\nout\n$ a \\\n  b\n") == [
        ("cat <<'END'\n$ x\nEND", ["out"]),
        ("a \\\n  b", []),
    ]
