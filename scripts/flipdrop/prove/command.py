"""`flipdrop prove`: chooses the claims, has workers settle them, and prints the verdicts."""

import argparse
import math
import os
import queue
import time
from collections import Counter
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path

from flipdrop import children
from flipdrop.builds import SOURCES
from flipdrop.candidate.options import add_candidate_option, refuse_stray_files
from flipdrop.candidate.project import Project, choose_project
from flipdrop.processors import processors
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, FLIPDROP, Trouble
from flipdrop.program import duration, new_parser, require_tool, uninterrupted, write_atomically
from flipdrop.prove import engine, native
from flipdrop.prove.candidate import Candidate
from flipdrop.prove.claims.case import Claim
from flipdrop.prove.code import Code, demangled
from flipdrop.prove.logic.solver import require_z3
from flipdrop.prove.settle import Outcome
from flipdrop.prove.workers import Limit, Worker
from flipdrop.records.fields import visible
from flipdrop.records.proofs import Proof, Status, Verdict, format_proof

CLAIM_SECONDS = 120.0  # without --time

# Gives a claim's code, or its verdict if there is nothing to prove it on.
Supply = Callable[[Claim], Code | Outcome]

_EXAMPLES = """\
  flipdrop prove --backend auto
  flipdrop prove 'othello8.*' --backend avx512 --json proof.json
  flipdrop prove --candidate mine.c --time 60"""


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)
    refuse_stray_files(options.patterns)
    limit = Limit(math.inf, CLAIM_SECONDS)
    if options.time:
        limit = Limit(time.monotonic() + options.time, math.inf)
    clang = require_tool("clang", "clang")
    require_z3()
    if project := choose_project(options.candidate):
        options.json = options.json and options.json.absolute()
        os.chdir(project.folder)  # where its flags' paths start
        claims, supply = _of_project(project, options, clang)
    else:
        claims, supply = _of_engine(options, clang)

    verdicts = [
        _verdict(claim, Outcome(Status.UNKNOWN, "the run was stopped"), 0) for claim in claims
    ]
    _save(options.json, verdicts)  # so that a path that cannot be written wastes no proof
    try:
        with closing(_settle_all(claims, supply, limit)) as settled:
            for i, verdict in enumerate(settled):
                verdicts[i] = verdict
                _print(verdict, claims)
    finally:
        with uninterrupted():
            _save(options.json, verdicts)

    counts = Counter(verdict.status for verdict in verdicts)
    others = "".join(f", {counts[each]} {each.value}" for each in list(Status)[1:] if counts[each])
    print(f"{counts[Status.PROVED]} of {len(claims)} claims proved{others}.")
    if counts[Status.REFUTED] or counts[Status.UNDEFINED]:
        return EXIT_FINDING
    return EXIT_TROUBLE if counts[Status.UNKNOWN] else EXIT_WELL


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "prove",
        "Shows from the source that the Othello kernels, or your own functions, are right for\n"
        "every input, or finds one for which they are not. Needs clang and z3.",
        _EXAMPLES,
    )
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="operations, such as othello8.flips or '*.moves'")
    add("--backend", action="append", metavar="NAME",
        help="a backend, auto, or a pair's fast function; default: all that can be compiled")
    add_candidate_option(parser, "prove your own C or C++")
    add("--wide-shifts", action="store_true",
        help="let a candidate shift by the width or more, if it is right both when the count "
             "wraps and when it does not")
    add("--time", type=duration, metavar="SECONDS",
        help=f"time limit for the whole run; default: {CLAIM_SECONDS:g} for each claim")
    add("--json", type=Path, metavar="FILE", help="also save the verdicts as JSON")
    add("--size", action="append", type=int, choices=engine.SIZES,
        help="board size (default: both)")
    add("--claim", action="append", choices=engine.SOURCES, metavar="NAME",
        help="the same as the pattern '*.NAME'")
    add("--engine", type=Path, default=SOURCES / "engine", metavar="DIR",
        help="prove the kernels in this copy of the engine/ source folder")
    return parser


def _of_engine(options: argparse.Namespace, clang: str) -> tuple[list[Claim], Supply]:
    sources = engine.Engine(options.engine, clang)
    names = [_ask("backends")[0] if name == "auto" else name for name in options.backend or ()]
    _require_known(names, sources.backends)
    backends = []
    for name in dict.fromkeys(names or sources.backends):
        if not (obstacle := sources.obstacle(name)):
            backends.append(name)
        elif names:
            raise Trouble(f"{name} cannot be compiled: {obstacle}")
        else:
            print(f"Skipped {name}: {obstacle}", flush=True)
    claims = [c for name in backends for size in engine.SIZES for c in sources.claims(name, size)]
    return _chosen(claims, options), sources.code


def _of_project(
    project: Project, options: argparse.Namespace, clang: str
) -> tuple[list[Claim], Supply]:
    if project.is_built_by_command:
        raise Trouble(f"{project.label} builds a shared library, and a proof needs C or C++")
    variants = []
    for name in project.variants():
        with project.naming_faults(name):
            variants.append(Candidate(project, name, clang, options.wide_shifts))
    owners = {_key(claim): variant for variant in variants for claim in variant.claims()}
    claims = [claim for variant in variants for claim in variant.claims()]
    if any(variant.defines("candidate_blocks_solve") for variant in variants):
        if not claims or any(fnmatchcase("blocks.solve", each) for each in options.patterns):
            raise Trouble(
                "candidate_blocks_solve cannot be proved: only moves, flips and pairs can"
            )
        print("Skipped blocks.solve: only moves, flips and pairs can be proved.", flush=True)
    if options.backend:
        _require_known(options.backend, sorted({claim.backend for claim in claims}))
        claims = [claim for claim in claims if claim.backend in options.backend]
    claims = _chosen(claims, options)
    seconds = min(options.time or math.inf, native.RUN_SECONDS)
    needed = dict.fromkeys(owners[_key(claim)] for claim in claims)
    started = {variant: _started(variant, seconds) for variant in needed}
    return claims, lambda claim: started[owners[_key(claim)]]


def _started(candidate: Candidate, seconds: float) -> Code | Outcome:
    starting = "in candidate_init or a static constructor"
    try:
        return candidate.started(seconds)
    except children.Hung:
        return Outcome(Status.UNKNOWN, f"it was still {starting} after {seconds:g} s")
    except native.Ended as ending:
        return Outcome(Status.REFUTED, f"it {ending} {starting}")
    except native.HitUndefined as place:
        return Outcome(
            Status.UNDEFINED, f"a shift or an index is out of range {starting} ({place})"
        )


def _ask(question: str) -> list[str]:
    return children.run([FLIPDROP, question]).output.split()


def _require_known(names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise Trouble(f"there is no backend {visible(name)} to prove; try {', '.join(known)}")


def _chosen(claims: list[Claim], options: argparse.Namespace) -> list[Claim]:
    """With those that they rest on."""
    patterns = [*options.patterns, *(f"*.{name}" for name in options.claim or ())]
    sizes = tuple(f"othello{size}." for size in options.size or ())
    offered = [claim for claim in claims if claim.operation.startswith(sizes or "")]
    for pattern in patterns or ["*"]:
        if not any(fnmatchcase(claim.operation, pattern) for claim in offered):
            names = ", ".join(dict.fromkeys(claim.operation for claim in claims))
            raise Trouble(f"nothing to prove matches {visible(pattern)}; there are {names}")
    wanted = [
        c for c in offered if any(fnmatchcase(c.operation, each) for each in patterns or ["*"])
    ]
    needed = {key for claim in wanted for key in (_key(claim), *_premises(claim))}
    return [claim for claim in claims if _key(claim) in needed]


def _key(claim: Claim | Verdict) -> tuple[str, str]:
    return claim.operation, claim.backend


def _premises(claim: Claim) -> list[tuple[str, str]]:
    game = claim.operation.partition(".")[0]
    return [(f"{game}.{name}", claim.backend) for name in claim.rests_on]


def _settle_all(
    claims: list[Claim], supply: Supply, limit: Limit
) -> Generator[Verdict, None, None]:
    """In the claims' order, in which each comes after those that it rests on."""
    workers = [Worker() for _ in range(min(processors(), len(claims)))]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def settle(claim: Claim) -> Verdict:
        started = time.monotonic()
        if started >= limit.deadline:
            return _verdict(claim, Outcome(Status.UNKNOWN, "time ran out first; see --time"), 0)
        outcome = supply(claim)
        if isinstance(outcome, Code):
            worker = idle.get()
            try:
                outcome = worker.settle(claim, outcome, limit)
            finally:
                idle.put(worker)
        return _verdict(claim, outcome, time.monotonic() - started)

    proved = set()
    pool = ThreadPoolExecutor(len(workers))
    try:
        for claim, verdict in zip(claims, pool.map(settle, claims)):
            lacking = [name for name, backend in _premises(claim) if (name, backend) not in proved]
            if lacking:
                reason = f"it rests on {' and '.join(lacking)}, which must be proved first"
                verdict = _verdict(claim, Outcome(Status.UNKNOWN, reason), verdict.seconds)
            if verdict.status == Status.PROVED:
                proved.add(_key(claim))
            yield verdict
    finally:
        limit.deadline = 0  # calls the workers off
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def _verdict(claim: Claim, outcome: Outcome, seconds: float) -> Verdict:
    message = demangled(outcome.message)
    return Verdict(
        claim.operation, claim.backend, claim.name, outcome.status, round(seconds, 3), message
    )


def _print(verdict: Verdict, claims: Sequence[Claim]) -> None:
    operation = verdict.operation.ljust(max(len(claim.operation) for claim in claims))
    backend = verdict.backend.ljust(max(len(claim.backend) for claim in claims))
    status = verdict.status.value if verdict.status == Status.PROVED else verdict.status.name
    first, *rest = map(visible, verdict.message.split("\n"))
    heading = f"{status:9}  {visible(operation)}  {visible(backend)}  {first}"
    print(heading, *rest, sep="\n    ", flush=True)


def _save(path: Path | None, verdicts: list[Verdict]) -> None:
    if path:
        write_atomically(path, format_proof(Proof(_ask("--version")[-1], verdicts)))
