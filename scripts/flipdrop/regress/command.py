"""flipdrop regress REF"""

import fcntl
import hashlib
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from flipdrop.builds import cache_folder
from flipdrop.compare.outcome import conclude, publish, require_writable
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.settings import Settings, parse_arguments
from flipdrop.compare.worker import Program
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, Trouble, new_parser
from flipdrop.records.fields import visible
from flipdrop.regress import trees
from flipdrop.regress.known_answers import wrong_answers

DESCRIPTION = """\
Builds a revision and the work tree alike, outside the repository. Then runs `flipdrop check`
(with the corpus) and the known answers on the work tree, and `flipdrop compare` on the two.
Exits with 1 if any of them finds something."""

EXAMPLES = """\
  flipdrop regress HEAD
  flipdrop regress origin/main --markdown gate.md --json gate.json
  flipdrop regress v1.0.0 'othello8.*' --allow othello8.plies"""


def main(arguments: list[str]) -> int:
    parser = new_parser("regress", DESCRIPTION, EXAMPLES)
    parser.add_argument("revision", metavar="REF", help="the commit, branch or tag to compare with")
    parsed, settings = parse_arguments(parser, arguments)
    require_writable(settings)
    checkout = trees.find_checkout()
    base = trees.snapshot_revision(checkout, parsed.revision)

    # Each checkout keeps its last two builds, so the next run compiles only what changed.
    folder = cache_folder() / "regress" / hashlib.sha256(os.fsencode(checkout)).hexdigest()[:20]
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _say(f"Building {visible(parsed.revision)} ({base.commit}).")
        old = trees.build(base, folder / "old")
        _say("Building the work tree.")
        new = trees.build(trees.snapshot_work_tree(checkout), folder / "new")
        return _check_and_compare(parsed.revision, old, new, settings)


def _check_and_compare(revision: str, old: Path, new: Path, settings: Settings) -> int:
    _say("Checking the work tree.")
    faults = _check(new) + wrong_answers(new)
    _say("Comparing.")
    sides = Program(revision, [str(old), "bench"]), Program("the work tree", [str(new), "bench"])
    findings = replace(compare_programs(*sides, settings), faults=faults)
    return publish(conclude(findings, settings), settings)


def _check(program: Path) -> list[str]:
    status = subprocess.run([program, "check"], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if status.returncode == EXIT_TROUBLE:
        raise Trouble("`flipdrop check` could not do its job on the work tree")
    if status.returncode == EXIT_WELL:
        return []
    event = "found wrong answers" if status.returncode == EXIT_FINDING else "crashed"
    return [f"`flipdrop check` {event} on the work tree, which fails whatever the times."]


def _say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
