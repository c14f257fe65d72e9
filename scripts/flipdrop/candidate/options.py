"""The options that name a candidate, for any command that takes one."""

import argparse

from flipdrop.candidate.toolchain import SANITIZERS


def add_candidate_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--candidate", action="append", default=[], metavar="FILE",
        help="test your own C, C++ or shared library; repeat it for code in several files",
    )


def add_sanitize_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sanitize", choices=SANITIZERS,
        help="what also counts as a fault in a candidate: memory errors and undefined behaviour "
             "(all, the default), memory errors alone (address), or neither",
    )
