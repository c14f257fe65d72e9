"""The limits on a running solution, and the watch that applies them."""

import resource
import time
from collections.abc import Callable

from flipdrop.stress.processes import measure_descendants
from flipdrop.stress.verdicts import Verdict

MIB = 1 << 20
MEMORY = 1024 * MIB
OUTPUT = 64 * MIB
PROCESSES = 64
_STACK = 256 * MIB
_POLL_SECONDS = 0.02


def restrict_this_process() -> None:
    wanted = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 2 * OUTPUT}
    wanted[resource.RLIMIT_STACK] = _STACK  # judges allow deep recursion
    for kind, value in wanted.items():
        most = resource.getrlimit(kind)[1]
        allowed = value if most == resource.RLIM_INFINITY else min(value, most)
        resource.setrlimit(kind, (allowed, most))


def watch(
    ends_within: Callable[[float], bool], printed: Callable[[], int], seconds: float
) -> Verdict | None:
    """Waits for a run to end, or returns the limit that it broke.

    Time counts while the solution computes or sleeps, but not while it waits for a
    processor, so a busy machine accuses nobody.
    """
    computed_before = None
    slept = 0.0
    last_poll = time.monotonic()
    while not ends_within(_POLL_SECONDS):
        usage = measure_descendants()
        if computed_before is None:
            computed_before = usage.seconds
        now = time.monotonic()
        if usage.is_asleep:
            slept += min(now - last_poll, 2 * _POLL_SECONDS)
        last_poll = now
        if usage.processes > PROCESSES:
            return Verdict.PROCESS_LIMIT
        if usage.memory > MEMORY:
            return Verdict.MEMORY_LIMIT
        if printed() > OUTPUT:
            return Verdict.OUTPUT_LIMIT
        if usage.seconds - computed_before + slept > seconds:
            return Verdict.TIME_LIMIT
    return Verdict.OUTPUT_LIMIT if printed() > OUTPUT else None
