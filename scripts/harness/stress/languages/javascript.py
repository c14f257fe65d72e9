"""JavaScript, as a script or as an ES module."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

from harness.program import require_tool
from harness.stress.languages.language import DRIVERS, Language
from harness.stress.runner import Runnable

_MODULE_SYNTAX = r"^\s*(import\s*[\w{* ]|export\b)"
_IMPORT = r"""(?m)^[ \t]*import\b\s*([\w$\s,{}*]+?)\s*from\s*(["'][^"'\n]+["'])"""
_OWN_MODULE = r"""(?m)^(?!\s*//)(.*?\b(?:require|from|import)[\s(]*)["'](\.\.?/[^"'\n]*)["']"""


class JavaScript(Language):
    name = "JavaScript"
    defines_function = r"\bfunction\s+solution\s*\(\s*[^\s)]|\bsolution\s*=[^=]"
    reads_input = r"\b(stdin|readFileSync|readFile|readSync|createReadStream)\b"
    missing_module = r"Error.*: Cannot find (?:module|package) '(.*?)'"
    empty_program = ";"

    def build(self, is_function: bool) -> Runnable:
        node = require_tool("node", "nodejs")
        text = re.sub(_OWN_MODULE, self._locate, self.source.text)
        is_module = self.source.path.suffix == ".mjs" or self.source.has(_MODULE_SYNTAX)
        copy = self.write_copy("solution.mjs" if is_module else "solution.cjs", text)
        self.compile([node, "--check", copy])
        script = self.write_copy("script.cjs", self._as_script(text, is_function))
        driver: list[str | Path] = [node, DRIVERS / "driver.cjs", script]
        command = driver if is_function else [node, copy]
        packages = ":".join(f"{at}/node_modules" for at in [self.folder, *self.folder.parents])
        environment = {"NODE_PATH": f"{os.environ.get('NODE_PATH', '')}:{packages}"}
        return Runnable(
            command, driver, is_function, environment, start_seconds=0.2, shares_process=True
        )

    def _locate(self, found: re.Match[str]) -> str:
        self.source.note(f"It names your own module {found[2]}, which a judge lacks.")
        return found[1] + json.dumps(str(self.folder / found[2]))

    def _as_script(self, text: str, is_function: bool) -> str:
        """The driver takes the body of a function, whose variables are new at each call."""
        script = replace(self.source, text=re.sub(_IMPORT, _as_require, re.sub("^#!", "//", text)))
        script.replace(r"\bimport\.meta\.url\b", "__filename")
        script.replace(r"^[ \t]*export\s*\{[^}]*\}", "")
        script.replace(r"^[ \t]*export\s+(default\s+)?(?=function\s+\w|const|let|var|class)", "")
        script.replace(r"^[ \t]*export\s+default\b", "module.exports =")
        script.replace(r"\b(const|let)\s+require\s*=", "var require =")
        if is_function:
            # Undeclared, it is the driver's global, which makes top-level test calls do nothing.
            declaration = r"\b(const|let|var)(?=\s+solution\b)"
            script.replace(declaration, "var flipdropUnused =", outside_braces=True)
            script.replace(r",(?=\s*solution\s*=[^=>])", ", flipdropListed =", outside_braces=True)
        return script.text


def _as_require(statement: re.Match[str]) -> str:
    names, module = statement.groups()
    names = re.sub(r"\bas\b", ":", re.sub(r"\*\s*as\b", "", names))
    bindings = re.findall(r"\{[^}]*\}|[\w$]+", names)
    declaration = "const " + ", ".join(f"{name} = require({module})" for name in bindings)
    return declaration + "\n" * (statement[0].count("\n") - declaration.count("\n"))
