#include "fuzz/core/batches.h"

#include "fuzz/blocks/pieces.h"

#include <string.h>

enum { CONTEST_LEAST_SIDE = 4, CONTEST_MOST_SIDE = 50, CONTEST_MOST_ID = 200 };

batch batch_like(const batch *model, size_t count)
{
    batch cases = batch_new(model->operation, count);
    cases.seed = model->seed;
    cases.first = model->first;
    cases.depth = model->depth;
    cases.convention = model->convention;
    cases.table_bytes = model->table_bytes;
    return cases;
}

static size_t area(const flipdrop_board *board)
{
    return (size_t)board->rows * (size_t)board->columns;
}

void copy_case(batch *to, size_t to_index, const batch *from, size_t from_index)
{
    if (from->mover)
        set_position(to, to_index, position_at(from, from_index));
    if (from->squares)
        to->squares[to_index] = from->squares[from_index];
    if (from->games)
        to->games[to_index] = from->games[from_index];
    if (from->results)
        to->results[to_index] = from->results[from_index];
    if (from->boards) {
        const flipdrop_board *board = &from->boards[from_index];
        memcpy(batch_resize_board(to, to_index, board->rows, board->columns), board->cells,
               area(board));
    }
}

bool same_case(const batch *left, size_t left_index, const batch *right, size_t right_index)
{
    if (left->boards) {
        const flipdrop_board *one = &left->boards[left_index], *other = &right->boards[right_index];
        return one->rows == other->rows && one->columns == other->columns &&
               memcmp(one->cells, other->cells, area(one)) == 0;
    }
    if (left->games)
        return memcmp(&left->games[left_index], &right->games[right_index], sizeof *left->games) ==
               0;
    return left->mover[left_index] == right->mover[right_index] &&
           left->opponent[left_index] == right->opponent[right_index] &&
           (!left->squares || left->squares[left_index] == right->squares[right_index]);
}

static void fill_centre(int size, uint64_t *first, uint64_t *second)
{
    sides opening = opening_position(size);
    uint64_t empty = ~(*first | *second);
    *first |= opening.mover & empty;
    *second |= opening.opponent & empty;
}

static bool has_centre(int size, uint64_t discs)
{
    sides opening = opening_position(size);
    return !((opening.mover | opening.opponent) & ~discs);
}

static int lowest_free_id(const bool *used)
{
    for (int id = 1; id <= CONTEST_MOST_ID; id++)
        if (!used[id])
            return id;
    return 0;
}

/* Squares the board off, and drops the blocks for which it has no room or no id. */
static void keep_contest_limits(batch *cases, size_t index)
{
    const flipdrop_board *board = &cases->boards[index];
    int side = board->rows > board->columns ? board->rows : board->columns;
    side = side < CONTEST_LEAST_SIDE ? CONTEST_LEAST_SIDE : side;
    side = side > CONTEST_MOST_SIDE ? CONTEST_MOST_SIDE : side;
    piece pieces[FLIPDROP_MAX_BLOCKS];
    bool used[CONTEST_MOST_ID + 1] = {false};
    canvas kept;
    canvas_clear(&kept, side, side);
    int count = list_pieces(board, pieces);
    for (const piece *block = pieces; block < pieces + count; block++) {
        int id = block->id <= CONTEST_MOST_ID ? block->id : lowest_free_id(used);
        if (id && block->shape != NO_SHAPE && block->bottom < side && block->right < side) {
            canvas_paint(&kept, block->shape, block->top, block->left, id);
            used[id] = true;
        }
    }
    canvas_store(&kept, cases, index);
}

static bool keep_promises(batch *cases, size_t index)
{
    int size = cases->operation->size;
    if (cases->boards)
        keep_contest_limits(cases, index);
    /* A tree's depth was chosen for its roots as they are: with more discs it may be vast. */
    if (cases->operation->input == INPUT_TREES)
        return has_centre(size, cases->mover[index] | cases->opponent[index]);
    if (cases->mover)
        fill_centre(size, &cases->mover[index], &cases->opponent[index]);
    if (cases->games)
        fill_centre(size, &cases->games[index].black, &cases->games[index].white);
    if (cases->results)
        oracle_replay(size, &cases->games[index], &cases->results[index], 1);
    if (!cases->mover || !cases->squares)
        return true;
    uint8_t square = cases->squares[index];
    return is_on_board(size, square) &&
           !((cases->mover[index] | cases->opponent[index]) & square_bit(square));
}

bool can_keep_promises(const batch *cases, size_t index)
{
    batch one = batch_slice(cases, index, 1);
    bool can = keep_promises(&one, 0);
    batch_free(&one);
    return can;
}

batch within_promises(const batch *cases)
{
    batch room = batch_like(cases, cases->count);
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++) {
        copy_case(&room, count, cases, i);
        count += keep_promises(&room, count);
    }
    batch kept = batch_slice(&room, 0, count);
    batch_free(&room);
    return kept;
}
