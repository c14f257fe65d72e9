"""Whatever ends a Python command, its status is true and its message is short."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RESULTS = Path(__file__).resolve().parents[1] / "samples/version-1/results.json"
COMMAND = """import os, sys, types, harness.__main__
def main(arguments):
    {body}
sys.modules["harness.test.command"] = types.SimpleNamespace(main=main)
sys.exit(harness.__main__.main(["test"]))
"""
SWALLOWS_A_STOP = """try: os.kill(os.getpid(), 15); os.read(os.pipe()[0], 1)
    except KeyboardInterrupt: return 0"""


@pytest.mark.parametrize("body, status, message", [
    ("return 1", 1, ""),
    ("raise ValueError('two\\nlines')", 2, "ValueError: two lines"),
    ("return main(arguments)", 2, "internal error at harness/__main__.py:"),
    ("return bytes(1 << 60)", 2, "out of memory"),
    ("import no_such_module", 2, "no_such_module"),
    ("sys.exit('from a library')", 2, "from a library"),
    ("open('/no/such/file')", 2, "/no/such/file: No such file"),
    (SWALLOWS_A_STOP, 128 + signal.SIGTERM, ""),
])
def test_one_handler_gives_the_status(root, body, status, message):
    command = [sys.executable, "-B", "-c", COMMAND.format(body=body)]
    done = subprocess.run(command, cwd=root / "scripts", capture_output=True, text=True)
    assert done.returncode == status and message in done.stderr
    assert len(done.stderr.splitlines()) == bool(message)


@pytest.mark.parametrize("rest, status, message", [
    (">&-", 2, "standard output: Bad file descriptor"),
    (">/dev/full", 2, "standard output: No space left"),
    ("--csv - >/dev/full", 2, "standard output: No space left"),
    ("<&- 2>&-", 0, ""),
    ("missing 2>&-", 2, ""),
    ("missing 2>/dev/full", 2, ""),
    ("- <&-", 2, "the file is empty"),
])
def test_closed_and_full_streams(build, rest, status, message):
    command = ["sh", "-c", f'"$0" report "$1" {rest}', build / "flipdrop", RESULTS]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status and message in done.stderr


def test_a_reader_that_has_gone_ends_it_quietly(build):
    reader, writer = os.pipe()
    os.close(reader)
    command = [build / "flipdrop", "report", RESULTS]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
