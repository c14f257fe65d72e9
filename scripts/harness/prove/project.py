"""The claims about a project of the user's, in each of its variants."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from harness import children
from harness.candidate.project import Project
from harness.program import Trouble
from harness.prove.candidate import Variant, load_runnable
from harness.prove.logic.solver import require_z3
from harness.prove.runs import CLAIM_SECONDS, settle_all
from harness.prove.workers import Limit
from harness.records.proofs import ClaimResult


class VariantProof(NamedTuple):
    rows: list[ClaimResult]
    unprovable: list[str]  # the operations that no proof covers


def prove_variant(project: Project, name: str, wide_shifts: bool = False) -> VariantProof:
    """Prints nothing, and runs the variant only if this processor can."""
    with open_variants(project, [name], wide_shifts) as (variant,):
        claims = list(variant.claims())
        variant.require_cases([claim.operation for claim in claims])
        code = variant.started()
        rows = settle_all(claims, lambda _: code, Limit(math.inf, CLAIM_SECONDS))
        return VariantProof(list(rows), variant.unprovable())


@contextmanager
def open_variants(
    project: Project, names: Sequence[str], wide_shifts: bool
) -> Iterator[list[Variant]]:
    require_z3()
    if project.is_built_by_command:
        raise Trouble(f"{project.label} builds a shared library, and a proof needs C or C++")
    with children.scratch_folder("flipdrop-") as folder:
        variants = [Variant(project, name, folder) for name in names]
        load_runnable(project, variants)
        for variant in variants:
            with project.naming_faults(variant.name):
                variant.read(wide_shifts)
        yield variants
