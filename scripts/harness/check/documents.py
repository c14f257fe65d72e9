"""`check --junit` and `--markdown`, which are made from the compiled program's JSON."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness import children
from harness.program import is_standard_output, write_output
from harness.records.checks import parse_check
from harness.records.fields import read_json
from harness.report import checks, markdown


def run_with_documents(program: Path, arguments: Sequence[str], env: Mapping[str, str]) -> int:
    parser = argparse.ArgumentParser("flipdrop check", add_help=False, allow_abbrev=False)
    for option in "--json", "--junit", "--markdown":
        parser.add_argument(option, type=Path, metavar="FILE")
    wanted, rest = parser.parse_known_args(arguments)
    if not (wanted.junit or wanted.markdown):
        children.become([program, *arguments], env)

    paths = {form: path for form, path in vars(wanted).items() if path}
    text = 2 if any(map(is_standard_output, paths.values())) else None
    with children.scratch_folder("flipdrop-check-") as scratch:
        saved = scratch / "check.json"
        status = children.run_in_front([program, "--json", saved, *rest], env=env, stdout=text)
        if saved.exists():
            check = parse_check(read_json(saved))
            contents: dict[str, str | bytes] = {
                "json": saved.read_bytes(),
                "junit": checks.as_junit(check),
                "markdown": markdown.render([replace(checks.section(check), source=check.status)]),
            }
            for form, path in paths.items():
                write_output(path, contents[form])
    return status
