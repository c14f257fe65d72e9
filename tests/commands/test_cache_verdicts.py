"""Whatever way a value reaches a build, a change in it reaches the verdict."""

import ctypes
import os
import subprocess
from pathlib import Path

import pytest

from harness import compilers
from harness.candidate.steps import ToolRun, compile_object, link_module

TABLE = r'__asm__(".data\n.hidden table\ntable: %s\n.text"); extern char table[];'
PRELUDES = {
    "incbin": TABLE % r'.INC" "BIN \"byte\"' + "\n#define VALUE table[0]",
    "include": TABLE % r".include \"byte.s\"" + "\n#define VALUE table[0]",
    "has_include": '#if __has_include("2.h")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif',
    "date": "#define VALUE (__DATE__[5] - '0')",
    "linked": "int other(void);\n#define VALUE other()",
}
# Each sets the value to $1.
DEFINE = 'echo "-DVALUE=$1" >flags'
OBJECT = 'echo "int other(void) { return $1; }" | cc -fPIC -xc -c -o $1.o -'
WAYS = {
    "incbin": ("incbin", [], r'printf "\\$1" >byte'),
    "incbin at link time": ("incbin", ["-flto"], r'printf "\\$1" >byte'),
    "assembler include": ("include", [], 'echo ".byte $1" >byte.s'),
    "has_include": ("has_include", [], "touch $1.h"),
    "date": ("date", [], "true"),
    "response file": ("", ["@outer"], f"echo @flags >outer; {DEFINE}"),
    "forced header": ("", ["-include", "v.h"], 'echo "#define VALUE $1" >v.h'),
    "specs": ("", ["-specs=mine"], r'printf "*cpp:\n+ -DVALUE=$1\n" >mine'),
    "wrapper": ("", [], DEFINE),
    "wrapper that only compiles": ("", [], "echo -DVALUE=0 >flags; echo -DVALUE=$1 >late"),
    "linker script": ("linked", ["-Wl,outer.ld"],
                      f'{OBJECT}; test $1 = 2 || echo "INCLUDE in.ld" >outer.ld;'
                      'echo "INPUT(./$1.o)" >in.ld'),
    "hiding library": ("linked", ["-L2", "-L1", "-lother"],
                       f"{OBJECT}; mkdir $1; ar rc $1/libother.a $1.o"),
    "thin archive": ("linked", ["thin.a"],
                     f"{OBJECT}; mv $1.o member.o; test $1 = 2 || ar rcT thin.a member.o"),
}
WRAPPER = """#!/bin/sh
case " $* " in *" -c "*) late=$(cat late 2>/dev/null);; esac
exec cc $(test -e outer || cat flags 2>/dev/null) $late "$@"
"""


@pytest.mark.parametrize("way", WAYS)
def test_a_changed_value_is_built(way, tmp_path, monkeypatch):
    prelude, flags, change = WAYS[way]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Path("a.c").write_text(PRELUDES.get(prelude, "") + "\nint value(void) { return VALUE; }\n")
    Path("wrapper").write_text(WRAPPER)
    Path("wrapper").chmod(0o755)
    compiler = os.path.abspath("wrapper")
    compiling = [] if prelude == "linked" else flags
    linking = flags if prelude == "linked" or flags == ["-flto"] else []
    for value in 1, 2:
        subprocess.run(["sh", "-ec", change, "sh", str(value)], check=True)
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str((value - 1) * 24 * 3600))
        compilers._identity.cache_clear()
        identity = compilers.compiler_identity([compiler])
        step = ToolRun([compiler, "-fPIC", *compiling, "a.c"], {}, identity, tmp_path)
        objects = [str(compile_object(step))]
        step = step._replace(command=[compiler, "-shared", *objects, *linking])
        assert ctypes.CDLL(link_module(step, objects)).value() == value


@pytest.mark.parametrize("compiler", ["cc", "clang", "afl-clang-fast"])
def test_a_compiler_is_the_same_in_any_folder(compiler, tmp_path, monkeypatch):
    before = compilers.compiler_identity([compiler])
    compilers._identity.cache_clear()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert compilers.compiler_identity([compiler]) == before
