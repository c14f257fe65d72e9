"""Keeps track of every process that a solution starts, and ends them by id.

The run happens in a supervisor, a child that adopts orphans. So its descendants are
exactly the solution's processes, even those that start a new session, and it is
still there to clean up when the command itself is killed.
"""

import contextlib
import ctypes
import os
import signal
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from flipdrop.program import Trouble

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_KILL_SECONDS = 20
_KERNEL_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")

# Fields of /proc/PID/stat, counted from the one after the name.
_STATE, _PARENT, _TIMES, _RESIDENT_PAGES = 0, 1, slice(11, 15), 21


class Usage(NamedTuple):
    processes: int
    seconds: float
    memory: int
    is_asleep: bool


def supervise(job: Callable[[Path], int]) -> int:
    """Runs `job` in the supervisor, with a scratch folder. Returns in both processes."""
    command = os.getpid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    if supervisor := os.fork():
        return _wait_for(supervisor)
    _become_supervisor(command)
    with tempfile.TemporaryDirectory(prefix="flipdrop-stress-") as scratch:
        try:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            return job(Path(scratch).resolve())
        finally:
            signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
            end_descendants()


def descendants() -> list[int]:
    found = _children(os.getpid())
    for process in found:
        found += _children(process)
    return found


def measure_descendants() -> Usage:
    processes = descendants()
    ticks = pages = 0
    states = set()
    for process in processes:
        if fields := _stat(f"/proc/{process}"):
            ticks += sum(map(int, fields[_TIMES]))
            pages += int(fields[_RESIDENT_PAGES])
        states |= {fields[_STATE] for fields in map(_stat, _threads(process)) if fields}
    return Usage(
        processes=len(processes),
        seconds=ticks / os.sysconf("SC_CLK_TCK"),
        memory=pages * os.sysconf("SC_PAGE_SIZE"),
        is_asleep=not states & {b"R", b"D"},
    )


def end_descendants() -> None:
    deadline = time.monotonic() + _KILL_SECONDS
    while processes := descendants():
        if time.monotonic() > deadline:
            raise Trouble(f"the solution's process {processes[0]} cannot be stopped")
        for process in processes:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                # A whole group at once, so that none of it forks in between.
                if (group := os.getpgid(process)) != os.getpgrp():
                    os.killpg(group, signal.SIGKILL)
                os.kill(process, signal.SIGKILL)
        time.sleep(0.001)
        for process in processes:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(process, os.WNOHANG)


def _wait_for(supervisor: int) -> int:
    received = []

    def pass_on(number: int, _frame: object) -> None:
        received.append(number)
        os.kill(supervisor, signal.SIGTERM)

    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    # Not reaped until signals are blocked again, so its id stays its own.
    os.waitid(os.P_PID, supervisor, os.WEXITED | os.WNOWAIT)
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    status = os.waitstatus_to_exitcode(os.waitpid(supervisor, 0)[1])
    if received:
        return 128 + received[0]
    return status if status >= 0 else 128 - status


def _become_supervisor(command: int) -> None:
    def stop(_number: int, _frame: object) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        raise KeyboardInterrupt

    os.setsid()
    signal.signal(signal.SIGTERM, stop)
    libc = ctypes.CDLL(None, use_errno=True)
    for option, value in (_PR_SET_CHILD_SUBREAPER, 1), (_PR_SET_PDEATHSIG, signal.SIGTERM):
        if libc.prctl(option, ctypes.c_ulong(value), 0, 0, 0) != 0:
            raise Trouble(f"cannot supervise processes: {os.strerror(ctypes.get_errno())}")
    if os.getppid() != command:
        raise KeyboardInterrupt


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
