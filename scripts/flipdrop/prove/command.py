"""Proves each claim on each size, and prints the verdicts."""

import argparse
from pathlib import Path

from flipdrop.program import EXIT_FINDING, EXIT_WELL, Trouble
from flipdrop.prove.claims import CLAIMS, Claim
from flipdrop.prove.counterexample import Counterexample
from flipdrop.prove.layout import Refused
from flipdrop.prove.machine import every_path
from flipdrop.prove.module import compile_module
from flipdrop.prove.rule import Position
from flipdrop.prove.solver import find_model

SIZES = (6, 8)


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    status = EXIT_WELL
    for size in options.size or SIZES:
        position = Position(size)
        for claim in CLAIMS:
            wanted = not options.claim or claim.name in options.claim
            if wanted and not _settle(claim, position, options.engine):
                status = EXIT_FINDING
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="prove",
        description="Shows with z3 that the portable Othello kernels keep the rule.",
        allow_abbrev=False,
    )
    names = [claim.name for claim in CLAIMS]
    parser.add_argument("--claim", action="append", choices=names, help="default: all")
    parser.add_argument("--size", action="append", type=int, choices=SIZES, help="default: both")
    parser.add_argument("--engine", type=Path, default=Path("engine"), help="the sources' folder")
    return parser


def _settle(claim: Claim, position: Position, engine: Path) -> bool:
    """Prints the verdict, and says whether the claim holds."""
    title = f"{position.size}x{position.size} {claim.name}"
    try:
        counterexample = _find_counterexample(claim, position, engine)
    except (Refused, Trouble) as cause:
        raise Trouble(f"{title} is not proved: {claim.source}: {cause}") from cause
    if counterexample:
        print(f"WRONG   {title}", *counterexample.lines(), sep="\n    ", flush=True)
    else:
        print(f"proved  {title}, for {claim.scope}", flush=True)
    return counterexample is None


def _find_counterexample(claim: Claim, position: Position, engine: Path) -> Counterexample | None:
    flags = [f"-I{engine}", f"-I{engine}/include", "-DBACKEND=portable", f"-DSIZE={position.size}"]
    module = compile_module(engine / "othello" / "kernels" / claim.source, flags)
    for case in claim.cases(position):
        if find_model(case.assumed) is None:
            raise Trouble("its assumptions contradict each other")
        for conditions, answers in every_path(module, case.assumed, case.run):
            for answer in answers:
                failure = [*conditions, answer.given != answer.expected]
                model = find_model(failure)
                if model is not None:
                    return Counterexample(case, answer, failure, model)
    return None
