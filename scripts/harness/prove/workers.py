"""Settles claims in processes of their own, which use all the processors and can be stopped
when time is up. Jobs and replies travel as pickles."""

import gc
import os
import pickle
import select
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import children
from harness.program import Trouble
from harness.prove.claims.case import Claim
from harness.prove.code import Code
from harness.prove.logic import circuit
from harness.prove.settle import Conclusion, settle
from harness.records.proofs import Status

_LAUNCH = (
    "import sys; sys.path[:] = [sys.argv[1], *filter(None, sys.path)];"
    "from harness.prove.workers import serve; serve()"
)


@dataclass
class Limit:
    deadline: float  # by time.monotonic, for all claims
    claim_seconds: float  # on a children.Clock


class Worker:
    def __init__(self) -> None:
        self._child: children.Child | None = None

    def settle(self, claim: Claim, code: Code, limit: Limit) -> Conclusion:
        if not self._child:
            command = [sys.executable, "-B", "-c", _LAUNCH, str(Path(harness.__file__).parents[1])]
            self._child = children.Child(command, stdin=children.PIPE, stdout=children.PIPE)
        child, doing = self._child, ""
        assert child.stdin and child.stdout
        clock = children.Clock(child)
        try:
            with open(child.stdin.fileno(), "wb", closefd=False) as jobs:
                pickle.dump((claim, code), jobs)
            while time.monotonic() < limit.deadline:
                clock.enforce(limit.claim_seconds)
                if select.select([child.stdout], [], [], children.TICK_SECONDS)[0]:
                    reply = _receive(child.stdout.fileno())
                    if isinstance(reply, Conclusion):
                        return reply
                    doing = f", {reply}" if reply else ""
        except children.Hung:
            pass
        except (EOFError, BrokenPipeError):
            ending = children.describe(child.wait())
            self.close()
            return Conclusion(Status.UNKNOWN, f"the prover {ending} while at {claim.name}{doing}")
        self.close()
        return Conclusion(Status.UNKNOWN, f"time ran out for {claim.name}{doing}; see --time")

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None


def serve() -> None:
    gc.disable()  # it would spend most of the time looking through the circuit's gates
    while sys.stdin.buffer.peek(1):  # type: ignore[attr-defined]
        claim, code = pickle.load(sys.stdin.buffer)
        try:
            _send(settle(claim, code, _send))
        except (Trouble, OSError) as trouble:
            _send(Conclusion(Status.UNKNOWN, str(trouble)))
        except MemoryError:
            _send(Conclusion(Status.UNKNOWN, f"memory ran out for {claim.name}"))
        circuit.clear()
        gc.collect()


def _send(reply: Conclusion | str) -> None:
    data = pickle.dumps(reply)
    sys.stdout.buffer.write(len(data).to_bytes(8, "little") + data)
    sys.stdout.buffer.flush()


def _receive(pipe: int) -> object:
    """Reads no further than the one reply, so that select still sees the next."""

    def take(size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := os.read(pipe, size - len(data))):
                raise EOFError
            data += more
        return data

    return pickle.loads(take(int.from_bytes(take(8), "little")))
