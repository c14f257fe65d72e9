/* Perft in step, and the counts that a positions file states. */
#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"
#include "fuzz/games/hooks.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t count_leaves(lockstep *game, int depth)
{
    const position *here = position_in_hand(game);
    if (depth <= 1)
        return depth == 1 ? (uint64_t)here->count : 1;
    uint64_t leaves = 0;
    for (int i = 0; i < here->count; i++) {
        try_move(game, i);
        leaves += count_leaves(game, depth - 1);
        take_back(game);
    }
    return leaves;
}

/* Once a tree has no leaves, it has none at any greater depth. Returns how many counts held. */
static size_t confirm_counts(const start_position *from, int depth, uint64_t leaves)
{
    size_t confirmed = 0;
    for (const stated_count *each = from->counts; each < from->counts + from->count_count; each++) {
        if (each->depth != (uint64_t)depth && (leaves > 0 || each->depth < (uint64_t)depth))
            continue;
        confirmed++;
        if (each->leaves == leaves)
            continue;
        byte_string input = variation_exact(from->text, "", depth);
        leave_input(input.data, input.size);
        blame(&reference);
        diverge("count",
                "at depth %" PRIu64 ", %s states %" PRIu64 ", but both sides count %" PRIu64
                ", so the file is wrong or they share a fault",
                each->depth, from->place, each->leaves, leaves);
    }
    return confirmed;
}

void expect_stated_count(lockstep *game, const char *text, int depth, uint64_t leaves)
{
    const start_list *all = starts_of(first_line(game->test->operation));
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->starts[i].text, text) == 0)
            confirm_counts(&all->starts[i], depth, leaves);
}

void survey_game(const target *test)
{
    lockstep *game = lockstep_for(test);
    const start_list *all = starts_of(first_line(test->operation));
    bool has_move = false;
    for (size_t i = 0; i < all->count; i++) {
        begin_game(game, all->starts[i].text);
        has_move |= !is_over(game);
        end_game(game);
    }
    if (!has_move)
        REFUSE(first_line(test->operation),
               "%s_moves lists no move in any start position, so "
               "nothing would be played",
               first_line(test->operation)->naive_name);
}

/* How far the search has gone from one start. */
typedef struct frontier {
    uint64_t cost; /* of the next depth, in positions */
    int depth;     /* that is done */
    bool is_whole; /* the game ends everywhere before that depth */
} frontier;

static void tell_depths(const start_list *all, const frontier *reached, size_t confirmed)
{
    size_t stated = 0;
    int least = FLIPDROP_MAX_PLIES, most = 0;
    for (size_t i = 0; i < all->count; i++) {
        stated += all->starts[i].count_count;
        if (!reached[i].is_whole) {
            least = reached[i].depth < least ? reached[i].depth : least;
            most = reached[i].depth > most ? reached[i].depth : most;
        }
    }
    char *remark = scene_in_hand()->reached.remark;
    FILE *out = fmemopen(remark, sizeof scene_in_hand()->reached.remark - 1, "w");
    if (!out)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
    scene_in_hand()->reached.is_exhausted = most == 0;
    if (most == 0)
        fputs("exhausted: every possible game", out);
    else
        fprintf(out, least < most ? "perft to depth %d-%d" : "perft to depth %d", least, most);
    if (stated > 0)
        fprintf(out, ", which confirms %s of %s stated counts", group_digits(confirmed).text,
                group_digits(stated).text);
    if (confirmed < stated)
        fputs("; --time or `flipdrop perft` tests deeper ones", out);
    fclose(out);
}

/* One ply deeper in each round, so that the shallowest fault is the one found. */
void search_by_depth(const target *test, double seconds)
{
    lockstep *game = lockstep_for(test);
    const start_list *all = starts_of(first_line(test->operation));
    frontier *reached = allocate(all->count, sizeof *reached);
    double started = seconds_spent();
    uint64_t compared_before = game->compared;
    size_t confirmed = 0;
    for (int depth = 0; depth <= FLIPDROP_MAX_PLIES; depth++)
        for (size_t i = 0; i < all->count; i++) {
            frontier *next = &reached[i];
            if (depth > 1 && (next->is_whole || next->depth < depth - 1))
                continue;
            double spent = seconds_spent() - started;
            double pace = spent / (double)(game->compared - compared_before + 1);
            if (depth > 1 && spent + (double)next->cost * pace > seconds)
                continue;
            begin_game(game, all->starts[i].text);
            blame_tree(0, depth);
            uint64_t leaves = count_leaves(game, depth);
            confirmed += confirm_counts(&all->starts[i], depth, leaves);
            end_game(game);
            for (size_t side = 1; depth == 0 && side < game->side_count; side++)
                tally_of(game->sides[side]->rules)->runs++;
            *next = (frontier){next->cost + leaves, depth, leaves == 0};
        }
    tell_depths(all, reached, confirmed);
    free(reached);
}
