"""The shape of the C harness that docs/architecture.md describes."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GENERIC = [*ROOT.glob("engine/ops/*.[ch]"), *ROOT.glob("fuzz/core/*.[ch]")]


@pytest.mark.parametrize("path", GENERIC, ids=lambda path: path.name)
def test_generic_code_names_no_game(path):
    names = re.findall(r"(?i)othello|blocks|\bpairs?\b|flipdrop_(?:game|board)", path.read_text())
    assert bool(names) == (path.name == "registry.c")


def test_the_modules_of_ops_do_not_include_each_other_in_a_circle():
    """A header and its source are one module."""
    needs = {}
    for path in ROOT.glob("engine/ops/**/*.[ch]"):
        module = str(path.relative_to(ROOT / "engine").with_suffix(""))
        included = set(re.findall(r'#include "(ops/.+)\.h"', path.read_text())) - {module}
        needs.setdefault(module, set()).update(included)
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index("ops/operation") < order.index("ops/registry")
