"""Java."""

from pathlib import Path

from flipdrop.program import require_tool
from flipdrop.stress.languages.language import DRIVERS, Language
from flipdrop.stress.runner import Program

# Options for short runs: a quick start, few threads, and no file left in /tmp.
_RUNTIME = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms32m"]
_PUBLIC_TYPE = r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)"


class Java(Language):
    name = "Java"
    defines_function = r"\bsolution\s*\([^(),]*\[[^(),]*\)\s*(throws[^{;]*)?\{"
    reads_input = r"\b(System\s*\.\s*in|FileDescriptor|File(InputStream|Reader)?|Files)\b"

    def build(self, is_function: bool) -> Program:
        javac = require_tool("javac", "default-jdk-headless")
        java = require_tool("java", "default-jdk-headless")
        # An exit would end the driver with the solution.
        self.source.replace(r"(?<![\w.])System\s*\.\s*exit\b", "flipdrop.Driver.exit")
        # The compiler wants the file named after its public class.
        public = self.source.find(_PUBLIC_TYPE, outside_braces=True)
        copy = self.write_copy(f"{public[0][1] if public else 'Solution'}.java", self.source.text)
        classes = copy.parent
        options = ["-encoding", "UTF-8", "-nowarn", "-proc:none", *(f"-J{o}" for o in _RUNTIME)]
        self.compile([javac, *options, "-d", classes, copy, DRIVERS / "Driver.java"])
        command: list[str | Path] = [java, *_RUNTIME, "-Xss64m", "-Xmx2g", "-DONLINE_JUDGE=true"]
        command += ["-cp", classes, "flipdrop.Driver", classes]
        # Class names in Hangul need a locale that can name their files.
        return Program(command, command, is_function, {"LC_ALL": "C.UTF-8"}, start_seconds=0.5)
