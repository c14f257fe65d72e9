"""The gate's proofs: of all on request, and always of a variant that cannot run here."""

from collections.abc import Sequence
from pathlib import Path

from harness.candidate.project import Project
from harness.compare.selection import names_variant
from harness.compare.settings import GateOptions
from harness.program import EXIT_TROUBLE, EXIT_WELL, Trouble
from harness.records.comparisons import StageResult
from harness.records.fields import read_json
from harness.records.proofs import ClaimResult, Status, parse_proof
from harness.regress import stages
from harness.regress.stages import Extras
from harness.regress.subject import Subject, say
from harness.report import units


def of_all(subject: Subject, extras: Extras, path: Path) -> StageResult:
    say("Proving the work tree.")
    name = "flipdrop prove"
    options = ["--wide-shifts"] * extras.allows_wide_shifts
    options += [] if subject.candidate else ["--backend", "auto"]
    done = stages.run_command(subject, "prove", [*options, "--json", str(path)])
    if not path.exists():
        return stages.broken_off(name, done)
    claims = parse_proof(read_json(path)).claims
    reports = _unproved(claims)
    tally = f"{len(claims) - len(reports)} of {units.counted(len(claims), 'claim')}"
    message, is_done = f"`{name}` proved {tally}.", done.status != EXIT_TROUBLE
    return StageResult(name, done.status == EXIT_WELL, message, stages.joined(reports), is_done)


def of_skipped(subject: Subject, settings: GateOptions, extras: Extras) -> list[StageResult]:
    if not (candidate := subject.candidate):
        return []
    return [
        _of_variant(candidate.project, variant, reason, settings, extras)
        for variant, reason in candidate.skipped.items()
    ]


def _of_variant(
    project: Project, variant: str, reason: str, settings: GateOptions, extras: Extras
) -> StageResult:
    from harness.prove.project import prove_variant  # most gates have no need of the prover

    say(f"Proving the variant {variant}.")
    name, start = f"variant {variant}", f"The variant {variant} was built but not run, as {reason}"
    try:
        proof = prove_variant(project, variant, wide_shifts=extras.allows_wide_shifts)
        claims = proof.rows
        gaps = [*_unproved(claims), *(f"{each} cannot be proved." for each in proof.unprovable)]
    except Trouble as trouble:
        claims, gaps = [], [str(trouble)]
    report = stages.joined(gaps)
    if any(claim.status in (Status.REFUTED, Status.UNDEFINED) for claim in claims):
        return StageResult(name, False, f"{start}; the proof found it wrong.", report)
    if not gaps:
        return StageResult(name, True, f"{start}; {units.counted(len(claims), 'claim')} proved it.")
    if any(names_variant(pattern, variant) for pattern in settings.allow):
        return StageResult(name, True, f"{start}, and NOT ALL PROVED (allowed).", report)
    advice = f"Run the gate on a processor that can run it, or accept this with --allow {variant}."
    return StageResult(name, False, f"{start}, and not all proved. {advice}", report, is_done=False)


def _unproved(claims: Sequence[ClaimResult]) -> list[str]:
    others = (claim for claim in claims if claim.status is not Status.PROVED)
    return [f"{c.operation}/{c.backend}: {c.status.value}\n{c.message}" for c in others]
