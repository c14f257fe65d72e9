"""Starting, watching and reaping children."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import children, processes

# Prints the id of a grandchild that has left the child's session.
ESCAPE = "setsid sh -c 'echo $$; exec sleep 600' &"


def python(code):
    home = str(Path(children.__file__).parent.parent)
    start = f"import sys; sys.path.insert(0, {home!r}); from harness import children\n"
    return [sys.executable, "-B", "-c", start + code]


def ends(process):
    for _ in range(3000):
        try:
            if Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


def test_input_output_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("GONE", "here")
    script = 'cat; echo "$ADDED ${GONE-unset} $(pwd -P)" >&2'
    done = children.run(
        ["sh", "-c", script], input=b"x" * 10**6, env={"ADDED": "a", "GONE": None}, cwd=tmp_path
    )
    assert done == (0, b"x" * 10**6, f"a unset {tmp_path.resolve()}\n".encode())


def test_a_status_must_be_accepted():
    with pytest.raises(children.Failed, match="sh exited with status 3\n  why"):
        children.run(["sh", "-c", "echo why >&2; exit 3"])
    assert children.run(["sh", "-c", "exit 3"], accept=(3,)).status == 3
    crash = children.run(["sh", "-c", "ulimit -c 0; kill -SEGV $$"], accept=children.ANY_STATUS)
    assert children.describe(crash.status) == "crashed (Segmentation fault)"
    with pytest.raises(FileNotFoundError):
        children.run(["/no/such/program"])


@pytest.mark.parametrize("victim", ["$$", "$PPID"])
def test_a_killed_child_or_keeper_gives_no_verdict(victim):
    with pytest.raises(children.Failed, match="was killed"):
        children.run(["sh", "-c", f"kill -9 {victim}; sleep 600"], accept=children.ANY_STATUS)


def test_ignored_sigchld_loses_no_status():
    code = "import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
    code += "print(children.run(['sh', '-c', 'exit 3'], accept=(3,)).status)"
    assert children.run(python(code)).output == "3\n"


def test_threads_may_run_children():
    with ThreadPoolExecutor(4) as pool:
        said = pool.map(lambda n: int(children.run(["echo", str(n)]).output), range(12))
    assert list(said) == list(range(12))


def test_closing_ends_a_grandchild_in_another_session():
    with children.Child(["sh", "-c", f"{ESCAPE} wait"], stdout=children.PIPE) as child:
        grandchild = int(child.read())
    assert not Path(f"/proc/{grandchild}").exists()


@pytest.mark.parametrize("before", [signal.SIGCONT, signal.SIGSTOP])
def test_nothing_outlives_a_parent_whose_whole_group_is_killed(before):
    command = python(f"children.run(['sh', '-c', {ESCAPE + ' wait'!r}], stdout=None)")
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as parent:
        grandchild = int(parent.stdout.readline())
        family = processes.descendants(parent.pid)
        for process in family:
            os.kill(process, before)
        os.killpg(parent.pid, signal.SIGKILL)
    assert grandchild in family and all(map(ends, family))


@pytest.mark.parametrize("script", ["sleep 600", "while :; do :; done"])
def test_sleeping_and_spinning_both_use_up_the_limit(script):
    with pytest.raises(children.Hung):
        children.run(["sh", "-c", script], limit=0.1)


def test_a_pause_is_no_hang(monkeypatch):
    monkeypatch.setattr(children, "LONGEST_PAUSE_SECONDS", 0.6)
    with pytest.raises(children.Paused):
        children.run(["sh", "-c", "kill -STOP $$"], limit=0.3)


def test_a_scratch_folder_is_removed_after_sigkill():
    code = "import os\nwith children.scratch_folder('flipdrop-') as folder:\n"
    code += "    print(folder, folder.is_dir(), flush=True); os.kill(os.getpid(), 9)"
    folder, existed = subprocess.run(python(code), stdout=subprocess.PIPE, text=True).stdout.split()
    deadline = time.monotonic() + 60
    while os.path.exists(folder) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert existed == "True" and not os.path.exists(folder)
