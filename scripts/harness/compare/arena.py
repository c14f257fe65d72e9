"""Starts the two sides of a comparison, again and again, under the same conditions."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from harness import children
from harness.compare.settings import GateOptions
from harness.compare.worker import Greeting, Contender, BenchWorker

T = TypeVar("T")

# How long a reply may take: at first, and in the retry that confirms a hang.
FIRST_PATIENCE_SECONDS = 10.0
PATIENCE_SECONDS = 60.0

# In /proc/PID/stat, counting from the field after the program's name.
_PROCESSOR_FIELD = 36


@dataclass
class Arena:
    programs: Sequence[Contender]
    warnings: list[str] = field(default_factory=list)
    has_stalled: bool = False

    def lay_out(self, layout: int) -> None:
        """For the workers that are started from now on."""
        for program in self.programs:
            if program.lay_out:
                program.lay_out(layout)

    def with_workers(
        self, settings: GateOptions, task: Callable[[Sequence[BenchWorker], Sequence[Greeting]], T]
    ) -> T:
        """Runs `task` on fresh workers. The first time that one hangs, it starts over."""
        if not self.has_stalled:
            try:
                return self._attempt(settings, task, FIRST_PATIENCE_SECONDS)
            except children.Hung as hang:
                self.has_stalled = True
                event = str(hang).partition("\n")[0]
                print(f"flipdrop: {event}; trying again.", file=sys.stderr, flush=True)
                self.warnings.append(f"{event}, and was started again.")
        return self._attempt(settings, task, PATIENCE_SECONDS)

    def _attempt(
        self,
        settings: GateOptions,
        task: Callable[[Sequence[BenchWorker], Sequence[Greeting]], T],
        patience: float,
    ) -> T:
        options = settings.worker_options()
        with (
            _sharing_a_processor(settings.threads == 1),
            BenchWorker(self.programs[0], options, patience) as old,
            BenchWorker(self.programs[1], options, patience) as new,
        ):
            return task((old, new), (old.greeting(), new.greeting()))


@contextmanager
def _sharing_a_processor(wanted: bool) -> Iterator[None]:
    """Two processors may differ in speed or in load. The scheduler has put us on one with room."""
    allowed = os.sched_getaffinity(0)
    try:
        if wanted:
            fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
            os.sched_setaffinity(0, {int(fields[_PROCESSOR_FIELD])} & allowed or {min(allowed)})
        yield
    finally:
        os.sched_setaffinity(0, allowed)
