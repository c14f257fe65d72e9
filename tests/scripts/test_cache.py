"""The build cache: what it reuses, what it makes again, and how it fails."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import builds, cache, compilers
from harness.builds import TreeFile
from harness.candidate.steps import ToolRun, compile_object, link_module
from harness.program import Trouble

# Each recipe logs its target, and writes it in two halves with $(MIDWAY) between them.
MAKEFILE = """\
all with-afl with-libfuzzer with-coverage: build/whole
build/whole: $(patsubst %.c,build/%.o,$(sort $(wildcard *.c)))
\t@cat $^ >$@
build/%.o: %.c
\t@echo $* >>$(LOG); mkdir -p build; printf '<' >$@; $(MIDWAY)
\t@cat $< >>$@; printf '>' >>$@
"""
FILES = {"Makefile": MAKEFILE, "a.c": "a", "b.c": "b"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "the cache"))
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    for name in ("CC", "CFLAGS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "the cache" / "flipdrop"


def tree_of(files, goal="all"):
    sources = {name: TreeFile(text.encode()) for name, text in files.items()}
    return builds.build_tree("it", sources, [goal], {})


def build(files=FILES, goal="all"):
    """The product, and what was compiled for it."""
    Path("log").write_text("")
    compilers._identity.cache_clear()
    product = (tree_of(files, goal) / "build/whole").read_text()
    return product, "".join(sorted(Path("log").read_text().split()))


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)


def run_elsewhere(code):
    """In another process, where $BUILDER is its id."""
    head = "import os; os.environ['BUILDER'] = str(os.getpid()); from test_cache import *; "
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run([sys.executable, "-Bc", head + code], env=environment).returncode


def is_explained(message, folder):
    return all(words in str(message) for words in (str(folder), "safe to delete", "XDG_CACHE_HOME"))


@pytest.mark.parametrize(
    "files, product, compiled",
    [
        (FILES, "<a><b>", ""),
        ({**FILES, "a.c": "A"}, "<A><b>", "a"),
        ({**FILES, "c.c": "c"}, "<a><b><c>", "c"),
        ({"Makefile": MAKEFILE, "a.c": "a"}, "<a>", "a"),
        ({**FILES, "Makefile": MAKEFILE.replace("'<'", "'['")}, "[a>[b>", "ab"),
        ({**FILES, "stdint.h": ""}, "<a><b>", "ab"),
    ],
    ids=["nothing", "a source", "a new source", "a lost source", "a rule", "a new header"],
)
def test_a_change_rebuilds_what_it_may_touch(files, product, compiled):
    assert build() == ("<a><b>", "ab")
    assert build(files) == (product, compiled)
    assert build() == ("<a><b>", "")


def test_coverage_is_compiled_in_one_tree():
    build(goal="with-coverage")
    assert build({**FILES, "a.c": "A"}, "with-coverage") == ("<A><b>", "ab")


@pytest.mark.parametrize(
    "tool, question, goal",
    [("cc", "--version", "all"), ("clang", "--version", "with-libfuzzer"),
     ("afl-clang-fast", "--version", "with-afl"), ("afl-clang-fast", "-h", "with-afl")],
)
def test_an_upgrade_rebuilds_everything(monkeypatch, tool, question, goal):
    script(tool, f'[ "$1" = {question} ] && echo $RELEASE')
    for release, compiled in (("4.04c", "ab"), ("4.04c", ""), ("4.21c", "ab")):
        monkeypatch.setenv("RELEASE", release)
        assert build(goal=goal)[1] == compiled


@pytest.mark.parametrize(
    "variable, goal, compiled",
    [("CFLAGS", "all", "ab"), ("CFLAGS", "with-afl", ""), ("SANITIZERS", "with-afl", "ab")],
)
def test_the_environment_counts_where_it_is_heard(monkeypatch, variable, goal, compiled):
    build(goal=goal)
    monkeypatch.setenv(variable, "-O0")
    assert build(goal=goal)[1] == compiled


@pytest.mark.parametrize("victims", ["$$BUILDER", "$$BUILDER $$PPID $$$$"])
def test_a_killed_make_spoils_nothing(monkeypatch, folder, victims):
    build()
    changed = {**FILES, "a.c": "A"}
    with monkeypatch.context() as patch:
        patch.setenv("MIDWAY", f"kill -9 {victims}; sleep 5")
        assert run_elsewhere(f"build({changed})") == -signal.SIGKILL
    assert build(changed) == ("<A><b>", "a")
    assert len(list(folder.glob("builds/*/*/Makefile"))) == 2, "the killed run's tree is gone"


@pytest.mark.parametrize("stage", ["-c", "-Wl,--trace"])
def test_a_killed_compiler_spoils_nothing(stage):
    Path("a.c").write_text("int answer(void) { return 42; }")
    script("mycc", f"""cc "$@" || exit
        for output; do :; done
        case "$BUILDER $* " in [0-9]*" {stage} "*) echo half >"$output"; kill -9 $BUILDER;; esac""")
    assert run_elsewhere("module_of_a()") == -signal.SIGKILL
    assert b"answer" in module_of_a().read_bytes()


def module_of_a():
    objects = [str(compile_object(ToolRun(["mycc", "-fPIC", "a.c"], {}, "")))]
    return link_module(ToolRun(["mycc", "-shared", *objects], {}, ""), objects)


def test_a_header_that_hides_another_is_noticed():
    Path("far").mkdir()
    Path("far/name.h").write_text('char name[] = "far away";')
    Path("a.c").write_text('#include "name.h"')
    step = ToolRun([shutil.which("cc", path=os.defpath), "-Ifar", "-MMD", "-MP", "a.c"], {}, "")
    assert b"far away" in compile_object(step).read_bytes()
    Path("name.h").write_text('char name[] = "close by";')
    assert b"close by" in compile_object(step).read_bytes()
    assert sorted(os.listdir()) == ["a.c", "far", "name.h", "the cache"]


@pytest.mark.parametrize(
    "victim, content",
    [("*/build/whole", None), ("*/build/a.o", "\0\0\0"), ("*.json", ""), ("*.json", "[]")],
)
def test_damage_is_built_again(folder, victim, content):
    build()
    [path] = folder.glob(f"builds/*/{victim}")
    path.unlink()
    if content is not None:
        path.write_text(content)
    assert build() == ("<a><b>", "ab")


def test_runs_at_once_share_one_build():
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(tree_of, [FILES] * 3))) == 1
    assert sorted(Path("log").read_text().split()) == ["a", "b"]


def test_old_builds_are_dropped_unless_in_use(folder):
    in_use = tree_of(FILES)
    assert run_elsewhere("[tree_of({**FILES, 'a.c': str(i)}) for i in range(6)]") == 0
    tree_of({**FILES, "a.c": "last"})
    assert len(list(folder.glob("builds/*/*/Makefile"))) == cache.KEPT_BUILDS + 1

    unused = cache.cached("unused", lambda *_: []).folder
    for lock in folder.glob("builds/*/lock"):
        os.utime(lock, (0, 0))
    cache.cached("another", lambda *_: [])
    assert (in_use / "build/whole").exists() and not unused.exists()


@pytest.mark.parametrize("blocked", ["the cache", "the cache/flipdrop/builds"])
def test_an_unusable_cache_is_explained(flipdrop, root, folder, blocked):
    Path(blocked).parent.mkdir(parents=True, exist_ok=True)
    Path(blocked).write_text("")
    done = flipdrop("check", "--candidate", root / "docs/examples/candidate.c", status=2)
    assert is_explained(done.stderr, folder) and "Not a directory" in done.stderr


def test_a_full_disk_is_not_blamed_on_the_code(monkeypatch, folder):
    script("full", "echo 'fatal error: No space left on device' >&2; exit 1")
    monkeypatch.setenv("MIDWAY", "full")
    for attempt in (build, lambda: compile_object(ToolRun(["full", "a.c"], {}, ""))):
        with pytest.raises(Trouble, match="No space") as trouble:
            attempt()
        assert is_explained(trouble.value, folder)


def test_a_relative_cache_works_with_a_warning(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", "nearby")
    assert tree_of(FILES).is_relative_to(tmp_path / "nearby")
    assert is_explained(capsys.readouterr().err, tmp_path / "nearby/flipdrop")


def test_no_home_is_explained(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    with pytest.raises(Trouble, match="no home folder") as trouble:
        build()
    assert is_explained(trouble.value, "~/.cache/flipdrop")


@pytest.mark.parametrize("flags", ["@flags", "-include mine.h", "-fplugin=mine.so", "-Wl,-T,mine"])
def test_flags_that_may_name_a_file_rebuild_everything(monkeypatch, flags):
    monkeypatch.setenv("CFLAGS", flags)
    assert build() == build() == ("<a><b>", "ab")
