"""flipdrop regress REF"""

import argparse
from pathlib import Path

from harness.candidate.options import add_candidate_option, add_sanitize_option, refuse_stray_files
from harness.candidate.project import choose_project, with_positions
from harness.compare.outcome import Findings, run_gate
from harness.compare.settings import GateOptions, parse_arguments
from harness.program import Trouble, duration, new_parser
from harness.regress.checkout import CheckoutBuilder
from harness.regress.gate import run_steps
from harness.regress.projects import ProjectBuilder
from harness.regress.stages import Extras

DESCRIPTION = """\
Tests the flipdrop.toml project here, or else flipdrop itself, for regressions.
Builds a revision and the work tree, each from its own files, and writes nothing in the
repository. Then checks the work tree, by its own naive functions and corpus and by the
revision's, and runs `flipdrop compare` on the two.
Exits with 1 if anything is wrong or slower, and with 2 if a step could not be done."""

EXAMPLES = """\
  flipdrop regress HEAD
  flipdrop regress origin/main --fuzz 30 --prove --markdown gate.md --junit gate.xml
  flipdrop regress v1.0.0 'othello8.*' --allow othello8.plies
  flipdrop regress origin/main --allow-change pair.evaluate"""


def main(arguments: list[str]) -> int:
    parser = new_parser("regress", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("revision", metavar="REF", help="the commit, branch or tag to compare with")
    add_candidate_option(parser)
    add("--fuzz", type=duration, metavar="SECONDS", help="also fuzz the work tree for this long")
    add_sanitize_option(parser)
    add("--prove", action="store_true", help="also prove the work tree's functions")
    add("--wide-shifts", action="store_true", help="as for `prove`")
    parsed, settings = parse_arguments(parser, arguments)
    if parsed.sanitize and not parsed.fuzz:
        parser.error("--sanitize goes with --fuzz")
    return run_gate(lambda: _gate(parsed, settings), settings)


def _gate(parsed: argparse.Namespace, settings: GateOptions) -> Findings:
    refuse_stray_files(settings.patterns)
    extras = Extras(parsed.fuzz, parsed.sanitize, parsed.prove, parsed.wide_shifts)
    project = with_positions(choose_project(parsed.candidate), settings.positions)
    if not project and (parsed.sanitize or parsed.wide_shifts):
        raise Trouble(f"--sanitize and --wide-shifts go with a project, and {Path.cwd()} has none")
    if project and project.is_built_by_command and parsed.prove:
        raise Trouble(f"--prove needs C or C++ sources, and {project.label} builds a library")
    if project:
        return run_steps(ProjectBuilder(project, settings), parsed.revision, settings, extras)
    return run_steps(CheckoutBuilder(), parsed.revision, settings, extras)
