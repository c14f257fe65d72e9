"""`flipdrop cluster`, with a stand-in for sbatch. `make trial-cluster` uses the real one."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import processes

SAMPLES = Path(__file__).resolve().parents[1] / "samples/version-1"
GEN = ("othello", "gen", "--count", "700", "--seed", "5")

SBATCH = """#!/bin/sh
printf '%s\\n' "$@" >"$0.arguments"
for word; do case $word in --array=*) array=${word#*=} ;; esac; done
array=${array%\\%*}
cd /
for range in $(echo "$array" | tr , ' '); do
    for task in $(seq "${range%-*}" "${range#*-}"); do SLURM_ARRAY_TASK_ID=$task sh "$word"; done
done
echo '42;cluster'
"""


def run_shards(flipdrop, folder, count, *command):
    for index in range(count):
        flipdrop("cluster", "run", folder, "--shard", f"{index}/{count}", "--", *command)


@pytest.fixture(scope="module")
def finished_job(flipdrop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    run_shards(flipdrop, folder, 3, *GEN)
    return folder


@pytest.fixture
def job(finished_job, tmp_path):
    return shutil.copytree(finished_job, tmp_path / "job")


@pytest.fixture
def sbatch_arguments(tmp_path, monkeypatch):
    sbatch = tmp_path / "sbatch"
    sbatch.write_text(SBATCH)
    sbatch.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return lambda: (tmp_path / "sbatch.arguments").read_text().splitlines()


def campaign_shard(folder, index, inputs, **changes):
    """The sample campaign as one of two shards, with a file for each that it names."""
    record = json.loads((SAMPLES / "campaign/campaign.json").read_text())
    record |= {"shards": [index], "shard_count": 2, **changes}
    files = {f"corpus/a/{hashlib.sha1(data).hexdigest()}": data for data in inputs}
    files |= {name: b"%d" % index for row in record["findings"] for name in row["files"].values()}
    for name, data in {**files, "campaign.json": json.dumps(record).encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize("command", [
    "othello perft 7",
    "othello perft 1 --divide",
    "othello perft 8 --size 6 --divide --moves c2",
    "othello gen --count 2",
    "othello gen --count 300 --output boj",
    "othello gen --count 300 --output plies",
    "othello gen --count 300 --output summary",
])
def test_merged_shards_equal_one_whole_run(flipdrop, tmp_path, command):
    run_shards(flipdrop, tmp_path, 3, *command.split())
    whole = flipdrop(*command.split(), stdin=b"").stdout
    assert flipdrop("cluster", "merge", tmp_path, stdin=b"").stdout == whole


def test_shards_are_joined_by_number_into_a_new_file(flipdrop, job, tmp_path):
    folders, out = sorted(job.iterdir(), reverse=True), tmp_path / "games"
    flipdrop("cluster", "merge", *folders, "--out", out)
    assert out.read_text() == flipdrop(*GEN).stdout
    assert "exists already" in flipdrop("cluster", "merge", job, "--out", out, status=2).stderr


def test_the_frozen_job_still_merges(flipdrop):
    assert flipdrop("cluster", "merge", SAMPLES / "job").stdout == "56\n"


def replace_in_record(old, new):
    def spoil(shard):
        text = (shard / "shard.json").read_text()
        (shard / "shard.json").write_text(text.replace(old, new))

    return spoil


@pytest.mark.parametrize("spoil, complaint", [
    (shutil.rmtree, "missing: shard 0"),
    (lambda shard: shutil.copytree(shard, f"{shard}-again"), "shard-0-again: repeated: shard 0"),
    (lambda shard: os.truncate(shard / "output", 120), "shard 0 is unusable: its output was trunc"),
    (lambda shard: os.remove(shard / "output"), "shard 0 is unusable: its output is gone"),
    (lambda shard: os.truncate(shard / "shard.json", 20), "shard-0/shard.json: not JSON"),
    (replace_in_record('"5"', '"6"'), "shard-0: foreign"),
    (replace_in_record('"shard_count": 3', '"shard_count": 4'), "shard-0: foreign"),
    (replace_in_record('"flipdrop": "', '"flipdrop": "9'), "shard-0: foreign"),
    (replace_in_record('"version": 1', '"version": 2'), "shard-0/shard.json: its format is vers"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_shard_is_refused_by_name(flipdrop, job, spoil, complaint):
    spoil(job / "shard-0")
    done = flipdrop("cluster", "merge", job, status=2)
    assert complaint in done.stderr and done.stdout == ""


def test_a_failed_shard_is_refused(flipdrop, tmp_path):
    flipdrop("cluster", "run", tmp_path, "--shard", "0/1", "--", "othello", "perft", "x", status=2)
    assert "failed with status 2" in flipdrop("cluster", "merge", tmp_path, status=2).stderr


def test_a_running_shard_is_left_alone_and_a_stopped_one_is_refused(flipdrop, build, tmp_path):
    arguments = ["cluster", "run", tmp_path, "--shard", "0/1", "--", "othello", "perft", "17"]
    with subprocess.Popen([build / "flipdrop", *arguments, "--threads", "1"]) as runner:
        try:
            while runner.poll() is None and not (tmp_path / "shard-0/output").exists():
                time.sleep(0.05)
            assert "running now" in flipdrop(*arguments, status=2).stderr
            assert "still running" in flipdrop("cluster", "merge", tmp_path, status=2).stderr
        finally:
            runner.terminate()
    assert "failed with status 143" in flipdrop("cluster", "merge", tmp_path, status=2).stderr


def test_another_job_cannot_overwrite_a_shard(flipdrop, job):
    done = flipdrop("cluster", "run", job, "--shard", "0/3", "--", "othello", "perft", 3, status=2)
    assert "another job" in done.stderr
    assert flipdrop("cluster", "merge", job).stdout == flipdrop(*GEN).stdout


@pytest.mark.parametrize("command, complaint", [
    ("blocks gen --count 1", "give one of"),
    ("othello perft 3 --shard=0/2", "leave --shard out"),
    ("fuzz --out x", "leave --out out"),
    ("check --json x", "leave --json out"),
    ("check --list", "leave --list out"),
    ("othello gen --help", "leave --help out"),
])
def test_only_what_can_be_split_is_taken(flipdrop, sbatch_arguments, tmp_path, command, complaint):
    arguments = ("cluster", "submit", tmp_path / "job", "--shards", 2, "--", *command.split())
    assert complaint in flipdrop(*arguments, status=2).stderr
    assert not (tmp_path / "job").exists()


def test_a_lost_shard_is_submitted_alone(flipdrop, sbatch_arguments, tmp_path):
    options = ("--shards", 4, "--sbatch=--time=5")
    assert flipdrop("cluster", "submit", "job", *options, "--", *GEN, cwd=tmp_path).stdout == "42\n"
    assert "--array=0-3" in sbatch_arguments()
    job = tmp_path / "job"
    shutil.rmtree(job / "shard-2")
    assert f"flipdrop cluster submit {job}" in flipdrop("cluster", "merge", job, status=2).stderr
    flipdrop("cluster", "submit", job)
    assert {"--array=2", "--time=5"} <= set(sbatch_arguments())
    assert flipdrop("cluster", "merge", job).stdout == flipdrop(*GEN).stdout


def test_arrays_keep_to_the_sites_size_and_the_users_throttle(flipdrop, sbatch_arguments, tmp_path):
    (tmp_path / "scontrol").write_text("#!/bin/sh\necho 'MaxArraySize            = 3'\n")
    (tmp_path / "scontrol").chmod(0o755)
    options = ("--shards", 5, "--sbatch=--array=0-4%2", "--", "othello", "perft", 6)
    first, _ = flipdrop("cluster", "submit", tmp_path / "job", *options).stdout.split()
    assert sbatch_arguments()[-3:-1] == [f"--dependency=afterany:{first}", "--array=0-1%2"]
    assert flipdrop("cluster", "merge", tmp_path / "job").stdout == "8200\n"


def test_arguments_stay_text_in_the_job_script(flipdrop, sbatch_arguments, tmp_path):
    odd = "it's \"$(echo x)\" `echo y`; *\n#SBATCH " + os.fsdecode(b"\xff")
    (tmp_path / odd).mkdir()
    command = ["othello", "perft", "3", "--moves", odd]
    arguments = ("cluster", "submit", odd, "--shards", 1, "--", *command)
    flipdrop(*arguments, cwd=tmp_path / odd, stdin=b"")
    record = json.loads((tmp_path / odd / odd / "shard-0/shard.json").read_text())
    assert record["command"] == command


def test_campaigns_are_united(flipdrop, tmp_path):
    first = campaign_shard(tmp_path / "a", 0, [b"both", b"first"])
    second = campaign_shard(tmp_path / "b", 1, [b"both", b"second"], seconds=45)
    out = tmp_path / "merged"
    shown = flipdrop("cluster", "merge", second, first, "--out", out, status=1).stdout
    assert "4 findings in 128,000 runs" in shown
    assert {path.read_text() for path in out.glob("corpus/a/*")} == {"both", "first", "second"}
    record = json.loads((out / "campaign.json").read_text())
    assert (record["shards"], record["seconds"]) == ([0, 1], 45)
    # The shards gave the same ids to different inputs.
    inputs = [(out / row["files"]["input"]).read_text() for row in record["findings"]]
    assert inputs == ["0", "0", "1", "1"]


def test_only_the_same_bytes_count_as_one(flipdrop, tmp_path):
    for index, name in enumerate("ab"):
        shard = campaign_shard(tmp_path / name, index, [b"both"])
        (shard / "corpus/a/named").write_text(name)
        next(shard.glob("findings/blocks.*/input")).write_text("same")
    out = tmp_path / "merged"
    assert "3 findings" in flipdrop("cluster", "merge", tmp_path, "--out", out, status=1).stdout
    assert sorted(path.read_text() for path in out.glob("corpus/a/*")) == ["a", "b", "both"]


def test_a_shard_that_exited_well_but_was_interrupted_is_refused(flipdrop, tmp_path):
    campaign_shard(tmp_path / "shard-0/campaign", 0, [], status="interrupted")
    record = json.loads((SAMPLES / "job/shard-0/shard.json").read_text())
    record |= {"command": ["fuzz"], "shard_count": 1, "status": 1}
    (tmp_path / "shard-0/shard.json").write_text(json.dumps(record))
    refusal = flipdrop("cluster", "merge", tmp_path, "--out", tmp_path / "out", status=2).stderr
    assert "its status is interrupted" in refusal


@pytest.mark.parametrize("changes, lost, complaint", [
    ({"seed": 9}, None, "b: foreign"),
    ({"targets": []}, None, "b: foreign"),
    ({"status": "interrupted"}, None, "shard 1 is unusable: its status is interrupted"),
    ({}, "findings/*/input", "input is gone"),
])
def test_a_bad_campaign_is_refused(flipdrop, tmp_path, changes, lost, complaint):
    campaign_shard(tmp_path / "a", 0, [b"x"])
    second = campaign_shard(tmp_path / "b", 1, [b"y"], **changes)
    if lost:
        next(second.glob(lost)).unlink()
    out = tmp_path / "merged"
    assert complaint in flipdrop("cluster", "merge", tmp_path, "--out", out, status=2).stderr
    assert not out.exists()


def test_ctrl_z_pauses_the_children_too(build, tmp_path):
    def becomes(busy):
        for _ in range(3000):
            if processes.measure_descendants(runner.pid).is_busy == busy:
                return True
            time.sleep(0.01)
        return False

    command = ["cluster", "run", tmp_path, "--shard", "0/1", "--", "othello", "perft", "17"]
    with subprocess.Popen([build / "flipdrop", *command], preexec_fn=os.setpgrp) as runner:
        try:
            while processes.measure_descendants(runner.pid).seconds < 0.1:
                time.sleep(0.01)
            runner.send_signal(signal.SIGTSTP)
            os.waitpid(runner.pid, os.WUNTRACED)
            assert becomes(busy=False)
            runner.send_signal(signal.SIGCONT)
            while processes.measure_descendants(runner.pid).is_paused:
                time.sleep(0.01)
            assert becomes(busy=True)
        finally:
            runner.kill()


def test_a_check_is_split_and_added_up(flipdrop, tmp_path):
    run_shards(flipdrop, tmp_path / "job", 2, "check", "othello6.flips", "--time", "0")
    flipdrop("cluster", "merge", tmp_path / "job", "--out", tmp_path / "whole.json")
    whole, *parts = (
        [row["cases"] for row in json.loads(path.read_text())["targets"]]
        for path in (tmp_path / "whole.json", *tmp_path.glob("job/*/check.json"))
    )
    assert all(whole) and whole == [first + second for first, second in zip(*parts)]
