#include "fuzz/core/features.h"

#include "fuzz/blocks/pieces.h"
#include "fuzz/core/batches.h"

/* Cases past these earn nothing, which keeps inputs short and quick. */
enum { NOTED_POSITIONS = 16, NOTED_GAMES = 2, NOTED_BOARDS = 4 };

static void (*mark_slot)(uint32_t slot);

void listen_to_features(void (*mark)(uint32_t slot))
{
    mark_slot = mark;
}

void note_feature(const char *name, unsigned value)
{
    if (!mark_slot)
        return;
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash + (uint8_t)*name) * 0x9e3779b1;
    /* The values of one feature take slots in a row, so that they never collide. */
    mark_slot(((hash >> 16) + value) % FEATURE_SLOTS);
}

static unsigned magnitude(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static int run_length(int size, sides position, int square, int direction)
{
    int run = 0;
    square = next_square(size, square, direction);
    for (; square != NO_SQUARE && position.opponent & square_bit(square); run++)
        square = next_square(size, square, direction);
    return square != NO_SQUARE && position.mover & square_bit(square) ? run : 0;
}

static void note_move(int size, sides position, int square)
{
    unsigned flips = 0, directions = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int run = run_length(size, position, square, direction);
        if (run > 0)
            note_feature("run", (unsigned)((run * DIRECTIONS + direction) * 64 + square));
        flips += (unsigned)run;
        directions += run > 0;
    }
    note_feature("flips", flips);
    note_feature("directions", directions);
}

static void note_position(int size, sides position)
{
    uint64_t legal = oracle_moves(size, position), replies = oracle_moves(size, swapped(position));
    note_feature("moves", (unsigned)disc_count(legal));
    note_feature("replies", (unsigned)disc_count(replies));
    note_feature("stuck", 2U * !legal + !replies);
    note_feature("discs", (unsigned)disc_count(position.mover | position.opponent));
}

static void note_all_moves(int size, sides position)
{
    for (uint64_t rest = oracle_moves(size, position); rest; rest &= rest - 1)
        note_move(size, position, __builtin_ctzll(rest));
}

static void note_played_move(int size, sides position, int move)
{
    uint64_t discs = position.mover | position.opponent;
    bool is_open = is_on_board(size, move) && !(discs & square_bit(move));
    note_feature("move", 2U * (unsigned)(move <= FLIPDROP_PASS ? move : 65 + move / 64) + is_open);
    if (is_open)
        note_move(size, position, move);
}

static void note_game(int size, const flipdrop_game *game, const flipdrop_result *result)
{
    unsigned kind = (game->names_sides != 0) + 2U * (game->side != 0);
    note_feature("fault", (kind * 8 + result->fault) * 4 + result->status);
    note_feature("fault at", result->fault ? result->played : 0);
    note_feature("passes", result->passes);
    note_feature("plies", result->plies);
    note_feature("written", result->played);
    note_feature("lead",
                 (unsigned)(64 + disc_count(result->black) - disc_count(result->white)) / 4);
    note_feature("last pass", 2U * (result->legal == 0) + (result->status == FLIPDROP_FINISHED));

    flipdrop_ply plies[UINT8_MAX];
    if (othello_of(oracle(), size)->plies(oracle(), size, 0, game, result, plies, 1) != FLIPDROP_OK)
        return;
    for (const flipdrop_ply *ply = plies; ply < plies + result->plies; ply++) {
        note_feature("moves", (unsigned)disc_count(ply->legal));
        if (ply->move == FLIPDROP_PASS)
            note_feature("pass at", ply->ply);
        else
            note_move(size, (sides){ply->mover, ply->opponent}, ply->move);
    }
}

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

static void note_batch(const trial *test)
{
    const batch *input = &test->input;
    size_t end = test->lane + test->explicit_count;
    note_feature("tail", (unsigned)(input->count % 8));
    note_feature("lane", (unsigned)(end % 8) + 8U * (end == input->count));
    note_feature("first", (unsigned)(input->first % 64));
    note_feature("tree",
                 ((unsigned)input->depth * 3 + input->convention) * 2 + !input->table_bytes);
    note_feature("table", magnitude(input->table_bytes));
}

/* A table can confuse only positions that are alike, and only in a tree deep enough. */
static void note_likeness(const batch *roots, size_t index)
{
    unsigned depth = roots->depth < 5 ? (unsigned)roots->depth : 5;
    for (size_t other = 0; other < index && roots->table_bytes > 0; other++) {
        unsigned alike = (roots->mover[other] == roots->mover[index]) +
                         2U * (roots->opponent[other] == roots->opponent[index]);
        if (alike == 1 || alike == 2)
            note_feature("alike", (magnitude(roots->table_bytes) * 6 + depth) * 2 + alike);
    }
}

static void note_case(const trial *test, size_t index, const answer *expected)
{
    const batch *cases = &test->distinct;
    const operation *op = cases->operation;
    if (cases->mover && index < NOTED_POSITIONS) {
        note_position(op->size, position_at(cases, index));
        if (cases->squares)
            note_played_move(op->size, position_at(cases, index), cases->squares[index]);
        else if (op->input == INPUT_POSITIONS)
            note_all_moves(op->size, position_at(cases, index));
        else
            note_likeness(cases, index);
    }
    if (cases->games && index < NOTED_GAMES) {
        flipdrop_result result;
        oracle_replay(op->size, &cases->games[index], &result, 1);
        note_game(op->size, &cases->games[index], &result);
    }
    if (cases->boards && index < NOTED_BOARDS) {
        note_board(&cases->boards[index]);
        if (expected)
            note_feature("answer",
                         (unsigned)((const int32_t *)expected->values[0])[test->lane + index] / 2);
    }
}

void note_trial(const trial *test, const answer *expected)
{
    if (!mark_slot)
        return;
    note_batch(test);
    for (size_t i = 0; i < test->explicit_count; i++)
        note_case(test, i, expected);
    if (test->input.operation->input == INPUT_SEED && expected && expected->count > 0)
        note_game(test->input.operation->size, expected->values[0], expected->values[1]);
}
