#include "cli/game_output.h"

#include "cli/input.h"
#include "formats/write.h"
#include "program/program.h"

/* More than any row takes, but for its file name and error. */
enum { MAX_ROW_TEXT = 512 };

static char *write_discs(char *out, uint64_t discs)
{
    return write_number(out, (uint64_t)__builtin_popcountll(discs));
}

void print_board(job *current, const played *set, size_t index)
{
    const flipdrop_result *result = &set->results[index];
    char *out = buffer_room(&current->output, MAX_ROW_TEXT);
    if (current->first + index > 0)
        *out++ = '\n';
    if (result->fault) {
        out = stpcpy(out, status_name(result->status));
    } else {
        int lead = lead_of(result);
        out = write_squares(out, set->size, result->black, result->white, ".BW", '\n');
        out = stpcpy(out, lead > 0 ? "Black" : lead < 0 ? "White" : "Draw");
    }
    *out++ = '\n';
    buffer_keep(&current->output, out);
}

void print_tsv(job *current, const played *set, size_t index)
{
    const flipdrop_result *result = &set->results[index];
    char *out = buffer_room(&current->output, MAX_ROW_TEXT);
    out = write_number(out, current->first + index + 1);
    out = stpcpy(stpcpy(out, "\t"), status_name(result->status));
    if (result->status == FLIPDROP_INVALID) {
        out = stpcpy(out, "\t\t\t");
    } else {
        out = write_discs(stpcpy(out, "\t"), result->black);
        out = write_discs(stpcpy(out, "\t"), result->white);
        out = write_squares(stpcpy(out, "\t"), set->size, result->black, result->white, "-XO", 0);
    }
    buffer_keep(&current->output, stpcpy(out, "\n"));
}

static char *write_json_position(char *out, int size, const flipdrop_result *result)
{
    out = write_discs(stpcpy(out, ",\"black\":"), result->black);
    out = write_discs(stpcpy(out, ",\"white\":"), result->white);
    out = write_squares(stpcpy(out, ",\"board\":\""), size, result->black, result->white, "-XO", 0);
    out = stpcpy(stpcpy(out, "\",\"to_move\":"), result->side ? "\"O\"" : "\"X\"");
    out = stpcpy(out, ",\"legal\":[");
    for (uint64_t rest = result->legal; rest; rest &= rest - 1) {
        out = stpcpy(out, rest == result->legal ? "\"" : ",\"");
        out = stpcpy(write_square(out, __builtin_ctzll(rest)), "\"");
    }
    return stpcpy(out, "]");
}

void print_jsonl(job *current, const played *set, size_t index)
{
    const flipdrop_result *result = &set->results[index];
    char *out = buffer_room(&current->output, MAX_ROW_TEXT);
    out = write_number(stpcpy(out, "{\"game\":"), current->first + index + 1);
    out = stpcpy(stpcpy(stpcpy(out, ",\"status\":\""), status_name(result->status)), "\"");
    if (result->status == FLIPDROP_INVALID)
        out = stpcpy(out, ",\"black\":null,\"white\":null,\"board\":null,\"to_move\":null,"
                          "\"legal\":[]");
    else
        out = write_json_position(out, set->size, result);
    buffer_keep(&current->output, out);

    flipdrop_note fault;
    bool has_fault = flipdrop_batch_fault(current->read, index, result, &fault) == FLIPDROP_OK;
    write_json_origin(&current->output, current, index, has_fault ? &fault : NULL);
    buffer_add(&current->output, "}\n");
}

void print_transcript(job *current, const played *set, size_t index)
{
    /* An illegal game keeps its passes and sides, since the fault may lie in them. */
    flipdrop_status status = set->results ? set->results[index].status : FLIPDROP_FINISHED;
    char *out = buffer_room(&current->output, MAX_GAME_TEXT);
    if (status == FLIPDROP_INVALID)
        out = stpcpy(out, "invalid\n");
    else
        out = write_transcript(out, set->size, &set->games[index], status == FLIPDROP_ILLEGAL);
    buffer_keep(&current->output, out);
}

/* Closes up the rows over those of invalid games, which have no last position to score. */
static size_t drop_invalid_games(flipdrop_ply *rows, const flipdrop_result *results, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0, start = 0; i < count; start += results[i++].plies) {
        if (results[i].status == FLIPDROP_INVALID)
            continue;
        if (kept != start)
            memmove(rows + kept, rows + start, results[i].plies * sizeof *rows);
        kept += results[i].plies;
    }
    return kept;
}

void print_plies(job *current, const played *set)
{
    size_t total = 0;
    for (size_t i = 0; i < current->count; i++)
        total += set->results[i].plies;
    flipdrop_ply *rows = buffer_array(&current->output, total, sizeof *rows);
    fail_on_error(othello_plies(set->rules, set->size, current->first + 1, set->games, set->results,
                                rows, current->count));
    current->output.size = drop_invalid_games(rows, set->results, current->count) * sizeof *rows;
}
