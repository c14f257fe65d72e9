#include "formats/write.h"

#include "formats/squares.h"

#include <string.h>

char *write_number(char *out, uint64_t number)
{
    int length = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        length++;
    for (int i = length - 1; i >= 0; i--, number /= 10)
        out[i] = (char)('0' + number % 10);
    return out + length;
}

char *write_square(char *out, int square)
{
    out[0] = (char)('a' + square % 8);
    out[1] = (char)('1' + square / 8);
    return out + 2;
}

char *write_row_and_column(char *out, int square)
{
    out[0] = (char)('1' + square / 8);
    out[1] = ' ';
    out[2] = (char)('1' + square % 8);
    return out + 3;
}

static const uint64_t EACH_BYTE = 0x0101010101010101;

/* Makes byte i of the result bit i of `row`: each byte keeps its own bit of a copy,
 * and the sum carries that to the byte's top. */
static uint64_t spread_bits(uint8_t row)
{
    return ((row * EACH_BYTE & 0x8040201008040201) + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
}

char *write_squares(char *out, int size, uint64_t black, uint64_t white, const char *symbols,
                    char row_end)
{
    uint64_t empty = (uint8_t)symbols[0] * EACH_BYTE;
    uint8_t to_black = symbols[0] ^ symbols[1], to_white = symbols[0] ^ symbols[2];
    for (int row = 0; row < size; row++, black >>= 8, white >>= 8) {
        uint64_t text =
            empty ^ spread_bits((uint8_t)black) * to_black ^ spread_bits((uint8_t)white) * to_white;
        memcpy(out, &text, sizeof text);
        out += size;
        if (row_end)
            *out++ = row_end;
    }
    return out;
}

char *write_position(char *out, int size, uint64_t black, uint64_t white, int side)
{
    out = write_squares(out, size, black, white, "-XO", 0);
    *out++ = ' ';
    *out++ = side == FLIPDROP_BLACK ? 'X' : 'O';
    return out;
}

static char *write_exact_moves(char *out, const flipdrop_game *game, int length)
{
    for (int i = 0; i < length; i++) {
        int move = plain_move(game, i);
        if (game->names_sides)
            *out++ = game->moves[i] & FLIPDROP_BY_WHITE ? '-' : '+';
        if (move < FLIPDROP_PASS)
            out = write_square(out, move);
        else
            out = mempcpy(out, move == FLIPDROP_PASS ? "pa" : "z0", 2);
    }
    return out;
}

/* Writes eight moves at a time, keeping those before the first that is no square. */
static char *write_played_squares(char *out, const flipdrop_game *game, int length)
{
    typedef uint8_t moves8 __attribute__((vector_size(8)));
    typedef uint16_t names8 __attribute__((vector_size(16)));
    const uint64_t no_square = EACH_BYTE * (game->names_sides ? 0x40 : 0xc0);
    /* Loads may pass the last move, but not the fields that follow it. */
    const uint8_t *moves = (const uint8_t *)game + offsetof(flipdrop_game, moves);
    for (int i = 0; i < length;) {
        moves8 squares;
        memcpy(&squares, moves + i, sizeof squares);
        names8 wide = __builtin_convertvector(squares, names8);
        names8 names = ((wide & 7) | (wide & 070) << 5) + ('1' << 8 | 'a');
        memcpy(out, &names, sizeof names);

        uint64_t stops = (uint64_t)squares & no_square;
        if (!stops && length - i >= 8) {
            out += 16;
            i += 8;
            continue;
        }
        int run = stops ? __builtin_ctzll(stops) / 8 : 8;
        if (run >= length - i)
            return out + 2 * (length - i);
        out += 2 * run;
        i += run;
        if (plain_move(game, i++) != FLIPDROP_PASS)
            out = mempcpy(out, "z0", 2);
    }
    return out;
}

static int length_of(const flipdrop_game *game)
{
    return game->length < FLIPDROP_MAX_MOVES ? game->length : FLIPDROP_MAX_MOVES;
}

char *write_transcript(char *out, int size, const flipdrop_game *game, bool exact)
{
    /* Without their start, these moves would be misread or missed. */
    int first = plain_move(game, 0);
    if (!has_standard_discs(size, game) || game->side != FLIPDROP_BLACK || game->length == 0 ||
        first >= FLIPDROP_PASS || (size == 6 && is_opening(8, first))) {
        out = write_position(out, size, game->black, game->white, game->side);
        *out++ = ';';
    }
    out = (exact ? write_exact_moves : write_played_squares)(out, game, length_of(game));
    *out++ = '\n';
    return out;
}

char *write_log(char *out, const flipdrop_game *game)
{
    int length = length_of(game), squares = 0;
    for (int i = 0; i < length; i++)
        squares += !(game->moves[i] & FLIPDROP_PASS);
    out = write_number(out, (uint64_t)squares);
    *out++ = '\n';
    for (int i = 0; i < length; i++) {
        if (game->moves[i] & FLIPDROP_PASS)
            continue;
        out = write_row_and_column(out, game->moves[i] & ~FLIPDROP_BY_WHITE);
        *out++ = '\n';
    }
    return out;
}

/* "id,", with no branch on the id's length. */
static char *write_cell(char *out, unsigned id)
{
    unsigned zeros = (id < 100) + (id < 10);
    uint32_t digits = id / 100 | id / 10 % 10 << 8 | id % 10 << 16;
    uint32_t text = (digits | '0' | '0' << 8 | '0' << 16 | ',' << 24) >> 8 * zeros;
    memcpy(out, &text, sizeof text);
    return out + sizeof text - zeros;
}

char *write_board(char *out, const flipdrop_board *board)
{
    const uint8_t *cell = board->cells;
    int rows = board->rows, columns = board->columns;
    for (int row = 0; row < rows; row++) {
        *out++ = row == 0 ? '[' : ',';
        *out++ = '[';
        for (int column = 0; column < columns; column++)
            out = write_cell(out, *cell++);
        out[-1] = ']';
    }
    return mempcpy(out, "]\n", 2);
}
