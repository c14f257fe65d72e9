"""Every wrong solution is caught on a smallest input, with the right verdict."""

import json
import shutil
import sys

import pytest
from stressing import LANGUAGES, SOLUTIONS, shown_size, solution, stress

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


def test_a_slow_solution_still_meets_the_largest_board(flipdrop, tmp_path):
    slow = solution(tmp_path, "blocks.py", when("True", "__import__('time').sleep(0.1)"))
    report = stress(flipdrop, slow, "passed")
    stages = [line for line in report.splitlines() if "out of time" in line]
    assert len(stages) == 4 and "of 1521" in stages[0] and "200 blocks" in stages[3]
    assert not any(" 0  of" in stage for stage in stages)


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


@pytest.mark.parametrize("value", ["str(removed)", "removed > 0"])
def test_only_a_number_is_an_answer(flipdrop, tmp_path, value):
    wrong = solution(tmp_path, "blocks.py", ("return removed", f"return {value}"))
    stress(flipdrop, wrong, "wrong answer")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_compile_error_names_the_users_file(flipdrop, tmp_path, language):
    broken = solution(tmp_path, f"blocks.{language}", after="\n)\n")
    assert str(broken) in stress(flipdrop, broken, "compile error").partition("\n")[2]


def test_luck_with_undefined_behaviour_is_told_from_a_wrong_answer(flipdrop, tmp_path):
    overrun = ("return removed;", "volatile int beyond = board[0][columns];\nreturn removed;")
    lucky = solution(tmp_path, "blocks.c", overrun)
    report = stress(flipdrop, lucky, "undefined behaviour", seconds=0.3)
    assert "heap-buffer-overflow" in report and f"{lucky}:31" in report


def test_an_uninitialised_variable_is_caught(flipdrop, tmp_path):
    lucky = solution(tmp_path, "blocks.c", ("return removed;", "int x; return removed + (x < 0);"))
    report = flipdrop("stress", "blocks", lucky, "--time", 0.3, status=1).stdout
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
    flipdrop("stress", "blocks", "--time", 0.3, *command, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["blocks.py"]
    done = flipdrop("stress", "blocks", "--", "echo", "0", status=1)
    assert shown_size(done.stdout) == "4x4, 1 block"


@pytest.mark.parametrize("game, job", [("blocks", "solve"), ("othello", "replay")])
def test_flipdrop_itself_passes(flipdrop, build, game, job):
    flipdrop("stress", game, "--time", 0.5, "--", build / "flipdrop", game, job)


@pytest.mark.parametrize(
    "arguments, stdin, said",
    [
        (["blocks"], "", "either a SOURCE or -- COMMAND"),
        (["blocks", "absent.py"], "", "absent.py: No such file"),
        (["blocks", "empty.py"], "", "empty.py: the file is empty"),
        (["blocks", "main.rb"], "", "-- COMMAND"),
        (["blocks", "--", "absent-program"], "", "absent-program: no such program"),
        (["blocks", "imports.py"], "", "imports absent_module, which is not installed"),
        (["blocks", "blocks.py", "--save", "blocks.py"], "", "would overwrite the solution"),
        (["blocks", "blocks.py", "--save", "absent/board"], "", "a folder that exists"),
        (["blocks", "blocks.py", "--input", "-"], "[[1,0,0],[1,1,1]]", "contest's promises"),
        (["blocks", "blocks.py", "--input", "-"], "[[1,1],[1,1]]", "cannot be used"),
        (["othello", "blocks.py", "--input", "-"], "2\n3 2\n4 2\n", "no pass and no tie"),
    ],
)
def test_trouble_is_named(flipdrop, tmp_path, arguments, stdin, said):
    solution(tmp_path, "blocks.py")
    solution(tmp_path, "blocks.py", before="import absent_module\n", saved_as="imports.py")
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
