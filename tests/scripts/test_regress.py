"""`flipdrop regress`, on a small repository whose program reports scripted times."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

MAKEFILE = """\
all:
\tmkdir -p build
\tcat program $(wildcard bench/*.sh) run >build/flipdrop
\tchmod +x build/flipdrop
"""
RUN = """\
if [ "$2" = --list ]; then
    exec echo othello8.moves
elif [ "$1" = check ]; then
    for last; do :; done
    cp '{record}' "$last"
    eval "$check"
fi
exec '{python}' -S '{worker}' '{{"side": "s", "log": "{log}",
    "benchmarks": {{"othello8.moves/'$backend'": {{"time": '$time'}}}}}}'
"""


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "A step")


def set_program(folder, time=1, check="exit 0", backend="avx2"):
    settings = f"time={time} check='{check}' backend={backend}"
    (folder / "program").write_text(f"#!/bin/sh\n{settings}\n")


@pytest.fixture
def checkout(root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "the cache"))
    folder = tmp_path / "a checkout"
    (folder / "bench").mkdir(parents=True)
    git(folder, "init")
    commit(folder)
    worker = Path(__file__).with_name("scripted_worker.py")
    record = root / "tests/samples/version-1/check.json"
    run = RUN.format(python=sys.executable, worker=worker, record=record, log=tmp_path / "log")
    for name, text in {"Makefile": MAKEFILE, "run": run, "bench/build.mk": ""}.items():
        (folder / name).write_text(text)
    set_program(folder)
    commit(folder)
    return folder


@pytest.fixture
def regress(flipdrop, checkout):
    def run(status):
        done = flipdrop("regress", "HEAD", "--json", "-", status=status, cwd=checkout / "bench")
        return json.loads(done.stdout)

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_uncommitted_slowdown_fails_and_no_file_is_touched(regress, checkout):
    set_program(checkout, time=1.5)
    before = files_in(checkout)
    assert regress(status=1)["benchmarks"][0]["verdict"] == "slower"
    assert files_in(checkout) == before


def test_a_new_file_counts_until_it_is_deleted(regress, checkout):
    (checkout / "bench" / "new.sh").write_text("time=0.5\n")
    assert regress(status=0)["benchmarks"][0]["verdict"] == "faster"
    (checkout / "bench" / "new.sh").unlink()
    assert regress(status=0)["benchmarks"][0]["verdict"] == "unchanged"


def test_a_failed_check_fails_the_gate(flipdrop, checkout, tmp_path):
    set_program(checkout, check="exit 1")
    done = flipdrop("regress", "HEAD", "--junit", tmp_path / "gate.xml", status=1, cwd=checkout)
    assert done.stdout.splitlines()[-1].startswith("Failed: `flipdrop check`")
    [case] = ElementTree.parse(tmp_path / "gate.xml").iter("testcase")
    assert (case.get("name"), case[0].tag) == ("flipdrop check", "failure")


@pytest.mark.parametrize("check", ["exit 2", "kill -KILL $$"])
def test_a_check_that_was_not_done_is_no_verdict(flipdrop, checkout, check):
    set_program(checkout, check=check)
    assert "Passed" not in flipdrop("regress", "HEAD", status=2, cwd=checkout).stdout


def test_inputs_that_leave_the_corpus_are_still_replayed(regress, checkout):
    (checkout / "corpus/othello8.moves").mkdir(parents=True)
    (checkout / "corpus/othello8.moves/old-fault").write_text("x")
    commit(checkout)
    set_program(checkout, check='[ "$2" = --corpus ] && ls "$3"/*/old-fault && exit 1; exit 0')
    regress(status=0)
    (checkout / "corpus/othello8.moves/old-fault").unlink()
    assert [check["passed"] for check in regress(status=1)["checks"]] == [True, False]


def test_losing_the_best_backend_fails_the_gate(regress, checkout):
    set_program(checkout, time=4, backend="portable")
    row = regress(status=1)["benchmarks"][-1]
    assert (row["name"], row["verdict"]) == ("othello8.moves/auto", "slower")


def test_a_link_is_followed_on_both_sides(regress, checkout):
    (checkout / "slow").write_text("time=2\n")
    (checkout / "bench" / "link.sh").symlink_to("../slow")
    (checkout / "dangling").symlink_to("nowhere")
    commit(checkout)
    assert regress(status=0)["benchmarks"][0]["verdict"] == "unchanged"


def test_a_revision_that_reads_the_work_tree_is_refused(flipdrop, checkout, monkeypatch):
    (checkout / "Makefile").write_text(MAKEFILE + "\tcc $(CPPFLAGS) -MM -xc /dev/null >build/a.d\n")
    (checkout / "tuning.h").write_text("#define WIDTH 8\n")
    commit(checkout)
    (checkout / "tuning.h").write_text("#define WIDTH 1\n")
    monkeypatch.setenv("CPPFLAGS", f"-include '{checkout}/tuning.h'")
    done = flipdrop("regress", "HEAD", status=2, cwd=checkout)
    assert f"the build of HEAD reads {checkout}/tuning.h in place of its own" in done.stderr


@pytest.mark.parametrize(
    "revision, message",
    [("nowhere", "no commit 'nowhere'"), ("0" * 40, "no commit"), ("HEAD~1", "is older than")],
)
def test_a_bad_revision_is_named(flipdrop, checkout, revision, message):
    assert message in flipdrop("regress", revision, status=2, cwd=checkout).stderr


def test_a_shallow_clone_is_told_how_to_fetch(flipdrop, checkout, tmp_path):
    commit(checkout)
    git(tmp_path, "clone", "--depth", "1", checkout.as_uri(), "shallow")
    done = flipdrop("regress", "HEAD~1", status=2, cwd=tmp_path / "shallow")
    assert "git fetch --unshallow" in done.stderr and "fetch-depth: 0" in done.stderr


def test_a_broken_build_is_trouble(flipdrop, checkout):
    (checkout / "run").unlink()
    assert "run: No such file" in flipdrop("regress", "HEAD", status=2, cwd=checkout).stderr


def test_it_needs_a_checkout(flipdrop, tmp_path):
    assert "inside a git checkout" in flipdrop("regress", "HEAD", status=2, cwd=tmp_path).stderr


def test_a_build_knows_its_commit_with_and_without_git(root, tmp_path):
    folder = tmp_path / "sources"
    shutil.copytree(root / "bench", folder / "bench")
    shutil.copytree(root / "engine", folder / "engine")
    shutil.copy(root / "Makefile", folder)
    (folder / "bench" / "commit.txt").write_text("$Format:%H$\n")

    def facts(top):
        header = "build/obj/bench/build_facts.h"
        subprocess.run(["make", "-s", "BUILD=build", header], cwd=top, check=True)
        return (top / header).read_text(), (top / header).stat().st_mtime_ns

    assert '"unknown"' in facts(folder)[0]
    git(folder, "init")
    (folder / ".gitignore").write_text("build\n")
    commit(folder)
    head = git(folder, "rev-parse", "--short=12", "HEAD")
    assert f'"{head}"' in facts(folder)[0]
    assert facts(folder) == facts(folder)

    git(folder, "archive", "--output", tmp_path / "release.tar", "HEAD")
    shutil.unpack_archive(tmp_path / "release.tar", tmp_path / "release")
    assert f'"{head}"' in facts(tmp_path / "release")[0]
    (folder / "bench" / "main.c").write_text("")
    assert f'"{head}-dirty"' in facts(folder)[0]
