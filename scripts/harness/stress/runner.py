"""Runs a program on one input after another, each from a fresh state.

Standard input, output and error are files, which are rewound between inputs. A
driver (see drivers/) learns the rest from its environment:

    FLIPDROP_ANSWER    The file for what solution(board) returns. Unset for a whole program.
    FLIPDROP_REQUESTS  A descriptor. For each byte read from it, run the solution once.
    FLIPDROP_REPLIES   A descriptor. After each run, write a line with its exit status,
                       or minus its signal.

Without the last two a driver runs the solution once, and exits as it does.
"""

import ctypes
import fcntl
import os
import select
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.children import Child
from harness.stress import limits
from harness.stress.verdicts import Flaw

_KEPT_BYTES = 1 << 16
_LONGEST_HISTORY = 20_000


@dataclass(frozen=True)
class Runnable:
    command: Sequence[str | Path]
    server: Sequence[str | Path] = ()  # the command that serves requests; a tool has none
    is_function: bool = False
    environment: Mapping[str, str] = field(default_factory=dict)
    start_seconds: float = 0  # allowed on top of the time limit, for the runtime to start
    shares_process: bool = False  # between the cases that it serves
    hash_seeds: Sequence[int] = ()  # for Python, whose sets have another order under each


class Execution(NamedTuple):
    status: int
    broken_limit: Flaw | None
    output: str  # for a function, what it returned
    errors: str
    was_busy: bool  # computing, when it broke a limit


class _Stream:
    """A file in memory, whose position is shared with the solution."""

    def __init__(self, name: str) -> None:
        # Some builds of Python, such as conda's, have no os.memfd_create.
        self.descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(name.encode(), 0)
        if self.descriptor < 0:
            raise OSError(ctypes.get_errno(), "cannot make a file in memory")
        self.path = f"/proc/{os.getpid()}/fd/{self.descriptor}"

    def size(self) -> int:
        return os.fstat(self.descriptor).st_size

    def reset(self, content: bytes = b"") -> None:
        if content:
            os.pwrite(self.descriptor, content, 0)
        os.ftruncate(self.descriptor, len(content))
        os.lseek(self.descriptor, 0, os.SEEK_SET)

    def text(self) -> str:
        """All of a short file, and both ends of a long one."""
        size = self.size()
        data = os.pread(self.descriptor, min(size, 2 * _KEPT_BYTES), 0)
        if size > len(data):
            tail = os.pread(self.descriptor, _KEPT_BYTES, size - _KEPT_BYTES)
            data = data[:_KEPT_BYTES] + b"\n...\n" + tail
        return data.decode(errors="replace")


class Runner:
    """At most one program is alive at a time."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._input = _Stream("input")
        self._output = _Stream("output")
        self._errors = _Stream("errors")
        self._answer = _Stream("answer")
        for stream in self._output, self._errors:  # forks write at the same time
            fcntl.fcntl(stream.descriptor, fcntl.F_SETFL, os.O_APPEND)
        self._folder = self.new_folder()
        self._temporary = self.new_folder()
        self._child: Child | None = None
        self._served: Runnable | None = None
        self._pipes: list[int] = []
        self._status = 0
        self._inspected_at = 0.0
        self.history: list[str] = []  # the inputs that the latest driver was given
        self.hash_seed = 0

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def run_anew(self, program: Runnable, text: str, seconds: float) -> Execution:
        """Runs it in a new process."""
        self.close()
        self._prepare(text)
        child = self._start(program, program.command, {})
        seconds += program.start_seconds
        broken = limits.watch(child, self._exits_within, self._printed, seconds)
        outcome = self._outcome(program, child, broken)
        self.close()
        return outcome

    def run_served(self, program: Runnable, text: str, seconds: float) -> Execution:
        """Runs it in its driver, which stays loaded for the next input."""
        if self._served is not program or self._exits_within(0):
            self.close()
        self._prepare(text)
        if self._child is None:
            seconds += program.start_seconds
            self.history = []
        self.history.append(text)
        child = self._child or self._start_server(program)
        os.write(self._requests, b"\n")
        broken = limits.watch(child, self._replies_within, self._printed, seconds)
        outcome = self._outcome(program, child, broken)
        if broken or len(self.history) == _LONGEST_HISTORY or self._is_cluttered(child):
            self.close()
        return outcome

    def close(self) -> None:
        """Ends the program that is alive. The next run starts another."""
        if self._child:
            self._child.close()
        while self._pipes:
            os.close(self._pipes.pop())
        self._child = self._served = None

    def _is_cluttered(self, driver: Child) -> bool:
        """By earlier cases. Looks only now and then, as a look takes longer than most cases."""
        if time.monotonic() - self._inspected_at < limits.POLL_SECONDS:
            return False
        self._inspected_at = time.monotonic()
        usage = driver.usage()
        return usage.processes > 1 or usage.memory > limits.MEMORY // 2

    def _prepare(self, text: str) -> None:
        self._input.reset(text.encode())
        for stream in self._output, self._errors, self._answer:
            if stream.size():
                stream.reset()
        if not self._folder.is_dir() or os.listdir(self._folder):
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = self.new_folder()

    def _start(
        self, program: Runnable, command: Sequence[str | Path], pipes: Mapping[str, int]
    ) -> Child:
        environment = {**program.environment, "PWD": str(self._folder)}
        environment["TMPDIR"] = str(self._temporary)
        environment |= {name: str(descriptor) for name, descriptor in pipes.items()}
        if program.hash_seeds:
            environment["PYTHONHASHSEED"] = str(self.hash_seed)
        if program.is_function:
            environment["FLIPDROP_ANSWER"] = self._answer.path
        with limits.inherited():
            self._child = Child(
                command, env=environment, cwd=self._folder, stdin=self._input.descriptor,
                stdout=self._output.descriptor, stderr=self._errors.descriptor,
                pass_fds=list(pipes.values()),
            )
        return self._child

    def _start_server(self, program: Runnable) -> Child:
        # The driver's ends stay open here too, so that a request to a dead driver cannot fail.
        self._pipes = [*os.pipe(), *os.pipe()]
        requests, self._requests, self._replies, replies = self._pipes
        self._served = program
        pipes = {"FLIPDROP_REQUESTS": requests, "FLIPDROP_REPLIES": replies}
        return self._start(program, program.server, pipes)

    def _exits_within(self, seconds: float) -> bool:
        assert self._child
        if (status := self._child.poll(seconds)) is not None:
            self._status = status
        return status is not None

    def _replies_within(self, seconds: float) -> bool:
        if not select.select([self._replies], [], [], seconds)[0]:
            return self._exits_within(0)
        self._status = int(os.read(self._replies, 64))
        return True

    def _printed(self) -> int:
        return self._output.size() + self._errors.size()

    def _outcome(self, program: Runnable, child: Child, broken: Flaw | None) -> Execution:
        output = self._answer if program.is_function else self._output
        was_busy = broken is not None and child.usage().is_busy
        return Execution(self._status, broken, output.text(), self._errors.text(), was_busy)
