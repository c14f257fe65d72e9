"""Installs flipdrop as a user would, for the tests that run it away from its source."""

import os
import shutil
import subprocess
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


def succeed(*command, status=0, **options):
    done = subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    assert done.returncode == status, (command, done.stdout[-2000:], done.stderr[-2000:])
    return done.stdout


def make(source, *arguments, **options):
    environment = {name: value for name, value in os.environ.items() if name not in OUTER_MAKE}
    command = ("make", f"-j{os.cpu_count()}", *arguments)
    return succeed(*command, cwd=source, env=environment, **options)


def unpack_tarball(root, folder):
    """Makes a tarball of `root`, and returns its unpacked top."""
    tarball = Path(make(root, "dist", f"BUILD={folder}").split()[-1])
    succeed("tar", "-xzf", tarball, "-C", folder)
    return folder / tarball.name.removesuffix(".tar.gz")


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
        self.home.mkdir()
        if self.user is not None:
            os.chown(self.home, self.user, self.user)

    def flipdrop(self, *arguments, status=0):
        """Also asserts that nothing was written under the prefix."""
        environment = {"HOME": str(self.home), "PATH": f"{self.prefix}/bin:/usr/bin:/bin"}
        options = dict(cwd=self.home, env=environment, user=self.user, group=self.user)
        before = snapshot(self.prefix)
        output = succeed("flipdrop", *arguments, status=status, **options)
        assert snapshot(self.prefix) == before
        return output

    def try_check_bench_report_and_stress(self):
        assert "othello6.moves" in self.flipdrop("check", "othello6.moves", "--time", "0.1")
        self.flipdrop("bench", "othello6.moves", "--time", 0.1, "--json", "results.json")
        assert "othello6.moves" in self.flipdrop("report", "results.json", "--html", "page.html")
        assert "<img" in (self.home / "page.html").read_text()
        (self.home / "right.py").write_text(RIGHT_SOLUTION)
        (self.home / "wrong.py").write_text("def solution(board):\n    return 0\n")
        self.flipdrop("stress", "blocks", "right.py", "--time", 1)
        assert "wrong answer" in self.flipdrop("stress", "blocks", "wrong.py", status=1).lower()
