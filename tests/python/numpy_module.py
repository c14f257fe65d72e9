"""The built numpy module. In the tests' process the harness has the name `flipdrop`, so the
module is loaded under another."""

import importlib.util
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / os.environ.get("FLIPDROP_BUILD", "build") / "lib/python3/dist-packages"

_spec = importlib.util.spec_from_file_location("flipdrop_numpy", FOLDER / "flipdrop/__init__.py")
package = sys.modules[_spec.name] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(package)
othello, blocks = package.othello, package.blocks


def squares_of(transcript, width=60):
    """The row of a game such as f5d6."""
    pairs = zip(transcript[::2], transcript[1::2])
    squares = [8 * (int(row) - 1) + "abcdefgh".index(column) for column, row in pairs]
    return squares + [-1] * (width - len(squares))
