"""othello.read."""

import gzip
import io
import os
import re
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_module import othello, squares_of

pytestmark = pytest.mark.filterwarnings("error")

START = "-" * 27 + "OX------XO" + "-" * 27
SET_UP = "XO" + "-" * 62
WTHOR_HEADER = bytes([20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 232, 7, 8, 0, 22, 0])


def wthor(*moves):
    return WTHOR_HEADER + bytes(6) + bytes([32, 32, *moves]).ljust(62, b"\0")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(content):
        (tmp_path / "games").write_bytes(content.encode() if isinstance(content, str) else content)
        return "games"

    return save


@pytest.mark.parametrize("size", [6, 8])
def test_what_gen_prints_reads_back(flipdrop, saved, size):
    text = flipdrop("othello", "gen", "--count", 2500, "--size", size).stdout
    found = othello.read(saved(text), size)
    assert found.dtype == np.int8 and found.flags.writeable
    assert_array_equal(found, othello.games(2500, size=size))


F5_D6 = {
    "transcript": "f5 d6\n",
    "boj": "2\n5 6\n6 4\n",
    "wthor": wthor(56, 64),
    "pgn": '[Event "x"]\n\n1. f5 d6\n',
    "ggf": f"(;GM[Othello]BO[8 {START.replace('X', '*')} *]B[f5]W[d6];)",
    "sgf": "(;GM[2];B[f5];W[d6])",
    "squares": "[37, 43, -1]\n",
}


@pytest.mark.parametrize("format", F5_D6)
def test_formats(saved, format):
    path = saved(F5_D6[format])
    assert othello.read(path, format=format).tolist() == [squares_of("f5d6")]
    if format != "squares":
        assert othello.read(path).tolist() == [squares_of("f5d6")]


def test_the_start_position_is_a_game_without_moves(saved):
    assert othello.read(saved(f"{START} X\n"), format="obf").tolist() == [squares_of("")]


def test_written_passes_are_dropped(saved):
    moves = "d3c3b3b2f5a3a1c1"
    assert othello.read(saved(f"{moves}--e3\n{moves}--\n")).tolist() == [
        squares_of(moves + "e3"), squares_of(moves)
    ]


def test_field(saved):
    path = saved("one,other\nf5d6,d3c3\n")
    assert othello.read(path, field="other").tolist() == [squares_of("d3c3")]
    with pytest.raises(ValueError, match="'one' and 'other' .* choose with field=\"NAME\""):
        othello.read(path)


def test_the_user_s_own_text_is_not_taken_for_advice(saved):
    with pytest.warns(UserWarning, match="skipped 'see --size 6 or so'") as caught:
        othello.read(saved("f5\nsee --size 6 or so\n"))
    assert caught[0].filename == __file__


def test_a_position_with_no_side(saved):
    path = saved(f"{START};f5\n")
    with pytest.raises(ValueError, match='use side="X" or side="O"'):
        othello.read(path, skip=True)
    for side in "X", othello.BLACK:
        assert othello.read(path, side=side).tolist() == [squares_of("f5")]
    with pytest.raises(ValueError, match="flips nothing"):
        othello.read(path, side="O")


def test_indices_join_with_the_user_s_table(saved):
    path = saved("id,moves\n" + "1,f5\n2,\n3,a1\n4,d3\n" * 700)
    with pytest.warns(UserWarning, match="1400 in all"):
        games, indices = othello.read(path, skip=True, return_index=True)
    assert indices.tolist() == [i for i in range(2800) if i % 4 % 3 == 0]
    assert games[:, 0].tolist() == [37, 19] * 700


def test_open_files(tmp_path):
    text = "name,moves\n" + "기보기보기보,f5d6\n" * 30000
    path = tmp_path / "games.gz"
    path.write_bytes(gzip.compress(text.encode()))
    files = gzip.open(path), gzip.open(path, "rt", encoding="utf-8"), io.StringIO(text)
    for file in *files, io.BytesIO(text.encode("utf-16")):
        with file:
            assert othello.read(file).tolist() == [squares_of("f5d6")] * 30000
            assert not file.closed
    path.write_bytes(path.read_bytes()[:-100])
    with gzip.open(path) as file, pytest.raises(EOFError):
        othello.read(file, skip=True)
    with pytest.raises(ValueError, match="^<file>:1:3: move 2"):
        othello.read(io.BytesIO(b"f5a1"))


UNFIT = {
    "f5d6a1": "games:2:5: move 3 (a1) flips nothing",
    "f5d6z9": "games:2:5: ",
    f"{SET_UP} X;c1": "games:2:1: this game begins from a set-up",
    f"{START} O;e3": "games:2:1: this game begins from a set-up",
    f"{'-' * 14}OX----XO{'-' * 14} X;c2": "games:2:1: this game is on 6x6; to read it, use size=6",
}


@pytest.mark.parametrize("record", UNFIT)
def test_an_unfit_record_raises_or_is_skipped(saved, record):
    path, message = saved(f"f5\n{record}\nd3\n{record}\n"), re.escape(UNFIT[record])
    with pytest.raises(ValueError, match=f"^{message}.*skip=True"):
        othello.read(path)
    with pytest.warns(UserWarning, match=rf"^{message}.*\(skipped; 2 in all\)"):
        assert othello.read(path, skip=True).tolist() == [squares_of("f5"), squares_of("d3")]


@pytest.mark.parametrize("content, message", [
    (wthor(56, 11), "games: game 1"),
    (wthor(56) + wthor(56)[16:], "header"),
    ("f5\n" * 3000 + "a1\n", "games:3001:1: move 1"),
    ("2\n3 2\n4 2\n", "use size=6"),
    ("[37, 43, 18, 19, 26, 29]\n", 'use format="squares"'),
])
def test_the_place_and_cause_are_named(saved, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        othello.read(saved(content))


def test_a_small_game_that_is_also_legal_on_8x8(saved):
    with pytest.warns(UserWarning, match="games:1:1: this game stays within b2-g7.*size=6"):
        othello.read(saved("e6d6c3f6e7f7c5c6g7b4b6d2b2\n"))


@pytest.mark.parametrize("content, message", [
    ("", "games: "), (b"\x1f\x8b\x08" + bytes(40), "zcat"), ("# f5\n", "found no game"),
])
def test_a_file_without_games_is_never_skipped(saved, content, message):
    with pytest.raises(ValueError, match=message):
        othello.read(saved(content), skip=True)


def test_paths(tmp_path):
    path = tmp_path / os.fsdecode(b"\xff \xed\x95\x9c.txt")
    path.write_text("f5\n")
    descriptors = os.listdir("/proc/self/fd")
    for form in path, str(path), bytes(path):
        assert othello.read(form).tolist() == [squares_of("f5")]
    for wrong, error in [(tmp_path / "none", FileNotFoundError), (tmp_path, IsADirectoryError),
                         (0, TypeError), ([path], TypeError), (f"{path}\0x", ValueError)]:
        with pytest.raises(error):
            othello.read(wrong)
    for name, value in [("format", "wtb"), ("field", ""), ("field", "a\0b"), ("field", 2),
                        ("side", 2)]:
        with pytest.raises(ValueError, match=f"{name} is"):
            othello.read(path, **{name: value})
    assert os.listdir("/proc/self/fd") == descriptors


def test_a_pipe_that_another_thread_fills(tmp_path):
    """More than a pipe holds, so this would hang if reading kept the interpreter's lock."""
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def fill():
        with open(pipe, "wb", buffering=0) as end:
            for _ in range(30):
                end.write(b"f5d6\n" * 800)

    threading.Thread(target=fill, daemon=True).start()
    assert othello.read(pipe).shape == (24000, 60)
