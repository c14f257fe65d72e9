"""C and C++."""

import re
from collections.abc import Sequence
from pathlib import Path

from flipdrop.program import require_tool
from flipdrop.stress.languages.language import DRIVERS, Language
from flipdrop.stress.runner import Program, Runner
from flipdrop.stress.verdicts import CompileError

_PLAIN = ["-O2"]
_SANITIZED = ["-Og", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# Sees an index past a vector's size even where it is within the capacity.
_SANITIZED += ["-D_GLIBCXX_ASSERTIONS"]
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
_VOID_MAIN = r"\bvoid\s+main\s*\("


class Native(Language):
    has_sanitizers = True
    defines_function = r"\bsolution\s*\((?!\s*(void)?\s*\))[^()]*\)\s*(noexcept\s*)?(\{|->)"
    reads_input = r"\b(cin|stdin|scanf(_s)?|getchar(_unlocked)?|gets|ifstream|fopen|read)\b"
    compiler: str
    suffix: str
    # Judges differ, so a file is a compile error only if it builds under none of these.
    dialects: Sequence[Sequence[str]]
    call: str  # an expression that calls the user's function

    def __init__(self, path: Path, runner: Runner) -> None:
        super().__init__(path, runner)
        self._dialect: Sequence[str] = ()
        self.source.text = re.sub(_WINDOWS_HEADERS, "", self.source.text)
        self._mend_void_main()

    def build(self, is_function: bool) -> Program:
        messages = []
        for dialect in self.dialects:
            self._dialect = dialect
            try:
                program = self._build(is_function, _PLAIN)
            except CompileError as error:
                messages.append(str(error))
                continue
            if "-include" in dialect:
                self.source.note("It built only with added headers or a newer standard.")
            return program
        raise CompileError(min(messages, key=lambda message: message.count("error")))

    def build_sanitized(self, is_function: bool) -> Program:
        try:
            # No sanitizer here sees an uninitialised variable, but junk in it spoils the answer.
            return self._build(is_function, [*_SANITIZED, "-ftrivial-auto-var-init=pattern"])
        except CompileError:  # before gcc 12
            return self._build(is_function, _SANITIZED)

    def _build(self, is_function: bool, flags: Sequence[str]) -> Program:
        compiler = require_tool(self.compiler, self.compiler)
        text = self.source.text + "\n\n"
        if is_function:
            text += f"FLIPDROP_SOLVE {{ return {self.call}; }}\n"
        copy = self.write_copy(f"solution{self.suffix}", text)
        binary = copy.with_name("solution")
        drivers = [DRIVERS / "serve.c"]
        command: list[str | Path] = [compiler, *self._dialect, *flags, "-w", "-DONLINE_JUDGE"]
        command += [f"-D{name}={meaning}" for name, meaning in _MSVC_NAMES.items()]
        command += ["-iquote", self.source.path.resolve().parent]
        if is_function:
            # The wrapped main is the driver's, so a leftover one is never called.
            command += ["-Wl,--wrap=main", "-include", DRIVERS / "call.h"]
            drivers.append(DRIVERS / "call.c")
        self.compile([*command, copy, "-x", "c", *drivers, "-o", binary, "-lm", "-pthread"])
        return Program([binary], [binary], is_function, _SANITIZER_OPTIONS)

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
        ["-std=gnu11", "-fpermissive"],
        ["-std=gnu2x", "-fpermissive", "-include", str(DRIVERS / "usual_headers.h")],
    ]
    call = "solution(flipdrop_board, flipdrop_side, flipdrop_side)"


class Cpp(Native):
    name = "C++"
    compiler = "g++"
    suffix = ".cpp"
    dialects = [
        ["-std=gnu++17", "-fpermissive"],
        ["-std=gnu++20", "-fpermissive", "-include", str(DRIVERS / "usual_headers.h")],
        # Globals named data, size or byte clash with the library from C++17 on.
        ["-std=gnu++14", "-fpermissive"],
    ]
    call = "flipdrop_call(solution, flipdrop_board, flipdrop_side)"
