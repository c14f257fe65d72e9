#include "ops/othello/grid.h"

static int colour_of(int side)
{
    return side == FLIPDROP_BLACK ? REF_BLACK : REF_WHITE;
}

uint8_t side_of(int colour)
{
    return colour == REF_BLACK ? FLIPDROP_BLACK : FLIPDROP_WHITE;
}

ref_position to_grid(int size, uint64_t black, uint64_t white, int side)
{
    ref_position position = {.size = size, .to_move = colour_of(side)};
    for (int square = 0; square < 64; square++)
        position.cells[square / 8][square % 8] =
            (signed char)((black >> square & 1) * REF_BLACK + (white >> square & 1) * REF_WHITE);
    return position;
}

ref_position grid_at(const batch *cases, size_t index)
{
    return to_grid(size_of(cases), MOVERS(cases)[index], OPPONENTS(cases)[index], FLIPDROP_BLACK);
}

uint64_t discs_of(const ref_position *position, int colour)
{
    uint64_t found = 0;
    for (int row = 0; row < position->size; row++) {
        uint64_t in_row = 0;
        for (int column = position->size - 1; column >= 0; column--)
            in_row = 2 * in_row + (position->cells[row][column] == colour);
        found |= in_row << 8 * row;
    }
    return found;
}

/* Overlapping discs, and those off the board, do not survive the round trip. */
bool fits_grid(int size, uint64_t black, uint64_t white)
{
    ref_position position = to_grid(size, black, white, FLIPDROP_BLACK);
    return discs_of(&position, REF_BLACK) == black && discs_of(&position, REF_WHITE) == white;
}

ref_move to_move(int code, bool names_side)
{
    int by = names_side ? colour_of(code / FLIPDROP_BY_WHITE) : REF_EMPTY;
    int square = names_side ? code % FLIPDROP_BY_WHITE : code;
    return (ref_move){square == FLIPDROP_PASS, square / 8, square % 8, by};
}

uint8_t from_move(ref_move move)
{
    return (uint8_t)(move.pass ? FLIPDROP_PASS : 8 * move.row + move.column);
}

uint64_t legal_squares(const ref_position *position)
{
    ref_move moves[64];
    uint64_t squares = 0;
    for (int i = ref_legal_moves(position, moves); i-- > 0;)
        squares |= UINT64_C(1) << (8 * moves[i].row + moves[i].column);
    return squares;
}

flipdrop_result to_result(const ref_game *game, ref_fault fault, int played)
{
    static const uint8_t faults[] = {
        [REF_GOOD] = FLIPDROP_FAULT_NONE,
        [REF_OFF_BOARD] = FLIPDROP_FAULT_OFF_BOARD,
        [REF_AFTER_END] = FLIPDROP_FAULT_AFTER_END,
        [REF_WRONG_SIDE] = FLIPDROP_FAULT_WRONG_SIDE,
        [REF_NEEDLESS_PASS] = FLIPDROP_FAULT_NEEDLESS_PASS,
        [REF_OCCUPIED] = FLIPDROP_FAULT_OCCUPIED,
        [REF_NO_FLIPS] = FLIPDROP_FAULT_NO_FLIPS,
    };
    const ref_position *position = &game->position;
    return (flipdrop_result){
        .black = discs_of(position, REF_BLACK),
        .white = discs_of(position, REF_WHITE),
        .legal = legal_squares(position),
        .status = fault == REF_OFF_BOARD      ? FLIPDROP_INVALID
                  : fault != REF_GOOD         ? FLIPDROP_ILLEGAL
                  : ref_is_finished(position) ? FLIPDROP_FINISHED
                                              : FLIPDROP_UNFINISHED,
        .fault = faults[fault],
        .side = side_of(position->to_move),
        .played = (uint8_t)played,
        .passes = (uint8_t)game->passes,
        .plies = (uint8_t)game->plies,
    };
}

flipdrop_result follow_record(int size, const flipdrop_game *record, ref_game *game)
{
    ref_begin(game, to_grid(size, record->black, record->white, record->side));
    if (!fits_grid(size, record->black, record->white) || record->side > FLIPDROP_WHITE ||
        record->length > FLIPDROP_MAX_MOVES)
        return (flipdrop_result){.status = FLIPDROP_INVALID, .fault = FLIPDROP_FAULT_START};

    for (int i = 0; i < record->length; i++) {
        ref_fault fault = ref_follow(game, to_move(record->moves[i], record->names_sides));
        if (fault != REF_GOOD)
            return to_result(game, fault, i);
    }
    return to_result(game, REF_GOOD, record->length);
}
