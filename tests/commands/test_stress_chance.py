"""A solution that is wrong only now and then never passes, and a right one is not blamed."""

import resource

import pytest
from stressing import FEW, SOLUTIONS, notes, solution, stress

# Each is wrong on its third call alone, counted over all processes.
THIRD_CALL = {
    "py": "import os; os.system('echo >> RUNS'); removed += os.path.getsize('RUNS') == 3",
    "c": 'FILE *f = fopen("RUNS", "a"); fputc(0, f); removed += ftell(f) == 3; fclose(f);',
    "js": "const f = require('fs'); f.appendFileSync('RUNS', 'x');"
          "removed += f.statSync('RUNS').size == 3;",
}


@pytest.mark.parametrize("language", THIRD_CALL)
def test_a_failure_that_is_seen_once_counts(flipdrop, tmp_path, language):
    code = THIRD_CALL[language].replace("RUNS", str(tmp_path / "runs"))
    edit = "return removed", f"{code}; return removed"
    head = "#include <stdio.h>\n" * (language == "c")
    flaky = solution(tmp_path, f"blocks.{language}", edit, before=head)
    assert "Chance: " in stress(flipdrop, flaky, "wrong answer", "--input", "-")


def test_an_endless_loop_that_is_seen_once_counts(flipdrop, tmp_path):
    code = THIRD_CALL["py"].replace("RUNS", str(tmp_path / "runs")).replace("removed +=", "loops =")
    edit = "return removed", f"{code}\n    while loops: pass\n    return removed"
    flaky = solution(tmp_path, "blocks.py", edit)
    stress(flipdrop, flaky, "time limit", "--input", "-", "--time-limit", 1)


def test_a_command_that_crashes_once_does_not_pass(flipdrop, build, tmp_path):
    script = f'echo >> {tmp_path}/runs; test $(wc -l < {tmp_path}/runs) != 3 && "$0" blocks solve'
    command = "sh", "-c", script, build / "flipdrop"
    done = flipdrop("stress", "blocks", "--", *command, status=1)
    assert done.stdout.startswith("crash: ")


def test_state_that_a_driver_keeps_is_not_blamed(flipdrop, tmp_path):
    count = "sys.calls = getattr(sys, 'calls', 0) + 1"
    edit = "return removed", f"{count}; return removed + (sys.calls > 1)"
    right = solution(tmp_path, "blocks.py", edit, before="import sys\n")
    assert "did not happen again" in notes(stress(flipdrop, right, "passed"))[0]


def test_a_reliance_on_the_order_of_a_set_is_found_and_can_be_retried(flipdrop, tmp_path):
    edit = "return removed", "return removed + (os.environ['PYTHONHASHSEED'] == '5')"
    wrong, saved = solution(tmp_path, "blocks.py", edit, before="import os\n"), tmp_path / "board"
    assert "PYTHONHASHSEED=5" in stress(flipdrop, wrong, "wrong answer", "--save", saved)
    stress(flipdrop, wrong, "wrong answer", "--input", saved, seconds=10)


def test_sanitizers_can_be_turned_off(flipdrop):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    options = "--input", "-", "--sanitize", "none"
    right = SOLUTIONS / "blocks.c"
    flipdrop("stress", "blocks", right, *options, stdin=FEW["blocks"], preexec_fn=limit)
