/* WTHOR, the binary form of the French federation's base of tournament games. */
#include "formats/othello/games.h"
#include "formats/stream/bytes.h"

#include <inttypes.h>

/* Offsets in the header. */
enum { CENTURY, YEAR, MONTH, DAY, GAME_COUNT, NAME_COUNT = 8, BOARD_SIZE = 12, IS_PUZZLES };
/* Offsets in a game. */
enum { BLACK_SCORE = 6, MOVES = 8, GAME_BYTES = 68, MOVE_COUNT = GAME_BYTES - MOVES };

static uint32_t number_at(const uint8_t *bytes, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

bool wthor_may_start_with(uint8_t byte)
{
    return byte == 0 || (byte >= 19 && byte <= 21);
}

bool wthor_is_header(const uint8_t *bytes)
{
    uint32_t games = number_at(bytes + GAME_COUNT, 4), names = number_at(bytes + NAME_COUNT, 2);
    /* Some writers leave the date out, but zeros alone are no header. */
    bool is_dated = bytes[CENTURY] != 0 || (number_at(bytes, 4) == 0 && games > 0);
    return wthor_may_start_with(bytes[CENTURY]) && is_dated && bytes[MONTH] <= 12 &&
           bytes[DAY] <= 31 && (games == 0 || names == 0) && bytes[IS_PUZZLES] <= 1 &&
           (bytes[BOARD_SIZE] == 0 || bytes[BOARD_SIZE] == 8 || bytes[BOARD_SIZE] == 10);
}

static const char *refusal(const uint8_t *header)
{
    if (header[BOARD_SIZE] == 10)
        return "this WTHOR file holds 10x10 games; only 8x8 ones are read";
    if (header[IS_PUZZLES] == 1)
        return "this is a WTHOR puzzle file, which holds no games";
    if (number_at(header + NAME_COUNT, 2) && !number_at(header + GAME_COUNT, 4))
        return "this WTHOR file (.JOU or .TRN) holds names, not games; give a .wtb file";
    if ((header[BOARD_SIZE] != 0 && header[BOARD_SIZE] != 8) || header[IS_PUZZLES] > 1)
        return "this does not begin with a WTHOR header";
    return NULL;
}

static void check_count(game_reader *self)
{
    const wthor_state *state = &self->wthor;
    if (state->found != state->promised)
        draft_note(self->draft, FLIPDROP_FINDING, WHOLE_INPUT,
                   "the header counts %" PRIu64 " games, but the file holds %" PRIu64,
                   state->promised, state->found);
}

static void read_header(game_reader *self, const uint8_t *header)
{
    check_count(self);
    if (refusal(header))
        draft_refuse(self->draft, WHOLE_INPUT, "%s", refusal(header));
    self->wthor.has_header = true;
    self->wthor.promised = number_at(header + GAME_COUNT, 4);
    self->wthor.found = 0;
}

/* Turns each `10 * row + column` into a square, and returns a bit for each that is one. */
static uint64_t convert_moves(const uint8_t *codes, uint8_t *moves, uint64_t *zeros)
{
    uint64_t good = 0;
    *zeros = 0;
    for (int i = 0; i < MOVE_COUNT; i += 16) {
        bytes16 code = load16(codes + i), column = code - 11, row = {0};
        /* Long division by 10, for the three bits that a row has. */
        for (uint8_t bit = 4; bit > 0; bit /= 2) {
            bytes16 fits = (bytes16)(column >= (uint8_t)(10 * bit));
            column -= fits & (uint8_t)(10 * bit);
            row |= fits & (uint8_t)(8 * bit);
        }
        bytes16 squares = row | column;
        memcpy(moves + i, &squares, sizeof squares);
        good |= bits_of(column < 8) << i;
        *zeros |= bits_of(code == 0) << i;
    }
    return good;
}

static void begin_game(game_reader *self)
{
    flipdrop_place place = {++self->wthor.games, 0};
    draft_begin(self->draft, 8, place, 0);
    self->draft->trail = (move_trail){.first = place, .packed = FLIPDROP_MAX_MOVES};
}

static void read_game(game_reader *self, const uint8_t *bytes)
{
    const uint64_t all = (UINT64_C(1) << MOVE_COUNT) - 1;
    draft *game = self->draft;
    begin_game(self);
    uint64_t zeros, good = convert_moves(bytes + MOVES, game->game.moves, &zeros);
    int length = __builtin_ctzll(~(good & all));
    memset(game->game.moves + length, 0, 64);
    game->game.length = (uint8_t)length;
    if ((~zeros & all) >> length)
        draft_spoil(game, game->record.place, "move %d (code %d) %s", length + 1,
                    bytes[MOVES + length],
                    zeros >> length & 1 ? "is missing, yet others follow" : "is off the board");
    draft_set_score(game, bytes[BLACK_SCORE], 64 - bytes[BLACK_SCORE]);
    draft_end(game);
    self->wthor.found++;
}

/* Joined files have a header where a game should be. It cannot be taken for one, since
 * its count of names, 0, lies where the first moves would. */
static bool is_next_header(const uint8_t *bytes)
{
    return number_at(bytes + NAME_COUNT, 2) == 0 && bytes[CENTURY] != 0 && bytes[MONTH] != 0 &&
           wthor_is_header(bytes);
}

static supply read_remnant(game_reader *self, source *input)
{
    size_t size = source_size(input);
    if (!self->wthor.has_header) {
        draft_refuse(self->draft, WHOLE_INPUT, "the WTHOR header is cut short: %zu bytes of %d",
                     size, WTHOR_HEADER_BYTES);
    } else if (size > 0) {
        begin_game(self);
        draft_reject(self->draft, self->draft->record.place,
                     "the file is truncated: this game has %zu bytes of %d", size, GAME_BYTES);
        input->start = input->end;
        return SUPPLY_READY;
    } else {
        check_count(self);
    }
    return SUPPLY_ENDED;
}

supply wthor_read(game_reader *self, source *input)
{
    supply state =
        source_size(input) >= GAME_BYTES ? SUPPLY_READY : source_need(input, WTHOR_HEADER_BYTES);
    if (state == SUPPLY_READY) {
        const uint8_t *bytes = (const uint8_t *)source_bytes(input);
        if (!self->wthor.has_header || is_next_header(bytes)) {
            read_header(self, bytes);
            input->start += WTHOR_HEADER_BYTES;
            return SUPPLY_READY;
        }
        if (source_size(input) < GAME_BYTES)
            state = source_need(input, GAME_BYTES);
    }
    if (state == SUPPLY_READY) {
        read_game(self, (const uint8_t *)source_bytes(input));
        input->start += GAME_BYTES;
    }
    return state == SUPPLY_ENDED ? read_remnant(self, input) : state;
}
