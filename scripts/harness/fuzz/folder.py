"""A campaign's folder: its inputs, and the fuzzers' scratch files."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from harness.fuzz.fuzzers import RUNS
from harness.fuzz.programs import inputs_in, store_input


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.work = path / "work"
        self._turns = 0

    def corpus(self, target: str) -> list[Path]:
        return inputs_in(self.path / "corpus" / target)

    def findings(self, target: str) -> list[Path]:
        return sorted((self.path / "findings").glob(f"{target}-*/input"))

    def suspects(self, target: str) -> list[Path]:
        """Inputs that failed in a campaign which was killed before it could look into them."""
        return inputs_in(self.work / "suspects" / target)

    def acquit(self, target: str, suspects: Iterable[Path]) -> None:
        for path in filter(Path.exists, suspects):
            self.add_inputs(target, [path])
            path.unlink()

    def suspected_targets(self) -> list[str]:
        return sorted({path.parent.name for path in self.work.glob("suspects/*/[!.]*")})

    def new_scratch(self, target: str, fuzzer: str) -> Path:
        self._turns += 1
        return self.work / f"{target}-{fuzzer}-{self._turns}"

    def add_inputs(self, target: str, paths: Iterable[Path]) -> int:
        corpus = self.path / "corpus" / target
        return sum(store_input(corpus, path.read_bytes()) for path in paths)

    def clear(self, scratch: Path) -> Path:
        """Keeps only the log, and returns its new path."""
        log = (scratch / "log").replace(self.work / f"{scratch.name.rpartition('-')[0]}.log")
        shutil.rmtree(scratch, ignore_errors=True)
        return log

    def take_in_leftovers(self) -> int:
        """From the turns that were running when a campaign was killed. Counts new inputs."""
        added = 0
        for scratch in sorted(self.work.iterdir()):
            if name := re.fullmatch(rf"(.+)-({'|'.join(RUNS)})-\d+", scratch.name):
                target, run = name[1], RUNS[name[2]]
                added += self.add_inputs(target, run.new_in(scratch))
                for path in filter(Path.is_file, run.failing_in(scratch)):
                    added += store_input(self.work / "suspects" / target, path.read_bytes())
                shutil.rmtree(scratch, ignore_errors=True)
        return added
