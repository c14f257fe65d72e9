#include "ops/games/games.h"

#include "ops/candidate/load.h"
#include "ops/candidate/values.h"
#include "ops/games/starts.h"

#include <stdlib.h>

/* A longer file of positions is sampled evenly. */
enum { MOST_STARTS = 64 };
/* The lists of moves that one run makes, at most: enough to outlast a branch predictor. */
enum { PERFT_LISTS = 30000, MOST_DEPTH = 32, PLAYOUT_LISTS = 10000, PLAYOUT_PLIES = 200 };

typedef struct planned_ply {
    uint32_t move;
    int move_count;
} planned_ply;

typedef struct root {
    values state;
    int depth;          /* of its tree */
    planned_ply *plies; /* of its games, each of which ends with a move count of -1 */
    size_t ply_count;
} root;

struct timed_game {
    const flipdrop_side *side;
    bool plays_out;
    root roots[MOST_STARTS];
    size_t root_count;
    values copies[MOST_DEPTH]; /* each made when first needed */
    uint32_t moves[MOST_DEPTH][FLIPDROP_MAX_MOVES];
};

/* The state to play on, such that `state` can be had again. */
static inline values *branch(timed_game *self, values *state, int level)
{
    if (self->side->undo)
        return state;
    if (!self->copies[level].type)
        self->copies[level] = values_new(state->type, 1, 0);
    values_assign(&self->copies[level], state, 1);
    return &self->copies[level];
}

static uint64_t count_leaves(timed_game *self, values *state, int depth)
{
    const flipdrop_side *side = self->side;
    uint32_t *moves = self->moves[depth - 1];
    int count = side->moves(state->bytes, moves);
    if (depth == 1)
        return (uint64_t)count;
    uint64_t leaves = 0;
    for (int i = 0; i < count; i++) {
        values *child = branch(self, state, depth - 1);
        side->play(child->bytes, moves[i]);
        leaves += count_leaves(self, child, depth - 1);
        if (side->undo)
            side->undo(child->bytes, moves[i]);
    }
    candidate_calls++;
    return leaves;
}

static uint64_t play_planned(timed_game *self, root *from)
{
    const flipdrop_side *side = self->side;
    uint64_t played = 0;
    for (const planned_ply *ply = from->plies; ply < from->plies + from->ply_count; ply++) {
        const planned_ply *first = ply;
        void *state = branch(self, &from->state, 0)->bytes;
        for (; ply->move_count >= 0; ply++, played++) {
            if (side->moves(state, self->moves[0]) != ply->move_count)
                fail(
                    "a game cannot be timed if an undo changes what the numbers of its moves mean");
            side->play(state, ply->move);
        }
        for (const planned_ply *back = ply; side->undo && back > first;)
            side->undo(state, (--back)->move);
        candidate_calls++;
    }
    return played;
}

static uint32_t move_by_name(timed_game *self, const void *state, int count, uint64_t choice)
{
    uint64_t least = UINT64_MAX;
    uint32_t chosen = 0;
    for (int i = 0; i < count; i++) {
        char name[FLIPDROP_NAME_BYTES] = "";
        self->side->name(state, self->moves[0][i], name);
        uint64_t distance = key_distance(text_key(name), choice);
        chosen = distance <= least ? self->moves[0][i] : chosen;
        least = distance <= least ? distance : least;
    }
    return chosen;
}

static void plan_game(timed_game *self, root *from, uint64_t seed)
{
    const flipdrop_side *side = self->side;
    size_t first = from->ply_count;
    void *state = branch(self, &from->state, 0)->bytes;
    for (int count; from->ply_count - first < PLAYOUT_PLIES &&
                    (count = side->moves(state, self->moves[0])) > 0;) {
        uint32_t move = move_by_name(self, state, count, digest_word(seed, from->ply_count));
        APPEND(from->plies, from->ply_count, ((planned_ply){move, count}));
        side->play(state, move);
        candidate_calls++;
    }
    for (size_t back = from->ply_count; side->undo && back > first;)
        side->undo(state, from->plies[--back].move);
    APPEND(from->plies, from->ply_count, ((planned_ply){.move_count = -1}));
}

/* The leaves of one depth are the further lists that the next needs. */
static int affordable_depth(timed_game *self, values *state, uint64_t most_lists)
{
    int depth = 1;
    uint64_t lists = 1, leaves = count_leaves(self, state, depth), deeper;
    while (depth < MOST_DEPTH && (lists += leaves) <= most_lists &&
           (deeper = count_leaves(self, state, depth + 1)) >= leaves && deeper > 0) {
        leaves = deeper;
        depth++;
    }
    return depth;
}

timed_game *timed_game_new(const flipdrop_side *side, const batch *in)
{
    const start_list *all = starts_of(first_line(in->operation));
    timed_game *self = allocate(1, sizeof *self);
    self->side = side;
    self->plays_out = in->options[GAME_WORK] == PLAY_OUT;
    self->root_count = all->count < MOST_STARTS ? all->count : MOST_STARTS;
    for (size_t i = 0; i < self->root_count; i++) {
        root *each = &self->roots[i];
        const char *text = all->starts[i * all->count / self->root_count].text;
        each->state = values_new(&side->state, 1, 0);
        if (!side->start(each->state.bytes, text))
            fail("%s refuses the position '%s'", in->operation->name, text);
        if (!self->plays_out)
            each->depth = affordable_depth(self, &each->state, PERFT_LISTS / self->root_count);
        while (self->plays_out && each->ply_count < PLAYOUT_LISTS / self->root_count)
            plan_game(self, each, digest_word(in->seed, i));
    }
    if (timed_game_run(self) == 0)
        fail("%s has no move in any start position, so there is nothing to time",
             in->operation->name);
    return self;
}

uint64_t timed_game_run(timed_game *self)
{
    uint64_t total = 0;
    for (root *each = self->roots; each < self->roots + self->root_count; each++)
        total += self->plays_out ? play_planned(self, each)
                                 : count_leaves(self, &each->state, each->depth);
    return total;
}

void timed_game_free(timed_game *self)
{
    for (size_t i = 0; i < self->root_count; i++) {
        values_free(&self->roots[i].state);
        free(self->roots[i].plies);
    }
    for (int i = 0; i < MOST_DEPTH; i++)
        values_free(&self->copies[i]);
    free(self);
}

static flipdrop_error run_side(const flipdrop_side *side, const batch *in, answer *out)
{
    timed_game *work = timed_game_new(side, in);
    *(uint64_t *)out->values[0] = timed_game_run(work);
    timed_game_free(work);
    return FLIPDROP_OK;
}

static flipdrop_error run_naive_game(void *line, const batch *in, answer *out)
{
    return run_side(&((flipdrop_line *)line)->game->naive, in, out);
}

flipdrop_error run_fast_game(void *line, const batch *in, answer *out)
{
    return run_side(&((flipdrop_line *)line)->game->fast, in, out);
}

const input_kind game_input = {0};
const operation game_operation = {
    "game",           0, &game_input, {{"count", &word_type}}, .reference.function = run_naive_game,
    .is_summed = true};
