"""The driver's end of the worker protocol, which docs/benchmarking.md describes."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flipdrop.program import Trouble
from flipdrop.records.benchmarks import Build, parse_build
from flipdrop.records.fields import BadFile, Field, parse_json, visible

FORMAT = "flipdrop-worker"
PROTOCOL = 1
PATIENCE_SECONDS = 60.0
_LONGEST_REPLY = 1 << 22


class Program(NamedTuple):
    """One side of a comparison. `command` takes the options of `flipdrop bench`."""

    label: str
    command: Sequence[str]
    environment: Mapping[str, str] = {}  # added to our own


class Offer(NamedTuple):
    workload: str
    workload_version: int
    unit: str


class Greeting(NamedTuple):
    build: Build
    offers: dict[str, Offer]  # by the benchmark's name
    skipped: dict[str, str]  # the reason, likewise


class Run(NamedTuple):
    time: float  # nanoseconds in all
    items: int
    output_digest: str


class Worker:
    """A running worker, stopped on leaving its `with` block."""

    def __init__(self, program: Program, options: Sequence[str]) -> None:
        self._label = program.label
        self._activity = "starting"
        self._messages = tempfile.TemporaryFile()
        self._process = subprocess.Popen(
            [*program.command, "--worker", str(PROTOCOL), *options],
            env={**os.environ, **program.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            bufsize=0,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._requests, self._replies, self._messages):
            stream.close()

    def greeting(self) -> Greeting:
        """Must be read first."""
        reply = self._reply()
        reply.require_format(FORMAT, "format_version", PROTOCOL)
        offers = {
            row["name"].text(): Offer(
                row["workload"].text(), row["workload_version"].count(), row["unit"].text()
            )
            for row in reply["benchmarks"].items()
        }
        skipped = {row["name"].text(): row["reason"].text() for row in reply["skipped"].items()}
        return Greeting(parse_build(reply["context"]), offers, skipped)

    def prepare(self, name: str) -> str:
        """Returns the digest of the benchmark's input."""
        self._activity = f"running {name}"
        return self._ask(f"prepare {name}")["input_digest"].text()

    def run(self, repeats: int) -> Run:
        reply = self._ask(f"run {repeats}")
        # A broken perft may count no leaves, and must still get as far as its digest.
        items = max(1, reply["items"].count())
        return Run(reply["time"].positive(), items, reply["output_digest"].text())

    def _ask(self, request: str) -> Field:
        try:
            self._requests.write(f"{request}\n".encode(errors="replace"))
        except BrokenPipeError:
            raise self._ended() from None
        return self._reply()

    def _reply(self) -> Field:
        deadline = time.monotonic() + PATIENCE_SECONDS
        line = b""
        while b"\n" not in line and len(line) < _LONGEST_REPLY:
            if not select.select([self._replies], [], [], max(0, deadline - time.monotonic()))[0]:
                raise self._trouble(f"gave no answer for {PATIENCE_SECONDS:g} s")
            more = os.read(self._replies.fileno(), 1 << 16)
            if not more:
                raise self._ended()
            line += more
        try:
            return parse_json(Path(self._label), line)
        except BadFile:
            raise self._trouble("did not answer as a flipdrop program does") from None

    def _ended(self) -> Trouble:
        try:
            status = self._process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return self._trouble("stopped answering")
        if status < 0:
            return self._trouble(f"crashed ({signal.strsignal(-status)})")
        return self._trouble(f"exited with status {status}")

    def _trouble(self, event: str) -> Trouble:
        self._messages.seek(max(0, self._messages.seek(0, os.SEEK_END) - 2000))
        said = self._messages.read().decode(errors="replace").splitlines()
        lines = [f"{self._label} {event} while {self._activity}", *(f"  {line}" for line in said)]
        return Trouble("\n".join(map(visible, lines)))
