"""make coverage: the share of the engine's lines that the corpus reaches."""

import json
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from harness import children
from harness.__main__ import run
from harness.fuzz import programs
from harness.fuzz.programs import Build
from harness.program import EXIT_FINDING, EXIT_WELL, Trouble, new_parser, require_tool

# A file counts towards the first part that it matches.
PARTS = (
    ("kernels", ["engine/*/kernels/*"], 98),
    ("readers", ["engine/formats/*"], 95),
    ("the rest of the library", ["engine/core/*", "engine/othello/*", "engine/blocks/*"], 0),
)


def _run_corpus(build: Build, corpus: Path, profiles: Path) -> None:
    for target in programs.list_targets([]):
        inputs = [path.resolve() for path in programs.inputs_in(corpus / target)]
        variables = {"LLVM_PROFILE_FILE": str(profiles / f"{target}.profraw")}
        done = children.run(
            [build.fuzzer, "-runs=1", *inputs],
            cwd=profiles,
            env=build.environment(target) | variables,
            accept=children.ANY_STATUS,
        )
        if inputs and done.status != 0:
            raise Trouble(f"the corpus of {target} fails; `flipdrop check {target}` says how")


def _ask_llvm(tool: str, *arguments: str | Path) -> str:
    return children.run([require_tool(tool, "llvm"), *arguments]).output


def _measure(build: Build, corpus: Path) -> dict[str, tuple[int, int]]:
    """The lines reached, and the lines in all, of each source file."""
    with tempfile.TemporaryDirectory() as scratch:
        _run_corpus(build, corpus, Path(scratch))
        merged = Path(scratch, "merged")
        _ask_llvm("llvm-profdata", "merge", "-o", merged, *Path(scratch).glob("*.profraw"))
        export = _ask_llvm(
            "llvm-cov", "export", "-summary-only", f"-instr-profile={merged}", build.fuzzer
        )
    lines = {}
    for file in json.loads(export)["data"][0]["files"]:
        name = file["filename"].removeprefix(f"{build.tree.resolve()}/")
        lines[name] = (file["summary"]["lines"]["covered"], file["summary"]["lines"]["count"])
    return lines


def main(arguments: list[str]) -> int:
    parser = new_parser("coverage", str(__doc__), "  make coverage OPTIONS='--corpus DIR'")
    parser.add_argument("--corpus", type=Path, default=programs.shipped_corpus(), metavar="DIR")
    corpus = parser.parse_args(arguments).corpus
    lines = _measure(programs.instrumented("coverage"), corpus)
    status = EXIT_WELL
    for part, patterns, least in PARTS:
        names = [name for name in lines if any(fnmatch(name, glob) for glob in patterns)]
        files = {name: lines.pop(name) for name in names}
        reached, total = (sum(counts[i] for counts in files.values()) for i in (0, 1))
        share = 100 * reached / max(total, 1)
        verdict = f", below the {least}% required" if share < least else ""
        print(f"{part}: {share:.1f}% of {total} lines{verdict}")
        for name, (reached, total) in files.items():
            if reached < total:
                print(f"  {name}: {reached} of {total}")
        if verdict:
            status = EXIT_FINDING
    return status


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
