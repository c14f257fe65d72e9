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


START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
WHITE_FIRST = "------XO-----XOOO--OXO----X--------- O"
OPENINGS = {
    "moves": ("--moves", "f5d6c3"),
    "a pass to come": ("--moves", "d3c3b3b2f5a3a1c1"),
    "a pass left out": ("--moves", "d3c3b3b2f5a3a1c1e3"),
    "a finished game": ("--moves", "e6f4e3f6g5d6e7f5c5"),
    "white first": ("--position", WHITE_FIRST),
    "a set-up and a move": ("--position", WHITE_FIRST, "--moves", "a3"),
    "a first pass": ("--position", "OX" + "-" * 62 + " X"),
    "a finished set-up": ("--position", "X" + "-" * 35 + " O"),
}


@pytest.mark.parametrize("opening", OPENINGS.values(), ids=OPENINGS)
def test_games_from_an_opening_are_read_back(flipdrop, generate, opening):
    given = dict(zip(opening[::2], opening[1::2]))
    head = (given["--position"] + ";" if "--position" in given else "") + given.get("--moves", "")
    games = generate("othello gen --count 600", *opening)
    assert [line.startswith(head) for line in games.decode().splitlines()] == [True] * 600
    for output in ("plies", "summary"):
        replayed = flipdrop("othello", "replay", "--output", output, stdin=games).stdout
        assert replayed == generate("othello gen --count 600 --output", output, *opening)
    assert b"\nfinished: 600\n" in replayed


def test_the_standard_start_gives_the_plain_games(generate):
    command = "othello gen --count 2500 --seed 4"
    assert generate(command, "--position", START, "--moves", "") == generate(command)


def test_games_from_an_opening_do_not_depend_on_threads_or_shards(generate):
    command = "othello gen --count 5000 --moves f5d6"
    whole = generate(command, "--threads", 1)
    assert len(set(whole.splitlines())) == 5000
    assert b"".join(generate(command, "--threads", 3, "--shard", f"{i}/2") for i in (0, 1)) == whole


def test_logs_begin_with_the_given_moves(flipdrop, generate):
    logs = generate("othello gen --count 50 --output boj --moves b3b4")
    games = flipdrop("othello", "replay", "--output", "transcript", stdin=logs).stdout
    assert [game[:4] for game in games.splitlines()] == [b"b3b4"] * 50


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
        ("othello gen --count 1 --moves f5f5", "--moves, column 3"),
        ("othello gen --count 1 --position XO", "--position takes 64 or 36 squares"),
        ("othello gen --count 1 --output boj --position XO" + "-" * 34 + "X", "a set-up"),
        ("othello gen --count 1 --output boj --moves c2b2a2a1e4c5c6a3d2", "no pass and no tie"),
        ("blocks gen --count 1 --size 65", "--size"),
        ("blocks gen --count 1 --backend abacus", "abacus"),
    ],
)
def test_usage_errors(flipdrop, command, message):
    done = flipdrop(*command.split(), status=2)
    assert message in done.stderr and not done.stdout
