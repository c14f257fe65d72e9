/* --format squares: a game a line, as numbers size * row + column. */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"

#define BETWEEN_NUMBERS " \t,;\"'[]()"

bool numbers_claims(const char *at)
{
    int count = 0, value;
    while (at && *(at = skip_any(at, BETWEEN_NUMBERS)) != '\n') {
        at = scan_integer(at, &value);
        count += count < 2;
    }
    return at && count > 1;
}

/* Learning programs write a forced pass as the number after the last square. */
static void read_other_number(game_reader *self, const text_line *line, const char *at,
                              const char *end, bool may_be_pass)
{
    flipdrop_game before = self->draft->game;
    draft_add_move(self->draft, FLIPDROP_PASS, place_at(line, at));
    if (may_be_pass && games_is_legal(self))
        return;
    self->draft->game = before;
    draft_add_bad_move(self->draft, line, at, end, "is off the board");
}

void numbers_read_game(game_reader *self, const text_line *line)
{
    draft *game = self->draft;
    const char *at = line->start, *padding = NULL;
    int size = game->usual_size, number;
    draft_begin_at(game, line, skip_spaces(at));
    while (*(at = skip_any(at, BETWEEN_NUMBERS)) != '\n' && !is_comment(at)) {
        const char *end = skip_until(at, BETWEEN_NUMBERS);
        if (scan_integer(at, &number) != end) {
            draft_add_bad_move(game, line, at, end, "is not a number");
        } else if (number == -1) {
            padding = padding ? padding : at;
        } else if (padding) {
            draft_add_bad_move(game, line, padding, padding + 2,
                               "is padding, yet squares follow it");
        } else if (number >= 0 && number < size * size) {
            draft_add_move(game, (uint8_t)(number / size * 8 + number % size), place_at(line, at));
        } else {
            read_other_number(self, line, at, end, number == size * size);
        }
        at = end;
    }
    if (game->game.length == 0)
        draft_spoil(game, game->record.place, "the record has no moves");
    draft_end(game);
}

bool numbers_read(game_reader *self, text_line *line)
{
    const char *at = skip_any(line->start, BETWEEN_NUMBERS);
    bool is_empty_list = *at == '\n' && contains(line->start, at, "[]");
    if (!is_digit(at[*at == '-']) && !is_empty_list)
        return *at == '\n' || games_skip_line(self, line);
    numbers_read_game(self, line);
    return true;
}
