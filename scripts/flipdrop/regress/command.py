"""flipdrop regress REF"""

import argparse
from pathlib import Path

from flipdrop.candidate.options import add_candidate_option, add_sanitize_option, refuse_stray_files
from flipdrop.candidate.project import choose_project
from flipdrop.compare.outcome import Findings, run_gate
from flipdrop.compare.settings import Settings, parse_arguments
from flipdrop.program import Trouble, duration, new_parser
from flipdrop.regress.checkout import gate_checkout
from flipdrop.regress.projects import gate_project
from flipdrop.regress.stages import Extras

DESCRIPTION = """\
Tests the flipdrop.toml project here, or else flipdrop itself, for regressions.
Builds a revision and the work tree, each from its own files, and writes nothing in the
repository. Then runs all of `flipdrop check` on the work tree, and `flipdrop compare` on the two.
Exits with 1 if anything is wrong or slower, and with 2 if a step could not be done."""

EXAMPLES = """\
  flipdrop regress HEAD
  flipdrop regress origin/main --fuzz 30 --prove --markdown gate.md --junit gate.xml
  flipdrop regress v1.0.0 'othello8.*' --allow othello8.plies"""


def main(arguments: list[str]) -> int:
    parser = new_parser("regress", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("revision", metavar="REF", help="the commit, branch or tag to compare with")
    add_candidate_option(parser)
    add("--fuzz", type=duration, metavar="SECONDS", help="also fuzz the work tree for this long")
    add_sanitize_option(parser)
    add("--prove", action="store_true", help="also prove the work tree's functions")
    add("--wide-shifts", action="store_true", help="as for `prove`")
    add("--no-strict", action="store_true", help="turn off --strict, the default for a project")
    parsed, settings = parse_arguments(parser, arguments)
    if parsed.no_strict and settings.strict:
        parser.error("give --strict or --no-strict, and not both")
    if parsed.sanitize and not parsed.fuzz:
        parser.error("--sanitize goes with --fuzz")
    if parsed.wide_shifts and not parsed.prove:
        parser.error("--wide-shifts goes with --prove")
    return run_gate(lambda: _gate(parsed, settings), settings)


def _gate(parsed: argparse.Namespace, settings: Settings) -> Findings:
    refuse_stray_files(settings.patterns)
    extras = Extras(parsed.fuzz, parsed.sanitize, parsed.prove, parsed.wide_shifts, settings.seed)
    if project := choose_project(parsed.candidate):
        return gate_project(project, parsed.revision, settings, extras, not parsed.no_strict)
    if parsed.sanitize or parsed.wide_shifts:
        raise Trouble(f"--sanitize and --wide-shifts go with a project, and {Path.cwd()} has none")
    return gate_checkout(parsed.revision, settings, extras)
