"""The man page and the bash completion say what the commands' --help says."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MAN_PAGE = (ROOT / "docs/flipdrop.1").read_text().replace("\\-", "-").replace("\\:", "")
SYNOPSES = dict(re.findall(r'(?s)\.SY "flipdrop ([a-z ]+)"(.*?)(?=\.SY|\.YS)', MAN_PAGE))
OPTION = r"--[a-z][a-z-]*"

COMPLETE = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_flipdrop "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"
"""


@pytest.fixture
def complete(build):
    def completions(line):
        script = build / "share/bash-completion/completions/flipdrop"
        command = ["bash", "-c", COMPLETE, script, build / "flipdrop", *line.split(" ")]
        return set(subprocess.run(command, capture_output=True, text=True).stdout.split())

    return completions


@pytest.mark.parametrize("command", SYNOPSES)
def test_options(flipdrop, complete, command):
    text = flipdrop(*command.split(), "--help").stdout
    described = set(re.findall(rf"(?m)^ {{2,6}}(?:-\w, )?({OPTION})", text)) - {"--help"}
    assert set(re.findall(OPTION, SYNOPSES[command])) == described, "update docs/flipdrop.1"
    assert complete(f"{command} --") == described | {"--help"}
    for option, choices in re.findall(rf"({OPTION}) (\S+\|\S+)", SYNOPSES[command]):
        assert complete(f"{command} {option} ") == set(choices.split("|"))
        assert all(choice in text for choice in choices.split("|"))


def test_commands(flipdrop, complete):
    listed = set(re.findall(r"(?m)^  (?!flipdrop)([a-z]+) ", flipdrop("--help").stdout))
    assert {command.split()[0] for command in SYNOPSES} == listed == complete("")
    for first, second in (command.split() for command in SYNOPSES if " " in command):
        assert second in complete(f"{first} ")


def test_values_are_completed(complete, backends):
    assert complete("stress ") == {"blocks", "othello"}
    assert complete("stress blocks a.py --time-") == {"--time-limit"}
    assert complete("report ") == complete("report --html ") == set()  # so bash offers files
    assert complete("othello gen --output = t") == {"transcript"}
    assert complete("bench --backend ") == {"auto", *backends}
    assert complete("cluster submit job -- othello perft --div") == {"--divide"}


def test_the_man_page_formats_without_warnings(build):
    command = ["groff", "-man", "-ww", "-Tutf8", build / "share/man/man1/flipdrop.1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "@VERSION@" not in done.stdout
