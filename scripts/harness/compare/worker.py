"""The driver's end of the worker protocol, which docs/reference.md describes."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.compare.selection import Offer, backend_of
from harness.program import Trouble
from harness.records.benchmarks import Provenance
from harness.records.fields import BadFile, Field, parse_json, visible

FORMAT = "flipdrop-worker"
PROTOCOL = 1
_LONGEST_REPLY = 1 << 22
_SHOWN_BYTES = 2000  # of what a worker that fails has printed


class Contender(NamedTuple):
    """One side of a comparison. `command` takes the options of `flipdrop bench`."""

    label: str
    command: Sequence[str]
    environment: Mapping[str, str] = {}  # added to our own
    bystanders: Collection[str] = ()  # backends that it offers, but which are not under test
    variants: Collection[str] = ()
    lay_out: Callable[[int], None] | None = None  # has it start in that layout from now on
    is_all_movable: bool = False  # whether that moves all of the code under test
    failed_to_inline: bool = False


class Greeting(NamedTuple):
    build: Provenance
    offers: dict[str, Offer]  # by the benchmark's name
    skipped: dict[str, str]  # the reason, likewise
    has_expect: bool  # a request that early releases lack


# Digests of answers: one for each name that a pair shows, and one under "" for all else.
Answers = dict[str, str]


class Sample(NamedTuple):
    time: float  # nanoseconds in all
    cost: float  # the same, with feeding it and checking its answers
    items: int
    answers: Answers


class BenchWorker:
    """Leaving its `with` block ends it. `patience` is in seconds on a children.Clock, for each
    reply; past that, children.Hung is raised."""

    def __init__(self, program: Contender, options: Sequence[str], patience: float) -> None:
        self._program, self._patience = program, patience
        self._activity = "starting"
        self._messages = tempfile.TemporaryFile()
        self._child = children.Child(
            [*program.command, "--worker", str(PROTOCOL), *options], env=program.environment,
            stdin=children.PIPE, stdout=children.PIPE, stderr=self._messages,
        )
        assert self._child.stdin
        self._requests = self._child.stdin

    def __enter__(self) -> "BenchWorker":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._child, self._messages:
            if error is None:
                self._activity = "ending"
                self._requests.close()
                if (status := self._status()) != 0:
                    raise Trouble(self._account(children.describe(status)))

    def greeting(self) -> Greeting:
        """Must be read first."""
        reply = self._reply()
        reply.require_format(FORMAT, "format_version", PROTOCOL)
        offers = {
            name: Offer(row["workload"].text(), row["workload_version"].count(), row["unit"].text())
            for name, row in self._under_test(reply["benchmarks"])
        }
        skipped = {name: row["reason"].text() for name, row in self._under_test(reply["skipped"])}
        has_expect = bool(reply["has_expect"].optional(Field.flag))
        return Greeting(reply["context"].read(Provenance), offers, skipped, has_expect)

    def prepare(self, name: str) -> str:
        """Returns the digest of the benchmark's input."""
        self._activity = f"running {name}"
        return self._ask(f"prepare {name}")["input_digest"].text()

    def run(self, repeats: int) -> Sample:
        reply = self._ask(f"run {repeats}")
        # A broken perft may count no leaves, and must still get as far as its digest.
        items = max(1, reply["items"].count())
        time, overhead = reply["time"].positive(), reply["overhead"].optional(Field.number) or 0
        return Sample(time, time + overhead, items, _answers(reply))

    def expect(self) -> Answers:
        """What its reference answers to the input of the last run."""
        return _answers(self._ask("expect"))

    def _under_test(self, rows: Field) -> list[tuple[str, Field]]:
        named = ((row["name"].text(), row) for row in rows.items())
        return [each for each in named if backend_of(each[0]) not in self._program.bystanders]

    def _ask(self, request: str) -> Field:
        try:
            self._requests.write(f"{request}\n".encode(errors="replace"))
        except BrokenPipeError:
            raise self._ended_early() from None
        return self._reply()

    def _reply(self) -> Field:
        line = b""
        while b"\n" not in line and len(line) < _LONGEST_REPLY:
            with self._waiting():
                more = self._child.read(self._patience)
            if not more:
                raise self._ended_early()
            line += more
        try:
            return parse_json(Path(self._program.label), line)
        except BadFile:
            raise Trouble(self._account("did not answer as a flipdrop program does")) from None

    def _status(self) -> int:
        with self._waiting():
            return self._child.wait(self._patience)

    def _ended_early(self) -> Trouble:
        return Trouble(self._account(children.describe(self._status())))

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        try:
            yield
        except children.Hung:
            raise children.Hung(self._account(f"gave no answer for {self._patience:g} s")) from None
        except Trouble:
            raise Trouble(self._account("was left paused by a signal")) from None

    def _account(self, event: str) -> str:
        self._messages.seek(max(0, self._messages.seek(0, os.SEEK_END) - _SHOWN_BYTES))
        said = self._messages.read().decode(errors="replace").splitlines()
        headline = f"{self._program.label} {event} while {self._activity}"
        return "\n  ".join(map(visible, [headline, *said]))


def _answers(reply: Field) -> Answers:
    shown = reply["shown"].optional(Field.members) or {}
    return {"": reply["output_digest"].text()} | {key: reply["shown"][key].text() for key in shown}
