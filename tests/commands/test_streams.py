"""How the game commands treat files, pipes, terminals and memory."""

import bz2
import gzip
import json
import lzma
import os
import pty
import random
import select
import signal
import subprocess

import pytest

READERS = {"othello replay": b"f5d6\n", "blocks solve": b"[[1,0,0],[1,1,1]]\n"}


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    "content, message",
    [
        (None, "No such file"),
        ("folder", "folder"),
        (b"", "empty"),
        (b"\n# nothing\n", "found no"),
        *[(packer.compress(b"f5"), "zcat FILE | flipdrop") for packer in (gzip, bz2, lzma)],
        (random.Random(1).randbytes(5000), "binary"),
        (bytes(3 << 20), "binary"),
    ],
    ids=["missing", "folder", "empty", "blank", "gzip", "bzip2", "xz", "junk", "zeros"],
)
def test_an_unusable_file_spares_the_others(flipdrop, tmp_path, command, content, message):
    bad = tmp_path / "bad"
    if content == "folder":
        bad.mkdir()
    elif content is not None:
        bad.write_bytes(content)
    done = flipdrop(*command.split(), bad, "-", stdin=READERS[command], status=2)
    assert done.stdout == flipdrop(*command.split(), stdin=READERS[command]).stdout
    assert f"{bad}: " in done.stderr.decode("ascii") and message.encode() in done.stderr


def test_file_names_stay_text(flipdrop, tmp_path):
    name = os.fsdecode('기보 "\\\x1b'.encode() + b"\xff\xed\xa0\x80")
    (tmp_path / name).write_text("f5f5")
    done = flipdrop("othello", "replay", name, name, "--output", "jsonl", cwd=tmp_path, status=1)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["game"], row["file"]) for row in rows] == [
        (number, '기보 "\\\x1b' + "\ufffd" * 4) for number in (1, 2)
    ]
    assert done.stderr.startswith('기보 "\\\\x1b\\xff')


@pytest.mark.parametrize("command", [*READERS, "othello gen --count 9", "blocks gen --count 9"])
def test_a_full_disk_is_an_error(build, command):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [build / "flipdrop", *command.split()],
            input=READERS.get(command, b""),
            stdout=full,
            stderr=subprocess.PIPE,
        )
    assert done.returncode == 2 and b"No space left" in done.stderr


@pytest.mark.parametrize("restore_signals", [True, False])
def test_a_closed_pipe_ends_the_command_quietly(build, restore_signals):
    command = [build / "flipdrop", "othello", "gen", "--count", str(10**15)]
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    with subprocess.Popen(command, restore_signals=restore_signals, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


def test_plies_never_go_to_a_terminal(build):
    near, far = pty.openpty()
    command = [build / "flipdrop", "othello", "gen", "--count", "1", "--output", "plies"]
    done = subprocess.run(command, stdout=far, stderr=subprocess.PIPE)
    os.close(near), os.close(far)
    assert done.returncode == 2 and b"binary" in done.stderr


@pytest.mark.parametrize(
    "command, record, answer",
    [
        ("othello replay --output transcript", b"f5\n", b"f5\n"),
        ("othello replay --output transcript", b"2\n3 2\n4 2\n", b"b3b4\n"),
        ("othello replay --output transcript", b'[Event "x"]\n1. f5 *\n', b"f5\n"),
        ("othello replay --output transcript", b'{\n"moves": "f5"\n}\n', b"f5\n"),
        ("othello replay --output transcript", b"id,moves\n1,f5\n", b"f5\n"),
        ("blocks solve", b"[[1,0,0],\n[1,1,1]]\n", b"1\n"),
        ("blocks solve", b"3\n0 0 0\n1 0 0\n1 1 1\n", b"1\n"),
        ("blocks solve", b"1 0 0\n1 1 1\n\n", b"1\n"),
    ],
)
def test_a_record_is_answered_once_it_is_complete(build, command, record, answer):
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    with subprocess.Popen([build / "flipdrop", *command.split()], **pipes) as process:
        for _ in range(3):
            process.stdin.write(record)
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline() == answer


def test_threads_change_neither_output_nor_messages(flipdrop):
    games = flipdrop("othello", "gen", "--count", 20000).stdout.splitlines()
    games[::97] = [f"f5{game}\nnote" for game in games[::97]]
    runs = [
        flipdrop("othello", "replay", "--threads", threads, stdin="\n".join(games), status=1)
        for threads in (1, 4)
    ]
    assert runs[0].stdout == runs[1].stdout and runs[0].stderr == runs[1].stderr


def peak_mebibytes(process):
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


@pytest.mark.parametrize(
    "command, record",
    [
        ("othello replay --output summary", b"e6f4e3f6g5d6e7f5c5 " + b"x" * 80 + b"\n"),
        ("othello replay --output summary", b"f5" * 50),
        ("blocks solve", b"[[" + b"0," * 49 + b"0]]"),
        ("othello replay --output summary", b'{"moves": "f5", "' + b"x" * 80 + b'": '),
    ],
    ids=["games", "one-endless-line", "boards", "one-endless-object"],
)
def test_memory_stays_flat(build, command, record):
    command = [build / "flipdrop", *command.split(), "--threads", "64"]
    quiet = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with subprocess.Popen(command, stdin=subprocess.PIPE, **quiet) as process:
        for _ in range(80):
            process.stdin.write(record * 10000)
        assert peak_mebibytes(process) < 64


@pytest.mark.parametrize("command", [*READERS, "othello gen", "blocks gen"])
def test_help_has_examples(flipdrop, command):
    text = flipdrop(*command.split(), "--help").stdout
    assert f"flipdrop {command}" in text.split("examples:")[1]
