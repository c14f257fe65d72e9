#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/input.h"
#include "cli/options.h"
#include "formats/draft.h"
#include "ops/blocks/blocks.h"

#include <inttypes.h>

static const char HELP[] =
    "usage: flipdrop blocks solve [FILE...] [OPTIONS]\n"
    "\n"
    "Prints how many blocks can be removed from each board, or `invalid`. Boards may be\n"
    "JSON, source code, bare grids or CSV. With no FILE, or with -, it reads standard\n"
    "input. Exits with 1 if a board is invalid.\n"
    "\n"
    "  --explain        draw the board, give the order of removal and the columns to\n"
    "                   drop into, and say why each other block stays\n" FIELD_HELP
    "  --output FORM    count (the default) or jsonl\n" SHARED_HELP "\n"
    "examples:\n"
    "  echo '[[1,0,0],[1,1,1]]' | flipdrop blocks solve --explain\n"
    "  flipdrop blocks solve boards.jsonl --output jsonl\n";

enum { BOARDS_IN_JOB = 2048, BOARDS_IN_EXPLAINED_JOB = 16 };

typedef struct solver {
    input input;
    bool explains;
    int as_json; /* the index of --output */
} solver;

/* `fault` is NULL for a valid board. */
typedef struct verdict {
    size_t index;
    int removed;
    const flipdrop_note *fault;
} verdict;

static void print_count(buffer *out, verdict board)
{
    if (board.fault)
        buffer_add(out, "invalid");
    else
        buffer_add_number(out, (uint64_t)board.removed);
    buffer_add(out, "\n");
}

static void print_json(const solver *self, job *current, verdict board)
{
    buffer *out = &current->output;
    buffer_add(out, "{\"board\":");
    buffer_add_number(out, current->first + board.index + 1);
    if (board.fault) {
        buffer_add(out, ",\"status\":\"invalid\",\"count\":null");
    } else {
        buffer_add(out, ",\"status\":\"valid\",\"count\":");
        buffer_add_number(out, (uint64_t)board.removed);
    }
    write_json_origin(out, current, board.index, board.fault);
    if (self->explains && !board.fault)
        explain_in_json(out, &current->read->boards[board.index]);
    buffer_add(out, "}\n");
}

/* The count follows, on a line of its own. */
static void print_explanation(job *current, verdict board)
{
    const flipdrop_board *cells = &current->read->boards[board.index];
    uint64_t number = current->first + board.index + 1;
    FILE *out = buffer_stream(&current->output);
    fprintf(out, "%sboard %" PRIu64 "\n", number > 1 ? "\n" : "", number);
    if (cells->rows > 0)
        draw_board(out, cells);
    if (board.fault)
        fprintf(out, "%s\n", board.fault->text);
    else
        explain_in_words(out, cells);
    fclose(out);
}

static void describe_fault(const flipdrop_batch *read, size_t index, int id, flipdrop_note *fault)
{
    if (flipdrop_batch_fault(read, index, NULL, fault) == FLIPDROP_OK)
        return;
    const flipdrop_board *board = &read->boards[index];
    int cells = 0, first = 0;
    for (int i = board->rows * board->columns - 1; i >= 0; i--) {
        cells += board->cells[i] == id;
        first = board->cells[i] == id ? i : first;
    }
    note_write(fault, FLIPDROP_FINDING, (flipdrop_place){read->records[index].place.line, 0},
               "block %d is not a J, L or T shape: it has %d cell%s from row %d, column %d on%s",
               id, cells, cells == 1 ? "" : "s", first / board->columns + 1,
               first % board->columns + 1,
               cells > 4 && cells % 4 == 0 ? "; is its id reused?" : "");
}

static void solve_job(const void *context, const implementation *rules, job *current)
{
    const solver *self = context;
    const flipdrop_batch *read = current->read;
    if (!read)
        return;
    int32_t *bad_ids = buffer_array(&current->cases, read->count, sizeof *bad_ids);
    int32_t *removed = buffer_array(&current->answers, read->count, sizeof *removed);
    fail_on_error(blocks_validate(rules, read->boards, bad_ids, read->count));
    fail_on_error(blocks_solve(rules, read->boards, removed, read->count));
    size_t next_note = 0;
    for (size_t i = 0; i < read->count; i++) {
        flipdrop_note fault;
        verdict board = {i, removed[i], bad_ids[i] ? &fault : NULL};
        if (board.fault) {
            describe_fault(read, i, bad_ids[i], &fault);
            report_notes(current, i, &next_note);
            report(current, &fault);
        }
        if (self->explains && !self->as_json)
            print_explanation(current, board);
        if (self->as_json)
            print_json(self, current, board);
        else
            print_count(&current->output, board);
    }
    report_notes(current, read->count, &next_note);
}

int blocks_solve_command(int argc, char **argv)
{
    static const char *const outputs[] = {"count", "jsonl", NULL};
    solver self = {.input.format = FLIPDROP_FORMAT_BOARDS};
    pipeline plan = input_pipeline(&self.input, solve_job);
    const option_row table[] = {
        {"explain", .flag = &self.explains},
        {"field", .text = &self.input.field},
        {"output", .choice = &self.as_json, .choices = outputs},
        SHARED_OPTIONS(plan.options),
    };
    read_options(argc, argv, HELP, table);
    self.input.batch_capacity = self.explains ? BOARDS_IN_EXPLAINED_JOB : BOARDS_IN_JOB;
    input_open(&self.input, argc, argv);
    pipeline_run(&plan);
    return self.input.status;
}
