"""The programs that fuzzing runs: where they are built, and what they offer."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import children
from harness.builds import SOURCES, cached_build
from harness.program import EXIT_TROUBLE, EXIT_WELL, FLIPDROP, HELPERS, PREFIX, SHARE
from harness.program import Trouble, require_tool, write_atomically

TITLES = {"libfuzzer": "libFuzzer", "afl": "AFL++"}


@dataclass(frozen=True)
class Build:
    """An instrumented build, in the tree that holds its sources."""

    tree: Path
    kind: str
    variables: Mapping[str, str] = field(default_factory=dict)  # those that add a candidate

    @property
    def fuzzer(self) -> Path:
        return self.tree / "build" / self.kind / "libexec/flipdrop/flipdrop-fuzzer"

    @property
    def check(self) -> Path:
        return self.fuzzer.with_name("flipdrop-check")

    def environment(self, target: str, backend: str | None = None) -> dict[str, str | None]:
        """For children.run. The user's sanitizer options could hide a finding."""
        unwanted = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "FLIPDROP_FUZZ_CASES")
        chosen = {"FLIPDROP_FUZZ_TARGET": target, "FLIPDROP_FUZZ_BACKEND": backend}
        return {**dict.fromkeys(unwanted), **chosen, **self.variables}


def require_fuzzer(kind: str) -> None:
    if kind == "afl":
        require_tool("afl-fuzz", "afl++")
        require_tool("afl-clang-fast", "afl++")
    require_tool("clang", "clang")
    # AFL++ may be built on another clang than the default, and then needs that one's runtime.
    compiler = "afl-clang-fast" if kind == "afl" else "clang"
    home = children.run([compiler, "-print-resource-dir"], env={"AFL_QUIET": "1"}).output.strip()
    if not any(Path(home).glob("lib/*/libclang_rt.fuzzer*.a")):
        version = Path(home).name.partition(".")[0]
        raise Trouble(
            f"libFuzzer and the sanitizers are not installed for {compiler}; "
            f"on Debian or Ubuntu: sudo apt-get install libclang-rt-{version}-dev"
        )


def instrumented(kind: str) -> Build:
    require_fuzzer(kind)
    tree = cached_build("the instrumented programs", [f"with-{kind}"], runnable_only())
    return Build(tree, kind)


def runnable_only() -> dict[str, str]:
    """The make variables that leave out the backends that this processor cannot run."""
    return {"BACKENDS": " ".join(name for name in _own_backends() if name != "reference")}


def _own_backends() -> list[str]:
    return children.run([FLIPDROP, "backends"], env={"FLIPDROP_CANDIDATE": None}).output.split()


def ask_flipdrop(question: str) -> list[str]:
    return children.run([FLIPDROP, question]).output.split()


def tested_backends(backend: str | None) -> list[str]:
    available = [name for name in ask_flipdrop("backends") if name != "reference"]
    if backend is None and "FLIPDROP_CANDIDATE" in os.environ:
        ours = _own_backends()
        return [name for name in available if name not in ours]
    return available if backend is None else available[:1] if backend == "auto" else [backend]


def list_targets(patterns: Sequence[str], backend: str | None = None) -> list[str]:
    options = ["--backend", backend] if backend else []
    command = [str(HELPERS / "flipdrop-check"), "--list", *options, "--", *patterns]
    done = children.run(command, accept=(EXIT_WELL, EXIT_TROUBLE))
    if done.status != EXIT_WELL:
        raise Trouble(done.errors.strip().removeprefix("flipdrop: "))
    return done.output.split()


def dictionary(target: str) -> Path | None:
    path = SOURCES / "fuzz" / "dictionaries" / f"{target}.dict"
    return path if path.exists() else None


def checkout_corpus() -> Path | None:
    """The corpus of the checkout that this build lies in, if it lies in one."""
    return PREFIX.parent / "corpus" if (PREFIX.parent / "fuzz/build.mk").exists() else None


def shipped_corpus() -> Path:
    return checkout_corpus() or SHARE / "corpus"


def inputs_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def content_name(data: bytes) -> str:
    return hashlib.sha1(data).hexdigest()


def store_input(folder: Path, data: bytes) -> bool:
    """Names an input by its content, and says whether it is new."""
    path = folder / content_name(data)
    if path.exists() and path.read_bytes() == data:
        return False
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)
    return True
