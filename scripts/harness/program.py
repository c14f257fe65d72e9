"""What every command does alike: exit statuses, stop signals, arguments, paths and safe writes."""

import argparse
import contextlib
import fcntl
import math
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

EXIT_WELL = 0
EXIT_FINDING = 1
EXIT_TROUBLE = 2

# This file is PREFIX/share/flipdrop/python/harness/program.py. Tests and developers' tools import
# it from the checkout instead, and then use the checkout's build.
_TOP = Path(__file__).resolve().parents[2]
_BUILD = _TOP / os.environ.get("FLIPDROP_BUILD", "build")
PREFIX = _BUILD if (_TOP / "Makefile").exists() else _TOP.parent.parent
SHARE = PREFIX / "share" / "flipdrop"
FLIPDROP = PREFIX / "bin" / "flipdrop"
HELPERS = PREFIX / "libexec" / "flipdrop"

STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
LONGEST_SECONDS = 1e9  # 31 years, which still fits the timers of C libraries and fuzzers

received_stops: list[int] = []

# The files that outputs will replace, unless they prove to be inputs; see engine/program/guard.h.
_DOUBTFUL = [Path(name) for name in os.environ.get("FLIPDROP_DOUBTFUL_OUTPUTS", "").splitlines()]
_protected: set[Path] = set()
_STREAM = re.compile(r"/dev/std(out|err)|/dev/fd/.*|/proc/.*/fd/.*")


def is_declared(name: str) -> bool:
    """Whether an operation or a workload is a pair or a game of the user's."""
    return name.startswith(("pair.", "game."))


class Trouble(Exception):
    """The command cannot do its job. The message names the place and the cause."""


class CodeAtFault(Exception):
    """The code under test is at fault, in a way that ends the command."""


class Stopped(KeyboardInterrupt):
    """One of STOP_SIGNALS came. `finally` and `with` blocks keep the work done so far."""


class Shard(NamedTuple):
    part: int
    parts: int


def raise_on_stop_signals() -> None:
    def stop(number: int, _frame: object) -> None:
        received_stops.append(number)
        raise Stopped(number)

    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds STOP_SIGNALS back until the block ends."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def new_parser(name: str, description: str, examples: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"flipdrop {name}",
        description=description,
        epilog=f"examples:\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def positive_number(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")


def duration(text: str) -> float:
    return min(positive_number(text), LONGEST_SECONDS)


def whole_number(text: str) -> int:
    if text.isascii() and text.isdigit() and int(text) < 2**64:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number below 2^64")


def positive_whole_number(text: str) -> int:
    positive_number(text)
    return whole_number(text)


def shard(text: str) -> Shard:
    part, _, parts = text.partition("/")
    if text.isascii() and part.isdigit() and parts.isdigit() and int(part) < int(parts):
        return Shard(int(part), int(parts))
    raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 0 to N - 1")


def require_tool(name: str, package: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Trouble(f"{name} is not installed; on Debian: sudo apt-get install {package}")
    return path


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


@contextlib.contextmanager
def claimed(lock_file: Path, refusal: str) -> Iterator[None]:
    """Holds a lock, which the kernel frees however we end."""
    with open(lock_file, "wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Trouble(refusal) from None
        except OSError:
            pass  # some cluster file systems have no locks
        yield


def protect(inputs: Iterable[str | Path] | None) -> None:
    """Refuses an output that is one of the files that a build reads. None means that they cannot
    all be known, and then any file with something to lose may be among them."""
    at_risk = [path for path in _DOUBTFUL if path.exists()]
    if inputs is None:
        clashes = [path for path in at_risk if path.stat().st_size]
    else:
        read = list(filter(os.path.exists, inputs)) if at_risk else []
        clashes = [path for path in at_risk if any(map(path.samefile, read))]
    _protected.update(clashes)
    if clashes:
        raise _refusal(clashes[0])


def _refusal(path: Path) -> Trouble:
    return Trouble(
        f"{path}: an output would overwrite a file that the build may read; "
        "choose another name, or delete the file first"
    )


def is_standard_output(path: Path) -> bool:
    return str(path) in ("-", "/dev/stdout")


def write_output(path: Path, content: str | bytes) -> None:
    """To a file that the user has named, where - is standard output."""
    if is_standard_output(path):
        sys.stdout.flush()
        sys.stdout.buffer.write(_encoded(content))
    else:
        write_atomically(path, content)


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves the old file or the whole new one, whatever happens."""
    if _STREAM.fullmatch(str(path)) or (path.exists() and not path.is_file()):
        with open(path, "ab") as stream:  # a device, a pipe or an open log must not be replaced
            stream.write(_encoded(content))
        return
    target = path.resolve()
    if target in _protected:
        raise _refusal(path)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(_encoded(content))
        partial.replace(target)
    except OSError as error:
        raise Trouble(f"{path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
