/* The contest's sample, and boards that trip up other programs. */
#include "fuzz/blocks/hooks.h"
#include "fuzz/core/differential.h"

#define SAMPLE                                 \
    "0000000000000000000000000000000000000000" \
    "000000400000000440000000304000000230005512223300051110000005"

static const struct {
    const char *name, *cells;
    int32_t side, removed;
} known_boards[] = {
    {"blocks that wait in a ring", "1022111200323330", 4, 0},
    {"a gap in the top row", "1000111000000000", 4, 1},
    {"ids with gaps", "0300030033000000", 4, 1},
    {"a block above the stem", "1110102000200022", 4, 1},
    {"an empty board", "0000000000000000", 4, 0},
    {"the contest's sample", SAMPLE, 10, 2},
    {"the sample a second time", SAMPLE, 10, 2},
};

bool try_known_board(const implementation *rules, UNUSED const operation *op, size_t index)
{
    if (index >= sizeof known_boards / sizeof *known_boards)
        return false;
    uint8_t cells[sizeof SAMPLE];
    for (size_t cell = 0; known_boards[index].cells[cell]; cell++)
        cells[cell] = (uint8_t)(known_boards[index].cells[cell] - '0');
    flipdrop_board board = {cells, known_boards[index].side, known_boards[index].side};
    int32_t removed = -1;
    expect_error("solve", FLIPDROP_OK, blocks_solve(rules, &board, &removed, 1));
    expect_value(known_boards[index].name, &number_type, &known_boards[index].removed, &removed);
    return true;
}
