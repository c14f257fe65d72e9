#include "formats/draft.h"

#include <stdarg.h>
#include <stdio.h>

/* Fills `note` from the calling function's `place`, `format` and further arguments. */
#define FILL_NOTE(note, its_severity)                                          \
    do {                                                                       \
        va_list arguments;                                                     \
        va_start(arguments, format);                                           \
        *(note) = (flipdrop_note){.place = place, .severity = (its_severity)}; \
        vsnprintf((note)->text, sizeof(note)->text, format, arguments);        \
        va_end(arguments);                                                     \
    } while (0)

void note_write(flipdrop_note *note, flipdrop_severity severity, flipdrop_place place,
                const char *format, ...)
{
    FILL_NOTE(note, severity);
}

void draft_note(draft *self, flipdrop_severity severity, flipdrop_place place, const char *format,
                ...)
{
    flipdrop_note *note = &self->notes[self->note_count++];
    FILL_NOTE(note, severity);
}

void draft_refuse(draft *self, flipdrop_place place, const char *format, ...)
{
    flipdrop_note *note = &self->notes[self->note_count++];
    FILL_NOTE(note, FLIPDROP_FAILURE);
}

void draft_skip(draft *self, const text_line *line, const char *at, const char *end,
                bool may_be_title, const char *kind)
{
    bool is_binary = holds_control_bytes(at, end);
    if (may_be_title && !self->past_title && !is_binary)
        draft_account(self, LINE_TITLE, line->number, line->number);
    else
        draft_note(self, is_binary ? FLIPDROP_FINDING : FLIPDROP_WARNING, place_at(line, at),
                   "skipped '%s', which is not %s", quote(at, end).text, kind);
    self->past_title = true;
}

void draft_drop_number(draft *self, lone_number *number, const char *reason)
{
    if (number->is_held && number->is_title)
        draft_account(self, LINE_TITLE, number->place.line, number->place.line);
    else if (number->is_held)
        draft_note(self, FLIPDROP_WARNING, number->place, "skipped a number that %s", reason);
    number->is_held = false;
}

void draft_begin(draft *self, int size, flipdrop_place place, uint64_t offset)
{
    self->open = self->past_title = true;
    self->record = (flipdrop_record){.place = place};
    self->offset = offset;
    self->last_line = place.line;
    self->size = size;
    self->trail = (move_trail){0};
    self->rows = self->columns = 0;
    if (size)
        flipdrop_othello_start(size, &self->game);
}

void draft_end(draft *self)
{
    /* A game with no room for the mark is too long to be legal, and has an earlier fault. */
    if (self->record.unreadable && self->size && self->game.length < FLIPDROP_MAX_MOVES)
        self->game.moves[self->game.length++] = FLIPDROP_UNREADABLE;
    if (self->record.unreadable)
        self->rows = self->columns = 0;
    self->open = false;
    self->ready = true;
    self->count++;
    draft_account(self, LINE_RECORD, self->record.place.line, self->last_line);
}

void draft_spoil(draft *self, flipdrop_place place, const char *format, ...)
{
    if (!self->record.unreadable)
        FILL_NOTE(&self->fault, FLIPDROP_FINDING);
    self->record.unreadable = true;
}

void draft_reject(draft *self, flipdrop_place place, const char *format, ...)
{
    if (!self->open)
        draft_begin(self, self->usual_size, place, 0);
    if (!self->record.unreadable)
        FILL_NOTE(&self->fault, FLIPDROP_FINDING);
    self->record.unreadable = true;
    draft_end(self);
}

void draft_reach(draft *self, const text_line *line, const char *at)
{
    self->last_line = line->number;
    if (offset_at(line, at) - self->offset > FLIPDROP_MAX_RECORD_BYTES)
        draft_spoil(self, self->record.place, TOO_LONG);
}

void draft_set_start(draft *self, int size, uint64_t black, uint64_t white, int side)
{
    self->size = size;
    self->game.black = black;
    self->game.white = white;
    self->game.side = (uint8_t)side;
}

void draft_add_move(draft *self, uint8_t move, flipdrop_place place)
{
    if (self->record.unreadable || self->game.length == FLIPDROP_MAX_MOVES)
        return;
    self->places[self->game.length] = place;
    self->game.moves[self->game.length++] = move;
}

void draft_add_bad_move(draft *self, const text_line *line, const char *at, const char *end,
                        const char *problem)
{
    if (!self->record.unreadable)
        draft_spoil(self, place_at(line, at), "move %d (%s) %s", self->game.length + 1,
                    quote(at, end).text, problem);
}

/* Far beyond any board, so that a wild score still disagrees with it. */
static int16_t clamp_score(int score)
{
    return (int16_t)(score > INT16_MAX ? INT16_MAX : score < INT16_MIN ? INT16_MIN : score);
}

void draft_set_score(draft *self, int black, int white)
{
    self->record.has_score = true;
    self->record.black_score = clamp_score(black);
    self->record.white_score = clamp_score(white);
}

void draft_set_lead(draft *self, int lead)
{
    int black = (self->size * self->size + lead) / 2;
    draft_set_score(self, black, black - lead);
}
