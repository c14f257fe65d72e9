"""Every wrong solution is caught on a smallest input, with the right verdict."""

import json
import re
import resource
import shutil
import subprocess
import sys

import pytest
from stressing import FEW, LANGUAGES, SOLUTIONS, notes, shown_size, solution, stress

GIVEN = ["--input", "-"]
ABOVE_FROM_ROW_1 = {
    "py": ("range(0, r)", "range(1, r)"),
    **dict.fromkeys(["c", "cpp", "java", "js"], ("above = 0", "above = 1")),
}


def when(condition, action):
    return ("    side = len(board)\n", f"    side = len(board)\n    if {condition}: {action}\n")


@pytest.mark.parametrize("language", LANGUAGES)
def test_missing_an_obstacle_in_the_top_row_is_caught(flipdrop, tmp_path, language):
    wrong = solution(tmp_path, f"blocks.{language}", ABOVE_FROM_ROW_1[language])
    saved = tmp_path / "board.json"
    report = stress(flipdrop, wrong, "wrong answer", "--save", saved)
    assert shown_size(report) == "4x4, 1 block"
    assert f"\n{saved.read_text()}" in report
    assert f"\nexpected: {flipdrop('blocks', 'solve', saved).stdout}actual: " in report


@pytest.mark.parametrize(
    "language, run, most_moves", [*((language, 2, 5) for language in LANGUAGES), ("c", 4, 16)]
)
def test_missing_a_long_run_is_caught(flipdrop, tmp_path, language, run, most_moves):
    wrong = solution(tmp_path, f"othello.{language}", ("run < 6", f"run < {run}"))
    saved = tmp_path / "log.txt"
    report = stress(flipdrop, wrong, "wrong answer", "--save", saved)
    assert int(shown_size(report).split()[0]) <= most_moves
    assert f"ply {saved.read_text().split()[0]}: " in report
    assert f"\n{saved.read_text()}" in report
    assert f"\nexpected:\n{flipdrop('othello', 'replay', saved).stdout}actual:\n" in report


def test_a_saved_input_can_be_retried(flipdrop, tmp_path):
    wrong = solution(tmp_path, "blocks.py", ABOVE_FROM_ROW_1["py"])
    saved = tmp_path / "board.json"
    report = stress(flipdrop, wrong, "wrong answer", "--save", saved, "--seed", 7)
    assert report.endswith("\nseed: 7\n")
    explanation = flipdrop("blocks", "solve", "--explain", saved).stdout
    assert all(line.strip() in report for line in explanation.splitlines())
    assert saved.read_text() in stress(flipdrop, wrong, "wrong answer", "--input", saved)
    passed = stress(flipdrop, SOLUTIONS / "blocks.py", "passed", "--input", saved)
    assert "right on 1 case\n" in passed


@pytest.mark.parametrize(
    "condition, size",
    [
        ("side == 50 and any(map(any, board))", "50x50, 1 block"),
        ("any(200 in row for row in board)", "4x4, 1 block"),
        ("len(set(sum(board, []))) > 3 and side > 5", "6x6, 3 blocks"),
    ],
)
def test_a_fault_of_large_inputs_is_shrunk(flipdrop, tmp_path, condition, size):
    wrong = solution(tmp_path, "blocks.py", when(condition, "return -1"))
    saved = tmp_path / "board.json"
    assert shown_size(stress(flipdrop, wrong, "wrong answer", "--save", saved)) == size
    assert len(json.loads(saved.read_text())) == int(size.partition("x")[0])
    flipdrop("blocks", "solve", saved)


def test_no_time_is_too_short_for_the_whole_first_stage(flipdrop, tmp_path):
    right = stress(flipdrop, SOLUTIONS / "blocks.py", "passed", seconds=0.001)
    assert "1521  completed" in right and "1524 cases, but 3 of 4 stages need more" in right
    wrong = solution(tmp_path, "blocks.py", when("side == 4 and all(map(all, board))", "return 9"))
    assert shown_size(stress(flipdrop, wrong, "wrong answer", seconds=0.001)) == "4x4, 4 blocks"


def test_too_slow_a_solution_is_inconclusive_but_meets_every_stage(build, tmp_path):
    """Also with a Python that has no os.memfd_create."""
    slow = solution(tmp_path, "blocks.py", when("True", "__import__('time').sleep(0.05)"))
    shorter_minute = """import os, sys
del os.memfd_create
from harness import __main__
from harness.stress import search
search.FIRST_STAGE_SECONDS = 0.3
sys.exit(__main__.main(sys.argv[1:]))"""
    done = subprocess.run(
        [sys.executable, "-Bc", shorter_minute, "stress", "blocks", slow, "--time", "0.1"],
        cwd=build / "share/flipdrop/python", capture_output=True, text=True,
    )
    assert done.returncode == 2, done.stderr
    assert int(re.match(r"inconclusive: .* too few .* --time (\d+)\n", done.stdout)[1]) > 1521 / 20
    assert len(re.findall(r" [1-9]\d*  of \d+: out of time", done.stdout)) == 4


@pytest.mark.parametrize(
    "name, saved_as, edits, after, cause",
    [
        ("blocks.py", None, [when("max(map(max, board)) > 9", "1 / 0")], "", "id 1 is unused"),
        ("blocks.py", None, [("return removed", "print(removed)")], "", "returned nothing"),
        ("blocks.py", None, [("return removed", "return str(removed)")], "", "its type"),
        ("othello.py", None, [('"".join', '" ".join')], "", "spacing"),
        ("othello.py", None, [("print(text)", "print(turn)\nprint(text)")], "", "debug print"),
        ("blocks.py", "othello.py", [], "", "flipdrop stress blocks"),
        ("blocks.py", "othello.py", [], "solution(eval(input()))", "flipdrop stress blocks"),
        ("blocks.c", "othello.c", [], "", "flipdrop stress blocks"),
        ("othello.py", "blocks.py", [], "", "flipdrop stress othello"),
    ],
)
def test_a_cause_beyond_the_rules_is_named(flipdrop, tmp_path, name, saved_as, edits, after, cause):
    path = solution(tmp_path, name, *edits, after=after, saved_as=saved_as)
    report = flipdrop("stress", path.stem, path, "--time", "1e15", status=1).stdout
    assert cause in report.partition("likely cause:")[2] and "why the expected" not in report


def test_a_reliance_on_the_order_of_ids_is_noted(flipdrop, tmp_path):
    fails = when("(ids := list(filter(None, sum(board, [])))) and ids[0] > min(ids)", "return 9")
    report = stress(flipdrop, solution(tmp_path, "blocks.py", fails), "wrong answer")
    assert "another order" in notes(report)[0] and "why the expected" in report


def test_a_fault_that_a_driver_would_hide_is_caught(flipdrop, tmp_path):
    hidden = "import os\nsys.exit('FLIPDROP_REQUESTS' not in os.environ)\n"
    stress(flipdrop, solution(tmp_path, "othello.py", after=hidden), "crash", *GIVEN)


def test_an_error_in_the_solution_is_not_taken_for_test_code(flipdrop, tmp_path):
    main = "int main() { return solution(0, 0, 0); }\n"
    broken = solution(tmp_path, "blocks.c", ("return removed;", "return gone;"), after=main)
    assert "gone" in stress(flipdrop, broken, "compile error")
    stress(flipdrop, solution(tmp_path, "blocks.py", after="TABLE = 1 / 0\n"), "crash")


@pytest.mark.parametrize(
    "language, kind, size, status, said",
    [
        ("c", resource.RLIMIT_AS, 8 << 30, 2, "but the run under sanitizers could not be done"),
        ("c", resource.RLIMIT_FSIZE, 4096, 2, "even an empty c program"),
        ("java", resource.RLIMIT_AS, 1 << 30, 2, "java"),
    ],
)
def test_the_machines_limits_accuse_nobody(flipdrop, language, kind, size, status, said):
    done = flipdrop(
        "stress", "blocks", SOLUTIONS / f"blocks.{language}", "--input", "-", stdin=FEW["blocks"],
        preexec_fn=lambda: resource.setrlimit(kind, (size, size)), status=status,
    )
    assert said in (done.stdout + done.stderr).lower()


@pytest.mark.parametrize(
    "name, edits, after, said",
    [
        ("blocks.py", [when("board[3][3]", "board[4]")], "", 'blocks.py", line 21'),
        ("blocks.py", [when("board[3][3]", "exit()")], "", "exited instead of returning"),
        ("othello.py", [], "sys.exit(3)\n", "exited with status 3"),
        ("blocks.c", [("return removed;", "return *(volatile int *)8;")], "", "blocks.c:31"),
        ("blocks.java", [("left + width <=", "left <")], "", "ArrayIndexOutOfBoundsException"),
        ("blocks.js", [("bottom < board", "bottom <= board")], "", "blocks.js:5"),
    ],
)
def test_a_crash_shows_its_cause(flipdrop, tmp_path, name, edits, after, said):
    assert said in stress(flipdrop, solution(tmp_path, name, *edits, after=after), "crash")


def test_only_a_number_is_an_answer(flipdrop, tmp_path):
    wrong = solution(tmp_path, "blocks.py", ("return removed", "return removed > 0"))
    stress(flipdrop, wrong, "wrong answer")


@pytest.mark.parametrize("language", ["py", "c", "java", "js"])  # C++ is built as C is
def test_a_compile_error_names_the_users_file(flipdrop, tmp_path, language):
    broken = solution(tmp_path, f"blocks.{language}", after="\n)\n")
    assert str(broken) in stress(flipdrop, broken, "compile error").partition("\n")[2]


def test_luck_with_undefined_behaviour_is_told_from_a_wrong_answer(flipdrop, tmp_path):
    """On a layout that comes after the time is up."""
    overrun = "volatile int beyond = board[0][rows == 4 && removed == 2 ? columns : 0];"
    lucky = solution(tmp_path, "blocks.c", ("return removed;", f"{overrun}\nreturn removed;"))
    report = stress(flipdrop, lucky, "undefined behaviour", seconds=0.001)
    assert "heap-buffer-overflow" in report and f"{lucky}:31" in report


def test_an_uninitialised_variable_is_caught(flipdrop, tmp_path):
    lucky = solution(tmp_path, "blocks.c", ("return removed;", "int x; return removed + (x < 0);"))
    report = flipdrop("stress", "blocks", lucky, *GIVEN, stdin=FEW["blocks"], status=1).stdout
    assert report.startswith(("undefined behaviour", "wrong answer"))


def test_what_a_solution_prints_cannot_steer_the_terminal(flipdrop, tmp_path):
    wrong = solution(tmp_path, "othello.py", after="print('\\x1b[2J')\n")
    report = stress(flipdrop, wrong, "wrong answer")
    assert "\x1b" not in report and "\\x1b[2J" in report


def test_a_command_runs_in_an_empty_folder_and_its_last_line_counts(flipdrop, tmp_path):
    main = """
import os
assert not os.listdir()
open("litter", "w").close()
board = [list(map(int, input().split())) for _ in range(int(input()))]
print("debug", board)
print(solution(board), " \\n")
"""
    solution(tmp_path, "blocks.py", after=main)
    command = ["--", sys.executable, "-S", "blocks.py"]
    flipdrop("stress", "blocks", *GIVEN, *command, stdin=FEW["blocks"], cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["blocks.py"]
    done = flipdrop("stress", "blocks", "--", "echo", "0", status=1)
    assert shown_size(done.stdout) == "4x4, 1 block"


@pytest.mark.parametrize("game, job", [("blocks", "solve"), ("othello", "replay")])
def test_flipdrop_itself_passes(flipdrop, build, game, job):
    flipdrop("stress", game, *GIVEN, "--", build / "flipdrop", game, job, stdin=FEW[game])


@pytest.mark.parametrize(
    "arguments, stdin, said",
    [
        (["blocks"], "", "either a SOURCE or -- COMMAND"),
        (["blocks", "absent.py"], "", "absent.py: No such file"),
        (["blocks", "empty.py"], "", "empty.py: the file is empty"),
        (["blocks", "main.rb"], "", "-- COMMAND"),
        (["blocks", "--", "absent-program"], "", "absent-program: no such program"),
        (["blocks", "imports.py"], "", "imports absent_module, which is not installed"),
        (["blocks", "imports.js"], "", "imports absent_module, which is not installed"),
        (["blocks", "blocks.py", "--save", "blocks.py"], "", "would overwrite the solution"),
        (["blocks", "blocks.py", "--save", "absent/board"], "", "a folder that exists"),
        (["blocks", "blocks.py", "--input", "-"], "[[1,0,0],[1,1,1]]", "problem's constraints"),
        (["blocks", "blocks.py", "--input", "-"], "[[1,1],[1,1]]", "cannot be used"),
        (["othello", "blocks.py", "--input", "-"], "2\n3 2\n4 2\n", "no pass and no tie"),
    ],
)
def test_trouble_is_named(flipdrop, tmp_path, arguments, stdin, said):
    solution(tmp_path, "blocks.py")
    solution(tmp_path, "blocks.py", before="import absent_module\n", saved_as="imports.py")
    solution(tmp_path, "blocks.js", before="require('absent_module');\n", saved_as="imports.js")
    (tmp_path / "empty.py").touch()
    (tmp_path / "main.rb").write_text("puts 0\n")
    assert said in flipdrop("stress", *arguments, stdin=stdin, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "language, package",
    [("c", "gcc"), ("cpp", "g++"), ("java", "default-jdk-headless"), ("js", "nodejs")],
)
def test_a_missing_toolchain_is_named(flipdrop, tmp_path, language, package):
    (tmp_path / "python3").symlink_to(shutil.which(sys.executable))
    source = SOLUTIONS / f"blocks.{language}"
    done = flipdrop("stress", "blocks", source, env={"PATH": str(tmp_path)}, status=2)
    assert f"apt-get install {package}" in done.stderr
