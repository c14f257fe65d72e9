#include "othello.h"

static const int directions[8][2] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1},
                                     {0, 1},   {1, -1}, {1, 0},  {1, 1}};
static const ref_move a_pass = {.pass = true};

ref_position ref_start(int size)
{
    ref_position position = {.size = size, .to_move = REF_BLACK};
    int middle = size / 2;
    position.cells[middle - 1][middle - 1] = position.cells[middle][middle] = REF_WHITE;
    position.cells[middle - 1][middle] = position.cells[middle][middle - 1] = REF_BLACK;
    return position;
}

static bool on_board(const ref_position *position, int row, int column)
{
    return row >= 0 && row < position->size && column >= 0 && column < position->size;
}

/* How many of the opponent's discs a move would enclose in one direction. */
static int enclosed(const ref_position *position, int row, int column, const int direction[2])
{
    for (int run = 0;; run++) {
        row += direction[0];
        column += direction[1];
        if (!on_board(position, row, column) || position->cells[row][column] == REF_EMPTY)
            return 0;
        if (position->cells[row][column] == position->to_move)
            return run;
    }
}

bool ref_is_legal(const ref_position *position, int row, int column)
{
    if (!on_board(position, row, column) || position->cells[row][column] != REF_EMPTY)
        return false;
    for (int d = 0; d < 8; d++)
        if (enclosed(position, row, column, directions[d]) > 0)
            return true;
    return false;
}

int ref_legal_moves(const ref_position *position, ref_move moves[64])
{
    int count = 0;
    for (int row = 0; row < position->size; row++)
        for (int column = 0; column < position->size; column++)
            if (ref_is_legal(position, row, column))
                moves[count++] = (ref_move){.row = row, .column = column};
    return count;
}

bool ref_must_pass(const ref_position *position)
{
    for (int row = 0; row < position->size; row++)
        for (int column = 0; column < position->size; column++)
            if (ref_is_legal(position, row, column))
                return false;
    return true;
}

bool ref_is_finished(const ref_position *position)
{
    ref_position passed = *position;
    ref_play(&passed, a_pass);
    return ref_must_pass(position) && ref_must_pass(&passed);
}

void ref_play(ref_position *position, ref_move move)
{
    signed char side = (signed char)position->to_move;
    if (!move.pass) {
        for (int d = 0; d < 8; d++) {
            const int *direction = directions[d];
            for (int i = enclosed(position, move.row, move.column, direction); i > 0; i--)
                position->cells[move.row + i * direction[0]][move.column + i * direction[1]] = side;
        }
        position->cells[move.row][move.column] = side;
    }
    position->to_move = -side;
}

void ref_begin(ref_game *game, ref_position start)
{
    game->position = start;
    game->plies = game->passes = 0;
}

void ref_add_ply(ref_game *game, ref_move move)
{
    game->before[game->plies] = game->position;
    game->moves[game->plies++] = move;
    game->passes += move.pass;
    ref_play(&game->position, move);
}

ref_fault ref_follow(ref_game *game, ref_move move)
{
    ref_position position = game->position;
    if (!move.pass && !on_board(&position, move.row, move.column))
        return REF_OFF_BOARD;

    bool must_pass = !ref_is_legal(&position, move.row, move.column) && ref_must_pass(&position);
    if (must_pass && ref_is_finished(&position))
        return REF_AFTER_END;
    bool pass_left_out = must_pass && !move.pass;
    if (pass_left_out)
        ref_play(&position, a_pass);

    if (move.by != REF_EMPTY && move.by != position.to_move)
        return REF_WRONG_SIDE;
    if (move.pass && !must_pass)
        return REF_NEEDLESS_PASS;
    if (!move.pass && position.cells[move.row][move.column] != REF_EMPTY)
        return REF_OCCUPIED;
    if (!move.pass && !ref_is_legal(&position, move.row, move.column))
        return REF_NO_FLIPS;

    if (pass_left_out)
        ref_add_ply(game, a_pass);
    ref_add_ply(game, move);
    return REF_GOOD;
}

uint64_t ref_perft(const ref_position *position, int depth, ref_convention convention)
{
    if (depth == 0)
        return 1;

    ref_move moves[64];
    int count = ref_legal_moves(position, moves);
    if (count == 0) {
        if (ref_is_finished(position))
            return convention == REF_EDAX ? 0 : 1;
        ref_position passed = *position;
        ref_play(&passed, a_pass);
        return ref_perft(&passed, convention == REF_FREE_PASS ? depth : depth - 1, convention);
    }
    if (depth == 1)
        return (uint64_t)count;

    uint64_t leaves = 0;
    for (int i = 0; i < count; i++) {
        ref_position next = *position;
        ref_play(&next, moves[i]);
        leaves += ref_perft(&next, depth - 1, convention);
    }
    return leaves;
}
