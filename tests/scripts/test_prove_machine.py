"""A proof trusts its interpreter, so that is compared with the processor."""

import pytest
from proving import WORDS, Samples

from harness.prove.claims.case import Case
from harness.prove.ir.faults import Stops, Undefined, Unmodelled, junk_inputs
from harness.prove.ir.machine import Machine
from harness.prove.ir.program import Program
from harness.prove.ir.source import Unit
from harness.prove.ir.variables import Start
from harness.prove.logic import circuit, search, words

C_PRELUDE = """
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef uint64_t u64;
typedef int64_t i64;
typedef uint16_t any16 __attribute__((may_alias));
typedef struct { uint8_t small; u64 word; uint16_t last[3]; } padded;
typedef struct { u64 first, second; } pair;
typedef struct __attribute__((packed)) { uint8_t tag; u64 word; } packed;
typedef u64 two __attribute__((vector_size(16)));
typedef int8_t bytes8 __attribute__((vector_size(8)));
static const u64 table[2][3] = {{5, 6, 7}};
static const uint8_t bytes[6] = {0, 255, 92, '@', '1', '"'};
static const pair pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
static const u64 *const rows[2] = {table[1], &pairs[1].first};
extern u64 outside;
u64 variable, elsewhere(u64);
static u64 spoil(padded p) { return p.word++ + p.small + p.last[2]; }
static pair swap(pair p) { return (pair){p.second, p.first}; }
static u64 *local(void) { u64 word = 1, *address = &word; return address; }
static void twice(u64 *p) { *p *= 2; }
static void negate(u64 *p) { *p = -*p; }
static void (*const actions[3])(u64 *) = {twice, negate, twice};
static u64 length(uint8_t n) { return n ? 1 + length(n >> 1) : 0; }
static u64 silent(u64 a) { if (a) return 1; }
#define WORD_SAMPLE(...) u64 a = *(const u64 *)pa, b = *(const u64 *)pb; \\
    *(u64 *)result = ({ u64 r = 0; __VA_ARGS__; r; });
"""

# Each sets r from a and b.
DEFINED = [
    "r = (a + b) ^ (a - b) * 3 ^ (a & ~b | b << 7)",
    "r = a * b",
    "r = a << (b & 63) ^ a >> (b & 63) ^ (i64)b >> (a & 63)",
    "r = a / (b | 1) + 3 * (a % (b | 1)) + a / 8 + a % 16",
    "r = (u64)((i64)a / -7) + 3 * (u64)((i64)b % 5) + (int8_t)a / 8 + (int8_t)a % ((int8_t)b | 1)",
    "r = (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5",
    "i64 x = a, y = b; r = (x < y) | (x <= y) << 1 | (x > y) << 2 | (x >= y) << 3",
    "r = (u64)((int8_t)a * (uint8_t)b) + (uint32_t)a + (int32_t)b - ((int16_t)a - (int16_t)b)",
    "r = (unsigned __int128)a * 0x9e3779b97f4a7c15 >> 61",
    "if (__builtin_expect(a & 1, 0) && b & 2 || a > b) r = a; else r = b & 1 ? 4 : 9",
    "switch (a & 7) { case 0: r = 4; case 1: case 5: r += b; break;"
    "case 2: break; default: r = a; }",
    # Memory
    "u64 w[2] = {a, b}; memcpy(&r, (char *)w + 3, 8); r += ((uint8_t *)w)[15]",
    "u64 w[2]; memset(w, (uint8_t)a, 16); ((any16 *)w)[5] = b; r = w[1]",
    "u64 w[3] = {a, b, 3}; memmove((char *)w + 2, w, 17); r = w[0] ^ w[1] ^ w[2]",
    "padded p = {a, b, {1, 2, a >> 8}}; r = spoil(p); r ^= p.word",
    "pair p = swap((pair){a, b}); r = p.first - p.second",
    "packed p[2] = {{1, a}, {2, b}}; r = p[a & 1].word + p[b & 1].tag",
    "struct { unsigned x : 3; int y : 9; } f; f.x = a; f.y = b; r = f.x + f.y",
    "union { u64 w; uint8_t c[8]; } u = {a}; if (b & 1) u.c[3] = 9; else u.w = b; r = u.w",
    "volatile u64 w = a; int n = 2; u64 v[n]; v[1] = w; r = v[1]",
    "for (const uint8_t *p = bytes; p && p < bytes + 6; p++) a = a * 257 + *p; r = a",
    # Addresses that depend on the data
    "r = table[a & 1][b % 3] + bytes[(a >> 8 & 3) + (b >> 63)]",
    "pair p = pairs[a % 3]; r = p.first * 16 + p.second + rows[b & 1][a >> 63]",
    "u64 w[4] = {0}; w[a & 3] = b; w[b & 3] += 5; r = w[0] - w[1] * 3 + w[a >> 62]",
    "u64 *p = a & 1 ? &a : b & 1 ? &b : 0; if (p) *p += 7; r = a ^ b ^ (p == &b)",
    "const uint8_t *p = bytes + (a & 3), *q = bytes + (b & 3); r = (p - q) * 2 + (p < q)",
    "r = a; actions[b % 3](&r)",
    # Loops and recursion that the data ends
    "for (; a; a &= a - 1) r += 3",
    "for (a &= 0xf00f; a; a &= a - 1) { r = r * 5 + __builtin_ctzll(a); if (b & a & -a) break; }",
    "for (u64 *p = &a; a;) { int s = 63 - __builtin_clzll(a); *p ^= 1ull << s; r ^= b >> s; }",
    "for (a &= 0x7f; a; a >>= 2) r = r * 8 + __builtin_ctzll(a)",
    "for (int i = 0; i < 9; i++) { u64 x = a >> i; if (x & 1) continue;"
    "if (b >> i & 1) break; r++; }",
    "int n = 0; while (n < 7 && a >> n & 1) n++; while (n--) r |= 1ull << 9 * n",
    "for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) { u64 x = a >> 4 * i + j;"
    "if (x & b >> j & 1) goto out; r += i; } out:",
    "int n = b & 7; if (a & 1) goto in; while (n > 0) { r += 2; in: r *= 3; n--; }",
    "r = length(a) + 9 * length(b)",
    # Vectors
    "two v; v[0] = a; v[1] = b; v = (v << 3) + (two)(v > 9); r = v[a & 1] - v[0] * 3",
    "bytes8 v = (bytes8)a; v[b & 7] = 1; r = (u64)(__builtin_shufflevector(v, (bytes8)b,"
    "0, 9, 2, 3, 15, 5, 1, 1) >> 1)",
    # Floating point
    "double d = a; memcpy(&r, &d, 8); d = (i64)b; memcpy(&b, &d, 8); r ^= b << 1",
    "float f[2] = {a, (int32_t)b}; memcpy(&r, f, 8)",
    "double d = -((a & 7) * 0.3 + 1) / ((b & 3) - 0.5); float f = d; r = (i64)(f * 1e6) + (f < d)",
    "float f = (1 + (a & 15)) / (float)(b & 3); r = (f >= 2) + 2 * (uint8_t)((a & 7) * 2.5f)",
    "double d; a = a & 0xc0f8ull << 48 | 0x3full << 56; memcpy(&d, &a, 8);"
    "r = (d != d) + 2 * !(d < 1) + 4 * (d == 2)",
]

CPP_PRELUDE = """
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>
using u64 = uint64_t;
constexpr auto squares = [] { std::array<u64, 8> t{};
    for (u64 i = 0; i < 8; i++) t[i] = i * i; return t; }();
struct Shape { virtual u64 of(u64 a) const { return a; } };
struct Double : Shape { u64 of(u64 a) const override { return 2 * a; } };
struct Tally { u64 &total; ~Tally() { total += 100; } };
static std::optional<int> first(u64 a)
{ for (int i : {1, 3, 5}) if (a >> i & 1) return i; return {}; }
#define WORD_SAMPLE(...) u64 a = *(const u64 *)pa, b = *(const u64 *)pb, r = 0; \\
    { __VA_ARGS__; } *(u64 *)result = r;
"""

DEFINED_IN_CPP = [
    "r = std::popcount(a) + 64 * std::countr_zero(b) + std::rotl(a, b & 63) + std::bit_width(b)",
    "r = squares.at(a & 7) + std::max(a, b);"
    "for (auto [x, y] : {std::pair{1, 2}, {3, 4}}) r += x * y",
    "std::vector<u64> v(3, a); v.push_back(b); for (u64 each : v) r = r * 3 + each",
    "Shape s; Double d; r = (a & 1 ? s : d).of(b)",
    "for (int i = 0; i < 3; i++) { Tally t{r}; if (a >> i & 1) break; r += [&] { return b; }(); }",
    "r = first(a).value_or(9) + std::bitset<64>(b).set(a & 63).count()",
]

FAULTY = [
    ("r = a << b", Undefined, "a shift is by"),
    ("r = 1u << (a & 0x100000001)", Undefined, "a shift is by"),
    ("r = 1 << (a & 31)", Undefined, "overflows a signed type"),
    ("r = ((two){a, a} << b)[0]", Undefined, "a shift is by 64 bits or more"),
    ("r = a / b", Undefined, "a divisor is 0"),
    ("r = (i64)a / (i64)(b | 1)", Undefined, "quotient overflows"),
    ("r = (i64)a + 1", Undefined, "a signed sum overflows"),
    ("r = -(int)a", Undefined, "a signed difference overflows"),
    ("r = (uint16_t)a * (uint16_t)b", Undefined, "a signed product overflows"),
    ("r = llabs(a)", Undefined, "absolute value overflows"),
    ("r = __builtin_ctzll(a)", Undefined, "is given 0"),
    ("r = (uint8_t)((a & 7) * 50.0)", Undefined, "does not fit"),
    ("u64 w; if (a != 12345) w = b; r = w", Undefined, "w is read before it is set"),
    ("for (int i = 0; i < 2; i++) { u64 w; if (!i) w = a; r += w; }", Undefined, "w is read"),
    ("u64 w; memcpy(&w, &a, 7); r = w", Undefined, "depends on w, which was not written"),
    ("u64 w[2]; w[a & 1] = b; r = w[0]", Undefined, "depends on w, which was not written"),
    ("two v; v[0] = a; r = v[1]", Undefined, "a value that was never set"),
    ("r = silent(a)", Undefined, "silent ends without a result"),
    ("r = table[0][a & 3]", Undefined, "an index lies outside its array"),
    ("const u64 *p = table[0]; r = p[a & 7]", Undefined, "memory outside table"),
    ("u64 w[2], *p = w; p[-(a == 9)] = 0", Undefined, "memory outside w"),
    ("r = ((two){a, b})[a & 3]", Undefined, "an index lies outside"),
    ("r = *(const u64 *)((const char *)table + (a & 4))", Undefined, "as if aligned to 8"),
    ("u64 w[3] = {0}; r = (*(two *)(w + 1))[0]", Undefined, "as if aligned to 16"),
    ("u64 w[2] = {0}; memcpy((char *)w + 1, w, 4)", Undefined, "ranges that overlap"),
    ("r = *local()", Undefined, "word is used after its life has ended"),
    ("u64 *p; { u64 w = a; p = &w; } r = *p", Undefined, "w is used after its life has ended"),
    ("u64 *p = calloc(1, 8); free(p); r = *p", Undefined, "after its life has ended"),
    ("u64 *p = malloc(8); free(p); free(p)", Undefined, "not an allocated block"),
    ("u64 *p = a == 77 ? 0 : &b; r = *p", Undefined, "a null pointer"),
    ("*(u64 *)table = a", Undefined, "the constant table is written"),
    ("*(u64 *)pa = b", Undefined, "the input a is written"),
    ("if (a == 77) __builtin_unreachable()", Undefined, "marked as unreachable"),
    ("__builtin_assume(a != 77)", Undefined, "an assumption does not hold"),
    ("assert(a != 77)", Stops, "an assertion fails"),
    ("if (a == 77) exit(0)", Stops, "it calls exit"),
    ("if (a == 77) __builtin_trap()", Stops, "a trap"),
    ("variable = a", Unmodelled, "the variable variable changes"),
    ("r = outside", Unmodelled, "the variable outside is not defined"),
    ("if (a == 77) r = elsewhere(a)", Unmodelled, "the function elsewhere is not defined"),
    ('__asm__("" : "+r"(r))', Unmodelled, "inline assembly"),
    ("while (a & 1023) a--", Unmodelled, "a loop can run for more than"),
    ("r = a * 0.5", Unmodelled, "floating point"),
    ("r = (long double)a", Unmodelled, "the type"),
    ("r = __builtin_readcyclecounter()", Unmodelled, "the intrinsic llvm.readcyclecounter"),
    ("r = __sync_fetch_and_add(&a, 1)", Unmodelled, "the instruction 'atomicrmw'"),
    ("r = *(u64 *)(a | 8192)", Unmodelled, "a number is used as an address"),
]

# What cannot be modelled does no harm where no input leads.
HARMLESS = [
    "if ((a & 1) + (a & 1) == 1) r = elsewhere(a) << b",
    "if (a < 3) r = table[1][a]",
    "u64 w; if (a & 1) w = b; if (a & 1) r = w",
    "padded p; p.word = a; padded q = p; r = q.word",
]


def compiled(folder, name, prelude, bodies, *flags):
    bodies = [f"WORD_SAMPLE({body})" for body in bodies]
    return Samples(folder.mktemp("samples") / name, prelude, bodies, ["-ffp-contract=off", *flags])


@pytest.fixture(scope="module")
def defined(tmp_path_factory):
    return compiled(tmp_path_factory, "defined.c", C_PRELUDE, DEFINED)


@pytest.fixture(scope="module")
def in_cpp(tmp_path_factory):
    return compiled(tmp_path_factory, "defined.cpp", CPP_PRELUDE, DEFINED_IN_CPP, "-std=c++20")


@pytest.fixture(scope="module")
def doubtful(tmp_path_factory):
    bodies = [*(body for body, _, _ in FAULTY), *HARMLESS]
    return compiled(tmp_path_factory, "doubtful.c", C_PRELUDE, bodies)


def first_fault(samples, index):
    """That some input meets, or else that of the junk in the result."""
    machine = samples.new_machine()
    unknowns = [[words.unknown(64) for _ in range(WORDS)] for _ in range(3)]
    case, result = samples.interpret(machine, index, unknowns)
    for hazard in case.hazards:
        if search.find([hazard.condition]) is not None:
            return hazard.fault
    inputs = circuit.inputs_among(circuit.cone(result[0]))
    return next((junk_inputs[node] for node in inputs if node in junk_inputs), None)


@pytest.mark.parametrize("index", range(len(DEFINED)))
def test_c_means_what_it_does_on_the_processor(index, defined):
    defined.require_like_the_processor(index)


@pytest.mark.parametrize("index", range(len(DEFINED_IN_CPP)))
def test_cpp_means_what_it_does_on_the_processor(index, in_cpp):
    in_cpp.require_like_the_processor(index)


@pytest.mark.parametrize("index", range(len(FAULTY)))
def test_a_fault_is_found_and_named(index, doubtful):
    _, kind, message = FAULTY[index]
    fault = first_fault(doubtful, index)
    assert type(fault) is kind and message in str(fault)


@pytest.mark.parametrize("index", range(len(HARMLESS)))
def test_a_fault_that_no_input_meets_is_none(index, doubtful):
    assert first_fault(doubtful, len(FAULTY) + index) is None


# As later versions of LLVM write it. Each gives the second word at %p, or else a fault.
LOAD = "call <2 x i64> @llvm.masked.load.v2i64(ptr {} %p, <2 x i1> <i1 0, i1 1>, <2 x i64> undef)"


@pytest.mark.parametrize("attributes, instruction, fault", [
    ("nounwind", LOAD.format("align 8"), None),
    ("nounwind", LOAD.format("align 16"), "aligned to 16"),
    ("nounwind", LOAD.format("novel"), "'novel' is not modelled"),
    ("novel", "load <2 x i64>, ptr %p", "the attribute novel"),
    ("nounwind", "load <2 x i64>, ptr %p, !novel !0", "the metadata !novel"),
])
def test_what_the_ir_says_is_modelled_or_refused(attributes, instruction, fault):
    ir = (f"define i64 @f(ptr %p) #0 {{\nentry:\n  %v = {instruction}\n"
          "  %r = extractelement <2 x i64> %v, i64 1\n  ret i64 %r\n}\n"
          f"attributes #0 = {{ {attributes} }}\n")
    case = Case(Machine(Program([Unit(ir)]), Start()), None)
    result = case.output("the result", 1)
    try:
        case.call("@f", case.input("p", [5, 7]), result=result)
        faults = [str(hazard.fault) for hazard in case.hazards]
    except Unmodelled as refusal:
        faults = [str(refusal)]
    assert fault in faults[0] if fault else not faults and case.read(result).word == 7
