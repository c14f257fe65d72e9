"""`flipdrop report` and `cluster merge` on checks, proofs and pairs, and on work left undone."""

import copy
import csv
import io
import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[1] / "samples/version-1"
CHECK, RESULTS, CAMPAIGN = (
    json.loads((SAMPLES / name).read_text())
    for name in ("check.json", "results.json", "campaign/campaign.json")
)
PAIR_FINDING = {
    "id": "pair.rook-divergence-1", "kind": "divergence", "target": "pair.rook",
    "operation": "pair.rook", "backend": "rook_magic", "message": "it differs", "board": None,
}
PAIR_TEXT = "1 . . X .\nrook_magic(0x0000000000000004, 3) <b>"


def proof(*statuses):
    claims = [
        {"operation": "othello6.flips", "backend": backend, "claim": "flips", "status": status,
         "seconds": 1, "message": f"why {status}"}
        for backend, status in zip(("avx2", "neon"), statuses)
    ]
    return {"format": "flipdrop-proof", "version": 1, "flipdrop": "1.0.0", "claims": claims}


def check(row_status="passed", **changes):
    record = copy.deepcopy(CHECK) | changes
    record["targets"][0]["status"] = row_status
    return record


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.fixture
def saved(tmp_path):
    def save(*records):
        paths = [tmp_path / f"{number}.json" for number in range(len(records))]
        for path, record in zip(paths, records):
            path.write_text(json.dumps(record))
        return paths

    return save


@pytest.mark.parametrize("record, status, words", [
    (CHECK, 0, "The check passed: 5,070,900 cases on 3 targets."),
    (check(shard_count=4), 0, "in 1 of 4 shards."),
    (check(status="incomplete"), 2, "The check is incomplete"),
    (check("incomplete"), 2, "The check is incomplete"),
    (CHECK | {"targets": []}, 2, "0 cases"),
    (check("failed"), 1, "The check failed"),
    (proof("proved", "proved"), 0, "2 claims proved."),
    (proof("proved", "unknown"), 2, "1 of 2 claims proved, 1 unknown."),
    (proof("refuted", "unknown"), 1, "why refuted"),
    (proof("undefined"), 1, "why undefined"),
    (proof(), 2, "0 claims"),
    (RESULTS | {"benchmarks": []}, 2, "Nothing was timed."),
    (CAMPAIGN | {"findings": []}, 0, "No findings in 64,000 runs on 2 targets.\n"),
    (CAMPAIGN | {"findings": [], "targets": []}, 2, "0 runs"),
    (CAMPAIGN | {"findings": [], "status": "running"}, 2, "still running, or was killed."),
    (CAMPAIGN | {"findings": [], "status": "interrupted"}, 2, "was interrupted."),
    (CAMPAIGN | {"findings": [], "status": "failed"}, 2, "or ran nothing."),
    (CAMPAIGN | {"status": "interrupted"}, 1, "2 findings"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_status_is_earned(flipdrop, saved, record, status, words):
    assert words in flipdrop("report", *saved(record), status=status).stdout


def test_check_and_proof_stand_beside_speed_and_fuzzing(flipdrop, saved, tmp_path):
    campaign = copy.deepcopy(CAMPAIGN) | {"findings": []}
    campaign["targets"][0]["cases"] = 8_000_000
    paths = saved(RESULTS, campaign, CHECK, proof("proved", "proved"))
    outputs = {kind: tmp_path / kind for kind in ("markdown", "csv")}
    shown = flipdrop("report", *paths, *(f"--{kind}={path}" for kind, path in outputs.items()))
    assert "othello8.playout avx2 5.00 M ±2% games/s 250x - - - - 5.00 M -" in rows(shown.stdout)
    assert "othello6.flips - - - 52.0 k 9.00 k 0 8.00 M 70.0 k avx2, neon" in rows(shown.stdout)
    assert "othello8.playout/portable: slow, so it got fewer cases" in shown.stdout
    assert "64,000 runs (8,000,000 cases)" in shown.stdout
    assert "| 8.00 M | 70.0 k | avx2, neon |" in outputs["markdown"].read_text()
    table = csv.DictReader(io.StringIO(outputs["csv"].read_text()))
    found = {(row["kind"], row["name"], row["backend"] or row["fuzzer"]): row for row in table}
    assert found["check", "pair.rook", "rook_magic"]["cases"] == "900"
    assert found["proof", "othello6.flips", "neon"]["verdict"] == "proved"
    assert found["fuzzing", "othello6.flips", "libfuzzer"]["cases"] == "8000000"
    assert found["fuzzing", "othello6.flips", "afl"]["cases"] == ""


def test_a_pair_is_ranked_and_its_findings_are_shown(flipdrop, saved, tmp_path):
    timed = [
        RESULTS["benchmarks"][0] | {
            "name": f"pair.rook/{name}", "workload": "pair.rook", "backend": name, "unit": "calls",
            "samples": [nanoseconds],
        }
        for name, nanoseconds in {"rook_subtract": 5, "reference": 40, "rook_magic": 2}.items()
    ]
    (tmp_path / "findings").mkdir()
    (tmp_path / "findings/report.txt").write_text(PAIR_TEXT)
    (tmp_path / "secret").write_text("not for the report")
    findings = [
        PAIR_FINDING | {"files": {"report": name}}
        for name in ("findings/report.txt", "findings/../secret")
    ]
    paths = saved(
        RESULTS | {"benchmarks": timed},
        CAMPAIGN | {"findings": findings, "targets": []},
        check("failed", findings=[PAIR_FINDING | {"report": PAIR_TEXT}]),
    )
    page, chart = tmp_path / "page.html", tmp_path / "chart.svg"
    shown = flipdrop("report", *paths, "--html", page, "--svg", chart, status=1).stdout
    table = rows(shown)[rows(shown).index("pair.rook rank calls/s ns each extra time speed-up") :]
    assert table[1:4] == [
        "rook_magic 1 500 M ±0% 2.00 - 20.0x",
        "rook_subtract 2 200 M ±0% 5.00 +150.0% 8.00x",
        "reference 3 25.0 M ±0% 40.0 +1900.0% -",
    ]
    assert shown.count(PAIR_TEXT.splitlines()[1]) == 2 and "not for the report" not in shown
    assert page.read_text().count("0x0000000000000004, 3) &lt;b&gt;") == 2
    assert "pair.rook/rook_subtract" in chart.read_text()


def test_shards_of_a_check_add_up(flipdrop, saved, tmp_path):
    paths = saved(*(check(shard=index, shard_count=2) for index in (1, 0)))
    shown = flipdrop("cluster", "merge", *paths, "--out", tmp_path / "whole").stdout
    assert "The check passed: 10,141,800 cases on 3 targets.\n" in shown
    assert flipdrop("report", tmp_path / "whole").stdout == shown
    assert "missing: shard 0" in flipdrop("cluster", "merge", paths[0], status=2).stderr
    assert "merged already" in flipdrop("cluster", "merge", tmp_path / "whole", status=2).stderr


@pytest.mark.parametrize("second, status, words", [
    (check(status="incomplete"), 2, "its check is incomplete"),
    (check(seed=1), 2, "foreign"),
    (CHECK | {"targets": CHECK["targets"][1:]}, 2, "othello8.playout/avx2: not run in shard 1"),
    (check("failed", findings=[PAIR_FINDING]), 1, "1 finding"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_merged_check_is_no_better_than_its_shards(flipdrop, saved, second, status, words):
    paths = saved(check(shard_count=2), second | {"shard": 1, "shard_count": 2})
    done = flipdrop("cluster", "merge", *paths, status=status)
    assert words in done.stdout + done.stderr
