"""The proof trusts its interpreter, so that is compared with the processor."""

import ctypes
import random
import subprocess

import pytest

from flipdrop.program import Trouble
from flipdrop.prove.integers import as_term
from flipdrop.prove.machine import every_path
from flipdrop.prove.module import compile_module
from flipdrop.prove.solver import z3

PRELUDE = """
#include <stdint.h>
#include <string.h>
typedef uint64_t u64;
typedef int64_t i64;
typedef struct { uint8_t small; u64 word; uint16_t last[3]; } padded;
typedef struct { u64 first, second; } pair;
static const u64 table[2][3] = {{5, 6, 7}};
static const uint8_t bytes[6] = {0, 255, 92, '4', '1', '"'};
u64 variable, elsewhere(u64);
static u64 spoil(padded p) { return p.word++ + p.small + p.last[2]; }
static pair swap(pair p) { return (pair){p.second, p.first}; }
static u64 *local(void) { u64 word = 1, *address = &word; return address; }
"""

# Bodies of u64 f(u64 a, u64 b).
DEFINED = [
    "return (a + b) ^ (a - b) * 3 ^ (a & ~b | b << 7);",
    "return a << (b & 63) ^ a >> (b & 63) ^ (i64)b >> (a & 63);",
    "return a / (b | 1) + 3 * (a % (b | 1));",
    "return (u64)((i64)a / -7) + 3 * (u64)((i64)b % 5);",
    "return (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3;",
    "return (a == b) | (a != b) << 1;",
    "i64 x = a, y = b; return (x < y) | (x <= y) << 1 | (x > y) << 2 | (x >= y) << 3;",
    "return (u64)((int8_t)a * (uint8_t)b) + (uint32_t)a + (int32_t)b;",
    "return __builtin_bswap64(a) + __builtin_popcountll(b);",
    "return a ? __builtin_clzll(a) + 64 * __builtin_ctzll(a) : b;",
    "if (__builtin_expect(a & 1, 0) && b & 2 || a > b) return a; return b & 1 ? 4 : 9;",
    "u64 w[2] = {a, b}, r; memcpy(&r, (char *)w + 3, 8); return r + ((uint8_t *)w)[15];",
    "u64 w[2]; memset(w, (uint8_t)a, 16); ((uint16_t *)w)[5] = b; return w[1];",
    "padded p = {a, b, {1, 2, a >> 8}}; u64 r = spoil(p); return r ^ p.word;",
    "pair p = swap((pair){a, b}); return p.first - p.second;",
    "for (int i = 2; i >= 0; i--) a = a * table[0][i] + table[1][i]; return a + table[0][1];",
    "for (const uint8_t *p = bytes; p && p < bytes + 6; p++) a = a * 257 + *p; return a;",
]

REFUSED = [
    ("return a << b;", "a shift can be by 64 bits or more"),
    ("int n = 32; return 1u >> n;", "a shift can be by 32 bits or more"),
    ("return a / b;", "a divisor can be 0"),
    ("return (i64)a / (i64)(b | 1);", "a quotient can overflow"),
    ("return (i64)a + 1;", "the result can overflow"),
    ("return __builtin_ctzll(a);", "zeros can be counted in a word of 0"),
    ("u64 w; if (a != 12345) w = b; return w;", "while unwritten"),
    ("u64 w; memcpy(&w, &a, 7); return w;", "while unwritten"),
    ("for (int i = 0; i < 2; i++) { u64 w; if (!i) w = a; b += w; } return b;", "while unwritten"),
    ("u64 w[2] = {a, b}; int i = 2; return w[i];", "lie outside"),
    ("u64 w[2] = {a, b}; int i = -1; w[i] = 0; return a;", "lie outside"),
    ("return &a < &b;", "pointers to different objects"),
    ("return *local();", "lie outside"),
    ("u64 *p = 0; return *p;", "a null pointer"),
    ("return *(u64 *)table = a;", "is read-only"),
    ("return table[0][a & 1];", "an address depends on unknown data"),
    ("while (a) a >>= 1; return b;", "branches on unknown data"),
    ("return variable;", "@variable is not a constant"),
    ("return elsewhere(a);", "@elsewhere is not defined"),
    ("return a * 0.5;", "the instruction 'uitofp' is not modelled"),
    ("return __builtin_bitreverse64(a);", "the intrinsic 'bitreverse' is not modelled"),
    ("volatile u64 w = a; return w;", "'volatile' is not modelled"),
]

A, B = z3.BitVecs("a b", 64)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("machine") / "samples.c"
    bodies = {f"defined{i}": body for i, body in enumerate(DEFINED)}
    bodies |= {f"refused{i}": body for i, (body, _) in enumerate(REFUSED)}
    functions = (f"u64 {name}(u64 a, u64 b) {{ {body} }}\n" for name, body in bodies.items())
    path.write_text(PRELUDE + "".join(functions))
    return path


@pytest.fixture(scope="module")
def module(source):
    return compile_module(source)


@pytest.fixture(scope="module")
def native(source):
    library = source.with_suffix(".so")
    command = ["clang", "-w", "-shared", "-fPIC", "-Delsewhere=labs", source, "-o", library]
    subprocess.run(command, check=True)
    return ctypes.CDLL(library)


def paths(module, name, a, b):
    return list(every_path(module, [], lambda machine: machine.call(f"@{name}", a, b)))


def at(term, a, b):
    return z3.simplify(z3.substitute(term, (A, as_term(a, 64)), (B, as_term(b, 64))))


@pytest.mark.parametrize("index", range(len(DEFINED)))
def test_known_and_unknown_data_give_what_the_processor_gives(index, module, native):
    name = f"defined{index}"
    function = ctypes.CFUNCTYPE(*[ctypes.c_uint64] * 3)((name, native))
    general = paths(module, name, A, B)
    numbers = [0, 1, 2**63, 2**64 - 1, *map(random.Random(index).getrandbits, (8, 64, 64))]
    for a in numbers:
        for b in numbers:
            assert paths(module, name, a, b) == [([], function(a, b))]
            taken = [word for way, word in general if all(z3.is_true(at(c, a, b)) for c in way)]
            assert [at(as_term(word, 64), a, b).as_long() for word in taken] == [function(a, b)]


@pytest.mark.parametrize("index", range(len(REFUSED)))
def test_what_is_undefined_or_not_modelled_is_refused(index, module):
    with pytest.raises(Trouble, match=f"in refused{index}: .*{REFUSED[index][1]}"):
        paths(module, f"refused{index}", A, B)
