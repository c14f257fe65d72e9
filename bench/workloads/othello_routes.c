#include "bench/workloads/othello_routes.h"

#include "bench/workloads/files.h"
#include "formats/write.h"
#include "ops/othello/othello.h"

/* The cases are the moves of whole games in order, so the answer is that of one call on
 * them all. Only a game's first position is read from the input. */
static flipdrop_error step_move_by_move(const implementation *rules, const task *input,
                                        answer *output)
{
    const batch *cases = &input->cases;
    bound_call step = call_of(rules, cases->operation);
    uint64_t *mover = output->values[0], *opponent = output->values[1], *legal = output->values[2];
    uint8_t *outcomes = output->values[3];
    batch in = {cases->operation, .count = 1};
    answer out = {cases->operation, .count = 1};

    for (size_t i = 0; i < cases->count; i++) {
        bool starts = i == 0 || outcomes[i - 1] == FLIPDROP_STEP_FINISHED;
        in.columns[0] = starts ? &MOVERS(cases)[i] : &mover[i - 1];
        in.columns[1] = starts ? &OPPONENTS(cases)[i] : &opponent[i - 1];
        in.columns[2] = &SQUARES(cases)[i];
        out.values[0] = &mover[i];
        out.values[1] = &opponent[i];
        out.values[2] = &legal[i];
        out.values[3] = &outcomes[i];
        flipdrop_error error = run_call(step, &in, &out);
        if (error)
            return error;
    }
    return FLIPDROP_OK;
}

const route move_by_move = {.run = step_move_by_move};

enum { WTHOR_MOVES = 60 };

static void write_wthor(const batch *cases, FILE *file)
{
    /* Made on 1 January 2000, of games from that year, on a board of 8. */
    uint8_t header[16] = {20, 0, 1, 1, [10] = 2000 & 0xff, 2000 >> 8, 8};
    for (int byte = 0; byte < 4; byte++)
        header[4 + byte] = (uint8_t)(cases->count >> 8 * byte);
    fwrite(header, 1, sizeof header, file);

    for (const flipdrop_game *game = GAMES(cases); game < GAMES(cases) + cases->count; game++) {
        uint8_t record[8 + WTHOR_MOVES] = {0};
        for (int i = 0; i < game->length && i < WTHOR_MOVES; i++)
            record[8 + i] = 10 * (game->moves[i] / 8 + 1) + game->moves[i] % 8 + 1;
        fwrite(record, 1, sizeof record, file);
    }
}

static void write_transcripts(const batch *cases, FILE *file)
{
    char line[MAX_GAME_TEXT];
    for (size_t i = 0; i < cases->count; i++) {
        char *end = write_transcript(line, size_of(cases), &GAMES(cases)[i], false);
        fwrite(line, 1, end - line, file);
    }
}

static flipdrop_error replay(const implementation *rules, const flipdrop_batch *read, void *results)
{
    return othello_replay(rules, read->size, read->games, results, read->count);
}

static flipdrop_error replay_file(const implementation *rules, const task *input, answer *output)
{
    return read_and_answer(rules, input, output, FLIPDROP_FORMAT_GAMES, replay);
}

const route from_wthor = {write_wthor, .run = replay_file};
const route from_transcripts = {write_transcripts, .run = replay_file};
