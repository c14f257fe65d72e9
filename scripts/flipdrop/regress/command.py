"""flipdrop regress REF"""

import sys
from dataclasses import replace
from pathlib import Path

from flipdrop import children
from flipdrop.compare.outcome import Findings, run_gate
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.settings import Settings, parse_arguments
from flipdrop.compare.worker import Program
from flipdrop.program import EXIT_FINDING, EXIT_WELL, Trouble, new_parser
from flipdrop.records.comparisons import Check
from flipdrop.records.fields import visible
from flipdrop.regress import trees

DESCRIPTION = """\
Builds a revision and the work tree alike, outside the repository. Then runs all of
`flipdrop check` on the work tree, and `flipdrop compare` on the two.
Exits with 1 if either finds something, and with 2 if either could not be done."""

EXAMPLES = """\
  flipdrop regress HEAD
  flipdrop regress origin/main --strict --markdown gate.md --junit gate.xml
  flipdrop regress v1.0.0 'othello8.*' --allow othello8.plies"""


def main(arguments: list[str]) -> int:
    parser = new_parser("regress", DESCRIPTION, EXAMPLES)
    parser.add_argument("revision", metavar="REF", help="the commit, branch or tag to compare with")
    parsed, settings = parse_arguments(parser, arguments)
    return run_gate(lambda: _gate_checkout(parsed.revision, settings), settings)


def _gate_checkout(revision: str, settings: Settings) -> Findings:
    checkout = trees.find_checkout()
    base, work = trees.snapshot_revision(checkout, revision), trees.snapshot_work_tree(checkout)
    base_tree = trees.build(f"{visible(revision)} ({base.commit})", base)
    trees.require_own_files(revision, base, base_tree, checkout)
    old, new = (tree / "build/flipdrop" for tree in (base_tree, trees.build("the work tree", work)))

    _say("Checking the work tree.")
    checks = [_check(new)]
    _say("Comparing.")
    sides = Program(revision, [str(old), "bench"]), Program("the work tree", [str(new), "bench"])
    return replace(compare_programs(*sides, settings), checks=checks)


def _check(program: Path) -> Check:
    name = "flipdrop check"
    try:
        status = children.run(
            [program, "check"], accept=children.ANY_STATUS, stdout=sys.stderr, stderr=None
        ).status
    except children.Failed as killed:
        raise Trouble(f"the work tree was not checked: {killed}") from None
    if status == EXIT_WELL:
        return Check(name, True, f"`{name}` passed on the work tree.")
    if status > EXIT_FINDING:
        raise Trouble(f"the work tree was not checked: `{name}` {children.describe(status)}")
    event = "found wrong answers" if status == EXIT_FINDING else children.describe(status)
    return Check(name, False, f"`{name}` {event} on the work tree, which fails whatever the times.")


def _say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
