#include "ops/othello/othello.h"

#include "ops/othello/text.h"
#include "othello/geometry.h"
#include "program/program.h"

extern const operation moves_operation[], flips_operation[], step_operation[], replay_operation[],
    playout_operation[], rollout_scores_operation[], rollout_games_operation[], plies_operation[],
    perft_operation[];

const operation *othello_operation_at(size_t index)
{
    static const operation *const all[] = {
        moves_operation,         flips_operation,   step_operation,
        replay_operation,        playout_operation, rollout_scores_operation,
        rollout_games_operation, plies_operation,   perft_operation};
    return index / 2 < LENGTH(all) ? &all[index / 2][index % 2] : NULL;
}

static bool fills_centre(int size, uint64_t discs)
{
    return !((start_discs(size, FLIPDROP_BLACK) | start_discs(size, FLIPDROP_WHITE)) & ~discs);
}

static bool is_promised_position(const batch *cases, size_t index)
{
    return fills_centre(size_of(cases), MOVERS(cases)[index] | OPPONENTS(cases)[index]);
}

static bool is_promised_move(const batch *cases, size_t index)
{
    uint64_t empty =
        board_squares(size_of(cases)) & ~(MOVERS(cases)[index] | OPPONENTS(cases)[index]);
    uint8_t square = SQUARES(cases)[index];
    return is_promised_position(cases, index) && square < 64 && empty >> square & 1;
}

static bool is_promised_game(const batch *cases, size_t index)
{
    return fills_centre(size_of(cases), GAMES(cases)[index].black | GAMES(cases)[index].white);
}

static const value_type byte_type = {.bytes = 1};

const input_kind positions_kind = {{&squares_type, &squares_type}, is_promised_position};
const input_kind moves_kind = {{&squares_type, &squares_type, &byte_type}, is_promised_move};
const input_kind trees_kind = {{&squares_type, &squares_type}, is_promised_position};
const input_kind games_kind = {{&game_type}, is_promised_game};
const input_kind played_games_kind = {{&game_type, &result_type}, is_promised_game};
const input_kind seed_kind = {{NULL}, NULL};
const input_kind starts_kind = {{&squares_type, &squares_type, &byte_type}, is_promised_position};

const value_type squares_type = {
    sizeof(uint64_t), .fields = (const value_field[]){{WHOLE_VALUE(uint64_t, print_squares)}, {0}}};
const value_type outcome_type = {
    sizeof(uint8_t), .fields = (const value_field[]){{WHOLE_VALUE(uint8_t, print_outcome)}, {0}}};
const value_type score_type = {
    sizeof(int8_t), .fields = (const value_field[]){{WHOLE_VALUE(int8_t, print_score)}, {0}}};

static const value_field game_fields[] = {{BYTE_ARRAY(flipdrop_game, moves, print_move)},
                                          {MEMBER(flipdrop_game, length, print_unsigned)},
                                          {MEMBER(flipdrop_game, black, print_squares)},
                                          {MEMBER(flipdrop_game, white, print_squares)},
                                          {MEMBER(flipdrop_game, side, print_side)},
                                          {MEMBER(flipdrop_game, names_sides, print_unsigned)},
                                          {BYTE_ARRAY(flipdrop_game, reserved, print_unsigned)},
                                          {0}};
const value_type game_type = {sizeof(flipdrop_game), .fields = game_fields};

static const value_field result_fields[] = {{MEMBER(flipdrop_result, status, print_status)},
                                            {MEMBER(flipdrop_result, fault, print_fault)},
                                            {MEMBER(flipdrop_result, black, print_squares)},
                                            {MEMBER(flipdrop_result, white, print_squares)},
                                            {MEMBER(flipdrop_result, side, print_side)},
                                            {MEMBER(flipdrop_result, legal, print_squares)},
                                            {MEMBER(flipdrop_result, played, print_unsigned)},
                                            {MEMBER(flipdrop_result, passes, print_unsigned)},
                                            {MEMBER(flipdrop_result, plies, print_unsigned)},
                                            {BYTE_ARRAY(flipdrop_result, reserved, print_unsigned)},
                                            {0}};
const value_type result_type = {sizeof(flipdrop_result), .fields = result_fields};

static const value_field ply_fields[] = {{MEMBER(flipdrop_ply, mover, print_squares)},
                                         {MEMBER(flipdrop_ply, opponent, print_squares)},
                                         {MEMBER(flipdrop_ply, legal, print_squares)},
                                         {MEMBER(flipdrop_ply, move, print_move)},
                                         {MEMBER(flipdrop_ply, side, print_side)},
                                         {MEMBER(flipdrop_ply, ply, print_unsigned)},
                                         {MEMBER(flipdrop_ply, game, print_unsigned)},
                                         {MEMBER(flipdrop_ply, score, print_score)},
                                         {0}};
const value_type ply_type = {sizeof(flipdrop_ply), .fields = ply_fields};
