/* A move that flips something is legal, so most need no move generation at all. Passes
 * and faults are dealt with one game at a time. */
#include "ops/othello/derived/derived.h"

/* A game's progress. Its result gathers the passes, and any fault. */
typedef struct progress {
    uint64_t mover, opponent;
    const flipdrop_game *game;
    flipdrop_result *result;
    int side;
    int end; /* the number of moves to play, cut short by a fault */
} progress;

static unsigned square_at(const flipdrop_game *game, int index)
{
    return game->names_sides ? game->moves[index] % FLIPDROP_BY_WHITE : game->moves[index];
}

static bool may_be_by(const flipdrop_game *game, int index, int side)
{
    return !game->names_sides || game->moves[index] / FLIPDROP_BY_WHITE == side;
}

static void add_ply(progress *self, uint64_t placed, uint64_t flips)
{
    hand_over(&self->mover, &self->opponent, placed, flips);
    self->side ^= 1;
}

/* Plays any move, with the pass left out before it. A fault changes nothing. */
static flipdrop_fault follow(const game_rules *rules, progress *self, int index)
{
    uint8_t square = (uint8_t)square_at(self->game, index);
    bool is_pass = square == FLIPDROP_PASS;
    if (!is_pass && !is_among(board_squares(rules->size), square))
        return FLIPDROP_FAULT_OFF_BOARD;
    bool must_pass = !ask_moves_once(rules, self->mover, self->opponent);
    if (must_pass && !ask_moves_once(rules, self->opponent, self->mover))
        return FLIPDROP_FAULT_AFTER_END;

    progress next = *self;
    if (must_pass)
        add_ply(&next, 0, 0);
    if (!may_be_by(self->game, index, is_pass ? self->side : next.side))
        return FLIPDROP_FAULT_WRONG_SIDE;
    if (is_pass && !must_pass)
        return FLIPDROP_FAULT_NEEDLESS_PASS;
    if (!is_pass) {
        if (is_among(next.mover | next.opponent, square))
            return FLIPDROP_FAULT_OCCUPIED;
        uint64_t flips = 0;
        ask_flips(rules, &next.mover, &next.opponent, &square, &flips, 1);
        if (!flips)
            return FLIPDROP_FAULT_NO_FLIPS;
        add_ply(&next, disc_on(square), flips);
    }
    *self = next;
    self->result->passes += must_pass;
    self->result->plies += must_pass && !is_pass;
    return FLIPDROP_FAULT_NONE;
}

static void follow_or_stop(const game_rules *rules, progress *self, int index)
{
    self->result->fault = (uint8_t)follow(rules, self, index);
    if (self->result->fault)
        self->end = index;
}

static void play_moves_at(const game_rules *rules, progress *lanes, size_t count, int index)
{
    move_list list;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        progress *self = &lanes[i];
        if (index >= self->end)
            continue;
        unsigned square = square_at(self->game, index);
        if (is_among(empty_squares(rules->size, self->mover, self->opponent), square) &&
            may_be_by(self->game, index, self->side))
            list_move(&list, listed++, i, self->mover, self->opponent, square);
        else
            follow_or_stop(rules, self, index);
    }
    find_listed_flips(rules, &list, listed);
    for (size_t i = 0; i < listed; i++) {
        if (list.flips[i])
            add_ply(&lanes[list.lanes[i]], disc_on(list.squares[i]), list.flips[i]);
        else
            follow_or_stop(rules, &lanes[list.lanes[i]], index);
    }
}

static bool starts_well(int size, const flipdrop_game *game)
{
    return is_position(size, game->black, game->white) && game->side <= FLIPDROP_WHITE &&
           game->length <= FLIPDROP_MAX_MOVES;
}

static progress begin(const flipdrop_game *game, flipdrop_result *result)
{
    *result = (flipdrop_result){0};
    progress self = {game->black, game->white, game, result, FLIPDROP_BLACK, game->length};
    if (game->side == FLIPDROP_WHITE)
        add_ply(&self, 0, 0);
    return self;
}

static void conclude(const game_rules *rules, const progress *self)
{
    flipdrop_result *result = self->result;
    result->side = (uint8_t)self->side;
    result->played = (uint8_t)self->end;
    result->plies += result->played;
    record_discs(result, self->mover, self->opponent);
    result->legal = ask_moves_once(rules, self->mover, self->opponent);
    if (result->fault)
        result->status =
            result->fault == FLIPDROP_FAULT_OFF_BOARD ? FLIPDROP_INVALID : FLIPDROP_ILLEGAL;
    else if (result->legal || ask_moves_once(rules, self->opponent, self->mover))
        result->status = FLIPDROP_UNFINISHED;
}

static void replay_lanes(const game_rules *rules, const flipdrop_game *games,
                         flipdrop_result *results, size_t count)
{
    progress lanes[LANES];
    size_t begun = 0;
    int longest = 0;
    for (size_t i = 0; i < count; i++) {
        results[i] = (flipdrop_result){.status = FLIPDROP_INVALID, .fault = FLIPDROP_FAULT_START};
        if (!starts_well(rules->size, &games[i]))
            continue;
        lanes[begun++] = begin(&games[i], &results[i]);
        longest = games[i].length > longest ? games[i].length : longest;
    }
    for (int index = 0; index < longest; index++)
        play_moves_at(rules, lanes, begun, index);
    for (size_t i = 0; i < begun; i++)
        conclude(rules, &lanes[i]);
}

flipdrop_error flipdrop_derive_replay(void *context, const batch *in, answer *out)
{
    flipdrop_result *results = out->values[0];
    for (size_t at = 0; at < in->count; at += LANES)
        replay_lanes(context, GAMES(in) + at, results + at, at_most(LANES, in->count - at));
    return FLIPDROP_OK;
}
