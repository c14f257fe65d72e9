"""The shape of the Python package."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "scripts/harness"
# The drivers run inside a solution's process, where the package cannot be imported.
MODULES = sorted(set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("stress/drivers/*")))

STARTERS = (
    "subprocess", "multiprocessing", "pty", "asyncio", "concurrent.futures.ProcessPoolExecutor",
    "concurrent.futures.process", "os.fork", "os.exec", "os.spawn", "os.posix_spawn", "os.system",
    "os.popen",
)


def names_in(source):
    """What it imports, in any scope, and the attributes that it takes."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)


def starters_in(source):
    return sorted({name for name in names_in(source) if name.startswith(STARTERS)})


def test_only_children_starts_processes():
    found = {str(path.relative_to(PACKAGE)): starters_in(path.read_bytes()) for path in MODULES}
    assert "subprocess" in found.pop("children.py")
    assert {name: starters for name, starters in found.items() if starters} == {}


def test_no_package_imports_one_that_imports_it():
    imports = {}
    for path in MODULES:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        names = (name for name in names_in(path.read_bytes()) if name.startswith("harness."))
        imports.setdefault(own, set()).update({name.split(".")[1] for name in names} - {own})
    assert "records" in imports["report"]
    TopologicalSorter(imports).prepare()  # raises CycleError, which names the circle


def test_a_class_name_has_one_meaning():
    code = "".join(path.read_text() for path in MODULES)
    names = re.findall(r"(?m)^class ([A-Z]\w*)", code)
    assert sorted({name for name in names if names.count(name) > 1}) == []
