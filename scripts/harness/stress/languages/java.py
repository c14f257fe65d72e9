"""Java."""

import contextlib
from pathlib import Path

from harness.program import require_tool
from harness.stress.languages.language import DRIVERS, TEST_CODE_NOTE, Language
from harness.stress.runner import Runnable
from harness.stress.verdicts import CompileError

# Options for short runs: a quick start, few threads, and no file left in /tmp.
_RUNTIME = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms32m"]
# Otherwise each `+` of strings is linked at run time, again for every case.
_COMPILER = ["-encoding", "UTF-8", "-nowarn", "-proc:none", "-XDstringConcat=inline"]
_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$]+)"
_PUBLIC_TYPE = r"\bpublic\s+(?:\w+\s+)*?" + _TYPE
_ANNOTATION = r"(@(?!interface)[\w.]+)(\s*\(([^()]|\([^()]*\))*\))?"
_TESTS = r"@[\w.]*(Test|Before|After)|\b(assert[A-Z]\w*|Assert\w*|Arguments)\b"


class Java(Language):
    name = "Java"
    defines_function = r"\bsolution\s*\([^(),]*\[[^(),]*\)\s*(throws[^{;]*)?\{"
    reads_input = r"\b(System\s*\.\s*in|FileDescriptor|File(InputStream|Reader)?|Files)\b"
    empty_program = "class Main { public static void main(String[] arguments) {} }"

    def build(self, is_function: bool) -> Runnable:
        java = require_tool("java", "default-jdk-headless")
        # An exit would end the driver with the solution.
        self.source.replace(r"(?<![\w.])System\s*\.\s*exit\b", "flipdrop.Driver.exit")
        packages = self.source.find(r"^\s*package\s+([^\s;]+)")
        root = self.folder.joinpath(*[".." for found in packages for _ in found[1].split(".")])
        classes = self._compile_somehow(is_function, root)
        types = [found[1] for found in self.source.find(_TYPE)]
        usual = "Solution" if is_function else "Main"
        if packages:
            self.source.note("A judge rejects the package line.")
        if usual not in types or self._public_type() not in (usual, None):
            self.source.note(f"A judge needs the class to be named {usual}.")
        command: list[str | Path] = [java, *_RUNTIME, "-Xss64m", "-Xmx2g"]
        command += [f"-D{name}=true" for name in self.game.judge_macros]
        command += ["-cp", classes, "flipdrop.Driver", classes, *types]
        # Class names in Hangul need a locale that can name their files.
        locale = {"LC_ALL": "C.UTF-8"}
        return Runnable(
            command, command, is_function, locale, start_seconds=0.5, shares_process=True
        )

    def _compile_somehow(self, is_function: bool, root: Path) -> Path:
        """As it is; or else without its tests; or else with the classes around it, too."""
        try:
            return self._compile()
        except CompileError as error:
            whole = self.source.text
            self._remove_tests(is_function, root)
            if self.source.text.split() != whole.split():
                with contextlib.suppress(CompileError):
                    classes = self._compile()
                    self.source.note(TEST_CODE_NOTE)
                    return classes
            if "cannot find symbol" in str(error) or "does not exist" in str(error):
                with contextlib.suppress(CompileError):
                    classes = self._compile("-sourcepath", root)
                    self.source.note("It uses classes from your other files, which a judge lacks.")
                    return classes
            raise error

    def _compile(self, *options: str | Path) -> Path:
        javac = require_tool("javac", "default-jdk-headless")
        # The compiler wants the file named after its public class.
        copy = self.write_copy(f"{self._public_type() or 'Solution'}.java", self.source.text)
        options = (*options, *_COMPILER, *(f"-J{option}" for option in _RUNTIME))
        self.compile([javac, *options, "-d", copy.parent, copy, DRIVERS / "Driver.java"])
        return copy.parent

    def _public_type(self) -> str | None:
        public = self.source.find(_PUBLIC_TYPE, outside_braces=True)
        return public[0][1] if public else None

    def _remove_tests(self, is_function: bool, root: Path) -> None:
        self.source.replace(_ANNOTATION, r"\1")
        tests = _TESTS + r"|\b(main|solution)\s*\(" * is_function
        self.source.remove_functions(tests, r"\bsolution\s*\(" if is_function else r"\bmain\b")
        self.source.replace(r"@(?!interface|Override)[\w.]+|\bextends\s+TestCase\b", "")
        imports = r"\bimport\s+(?:static\s+)?(%s)\.[^;]*;"
        for package in {found[1] for found in self.source.find(imports % r"(?!java\.)\w+")}:
            if not (root / package).is_dir() or package == "org":
                self.source.replace(imports % package, "")
