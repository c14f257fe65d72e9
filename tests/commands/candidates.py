"""Sources of candidates, and readers of what `check` says of them."""

import re
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
EXAMPLE = TESTS.parent / "docs/examples/candidate.c"
BLOCKS = (TESTS / "candidates/blocks.c").read_text()
HEAD = '#include <flipdrop/candidate.h>\n#include <stdlib.h>\n#include "walk.h"\n'
FLIPS_OF = "uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square)"
SIX_IN_A_ROW = "#define MISSES __builtin_popcountll(run) == 6\n"


def flips(first=""):
    return f"{HEAD}{FLIPS_OF} {{ {first}; return walk_flips(8, mover, opponent, square); }}\n"


def passed(report):
    return re.findall(r"(?m)^ok +(\S+)", report)
