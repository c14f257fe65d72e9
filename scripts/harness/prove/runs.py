"""Has workers settle the claims of one run."""

import queue
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor

from harness.processors import processors
from harness.prove.claims.case import Claim
from harness.prove.code import Code, demangled
from harness.prove.settle import Conclusion
from harness.prove.workers import Limit, Worker
from harness.records.proofs import ClaimResult, Status

CLAIM_SECONDS = 120.0  # without --time

# Gives a claim's code, or its verdict if there is nothing to prove it on.
Supply = Callable[[Claim], Code | Conclusion]


def key_of(claim: Claim | ClaimResult) -> tuple[str, str]:
    return claim.operation, claim.backend


def premises_of(claim: Claim) -> list[tuple[str, str]]:
    game = claim.operation.partition(".")[0]
    return [(f"{game}.{name}", claim.backend) for name in claim.rests_on]


def settle_all(
    claims: list[Claim], supply: Supply, limit: Limit
) -> Generator[ClaimResult, None, None]:
    """In the claims' order, in which each comes after those that it rests on."""
    workers = [Worker() for _ in range(min(processors(), len(claims)))]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def settle(claim: Claim) -> ClaimResult:
        started = time.monotonic()
        if started >= limit.deadline:
            return result_of(claim, Conclusion(Status.UNKNOWN, "time ran out first; see --time"), 0)
        outcome = supply(claim)
        if isinstance(outcome, Code):
            worker = idle.get()
            try:
                outcome = worker.settle(claim, outcome, limit)
            finally:
                idle.put(worker)
        return result_of(claim, outcome, time.monotonic() - started)

    proved = set()
    pool = ThreadPoolExecutor(len(workers) or 1)
    try:
        for claim, verdict in zip(claims, pool.map(settle, claims)):
            lacking = [key[0] for key in premises_of(claim) if key not in proved]
            if lacking:
                reason = f"it rests on {' and '.join(lacking)}, which must be proved first"
                verdict = result_of(claim, Conclusion(Status.UNKNOWN, reason), verdict.seconds)
            if verdict.status == Status.PROVED:
                proved.add(key_of(claim))
            yield verdict
    finally:
        limit.deadline = 0  # calls the workers off
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def result_of(claim: Claim, outcome: Conclusion, seconds: float) -> ClaimResult:
    message = demangled(outcome.message)
    return ClaimResult(
        claim.operation, claim.backend, claim.name, outcome.status, round(seconds, 3), message
    )
