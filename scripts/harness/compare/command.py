"""flipdrop compare OLD NEW"""

import os
import shutil
import sys
from pathlib import Path

from harness.candidate.files import has_candidate_suffix
from harness.compare.candidates import compare_candidates
from harness.compare.outcome import Findings, run_gate
from harness.compare.paired import compare_programs
from harness.compare.saved import UNPAIRED, compare_files
from harness.compare.settings import GateOptions, parse_arguments
from harness.compare.worker import Contender
from harness.program import HELPERS, PREFIX, Trouble, new_parser
from harness.records.fields import visible

DESCRIPTION = """\
Times two flipdrop programs, or two candidates (C, C++ or shared libraries), in interleaved
pairs; or compares two files from `bench --json`.
Exits with 1 if a benchmark is slower by more than the threshold, gives different results, is
missing, or cannot be judged; and with 2 if nothing could be compared."""

EXAMPLES = """\
  flipdrop compare old/build/flipdrop build/flipdrop
  flipdrop compare old/build/flipdrop build/flipdrop 'blocks.*' --backend auto --threshold 2
  flipdrop compare old/build/flipdrop build/flipdrop --allow '*.perft' --junit gate.xml
  flipdrop compare before.c after.c othello8.flips
  flipdrop compare monday.json tuesday.json"""

_ELF = b"\x7fELF"


def main(arguments: list[str]) -> int:
    parser = new_parser("compare", DESCRIPTION, EXAMPLES)
    parser.add_argument("old", metavar="OLD", help="a flipdrop program, candidate or results file")
    parser.add_argument("new", metavar="NEW", help="the one to compare with OLD, of the same kind")
    parsed, settings = parse_arguments(parser, arguments)
    return run_gate(lambda: _compare(parsed.old, parsed.new, settings), settings)


def _compare(old_name: str, new_name: str, settings: GateOptions) -> Findings:
    if has_candidate_suffix(old_name) or has_candidate_suffix(new_name):
        return compare_candidates(old_name, new_name, settings)
    if settings.positions:
        raise Trouble("--positions is for a game of your own, so it goes with two candidates")
    old, new = _program(old_name), _program(new_name)
    if old and new:
        _require_own_helpers(old, new)
        return compare_programs(old, new, settings)
    if old or new:
        program, other = map(visible, (old_name, new_name) if old else (new_name, old_name))
        raise Trouble(f"{program} is a program and {other} is not; give two of one kind")
    findings = compare_files(Path(old_name), Path(new_name), settings)
    if not sys.stdout.isatty():
        print(f"flipdrop: warning: {UNPAIRED}", file=sys.stderr)
    return findings


def _require_own_helpers(old: Contender, new: Contender) -> None:
    """A command times nothing itself, so a copy that is kept beside a newer one times the newer."""
    one, other = (Path(program.command[0]).resolve() for program in (old, new))
    helper = one.parent.parent / HELPERS.relative_to(PREFIX) / "flipdrop-bench"
    if one.parent.parent == other.parent.parent and helper.exists():
        contents = {path.read_bytes() for path in (one, other)}
        if len(contents) > 1 and all(content.startswith(_ELF) for content in contents):
            raise Trouble(visible(
                f"{old.label} and {new.label} would both time {helper}; "
                "keep the whole build folder of each, and not only its command"
            ))


def _program(name: str) -> Contender | None:
    """None for a results file."""
    path = Path(name if os.path.lexists(name) else shutil.which(name) or name)
    if path.is_dir():
        raise Trouble(f"{visible(name)}: is a folder; name a flipdrop program or a results file")
    path.stat()
    if not path.is_file() or not os.access(path, os.X_OK):
        return None
    # Some file systems call every file executable.
    with path.open("rb") as file:
        if not file.read(4).startswith((_ELF, b"#!")):
            return None
    return Contender(name, [str(path.absolute()), "bench"])
