"""Installs with make and with pip from each kind of source, and runs it all as an ordinary user.

`make trial-install` runs this.
"""

import os
import pwd
import tempfile
from pathlib import Path

import pytest
from installation import Installation, build_sdist, succeed, unpack_tarball

CANDIDATE = """\
#include <stdint.h>

uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent)
{
    uint64_t legal = 0;
    for (int square = 0; square < 64; square++) {
        for (int way = 0; way < 9; way++) {
            int row = square / 8, column = square % 8;
            for (int run = 0; way != 4; run++) {
                row += way / 3 - 1, column += way % 3 - 1;
                uint64_t disc = (row | column) & ~7 ? 0 : 1ull << (8 * row + column);
                legal |= (uint64_t)(run >= SHORTEST_RUN && (disc & mover)) << square;
                if (!(disc & opponent))
                    break;
            }
        }
    }
    return legal & ~(mover | opponent);
}
"""


def clone(root, folder):
    succeed("git", "clone", root.as_uri(), folder / "the source")
    return folder / "the source"


def make_from_tarball(installation, root, folder):
    installation.install(unpack_tarball(root, folder))


def make_from_clone(installation, root, folder):
    installation.install(clone(root, folder))


def pip_from_checkout(installation, root, folder):
    installation.make_venv()
    installation.pip("install", "--no-index", clone(root, folder))


def pip_from_git_url(installation, root, folder):
    installation.make_venv()
    installation.pip("install", "--no-index", f"git+{root.as_uri()}")


def pip_from_sdist(installation, root, folder):
    installation.make_venv()
    installation.pip("install", "--no-index", build_sdist(root, folder))


ROUTES = [make_from_tarball, make_from_clone, pip_from_checkout, pip_from_git_url, pip_from_sdist]


@pytest.fixture(scope="module", params=ROUTES)
def installation(root, request):
    # Not pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        installation = Installation(folder / "the prefix", folder / "a home", user)
        with tempfile.TemporaryDirectory() as sources:
            request.param(installation, root, Path(sources))
        yield installation


def test_module(installation):
    folder = installation.prefix / "lib/python3/dist-packages"  # only after make install
    installation.try_module(PYTHONPATH=str(folder))


def test_pair(installation):
    installation.try_candidate()


def test_check_bench_report_and_stress(installation):
    installation.try_check_bench_report_and_stress()


def test_fuzz(installation):
    installation.flipdrop("fuzz", "othello6.flips", "--time", 6, "--out", "a campaign")
    shown = installation.flipdrop("report", "a campaign")
    assert "libFuzzer runs" in shown and "AFL++ runs" in shown and "No findings" in shown


def test_candidate(installation):
    for name, run in (("right one.c", "1"), ("wrong one.c", "2")):
        (installation.home / name).write_text(CANDIDATE.replace("SHORTEST_RUN", run))
    right = ("othello8.moves", "--candidate", "right one.c")
    installation.flipdrop("check", *right)
    assert "candidate" in installation.flipdrop("bench", *right, "--time", 0.2)
    installation.flipdrop("check", "othello8.moves", "--candidate", "wrong one.c", status=1)
