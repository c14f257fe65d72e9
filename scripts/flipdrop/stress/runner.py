"""Runs a program on one input after another, each from a fresh state.

Standard input, output and error are files, which are rewound between inputs. A
driver (see drivers/) learns the rest from its environment:

    FLIPDROP_ANSWER    The file for what solution(board) returns. Unset for a whole program.
    FLIPDROP_REQUESTS  A descriptor. For each byte read from it, run the solution once.
    FLIPDROP_REPLIES   A descriptor. After each run, write a line with its exit status,
                       or minus its signal.

Without the last two a driver runs the solution once, and exits as it does.
"""

import fcntl
import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from flipdrop.stress import limits
from flipdrop.stress.processes import descendants, end_descendants
from flipdrop.stress.verdicts import Verdict

_KEPT_BYTES = 1 << 16


@dataclass(frozen=True)
class Program:
    command: Sequence[str | Path]
    server: Sequence[str | Path] = ()  # the command that serves requests, if there is one
    is_function: bool = False
    environment: Mapping[str, str] = field(default_factory=dict)
    start_seconds: float = 0  # allowed on top of the time limit, for the runtime to start


class Outcome(NamedTuple):
    status: int
    broken_limit: Verdict | None
    output: str  # for a function, what it returned
    errors: str


class _Stream:
    """A file in memory, whose position is shared with the solution."""

    def __init__(self, name: str) -> None:
        self.descriptor = os.memfd_create(name)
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
    """At most one program is alive at a time, so all descendants are that program's."""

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
        self._process: subprocess.Popen[bytes] | None = None
        self._served: Program | None = None
        self._requests = self._replies = -1
        self._status = 0

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def run_anew(self, program: Program, text: str, seconds: float) -> Outcome:
        """Runs it in a new process."""
        self.stop()
        self._prepare(text)
        self._start(program, program.command, {})
        broken = limits.watch(self._exits_within, self._printed, seconds + program.start_seconds)
        self.stop()
        return self._outcome(program, broken)

    def run_served(self, program: Program, text: str, seconds: float) -> Outcome:
        """Runs it in its driver, which stays loaded for the next input."""
        if self._served is not program or self._exits_within(0):
            self.stop()
        self._prepare(text)
        if self._served is None:
            self._start_server(program)
            seconds += program.start_seconds
        else:
            os.write(self._requests, b"\n")
        broken = limits.watch(self._replies_within, self._printed, seconds)
        if broken or len(descendants()) > 1:
            self.stop()
        return self._outcome(program, broken)

    def stop(self) -> None:
        end_descendants()
        if self._process:
            self._process.wait()
        if self._served:
            os.close(self._requests)
            os.close(self._replies)
        self._process = self._served = None

    def _prepare(self, text: str) -> None:
        self._input.reset(text.encode())
        for stream in self._output, self._errors, self._answer:
            if stream.size():
                stream.reset()
        if not self._folder.is_dir() or os.listdir(self._folder):
            self.stop()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = self.new_folder()

    def _start(
        self, program: Program, command: Sequence[str | Path], pipes: Mapping[str, int]
    ) -> None:
        environment = {**os.environ, **program.environment}
        environment |= {"PWD": str(self._folder), "TMPDIR": str(self._temporary)}
        environment |= {name: str(descriptor) for name, descriptor in pipes.items()}
        if program.is_function:
            environment["FLIPDROP_ANSWER"] = self._answer.path
        self._process = subprocess.Popen(
            command,
            stdin=self._input.descriptor,
            stdout=self._output.descriptor,
            stderr=self._errors.descriptor,
            pass_fds=list(pipes.values()),
            cwd=self._folder,
            env=environment,
            start_new_session=True,
            preexec_fn=limits.restrict_this_process,
        )

    def _start_server(self, program: Program) -> None:
        requests, self._requests = os.pipe()
        self._replies, replies = os.pipe()
        self._served = program
        os.write(self._requests, b"\n")
        pipes = {"FLIPDROP_REQUESTS": requests, "FLIPDROP_REPLIES": replies}
        self._start(program, program.server, pipes)
        os.close(requests)
        os.close(replies)

    def _exits_within(self, seconds: float) -> bool:
        assert self._process
        try:
            self._status = self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def _replies_within(self, seconds: float) -> bool:
        if not select.select([self._replies], [], [], seconds)[0]:
            return self._exits_within(0)
        try:
            self._status = int(os.read(self._replies, 64))
        except ValueError:  # no reply: the solution is taking its driver down with it
            return self._exits_within(seconds)
        return True

    def _printed(self) -> int:
        return self._output.size() + self._errors.size()

    def _outcome(self, program: Program, broken: Verdict | None) -> Outcome:
        output = self._answer if program.is_function else self._output
        return Outcome(self._status, broken, output.text(), self._errors.text())
