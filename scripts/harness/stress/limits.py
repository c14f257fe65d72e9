"""The limits on a running solution, and the watch that applies them."""

import contextlib
import resource
from collections.abc import Callable, Iterator

from harness.children import Child, Clock
from harness.stress.verdicts import Flaw

MIB = 1 << 20
MEMORY = 1024 * MIB
OUTPUT = 64 * MIB
PROCESSES = 64
_STACK = 256 * MIB
POLL_SECONDS = 0.02


@contextlib.contextmanager
def inherited() -> Iterator[None]:
    """Sets the kernel's limits for the children that start within the block."""
    wanted = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 2 * OUTPUT}
    wanted[resource.RLIMIT_STACK] = _STACK  # judges allow deep recursion
    before = {kind: resource.getrlimit(kind) for kind in wanted}
    try:
        for kind, (_, most) in before.items():
            allowed = wanted[kind] if most == resource.RLIM_INFINITY else min(wanted[kind], most)
            resource.setrlimit(kind, (allowed, most))
        yield
    finally:
        for kind, limit in before.items():
            resource.setrlimit(kind, limit)


def watch(
    child: Child, ends_within: Callable[[float], bool], printed: Callable[[], int], seconds: float
) -> Flaw | None:
    """Waits for a run to end, or returns the limit that it broke."""
    clock = Clock(child)
    while not ends_within(POLL_SECONDS) and printed() <= OUTPUT:
        usage = child.usage()
        if usage.processes > PROCESSES:
            return Flaw.PROCESS_LIMIT
        if usage.memory > MEMORY:
            return Flaw.MEMORY_LIMIT
        if clock.seconds() > seconds:
            return Flaw.TIME_LIMIT
    return Flaw.OUTPUT_LIMIT if printed() > OUTPUT else None
