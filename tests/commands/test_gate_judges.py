"""A change cannot weaken its own judge."""

import shutil

import pytest
from projects import LOOSE, commit, edit, verdicts, write

SETTINGS = '[candidate]\nsources = ["*.c"]\n'
# Small enough to be exhausted at once.
UP = """\
#include <flipdrop/pair.h>
static int fast(int x) { return x < 4000 ? x + 1 : 0; }
static int naive(int x) { return x >= 4000 ? 0 : 1 + x; }
FLIPDROP_PAIR(up, naive, fast, FLIPDROP_BELOW(4096));
"""
UNPROVABLE = "int candidate_blocks_solve(const uint8_t *cells, int r, int c) { return 0; }"
TYPED = """\
#include <flipdrop/pair.h>
typedef struct { TYPE x; } number;
static void draw(flipdrop_source *from, number *in) { in->x = flipdrop_draw_below(from, "x", 99); }
static void naive(const number *in, number *out) { out->x = in->x + in->x; }
static void fast(const number *in, number *out) { out->x = in->x << 1; }
static void show(flipdrop_view *to, const number *n) { MORE flipdrop_show_number(to, "x", n->x); }
FLIPDROP_TYPED_PAIR(twice, naive, fast, number, draw, number, show);
"""


def committed(tmp_path, files, settings=SETTINGS):
    folder = write(tmp_path / "engine", {"flipdrop.toml": settings, **files})
    commit(folder)
    return folder


@pytest.mark.parametrize(
    "old, new, word",
    [
        ("4000", "3999", "naive functions"),
        ("4096", "3999", "draws"),
        ("PAIR(up", "PAIR(other", "gone"),
    ],
)
def test_a_new_meaning_needs_allow_change(regress, tmp_path, old, new, word):
    folder = committed(tmp_path, {"up.c": UP})
    edit(folder / "up.c", old, new)
    options = [] if word == "gone" else ["--allow", "*"]
    [failure] = [c for c in regress(folder, *options, status=1)["checks"] if not c["passed"]]
    assert word in failure["message"] and "--allow-change" in failure["message"]
    regress(folder, "--allow-change", "pair.up", *LOOSE, status=0)


def test_types_may_change_and_more_may_be_shown(regress, tmp_path):
    folder = committed(tmp_path, {"t.c": TYPED.replace("TYPE ", "int ").replace("MORE", "")})
    more = 'flipdrop_show_number(to, "odd", n->x & 1);'
    write(folder, {"t.c": TYPED.replace("TYPE ", "int pad, ").replace("MORE", more)})
    assert verdicts(regress(folder, "--threshold", 1000, status=0)) == {
        "pair.twice/fast": "unchanged"
    }


def test_the_bases_corpus_counts(regress, tmp_path):
    source = UP.replace("int", "long").replace("4096", "1ull << 48")
    folder = committed(tmp_path, {"up.c": source}, SETTINGS + 'corpus = "corpus"\n')
    (folder / "corpus/pair.up").mkdir(parents=True)
    case = bytes.fromhex("ff010000000000000100000000bc9a78563412")
    (folder / "corpus/pair.up/old-fault").write_bytes(case)
    commit(folder)
    shutil.rmtree(folder / "corpus")
    write(folder, {"flipdrop.toml": SETTINGS})
    edit(folder / "up.c", "x + 1 : 0", "x + 1 : x == 0x123456789abc")
    assert [check["passed"] for check in regress(folder, status=1)["checks"]][:2] == [True, False]


def test_corrected_is_earned_by_each_operation(regress, tmp_path):
    wrong = UP.replace("x + 1", "x + 2")
    folder = committed(tmp_path, {"a.c": wrong, "b.c": UP.replace("(up", "(other")})
    write(folder, {"a.c": UP})
    edit(folder / "b.c", "4000", "2000")
    record = regress(folder, "--allow-change", "pair.other", status=0)
    assert verdicts(record) == {"pair.up/fast": "corrected", "pair.other/fast": "different-results"}


@pytest.mark.parametrize(
    "code, options, status",
    [
        ("", [], 0),
        ("#define fast(x) (fast(x) + (x == 7))", ["--allow", "far"], 1),
        ("this is not C", ["--allow", "far"], 2),
        (UNPROVABLE, [], 2),
        (UNPROVABLE, ["--allow", "*/far"], 0),
    ],
)
def test_a_variant_that_cannot_run_is_proved(flipdrop, tmp_path, code, options, status):
    with open("/proc/cpuinfo") as processor:
        if " sse2" not in (features := processor.read()) or " xop" in features:
            pytest.skip("it needs an x86 processor without XOP")
    variants = '[variants]\nnear = []\nfar = ["-mxop", "-DFAR"]\n'
    folder = committed(tmp_path, {"up.c": UP.replace("4096", "8")}, SETTINGS + variants)
    edit(folder / "up.c", "FLIPDROP_PAIR", f"#ifdef FAR\n{code}\n#endif\nFLIPDROP_PAIR")
    done = flipdrop("regress", "HEAD", *options, *LOOSE, status=status, cwd=folder)
    assert "variant far" in done.stdout or "variant far: up.c does not compile" in done.stderr
