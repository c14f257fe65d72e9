#include "formats/draft.h"

#include "formats/squares.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void note_write(flipdrop_note *note, flipdrop_severity severity, flipdrop_place place,
                const char *format, ...)
{
    if (!note)
        return;
    va_list arguments;
    va_start(arguments, format);
    *note = (flipdrop_note){.place = place, .severity = severity};
    vsnprintf(note->text, sizeof note->text, format, arguments);
    va_end(arguments);
}

void draft_skip(draft *self, const text_line *line, const char *at, const char *end,
                bool may_be_title, const char *kind)
{
    may_be_title = may_be_title && !holds_control_bytes(at, end);
    if (!may_be_title || self->past_title)
        draft_note(self, may_be_title ? FLIPDROP_WARNING : FLIPDROP_FINDING, place_at(line, at),
                   "skipped '%s', which is not %s", quote(at, end).text, kind);
    self->past_title = true;
}

void draft_drop_number(draft *self, lone_number *number, const char *reason)
{
    if (number->is_held && !number->is_title)
        draft_note(self, FLIPDROP_WARNING, number->place, "skipped a number that %s", reason);
    number->is_held = false;
}

void draft_begin(draft *self, int size, flipdrop_place place, uint64_t offset)
{
    self->open = self->past_title = true;
    self->record = (flipdrop_record){.place = place};
    self->offset = offset;
    self->size = size;
    self->trail = (move_trail){0};
    self->rows = self->columns = 0;
    if (size)
        self->game = (flipdrop_game){.black = start_discs(size, FLIPDROP_BLACK),
                                     .white = start_discs(size, FLIPDROP_WHITE)};
}

/* How many of the moves count, or -1 if they are not legal. Some programs close a finished game
 * with one or two passes, which do not count. */
static int legal_length(draft *self)
{
    flipdrop_result end;
    const flipdrop_game *game = &self->game;
    if (self->record.unreadable || (!self->engine && flipdrop_engine_new(NULL, &self->engine)) ||
        flipdrop_othello_replay(self->engine, self->size, game, &end, 1))
        return -1;
    bool is_closed = end.fault == FLIPDROP_FAULT_AFTER_END && game->length - end.played <= 2 &&
                     plain_move(game, end.played) == FLIPDROP_PASS &&
                     plain_move(game, game->length - 1) == FLIPDROP_PASS;
    return !end.fault || is_closed ? end.played : -1;
}

bool draft_is_legal(draft *self)
{
    return legal_length(self) >= 0;
}

void draft_end(draft *self)
{
    flipdrop_game *game = &self->game;
    if (self->size && game->length > 0 && plain_move(game, game->length - 1) == FLIPDROP_PASS)
        for (int length = legal_length(self); length >= 0 && game->length > length;)
            game->moves[--game->length] = 0;
    /* A game with no room for the mark is too long to be legal, and has an earlier fault. */
    if (self->record.unreadable && self->size && self->game.length < FLIPDROP_MAX_MOVES)
        self->game.moves[self->game.length++] = FLIPDROP_UNREADABLE;
    if (self->record.unreadable)
        self->rows = self->columns = 0;
    self->open = false;
    self->ready = true;
    self->count++;
}

flipdrop_note *draft_first_fault(draft *self, flipdrop_place place)
{
    if (!self->open)
        draft_begin(self, self->usual_size, place, 0);
    bool is_first = !self->record.unreadable;
    self->record.unreadable = true;
    return is_first ? &self->fault : NULL;
}

void draft_reach(draft *self, const text_line *line, const char *at)
{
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
    draft_spoil(self, place_at(line, at), "move %d (%s) %s", self->game.length + 1,
                quote(at, end).text, problem);
}

void draft_set_score(draft *self, int black, int white)
{
    /* A wild score must still disagree with the board. */
    self->record.has_score = true;
    self->record.black_score = (int16_t)(abs(black) < INT16_MAX ? black : INT16_MAX);
    self->record.white_score = (int16_t)(abs(white) < INT16_MAX ? white : INT16_MAX);
}

void draft_set_lead(draft *self, int lead)
{
    int black = (self->size * self->size + lead) / 2;
    draft_set_score(self, black, black - lead);
}
