/* --format squares: a game a line, as numbers size * row + column. */
#include "formats/othello/games.h"

void numbers_add(draft *game, const text_line *text, flipdrop_place *padding)
{
    int size = game->size, number = 0;
    for (const char *at = text->start, *end;
         *(at = skip_any(at, BETWEEN_NUMBERS)) != '\n' && !is_comment(at); at = end) {
        flipdrop_place place = place_at(text, at);
        if (!is_whole_number(at, end = skip_until(at, BETWEEN_NUMBERS), &number))
            draft_add_bad_move(game, text, at, end, "is not a number");
        else if (number == -1)
            *padding = padding->line ? *padding : place;
        else if (padding->line)
            draft_spoil(game, *padding, "move %d (-1) is padding, yet squares follow it",
                        game->game.length + 1);
        else if (number >= 0 && number < size * size)
            draft_add_move(game, (uint8_t)(number / size * 8 + number % size), place);
        else
            draft_add_move(game, FLIPDROP_PASS, place);
        /* Learning programs write a forced pass as the number after the last square. */
        if (!game->record.unreadable && (number < -1 || number > size * size ||
                                         (number == size * size && !draft_is_legal(game)))) {
            game->game.length--;
            draft_add_bad_move(game, text, at, end, "is off the board");
        }
    }
}

bool numbers_read(game_reader *self, text_line *line)
{
    draft *game = self->draft;
    const char *at = skip_any(line->start, BETWEEN_NUMBERS);
    bool is_empty_list = *at == '\n' && contains(line->start, at, "[]");
    if (!is_digit(at[*at == '-']) && !is_empty_list)
        return *at == '\n' || skip_line(game, line);
    draft_begin_at(game, line, skip_spaces(line->start));
    numbers_add(game, line, &(flipdrop_place){0});
    end_moves(game, false);
    return true;
}
