#include "formats/store.h"

#include "formats/squares.h"
#include "formats/write.h"

#include <stdlib.h>

/* A batch ends early when one of its stores is full. They are sized so that only
 * large boards and floods of messages do that. */
enum { PLACES_EACH = 64, CELLS_EACH = 128, MAX_NOTES = 256 };

/* Where the rest of a record is kept. */
typedef struct detail {
    move_trail trail;
    uint32_t places, fault;
} detail;

typedef struct store {
    flipdrop_batch view;
    size_t capacity, note_capacity;
    flipdrop_game *games;
    flipdrop_board *boards;
    flipdrop_record *records;
    detail *details;
    flipdrop_place *places;
    uint8_t *cells;
    flipdrop_note *notes, *faults;
    size_t places_used, cells_used, fault_count;
} store;

flipdrop_error flipdrop_batch_new(size_t capacity, flipdrop_batch **batch)
{
    *batch = NULL;
    if (capacity < 1 || capacity > FLIPDROP_MAX_BATCH)
        return FLIPDROP_ERROR_ARGUMENT;
    store *self = calloc(1, sizeof *self);
    if (!self)
        return FLIPDROP_ERROR_MEMORY;
    self->capacity = capacity;
    self->note_capacity = capacity < MAX_NOTES ? capacity : MAX_NOTES;
    self->games = malloc(capacity * sizeof *self->games);
    self->boards = malloc(capacity * sizeof *self->boards);
    self->records = malloc(capacity * sizeof *self->records);
    self->details = malloc(capacity * sizeof *self->details);
    self->places = malloc((capacity * PLACES_EACH + FLIPDROP_MAX_MOVES) * sizeof *self->places);
    self->cells = malloc(capacity * CELLS_EACH + MAX_CELLS);
    self->notes = malloc((self->note_capacity + MAX_PENDING_NOTES) * sizeof *self->notes);
    self->faults = malloc(self->note_capacity * sizeof *self->faults);
    if (!self->games || !self->boards || !self->records || !self->details || !self->places ||
        !self->cells || !self->notes || !self->faults) {
        flipdrop_batch_free(&self->view);
        return FLIPDROP_ERROR_MEMORY;
    }
    *batch = &self->view;
    return FLIPDROP_OK;
}

void flipdrop_batch_free(flipdrop_batch *batch)
{
    store *self = (store *)batch;
    if (!self)
        return;
    free(self->games);
    free(self->boards);
    free(self->records);
    free(self->details);
    free(self->places);
    free(self->cells);
    free(self->notes);
    free(self->faults);
    free(self);
}

void store_clear(flipdrop_batch *batch, bool of_boards)
{
    store *self = (store *)batch;
    *batch = (flipdrop_batch){.games = of_boards ? NULL : self->games,
                              .boards = of_boards ? self->boards : NULL,
                              .records = self->records,
                              .notes = self->notes,
                              .size = of_boards ? 0 : 8};
    self->places_used = self->cells_used = self->fault_count = 0;
}

bool store_has_room(const flipdrop_batch *batch)
{
    const store *self = (const store *)batch;
    return batch->count < self->capacity && batch->note_count < self->note_capacity &&
           self->fault_count < self->note_capacity &&
           self->places_used <= self->capacity * PLACES_EACH &&
           self->cells_used <= self->capacity * CELLS_EACH;
}

void store_add_note(flipdrop_batch *batch, const flipdrop_note *note)
{
    flipdrop_note *added = &((store *)batch)->notes[batch->note_count++];
    *added = *note;
    added->record = (uint32_t)batch->count;
}

static void add_game(store *self, const draft *record, detail *extra)
{
    self->view.size = record->size;
    self->games[self->view.count] = record->game;
    extra->trail = record->trail;
    extra->places = (uint32_t)self->places_used;
    for (int i = record->trail.packed; i < record->game.length; i++)
        self->places[self->places_used++] = record->places[i];
}

static void add_board(store *self, const draft *record)
{
    size_t size = (size_t)record->rows * (size_t)record->columns;
    uint8_t *cells = memcpy(self->cells + self->cells_used, record->cells, size);
    self->boards[self->view.count] = (flipdrop_board){cells, record->rows, record->columns};
    self->cells_used += size;
}

void store_add_record(flipdrop_batch *batch, const draft *record)
{
    store *self = (store *)batch;
    detail *extra = &self->details[batch->count];
    if (batch->games)
        add_game(self, record, extra);
    else
        add_board(self, record);
    if (record->record.unreadable) {
        extra->fault = (uint32_t)self->fault_count;
        self->faults[self->fault_count++] = record->fault;
    }
    self->records[batch->count++] = record->record;
}

static flipdrop_place place_of_move(const store *self, const detail *extra, int move)
{
    const move_trail *trail = &extra->trail;
    if (move >= trail->packed)
        return self->places[extra->places + (size_t)(move - trail->packed)];
    return (flipdrop_place){trail->first.line, trail->first.column + trail->stride * move};
}

const char *move_fault_text(flipdrop_fault fault, bool by_white)
{
    switch (fault) {
    case FLIPDROP_FAULT_AFTER_END:
        return "comes after the end of the game";
    case FLIPDROP_FAULT_WRONG_SIDE:
        return by_white ? "is marked as White's, but it is Black's turn"
                        : "is marked as Black's, but it is White's turn";
    case FLIPDROP_FAULT_NEEDLESS_PASS:
        return "is not allowed while there is a move";
    case FLIPDROP_FAULT_OCCUPIED:
        return "is on an occupied square";
    case FLIPDROP_FAULT_NO_FLIPS:
        return "flips nothing";
    default:
        return "is off the board";
    }
}

/* Names the move as the input does. */
static void describe_move(const store *self, size_t index, const flipdrop_result *result,
                          flipdrop_note *fault)
{
    const detail *extra = &self->details[index];
    int move = self->games[index].moves[result->played], square = move & ~FLIPDROP_BY_WHITE;
    char name[sizeof "pass"] = "pass";
    if (square != FLIPDROP_PASS) {
        square = extra->trail.shifted ? shift_square(square, 1) : square;
        bool in_log = self->view.format == FLIPDROP_FORMAT_BOJ;
        *(in_log ? write_row_and_column(name, square) : write_square(name, square)) = 0;
    }
    note_write(fault, FLIPDROP_FINDING, place_of_move(self, extra, result->played),
               "move %d (%s) %s", result->played + 1, name,
               move_fault_text(result->fault, move & FLIPDROP_BY_WHITE));
}

flipdrop_error flipdrop_batch_fault(const flipdrop_batch *batch, size_t index,
                                    const flipdrop_result *result, flipdrop_note *fault)
{
    const store *self = (const store *)batch;
    if (index >= batch->count)
        return FLIPDROP_ERROR_ARGUMENT;
    const flipdrop_game *game = batch->games ? &batch->games[index] : NULL;
    if (game && result && result->fault && result->played < game->length &&
        game->moves[result->played] != FLIPDROP_UNREADABLE)
        describe_move(self, index, result, fault);
    else if (batch->records[index].unreadable)
        *fault = self->faults[self->details[index].fault];
    else
        return FLIPDROP_ERROR_ARGUMENT;
    fault->record = (uint32_t)index;
    return FLIPDROP_OK;
}
