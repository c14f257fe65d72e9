"""Code that is loaded side by side keeps its own tables, and a judge knows what it may be shown."""

import pytest

from candidates import TESTS
from projects import commit, edit, write

INCLUDE = f"-I{TESTS.parent / 'engine/include'}"
TABLE = """#include <flipdrop/pair.h>
inline constexpr int worth[] = {1, 3, 5, QUEEN};
static int naive(int n) { return n / 4 == 999 ? worth[n % 4] : 0; }
static int fast(int n) { return unsigned(n - 3996) < 4 ? worth[n % 4] : 0; }
FLIPDROP_PAIR(worth, naive, fast, FLIPDROP_BELOW(4096));
"""
CPP_LIBRARY = f"""[candidate]
build = "c++ -std=c++17 -O2 -fPIC -shared {INCLUDE} rules.cpp -o librules.so"
library = "librules.so"
"""
TWO_LIBRARIES = {
    "flipdrop.toml": f"""[candidate]
        build = '''cc -fPIC -shared rules.c -o librules.so
            cc -fPIC -shared {INCLUDE} wrap.c -L. -lrules '-Wl,-rpath,$ORIGIN' -o libwrap.so'''
        library = "libwrap.so"
        """,
    "rules.c": "int naive(int n) { return n ? 0 : 9; } int fast(int n) { return 9 * !n; }",
    "wrap.c": """#include <flipdrop/pair.h>
        int naive(int), fast(int);
        FLIPDROP_PAIR(worth, naive, fast, FLIPDROP_BELOW(4096));""",
}
LIST = {
    "flipdrop.toml": '[candidate]\nsources = ["rules.c"]\n',
    "rules.c": """#include <flipdrop/pair.h>
        static void draw(flipdrop_source *s, int *n) { *n = flipdrop_draw_below(s, "n", 4096); }
        static void naive(const int *n, int *moves) { *moves = *n != 4000; }
        static void fast(const int *n, int *moves) { *moves = !!(*n - 4000); }
        static void show(flipdrop_view *view, const int *moves) {
            for (int i = 0; i < *moves; i++) flipdrop_show_number(view, "move", i);
        }
        FLIPDROP_TYPED_PAIR(list, naive, fast, int, draw, int, show);""",
}


def test_variants_of_a_cpp_library_keep_their_own_tables(flipdrop, tmp_path):
    variants = '[variants]\na = ["-DQUEEN=9"]\nb = ["-DQUEEN=8"]\n'
    write(tmp_path, {"rules.cpp": TABLE, "flipdrop.toml": CPP_LIBRARY + variants})
    assert "expected 9, got 8" in flipdrop("check", status=1, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "files, name, old, new, message",
    [
        ({"rules.cpp": TABLE.replace("QUEEN", "9"), "flipdrop.toml": CPP_LIBRARY},
         "rules.cpp", "5, 9", "5, 8", "expected 9, got 8"),
        (TWO_LIBRARIES, "rules.c", "9", "8", "expected 9, got 8"),
        (LIST, "rules.c", "4000", "5000", "move: expected no such value, got 0"),
    ],
    ids=["inline table", "needed library", "an item in an empty list"],
)
def test_a_change_to_both_sides_is_seen(flipdrop, tmp_path, files, name, old, new, message):
    commit(write(tmp_path, files))
    edit(tmp_path / name, old, new)
    assert message in flipdrop("regress", "HEAD", status=1, cwd=tmp_path).stdout
