#include "fuzz/core/features.h"
#include "fuzz/blocks/hooks.h"

/* Boards past these earn nothing, which keeps inputs short and quick. */
enum { NOTED_BOARDS = 4 };

/* A bit for each column of the block's box that has another block above it. */
static unsigned obstruction(const flipdrop_board *board, const piece *block)
{
    unsigned columns = 0;
    for (int column = block->left; column <= block->right; column++)
        for (int row = 0; row < block->bottom; row++) {
            int id = cell_at(board, row, column);
            if (id != 0 && id != block->id) {
                columns |= 1U << (column - block->left);
                break;
            }
        }
    return columns;
}

static void note_piece(const flipdrop_board *board, const piece *block)
{
    if (block->shape == NO_SHAPE) {
        int rows = block->bottom - block->top, columns = block->right - block->left;
        note_feature("misshapen",
                     (magnitude((uint64_t)block->cells) * 4 + (rows < 3 ? rows : 3)) * 4 +
                         (unsigned)(columns < 3 ? columns : 3));
        note_feature("misshapen id", (unsigned)block->id / 8);
        return;
    }
    unsigned shape = (unsigned)block->shape, above = obstruction(board, block);
    unsigned edges = (block->top == 0) + 2U * (block->left == 0) +
                     4U * (block->bottom == board->rows - 1) +
                     8U * (block->right == board->columns - 1);
    note_feature("shape at column", (shape * 2 + (above != 0)) * 64 + (unsigned)block->left);
    note_feature("shape under", shape * 8 + above);
    note_feature("shape at edge", shape * 16 + edges);
    note_feature("row", (unsigned)block->bottom);
    note_feature("id", (unsigned)block->id);
}

static void note_board(const flipdrop_board *board)
{
    piece pieces[FLIPDROP_MAX_BLOCKS];
    int count = list_pieces(board, pieces);
    note_feature("rows", (unsigned)board->rows);
    note_feature("columns", (unsigned)board->columns);
    note_feature("blocks", (unsigned)(count + 1) / 2);
    for (int i = 0; i < count; i++)
        note_piece(board, &pieces[i]);
}

void reward_boards(const trial *test, const answer *expected)
{
    for (size_t i = 0; i < test->explicit_count && i < NOTED_BOARDS; i++) {
        note_board(&BOARDS(&test->distinct)[i]);
        if (expected)
            note_feature("answer",
                         (unsigned)((const int32_t *)expected->values[0])[test->lane + i] / 2);
    }
}
