"""The section on a run of `flipdrop prove`."""

from collections import Counter
from collections.abc import Sequence

from harness.records.proofs import Proof, ClaimResult, Status
from harness.report import units
from harness.report.document import (
    Block, Column, Exhibit, Facts, Section, Table, Text, Tone, grouped,
)

_TONES = {
    Status.REFUTED: Tone.BAD,
    Status.UNDEFINED: Tone.BAD,
    Status.UNKNOWN: Tone.DOUBT,
    Status.PROVED: Tone.GOOD,
}


def section(proof: Proof, source: str) -> Section:
    blocks: list[Block] = [_table(proof.claims)] if proof.claims else []
    for one in proof.claims:
        name = f"{one.claim} ({one.operation} on {one.backend})"
        if one.status is Status.UNKNOWN:
            blocks.append(Text(f"Unknown: {name}: {one.message}", Tone.DOUBT))
        elif one.status is not Status.PROVED:
            title = f"{one.status.value.capitalize()}: {name}"
            blocks.append(Exhibit(title, one.message, None, Facts({})))
    said = verdict([proof])
    return Section("Proof", source, said, blocks, is_whole=said.tone is not Tone.DOUBT)


def verdict(proofs: Sequence[Proof]) -> Text:
    claims = [claim for proof in proofs for claim in proof.claims]
    counts = Counter(claim.status for claim in claims)
    words = f"{units.part_of(counts.pop(Status.PROVED, 0), len(claims), 'claim')} proved"
    words += "".join(f", {count:,} {status.value}" for status, count in counts.items())
    return Text(f"{words}.", _TONES[_worst(claims)])


def backends_cell(claims: Sequence[ClaimResult]) -> Text:
    """The backends on which an operation is proved, or else those that stand in the way."""
    worst = _worst(claims)
    names = ", ".join(dict.fromkeys(one.backend for one in claims if one.status is worst))
    return Text(names) if worst is Status.PROVED else Text(f"{worst.value}: {names}", _TONES[worst])


def _worst(claims: Sequence[ClaimResult]) -> Status:
    return min((claim.status for claim in claims), key=list(_TONES).index, default=Status.UNKNOWN)


def _table(claims: Sequence[ClaimResult]) -> Table:
    rows = []
    for operation, own in grouped(claims, lambda claim: claim.operation).items():
        proved = sum(claim.status is Status.PROVED for claim in own)
        seconds = units.duration(sum(claim.seconds for claim in own))
        cells = Text(f"{proved} of {len(own)}"), Text(seconds), backends_cell(own)
        rows.append([Text(operation), *cells])
    figures = (Column(title, True) for title in ("claims proved", "time"))
    return Table([Column("operation"), *figures, Column("backends")], rows)
