"""`othello gen` and `blocks gen`, whose bytes are promised for good."""

import hashlib
import json

import pytest

KNOWN = {
    "othello gen --count 5000": "d6af543ebb634aa7",
    "othello gen --count 5000 --size 6 --seed 18446744073709551615": "8e22c9036cfb2f6c",
    "othello gen --count 3000 --output boj --seed 1": "b071b35928a0ae3f",
    "othello gen --count 1500 --output plies --seed 2": "5fc2791216e22be3",
    "othello gen --count 5000 --output summary": "c489c48fedd0e5ef",
    "blocks gen --count 2000": "77793b33371f4e5c",
    "blocks gen --count 60 --size 50 --style chain --seed 3": "35beed400f4381d0",
    "blocks gen --count 500 --size 17 --blocks 255 --style stack": "1d2aa0bec45f64c2",
}


@pytest.fixture
def generate(flipdrop):
    return lambda command, *more: flipdrop(*command.split(), *more, stdin=b"").stdout


@pytest.mark.parametrize("command", KNOWN)
def test_known_answers_on_every_backend_and_thread_count(generate, backends, command):
    for threads, backend in enumerate(backends, 1):
        output = generate(command, "--backend", backend, "--threads", threads)
        assert hashlib.sha256(output).hexdigest()[:16] == KNOWN[command], backend


@pytest.mark.parametrize("output", ["transcript", "boj", "plies"])
def test_shards_join_and_a_smaller_count_is_a_prefix(generate, output):
    command = f"othello gen --output {output} --count"
    whole = generate(command, 4500)
    assert b"".join(generate(command, 4500, "--shard", f"{i}/7") for i in range(7)) == whole
    assert whole.startswith(generate(command, 77)) and generate(command, 0) == b""


@pytest.mark.parametrize("output", ["plies", "summary", "transcript"])
def test_replaying_the_games_gives_the_same_output(flipdrop, generate, output):
    games = generate("othello gen --count 3000")
    replayed = flipdrop("othello", "replay", "--output", output, stdin=games).stdout
    assert replayed == generate("othello gen --count 3000 --output", output)


def test_logs_keep_the_contests_promises(flipdrop, generate):
    logs = generate("othello gen --count 2500 --output boj")
    lines = flipdrop("othello", "replay", "--output", "summary", stdin=logs).stdout.splitlines()
    assert {b"games: 2500", b"finished: 2500", b"draws: 0", b"passes: 0"} <= set(lines)


def test_boards_have_the_size_and_blocks_asked_for(flipdrop, generate):
    boards = generate("blocks gen --count 20 --size 50 --style chain")
    assert flipdrop("blocks", "solve", stdin=boards).stdout == b"200\n" * 20
    board = json.loads(generate("blocks gen --count 1 --size 12 --blocks 3"))
    assert [len(row) for row in board] == [12] * 12
    assert len({cell for row in board for cell in row}) == 3 + 1


@pytest.mark.parametrize(
    "command, message",
    [
        ("othello gen", "--count"),
        ("othello gen 10", "--count"),
        ("othello gen --count 1 --size 7", "--size"),
        ("othello gen --count 1 --size 8 --output boj", "6x6"),
        ("blocks gen --count 1 --size 65", "--size"),
        ("blocks gen --count 1 --backend abacus", "abacus"),
    ],
)
def test_usage_errors(flipdrop, command, message):
    done = flipdrop(*command.split(), status=2)
    assert message in done.stderr and not done.stdout
