"""Python."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from harness.stress.languages.language import DRIVERS, Language
from harness.stress.runner import Runnable
from harness.stress.source import HASH_COMMENTS
from harness.stress.verdicts import CompileError

_DRIVER = DRIVERS / "driver.py"
# Few enough that --input can try them all, and so repeat any failure.
_HASH_SEEDS = range(32)
_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",  # numpy's threads would not survive a fork
}


class _Interpreter(NamedTuple):
    executable: str  # past any slow wrapper script
    module_path: list[str]
    missing_modules: list[str]


class Python(Language):
    name = "Python"
    comments = HASH_COMMENTS
    defines_function = r"^(def\s+solution\s*\(\s*[^\s)]|solution\s*=)"
    reads_input = r"\b(input|stdin|open|fileinput|os\.read)\b"
    missing_module = r"(?m)^ModuleNotFoundError: No module named '(.*?)'"
    empty_program = "pass"

    def build(self, is_function: bool) -> Runnable:
        self.source.replace(r"^([ \t]*from\s+)\.(?=\w)", r"\1")  # the copy is in no package
        # The copy is UTF-8, whatever its first lines declare.
        text = re.sub(r"(?m)^([ \t]*#.*?coding)[:=]", r"\1 ", self.source.text)
        copy = self.write_copy("solution.py", text)
        python, module_path, missing = self._choose_interpreter(copy)
        environment = dict(_ENVIRONMENT)
        folders = [self.folder, Path.cwd()]
        for module in missing:
            if any((at / f"{module}.py").exists() or (at / module).is_dir() for at in folders):
                self.source.note(f"It imports your own module {module}, which a judge lacks.")
                # Last, so that an exercise named heapq.py does not hide the library's.
                environment["PYTHONPATH"] = os.pathsep.join(map(str, [*module_path, *folders]))
        driver: list[str | Path] = [python, _DRIVER, "run", copy]
        command = driver if is_function else [python, copy]
        return Runnable(
            command, driver, is_function, environment, start_seconds=0.2, shares_process=True,
            hash_seeds=_HASH_SEEDS,
        )

    def _choose_interpreter(self, copy: Path) -> _Interpreter:
        """The user's own python3 and ours may differ in syntax and in packages."""
        usable = []
        for python in dict.fromkeys([shutil.which("python3") or sys.executable, sys.executable]):
            outcome = self.run_tool([python, _DRIVER, "check", copy])
            if outcome.status == 0:
                usable.append(_Interpreter(*json.loads(outcome.output.splitlines()[-1])))
                if not usable[-1].missing_modules:
                    break
        if not usable:
            raise CompileError(self.in_users_terms(outcome.errors))
        return min(usable, key=lambda interpreter: len(interpreter.missing_modules))
