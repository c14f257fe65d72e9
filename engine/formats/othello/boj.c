/* Contest logs: a count, then that many lines of "row column". */
#include "formats/othello/games.h"

#define NO_LOG "no move follows"

enum { NO_COUNT = -1 };

/* A whole log may stand on one line, as `echo` writes it. */
static bool is_one_line_log(const char *at, int numbers)
{
    int count, row;
    return numbers >= 3 && scan_integer(skip_any(scan_integer(at, &count), PADDING), &row) &&
           numbers - 1 == 2 * count && row < 10;
}

bool boj_claims(const game_reader *self, const text_line *line)
{
    const char *at = skip_any(line->start, PADDING);
    int numbers = count_numbers(at, PADDING), row = 0;
    if (numbers == 2)
        return scan_integer(at, &row) && (self->boj.header.is_held || (row >= 1 && row <= 8));
    return is_one_line_log(at, numbers);
}

bool boj_take_count(game_reader *self, const text_line *line)
{
    boj_state *state = &self->boj;
    const char *at = skip_any(line->start, PADDING);
    if (count_numbers(at, PADDING) != 1)
        return false;
    draft_drop_number(self->draft, &self->boj.header, NO_LOG);
    scan_integer(at, &state->count);
    state->count = state->count < 0 ? 0 : state->count;
    state->header = (lone_number){true, !self->draft->past_title, place_at(line, at)};
    return self->draft->past_title = true;
}

static void begin_log(game_reader *self, const text_line *line, const char *at)
{
    boj_state *state = &self->boj;
    bool has_count = state->header.is_held;
    draft_begin(self->draft, self->size ? self->size : 6,
                has_count ? state->header.place : place_at(line, at), offset_at(line, at));
    if (!has_count)
        draft_spoil(self->draft, place_at(line, at), "%s",
                    state->moves ? "the log above has more moves than its count says"
                                 : "a log must begin with the number of its moves");
    *state = (boj_state){.count = has_count ? state->count : NO_COUNT};
}

static void end_log(game_reader *self)
{
    const boj_state *state = &self->boj;
    if (state->count == NUMBER_CEILING)
        draft_spoil(self->draft, self->draft->record.place, "the count of moves is too large");
    else if (state->moves != state->count)
        draft_spoil(self->draft, self->draft->record.place,
                    "the count says %d moves, but the log has %d", state->count, state->moves);
    draft_end(self->draft);
}

/* Reads two numbers that are known to be there. */
static const char *add_pair(draft *game, const text_line *line, const char *at)
{
    int row = 0, column = 0;
    const char *end = scan_integer(skip_any(scan_integer(at, &row), PADDING), &column);
    if (row < 1 || row > 8 || column < 1 || column > 8)
        draft_add_bad_move(game, line, at, end, "is off the board");
    else
        draft_add_move(game, (uint8_t)(8 * (row - 1) + column - 1), place_at(line, at));
    return end;
}

static bool read_one_line_log(game_reader *self, const text_line *line, const char *at)
{
    int count = 0;
    draft_drop_number(self->draft, &self->boj.header, NO_LOG);
    draft_begin(self->draft, self->size ? self->size : 6, place_at(line, at), offset_at(line, at));
    for (at = scan_integer(at, &count); count > 0; count--)
        at = add_pair(self->draft, line, skip_any(at, PADDING));
    draft_end(self->draft);
    return true;
}

bool boj_read(game_reader *self, text_line *line)
{
    const char *at = skip_any(line->start, PADDING);
    uint8_t move = 0;
    const char *move_end = is_digit(*at) ? NULL : scan_move(at, &move);
    bool is_open = self->draft->open;
    bool is_pass = move_end && move == FLIPDROP_PASS && *skip_any(move_end, PADDING) == '\n';
    if (is_plain_filler(at) && !(is_open && is_pass))
        return true;
    int numbers = count_numbers(at, PADDING);
    if (is_open && numbers == 1) {
        end_log(self);
        return false;
    }
    if (numbers == 1)
        return boj_take_count(self, line);
    if (!is_open && is_one_line_log(at, numbers))
        return read_one_line_log(self, line, at);
    if (!is_open && numbers != 2 && !(self->boj.header.is_held && is_digit(*at)))
        return skip_line(self->draft, line);
    if (!is_open)
        begin_log(self, line, at);
    draft_reach(self->draft, line, line->end);
    if (numbers == 2)
        add_pair(self->draft, line, at);
    else if (is_pass)
        draft_add_move(self->draft, FLIPDROP_PASS, place_at(line, at));
    else
        draft_add_bad_move(self->draft, line, at, line->end, "is not a row and a column");
    self->boj.moves += self->boj.moves < NUMBER_CEILING;
    if (self->boj.moves == self->boj.count)
        end_log(self);
    return true;
}

void boj_finish(game_reader *self)
{
    if (self->draft->open && self->format == FLIPDROP_FORMAT_BOJ)
        end_log(self);
    draft_drop_number(self->draft, &self->boj.header, NO_LOG);
}
