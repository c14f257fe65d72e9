/* The reference as an implementation: translates between its grids and the API's bitboards. */
#include "ops/adapters.h"
#include "reference/blocks.h"
#include "reference/othello.h"

static int colour_of(int side)
{
    return side == FLIPDROP_BLACK ? REF_BLACK : REF_WHITE;
}

static uint8_t side_of(int colour)
{
    return colour == REF_BLACK ? FLIPDROP_BLACK : FLIPDROP_WHITE;
}

static ref_position to_grid(int size, uint64_t black, uint64_t white, int side)
{
    ref_position position = {.size = size, .to_move = colour_of(side)};
    for (int square = 0; square < 64; square++)
        position.cells[square / 8][square % 8] =
            (signed char)((black >> square & 1) * REF_BLACK + (white >> square & 1) * REF_WHITE);
    return position;
}

static uint64_t discs(const ref_position *position, int colour)
{
    uint64_t found = 0;
    for (int row = 0; row < position->size; row++)
        for (int column = 0; column < position->size; column++)
            found |= (uint64_t)(position->cells[row][column] == colour) << (8 * row + column);
    return found;
}

/* Overlapping discs, and those off the board, do not survive the round trip. */
static bool is_position(int size, uint64_t black, uint64_t white)
{
    ref_position position = to_grid(size, black, white, FLIPDROP_BLACK);
    return discs(&position, REF_BLACK) == black && discs(&position, REF_WHITE) == white;
}

static ref_move to_move(int code, bool names_side)
{
    int by = names_side ? colour_of(code / FLIPDROP_BY_WHITE) : REF_EMPTY;
    int square = names_side ? code % FLIPDROP_BY_WHITE : code;
    return (ref_move){square == FLIPDROP_PASS, square / 8, square % 8, by};
}

static uint8_t from_move(ref_move move)
{
    return (uint8_t)(move.pass ? FLIPDROP_PASS : 8 * move.row + move.column);
}

static uint64_t legal_squares(const ref_position *position)
{
    ref_move moves[64];
    uint64_t squares = 0;
    for (int i = ref_legal_moves(position, moves); i-- > 0;)
        squares |= UINT64_C(1) << (8 * moves[i].row + moves[i].column);
    return squares;
}

static flipdrop_result to_result(const ref_game *game, ref_fault fault, int played)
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
        .black = discs(position, REF_BLACK),
        .white = discs(position, REF_WHITE),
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

static flipdrop_result follow_record(int size, const flipdrop_game *record, ref_game *game)
{
    ref_begin(game, to_grid(size, record->black, record->white, record->side));
    if (!is_position(size, record->black, record->white) || record->side > FLIPDROP_WHITE ||
        record->length > FLIPDROP_MAX_MOVES)
        return (flipdrop_result){.status = FLIPDROP_INVALID, .fault = FLIPDROP_FAULT_START};

    for (int i = 0; i < record->length; i++) {
        ref_fault fault = ref_follow(game, to_move(record->moves[i], record->names_sides));
        if (fault != REF_GOOD)
            return to_result(game, fault, i);
    }
    return to_result(game, REF_GOOD, record->length);
}

static flipdrop_error moves(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, uint64_t *legal, size_t count)
{
    (void)self;
    for (size_t i = 0; i < count; i++) {
        ref_position position = to_grid(size, mover[i], opponent[i], FLIPDROP_BLACK);
        legal[i] = legal_squares(&position);
    }
    return FLIPDROP_OK;
}

static flipdrop_error flips(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, const uint8_t *squares, uint64_t *flipped,
                            size_t count)
{
    (void)self;
    for (size_t i = 0; i < count; i++) {
        ref_position position = to_grid(size, mover[i], opponent[i], FLIPDROP_BLACK);
        ref_move move = to_move(squares[i], false);
        flipped[i] = 0;
        if (ref_is_legal(&position, move.row, move.column)) {
            ref_play(&position, move);
            flipped[i] = discs(&position, REF_BLACK) & opponent[i];
        }
    }
    return FLIPDROP_OK;
}

static flipdrop_step step_once(ref_position *position, ref_move move)
{
    if (move.pass ? !ref_must_pass(position) || ref_is_finished(position)
                  : !ref_is_legal(position, move.row, move.column))
        return FLIPDROP_STEP_ILLEGAL;
    ref_play(position, move);
    if (!ref_must_pass(position))
        return FLIPDROP_STEP_MOVED;
    if (ref_is_finished(position))
        return FLIPDROP_STEP_FINISHED;
    ref_play(position, (ref_move){.pass = true});
    return FLIPDROP_STEP_PASSED;
}

static flipdrop_error step(const implementation *self, int size, const uint64_t *mover,
                           const uint64_t *opponent, const uint8_t *squares, uint64_t *next_mover,
                           uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                           size_t count)
{
    (void)self;
    for (size_t i = 0; i < count; i++) {
        ref_position position = to_grid(size, mover[i], opponent[i], FLIPDROP_BLACK);
        outcomes[i] = (uint8_t)step_once(&position, to_move(squares[i], false));
        next_mover[i] = discs(&position, position.to_move);
        next_opponent[i] = discs(&position, -position.to_move);
        legal[i] = legal_squares(&position);
    }
    return FLIPDROP_OK;
}

static flipdrop_error replay(const implementation *self, int size, const flipdrop_game *games,
                             flipdrop_result *results, size_t count)
{
    (void)self;
    ref_game game;
    for (size_t i = 0; i < count; i++)
        results[i] = follow_record(size, &games[i], &game);
    return FLIPDROP_OK;
}

static flipdrop_error playout(const implementation *self, int size, uint64_t seed, uint64_t first,
                              flipdrop_game *games, flipdrop_result *results, size_t count)
{
    (void)self;
    ref_stream stream;
    ref_game game;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || (first + i) % 64 == 0)
            ref_open_stream(&stream, seed, size, first + i);
        ref_random_game(&game, &stream, size, first + i);
        if (results)
            results[i] = to_result(&game, REF_GOOD, game.plies);
        if (!games)
            continue;
        games[i] = (flipdrop_game){.black = discs(&game.before[0], REF_BLACK),
                                   .white = discs(&game.before[0], REF_WHITE),
                                   .length = (uint8_t)game.plies};
        for (int ply = 0; ply < game.plies; ply++)
            games[i].moves[ply] = from_move(game.moves[ply]);
    }
    return FLIPDROP_OK;
}

static flipdrop_error plies(const implementation *self, int size, uint64_t first,
                            const flipdrop_game *games, const flipdrop_result *results,
                            flipdrop_ply *rows, size_t count)
{
    (void)self, (void)results;
    ref_game game;
    for (size_t i = 0; i < count; i++) {
        flipdrop_result end = follow_record(size, &games[i], &game);
        int score = __builtin_popcountll(end.black) - __builtin_popcountll(end.white);
        for (int ply = 0; ply < game.plies; ply++) {
            const ref_position *before = &game.before[ply];
            *rows++ = (flipdrop_ply){.mover = discs(before, before->to_move),
                                     .opponent = discs(before, -before->to_move),
                                     .legal = legal_squares(before),
                                     .game = (uint32_t)(first + i),
                                     .ply = (uint8_t)ply,
                                     .side = side_of(before->to_move),
                                     .move = from_move(game.moves[ply]),
                                     .score = (int8_t)score};
        }
    }
    return FLIPDROP_OK;
}

static flipdrop_error perft(const implementation *self, int size, int depth,
                            flipdrop_convention convention, size_t table_bytes,
                            const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                            size_t count)
{
    static const ref_convention conventions[] = {[FLIPDROP_PERFT_BIK] = REF_BIK,
                                                 [FLIPDROP_PERFT_EDAX] = REF_EDAX,
                                                 [FLIPDROP_PERFT_FREE_PASS] = REF_FREE_PASS};
    (void)self, (void)table_bytes;
    *leaves = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_position(size, mover[i], opponent[i]))
            return FLIPDROP_ERROR_ARGUMENT;
        ref_position position = to_grid(size, mover[i], opponent[i], FLIPDROP_BLACK);
        *leaves += ref_perft(&position, depth, conventions[convention]);
    }
    return FLIPDROP_OK;
}

static flipdrop_error each_board(int (*rule)(const unsigned char *, int, int),
                                 const flipdrop_board *boards, int32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int rows = boards[i].rows, columns = boards[i].columns;
        bool fits = rows >= 1 && rows <= 64 && columns >= 1 && columns <= 64;
        numbers[i] = fits ? rule(boards[i].cells, rows, columns) : FLIPDROP_BAD_SIDE;
    }
    return FLIPDROP_OK;
}

static flipdrop_error solve(const implementation *self, const flipdrop_board *boards,
                            int32_t *removed, size_t count)
{
    (void)self;
    return each_board(ref_removable_blocks, boards, removed, count);
}

static flipdrop_error validate(const implementation *self, const flipdrop_board *boards,
                               int32_t *verdicts, size_t count)
{
    (void)self;
    return each_board(ref_first_bad_block, boards, verdicts, count);
}

const implementation reference_adapter = {
    .name = "reference",
    .othello6 = {moves, flips, step, replay, playout, plies, perft},
    .othello8 = {moves, flips, step, replay, playout, plies, perft},
    .blocks = {solve, validate},
};
