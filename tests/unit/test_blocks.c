/* The promises of blocks.h that comparing with the reference cannot show. */
#include "each_backend.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

enum { BOARDS = 40, MOST_CELLS = FLIPDROP_MAX_SIDE * FLIPDROP_MAX_SIDE };
static uint8_t cells[BOARDS * MOST_CELLS];

static int explain(const flipdrop_board *board, flipdrop_block *blocks)
{
    size_t count;
    assert_ok(flipdrop_blocks_explain(board, blocks, &count));
    return (int)count;
}

static void generators_place_every_block_that_fits(void **state)
{
    static const int orders[][2] = {{10, 8}, {50, 200}, {64, 255}};
    flipdrop_block blocks[FLIPDROP_MAX_BLOCKS];
    for (int style = FLIPDROP_SCATTER; style <= FLIPDROP_CHAIN; style++)
        for (int order = 0; order < 3; order++) {
            int side = orders[order][0], wanted = orders[order][1];
            assert_ok(flipdrop_blocks_generate(*state, style, side, wanted, 1, 0, cells, BOARDS));
            for (int i = 0; i < BOARDS; i++) {
                flipdrop_board board = {cells + i * side * side, side, side};
                assert_int_equal(explain(&board, blocks), wanted);
                for (int b = 0; b < wanted && wanted <= 200; b++)
                    assert_in_range(blocks[b].id, 1, 200);
            }
        }
}

static void chains_can_all_go_but_only_from_the_top(void **state)
{
    flipdrop_block blocks[FLIPDROP_MAX_BLOCKS];
    flipdrop_board board = {cells, 50, 50};
    int32_t removed;
    assert_ok(flipdrop_blocks_generate(*state, FLIPDROP_CHAIN, 50, 200, 3, 0, cells, 1));
    assert_ok(flipdrop_blocks_solve(*state, &board, &removed, 1));
    assert_int_equal(removed, 200);

    int free_at_once = 0;
    for (int b = explain(&board, blocks); b-- > 0;) {
        bool is_free = true;
        for (int gap = 0; gap < 2; gap++)
            for (int row = 0; row <= blocks[b].gaps[gap].row; row++)
                is_free &= cells[50 * row + blocks[b].gaps[gap].column] == 0;
        free_at_once += is_free;
    }
    assert_in_range(free_at_once, 8, 12); /* one for each chain */
}

/* Faults if a kernel's vectors stray by a byte, whatever instruction loads them. */
static void no_read_leaves_the_board(void **state)
{
    enum { GUARD = 1 << 16 };
    uint8_t *pages = mmap(NULL, 3 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint8_t *start = pages + GUARD, *end = start + GUARD;
    assert_int_equal(mprotect(start, GUARD, PROT_READ | PROT_WRITE), 0);
    for (int rows = 1; rows <= FLIPDROP_MAX_SIDE; rows++)
        for (int columns = 1; columns <= FLIPDROP_MAX_SIDE; columns++) {
            flipdrop_board boards[] = {{start, rows, columns},
                                       {end - rows * columns, rows, columns}};
            int32_t answers[] = {7, 7, 7, 7};
            assert_ok(flipdrop_blocks_solve(*state, boards, answers, 2));
            assert_ok(flipdrop_blocks_validate(*state, boards, answers + 2, 2));
            assert_int_equal(answers[0] | answers[1] | answers[2] | answers[3], 0);
        }
    munmap(pages, 3 * GUARD);
}

static void bad_boards_cost_no_other(void **state)
{
    const uint8_t good[] = {9, 0, 0, 9, 9, 9}, square[] = {4, 4, 0, 4, 4, 0};
    const flipdrop_board boards[] = {{good, 0, 3}, {good, 2, 65}, {square, 2, 3}, {good, 2, 3}};
    int32_t verdicts[4], removed[4];
    assert_ok(flipdrop_blocks_validate(*state, boards, verdicts, 4));
    assert_ok(flipdrop_blocks_solve(*state, boards, removed, 4));

    const int32_t expected[] = {FLIPDROP_BAD_SIDE, FLIPDROP_BAD_SIDE, 4, 0};
    assert_memory_equal(verdicts, expected, sizeof expected);
    assert_int_equal(removed[1], FLIPDROP_BAD_SIDE);
    assert_int_equal(removed[3], 1);

    flipdrop_block blocks[FLIPDROP_MAX_BLOCKS];
    size_t count;
    assert_int_equal(flipdrop_blocks_explain(&boards[2], blocks, &count), FLIPDROP_ERROR_ARGUMENT);
    assert_int_equal(flipdrop_blocks_generate(*state, FLIPDROP_STACK, 65, 1, 0, 0, cells, 1),
                     FLIPDROP_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generators_place_every_block_that_fits),
        cmocka_unit_test(chains_can_all_go_but_only_from_the_top),
        cmocka_unit_test(no_read_leaves_the_board),
        cmocka_unit_test(bad_boards_cost_no_other),
    };
    return run_on_each_backend(tests, sizeof tests / sizeof *tests) != 0;
}
