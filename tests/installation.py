"""Installs flipdrop as a user would, for the tests that run it away from its source."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# An outer make would hand down its variables and its job server.
OUTER_MAKE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "BUILD")

RIGHT_SOLUTION = """\
import sys

numbers = list(map(int, sys.stdin.read().split()))
side = numbers[0]
cells = {divmod(i, side): block for i, block in enumerate(numbers[1:]) if block}


def can_go(block):
    own = [place for place in cells if cells[place] == block]
    box = {(row, column) for row, _ in own for _, column in own}
    return not any((above, c) in cells for r, c in box - set(own) for above in range(r + 1))


removed = 0
while going := set(filter(can_go, set(cells.values()))):
    cells = {place: block for place, block in cells.items() if block not in going}
    removed += len(going)
print(removed)
"""

RIGHT_PAIR = """\
#include <flipdrop/pair.h>

static uint64_t naive(uint64_t board) { return board - (board & -board); }
static uint64_t fast(uint64_t board) { return board & (board - 1); }

FLIPDROP_PAIR(clear, naive, fast, FLIPDROP_BOARD);
"""

USE_MODULE = "import flipdrop; print(flipdrop.othello.games(1)[0, 0], flipdrop.__file__)"


def succeed(*command, status=0, **options):
    done = subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    assert done.returncode == status, (command, done.stdout[-2000:], done.stderr[-2000:])
    return done.stdout


def outside_make(**variables):
    return {name: value for name, value in os.environ.items() if name not in OUTER_MAKE} | variables


def make(source, *arguments, **options):
    command = ("make", f"-j{os.cpu_count()}", *arguments)
    return succeed(*command, cwd=source, env=outside_make(), **options)


def unpack_tarball(root, folder):
    """Makes a tarball of `root`, and returns its unpacked top."""
    tarball = Path(make(root, "dist", f"BUILD={folder}").split()[-1])
    succeed("tar", "-xzf", tarball, "-C", folder)
    return folder / tarball.name.removesuffix(".tar.gz")


def build_sdist(root, folder):
    """As a front end such as `python -m build` asks for one."""
    code = "import sys, build_backend; print(build_backend.build_sdist(sys.argv[1]))"
    environment = outside_make(PYTHONPATH="python")
    output = succeed(sys.executable, "-Bc", code, folder, cwd=root, env=environment)
    return folder / output.split()[-1]


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


@dataclass
class Installation:
    prefix: Path
    home: Path  # the user's home and current folder
    user: int | None = None

    def install(self, source, *variables):
        """Leaves no source behind."""
        make(source, "install", f"PREFIX={self.prefix}", *variables, umask=0o077)
        shutil.rmtree(source)
        self._make_home()

    def make_venv(self):
        """It sees the system's pip and numpy, so nothing is fetched."""
        options = "--without-pip", "--system-site-packages"
        succeed(sys.executable, "-m", "venv", *options, self.prefix)
        self._make_home()

    def pip(self, *arguments, **variables):
        command = self.prefix / "bin/python", "-m", "pip", "--isolated", "--no-cache-dir"
        return succeed(*command, *arguments, cwd=self.home, env=outside_make(**variables))

    def _make_home(self):
        self.home.mkdir()
        if self.user is not None:
            os.chown(self.home, self.user, self.user)

    def run(self, *command, status=0, **variables):
        """Also asserts that nothing was written under the prefix."""
        environment = {"HOME": str(self.home), "PATH": f"{self.prefix}/bin:/usr/bin:/bin"}
        options = dict(cwd=self.home, env=environment | variables, user=self.user, group=self.user)
        before = snapshot(self.prefix)
        output = succeed(*command, status=status, **options)
        assert snapshot(self.prefix) == before
        return output

    def flipdrop(self, *arguments, status=0):
        return self.run("flipdrop", *arguments, status=status)

    def try_module(self, **variables):
        column, row = self.flipdrop("othello", "gen", "--count", 1)[:2]
        square = 8 * (int(row) - 1) + "abcdefgh".index(column)
        output = self.run("python3", "-Bc", USE_MODULE, **variables)
        assert output.startswith(f"{square} {self.prefix}/")

    def try_candidate(self):
        (self.home / "right.c").write_text(RIGHT_PAIR)
        (self.home / "wrong.c").write_text(RIGHT_PAIR.replace("board - 1", "board - 2"))
        self.flipdrop("check", "--candidate", "right.c", "--time", 0)
        self.flipdrop("check", "--candidate", "wrong.c", "--time", 0, status=1)
        assert "proved" in self.flipdrop("prove", "--candidate", "right.c")
        self.flipdrop("fuzz", "--candidate", "wrong.c", "--time", 20, "--out", "found", status=1)

    def try_check_bench_report_and_stress(self):
        assert "othello6.moves" in self.flipdrop("check", "othello6.moves", "--time", "0.1")
        self.flipdrop("bench", "othello6.moves", "--time", 0.1, "--json", "results.json")
        assert "othello6.moves" in self.flipdrop("report", "results.json", "--html", "page.html")
        assert "<img" in (self.home / "page.html").read_text()
        (self.home / "right.py").write_text(RIGHT_SOLUTION)
        (self.home / "wrong.py").write_text("def solution(board):\n    return 0\n")
        self.flipdrop("stress", "blocks", "right.py", "--time", 1)
        assert "wrong answer" in self.flipdrop("stress", "blocks", "wrong.py", status=1).lower()
