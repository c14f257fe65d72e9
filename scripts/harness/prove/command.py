"""`flipdrop prove`: chooses the claims, has workers settle them, and prints the verdicts."""

import argparse
import math
import sys
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, redirect_stdout
from fnmatch import fnmatchcase
from pathlib import Path

from harness import children
from harness.candidate.options import add_candidate_option, refuse_stray_files
from harness.candidate.project import Project, choose_project
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, FLIPDROP, Trouble
from harness.program import duration, is_standard_output, new_parser, require_tool, uninterrupted
from harness.program import write_output
from harness.prove import engine
from harness.prove.claims.case import Claim
from harness.prove.logic.solver import require_z3
from harness.prove.project import open_variants
from harness.prove.real.driver import RUN_SECONDS
from harness.prove.runs import CLAIM_SECONDS, Supply, key_of, premises_of, result_of, settle_all
from harness.prove.settle import Conclusion
from harness.prove.workers import Limit
from harness.records.fields import visible
from harness.records.proofs import Proof, ClaimResult, Status, format_proof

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
    require_tool("clang", "clang")
    require_z3()
    project = choose_project(options.candidate)
    # With --json -, standard output holds the JSON alone.
    is_piped = options.json and is_standard_output(options.json)
    with redirect_stdout(sys.stderr) if is_piped else nullcontext():
        with _of_project(project, options) if project else _of_engine(options) as (claims, supply):
            verdicts = _settle(claims, supply, limit, None if is_piped else options.json)
        status = _sum_up(verdicts)
    if is_piped:
        _save(options.json, verdicts)
    return status


def _settle(
    claims: list[Claim], supply: Supply, limit: Limit, path: Path | None
) -> list[ClaimResult]:
    stopped = Conclusion(Status.UNKNOWN, "the run was stopped")
    verdicts = [result_of(claim, stopped, 0) for claim in claims]
    try:
        with closing(settle_all(claims, supply, limit)) as settled:
            for i, verdict in enumerate(settled):
                verdicts[i] = verdict
                _print(verdict, claims)
    finally:
        with uninterrupted():
            _save(path, verdicts)
    return verdicts


def _sum_up(verdicts: list[ClaimResult]) -> int:
    counts = Counter(verdict.status for verdict in verdicts)
    others = "".join(f", {counts[each]} {each.value}" for each in list(Status)[1:] if counts[each])
    print(f"{counts[Status.PROVED]} of {len(verdicts)} claims proved{others}.")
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
    add("--engine", type=Path, metavar="DIR",
        help="prove the kernels in this copy of the engine/ source folder")
    return parser


@contextmanager
def _of_engine(options: argparse.Namespace) -> Iterator[tuple[list[Claim], Supply]]:
    runnable = _ask("backends")
    with children.scratch_folder("flipdrop-") as folder:
        sources = engine.Engine(options.engine, runnable, folder)
        names = [runnable[0] if name == "auto" else name for name in options.backend or ()]
        _require_known(names, sources.backends)
        claims: list[Claim] = []
        for name in dict.fromkeys(names or sources.backends):
            if not (obstacle := sources.obstacle(name)):
                claims += (claim for size in engine.SIZES for claim in sources.claims(name, size))
            elif names:
                raise Trouble(f"{name} cannot be compiled: {obstacle}")
            else:
                print(f"Skipped {name}: {obstacle}", flush=True)
        yield _chosen(claims, options.patterns), sources.code


@contextmanager
def _of_project(
    project: Project, options: argparse.Namespace
) -> Iterator[tuple[list[Claim], Supply]]:
    with open_variants(project, list(project.variants()), options.wide_shifts) as variants:
        owners = {key_of(claim): variant for variant in variants for claim in variant.claims()}
        claims = [claim for variant in variants for claim in variant.claims()]
        for name in dict.fromkeys(name for variant in variants for name in variant.unprovable()):
            reason = "not provable: only moves, flips and pairs are"
            if not claims or any(fnmatchcase(name, pattern) for pattern in options.patterns):
                raise Trouble(f"{name} is {reason}")
            if not options.patterns:
                print(f"Skipped {name}, which is {reason}.", flush=True)
        if not claims:
            raise Trouble(f"{project.label}: none of a candidate's functions is defined")
        if options.backend:
            _require_known(options.backend, sorted({claim.backend for claim in claims}))
            claims = [claim for claim in claims if claim.backend in options.backend]
        claims = _chosen(claims, options.patterns)
        seconds = min(options.time or math.inf, RUN_SECONDS)
        needed = dict.fromkeys(owners[key_of(claim)] for claim in claims)
        for variant in needed:
            variant.require_cases([x.operation for x in claims if owners[key_of(x)] is variant])
        started = {variant: variant.started(seconds) for variant in needed}
        yield claims, lambda claim: started[owners[key_of(claim)]]


def _ask(question: str) -> list[str]:
    return children.run([FLIPDROP, question]).output.split()


def _require_known(names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise Trouble(f"there is no backend {visible(name)} to prove; try {', '.join(known)}")


def _chosen(claims: list[Claim], patterns: Sequence[str]) -> list[Claim]:
    """With those that they rest on."""
    needed = set()
    for pattern in patterns or ["*"]:
        if not (wanted := [claim for claim in claims if fnmatchcase(claim.operation, pattern)]):
            names = ", ".join(dict.fromkeys(claim.operation for claim in claims))
            raise Trouble(f"nothing to prove matches {visible(pattern)}; there are {names}")
        needed |= {key for claim in wanted for key in (key_of(claim), *premises_of(claim))}
    return [claim for claim in claims if key_of(claim) in needed]


def _print(verdict: ClaimResult, claims: Sequence[Claim]) -> None:
    operation = verdict.operation.ljust(max(len(claim.operation) for claim in claims))
    backend = verdict.backend.ljust(max(len(claim.backend) for claim in claims))
    status = verdict.status.value if verdict.status == Status.PROVED else verdict.status.name
    first, *rest = map(visible, verdict.message.split("\n"))
    heading = f"{status:9}  {visible(operation)}  {visible(backend)}  {first}"
    print(heading, *rest, sep="\n    ", flush=True)


def _save(path: Path | None, verdicts: list[ClaimResult]) -> None:
    if path:
        write_output(path, format_proof(Proof(_ask("--version")[-1], verdicts)))
