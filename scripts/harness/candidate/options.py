"""The options that name a candidate, for any command that takes one."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from harness import children
from harness.candidate.files import has_candidate_suffix
from harness.candidate.project import Project, choose_project, with_positions
from harness.candidate.toolchain import SANITIZERS
from harness.program import Trouble
from harness.records.fields import visible


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Trouble(message)


def add_candidate_option(
    parser: argparse.ArgumentParser, use: str = "test your own C, C++ or shared library"
) -> None:
    parser.add_argument(
        "--candidate", action="append", default=[], metavar="FILE",
        help=f"{use}; repeat it for code in several files "
             "(default: any flipdrop.toml in this folder)",
    )


def add_positions_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--positions", type=Path, metavar="FILE",
        help="start your game from these positions (default: those that flipdrop.toml names)",
    )


def add_sanitize_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sanitize", choices=SANITIZERS,
        help="what also counts as a fault in a candidate: memory errors and undefined behaviour "
             "(all, the default), memory errors alone (address), or neither",
    )


def refuse_stray_files(patterns: list[str]) -> None:
    """The shell turns `--candidate src/*.c` into one option and some patterns."""
    for word in patterns:
        if has_candidate_suffix(word) and Path(word).is_file():
            raise Trouble(
                f"{visible(word)} is a file, not a pattern: --candidate takes one file, "
                "so repeat it before each"
            )


def split_arguments(
    program: Path, arguments: list[str], *, takes_sanitize: bool, mode: Sequence[str] = ()
) -> tuple[Project | None, argparse.Namespace, list[str]]:
    """Takes out the options above. The others are the compiled program's to judge. Its arguments
    start with `mode`."""
    if "--help" in arguments or "-h" in arguments:
        children.become([program, *mode, "--help"])
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_candidate_option(parser)
    add_positions_option(parser)
    if takes_sanitize:
        add_sanitize_option(parser)
    ours, rest = parser.parse_known_args(arguments)
    refuse_stray_files([word for before, word in zip(["", *rest], rest) if before[:2] != "--"])
    project = with_positions(choose_project(ours.candidate), ours.positions)
    if not project:
        return None, ours, arguments
    if not mode and not {"--corpus", "--list"} & {word.partition("=")[0] for word in rest}:
        project.require_corpus()
    return project, ours, rest
