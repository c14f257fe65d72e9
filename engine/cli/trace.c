/* `othello replay --trace`: a drawing of each ply. */
#include "cli/game_output.h"
#include "formats/write.h"
#include "ops/othello/text.h"
#include "program/program.h"

#include <inttypes.h>

typedef struct position {
    uint64_t discs[2]; /* by side */
} position;

static position before_ply(const flipdrop_ply *ply)
{
    position at;
    at.discs[ply->side] = ply->mover;
    at.discs[!ply->side] = ply->opponent;
    return at;
}

static void trace_ply(FILE *out, int size, const flipdrop_ply *ply, position after)
{
    fprintf(out, "\nply %d: %s ", ply->ply + 1, ply->side ? "White" : "Black");
    if (ply->move == FLIPDROP_PASS) {
        fputs("must pass\n", out);
        return;
    }
    char name[2];
    uint64_t flipped = ply->opponent & after.discs[ply->side];
    write_square(name, ply->move);
    fprintf(out, "plays %.2s and flips", name);
    for (uint64_t rest = flipped; rest; rest &= rest - 1) {
        write_square(name, __builtin_ctzll(rest));
        fprintf(out, " %.2s", name);
    }
    fputc('\n', out);
    draw_position(out, size, after.discs[FLIPDROP_BLACK], after.discs[FLIPDROP_WHITE], flipped,
                  UINT64_C(1) << ply->move);
}

static void trace_plies(FILE *out, const played *set, size_t index)
{
    const flipdrop_game *game = &set->games[index];
    const flipdrop_result *result = &set->results[index];
    flipdrop_ply plies[UINT8_MAX];
    fail_on_error(othello_plies(set->rules, set->size, 0, game, result, plies, 1));
    draw_position(out, set->size, game->black, game->white, 0, 0);
    position last = {{result->black, result->white}};
    for (int i = 0; i < result->plies; i++)
        trace_ply(out, set->size, &plies[i],
                  i + 1 < result->plies ? before_ply(&plies[i + 1]) : last);
    fputc('\n', out);
}

void print_trace(job *current, const played *set, size_t index)
{
    const flipdrop_result *result = &set->results[index];
    uint64_t number = current->first + index + 1;
    FILE *out = buffer_stream(&current->output);
    fprintf(out, "%sgame %" PRIu64 ": X is Black, [ ] marks the move and ( ) a flipped disc\n",
            number > 1 ? "\n" : "", number);
    if (result->plies > 0 || result->status != FLIPDROP_INVALID)
        trace_plies(out, set, index);
    flipdrop_note fault;
    if (flipdrop_batch_fault(current->read, index, result, &fault) == FLIPDROP_OK)
        fprintf(out, "%s: %s\n", status_name(result->status), fault.text);
    else
        fprintf(out, "%s: Black %d, White %d\n", status_name(result->status),
                __builtin_popcountll(result->black), __builtin_popcountll(result->white));
    fclose(out);
}
