"""The numpy module in a user's program: the examples, threads, fork, memory and the harness."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from installation import RIGHT_PAIR
from numpy.testing import assert_array_equal
from numpy_module import FOLDER, ROOT, othello

EXAMPLES = ROOT / "docs/examples"


@pytest.fixture
def python(tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-B", *map(str, arguments)], cwd=tmp_path, capture_output=True,
            env={**os.environ, "PYTHONPATH": str(FOLDER)}, text=True, timeout=120,
        )
        assert done.returncode == 0, (done.stdout, done.stderr)
        return done.stdout

    return run


def test_the_manual(python, tmp_path):
    (tmp_path / "games.txt").write_text("f5d6c3\nf5a1\n")
    code = f"import doctest; print(*doctest.testfile({str(ROOT / 'docs/python.md')!r}, False))"
    assert re.fullmatch(r"0 [1-9]\d*\n", python("-c", code))


def test_the_token_example(python, tmp_path):
    # Real duplicates need a million games, so these are planted, turned half round.
    code = (
        "import numpy, runpy; from flipdrop import othello; games = othello.games;"
        "half = games(200, 1); turned = numpy.where(half < 0, half, 63 - half);"
        "othello.games = lambda count, seed: numpy.concatenate([half, turned]);"
        f"runpy.run_path({str(EXAMPLES / 'tokens.py')!r})"
    )
    assert python("-c", code, 400, "set.npz") == "180 training and 20 test games; 200 duplicates\n"
    saved = np.load(tmp_path / "set.npz")
    tokens, masks = (np.concatenate([saved[f"train_{x}"], saved[f"test_{x}"]])
                     for x in ("tokens", "masks"))
    assert_array_equal(tokens - 1, othello.games(200, seed=1))
    assert np.flatnonzero(masks[0, 0]).tolist() == [19, 26, 37, 44]
    is_legal = np.take_along_axis(masks, tokens[..., None] - 1, axis=2)[..., 0]
    assert_array_equal(is_legal, tokens > 0)


def test_the_self_play_example(python):
    """Random play has Black winning 45.4% and White 50.4%; each bound is about 4 deviations."""
    black, white, drawn = map(int, re.findall(r"\d+", python(EXAMPLES / "selfplay.py", 10000)))
    assert black + white + drawn == 10000
    assert abs(black - 4540) < 200 and abs(white - 5040) < 200


THREADS_AND_FORK = """
import os, threading
from concurrent.futures import ThreadPoolExecutor
from flipdrop import blocks, othello

def work(seed):
    games = othello.games(1500, seed)
    black, white, legal = othello.positions(games)
    after = othello.step(black[:, 8], white[:, 8], games[:, 8])
    return b"".join(each.tobytes() for each in (legal, *after, othello.rollouts(*after[:2], 2)))

expected = list(map(work, range(4)))
with ThreadPoolExecutor(4) as pool:
    others = pool.map(work, list(range(4)) * 5)
    for seed in range(4):
        if (child := os.fork()) == 0:
            os._exit(work(seed) != expected[seed])
        assert os.waitpid(child, 0)[1] == 0
    print(list(others) == expected * 5)
"""


def test_threads_and_a_fork_among_them(python):
    assert python("-c", THREADS_AND_FORK) == "True\n"


MEMORY = """
import re
from flipdrop import othello

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

before = peak()
games = othello.games(400_000)
print((peak() - before) / games.nbytes)
"""


def test_games_need_little_more_memory_than_their_result(python):
    assert 0.5 < float(python("-c", MEMORY)) < 1.5


def test_the_harness_needs_neither_the_module_nor_numpy(flipdrop, root, tmp_path):
    """The module is on the path, and even imported at start-up."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, flipdrop.othello\nsys.modules['numpy'] = None\n"
    )
    environment = {**os.environ, "PYTHONPATH": f"{FOLDER}:{tmp_path}"}
    for command in "fuzz", "stress":
        assert flipdrop(command, "--help", env=environment).stderr == ""
    results = root / "tests/samples/version-1/results.json"
    assert flipdrop("report", results, env=environment).stdout
    (tmp_path / "pair.c").write_text(RIGHT_PAIR)
    assert "proved" in flipdrop("prove", "--candidate", tmp_path / "pair.c", env=environment).stdout
