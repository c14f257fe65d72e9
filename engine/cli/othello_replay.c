#include "cli/commands.h"
#include "cli/game_output.h"
#include "cli/input.h"
#include "cli/options.h"
#include "formats/store.h"

#include <inttypes.h>

static const char HELP[] =
    "usage: flipdrop othello replay [FILE...] [OPTIONS]\n"
    "\n"
    "Plays recorded games, checking each move and inferring passes. With no FILE, or\n"
    "with -, it reads standard input. Exits with 1 if a game is illegal or invalid.\n"
    "\n"
    "  --size 6|8       for games that do not state it (default: 8; contest logs 6)\n"
    "  --format NAME    boj, transcript, wthor, pgn, ggf, sgf or obf (default: by content),\n"
    "                   or squares, for numbers size * row + column\n" FIELD_HELP
    "  --side X|O       " SIDE_HELP
    "  --output FORM    board (the default), tsv, jsonl, transcript, plies or summary\n"
    "  --trace          draw each ply, with the flipped discs marked\n" SHARED_HELP "\n"
    "examples:\n"
    "  echo f5d6c3 | flipdrop othello replay --trace\n"
    "  flipdrop othello replay < log.txt\n"
    "  flipdrop othello replay *.wtb --output summary\n"
    "  zcat games.ggf.gz | flipdrop othello replay --output transcript\n";

static const char *const FORMAT_NAMES[] = {"boj", "transcript", "wthor",   "pgn", "ggf",
                                           "sgf", "obf",        "squares", NULL};
static const flipdrop_format FORMATS[] = {FLIPDROP_FORMAT_BOJ,   FLIPDROP_FORMAT_TRANSCRIPT,
                                          FLIPDROP_FORMAT_WTHOR, FLIPDROP_FORMAT_PGN,
                                          FLIPDROP_FORMAT_GGF,   FLIPDROP_FORMAT_SGF,
                                          FLIPDROP_FORMAT_OBF,   FLIPDROP_FORMAT_SQUARES};

enum { BOARD, TSV, JSONL, TRANSCRIPT, PLIES, SUMMARY, TRACE };

static const char *const OUTPUTS[] = {"board", "tsv",     "jsonl", "transcript",
                                      "plies", "summary", NULL};
static game_printer *const PRINTERS[] = {[BOARD] = print_board,
                                         [TSV] = print_tsv,
                                         [JSONL] = print_jsonl,
                                         [TRANSCRIPT] = print_transcript,
                                         [TRACE] = print_trace};

enum { GAMES_IN_TRACE_JOB = 32 };

typedef struct replay {
    input input;
    int output;
} replay;

static void warn_of_score(job *current, size_t index, const flipdrop_result *result)
{
    flipdrop_note note;
    const flipdrop_record *record = &current->read->records[index];
    note_write(&note, FLIPDROP_WARNING, record->place,
               "the score of game %" PRIu64 " is recorded as %d-%d, but its board has %d-%d",
               current->first + index + 1, record->black_score, record->white_score,
               __builtin_popcountll(result->black), __builtin_popcountll(result->white));
    report(current, &note);
}

static void report_faults(job *current, const flipdrop_result *results, bool checks_scores)
{
    const flipdrop_batch *read = current->read;
    size_t next_note = 0;
    for (size_t i = 0; i < current->count; i++) {
        flipdrop_note fault;
        if (!results[i].fault && !(checks_scores && read->records[i].has_score &&
                                   score_disagrees(&read->records[i], read->size, &results[i])))
            continue;
        report_notes(current, i, &next_note);
        if (flipdrop_batch_fault(read, i, &results[i], &fault) == FLIPDROP_OK)
            report(current, &fault);
        else
            warn_of_score(current, i, &results[i]);
    }
    report_notes(current, current->count, &next_note);
}

static void replay_job(const void *context, const implementation *rules, job *current)
{
    const replay *self = context;
    const flipdrop_batch *read = current->read;
    if (!read)
        return;
    flipdrop_result *results = buffer_array(&current->answers, read->count, sizeof *results);
    played set = {rules, read->size, read->games, results};
    fail_on_error(othello_replay(rules, set.size, set.games, results, read->count));
    if (self->output == SUMMARY)
        summary_count(&current->totals, set.size, results, read->records, read->count);
    /* A summary has compared the scores already. */
    report_faults(current, results, self->output != SUMMARY || current->totals.wrong_scores);
    flipdrop_note advice;
    if (!self->input.size && advise_on_size(read, results, "--size ", &advice))
        write_message(&current->advice, current, &advice);

    if (self->output == PLIES)
        print_plies(current, &set);
    else if (self->output != SUMMARY)
        for (size_t i = 0; i < read->count; i++)
            PRINTERS[self->output](current, &set, i);
}

static void parse_options(int argc, char **argv, replay *self, pipeline *plan)
{
    const char *side = NULL;
    int format = -1;
    bool traces = false;
    const option_row table[] = {
        {"size", .board_size = &self->input.size},
        {"format", .choice = &format, .choices = FORMAT_NAMES},
        {"field", .text = &self->input.field},
        {"output", .choice = &self->output, .choices = OUTPUTS},
        {"trace", .flag = &traces},
        {"side", .text = &side},
        SHARED_OPTIONS(plan->options),
    };
    read_options(argc, argv, HELP, table);
    self->input.format = format < 0 ? FLIPDROP_FORMAT_GAMES : FORMATS[format];
    self->input.side = parse_side(side);
    if (traces && self->output != BOARD)
        fail("--trace draws boards, so it cannot go with --output %s", OUTPUTS[self->output]);
    if (traces)
        self->output = TRACE;
    bool shows_side = self->output == JSONL || self->output == TRANSCRIPT;
    if (self->input.side == FLIPDROP_SIDE_UNKNOWN && !shows_side)
        self->input.side = FLIPDROP_SIDE_UNUSED;
}

int othello_replay_command(int argc, char **argv)
{
    replay self = {0};
    pipeline plan = input_pipeline(&self.input, replay_job);
    parse_options(argc, argv, &self, &plan);
    self.input.batch_capacity = self.output == TRACE   ? GAMES_IN_TRACE_JOB
                                : self.output == PLIES ? GAMES_IN_PLIES_JOB
                                                       : GAMES_IN_JOB;
    input_open(&self.input, argc, argv);
    if (self.output == PLIES)
        refuse_terminal();
    if (self.output == TSV)
        plan.header = "game\tstatus\tblack\twhite\tboard\n";
    pipeline_run(&plan);
    if (self.output == SUMMARY)
        summary_print(&self.input.totals);
    return self.input.status;
}
