"""Proofs, as `flipdrop prove --json` writes them. docs/reference.md has the format."""

import json
from dataclasses import asdict, dataclass
from enum import Enum

from harness.records.fields import Field

FORMAT = "flipdrop-proof"
VERSION = 1


class Status(str, Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"  # some input leads to undefined behaviour
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class ClaimResult:
    """One claim's row. Each field has the name of its key."""

    operation: str
    backend: str
    claim: str
    status: Status
    seconds: float
    message: str  # what was covered, a counterexample of several lines, or why it is unknown


@dataclass(frozen=True)
class Proof:
    flipdrop: str  # the release that wrote it
    claims: list[ClaimResult]


def format_proof(proof: Proof) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **asdict(proof)}, indent=2) + "\n"


def parse_proof(record: Field) -> Proof:
    record.require_format(FORMAT, "version", VERSION)
    return record.read(Proof)
