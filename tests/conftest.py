"""Fixtures that run the built command as a user would."""

import os
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("FLIPDROP_BUILD", "build")
SEED = int(os.environ.get("FLIPDROP_TEST_SEED", 1))
SLOW = (ROOT / "tests/slow.txt").read_text().splitlines()

# Started first, so that no processor is left idle while another finishes a long file.
LONGEST_FILES = ("test_campaigns", "test_candidate", "test_other_builds", "test_fuzzing",
                 "test_install", "test_stress_verdicts", "test_gate", "test_prove_candidate")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip the tests that slow.txt lists")


def pytest_collection_modifyitems(config, items):
    started = set()
    for item in items:
        test, has_parameters, _ = item.nodeid.partition("[")
        is_slow = test in SLOW and (test in started or not has_parameters)
        if config.getoption("quick") and (is_slow or test.partition("::")[0] in SLOW):
            item.add_marker(pytest.mark.skip(reason="slow; `make test-all` runs it"))
        started.add(test)
    items.sort(key=lambda item: Path(item.location[0]).stem not in LONGEST_FILES)


def pytest_terminal_summary(terminalreporter):
    """Names each skipped test. pytest's own summary gives only counts and line numbers."""
    for report in terminalreporter.stats.get("skipped", []):
        _path, _line, reason = report.longrepr
        terminalreporter.write_line(f"SKIPPED {report.nodeid}: {reason.removeprefix('Skipped: ')}")


@pytest.fixture
def chance():
    """The generator of a randomized test. pytest shows the printed seed if the test fails."""
    print(f"To repeat this test, set FLIPDROP_TEST_SEED={SEED}")
    return random.Random(SEED)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session", autouse=True)
def private_cache():
    """Keeps run-time builds out of the user's cache, yet reuses them between runs."""
    os.environ["XDG_CACHE_HOME"] = str(BUILD / "test-cache")


@pytest.fixture(scope="session")
def flipdrop():
    """Runs the command and asserts its exit status. Bytes in give bytes out."""

    def run(*arguments, stdin="", status=0, timeout=600, **options):
        options.setdefault("text", isinstance(stdin, str))
        command = [BUILD / "flipdrop", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=timeout, **options)
        assert done.returncode == status, (done.stdout[-2000:], done.stderr[-2000:])
        return done

    return run


@pytest.fixture(scope="session")
def backends(flipdrop):
    return flipdrop("backends").stdout.split()
