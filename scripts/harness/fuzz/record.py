"""The campaign.json of a campaign that is running. docs/reference.md has the format."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.fuzz.programs import ask_flipdrop, tested_backends
from harness.program import Shard, Trouble, write_atomically
from harness.records import campaigns
from harness.records.campaigns import Campaign, Progress

Json = dict[str, Any]
_MOST_SAMPLES = 200


def _resumed(folder: Path, shard: Shard) -> tuple[Json, Campaign]:
    record = campaigns.read_campaign_record(folder)
    old = campaigns.parse_campaign(record)
    if (old.shards, old.shard_count) != ([shard.part], shard.parts):
        held = ", ".join(f"{part}/{old.shard_count}" for part in old.shards)
        raise Trouble(f"{folder} holds shard {held}; resume it as that, or choose another --out")
    return record.members(), old


def disown_earlier_pass(folder: Path) -> None:
    """Should this run fail before it starts, as in the build, the last must not stand for it."""
    if (folder / campaigns.RECORD_NAME).exists():
        content = campaigns.read_campaign_record(folder).members()
        if content.get("status") == "complete":
            content["status"] = "failed"
            content["plan"] = {"key": "", "seconds": 0, "targets": [], "owed": []}
            write_atomically(folder / campaigns.RECORD_NAME, json.dumps(content, indent=1) + "\n")


class Record:
    def __init__(self, folder: Path, seed: int, shard: Shard, backend: str | None) -> None:
        self.path = folder / campaigns.RECORD_NAME
        self.shard = shard
        self.earlier: Campaign | None = None
        self.content: Json = {
            "format": campaigns.FORMAT,
            "version": campaigns.VERSION,
            "flipdrop": ask_flipdrop("--version")[-1],
            "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "seconds": 0.0,
            "shards": [shard.part],
            "shard_count": shard.parts,
            "backends": [],
            "targets": [],
            "findings": [],
        }
        if self.path.exists():
            self.content, self.earlier = _resumed(folder, shard)
        tested = tested_backends(backend)
        self.content["backends"] = list(dict.fromkeys(self.content["backends"] + tested))
        self.content["seed"] = seed
        self.earlier_seconds: float = self.content["seconds"]

    def set_plan(self, key: str, seconds: float, targets: list[str]) -> None:
        self.content["plan"] = {"key": key, "seconds": seconds, "targets": targets}

    def row(self, target: str, fuzzer: str) -> Json:
        rows: list[Json] = self.content["targets"]
        for row in rows:
            if (row["target"], row["fuzzer"]) == (target, fuzzer):
                return row
        rows.append({"target": target, "fuzzer": fuzzer, "shard": self.shard.part, "timeline": []})
        rows[-1].update(asdict(Progress(0.0, 0, 0, 0)))
        return rows[-1]

    def add_progress(self, target: str, fuzzer: str, before: Progress, now: Progress) -> None:
        row = self.row(target, fuzzer)
        sample = Progress(
            round(row["seconds"] + now.seconds - before.seconds, 3),
            row["runs"] + now.runs - before.runs,
            max(row["coverage"], now.coverage),
            max(row["corpus"], now.corpus),
            (row.get("cases") or 0) + now.cases - before.cases,
        )
        row.update(asdict(sample))
        if len(row["timeline"]) >= _MOST_SAMPLES:
            del row["timeline"][1::2]
        row["timeline"].append(asdict(sample))

    def add_finding(self, finding: Json) -> None:
        others = [row for row in self.content["findings"] if row["id"] != finding["id"]]
        self.content["findings"] = [*others, finding | {"shard": self.shard.part}]

    def write(self, status: str, seconds: float, owed: Mapping[tuple[str, str], float]) -> None:
        self.content["plan"]["owed"] = [
            {"target": target, "fuzzer": fuzzer, "seconds": round(max(0, left), 3)}
            for (target, fuzzer), left in owed.items()
        ]
        self.content.update(status=status, seconds=round(self.earlier_seconds + seconds, 3))
        write_atomically(self.path, json.dumps(self.content, indent=1) + "\n")
