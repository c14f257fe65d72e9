"""Runs `flipdrop NAME ...` as the `main` of the module flipdrop.NAME.command, and turns
whatever ends it into an exit status and a message."""

import contextlib
import importlib
import os
import signal
import sys
import traceback
from pathlib import Path

from flipdrop import processes
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, Finding, Trouble
from flipdrop.program import raise_on_stop_signals, received_stops, uninterrupted


def main(arguments: list[str]) -> int:
    try:
        status = _run(*arguments)
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        status = 128 + (received_stops or [signal.SIGINT])[0]
    except Exception as error:
        status = EXIT_FINDING if isinstance(error, Finding) else EXIT_TROUBLE
        with contextlib.suppress(OSError):
            print(f"flipdrop: {_explain(error)}", file=sys.stderr)
    _drop_unwritable_output()
    if status == 128 + signal.SIGPIPE:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    return 128 + received_stops[0] if received_stops and status == EXIT_WELL else status


def _run(name: str, *arguments: str) -> int:
    _reopen_closed_streams()
    # Names from users' files need not be valid in the terminal's encoding.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    raise_on_stop_signals()
    processes.adopt_orphans()  # those of a child whose keeper was killed
    inherited = processes.descendants(os.getpid())  # from a shell that ended with `exec`
    try:
        status: int = importlib.import_module(f"flipdrop.{name}.command").main(list(arguments))
    except SystemExit as leaving:  # from argparse
        status = int(leaving.code or 0)
    finally:
        if not inherited:
            with uninterrupted():
                processes.end_descendants()
    try:
        sys.stdout.flush()
    except OSError as error:
        error.filename = "standard output"
        raise
    return status


def _explain(error: Exception) -> str:
    if isinstance(error, (Finding, Trouble)):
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


def _reopen_closed_streams() -> None:
    """Otherwise the next file that we open would take the closed stream's descriptor."""
    if sys.stdin is None:
        sys.stdin = open(_null_device(0, os.O_RDONLY))
    if sys.stdout is None:
        sys.stdout = open(_null_device(1, os.O_RDONLY), "w")  # results must fail, not vanish
    if sys.stderr is None:
        sys.stderr = open(_null_device(2, os.O_WRONLY), "w", errors="backslashreplace")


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
