import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from candidates import flips
from faults import load_faults
from harness.records.campaigns import load_campaign


def make(root, build, *arguments):
    command = ["make", "-s", f"BUILD={os.path.relpath(build, root)}", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


def test_a_campaign_runs_both_fuzzers_and_resumes(flipdrop, tmp_path):
    out = tmp_path / "a campaign"
    command = ["fuzz", "othello6.flips", "--time", 1, "--jobs", 2, "--out", out, "--shard", "1/2"]
    assert "No findings" in flipdrop(*command).stdout
    first = load_campaign(out)
    assert (first.status, first.shards, first.shard_count) == ("complete", [1], 2)
    assert sorted(effort.fuzzer for effort in first.efforts) == ["afl", "libfuzzer"]
    totals = [effort.total for effort in first.efforts]
    assert all(total.runs and total.cases and total.coverage for total in totals)

    flipdrop(*command)
    for before, after in zip(first.efforts, load_campaign(out).efforts):
        assert after.total.runs > before.total.runs
    assert "holds shard 1/2" in flipdrop(*command[:-2], status=2).stderr

    corpus = tmp_path / "corpus"
    flipdrop("corpus", "merge", out, "--corpus", corpus)
    merged = set((corpus / "othello6.flips").iterdir())
    assert 0 < len(merged) < len(list((out / "corpus" / "othello6.flips").iterdir()))
    named = corpus / "othello6.flips" / "by-hand"
    named.write_bytes(b"")
    flipdrop("corpus", "minimize", "--corpus", corpus)
    assert {named} < set(named.parent.iterdir()) <= merged | {named}


def test_a_missing_fuzzer_is_named(flipdrop, tmp_path):
    done = flipdrop("fuzz", "--out", tmp_path, status=2, env={"PATH": str(tmp_path)})
    assert "afl-fuzz is not installed; on Debian: sudo apt-get install afl++" in done.stderr


def test_a_finding_is_saved_reproduced_and_promoted(flipdrop, candidate, tmp_path):
    wrong = candidate(flips("if (square == 19) return 0"))
    report = flipdrop("check", *wrong, "--save", tmp_path / "findings", status=1).stdout
    (folder,) = (tmp_path / "findings").iterdir()
    assert json.loads((folder / "finding.json").read_text())["kind"] == "divergence"
    assert shlex.split(report.split("To reproduce it:\n")[1].splitlines()[0])[-1] == str(
        folder / "input"
    )
    replayed = flipdrop("othello", "replay", folder / "case.txt", "--output", "summary").stdout
    games = len((folder / "case.txt").read_text().splitlines())
    assert games > 0 and f"games: {games}\n" in replayed
    kept = Path(flipdrop("corpus", "add", folder, "--corpus", tmp_path / "corpus").stdout.strip())
    assert kept.parent == tmp_path / "corpus" / "othello8.flips"
    assert kept.read_bytes() == (folder / "input").read_bytes()
    assert "not a finding" in flipdrop("corpus", "add", tmp_path, status=2).stderr


@pytest.mark.parametrize("fault", load_faults(), ids=lambda fault: fault.name)
def test_every_planted_fault_still_applies(fault, root):
    assert fault.planted(root) != (root / fault.file).read_text()


def test_the_quick_faults_are_caught_by_both_fuzzers(root, build):
    done = make(root, build, "mutants", "OPTIONS=--quick --by libfuzzer --by afl")
    assert done.returncode == 0, done.stdout + done.stderr
    rows = [line for line in done.stdout.splitlines() if line.count(" s (") == 2]
    assert len(rows) == sum(fault.quick and not fault.is_rare for fault in load_faults())


def test_a_rare_fault_is_caught_by_the_bulk_stage_and_not_before(root, build):
    done = make(root, build, "mutants", "OPTIONS=--quick --by check rare-*")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" s (bulk)") == 1, done.stdout
