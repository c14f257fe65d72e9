"""`flipdrop cluster` on a real one-node Slurm. `make trial-cluster` runs this."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

CONFIGURATION = """\
ClusterName=trial
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes={host} Default=YES State=UP
"""


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def wait_until(what, condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.2)


def queue_is_empty():
    return not output_of("squeue", "--noheader")


def wait_for_the_queue():
    wait_until("the queue is empty", queue_is_empty)


@pytest.fixture(scope="module", autouse=True)
def slurm():
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    for tool in ("ip", "munged", "slurmctld", "slurmd"):
        assert shutil.which(tool), f"{tool} is missing: apt-get install slurm-wlm munge iproute2"
    assert not output_of("ip", "address", "show", "up"), "run this through make trial-cluster"
    output_of("ip", "link", "set", "lo", "up")
    # Without a second address, getaddrinfo thinks that the host has no IPv4.
    output_of("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        home = Path(name)
        home.chmod(0o755)
        host = socket.gethostname().partition(".")[0]
        (home / "slurm.conf").write_text(CONFIGURATION.format(host=host, home=home))
        os.environ["SLURM_CONF"] = str(home / "slurm.conf")
        output_of("mungekey", "--create", f"--keyfile={home}/munge.key")
        files = (f"--{part}-file={home}/munge.{part}" for part in ("key", "pid", "seed"))
        daemons = [subprocess.Popen(["munged", "-F", f"--socket={home}/munge.socket", *files])]
        try:
            wait_until("munge listens", (home / "munge.socket").exists, 20)
            daemons += [subprocess.Popen([daemon, "-D"]) for daemon in ("slurmctld", "slurmd")]
            wait_until("the node is idle", lambda: output_of("sinfo", "-ho%t") == "idle\n", 60)
            yield
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()


def test_perft_is_added_up(flipdrop, tmp_path):
    job = tmp_path / "it's 100%j $(touch x)"
    command = ["othello", "perft", 10, "--divide"]
    flipdrop("cluster", "submit", job, "--shards", 3, "--", *command)
    wait_for_the_queue()
    merged = flipdrop("cluster", "merge", job).stdout
    assert merged == flipdrop(*command).stdout
    assert merged.splitlines()[-1] == "24571284"
    assert sorted(os.listdir(job / "logs")) == ["0.log", "1.log", "2.log"]


def test_games_are_joined(flipdrop, tmp_path):
    command = ["othello", "gen", "--count", 5000, "--seed", 7]
    flipdrop("cluster", "submit", "games", "--shards", 3, "--", *command, cwd=tmp_path)
    wait_for_the_queue()
    assert flipdrop("cluster", "merge", tmp_path / "games").stdout == flipdrop(*command).stdout


def test_a_killed_task_is_named_and_rerun_alone(flipdrop, tmp_path):
    job, merged = tmp_path / "night", tmp_path / "campaign"
    command = ["fuzz", "othello6.flips", "--time", 10, "--jobs", 1]
    array = flipdrop("cluster", "submit", job, "--shards", 3, "--", *command).stdout.strip()
    record = job / "shard-1/campaign/campaign.json"
    wait_until("shard 1 is fuzzing", lambda: record.exists() or queue_is_empty())
    assert record.exists(), (job / "logs/1.log").read_text()
    output_of("scancel", f"{array}_1")
    wait_for_the_queue()

    refusal = flipdrop("cluster", "merge", job, "--out", merged, status=2).stderr
    assert "shard 1 is unusable" in refusal and "shard 0" not in refusal
    assert not merged.exists()

    assert "Submitted shards 1." in flipdrop("cluster", "submit", job).stderr
    wait_for_the_queue()
    assert "No findings" in flipdrop("cluster", "merge", job, "--out", merged).stdout
    assert json.loads((merged / "campaign.json").read_text())["shards"] == [0, 1, 2]
    inputs = {path.name for path in job.glob("shard-*/campaign/corpus/*/*")}
    assert inputs and {path.name for path in merged.glob("corpus/*/*")} == inputs
