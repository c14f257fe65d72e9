"""`flipdrop regress`, on real projects."""

from xml.etree import ElementTree

import pytest
from projects import (
    EXAMPLE, LIBRARY, LOOSE, SOURCES, commit, edit, example_project, git, small_project, verdicts,
    write,
)


@pytest.fixture
def example(tmp_path):
    """With one variant and its moves alone, to be quick."""
    folder = example_project(tmp_path / "an engine")
    edit(folder / "flipdrop.toml", "stepwise = []\n", "")
    edit(folder / "test/wrap.c", "uint64_t candidate_othello8_flips", "uint64_t unused")
    commit(folder)
    return folder


def test_the_example_passes_unchanged(regress, example):
    record = regress(example, *LOOSE, status=0)
    assert verdicts(record) == {"othello8.moves/doubling": "unchanged"}
    head = git(example, "rev-parse", "--short=12", "HEAD")
    assert record["old"]["commit"] == record["new"]["commit"] == head


def test_the_example_fails_when_a_header_slows_it(regress, example):
    """Counted work, since what an added instruction costs depends on the processor, and more of it
    than any load could hide. `make measure-gate` shows how little is caught."""
    delay = """static inline uint64_t delayed(uint64_t discs)
{
    for (int step = 0; step < 20; step++) {
        discs *= 0x9e3779b97f4a7c15;
        __asm__ volatile("" : "+r"(discs));
    }
    return discs;
}
"""
    edit(example / "src/fill.h", "/* The unbroken", delay + "/* The unbroken")
    edit(example / "src/board.c", "    uint64_t ends = 0;", """    static uint64_t chain = 1;
    chain = delayed(chain);
    uint64_t ends = 0;""")
    commit(example)
    edit(example / "src/fill.h", "step < 20", "step < 80")
    record = regress(example, *LOOSE, status=1)
    assert verdicts(record) == {"othello8.moves/doubling": "slower"}
    assert record["new"]["commit"] == record["old"]["commit"] + "-dirty"


def test_the_example_fails_with_a_rare_fault(regress, example, tmp_path):
    fault = "if ((position.mine * 0x9e3779b97f4a7c15 + position.theirs) % 1000003 == 77)"
    edit(example / "src/board.c", "    return ends", f"{fault} return 0;\n return ends")
    assert regress(example, status=1)["benchmarks"] == []
    command = "flipdrop check othello8.moves --backend doubling --bytes"
    assert command in (tmp_path / "gate.markdown").read_text()
    assert command in ElementTree.parse(tmp_path / "gate.junit").find(".//failure").text


def test_each_side_has_its_own_flags_and_a_lost_variant_fails(regress, tmp_path):
    folder = small_project(tmp_path / "top/engine", SOURCES + "[variants]\na = []\nb = []\n")
    write(folder, {".gitattributes": "wrap.c export-ignore\n"})
    commit(folder.parent)
    write(folder, {"flipdrop.toml": SOURCES + '[variants]\na = ["-DNEW"]\n'})
    record = regress(folder, *LOOSE, status=1)
    assert "-DNEW" in record["new"]["flags"] and "-DNEW" not in record["old"]["flags"]
    assert verdicts(record)["pair.low/fast-b"] == "only-old"


def test_a_base_from_before_the_gate_keeps_its_own_code(regress, build, tmp_path):
    folder = small_project(tmp_path / "engine", LIBRARY.format(include=build / "include"))
    edit(folder / "src/low.h", "#ifdef SLOW", "#define WRONG board >> 63\n#ifdef SLOW")
    git(folder, "init")
    git(folder, "add", "src")
    git(folder, "commit", "--message", "Before the gate")
    edit(folder / "src/low.h", "#define WRONG board >> 63\n", "")
    record = regress(folder, status=0)
    assert verdicts(record) == {"pair.low/fast": "corrected"}
    note = record["warnings"][0]
    assert "HEAD has no flipdrop.toml" in note and "wrap.c" in note


def test_the_proof_and_a_campaign_find_what_the_check_cannot(regress, tmp_path):
    folder = small_project(tmp_path / "engine")
    commit(folder)
    edit(folder / "flipdrop.toml", '"-Isrc"', '"-Isrc", "-DWRONG=board==0x9a3c51e7d2b8"')
    check, _, fuzz, proof = regress(folder, "--prove", "--fuzz", 1, status=1)["checks"]
    assert check["passed"] and fuzz["is_done"] and "9a3c51e7d2b8" in proof["report"]


def test_a_base_that_reads_the_work_tree_is_refused(flipdrop, tmp_path):
    folder = small_project(tmp_path / "engine", SOURCES.replace("src", f"{tmp_path}/engine/src"))
    commit(folder)
    edit(folder / "src/low.h", "static", "static inline")
    flipdrop("regress", "HEAD", "--markdown", tmp_path / "gate.md", status=2, cwd=folder)
    assert "in place of its own src/low.h" in (tmp_path / "gate.md").read_text()


def test_the_page_shows_the_examples_own_workflow(root):
    workflow = (EXAMPLE / ".github/workflows/gate.yml").read_text()
    assert workflow in (root / "docs/gating.md").read_text() and workflow.count("\n") == 10
