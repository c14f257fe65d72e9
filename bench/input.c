#include "input.h"

#include "bench/workloads/files.h"
#include "ops/blocks/blocks.h"
#include "ops/othello/othello.h"
#include "ops/registry.h"
#include "program/files.h"
#include "program/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REFERENCE_CASES = 256, FEW_CASES = 256 };

/* One pass over the file, taking it for games or for boards. */
typedef struct reading {
    const char *name, *bytes;
    size_t byte_count;
    int size;
    implementation rules; /* to tell good records from bad */
    own_input *kept;      /* NULL on a pass that only counts, and says nothing */
    size_t counts[PILES], misshapen;
} reading;

static void tell(const reading *self, const flipdrop_note *note)
{
    if (!self->kept)
        return;
    fputs(self->name, stderr);
    if (note->place.line)
        fprintf(stderr, ":%" PRIu64, note->place.line);
    if (note->place.line && note->place.column)
        fprintf(stderr, ":%" PRIu64, note->place.column);
    fprintf(stderr, ": %s\n", note->text);
    self->kept->had_faults |= note->severity != FLIPDROP_WARNING;
}

static void tell_fault(const reading *self, const flipdrop_batch *read, size_t index,
                       const flipdrop_result *result)
{
    flipdrop_note fault;
    if (self->kept && flipdrop_batch_fault(read, index, result, &fault) == FLIPDROP_OK)
        tell(self, &fault);
}

/* The reader's own complaint comes first, but it knows nothing of shapes. */
static void tell_misshapen(const reading *self, const flipdrop_batch *read, size_t index, int id)
{
    flipdrop_note fault = {read->records[index].place, .severity = FLIPDROP_FINDING};
    if (flipdrop_batch_fault(read, index, NULL, &fault) != FLIPDROP_OK)
        snprintf(fault.text, sizeof fault.text, "block %d is not a J, L or T", id);
    tell(self, &fault);
}

static void take_games(reading *self, const flipdrop_batch *read)
{
    flipdrop_result results[RECORDS_AT_ONCE];
    fail_on_error(
        flipdrop_othello_replay(self->rules.engine, read->size, read->games, results, read->count));
    pile onto = read->size == 6 ? GAMES_6 : GAMES_8;
    for (size_t i = 0; i < read->count; i++) {
        if (results[i].fault != FLIPDROP_FAULT_NONE) {
            tell_fault(self, read, i, &results[i]);
            continue;
        }
        if (self->kept)
            GAMES(&self->kept->piles[onto])[self->counts[onto]] = read->games[i];
        self->counts[onto]++;
    }
}

static void take_boards(reading *self, const flipdrop_batch *read)
{
    int32_t verdicts[RECORDS_AT_ONCE];
    fail_on_error(
        flipdrop_blocks_validate(self->rules.engine, read->boards, verdicts, read->count));
    for (size_t i = 0; i < read->count; i++) {
        const flipdrop_board *board = &read->boards[i];
        if (verdicts[i] != 0) {
            self->misshapen += !read->records[i].unreadable;
            tell_misshapen(self, read, i, verdicts[i]);
            continue;
        }
        if (self->kept)
            memcpy(resize_board(&self->kept->piles[BLOCK_BOARDS], self->counts[BLOCK_BOARDS],
                                board->rows, board->columns),
                   board->cells, (size_t)board->rows * board->columns);
        self->counts[BLOCK_BOARDS]++;
    }
}

static reading read_as(reading self, flipdrop_format format)
{
    flipdrop_reader *reader;
    flipdrop_batch *read;
    fail_on_error(flipdrop_reader_from_memory(self.bytes, self.byte_count, format, &reader));
    fail_on_error(flipdrop_reader_set_side(reader, FLIPDROP_SIDE_UNUSED));
    if (format == FLIPDROP_FORMAT_GAMES)
        fail_on_error(flipdrop_reader_set_size(reader, self.size));
    fail_on_error(flipdrop_batch_new(RECORDS_AT_ONCE, &read));
    do {
        flipdrop_error error = flipdrop_read(reader, read);
        if (error != FLIPDROP_ERROR_INPUT) /* which comes with a note */
            fail_on_error(error);
        for (size_t i = 0; i < read->note_count; i++)
            tell(&self, &read->notes[i]);
        if (read->count > 0)
            (read->boards ? take_boards : take_games)(&self, read);
    } while (!read->last);
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    return self;
}

static workload workload_over(workload self, const batch *cases)
{
    self.given = cases;
    self.whole.count = cases->count;
    self.brief.count = cases->count < REFERENCE_CASES ? cases->count : REFERENCE_CASES;
    self.varies[AXIS_THREADS] = self.varies[AXIS_BATCH] = true;
    for (size_t i = 0; i < cases->count; i++)
        self.breaks_promises |= !cases->operation->input->is_promised(cases, i);
    if (cases->count < FEW_CASES)
        fprintf(stderr,
                "flipdrop: warning: %s has too few %s (%zu) to fill the SIMD lanes, or to "
                "keep the branch predictor from learning them\n",
                self.name, self.unit, cases->count);
    return self;
}

static const workload blanks[PILES] = {
    [GAMES_6] = {.name = "othello6.replay:input", .version = 1, .unit = "games"},
    [GAMES_8] = {.name = "othello8.replay:input", .version = 1, .unit = "games"},
    [BLOCK_BOARDS] = {.name = "blocks.solve:input",
                      .version = 1,
                      .unit = "boards",
                      .has_ceiling = true},
};

void own_input_read(own_input *self, const char *path, int size)
{
    reading start = {.name = path, .size = size, .rules = open_backend("auto", 1)};
    char *bytes = read_file(path, &start.byte_count);
    start.bytes = bytes;

    /* The file is of the kind that gives more good records. */
    reading games = read_as(start, FLIPDROP_FORMAT_GAMES);
    reading boards = read_as(start, FLIPDROP_FORMAT_BOARDS);
    size_t good_games = games.counts[GAMES_6] + games.counts[GAMES_8];
    bool holds_boards =
        boards.counts[BLOCK_BOARDS] > good_games || (good_games == 0 && boards.misshapen > 0);
    const size_t *counts = holds_boards ? boards.counts : games.counts;

    *self = (own_input){0};
    for (pile each = 0; each < PILES; each++)
        self->piles[each] = batch_new(workload_operation(&blanks[each]), counts[each]);
    start.kept = self;
    read_as(start, holds_boards ? FLIPDROP_FORMAT_BOARDS : FLIPDROP_FORMAT_GAMES);
    implementation_close(&start.rules);
    free(bytes);

    size_t count = 0;
    for (pile each = 0; each < PILES; each++)
        if (counts[each] > 0)
            self->workloads[count++] = workload_over(blanks[each], &self->piles[each]);
    if (count == 0)
        fail("%s: holds no legal game and no valid board to time", path);
}

void own_input_free(own_input *self)
{
    for (pile each = 0; each < PILES; each++)
        batch_free(&self->piles[each]);
}
