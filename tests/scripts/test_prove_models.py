"""Each modelled intrinsic is compared with the processor, or for NEON with qemu. One that this
processor lacks is skipped by name."""

import functools
import platform
import shutil
from pathlib import Path

import pytest
from proving import WORDS, Samples

from harness.prove.ir.models.registry import MODELS
from harness.prove.logic import words

# A, B and C are the inputs, read as any type, and the expression's bytes are the result.
PRELUDE = """
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#define AS(type, pointer) ({ type value; memcpy(&value, pointer, sizeof value); value; })
#define A(type) AS(type, pa)
#define B(type) AS(type, pb)
#define C(type) AS(type, pc)
#define GIVE(...) __auto_type given = (__VA_ARGS__); memcpy(result, &given, sizeof given);
#define FLAGGED(builtin, type) ({ type sum; int flag = builtin(A(type), B(type), &sum); \\
    (struct { int64_t sum, flag; }){sum, flag}; })
#define CARRIED(intrinsic, type) ({ type sum; \\
    int flag = intrinsic(C(uint8_t), A(type), B(type), &sum); \\
    (struct { int64_t sum, flag; }){sum, flag}; })
typedef uint64_t u64;
"""


def calls(type, count, names, prefix=""):
    arguments = ", ".join(f"{name}({type})" for name in "ABC"[:count])
    return [f"{prefix}{name}({arguments})" for name in names.split()]


def by_number(type, names, prefix):
    return [f"{prefix}{name}(A({type}), B(uint8_t))" for name in names.split()]


def shifts(suffix=""):
    kinds = "ll{0}_epi16 ll{0}_epi32 ll{0}_epi64 rl{0}_epi16 rl{0}_epi32 rl{0}_epi64"
    return " ".join(
        f"s{kind}" for kind in f"{kinds} ra{{0}}_epi16 ra{{0}}_epi32".format(suffix).split()
    )


IN_ALL_WIDTHS = """shuffle_epi8 packs_epi16 packs_epi32 packus_epi16 packus_epi32 sad_epu8 avg_epu8
    avg_epu16 mulhi_epi16 mulhi_epu16 madd_epi16 maddubs_epi16 adds_epi8 adds_epu16 subs_epi16
    subs_epu8 min_epi8 min_epu16 max_epi32 max_epu8"""
BELOW_512 = "hadd_epi16 hadd_epi32 hsub_epi16 hsub_epi32 sign_epi8 sign_epi16 sign_epi32"
EACH_SHIFT = "sllv_epi32 sllv_epi64 srlv_epi32 srlv_epi64 srav_epi32"
FEW_BITS = "(__m128)(A(__m128i) & _mm_set1_epi32(0xcfe00000))"

GENERAL = [
    *calls("u64", 1, "popcountll bswap64 bswap16 bitreverse64 bitreverse8 parityll", "__builtin_"),
    "__builtin_clzll(A(u64) | 1)",
    "__builtin_ctz(A(uint32_t) | 1u << 31)",
    *calls("u64", 2, "rotateleft64 rotateright64 rotateleft8", "__builtin_"),
    *(f"FLAGGED(__builtin_{name}_overflow, {type})"
      for name in ("add", "sub", "mul") for type in ("int16_t", "uint16_t", "int64_t")),
    "ffsll(A(u64))",
    "({ u64 word = A(u64); memset(&word, B(uint8_t), 3); word; })",
    "labs(A(int32_t))",
    "({ int sign = memcmp(pa, pb, 3); (sign > 0) - (sign < 0); })",
    "({ u64 *p = calloc(2, 8), *q = malloc(8); *q = A(u64); u64 r = p[1] + *q; free(p); r; })",
    "({ __builtin_prefetch(pa); __builtin_expect(A(long), 0); })",
    "({ u64 a = A(u64); __builtin_assume(a | 1); __builtin_constant_p(a) ? a : a; })",
]

# For each flag in /proc/cpuinfo: the compiler's flags and the expressions.
X86 = {
    "sse4_2": ("-msse4.2", [
        *calls("__m128i", 2, f"{IN_ALL_WIDTHS} {BELOW_512} {shifts()}", "_mm_"),
        *calls("__m128i", 2, "testz_si128 testc_si128 testnzc_si128", "_mm_"),
        *by_number("__m128i", shifts("i"), "_mm_"),
        *calls("__m128i", 1, "movemask_epi8 abs_epi8", "_mm_"),
        *calls("__m128i", 3, "blendv_epi8", "_mm_"),
        *calls("__m128", 3, "blendv_ps", "_mm_"),
        *calls("__m128d", 3, "blendv_pd", "_mm_"),
        *calls("__m128", 1, "movemask_ps", "_mm_"),
        *calls("__m128d", 1, "movemask_pd", "_mm_"),
        *calls("u64", 2, "crc32_u8 crc32_u16 crc32_u32 crc32_u64", "_mm_"),
        f"_mm_cvtps_epi32({FEW_BITS})",
        f"_mm_cvttps_epi32({FEW_BITS})",
        "({ _mm_pause(); _mm_lfence(); _mm_lddqu_si128(pa + 3); })",
        "CARRIED(_addcarry_u64, unsigned long long)",
        "CARRIED(_subborrow_u32, unsigned)",
    ]),
    "bmi2": ("-mbmi -mbmi2 -mlzcnt", [
        *calls("u64", 2, "_pext_u32 _pext_u64 _pdep_u32 _pdep_u64 _bzhi_u32 _bzhi_u64"),
        *calls("u64", 3, "_bextr_u32 _bextr_u64"),
        *calls("u64", 1, "_lzcnt_u32 _lzcnt_u64 _tzcnt_u32 _tzcnt_u64"),
    ]),
    "pclmulqdq": ("-mpclmul", [
        f"_mm_clmulepi64_si128(A(__m128i), B(__m128i), {halves})" for halves in (1, 16)
    ]),
    "avx2": ("-mavx2", [
        *calls("__m256i", 2, f"{IN_ALL_WIDTHS} {BELOW_512} {EACH_SHIFT}", "_mm256_"),
        *calls("__m256i", 2, "permutevar8x32_epi32 testz_si256 testc_si256", "_mm256_"),
        *calls("__m128i", 2, EACH_SHIFT, "_mm_"),
        *by_number("__m256i", shifts("i"), "_mm256_"),
        *(f"_mm256_{name}(A(__m256i), B(__m128i))" for name in shifts().split()),
        *calls("__m256i", 1, "movemask_epi8 cvtepi32_ps", "_mm256_"),
        *calls("__m256i", 3, "blendv_epi8", "_mm256_"),
        *calls("__m256d", 3, "blendv_pd", "_mm256_"),
        *calls("__m256d", 1, "movemask_pd", "_mm256_"),
        "_mm256_permutevar8x32_ps(A(__m256), B(__m256i))",
        "_mm256_permutevar_ps(A(__m256), B(__m256i))",
        "_mm256_permutevar_pd(A(__m256d), B(__m256i))",
        f"_mm256_cvtps_epi32(_mm256_set_m128({FEW_BITS}, {FEW_BITS}))",
        f"_mm256_cvttps_epi32(_mm256_set_m128({FEW_BITS}, {FEW_BITS}))",
        "_mm256_i64gather_epi64(pa, B(__m256i) & 7, 8)",
        "_mm256_i32gather_epi64(pa + 32, _mm_srai_epi32(B(__m128i), 29), 4)",
        "_mm_mask_i64gather_epi32(C(__m128i), pa, B(__m128i) & 7, A(__m128i), 1)",
        "_mm256_maskload_epi64(pa, B(__m256i))",
        "({ __m256i v = C(__m256i);"
        "_mm256_maskstore_epi32((int *)&v, B(__m256i), A(__m256i)); v; })",
    ]),
    "avx512bw": ("-mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd", [
        *calls("__m512i", 2, f"{IN_ALL_WIDTHS} {EACH_SHIFT} srav_epi64 sllv_epi16", "_mm512_"),
        *calls("__m512i", 2, "permutexvar_epi16 permutexvar_epi64 rolv_epi64", "_mm512_"),
        *calls("__m512i", 2, "test_epi64_mask cmpeq_epi8_mask", "_mm512_"),
        *calls("__m512i", 3, "permutex2var_epi32 permutex2var_epi64", "_mm512_"),
        *calls("__m512i", 1, "lzcnt_epi64 reduce_or_epi64 reduce_add_epi32", "_mm512_"),
        *calls("__m512i", 1, "reduce_and_epi64 reduce_max_epi32 reduce_min_epu64", "_mm512_"),
        *by_number("__m512i", shifts("i") + " srai_epi64", "_mm512_"),
        *(f"_mm512_ternarylogic_epi64(A(__m512i), B(__m512i), C(__m512i), {table})"
          for table in (0xCA, 0x96, 0xE8, 0x1B)),
        "_mm512_i64gather_epi64(B(__m512i) & 7, pa, 8)",
        "_mm256_mmask_i64gather_epi64(C(__m256i), A(uint8_t), B(__m256i) & 7, pa, 8)",
        "_mm512_mask_loadu_epi64(C(__m512i), B(uint8_t), pa)",
        "({ __m512i v = C(__m512i); _mm512_mask_storeu_epi32(&v, B(uint16_t), A(__m512i)); v; })",
    ]),
    "avx512vbmi": ("-mavx512vbmi", calls("__m512i", 2, "permutexvar_epi8", "_mm512_")),
    "gfni": ("-mgfni -msse2", ["_mm_gf2p8affine_epi64_epi8(A(__m128i), B(__m128i), 0x63)"]),
}

NEON = [
    *calls("uint8x16_t", 1, "vrbitq_u8 vcntq_u8 vclzq_u8 vrev64q_u8 vpaddlq_u8 vaddvq_u8"),
    *calls("uint8x16_t", 1, "vaddlvq_u8 vmaxvq_u8 vminvq_u8"),
    *calls("int16x8_t", 1, "vpaddlq_s16 vaddvq_s16 vaddlvq_s16 vmaxvq_s16 vminvq_s16 vabsq_s16"),
    *calls("int16x8_t", 1, "vqmovn_s16 vqmovun_s16"),
    *calls("uint32x4_t", 1, "vmaxvq_u32 vaddlvq_u32 vqmovn_u32 vcvtq_f32_u32"),
    *calls("uint64x2_t", 1, "vaddvq_u64"),
    *calls("uint8x16_t", 2, "vqaddq_u8 vmaxq_u8 vpminq_u8 vpaddq_u8 vqtbl1q_u8 vtstq_u8"),
    *calls("int16x8_t", 2, "vqaddq_s16 vqsubq_s16 vminq_s16 vpmaxq_s16 vshlq_s16"),
    *calls("uint64x2_t", 2, "vqsubq_u64 vpaddq_u64"),
    *calls("int64x2_t", 2, "vshlq_s64"),
    *calls("uint8x8_t", 2, "vmull_u8 vtbl1_u8"),
    *calls("int16x4_t", 2, "vmull_s16"),
    *calls("uint8x16_t", 3, "vbslq_u8 vqtbx1q_u8"),
    *calls("poly64_t", 2, "vmull_p64"),
    "vshlq_u64(A(uint64x2_t), B(int64x2_t))",
    "vshlq_u8(A(uint8x16_t), B(int8x16_t))",
    "vsliq_n_u64(A(uint64x2_t), B(uint64x2_t), 9)",
    "vsriq_n_u8(A(uint8x16_t), B(uint8x16_t), 8)",
    *(f"vqtbl{n}q_u8(A(uint8x16x{n}_t), B(uint8x16_t))" for n in (2, 3, 4)),
    "vld2q_u64(pa)",
    "vld3q_u8(pa)",
    "vld1q_u64_x2(pa)",
    "({ uint8x16x2_t v; vst2q_u8((void *)&v, A(uint8x16x2_t)); v; })",
    "({ uint64x2x4_t v; vst1q_u64_x4((void *)&v, A(uint64x2x4_t)); v; })",
]

# For each group: its processor, header, flags and expressions.
GROUPS = {
    "general": (platform.machine(), "stddef.h", "", GENERAL),
    **{name: ("x86_64", "immintrin.h", flags, each) for name, (flags, each) in X86.items()},
    "neon": ("aarch64", "arm_neon.h", "-march=armv8-a+crypto", NEON),
}
# These end the process or say nothing about values. test_prove_machine.py has them.
NO_RESULT = {"failed_check", "stop", "failed_assertion", "throw", "trap"}

SAMPLES = [
    pytest.param(group, index, id=f"{group}:{expression.partition('(')[0] or index}")
    for group, (*_, expressions) in GROUPS.items()
    for index, expression in enumerate(expressions)
]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    @functools.cache
    def of(group):
        machine, header, flags, expressions = GROUPS[group]
        if machine != platform.machine() and not Path(f"/usr/{machine}-linux-gnu").exists():
            pytest.skip(f"{group}: there is no C library for {machine}")
        path = tmp_path_factory.mktemp("models") / f"{group}.c"
        bodies = [f"GIVE({expression})" for expression in expressions]
        return Samples(path, f"#include <{header}>{PRELUDE}", bodies, flags.split(), machine)

    return of


def can_run(group):
    machine = GROUPS[group][0]
    if machine != platform.machine():
        return group == "neon" and shutil.which("qemu-aarch64")
    return group not in X86 or group in Path("/proc/cpuinfo").read_text().split()


@pytest.mark.parametrize("group, index", SAMPLES)
def test_a_model_gives_what_the_processor_gives(group, index, samples):
    if can_run(group):
        samples(group).require_like_the_processor(index)
        return
    machine = samples(group).new_machine()
    unknowns = [[words.unknown(64) for _ in range(WORDS)] for _ in range(3)]
    assert samples(group).interpret(machine, index, unknowns)[0].has_returned
    pytest.skip(f"{group} cannot run here: {GROUPS[group][3][index]}")


# These only lead to a verdict, which tests/commands/test_prove_truth.py checks.
FAULTS = ("folded", "answer_of_gcc", "misused_container", "undefined_vector")


def test_every_model_has_a_sample(samples):
    programs = [samples(group).program for group in GROUPS]
    used = {name[1:] for program in programs for name in program.reachable(program.symbols)}
    untried = [
        pattern.pattern
        for pattern, model in MODELS.items()
        if model.__name__ not in (*NO_RESULT, *FAULTS) and not any(map(pattern.fullmatch, used))
    ]
    assert untried == []
