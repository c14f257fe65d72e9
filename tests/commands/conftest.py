"""Fixtures for the tests that give flipdrop a candidate."""

import json
import os
import shutil
import subprocess

import pytest

from candidates import TESTS
from projects import files_in


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The user's folder, with a name that a shell or make would trip on."""
    folder = tmp_path / "it's my #1 $code, 한글"
    folder.mkdir()
    shutil.copy(TESTS / "candidates/walk.h", folder)
    monkeypatch.chdir(tmp_path)
    for name in ("CC", "CXX", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LDLIBS"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def candidate(folder):
    """Writes a file, and gives the options that name it."""

    def write(text, name="mine.c"):
        (folder / name).write_text(text)
        return "--candidate", folder / name

    return write


@pytest.fixture
def reproduce(build):
    def run(report):
        command = report.split("To reproduce it:\n")[1].splitlines()[0]
        environment = {"PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
        environment["XDG_CACHE_HOME"] = os.environ["XDG_CACHE_HOME"]
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 1, (command, done.stdout, done.stderr)
        return done.stdout

    return run


@pytest.fixture
def regress(flipdrop, tmp_path):
    """Runs the gate against HEAD, and gives its record."""

    def run(folder, *options, status):
        files = {form: tmp_path / f"gate.{form}" for form in ("json", "markdown", "junit")}
        saving = (f"--{form}={path}" for form, path in files.items())
        before = files_in(folder)
        flipdrop("regress", "HEAD", *options, *saving, status=status, cwd=folder)
        assert files_in(folder) == before
        return json.loads(files["json"].read_text())

    return run
