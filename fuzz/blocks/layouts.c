/* Every layout of a small board. */
#include "fuzz/blocks/hooks.h"

enum { SMALL_SIDE = 4, SMALL_CELLS = 16, SMALL_LAYOUTS = 1521 };

/* Placements are taken in rising order, so each layout comes up once. Returns their number. */
static size_t add_layouts(gatherer *out, canvas *board, int first_placement, int id)
{
    size_t added = 1;
    canvas_store(board, &out->cases, next_case(out));
    for (int placement = first_placement; placement < VALID_SHAPES * SMALL_CELLS; placement++) {
        int shape = placement / SMALL_CELLS, cell = placement % SMALL_CELLS;
        if (canvas_fits(board, shape, cell / SMALL_SIDE, cell % SMALL_SIDE)) {
            canvas_paint(board, shape, cell / SMALL_SIDE, cell % SMALL_SIDE, id);
            added += add_layouts(out, board, placement + 1, id + 1);
            canvas_rename(board, id, 0);
        }
    }
    return added;
}

void exhaust_layouts(gatherer *out)
{
    canvas board;
    canvas_clear(&board, SMALL_SIDE, SMALL_SIDE);
    size_t added = add_layouts(out, &board, 0, 1);
    EXPECT(added == SMALL_LAYOUTS, "4x4 layouts", "expected %d, got %zu", SMALL_LAYOUTS, added);
    /* Where boards may be invalid, also every way to give one id to five cells or fewer. */
    for (int cells = 0; may_be_invalid(&out->cases) && cells < 1 << SMALL_CELLS; cells++)
        if (__builtin_popcount(cells) <= 5) {
            for (int i = 0; i < SMALL_CELLS; i++)
                board.cells[i] = cells >> i & 1;
            canvas_store(&board, &out->cases, next_case(out));
        }
}
