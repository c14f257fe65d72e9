"""Small repositories with a flipdrop.toml."""

import shutil
import subprocess
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "docs/examples/project"

# Wide enough that no load decides a test which is not about the threshold.
LOOSE = "--threshold", 50

# One pair, which costs little to check and to time. WRONG and SLOW come from a project's flags.
PAIR = """\
#include <flipdrop/pair.h>
#include "low.h"
static uint64_t naive(uint64_t board) { return board & 0xff; }
FLIPDROP_PAIR(low, naive, fast, FLIPDROP_BOARD);
"""
HEADER = """\
static uint64_t fast(uint64_t board)
{
#ifdef SLOW
    for (int i = 0; i < 8; i++)
        __asm__ volatile("" : "+r"(board));
#endif
#ifdef WRONG
    if (WRONG)
        return 256;
#endif
    return (uint8_t)board;
}
"""
SOURCES = '[candidate]\nsources = ["wrap.c"]\nflags = ["-Isrc"]\n'
LIBRARY = """\
[candidate]
build = "cc -O2 -shared -fPIC -Wl,-soname,libmine.so -Isrc -I{include} wrap.c -o libmine.so"
library = "libmine.so"
"""


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "A step")
    return git(folder, "rev-parse", "--short=12", "HEAD")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def small_project(folder, settings=SOURCES):
    return write(folder, {"wrap.c": PAIR, "src/low.h": HEADER, "flipdrop.toml": settings})


def example_project(folder):
    return shutil.copytree(EXAMPLE, folder)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def verdicts(record):
    return {row["name"]: row["verdict"] for row in record["benchmarks"]}
