"""What every language provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from harness.children import describe, was_killed
from harness.program import Trouble
from harness.stress.game import Game
from harness.stress.runner import Execution, Runnable, Runner
from harness.stress.source import SLASH_COMMENTS, SourceText, read_text
from harness.stress.verdicts import CompileError

DRIVERS = Path(__file__).resolve().parent.parent / "drivers"
TEST_CODE_NOTE = "Its test code does not compile here, and was left out. Remove it to submit."
_TOOL_SECONDS = 120
# A compiler's line that is not about the source.
_STARVED = r"(?im)^(?!.*:\d+:|\s).*(memory exhausted|out ?of ?memory|no space|signal termin)"
# Under some kernels AddressSanitizer crashes at one start in four.
_SANITIZED_STARTS = 20


class BrokenTools(Trouble):
    """Even an empty program fails, so the machine is to blame."""


class Language(ABC):
    name: str
    comments = SLASH_COMMENTS
    sanitizers: Sequence[str] = ()  # the compiler's flags for them
    defines_function: str  # a pattern in the code
    reads_input: str  # likewise
    missing_module = ""  # a pattern in a crash's message, whose group is the module
    empty_program: str

    def __init__(self, path: Path, game: Game, runner: Runner) -> None:
        self.source = SourceText(path, read_text(path), self.comments)
        self.source.uncomment()
        self.source.redirect_data_files(runner.new_folder())
        self.folder = path.resolve().parent
        self.game = game
        self._runner = runner
        self._copies: list[Path] = []

    @abstractmethod
    def build(self, is_function: bool) -> Runnable:
        """Raises CompileError."""

    def build_sanitized(self, is_function: bool) -> Runnable:
        raise NotImplementedError

    def check_tools(self, sanitized: bool = False) -> None:
        """Builds and runs an empty program. Raises BrokenTools."""
        path = self.write_copy(f"empty{self.source.path.suffix}", self.empty_program)
        empty = type(self)(path, self.game, self._runner)
        empty.sanitizers = self.sanitizers
        try:
            program = empty.build_sanitized(False) if sanitized else empty.build(False)
            for _ in range(_SANITIZED_STARTS if sanitized else 1):
                outcome = self._runner.run_anew(program, "", _TOOL_SECONDS)
                if outcome.broken_limit or outcome.status != 0:
                    raise CompileError(outcome.errors + outcome.output or describe(outcome.status))
        except CompileError as error:
            said = "\n".join(str(error).strip().splitlines()[:3])
            raise BrokenTools(f"even an empty {self.name} program fails here: {said}") from error

    def check_modules(self, outcome: Execution) -> None:
        """Raises Trouble if the run ended for want of a module."""
        found = re.search(self.missing_module, outcome.errors)
        if self.missing_module and found and outcome.status != 0:
            raise Trouble(
                f"{self.source.path} imports {found[1]}, which is not installed,"
                " nor in the file's folder"
            )

    def in_users_terms(self, message: str) -> str:
        """Names the user's file in place of our copies."""
        for copy in self._copies:
            message = message.replace(str(copy), str(self.source.path))
        for name, (link, _) in self.source.data_files.items():
            message = message.replace(str(link), name)
        return message

    def write_copy(self, name: str, text: str) -> Path:
        copy = self._runner.new_folder() / name
        copy.write_text(text, encoding="utf-8")
        self._copies.append(copy)
        return copy

    def run_tool(self, command: Sequence[str | Path]) -> Execution:
        """A compiler can run away too, so it is watched like a solution."""
        program = Runnable(command, environment={"LC_ALL": "C.UTF-8"})
        outcome = self._runner.run_anew(program, "", _TOOL_SECONDS)
        if outcome.broken_limit:
            raise Trouble(f"{command[0]} broke the {outcome.broken_limit.value} while compiling")
        starved = outcome.status != 0 and re.search(_STARVED, outcome.errors)
        if starved or was_killed(outcome.status):
            raise Trouble(f"{command[0]} {describe(outcome.status)}\n{outcome.errors}".strip())
        return outcome

    def compile(self, command: Sequence[str | Path]) -> None:
        outcome = self.run_tool(command)
        if outcome.status != 0:
            raise CompileError(self.in_users_terms(outcome.errors or outcome.output))
