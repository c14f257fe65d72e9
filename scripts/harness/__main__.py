"""Runs `flipdrop NAME ...` as the `main` of the module flipdrop.NAME.command, and turns
whatever ends it into an exit status and a message."""

import contextlib
import importlib
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import processes
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, CodeAtFault, Trouble
from harness.program import raise_on_stop_signals, received_stops, uninterrupted


class _StandardOutput(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            error.filename = "standard output"
            raise


def main(arguments: list[str]) -> int:
    def start(rest: list[str]) -> int:
        return int(importlib.import_module(f"harness.{arguments[0]}.command").main(rest))

    return run(start, arguments[1:])


def run(command: Callable[[list[str]], int], arguments: list[str]) -> int:
    try:
        status = _run(command, arguments)
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        status = 128 + (received_stops or [signal.SIGINT])[0]
    except Exception as error:
        status = EXIT_FINDING if isinstance(error, CodeAtFault) else EXIT_TROUBLE
        with contextlib.suppress(OSError):
            print(f"flipdrop: {_explain(error)}", file=sys.stderr)
    _drop_unwritable_output()
    if status == 128 + signal.SIGPIPE:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    return 128 + received_stops[0] if received_stops and status == EXIT_WELL else status


def _run(command: Callable[[list[str]], int], arguments: list[str]) -> int:
    _open_streams()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    raise_on_stop_signals()
    if signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
        signal.signal(signal.SIGTSTP, processes.suspend_with_descendants)
    processes.adopt_orphans()  # those of a child whose keeper was killed
    inherited = processes.descendants(os.getpid())  # from a shell that ended with `exec`
    try:
        status = command(arguments)
    except SystemExit as leaving:  # from argparse
        if not isinstance(leaving.code, int):
            raise Trouble(leaving.code) from None
        status = leaving.code
    finally:
        if not inherited:
            with uninterrupted():
                processes.end_descendants()
    sys.stdout.flush()
    return status


def _explain(error: Exception) -> str:
    if isinstance(error, (CodeAtFault, Trouble)):
        return str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}"
    if isinstance(error, MemoryError):
        return "out of memory"
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if frame.filename.startswith(os.path.dirname(__file__))]
    place = "/".join(Path(ours[-1].filename).parts[-2:])
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"internal error at {place}:{ours[-1].lineno}: {cause}"


def _open_streams() -> None:
    """Closed ones get the null device, or the next file opened would take their place."""
    if sys.stdin is None:
        sys.stdin = open(_null_device(0, os.O_RDONLY))
    if sys.stdout is None:
        _null_device(1, os.O_RDONLY)  # so that results fail, and do not vanish
    if sys.stderr is None:
        sys.stderr = open(_null_device(2, os.O_WRONLY), "w", errors="backslashreplace")
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_StandardOutput(1, "w", closefd=False)),
        encoding=sys.stderr.encoding,
        errors="backslashreplace",  # names from users' files need not be valid in that encoding
        line_buffering=os.isatty(1) or bool(os.environ.get("PYTHONUNBUFFERED")),
    )


def _drop_unwritable_output() -> None:
    """Python would try to write it again at exit, and then change the status to 120."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            _null_device(stream.fileno(), os.O_WRONLY)


def _null_device(descriptor: int, mode: int) -> int:
    os.dup2(os.open(os.devnull, mode), descriptor)
    os.set_inheritable(descriptor, True)
    return descriptor


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
