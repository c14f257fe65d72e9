/* Every layout of a small board. */
#include "fuzz/blocks/hooks.h"

/* Each shape fits in at most 16 places on the largest board here. */
enum { MAX_PLACEMENTS = 16 * VALID_SHAPES, SMALL_SIDE = 4, SMALL_CELLS = 16, SMALL_LAYOUTS = 1521 };

typedef struct placement {
    int shape, row, column;
    uint64_t cells; /* bit 8 * row + column for each */
} placement;

typedef struct search {
    gatherer *out;
    canvas board;
    placement placements[MAX_PLACEMENTS];
    int count;
} search;

/* Placements are taken in rising order, so each layout comes up once. Returns their number. */
static size_t add_layouts(search *self, int first, uint64_t taken, int id)
{
    size_t added = 1;
    canvas_store(&self->board, &self->out->cases, next_case(self->out));
    for (int i = first; i < self->count && !self->out->is_done; i++) {
        placement next = self->placements[i];
        if (next.cells & taken)
            continue;
        canvas_paint(&self->board, next.shape, next.row, next.column, id);
        added += add_layouts(self, i + 1, taken | next.cells, id + 1);
        canvas_paint(&self->board, next.shape, next.row, next.column, 0);
    }
    return added;
}

/* With `is_square`, an empty column makes the board so. */
static size_t lay_out(gatherer *out, int rows, int columns, bool is_square)
{
    search self = {.out = out};
    canvas_clear(&self.board, rows, is_square ? rows : columns);
    for (int shape = 0; shape < VALID_SHAPES; shape++)
        for (int row = 0; row + outline_of(shape)->rows <= rows; row++)
            for (int column = 0; column + outline_of(shape)->columns <= columns; column++) {
                placement *next = &self.placements[self.count++];
                *next = (placement){shape, row, column, 0};
                for (const flipdrop_cell *cell = outline_of(shape)->cells;
                     cell < outline_of(shape)->cells + 4; cell++)
                    next->cells |= UINT64_C(1) << (8 * (row + cell->row) + column + cell->column);
            }
    return add_layouts(&self, 0, 0, 1);
}

void sweep_5_by_5(gatherer *out, bool keeps_promises)
{
    lay_out(out, 5, 5, keeps_promises);
}

void sweep_6_by_5(gatherer *out, bool keeps_promises)
{
    lay_out(out, 6, 5, keeps_promises);
}

void exhaust_layouts(gatherer *out)
{
    size_t added = lay_out(out, SMALL_SIDE, SMALL_SIDE, true);
    EXPECT(added == SMALL_LAYOUTS, "4x4 layouts", "expected %d, got %zu", SMALL_LAYOUTS, added);
    /* Where boards may be invalid, also every way to give one id to five cells or fewer. */
    for (int cells = 0; may_be_invalid(&out->cases) && cells < 1 << SMALL_CELLS; cells++)
        if (__builtin_popcount(cells) <= 5) {
            uint8_t *board = resize_board(&out->cases, next_case(out), SMALL_SIDE, SMALL_SIDE);
            for (int i = 0; i < SMALL_CELLS; i++)
                board[i] = cells >> i & 1;
        }
}
