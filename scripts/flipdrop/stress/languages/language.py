"""What every language provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from flipdrop.program import Trouble
from flipdrop.stress.runner import Outcome, Program, Runner
from flipdrop.stress.source import SLASH_COMMENTS, Source, read_text
from flipdrop.stress.verdicts import CompileError

DRIVERS = Path(__file__).resolve().parent.parent / "drivers"
_TOOL_SECONDS = 120


class Language(ABC):
    name: str
    comments = SLASH_COMMENTS
    has_sanitizers = False
    defines_function: str  # a pattern in the code
    reads_input: str  # likewise

    def __init__(self, path: Path, runner: Runner) -> None:
        self.source = Source(path, read_text(path), self.comments)
        self.source.uncomment()
        self.source.redirect_data_files()
        self._runner = runner
        self._copies: list[Path] = []

    @abstractmethod
    def build(self, is_function: bool) -> Program:
        """Raises CompileError."""

    def build_sanitized(self, is_function: bool) -> Program:
        raise NotImplementedError

    def in_users_terms(self, message: str) -> str:
        """Names the user's file in place of our copies."""
        for copy in self._copies:
            message = message.replace(str(copy), str(self.source.path))
        return message

    def write_copy(self, name: str, text: str) -> Path:
        copy = self._runner.new_folder() / name
        copy.write_text(text, encoding="utf-8")
        self._copies.append(copy)
        return copy

    def run_tool(self, command: Sequence[str | Path]) -> Outcome:
        """A compiler can run away too, so it is watched like a solution."""
        program = Program(command, environment={"LC_ALL": "C.UTF-8"})
        outcome = self._runner.run_anew(program, "", _TOOL_SECONDS)
        if outcome.broken_limit:
            raise Trouble(f"{command[0]} broke the {outcome.broken_limit.value} while compiling")
        return outcome

    def compile(self, command: Sequence[str | Path]) -> None:
        outcome = self.run_tool(command)
        if outcome.status != 0:
            raise CompileError(self.in_users_terms(outcome.errors))
