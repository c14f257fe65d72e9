"""The faults in faults.toml, and the copies of the sources that they are planted in."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from harness.program import Trouble
from harness.records.toml import read_toml


@dataclass(frozen=True)
class Mutant:
    name: str
    target: str
    file: str
    right: str
    wrong: str
    quick: bool = False
    needs_sanitizer: bool = False
    backends: list[str] | None = None
    expected_hits: int | None = None

    @property
    def is_rare(self) -> bool:
        return self.expected_hits is not None

    def is_run_by(self, backend: str) -> bool:
        return self.backends is None or backend in self.backends

    def planted(self, sources: Path) -> str:
        path = sources / self.file
        text = path.read_text() if path.exists() else ""
        if text.count(self.right) != 1:
            raise Trouble(
                f"the fault {self.name} no longer applies: {self.file} has "
                f"{self.right!r} {text.count(self.right)} times, not once"
            )
        return text.replace(self.right, self.wrong)


def load_faults() -> list[Mutant]:
    table = read_toml(Path(__file__).with_name("faults.toml"))
    return [Mutant(name, **fields) for name, fields in table.items()]


def plant(fault: Mutant, built: Path, copy: Path, backend: str) -> None:
    """Copies a built tree, so that make rebuilds only what the fault touches.

    Of the kernels, only those of one backend and the target's size get the fault.
    That is quicker to build, and no easier to find.
    """
    shutil.copytree(built, copy, symlinks=True)
    (copy / fault.file).write_text(fault.planted(built))
    size = fault.target.partition(".")[0].removeprefix("othello")
    for kernel in copy.glob("build/**/kernels/*.o"):
        if kernel.suffixes[-2] not in (f".{backend}", f".{backend}-{size}"):
            kernel.touch()
