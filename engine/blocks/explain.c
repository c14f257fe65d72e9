/* Gives each block's fate. Whatever removable block obstructs another has a higher
 * bottom row, so taking blocks in the order of their bottoms settles each at once. */
#include "blocks/shapes.h"

#include <string.h>

typedef struct inquiry {
    const flipdrop_board *board;
    placement by_id[FLIPDROP_MAX_BLOCKS + 1];
    bool is_gone[FLIPDROP_MAX_BLOCKS + 1];
} inquiry;

static int id_at(const inquiry *q, int row, int column)
{
    return q->board->cells[row * q->board->columns + column];
}

static void find_gaps(placement place, flipdrop_cell gaps[2])
{
    for (int row = place.shape->height - 1; row >= 0; row--)
        for (int column = 0; column < place.shape->width; column++)
            if (!shape_covers(place.shape, row, column))
                *gaps++ =
                    (flipdrop_cell){(uint8_t)(place.top + row), (uint8_t)(place.left + column)};
}

/* Looks up from each gap for the nearest cell that stays: one of `only_id`, if that is not 0. */
static bool find_obstacle(const inquiry *q, flipdrop_block *block, int only_id)
{
    for (const flipdrop_cell *gap = block->gaps; gap < block->gaps + 2; gap++)
        for (int row = gap->row; row >= 0; row--) {
            int id = id_at(q, row, gap->column);
            if (only_id ? id == only_id : !q->is_gone[id]) {
                block->obstacle = (flipdrop_cell){(uint8_t)row, gap->column};
                return true;
            }
        }
    return false;
}

static flipdrop_block judge(inquiry *q, int id)
{
    flipdrop_block block = {.id = (uint8_t)id};
    find_gaps(q->by_id[id], block.gaps);
    if (find_obstacle(q, &block, id))
        block.fate = FLIPDROP_COVERS_ITSELF;
    else if (find_obstacle(q, &block, 0))
        block.fate = FLIPDROP_OBSTRUCTED;
    else
        q->is_gone[id] = true;
    return block;
}

flipdrop_error flipdrop_blocks_explain(const flipdrop_board *board, flipdrop_block *blocks,
                                       size_t *block_count)
{
    inquiry q = {.board = board, .is_gone[0] = true};
    *block_count = 0;
    if (!has_legal_sides(board) || locate_blocks(board, q.by_id) != 0)
        return FLIPDROP_ERROR_ARGUMENT;

    flipdrop_block staying[FLIPDROP_MAX_BLOCKS];
    bool is_judged[FLIPDROP_MAX_BLOCKS + 1] = {[0] = true};
    size_t removed = 0, stays = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            int id = id_at(&q, row, column);
            if (is_judged[id] || row != q.by_id[id].top + q.by_id[id].shape->height - 1)
                continue;
            is_judged[id] = true;
            flipdrop_block block = judge(&q, id);
            if (block.fate == FLIPDROP_REMOVED)
                blocks[removed++] = block;
            else
                staying[stays++] = block;
        }
    memcpy(blocks + removed, staying, stays * sizeof *staying);
    *block_count = removed + stays;
    return FLIPDROP_OK;
}
