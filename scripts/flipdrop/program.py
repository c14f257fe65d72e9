"""What every command does alike: exit statuses, stop signals, arguments, paths and safe writes."""

import argparse
import contextlib
import fcntl
import math
import os
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

EXIT_WELL = 0
EXIT_FINDING = 1
EXIT_TROUBLE = 2

# This file runs as PREFIX/share/flipdrop/python/flipdrop/program.py.
SHARE = Path(__file__).resolve().parent.parent.parent
PREFIX = SHARE.parent.parent
FLIPDROP = PREFIX / "bin" / "flipdrop"
HELPERS = PREFIX / "libexec" / "flipdrop"

STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
LONGEST_SECONDS = 1e9  # 31 years, which still fits the timers of C libraries and fuzzers

received_stops: list[int] = []


class Trouble(Exception):
    """The command cannot do its job. The message names the place and the cause."""


class Finding(Exception):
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


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves the old file or the whole new one, whatever happens."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe must not be replaced
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(target)
    except OSError as error:
        raise Trouble(f"{path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
