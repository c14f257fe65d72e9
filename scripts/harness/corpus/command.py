"""flipdrop corpus: adds to a corpus, and keeps it small."""

import argparse
import re
import shutil
import sys
from pathlib import Path

from harness import children
from harness.candidate.options import add_candidate_option
from harness.candidate.project import Project, choose_project
from harness.fuzz import programs
from harness.fuzz.candidates import adopt_candidate, instrumented_with
from harness.fuzz.fuzzers import HANG_SECONDS
from harness.fuzz.programs import Build, inputs_in, store_input
from harness.program import EXIT_TROUBLE, EXIT_WELL, Trouble
from harness.program import is_declared, new_parser, write_atomically
from harness.records.campaigns import RECORD_NAME, load_campaign
from harness.records.fields import read_bytes, read_json, visible

EXAMPLES = """\
  flipdrop corpus add campaign/findings/othello8.flips-divergence-5d1f0c9a
  flipdrop corpus merge campaign
  flipdrop corpus minimize"""


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = new_parser("corpus", "Maintains the inputs that `flipdrop check` replays.", EXAMPLES)
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="add findings as regression tests")
    add.add_argument("paths", nargs="+", type=Path, metavar="FINDING")
    merge = actions.add_parser("merge", help="add the inputs that increase coverage")
    merge.add_argument("paths", nargs="+", type=Path, metavar="DIR", help="a campaign or a corpus")
    minimize = actions.add_parser("minimize", help="remove the inputs that add no coverage")
    for action in (add, merge, minimize):
        action.add_argument(
            "--corpus",
            type=Path,
            metavar="DIR",
            help="default: that of flipdrop.toml, or the checkout's, or else ./corpus",
        )
        add_candidate_option(action)
    return parser.parse_args(arguments)


def _add(path: Path, corpus: Path, targets: list[str]) -> None:
    folder = path.parent if path.is_file() else path
    if not (folder / "finding.json").exists():
        raise Trouble(f"{path}: not a finding; give a folder within a campaign's findings")
    finding = read_json(folder / "finding.json")
    finding.require_format("flipdrop-finding", "version", 1)
    target = finding["target"].text()
    if not (is_declared(target) and re.fullmatch(r"\w+\.\w+", target)):
        finding["target"].choice(targets)
    kind = finding["kind"].choice(("divergence", "crash", "hang", "leak"))
    data = read_bytes(folder / "input")
    kept = corpus / target / f"{kind}-{programs.content_name(data)[:12]}"
    while kept.exists() and kept.read_bytes() != data:  # someone has edited it
        kept = kept.with_name(f"{kept.name}-2")
    kept.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(kept, data)
    print(kept)


def _add_all(paths: list[Path], corpus: Path, targets: list[str]) -> int:
    status = EXIT_WELL
    for path in paths:
        try:
            _add(path, corpus, targets)
        except Trouble as trouble:
            print(f"flipdrop: {trouble}", file=sys.stderr)
            status = EXIT_TROUBLE
    return status


def _is_expendable(path: Path) -> bool:
    """Findings and seeds made by hand have names of their own, and always stay."""
    return re.fullmatch("[0-9a-f]{40}", path.name) is not None


def _worth_adding(build: Build, target: str, kept: list[Path], others: list[Path]) -> list[bytes]:
    """The inputs among `others` that reach branches which `kept` do not."""
    with children.scratch_folder("flipdrop-corpus-") as scratch:
        for name, paths in (("kept", kept), ("others", others)):
            Path(scratch, name).mkdir()
            for number, path in enumerate(paths):
                shutil.copyfile(path, Path(scratch, name, f"input-{number}"))
        options = ("-merge=1", "-use_counters=0", f"-timeout={HANG_SECONDS}")
        done = children.run(
            [build.fuzzer, *options, "kept", "others"], cwd=scratch,
            env=build.environment(target) | {"FLIPDROP_FUZZ_BLIND": "1"},
        )
        # When the process that runs the inputs dies, libFuzzer skips one and tries again.
        if "MERGE-OUTER: attempt 2" in done.errors or inputs_in(scratch):
            cause = "an input fails or is slow, or the fuzzer was killed"
            raise Trouble(f"{target}: {cause}, so its corpus was left as it was")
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


def _merge(build: Build, folders: list[Path], corpus: Path) -> None:
    for target in dict.fromkeys(folder.name for folder in folders):
        offered = [path for one in folders if one.name == target for path in inputs_in(one)]
        new = _worth_adding(build, target, inputs_in(corpus / target), offered) if offered else []
        added = sum(store_input(corpus / target, data) for data in new)
        print(f"{target}: added {added} of {len(offered)}")


def _corpus_within(path: Path) -> Path:
    if (path / RECORD_NAME).exists() and load_campaign(path).status == "running":
        advice = "Resume it, and merge again, to get its latest inputs."
        print(f"{visible(path)} is still running, or was killed. {advice}", file=sys.stderr)
    return path / "corpus" if (path / "corpus").is_dir() else path


def _target_folders(corpus: Path, targets: list[str], wanted: str) -> list[Path]:
    folders = [corpus / name for name in targets if (corpus / name).is_dir()]
    others = sorted(set(filter(Path.is_dir, corpus.glob("[!.]*"))) - set(folders))
    if declared := [folder for folder in others if is_declared(folder.name)]:
        raise Trouble(f"{visible(declared[0])}: give the --candidate that declares it")
    if not folders:
        raise Trouble(f"{corpus}: not {wanted}: it has no folder for a target")
    for folder in others:
        print(f"Skipped {visible(folder)}: no target has that name.", file=sys.stderr)
    return folders


def _default_corpus(project: Project | None) -> Path:
    if not project or not project.settings:
        return programs.checkout_corpus() or Path("corpus")
    if not project.corpus:
        cure = 'add a line such as corpus = "test/corpus" under [candidate], or give --corpus'
        raise Trouble(f"{project.label} names no corpus; {cure}")
    return project.corpus


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    project = choose_project(options.candidate)
    options.corpus = options.corpus or _default_corpus(project)
    if project and options.action == "add":
        project = None  # keeping a finding needs no build
    candidate = adopt_candidate(project) if project else None
    if candidate and not candidate.has_source:
        raise Trouble(
            f"{candidate.label} is tested as a shared library, whose branches cannot be seen, so "
            "there is nothing to select inputs by. `corpus add` still keeps its findings"
        )
    targets = programs.list_targets([])
    if options.action == "add":
        return _add_all(options.paths, options.corpus, targets)
    if options.action == "merge":
        sources, wanted = map(_corpus_within, options.paths), "a campaign or a corpus"
        folders = [one for source in sources for one in _target_folders(source, targets, wanted)]
    else:
        folders = _target_folders(options.corpus, targets, "a corpus")
    kind = "libfuzzer"
    build = instrumented_with(candidate, kind, None) if candidate else programs.instrumented(kind)
    if options.action == "merge":
        _merge(build, folders, options.corpus)
    else:
        for folder in folders:
            _minimize(build, folder)
    return EXIT_WELL
