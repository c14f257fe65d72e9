"""flipdrop corpus: adds to a corpus, and keeps it small."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from flipdrop.fuzz import programs
from flipdrop.fuzz.programs import Build, inputs_in, store_input
from flipdrop.program import EXIT_WELL, Trouble, new_parser, write_atomically
from flipdrop.records.fields import read_json

EXAMPLES = """\
  flipdrop corpus add campaign/findings/othello8.flips-divergence-5d1f0c9a
  flipdrop corpus merge campaign
  flipdrop corpus minimize"""


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = new_parser("corpus", "Looks after the inputs that `flipdrop check` replays.", EXAMPLES)
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="keep findings for good")
    add.add_argument("paths", nargs="+", type=Path, metavar="FINDING")
    merge = actions.add_parser("merge", help="take in the inputs that reach new code")
    merge.add_argument("paths", nargs="+", type=Path, metavar="DIR", help="a campaign or a corpus")
    minimize = actions.add_parser("minimize", help="drop inputs that reach no code of their own")
    for action in (add, merge, minimize):
        action.add_argument(
            "--corpus",
            type=Path,
            default=programs.checkout_corpus() or Path("corpus"),
            metavar="DIR",
            help="default: the checkout's corpus, or else ./corpus",
        )
    return parser.parse_args(arguments)


def _add(path: Path, corpus: Path) -> None:
    folder = path.parent if path.is_file() else path
    if not (folder / "finding.json").exists():
        raise Trouble(f"{path}: not a finding; give a folder within a campaign's findings")
    finding = read_json(folder / "finding.json")
    finding.require_format("flipdrop-finding", "version", 1)
    target = finding["target"].choice(programs.list_targets([]))
    kind = finding["kind"].choice(("divergence", "crash", "hang", "leak"))
    data = (folder / "input").read_bytes()
    kept = corpus / target / f"{kind}-{programs.content_name(data)[:12]}"
    kept.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(kept, data)
    print(kept)


def _is_expendable(path: Path) -> bool:
    """Findings and seeds made by hand have names of their own, and always stay."""
    return re.fullmatch("[0-9a-f]{40}", path.name) is not None


def _worth_adding(build: Build, target: str, kept: list[Path], others: list[Path]) -> list[bytes]:
    """The inputs among `others` that reach branches which `kept` do not."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, paths in (("kept", kept), ("others", others)):
            Path(scratch, name).mkdir()
            for number, path in enumerate(paths):
                shutil.copyfile(path, Path(scratch, name, f"input-{number}"))
        done = subprocess.run(
            [build.fuzzer, "-merge=1", "-use_counters=0", "-timeout=10", "kept", "others"],
            cwd=scratch,
            env=programs.environment(target) | {"FLIPDROP_FUZZ_BLIND": "1"},
            capture_output=True,
        )
        if done.returncode != 0 or any(path.is_file() for path in Path(scratch).iterdir()):
            raise Trouble(f"an input of {target} fails, so its corpus was left as it was")
        added = filter(_is_expendable, inputs_in(Path(scratch, "kept")))
        return [path.read_bytes() for path in added]


def _minimize(build: Build, folder: Path) -> None:
    inputs = inputs_in(folder)
    expendable = [path for path in inputs if _is_expendable(path)]
    needed = _worth_adding(build, folder.name, sorted(set(inputs) - set(expendable)), expendable)
    for data in needed:
        store_input(folder, data)
    for path in expendable:
        if path.name not in map(programs.content_name, needed):
            path.unlink()
    print(f"{folder.name}: kept {len(inputs_in(folder))} of {len(inputs)}")


def _merge(sources: list[Path], corpus: Path, targets: list[str]) -> None:
    sources = [path / "corpus" if (path / "corpus").is_dir() else path for path in sources]
    for source in sources:
        if not any((source / target).is_dir() for target in targets):
            raise Trouble(f"{source}: not a campaign or a corpus: it has no folder for a target")
    build = programs.instrumented("libfuzzer")
    for target in targets:
        offered = [path for source in sources for path in inputs_in(source / target)]
        if offered:
            new = _worth_adding(build, target, inputs_in(corpus / target), offered)
            added = sum(store_input(corpus / target, data) for data in new)
            print(f"{target}: added {added} of {len(offered)}")


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    targets = programs.list_targets([])
    if options.action == "add":
        for path in options.paths:
            _add(path, options.corpus)
    elif options.action == "merge":
        _merge(options.paths, options.corpus, targets)
    else:
        folders = [options.corpus / name for name in targets if (options.corpus / name).is_dir()]
        if not folders:
            raise Trouble(f"{options.corpus}: not a corpus: it has no folder for a target")
        build = programs.instrumented("libfuzzer")
        for folder in folders:
            _minimize(build, folder)
    return EXIT_WELL
