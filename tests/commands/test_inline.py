"""<flipdrop/inline.h> as a search uses it: alone, in C and C++, with any flags. The library's
proofs and checks cover its answers for every position."""

import shutil
import subprocess

import pytest

PERFT = r"""#include <stdint.h>
#include <stdio.h>
#ifdef OTHER_COMPILER
#undef __GNUC__
#endif
#include <flipdrop/inline.h>

static uint64_t perft(int size, uint64_t mover, uint64_t opponent, int depth)
{
    uint64_t leaves = 0;
    uint64_t legal = size == 8 ? flipdrop_othello8_moves(mover, opponent)
                               : flipdrop_othello6_moves(mover, opponent);
    if (depth == 0)
        return 1;
    for (int square = 0; square < 64; square++)
        if (legal >> square & 1) {
            uint64_t flips = size == 8 ? flipdrop_othello8_flips(mover, opponent, square)
                                       : flipdrop_othello6_flips(mover, opponent, square);
            uint64_t moved = mover | flips | UINT64_C(1) << square;
            leaves += perft(size, opponent ^ flips, moved, depth - 1);
        }
    return leaves;
}

int main(void)
{
    printf("%lu %lu", perft(8, UINT64_C(0x102) << 27, UINT64_C(0x201) << 27, 8),
           perft(6, UINT64_C(0x102) << 18, UINT64_C(0x201) << 18, 8));
}
"""
STRICT = "-Werror -Wall -Wextra -pedantic -Wshadow -Wconversion -Wsign-conversion -Wundef"
AS_C, AS_CXX = "-x c -std=c99", "-x c++ -std=c++11 -Wold-style-cast"
AVX512 = "-mavx512cd -mavx512vl"


@pytest.mark.parametrize("compiler, flags, backend", [
    ("gcc", f"{AS_C} -O0", "portable"),
    ("clang++", f"{AS_CXX} -O2", "portable"),
    ("gcc", f"{AS_C} -O2 -DOTHER_COMPILER", "portable"),
    ("clang", f"{AS_C} -O0 -mavx2 -Wcast-align", "avx2"),
    ("g++", f"{AS_CXX} -O2 {AVX512} -Wuseless-cast -Wcast-align=strict", "avx512"),
])
def test_a_search_counts_the_published_leaves(compiler, flags, backend, root, backends, tmp_path):
    if not shutil.which(compiler) or backend not in backends:
        pytest.skip(f"needs {compiler}, and a processor that runs {backend}")
    source, program = tmp_path / "perft.c", tmp_path / "perft"
    source.write_text(PERFT)
    options = *STRICT.split(), *flags.split(), f"-I{root}/engine/include"
    subprocess.run([compiler, *options, source, "-o", program], check=True)
    assert subprocess.check_output([program]) == b"390216 308716"
