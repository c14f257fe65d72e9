/* Fewer blocks, a smaller board, and lower ids. A valid board stays valid. */
#include "fuzz/core/shrink.h"
#include "fuzz/blocks/hooks.h"

static bool try_canvas(shrinker *self, size_t index, const canvas *board)
{
    batch changed = batch_new(self->best.operation, 1);
    canvas_store(board, &changed, 0);
    piece pieces[FLIPDROP_MAX_BLOCKS];
    int count = list_pieces(BOARDS(&changed), pieces);
    for (int i = 0; i < count; i++)
        if (pieces[i].shape == NO_SHAPE && !may_be_invalid(&changed)) {
            batch_free(&changed);
            return false;
        }
    return try_case(self, index, changed);
}

/* Erases the ids from `first` up to `end`, or failing that each half of them. */
static bool drop_blocks(shrinker *self, size_t index, int first, int end)
{
    canvas board;
    canvas_load(&board, &BOARDS(&self->best)[index]);
    bool erased = false;
    for (int i = 0; i < board.rows * board.columns; i++)
        if (board.cells[i] >= first && board.cells[i] < end) {
            board.cells[i] = 0;
            erased = true;
        }
    if (!erased || try_canvas(self, index, &board))
        return erased;
    if (end - first == 1)
        return false;
    bool kept = drop_blocks(self, index, first, (first + end) / 2);
    return drop_blocks(self, index, (first + end) / 2, end) || kept;
}

/* A line that is -1 is not dropped. */
static bool drop_lines(shrinker *self, size_t index, int row, int column)
{
    const flipdrop_board *old = &BOARDS(&self->best)[index];
    if (row >= old->rows || column >= old->columns || (row >= 0 && old->rows == 1) ||
        (column >= 0 && old->columns == 1))
        return false;
    canvas board;
    canvas_clear(&board, old->rows - (row >= 0), old->columns - (column >= 0));
    for (int from = 0, to = 0; from < old->rows * old->columns; from++)
        if (from / old->columns != row && from % old->columns != column)
            board.cells[to++] = old->cells[from];
    return try_canvas(self, index, &board);
}

static bool narrow(shrinker *self, size_t index)
{
    bool kept = false;
    for (int line = FLIPDROP_MAX_SIDE - 1; line >= 0; line--) {
        kept |= drop_lines(self, index, line, -1);
        kept |= drop_lines(self, index, -1, line);
    }
    /* A contest board must stay square, so it loses a row and a column together. */
    for (int corner = 0; corner < 4; corner++)
        while (drop_lines(self, index, corner / 2 * (BOARDS(&self->best)[index].rows - 1),
                          corner % 2 * (BOARDS(&self->best)[index].columns - 1)))
            kept = true;
    return kept;
}

static bool lower_ids(shrinker *self, size_t index)
{
    piece pieces[FLIPDROP_MAX_BLOCKS];
    int count = list_pieces(&BOARDS(&self->best)[index], pieces);
    bool kept = false;
    for (int i = 0, free_id = 1; i < count; i++) {
        canvas board;
        canvas_load(&board, &BOARDS(&self->best)[index]);
        canvas_rename(&board, pieces[i].id, free_id);
        bool renamed = try_canvas(self, index, &board);
        free_id += renamed || pieces[i].id == free_id;
        kept |= renamed;
    }
    return kept;
}

bool shrink_board(shrinker *self, size_t index)
{
    bool kept = drop_blocks(self, index, 1, FLIPDROP_MAX_BLOCKS + 1);
    kept |= narrow(self, index);
    return lower_ids(self, index) || kept;
}
