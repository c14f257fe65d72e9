"""How many processors there are to use. engine/core/processors.c counts them the same way."""

import functools
import math
import os
from pathlib import Path

_MOUNT = Path("/sys/fs/cgroup")


def processors() -> int:
    return min([len(os.sched_getaffinity(0)), *_quotas()])


@functools.cache
def _quotas() -> list[int]:
    """Of our control group and those above it. A container's limit does not show in affinity."""
    groups = {Path()}
    for line in _text(Path("/proc/self/cgroup")).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            groups |= {Path(name.lstrip("/")), *Path(name.lstrip("/")).parents}
    limits = [_text(_MOUNT / group / "cpu.max").split() for group in groups]
    for folder in (_MOUNT / "cpu" / group for group in groups):  # version 1 of control groups
        limits.append([_text(folder / f"cpu.cfs_{name}_us") for name in ("quota", "period")])
    stated = (limit for limit in limits if len(limit) == 2 and all(map(str.isdigit, limit)))
    return [math.ceil(int(time) / int(period)) for time, period in stated]


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""


if __name__ == "__main__":  # for the Makefile
    print(processors())
