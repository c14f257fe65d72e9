"""Campaigns on bad days: fuzzers and commands that are killed, and what is left of their work."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from harness import processes
from harness.records.campaigns import load_campaign

SAMPLE = Path(__file__).resolve().parents[1] / "samples/version-1/campaign"
TARGET = "othello6.flips"
ONE_FUZZER = ["fuzz", TARGET, "--fuzzer", "libfuzzer", "--jobs", "1"]


def heed_ctrl_c():
    """A shell's `&` has it ignored, which children inherit and flipdrop respects."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def started(build):
    @contextmanager
    def start(*arguments, until):
        command = [build / "flipdrop", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **pipes) as process:
            try:
                while not until():
                    assert process.poll() is None, process.communicate()
                    time.sleep(0.01)
                yield process
            finally:
                process.kill()

    return start


def fuzzers_under(process):
    """Outermost first."""
    found = []
    for descendant in processes.descendants(process.pid):
        with suppress(OSError):
            if os.readlink(f"/proc/{descendant}/exe").endswith("flipdrop-fuzzer"):
                found.append(descendant)
    return found


def with_record(folder, **changes):
    record = json.loads((folder / "campaign.json").read_text()) | changes
    (folder / "campaign.json").write_text(json.dumps(record))
    return record


@pytest.mark.parametrize("fuzzer, sign", [("libfuzzer", "new/*"), ("afl", "out/*/queue/*src*")])
def test_a_killed_fuzzer_is_restarted_and_nothing_is_blamed(started, tmp_path, fuzzer, sign):
    command = ["fuzz", TARGET, "--fuzzer", fuzzer, "--jobs", 1, "--time", 600, "--out", tmp_path]
    with started(*command, until=lambda: any(tmp_path.glob(f"work/*/{sign}"))) as campaign:
        for process in fuzzers_under(campaign):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        assert any("restarting it for the rest of its time" in line for line in campaign.stderr)
        campaign.terminate()
        output = campaign.stdout.read()
    assert "No findings" in output and "with 1 restart" in output
    assert 500 < load_campaign(tmp_path).plan.owed[TARGET, fuzzer] < 600


def test_ctrl_c_stops_every_child_and_keeps_the_corpus(started, tmp_path):
    """From an empty corpus, so that AFL++ finds something new at once if it gets feedback."""
    (tmp_path / "seeds").mkdir()
    command = ["fuzz", "othello8.moves", "--jobs", 2, "--corpus", tmp_path / "seeds"]
    has_found = lambda: any(tmp_path.glob("work/*/out/*/queue/*src*"))  # noqa: E731
    with started(*command, "--time", 600, "--out", tmp_path, until=has_found) as campaign:
        campaign.send_signal(signal.SIGINT)
        campaign.communicate(timeout=60)
    assert (campaign.returncode, load_campaign(tmp_path).status) == (130, "interrupted")
    assert any((tmp_path / "corpus" / "othello8.moves").iterdir())
    places = [os.path.realpath(link) for link in Path("/proc").glob("[0-9]*/cwd")]
    assert not any(place.startswith(str(tmp_path)) for place in places)


def test_a_fuzzer_that_keeps_dying_fails_the_campaign(flipdrop, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    (tmp_path / "seeds").mkdir()
    options = ("--time", 600, "--corpus", tmp_path / "seeds", "--out", tmp_path)
    flipdrop(*ONE_FUZZER, "--input", os.devnull)  # builds the fuzzer, free of the limit
    done = flipdrop(*ONE_FUZZER, *options, status=2, preexec_fn=limit_files)
    assert "File size limit exceeded" in done.stderr and "Incomplete" in done.stdout
    assert "holds no inputs for these targets" in done.stderr
    assert load_campaign(tmp_path).status == "failed"


def test_a_stopped_campaign_says_how_far_it_got(flipdrop, started, tmp_path):
    command = ["fuzz", "othello6.*", "--fuzzer", "libfuzzer", "--jobs", 1, "--time", "1e15"]
    is_fuzzing = lambda: any(tmp_path.glob("work/*/new/*"))  # noqa: E731
    with started(*command, "--out", tmp_path, until=is_fuzzing) as campaign:
        assert "still running" in flipdrop("report", tmp_path, status=2).stdout
        assert "another campaign" in flipdrop(*command, "--out", tmp_path, status=2).stderr
        campaign.terminate()
        output = campaign.communicate()[0]
    assert campaign.returncode == 128 + signal.SIGTERM and "on 1 of 9 targets" in output
    assert "on 1 of 9 targets. The campaign was interrupted" in (
        flipdrop("report", tmp_path, status=2).stdout
    )


def test_a_requeued_shard_takes_in_what_was_left_and_runs_the_rest(flipdrop, started, tmp_path):
    folder = tmp_path / "shard-0/campaign"
    command = ["cluster", "run", tmp_path, "--shard", "0/1", "--", *ONE_FUZZER, "--time", 600]
    with started(*command, until=lambda: any(folder.glob("work/*/new/*"))) as runner:
        family = processes.descendants(runner.pid)
    while any(processes.descendants(process) for process in family):
        time.sleep(0.01)
    left = {path.name for path in folder.glob("work/*/new/*") if path.stat().st_size}
    plan = with_record(folder)["plan"]
    assert 500 < plan["owed"][0]["seconds"] <= 600
    plan["owed"][0]["seconds"] = 0.6
    with_record(folder, plan=plan)

    assert "Resuming, with 1 s of 600 s to go" in flipdrop(*command).stderr
    assert left and left <= set(os.listdir(folder / "corpus" / TARGET))
    flipdrop("cluster", "merge", tmp_path, "--out", tmp_path / "merged")

    # As if it had been killed between the campaign's end and its own.
    record = tmp_path / "shard-0/shard.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"status": None}))
    before = load_campaign(folder)
    flipdrop(*command)
    assert load_campaign(folder) == before and json.loads(record.read_text())["status"] == 0


def test_an_old_shard_resumes_and_its_findings_are_mentioned(flipdrop, tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "old")
    with_record(folder, status="running", seconds=599.5)
    for target in TARGET, "read.pgn":
        (folder / f"work/{target}-libfuzzer-3").mkdir(parents=True)
        (folder / f"work/{target}-libfuzzer-3/failing-crash-1").write_bytes(b"suspect")
    shown = flipdrop(*ONE_FUZZER, "--time", 600, "--shard", "0/1", "--out", folder).stdout
    assert "No new findings" in shown and "2 earlier findings" in shown
    assert f"not seen again: {folder}/findings/othello6.flips-divergence-5d1f0c9a" in shown
    assert f"not fuzzed this time: {folder}/findings/blocks.solve-crash-0b7e2f41" in shown
    assert "An input of read.pgn failed in a killed campaign" in shown
    assert b"suspect" in {path.read_bytes() for path in folder.glob(f"corpus/{TARGET}/*")}
    assert "2 findings" in flipdrop("report", folder, status=1).stdout


def test_corpus_add_overwrites_nothing_and_goes_on_after_a_bad_path(flipdrop, tmp_path):
    finding = {"format": "flipdrop-finding", "version": 1, "kind": "crash", "target": "pair.rook"}
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "finding.json").write_text(json.dumps(finding))
        (tmp_path / name / "input").write_text(name)
    add = ("corpus", "add", "--corpus", "corpus")
    first, _ = flipdrop(*add, "a", "missing", "b", status=2, cwd=tmp_path).stdout.split()
    (tmp_path / first).write_text("edited")
    flipdrop(*add, "a", "b", cwd=tmp_path)
    kept = [path.read_text() for path in tmp_path.glob("corpus/pair.rook/*")]
    assert sorted(kept) == ["a", "b", "edited"]
    refusal = flipdrop("corpus", "minimize", "--corpus", "corpus", status=2, cwd=tmp_path).stderr
    assert "give the --candidate that declares it" in refusal


def test_each_wrong_pair_leaves_its_own_finding(flipdrop, root, tmp_path):
    rook = (root / "docs/examples/rook.c").read_text()
    line = "FLIPDROP_PAIR(rook, rook_naive, wrong, FLIPDROP_BOARD, FLIPDROP_SQUARE);"
    command = ["fuzz", "--candidate", tmp_path / "mine.c", "--fuzzer", "libfuzzer", "--jobs", 1]
    for square in 27, 36:
        wrong = f"uint64_t wrong(uint64_t b, int s) {{ return rook_naive(b, s) ^ (s=={square}); }}"
        (tmp_path / "mine.c").write_text("\n".join([rook, wrong, line]))
        shown = flipdrop(*command, "--time", 600, "--out", tmp_path, status=1).stdout
    assert "1 finding in" in shown and "1 earlier finding" in shown
    report = flipdrop("report", tmp_path, status=1).stdout
    assert all(f"wrong(0x0000000000000000, {square})" in report for square in (27, 36))
