"""Finds, measures and ends the descendants of a process. Commands use children.py instead."""

import contextlib
import ctypes
import os
import signal
import time
from typing import NamedTuple

_PR_SET_CHILD_SUBREAPER = 36
_KILL_SECONDS = 20  # a process that waits on a dead disk cannot be killed
_KERNEL_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")
_LIBC = ctypes.CDLL(None, use_errno=True)

# Fields of /proc/PID/stat, counted from the one after the name.
_STATE, _PARENT, _RESIDENT_PAGES = 0, 1, 21
_OWN_TICKS, _REAPED_TICKS = slice(11, 13), slice(13, 15)


class Usage(NamedTuple):
    processes: int
    seconds: float  # of processor time, with that of the processes that have ended
    memory: int  # resident bytes
    is_busy: bool  # some thread is running, or waits for a processor or a disk
    is_paused: bool  # some process was stopped by a signal or a debugger


def adopt_orphans(adopts: bool = True) -> None:
    """Keeps a process among our descendants when its parent dies."""
    if _LIBC.prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(adopts), 0, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "cannot keep track of processes: prctl failed")


def descendants(root: int) -> list[int]:
    found = _children(root)
    for process in found:
        found += _children(process)
    return found


def measure_descendants(root: int) -> Usage:
    processes = descendants(root)
    of_root = _stat(f"/proc/{root}")
    ticks, pages = sum(map(int, of_root[_REAPED_TICKS])), 0
    states = set(of_root[:1])
    for process in processes:
        if fields := _stat(f"/proc/{process}"):
            ticks += sum(map(int, fields[_OWN_TICKS] + fields[_REAPED_TICKS]))
            pages += int(fields[_RESIDENT_PAGES])
        states |= {fields[_STATE] for fields in map(_stat, _threads(process)) if fields}
    return Usage(
        processes=len(processes),
        seconds=ticks / os.sysconf("SC_CLK_TCK"),
        memory=pages * os.sysconf("SC_PAGE_SIZE"),
        is_busy=bool(states & {b"R", b"D"}),
        is_paused=bool(states & {b"T", b"t"}),
    )


def end_descendants() -> None:
    """Kills and reaps those of this process."""
    deadline = time.monotonic() + _KILL_SECONDS
    while (processes := descendants(os.getpid())) and time.monotonic() < deadline:
        for process in processes:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                # A whole group at once, so that none of it forks in between.
                if (group := os.getpgid(process)) in processes:
                    os.killpg(group, signal.SIGKILL)
                os.kill(process, signal.SIGKILL)
        time.sleep(0.001)
        for process in processes:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(process, os.WNOHANG)


def suspend_with_descendants(number: int, _frame: object) -> None:
    """A handler for Ctrl-Z, which does not reach those in other sessions."""
    family = descendants(os.getpid())
    running = [one for one in family if _stat(f"/proc/{one}")[:1] != [b"T"]]
    _send(running, signal.SIGSTOP)
    try:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    finally:
        signal.signal(number, suspend_with_descendants)
        _send(running, signal.SIGCONT)


def _send(processes: list[int], number: int) -> None:
    for process in processes:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(process, number)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""  # the process has just ended


def _stat(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _threads(process: int) -> list[str]:
    try:
        return [f"/proc/{process}/task/{name}" for name in os.listdir(f"/proc/{process}/task")]
    except OSError:
        return []


def _children(process: int) -> list[int]:
    if _KERNEL_LISTS_CHILDREN:
        lists = (_read(f"{thread}/children") for thread in _threads(process))
        return [int(child) for children in lists for child in children.split()]
    stats = ((name, _stat(f"/proc/{name}")) for name in os.listdir("/proc") if name.isdigit())
    return [int(name) for name, fields in stats if fields and int(fields[_PARENT]) == process]
