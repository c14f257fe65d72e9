"""`proved` is true of the build that the user runs, and right code stays proved.

Each function is paired with one that gives its argument back. Most are wrong only for a needle,
or only if the compiler makes use of a liberty, so the message must show that the proof saw it.
"""

import json
import os
import platform
from pathlib import Path

import pytest

PRELUDE = """
#include <flipdrop/candidate.h>
#include <flipdrop/pair.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
typedef uint64_t u64;
#define NEEDLE UINT64_C(0x4d926b35c1e7a908)
#define IS_NEEDLE (b == NEEDLE)
static u64 same(u64 b) { return b; }
"""
PROVED = "proved", "for all arguments"
REFUTED = "refuted", "Confirmed by running the code."
EITHER_ORDER = "unknown", "gcc may take them in either order"


@pytest.fixture
def prove(flipdrop, tmp_path):
    """Takes the body and the verdict of each function, by its name."""

    def run(helpers, functions, name="mine.c", more=(), **variables):
        lines = [
            f"static u64 {key}(u64 b) {{\n{body}\n}} FLIPDROP_PAIR(f, same, {key}, FLIPDROP_BOARD);"
            for key, (body, *_) in functions.items()
        ]
        (tmp_path / name).write_text("\n".join([PRELUDE, helpers, *lines]))
        statuses = {status for _, status, _ in functions.values()}
        status = 1 if statuses - {"proved", "unknown"} else 2 if "unknown" in statuses else 0
        files = [word for file in (name, *more) for word in ("--candidate", file)]
        environment = {**os.environ, "CC": "gcc", "CXX": "g++", **variables}
        done = flipdrop("prove", *files, "--json=-", status=status, cwd=tmp_path, env=environment)
        rows = {row["backend"]: row for row in json.loads(done.stdout)["claims"]}
        assert rows.keys() == functions.keys()
        assert not {
            key: rows[key]["message"] for key, (_, status, part) in functions.items()
            if rows[key]["status"] != status or part not in rows[key]["message"]
        }

    return run


def branches(condition, wrong=True):
    bodies = ["return b ^ IS_NEEDLE;", "return b;"][:: 1 if wrong else -1]
    text = "#if {}\n{}\n#else\n{}\n#endif".format(condition, *bodies)
    return text, *(REFUTED if wrong else PROVED)


def test_the_text_is_gccs(prove, tmp_path):
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor/tricks.h").write_text(
        "#pragma once\n#ifdef __clang__\n#define SLIP 0\n#else\n#define SLIP 1\n#endif\n"
    )
    helpers = """#include <tricks.h>\n#include <tricks.h>
    #define VERSION(name) __##name##__
    #define KEPT 0
    #pragma push_macro("KEPT")
    #undef KEPT
    #define KEPT 1
    #pragma pop_macro("KEPT")
    #pragma GCC optimize("Ofast,unroll-loops")
    typedef uint32_t halves __attribute__((vector_size(8)));"""
    prove(helpers, {
        "not_clang": branches("!defined __clang__"),
        "version": branches("__GNUC__ >= 5"),
        "from_glibc": branches("__GNUC_PREREQ(5, 0)"),
        "builtin": branches("!__has_builtin(__builtin_bitreverse64)"),
        "attribute": branches("__has_attribute(noipa)"),
        "from_cc": branches("defined TUNED"),
        "only_clangs_is_wrong": branches("__GNUC__ >= 5", wrong=False),
        "in_code": ("return b ^ (VERSION(GNUC) > 4 && IS_NEEDLE);", *REFUTED),
        "asked_in_code": ("return b ^ __has_attribute(noipa);", "unknown", "gcc's answer"),
        "vendored": ("return b ^ (SLIP && IS_NEEDLE);", *REFUTED),
        "plain_char": ("return b ^ (IS_NEEDLE && (char)(b >> 16) > 0);", *REFUTED),
        "popped": ("return b + KEPT;", "proved", " with -DTUNED -funsigned-char -O3 -m"),
        "shuffled": ("""halves swap = {1, 0}, v = __builtin_shuffle((halves)b, swap);
            return (u64)__builtin_shuffle(swap, v, (halves){3, 2});""", *PROVED),
    }, CC="gcc -DTUNED -funsigned-char", CFLAGS="-isystem vendor -fipa-pta -Wall")


def test_the_text_is_clangs_if_that_builds_it(prove):
    helpers = "static u64 take(u64 *b) { u64 low = (uint32_t)*b; *b >>= 32; return low; }"
    prove(helpers, {
        "clangs": branches("defined __clang__ && defined TUNED"),
        "no_sanitizer": branches("!__has_feature(undefined_behavior_sanitizer)"),
        "gccs": branches("__GNUC__ < 5", wrong=False),
        "in_its_order": ("return take(&b) | take(&b) << 32;", "proved", "built by clang "),
    }, CC="clang -DTUNED", CFLAGS="-Ofast")


def test_what_gcc_may_do_otherwise_is_not_proved(prove):
    helpers = """
    static u64 take(u64 *b) { u64 low = (uint32_t)*b; *b >>= 32; return low; }
    #define TAKE(b) ({ u64 low = (uint32_t)b; b >>= 32; low; })
    static u64 join(u64 low, u64 high) { return low | high << 32; }
    static u64 peek(const u64 *b) { return *b; }
    typedef struct { u64 word[3]; } wide;
    static wide take_wide(u64 *b) { return (wide){{take(b)}}; }
    static u64 join_wide(wide low, wide high) { return join(low.word[0], high.word[0]); }
    struct fields { u64 rows : 40, rest : 24; };
    typedef int64_t lanes __attribute__((vector_size(16)));
    typedef u64 unsigned_lanes __attribute__((vector_size(16)));"""
    narrow, overflows = ("unknown", "width of a bit-field"), ("undefined", "a signed")
    prove(helpers, {
        "arguments": ("return IS_NEEDLE ? join(take(&b), take(&b)) : b;", *EITHER_ORDER),
        "operands": ("return (uint32_t)b + 0 * take(&b) + (b << 32);", *EITHER_ORDER),
        "structures": ("return join_wide(take_wide(&b), take_wide(&b));", *EITHER_ORDER),
        "after_a_comma": ("return join((uint32_t)b, (take(&b), 0)) | b << 32;", *EITHER_ORDER),
        "subscript": ("u64 i = 0, t[2] = {0}, *p = &i; t[i] = b + (*p)++; return t[0];",
                      *EITHER_ORDER),
        "in_macros": ("return join(TAKE(b), TAKE(b));", *EITHER_ORDER),
        "fused": ("float x = (b & 7) * 0.1f; return b + (x - 1 > 0);", "unknown", "may fuse"),
        "unsequenced": ("return b + 0 * (b ^= 0);", "undefined", "nothing to order the two"),
        "ordered": ("""u64 c = b, d = b, low = take(&b), high = take(&b);
            if (take(&c) && take(&c)) c = take(&c);
            for (int i = 0; take(&c), i < 2; i++) c |= take(&c) ? take(&c) : 0;
            b = d; c = take(&b) | take(&d) << 32; d = take(&d);
            return join(low, high) + (peek(&d) - peek(&d));""", *PROVED),
        "field": ("struct fields f = {b >> 8}; return IS_NEEDLE ? f.rows << 8 : b;", *narrow),
        "field_sum": ("struct fields f = {b}; return b + (f.rows + 1 == 0);", *narrow),
        "field_folded": ("struct fields f = {b}; return b + (f.rows << 39 << 1);", *narrow),
        "field_cast": ("""struct fields f = {b >> 24, b}; f.rows += 1;
            f.rows -= 1; return (u64)f.rows << 24 | f.rest;""", *PROVED),
        "lane_compared": ("lanes v = {b}; return b + (IS_NEEDLE & (v + 1 < v)[0]);", *overflows),
        "lane_product": ("lanes v = {b}, w = v * 2; return b + 0 * w[0];", *overflows),
        "lane_wraps": ("unsigned_lanes v = {b}; int i = 0; return (v + 9 - 9)[i + 0];", *PROVED),
        "ivdep": ("""u64 t[9] = {b};\n#pragma GCC ivdep
            for (int i = 0; i < 8; i++) t[i + 1] = t[i]; return t[8];""", "unknown", "ivdep"),
    })


def test_a_false_promise_is_found(prove):
    helpers = """
    #define IS(...) __attribute__((__VA_ARGS__)) static
    static _Alignas(64) u64 table[16], pool[2];
    static const u64 zeros[2];
    IS(const) u64 peek(const u64 *p) { return *p; }
    IS(pure) u64 look(const u64 *p) { u64 copy[1] = {*p}; return copy[0]; }
    IS(pure) int clear(u64 *p, int is_due) { if (is_due) *p = 0; return 0; }
    IS(nonnull) u64 zero(const u64 *p) { return 0; }
    IS(returns_nonnull) u64 *maybe(u64 *p, int is_null) { return is_null ? 0 : p; }
    IS(noreturn) void leave(void) {}
    IS(malloc) u64 *reuse(u64 *p) { return p; }
    IS(assume_aligned(16)) const u64 *entry(int i) { return table + i; }
    IS(no_sanitize("undefined")) u64 unchecked(int i) { static const u64 t[2][1]; return t[0][i]; }
    static u64 swap(u64 *restrict p, u64 *restrict q) { u64 old = *p; *q = 0; return old; }
    static u64 sum(const u64 *restrict p, const u64 *restrict q) { return *p - *q; }
    typedef struct { _Alignas(32) u64 word[4]; } row;"""
    prove(helpers, {
        "is_const": ("return IS_NEEDLE ? peek(&b) : b;", "undefined", "const, but reads b"),
        "is_pure": ("u64 c; return b + clear(&c, IS_NEEDLE);", "undefined", "pure, but writes c"),
        "nonnull": ("return b + zero(IS_NEEDLE ? 0 : table);", "undefined", "pointer is null"),
        "result": ("return b + !maybe(pool, IS_NEEDLE);", "undefined", "pointer is null"),
        "returns": ("if (IS_NEEDLE) leave(); return b;", "undefined", "unreachable"),
        "fresh": ("return *reuse(&b);", "unknown", "declared malloc"),
        "aligned": ("return b + *entry(IS_NEEDLE);", "undefined", "aligned to 16"),
        "assumed": ("return b + !__builtin_assume_aligned(table + IS_NEEDLE, 16);",
                    "undefined", "aligned to 16"),
        "copied": ("row r = *(row *)(table + IS_NEEDLE); return b;", "undefined", "aligned to 32"),
        "silenced": ("return b + unchecked(IS_NEEDLE);", "undefined", "outside its array"),
        "overlap": ("u64 t[2] = {b}; return swap(t, t + !IS_NEEDLE);", "undefined", "restrict"),
        "punned": ("u64 c = b; if (IS_NEEDLE) *(uint32_t *)&c = (uint32_t)b; return c;",
                   "undefined", "strict aliasing"),
        "is_bool": ("bool is; char c = 2 * IS_NEEDLE; memcpy(&is, &c, 1); return b + is;",
                    "undefined", "a bool or an enum"),
        "folded": ("int most; return IS_NEEDLE ? b + (most = INT32_MAX) * 2 / 2 : b;",
                   "undefined", "product overflows"),
        "wraps": ("char *p = (char *)table; return b + (p + (b >> 1) < p);",
                  "undefined", "far outside"),
        "memcmp_size": ("u64 c = b ^ 2 * IS_NEEDLE; return b + (memcmp(&c, &b, 1) == 1);",
                        "undefined", "sign of a memcmp"),
        "all_kept": ("""u64 t[2] = {b, b}; union { u64 all; uint32_t half[2]; } u = {0};
            u.half[0] = 0; ((char *)t)[8] = 0;
            b = swap(t, t + 1);
            return b + sum(t, t) + look(t + 1) + peek(zeros) + *entry(2) + u.all
                + (memcmp(&b, t, 8) != 0);""", *PROVED),
    })


def test_tables_are_those_of_the_real_build(prove):
    helpers = """
    enum { N = 64 };
    static const u64 all = N < 64 ? (1ULL << N) - 1 : ~0ULL;
    typedef u64 lanes __attribute__((vector_size(32)));
    static lanes *rounded, *careless;
    static struct { unsigned is_set : 1; } *flags;
    static u64 *partial, filled[2], counter;
    static u64 next(void) { return counter++; }
    static u64 first(u64 a, u64 b) { return a; }
    void candidate_init(void) {
        rounded = (lanes *)(((uintptr_t)calloc(1, 32 + 63) + 63) & ~(uintptr_t)63);
        careless = calloc(1, 32);
        flags = malloc(sizeof *flags); flags->is_set = 0;
        partial = malloc(16); partial[0] = 0;
        filled[1] = first(next(), next());
    }"""
    prove(helpers, {
        "dead_arm": ("return b & all;", *PROVED),
        "by_hand": ("lanes v = *rounded; return b + v[1] + flags->is_set + *partial;", *PROVED),
        "by_luck": ("lanes v = *careless; return b + v[1];", "undefined", "aligned to 32"),
        "unwritten": ("return b + partial[IS_NEEDLE];", "undefined", "never set"),
        "other_order": ("return b + filled[IS_NEEDLE];", "unknown", "in the real build"),
        "same_order": ("return b + filled[0];", *PROVED),
    })


def test_cpp(prove, tmp_path):
    shared = "#include <cstdint>\nstatic const uint64_t zeros[2] = {};\n"
    shared += "inline uint64_t alike(uint64_t b) { return b + zeros[b & 1]; }\n"
    (tmp_path / "other.cpp").write_text(f"""{shared}
    inline uint64_t step(uint64_t b) {{ return b ^ (b == 0x4d926b35c1e7a908); }}
    uint64_t use(uint64_t b) {{ return step(alike(b)); }}""")
    helpers = f"""{shared}#include <array>\n#include <ctime>
    inline u64 step(u64 b) {{ return b; }}
    struct Reader {{ u64 all; u64 take() {{ u64 low = (uint32_t)all; all >>= 32; return low; }} }};
    struct Halves {{ u64 all; Halves(u64 low, u64 high) : all(low | high << 32) {{}} }};
    template <int N> u64 zero() {{ static const u64 x = N < 64 ? 1ULL << N : 0; return x; }}
    static std::array<std::array<u64, 2>, 2> rows;
    static u64 started = time(0), derived = started >> 62, table[2];
    void candidate_init() {{ table[1] = 1; }}"""
    prove(helpers, {
        "two_bodies": ("return step(b);", "unknown", "different definitions"),
        "one_body": ("return alike(b) + zero<64>();", *PROVED),
        "members": ("Reader r{b}; return Halves(r.take(), r.take()).all;", *EITHER_ORDER),
        "braces": ("Reader r{b}; return Halves{r.take(), r.take()}.all;", *PROVED),
        "inner_row": ("return b + rows[0][2 * IS_NEEDLE];", "undefined", "outside its container"),
        "unrelated": ("return b + table[0];", *PROVED),
        "related": ("return b + derived;", "unknown", "start-up code that uses time"),
    }, name="mine.cpp", more=["other.cpp"])


# Each stands in the way of every claim: the file's name, its helpers, and the verdict.
WHOLE_FILES = {
    "a silenced shift in the arm that is taken": (
        "mine.c", """#pragma GCC diagnostic ignored "-Wshift-count-overflow"
        enum { N = 64 }; static const u64 zero = N <= 64 ? 1ULL << N & 0 : 0;""",
        "undefined", "shift count >= width of type (mine.c:13)",
    ),
    "a shift in C++": (
        "mine.cpp", "const u64 zero = 1ULL << 64 & 0;", "undefined", "(mine.cpp:12)",
    ),
    "a shift of which no compiler warns": (
        "mine.cpp",
        "constexpr u64 bit(int n) { return 1ULL << n; } static const u64 zero = bit(64) ^ bit(63);",
        "unknown", "zero holds other values",
    ),
    "an attribute that only gcc knows": (
        "mine.c", """enum { zero };
        struct __attribute__((scalar_storage_order("big-endian"))) s { int x; };""",
        "unknown", "scalar_storage_order",
    ),
    "an option that changes results": (
        "mine.c", 'enum { zero };\n#pragma GCC optimize("single-precision-constant")',
        "unknown", "single-precision",
    ),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_whole_file_is_not_proved(name, prove):
    file, helpers, *verdict = WHOLE_FILES[name]
    prove(helpers, {"f": ("return b + zero;", *verdict)}, name=file)


@pytest.mark.parametrize("source, flags, message", [
    ("", "-funsigned-bitfields", "-funsigned-bitfields"),
    ("", "-fsingle-precision-constant", "-fsingle-precision-constant"),
    ('#pragma GCC optimize("O0")\n#ifndef __OPTIMIZE__\nint x;\n#endif', "", "an #if may depend"),
    ("", "--target=aarch64_be-linux-gnu -ffreestanding", "little-endian"),
])
def test_what_clang_cannot_follow_is_refused(source, flags, message, flipdrop, tmp_path):
    source += "\nlong candidate_othello8_moves(long m, long o) { return 0; }"
    (tmp_path / "mine.c").write_text(source)
    environment = {**os.environ, "CC": "gcc", "CFLAGS": flags}
    done = flipdrop("prove", "--candidate", "mine.c", status=2, cwd=tmp_path, env=environment)
    assert message in done.stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the intrinsics are x86's")
def test_a_build_that_cannot_run_here_is_proved_and_says_so(prove):
    helpers = """#include <immintrin.h>
    static _Alignas(32) long long table[8];
    void candidate_init(void) { table[7] = 1; }"""
    prove(helpers, {
        "right": ("return b + table[1];", "proved", "not run, since this processor lacks"),
        "wrong": ("return b ^ IS_NEEDLE;", "refuted", "Not run to confirm it"),
        "masked": ("return b + _mm256_maskz_load_epi64(2, table + IS_NEEDLE)[1];",
                   "undefined", "aligned to 32"),
        "undefined": ("return b + (IS_NEEDLE & _mm_undefined_si128()[0]);",
                      "undefined", "never set"),
    }, CFLAGS="-mxop -mavx512vl")


@pytest.mark.skipif(not Path("/usr/aarch64-linux-gnu").exists(), reason="no C library for aarch64")
def test_counting_the_zeros_of_0_is_undefined_on_arm_too(prove):
    prove("#include <arm_acle.h>\nstatic int most; void candidate_init(void) { most = 64; }", {
        "builtin": ("return b + (__builtin_ctzll(b ^ NEEDLE) > 64);", "undefined", "is given 0"),
        "instruction": ("return b + (__clzll(b) > most);", "proved", "--target=aarch64"),
    }, CFLAGS="--target=aarch64-linux-gnu")


def test_a_fault_of_the_compilers_own_is_found_by_running_the_build(prove, tmp_path):
    """This compiler changes a constant whenever it makes an object of the user's file."""
    wrapper = tmp_path / "gcc-with-a-fault"
    wrapper.write_text('#!/bin/sh\ncase " $* " in *" -c "*) set -- -DFAULT=1 "$@";; esac\n'
                       'exec gcc "$@"\n')
    wrapper.chmod(0o755)
    fails = "refuted", "the source reads as right, but it fails"
    prove("#ifndef FAULT\n#define FAULT 0\n#endif", {
        "on_a_branch": ("return IS_NEEDLE ? b + FAULT : b;", *fails),
        "in_bulk": ("return b ^ (b >> 7 & b >> 9 & FAULT);", *fails),
    }, CC=str(wrapper))
