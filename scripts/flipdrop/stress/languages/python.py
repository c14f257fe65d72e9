"""Python."""

import re
import shutil
import sys
from pathlib import Path

from flipdrop.program import Trouble
from flipdrop.stress.languages.language import DRIVERS, Language
from flipdrop.stress.runner import Program
from flipdrop.stress.source import HASH_COMMENTS
from flipdrop.stress.verdicts import CompileError

_DRIVER = DRIVERS / "driver.py"
_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # so that a failure can be repeated
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",  # numpy's threads would not survive a fork
}


class Python(Language):
    name = "Python"
    comments = HASH_COMMENTS
    defines_function = r"^(def\s+solution\s*\(\s*[^\s)]|solution\s*=)"
    reads_input = r"\b(input|stdin|open|fileinput|os\.read)\b"

    def build(self, is_function: bool) -> Program:
        # The copy is UTF-8, whatever its first lines declare.
        text = re.sub(r"(?m)^([ \t]*#.*?coding)[:=]", r"\1 ", self.source.text)
        copy = self.write_copy("solution.py", text)
        python = self._choose_interpreter(copy)
        driver: list[str | Path] = [python, _DRIVER, "run", copy]
        command = driver if is_function else [python, copy]
        return Program(command, driver, is_function, _ENVIRONMENT, start_seconds=0.2)

    def _choose_interpreter(self, copy: Path) -> str:
        """The user's own python3 and ours may differ in syntax and in packages."""
        syntax_error = missing_module = ""
        for python in dict.fromkeys([shutil.which("python3") or sys.executable, sys.executable]):
            outcome = self.run_tool([python, _DRIVER, "check", copy])
            if outcome.status != 0:
                syntax_error = outcome.errors
                continue
            executable, *missing = outcome.output.splitlines()
            if not missing:
                return executable  # past any slow wrapper script
            missing_module = missing[0]
        if missing_module:
            raise Trouble(
                f"{self.source.path} imports {missing_module}, which is not installed; on Debian,"
                f" try: sudo apt-get install python3-{missing_module.lower()}"
            )
        raise CompileError(self.in_users_terms(syntax_error))
