"""C and C++."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path

from harness.candidate.toolchain import SANITIZERS
from harness.program import require_tool
from harness.stress.game import Game
from harness.stress.languages.language import DRIVERS, TEST_CODE_NOTE, Language
from harness.stress.runner import Runnable, Runner
from harness.stress.verdicts import CompileError

_REWINDS = "-DFLIPDROP_REWINDS"  # see drivers/serve.c
_PLAIN = ["-O2"]
# The library's assertions see an index past a vector's size even where it is within the capacity.
_SANITIZED = ["-Og", "-g", "-D_GLIBCXX_ASSERTIONS"]
_SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
    ":handle_abort=1:quarantine_size_mb=16:color=never",
    "UBSAN_OPTIONS": "color=never",
}

_WINDOWS_HEADERS = r'(?im)^[ \t]*#\s*include\s*[<"](stdafx|pch|windows|conio|tchar|intrin)\.h[>"]'
_MSVC_NAMES = {
    "scanf_s": "scanf",
    "sscanf_s": "sscanf",
    "printf_s": "printf",
    "freopen_s(result,...)": "freopen(__VA_ARGS__)",
    "_getch": "getchar",
    "__int64": "long long",
}
_LENIENT = ["-w", "-fpermissive", *(f"-D{name}={use}" for name, use in _MSVC_NAMES.items())]
_WITH_HEADERS = [*_LENIENT, "-include", str(DRIVERS / "usual_headers.h")]
_TEST_HEADERS = r'(?m)^[ \t]*#\s*include\s*[<"].*(gtest|gmock|catch|doctest|unity).*'
_TEST_CODE = r"\b(main|solution|TEST\w*|(ASSERT|EXPECT)_\w+)\s*\("
_VOID_MAIN = r"\bvoid\s+main\s*\("


class Native(Language):
    sanitizers = SANITIZERS["all"]
    defines_function = r"\bsolution\s*\((?!\s*(void)?\s*\))[^()]*\)\s*(noexcept\s*)?(\{|->)"
    reads_input = r"\b(cin|stdin|scanf(_s)?|getchar(_unlocked)?|gets|ifstream|fopen|read)\b"
    compiler: str
    suffix: str
    empty_program = "int main(void) { return 0; }"
    # The first is the judge's. A file is a compile error only if it builds under none.
    dialects: Sequence[Sequence[str]]
    call: str  # an expression that calls the user's function

    def __init__(self, path: Path, game: Game, runner: Runner) -> None:
        super().__init__(path, game, runner)
        self._dialects = {False: self.dialects[0], True: self.dialects[0]}  # by is_function
        for header in re.findall(_WINDOWS_HEADERS, self.source.text):
            self.source.note(f"{header}.h was left out. A judge on Linux lacks it.")
        self.source.text = re.sub(_WINDOWS_HEADERS, "", self.source.text)
        for header in re.findall(r'(?m)^[ \t]*#\s*include\s*"(.*)"', self.source.text):
            if (self.folder / header).exists():
                self.source.note(f"It includes your own {header}, which a judge lacks.")
        self._mend_void_main()

    def build(self, is_function: bool) -> Runnable:
        try:
            return self._build_in_any_dialect(is_function)
        except CompileError as error:
            if not is_function:
                raise
            text = self.source.text
            self.source.text = re.sub(_TEST_HEADERS, "", text)
            self.source.remove_functions(_TEST_CODE, keeping=r"\bsolution\s*\(")
            if self.source.text != text:
                with contextlib.suppress(CompileError):
                    program = self._build_in_any_dialect(is_function)
                    self.source.note(TEST_CODE_NOTE)
                    return program
            raise error

    def _build_in_any_dialect(self, is_function: bool) -> Runnable:
        messages: list[str] = []
        for dialect in self.dialects:
            self._dialects[is_function] = dialect
            try:
                program = self._build(is_function, _PLAIN)
            except CompileError as error:
                messages.append(str(error))
                continue
            if objection := messages and re.search(r".*(error|undefined ref).*", messages[0]):
                command = f"{self.compiler} {self.dialects[0][0]}"
                self.source.note(f"A judge may reject it, as {command} does: {objection[0]}")
            return program
        raise CompileError(min(messages[1:], key=lambda message: message.count("error")))

    def build_sanitized(self, is_function: bool) -> Runnable:
        # With -fPIC, the library's variables, such as cout, are not among those rewound.
        flags = [*_SANITIZED, *self.sanitizers, *[_REWINDS, "-fPIC"] * is_function]
        try:
            # No sanitizer here sees an uninitialised variable, but junk in it spoils the answer.
            return self._build(is_function, [*flags, "-ftrivial-auto-var-init=pattern"])
        except CompileError:  # before gcc 12
            return self._build(is_function, flags)

    def _build(self, is_function: bool, flags: Sequence[str]) -> Runnable:
        compiler = require_tool(self.compiler, self.compiler)
        text = self.source.text + "\n\n"
        if is_function:
            text += f"FLIPDROP_SOLVE {{ return {self.call}; }}\n"
        copy = self.write_copy(f"solution{self.suffix}", text)
        binary = copy.with_name("solution")
        drivers: list[str | Path] = ["-x", "c", DRIVERS / "serve.c"]
        command: list[str | Path] = [compiler, *self._dialects[is_function], *flags]
        command += [*(f"-D{macro}" for macro in self.game.judge_macros), "-iquote", self.folder]
        if is_function:
            # The wrapped main is the driver's, so a leftover one is never called.
            command += ["-Wl,--wrap=main", "-include", DRIVERS / "call.h"]
            drivers += ["-x", "c", DRIVERS / "call.c"]  # g++ heeds -x for one file
        self.compile([*command, copy, *drivers, "-o", binary, "-lm", "-pthread"])
        rewinds = _REWINDS in flags
        return Runnable([binary], [binary], is_function, _SANITIZER_OPTIONS, shares_process=rewinds)

    def _mend_void_main(self) -> None:
        """C++ rejects it, and in C its exit status is whatever a register held."""
        if self.source.has(_VOID_MAIN):
            arguments = "argc, argv" if self.source.has(_VOID_MAIN + r"[^)]*,") else ""
            self.source.replace(_VOID_MAIN, "void void_main(")
            main = f"signed main(signed argc, char **argv) {{ void_main({arguments}); }}"
            self.source.text += f"\n\n{main}"
            self.source.note("void main was run as int main, which a judge may insist on.")


class C(Native):
    name = "C"
    compiler = "gcc"
    suffix = ".c"
    dialects = [
        ["-std=gnu11", "-fpermissive"],  # as gcc was before version 14
        ["-std=gnu11", *_LENIENT],
        ["-std=gnu2x", *_WITH_HEADERS],
    ]
    call = "solution(flipdrop_board, flipdrop_side, flipdrop_side)"


class Cpp(Native):
    name = "C++"
    compiler = "g++"
    suffix = ".cpp"
    dialects = [
        ["-std=gnu++17"],
        ["-std=gnu++17", *_LENIENT],
        ["-std=gnu++20", *_WITH_HEADERS],
        # Globals named data, size or byte clash with the library from C++17 on.
        ["-std=gnu++14", *_LENIENT],
    ]
    call = "flipdrop_call(solution, flipdrop_board, flipdrop_side)"
