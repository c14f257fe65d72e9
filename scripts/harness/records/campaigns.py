"""Campaign folders, as `flipdrop fuzz` writes them. docs/reference.md has the format."""

from dataclasses import dataclass
from pathlib import Path

from harness.records.fields import BadFile, Field, PositiveCount, read_json

FORMAT = "flipdrop-campaign"
VERSION = 1
RECORD_NAME = "campaign.json"
STATUSES = ("running", "complete", "interrupted", "failed")

_LONGEST_SIDE = 64


@dataclass(frozen=True)
class Progress:
    seconds: float
    runs: int
    coverage: int
    corpus: int
    cases: int = 0  # also where the release that wrote it did not count them


@dataclass(frozen=True)
class Effort:
    """What one fuzzer did on one target, in one shard."""

    target: str
    fuzzer: str
    shard: int
    total: Progress
    timeline: list[Progress]


@dataclass(frozen=True)
class OthelloBoard:
    rows: list[str]
    side: str
    move: str | None


@dataclass(frozen=True)
class BlocksBoard:
    rows: list[list[int]]


Board = OthelloBoard | BlocksBoard


@dataclass(frozen=True)
class Finding:
    id: str
    kind: str
    target: str
    operation: str | None
    backend: str | None
    fuzzer: str | None
    message: str
    files: dict[str, str]
    board: Board | None
    report: str = ""  # what `check` printed, where the record holds it


@dataclass(frozen=True)
class Plan:
    """What the latest `fuzz` command was asked to do, and has yet to."""

    key: str  # the same for the same command on the same code
    seconds: float
    targets: list[str]
    owed: dict[tuple[str, str], float]  # the part of `seconds`, by target and fuzzer


@dataclass(frozen=True)
class Campaign:
    folder: Path
    release: str
    started: str
    status: str
    seconds: float
    seed: int
    shards: list[int]
    shard_count: PositiveCount
    backends: list[str]
    efforts: list[Effort]
    findings: list[Finding]
    plan: Plan | None

    @property
    def is_whole(self) -> bool:
        has_run = self.findings or any(effort.total.runs for effort in self.efforts)
        return self.status == "complete" and bool(has_run)


def load_campaign(folder: Path) -> Campaign:
    return parse_campaign(read_campaign_record(folder))


def read_campaign_record(folder: Path) -> Field:
    if folder.is_dir() and not (folder / RECORD_NAME).exists():
        raise BadFile(folder, f"not a campaign folder: it has no {RECORD_NAME}")
    return read_json(folder / RECORD_NAME)


def parse_campaign(record: Field) -> Campaign:
    record.require_format(FORMAT, "version", VERSION)
    return record.read(
        Campaign,
        folder=record.path.parent,
        release=record["flipdrop"].text(),
        status=record["status"].choice(STATUSES),
        efforts=[row.read(Effort, total=row.read(Progress)) for row in record["targets"].items()],
        findings=[parse_finding(row) for row in record["findings"].items()],
        plan=record["plan"].optional(_plan),
    )


def _plan(field: Field) -> Plan:
    rows = field["owed"].items()
    owed = {(row["target"].text(), row["fuzzer"].text()): row["seconds"].number() for row in rows}
    return field.read(Plan, owed=owed)


def parse_finding(row: Field) -> Finding:
    kinds = filter(row["files"].has, ("input", "case", "report"))
    files = {kind: row["files"][kind].text() for kind in kinds}
    return row.read(Finding, files=files, board=row["board"].optional(_board))


def _board(field: Field) -> Board | None:
    board: Board
    if field["game"].text() == "othello":
        board = field.read(OthelloBoard, side=field["side"].choice(("X", "O")))
    elif field["game"].text() == "blocks":
        rows = field["cells"].items()
        board = BlocksBoard([[cell.count() for cell in row.items()] for row in rows])
    else:
        return None  # a later release's game
    widths = {len(row) for row in board.rows}
    if len(widths) != 1 or not 0 < min(widths) or max(*widths, len(board.rows)) > _LONGEST_SIDE:
        raise field.is_not("a board")
    return board
