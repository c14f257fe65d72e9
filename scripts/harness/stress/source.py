"""A user's source file, as people keep it. Only a copy is ever changed, and lines keep
their numbers."""

import codecs
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from harness.program import Trouble

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
SLASH_COMMENTS = re.compile(rf"//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`|{_STRING}", re.DOTALL)
HASH_COMMENTS = re.compile(rf"#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''|{_STRING}", re.DOTALL)

_DIRECTIVE = r"(?m:^[ \t]*#.*)"
_FUNCTION_HEAD = re.compile(r"(?<![^;{}])[^;{}=]*\)[^;{}()=]*\{")
_BRACE = re.compile(r"[{}]")

_DATA_FILE = re.compile(r"""(["'`])(?P<path>[^"'`\n]*\.(txt|inp?|out))\1""")
_WRITES = re.compile(r"""["'][wa][bt+]*["']|[wW]rite|append|ofstream|Output|PrintStream""")
_NAMES_STDOUT = re.compile(r"stdout|setOut")


@dataclass
class SourceText:
    path: Path
    text: str
    comments: re.Pattern[str]  # matches strings too, in which no comment begins
    notes: list[str] = field(default_factory=list)
    data_files: dict[str, tuple[Path, str]] = field(default_factory=dict)  # link, "in" or "out"

    def code(self) -> str:
        """The text with its comments and strings blanked."""
        return self.comments.sub(_blanked, self.text)

    def has(self, pattern: str) -> bool:
        return bool(self.find(pattern))

    def find(self, pattern: str, outside_braces: bool = False) -> list[re.Match[str]]:
        """Matches in the code alone."""
        code = self.code()
        return [
            found
            for found in re.finditer(pattern, code, re.MULTILINE)
            if not outside_braces
            or code.count("{", 0, found.start()) == code.count("}", 0, found.start())
        ]

    def replace(self, pattern: str, replacement: str, outside_braces: bool = False) -> None:
        for found in reversed(self.find(pattern, outside_braces)):
            lost_lines = "\n" * found[0].count("\n")
            new = found.expand(replacement) + lost_lines
            self.text = self.text[: found.start()] + new + self.text[found.end() :]

    def remove_functions(self, pattern: str, keeping: str) -> None:
        """Those whose code has the pattern, unless their head has `keeping`."""
        code = re.sub(_DIRECTIVE, _blanked, self.code())
        end = 0
        while head := _FUNCTION_HEAD.search(code, end):
            depth = 0
            for brace in _BRACE.finditer(code, head.start()):
                depth += 1 if brace[0] == "{" else -1
                if depth == 0:
                    break
            start, end = head.start(), brace.end()
            if re.search(pattern, code[start:end]) and not re.search(keeping, head[0]):
                gap = re.sub(rf"({_DIRECTIVE})|.", lambda c: c[1] or " ", self.text[start:end])
                self.text = self.text[:start] + gap + self.text[end:]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def uncomment(self) -> None:
        """Those who keep many solutions in one IDE project comment out all but one."""
        if self.comments is SLASH_COMMENTS and not self.code().strip():
            self.text = self.comments.sub(
                lambda found: found[0][2:-2] if found[0][1] == "*" else found[0][2:], self.text
            )
            self.note("The whole file is commented out, so its comments were taken as the code.")

    def redirect_data_files(self, folder: Path) -> None:
        """Turns the likes of "input.txt", left from testing at home, into links in `folder`."""
        lines = self.text.split("\n")
        written = {
            file["path"]: "out" if _NAMES_STDOUT.search(line) else None
            for line in filter(_WRITES.search, lines)
            for file in _DATA_FILE.finditer(line)
            if not re.search(r"\bin|input", file["path"], re.IGNORECASE)
        }

        def redirect(token: re.Match[str]) -> str:
            file = _DATA_FILE.fullmatch(token[0])
            stream = written.get(file["path"], "in") if file else None
            if not file or not stream:
                return token[0]
            # By way of the root, so that it holds even if the code puts its folder in front.
            link = Path("/.." * len(folder.parts) + f"{folder}/{len(self.data_files)}.txt")
            link, _ = self.data_files.setdefault(file["path"], (link, stream))
            return json.dumps(str(link), ensure_ascii=False)

        self.text = self.comments.sub(redirect, self.text)
        self.link_data_files(True)

    def link_data_files(self, are_present: bool) -> None:
        """Makes them the standard streams, or absent, as on a judge."""
        for link, stream in self.data_files.values():
            link.unlink(missing_ok=True)
            if are_present:
                link.symlink_to(f"/dev/std{stream}")


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r".", " ", found[0])


def read_text(path: Path) -> str:
    text = _decode(path.read_bytes())
    if not text.strip():
        raise Trouble(f"{path}: the file is empty")
    return re.sub(r"\r\n?", "\n", text)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    for encoding in "utf-8-sig", "cp949":
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            pass
    return data.decode("utf-8-sig", errors="replace")
