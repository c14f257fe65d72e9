#include "cli/summary.h"

#include "cli/buffer.h"

#include <inttypes.h>

/* Most records give the empty squares to the winner, and split them in a draw. PlayOK's give
 * the bare counts of discs. */
bool score_disagrees(const flipdrop_record *record, int size, const flipdrop_result *result)
{
    if (!record->has_score || result->status != FLIPDROP_FINISHED)
        return false;
    int black = __builtin_popcountll(result->black), white = __builtin_popcountll(result->white);
    if (record->black_score == black && record->white_score == white)
        return false;
    int squares = size * size;
    black = black > white ? squares - white : black < white ? black : squares / 2;
    return record->black_score != black || record->white_score != squares - black;
}

void summary_count(summary *self, int size, const flipdrop_result *results,
                   const flipdrop_record *records, size_t count)
{
    summary sum = *self;
    for (size_t i = 0; i < count; i++) {
        const flipdrop_result *result = &results[i];
        bool has_score = records && records[i].has_score;
        sum.statuses[result->status]++;
        sum.scores += has_score;
        if (result->status != FLIPDROP_INVALID) {
            sum.passes += result->passes;
            sum.games_with_passes += result->passes > 0;
        }
        if (result->status != FLIPDROP_FINISHED)
            continue;
        int lead = lead_of(result);
        sum.black_wins += lead > 0;
        sum.white_wins += lead < 0;
        sum.checked_scores += has_score;
        sum.wrong_scores += has_score && score_disagrees(&records[i], size, result);
    }
    *self = sum;
}

void summary_add(summary *self, const summary *other)
{
    for (int i = 0; i <= FLIPDROP_INVALID; i++)
        self->statuses[i] += other->statuses[i];
    self->black_wins += other->black_wins;
    self->white_wins += other->white_wins;
    self->passes += other->passes;
    self->games_with_passes += other->games_with_passes;
    self->scores += other->scores;
    self->checked_scores += other->checked_scores;
    self->wrong_scores += other->wrong_scores;
}

static void add_line(buffer *out, const char *name, uint64_t value)
{
    buffer_print(out, "%s: %" PRIu64 "\n", name, value);
}

void summary_print(const summary *self)
{
    buffer out = {0};
    uint64_t games = 0;
    for (int i = 0; i <= FLIPDROP_INVALID; i++)
        games += self->statuses[i];
    add_line(&out, "games", games);
    for (int i = 0; i <= FLIPDROP_INVALID; i++)
        add_line(&out, status_name(i), self->statuses[i]);
    add_line(&out, "black wins", self->black_wins);
    add_line(&out, "white wins", self->white_wins);
    add_line(&out, "draws",
             self->statuses[FLIPDROP_FINISHED] - self->black_wins - self->white_wins);
    add_line(&out, "passes", self->passes);
    add_line(&out, "games with a pass", self->games_with_passes);
    if (self->scores) {
        add_line(&out, "scores checked", self->checked_scores);
        add_line(&out, "scores that disagree", self->wrong_scores);
    }
    write_output(out.bytes, out.size);
    buffer_free(&out);
}
