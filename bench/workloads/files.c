/* Routes that start from the bytes of a file, as the game commands do. */
#include "bench/workloads/parts.h"
#include "formats/write.h"
#include "program/program.h"

#include <stdlib.h>

enum { RECORDS_AT_ONCE = 1024, WTHOR_MOVES = 60 };

static void write_wthor(const batch *cases, FILE *file)
{
    /* Made on 1 January 2000, of games from that year, on a board of 8. */
    uint8_t header[16] = {20, 0, 1, 1, [10] = 2000 & 0xff, 2000 >> 8, 8};
    for (int byte = 0; byte < 4; byte++)
        header[4 + byte] = (uint8_t)(cases->count >> 8 * byte);
    fwrite(header, 1, sizeof header, file);

    for (const flipdrop_game *game = cases->games; game < cases->games + cases->count; game++) {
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
        char *end = write_transcript(line, cases->operation->size, &cases->games[i], false);
        fwrite(line, 1, end - line, file);
    }
}

static void write_json_boards(const batch *cases, FILE *file)
{
    char *line = allocate(max_board_text(FLIPDROP_MAX_SIDE, FLIPDROP_MAX_SIDE), 1);
    for (size_t i = 0; i < cases->count; i++)
        fwrite(line, 1, write_board(line, &cases->boards[i]) - line, file);
    free(line);
}

static flipdrop_error validate_and_solve(const implementation *rules, const flipdrop_batch *read,
                                         int32_t *removed)
{
    int32_t verdicts[RECORDS_AT_ONCE];
    flipdrop_error error = rules->blocks.validate(rules, read->boards, verdicts, read->count);
    for (size_t i = 0; i < read->count && !error; i++)
        if (verdicts[i] != 0)
            error = FLIPDROP_ERROR_INPUT;
    return error ? error : rules->blocks.solve(rules, read->boards, removed, read->count);
}

/* Answers the records that were just read, which follow `done` others. */
static flipdrop_error answer_records(const implementation *rules, const flipdrop_batch *read,
                                     size_t done, answer *output)
{
    if (read->count > output->count - done)
        return FLIPDROP_ERROR_INPUT;
    if (output->operation->input == INPUT_VALID_BOARDS)
        return validate_and_solve(rules, read, (int32_t *)output->values[0] + done);
    flipdrop_result *results = (flipdrop_result *)output->values[0] + done;
    return othello_of(rules, read->size)
        ->replay(rules, read->size, read->games, results, read->count);
}

static flipdrop_error read_and_answer(const implementation *rules, const task *input,
                                      answer *output)
{
    flipdrop_format format = input->cases.boards ? FLIPDROP_FORMAT_BOARDS : FLIPDROP_FORMAT_GAMES;
    flipdrop_reader *reader = NULL;
    flipdrop_batch *read = NULL;
    flipdrop_error error =
        flipdrop_reader_from_memory(input->text, input->text_bytes, format, &reader);
    if (!error)
        error = flipdrop_batch_new(RECORDS_AT_ONCE, &read);
    for (size_t done = 0; !error; done += read->count) {
        error = flipdrop_read(reader, read);
        if (!error && read->count > 0)
            error = answer_records(rules, read, done, output);
        if (read->last)
            break;
    }
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    return error;
}

const route from_wthor = {write_wthor, read_and_answer, NULL};
const route from_transcripts = {write_transcripts, read_and_answer, NULL};
const route from_json = {write_json_boards, read_and_answer, "blocks.validate"};
