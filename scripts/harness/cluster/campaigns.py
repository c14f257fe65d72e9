"""Unites the campaigns of a job's shards."""

import filecmp
import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness.cluster.shards import ShardRun, campaign_files
from harness.records.campaigns import RECORD_NAME, parse_campaign, read_campaign_record
from harness.records.fields import read_json


def unite_campaigns(whole: Sequence[ShardRun], folder: Path) -> None:
    """Rows are copied as they stand. The first shard to make a finding supplies it."""
    folder.mkdir()
    records = [read_campaign_record(shard.result) for shard in whole]
    parts = [parse_campaign(record) for record in records]
    findings: dict[str, object] = {}
    for shard, record in zip(whole, records):
        new_ids = _copy_files(shard.result, folder)
        for row in record["findings"].items():
            finding = _renamed(row.members(), new_ids)
            findings.setdefault(finding["id"], finding)
    united = records[0].members() | {
        "started": min(part.started for part in parts),
        "seconds": max(part.seconds for part in parts),
        "shards": [shard.index for shard in whole],
        "backends": list(dict.fromkeys(name for part in parts for name in part.backends)),
        "targets": [row.value for record in records for row in record["targets"].items()],
        "findings": list(findings.values()),
    }
    (folder / RECORD_NAME).write_text(json.dumps(united, indent=1) + "\n")


def _copy_files(source: Path, folder: Path) -> dict[str, str]:
    """What has the name of something else gets a longer one. Returns the findings' new ids."""
    names = list(campaign_files(source))
    new_ids = {
        name.parts[1]: f"{name.parts[1]}-{_fingerprint(source / name)}"
        for name in names
        if name.parts[::2] == ("findings", "input") and _clashes(source / name, folder / name)
    }
    for name in names:
        copy = folder / name
        if name.parts[0] == "findings" and name.parts[1] in new_ids:
            copy = folder.joinpath("findings", new_ids[name.parts[1]], *name.parts[2:])
        elif name.parts[0] == "corpus" and _clashes(source / name, copy):
            copy = copy.with_name(f"{name.name}-{_fingerprint(source / name)}")
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, copy)
    for new_id in new_ids.values():
        if (path := folder / "findings" / new_id / "finding.json").exists():
            finding = read_json(path).members() | {"id": new_id}
            path.write_text(json.dumps(finding, indent=2) + "\n")
    return new_ids


def _renamed(finding: dict[str, Any], new_ids: dict[str, str]) -> dict[str, Any]:
    if (old := finding["id"]) not in new_ids:
        return finding
    places = (f"findings/{old}/", f"findings/{new_ids[old]}/")
    files = {key: str(path).replace(*places) for key, path in finding.get("files", {}).items()}
    return finding | {"id": new_ids[old], "files": files}


def _clashes(path: Path, other: Path) -> bool:
    return other.exists() and not filecmp.cmp(path, other, shallow=False)


def _fingerprint(path: Path) -> str:
    return hashlib.sha1(path.read_bytes()).hexdigest()[:12]
