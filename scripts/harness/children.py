"""The one way to start, watch and reap a child process.

Each child runs under a keeper, engine/keeper/main.c, in a session of its own. When the child
ends, or we do, even by SIGKILL, the keeper kills whatever the child has left behind. So a
terminal's Ctrl-C reaches only us, and nothing outlives us.

A status is an exit status, or minus the number of the fatal signal.
"""

import contextlib
import errno
import fcntl
import math
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from harness import processes
from harness.program import HELPERS, STOP_SIGNALS, Stopped, Trouble, received_stops, uninterrupted

Command = Sequence[str | Path]
Stream = int | IO[Any] | None  # as for subprocess: None is our own

PIPE, DEVNULL, STDOUT = subprocess.PIPE, subprocess.DEVNULL, subprocess.STDOUT
ANY_STATUS = range(-signal.NSIG, 256)
TICK_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 60.0
_END_NOW = signal.SIGRTMIN  # to a keeper, which passes other signals on
_SHOWN_LINES = 20


class Failed(Trouble):
    """A child ended with a status that the caller does not accept."""


class Hung(Trouble):
    """A child used up its time limit."""


class Paused(Trouble):
    """A child stayed paused while we ran."""


class Done(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def output(self) -> str:
        return self.stdout.decode(errors="replace")

    @property
    def errors(self) -> str:
        return self.stderr.decode(errors="replace")


def was_killed(status: int) -> bool:
    """Whether the end came from outside (a user, a scheduler, the kernel's out-of-memory killer
    or a ulimit), and so says nothing about the child's code."""
    return -status in (*STOP_SIGNALS, signal.SIGKILL, signal.SIGXCPU, signal.SIGXFSZ)


def describe(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"{'was killed' if was_killed(status) else 'crashed'} ({signal.strsignal(-status)})"


class Child:
    """Starts at once. Leaving its `with` block ends it, and all that it started.

    `env` is added to our environment, where None removes a variable.
    """

    def __init__(
        self,
        command: Command,
        *,
        env: Mapping[str, str | None] = {},
        cwd: Path | None = None,
        stdin: Stream = DEVNULL,
        stdout: Stream = None,
        stderr: Stream = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        self.name = Path(command[0]).name
        self._status: int | None = None
        merged = dict([*os.environ.items(), *env.items()])
        variables = {name: value for name, value in merged.items() if value is not None}
        _require_program(str(command[0]), variables.get("PATH"), cwd)
        self._ending, writer = os.pipe()
        # The keeper closes its copies of all the descriptors below this one.
        report = fcntl.fcntl(writer, fcntl.F_DUPFD_CLOEXEC, max([2, *pass_fds]) + 1)
        os.close(writer)
        try:
            with uninterrupted():  # or a keeper could start that nobody knows of
                self._keeper = subprocess.Popen(
                    [HELPERS / "flipdrop-keeper", str(os.getpid()), str(report), *command],
                    bufsize=0, cwd=cwd, stdin=stdin, stdout=stdout, stderr=stderr, env=variables,
                    pass_fds=[*pass_fds, report], start_new_session=True,
                )
        except BaseException:
            os.close(self._ending)
            raise
        finally:
            os.close(report)
        self.stdin, self.stdout = self._keeper.stdin, self._keeper.stdout  # unbuffered, if PIPE

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def poll(self, seconds: float = 0) -> int | None:
        """The status, if it ends within `seconds` by the wall clock."""
        if self._status is None and _readable(self._ending, seconds):
            with uninterrupted():
                # A keeper that reports nothing was killed, and the child with it.
                self._status = int(os.read(self._ending, 16) or -signal.SIGKILL)
                os.close(self._ending)
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._keeper.pid, signal.SIGKILL)
                self._keeper.wait()
        return self._status

    def wait(self, limit: float = math.inf) -> int:
        """The status. Raises Hung after `limit` seconds on a Clock."""
        clock = Clock(self)
        while (status := self.poll(TICK_SECONDS)) is None:
            clock.enforce(limit)
        return status

    def read(self, limit: float = math.inf) -> bytes:
        """What comes next from its piped standard output: nothing at the end. Raises Hung."""
        assert self.stdout
        clock = Clock(self)
        while not _readable(self.stdout.fileno(), TICK_SECONDS):
            if self.poll() is None:
                clock.enforce(limit)
        return os.read(self.stdout.fileno(), 1 << 16)

    def usage(self) -> processes.Usage:
        """Of the child and its descendants, while it runs."""
        return processes.measure_descendants(self._keeper.pid)

    def send_signal(self, number: int) -> None:
        """Any signal that can be caught."""
        if self._status is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._keeper.pid, number)

    def close(self) -> None:
        with uninterrupted():
            self.send_signal(_END_NOW)
            while self._status is None:
                self.send_signal(signal.SIGCONT)  # a paused keeper could not clean up
                self.poll(TICK_SECONDS)
            for pipe in self.stdin, self.stdout, self._keeper.stderr:
                if pipe:
                    pipe.close()


class Clock:
    """Counts the time that a child spends, which a loaded or paused machine does not add to:
    processor time while it is busy, and wall time while it sleeps. Read it every tick."""

    def __init__(self, child: Child, longest_pause: float | None = None) -> None:
        self.paused_seconds = 0.0  # all the wall time for which it, or the machine, was paused
        self._child = child
        self._longest_pause = longest_pause or LONGEST_PAUSE_SECONDS
        self._read_at = time.monotonic()
        self._used: float | None = None
        self._spent = self._this_pause = 0.0

    def seconds(self) -> float:
        usage, now = self._child.usage(), time.monotonic()
        passed, self._read_at = now - self._read_at, now
        used = 0 if self._used is None else max(0, usage.seconds - self._used)
        self._used = usage.seconds
        watched = min(passed, 2 * TICK_SECONDS)  # after a longer gap, we were paused ourselves
        sleeps = not (usage.is_busy or usage.is_paused)
        self._spent += max(min(used, passed), watched if sleeps else 0)
        is_stuck = usage.is_paused and not (usage.is_busy or used)
        self.paused_seconds += passed if is_stuck else max(0, passed - max(watched, used))
        self._this_pause = self._this_pause + watched if is_stuck else 0
        if self._this_pause > self._longest_pause:
            raise Paused(f"{self._child.name} was paused by a signal, and never continued")
        return self._spent

    def enforce(self, limit: float) -> None:
        if received_stops and threading.current_thread() is not threading.main_thread():
            raise Stopped(received_stops[0])  # Python interrupts only the main thread
        if self.seconds() > limit:
            raise Hung(f"{self._child.name} was not done after {limit:g} s")


def run(
    command: Command,
    *,
    accept: Container[int] = (0,),
    limit: float = math.inf,
    input: bytes | IO[bytes] = b"",
    env: Mapping[str, str | None] = {},
    cwd: Path | None = None,
    stdout: Stream = PIPE,
    stderr: Stream = PIPE,
) -> Done:
    """Runs a child to its end, and keeps the output that is not sent elsewhere.

    Raises Hung after `limit` seconds on a Clock, and Failed if the status is not in `accept`.
    A child that was killed always raises Failed.
    """
    new_file = tempfile.TemporaryFile
    with new_file() as given, new_file() as output, new_file() as errors:
        given.write(input if isinstance(input, bytes) else b"")
        given.seek(0)
        with Child(
            command, env=env, cwd=cwd, stdin=given if isinstance(input, bytes) else input,
            stdout=output if stdout == PIPE else stdout,
            stderr=errors if stderr == PIPE else stderr,
        ) as child:
            status = child.wait(limit)
        output.seek(0)
        errors.seek(0)
        done = Done(status, output.read(), errors.read())
    if status not in accept or was_killed(status):
        said = done.errors.splitlines()[-_SHOWN_LINES:]
        raise Failed("\n  ".join([f"{child.name} {describe(status)}", *said]))
    return done


def run_in_front(command: Command, *, env: Mapping[str, str] = {}, stdout: Stream = None) -> int:
    """Runs a child as a shell would: it gets our streams and our stop signal, and time to save
    its work. A fatal signal gives a status of 128 and its number."""
    with Child(command, env=env, stdin=None, stdout=stdout) as child:
        try:
            status = child.wait()
        except Stopped as stop:
            child.send_signal(stop.args[0])
            child.wait()
            status = -stop.args[0]
    return status if status >= 0 else 128 - status


def become(command: Command, env: Mapping[str, str] = {}) -> NoReturn:
    """Replaces this process."""
    sys.stdout.flush()
    processes.adopt_orphans(False)
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores them
        signal.signal(number, signal.SIG_DFL)
    os.execve(command[0], tuple(command), {**os.environ, **env})


@contextlib.contextmanager
def scratch_folder(prefix: str) -> Iterator[Path]:
    """A temporary folder. If we die by SIGKILL, a shell that waits for our end removes it."""
    with tempfile.TemporaryDirectory(prefix=prefix) as folder:
        # The pause is for the keepers to end those who write there.
        command = ["/bin/sh", "-c", 'read -r _; sleep 0.5; rm -rf -- "$0"', folder]
        with subprocess.Popen(
            command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        ) as sweeper:
            try:
                yield Path(folder).resolve()
            finally:
                sweeper.kill()


def _readable(descriptor: int, seconds: float) -> bool:
    waiting = select.poll()  # select fails on descriptors from 1024 up
    waiting.register(descriptor, select.POLLIN)
    return bool(waiting.poll(1000 * seconds))


def _require_program(name: str, search_path: str | None, folder: Path | None) -> None:
    """The keeper could only give a status, which might pass for the program's own."""
    path = os.path.join(folder or "", name) if "/" in name else name
    if not shutil.which(path, path=search_path):
        cause = errno.EACCES if "/" in name and os.path.exists(path) else errno.ENOENT
        raise OSError(cause, os.strerror(cause), name)
