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
    self->wthor =
        (wthor_state){true, self->wthor.games, .promised = number_at(header + GAME_COUNT, 4)};
    const char *refusal =
        header[BOARD_SIZE] == 10  ? "this WTHOR file holds 10x10 games; only 8x8 ones are read"
        : header[IS_PUZZLES] == 1 ? "this is a WTHOR puzzle file, which holds no games"
        : number_at(header + NAME_COUNT, 2) && !self->wthor.promised
            ? "this WTHOR file (.JOU or .TRN) holds names, not games; give a .wtb file"
        : (header[BOARD_SIZE] != 0 && header[BOARD_SIZE] != 8) || header[IS_PUZZLES]
            ? "this does not begin with a WTHOR header"
            : NULL;
    if (refusal)
        draft_refuse(self->draft, WHOLE_INPUT, "%s", refusal);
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

static void read_game(game_reader *self, const uint8_t *bytes)
{
    const uint64_t all = (UINT64_C(1) << MOVE_COUNT) - 1;
    draft *game = self->draft;
    draft_begin(game, 8, (flipdrop_place){++self->wthor.games, 0}, 0);
    game->trail = (move_trail){.first = game->record.place, .packed = FLIPDROP_MAX_MOVES};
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

static supply read_remnant(game_reader *self, source *input)
{
    size_t size = source_size(input);
    if (!self->wthor.has_header) {
        draft_refuse(self->draft, WHOLE_INPUT, "the WTHOR header is cut short: %zu bytes of %d",
                     size, WTHOR_HEADER_BYTES);
    } else if (size > 0) {
        draft_reject(self->draft, ((flipdrop_place){self->wthor.games + 1, 0}),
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
    const uint8_t *bytes = (const uint8_t *)source_bytes(input);
    /* Joined files have a header where a game should be. It cannot be taken for one, since its
     * count of names, 0, lies where the first moves would. */
    bool is_header =
        state == SUPPLY_READY &&
        (!self->wthor.has_header || (number_at(bytes + NAME_COUNT, 2) == 0 && bytes[CENTURY] &&
                                     bytes[MONTH] && wthor_is_header(bytes)));
    if (state == SUPPLY_READY && !is_header && source_size(input) < GAME_BYTES)
        state = source_need(input, GAME_BYTES);
    if (state != SUPPLY_READY)
        return state == SUPPLY_ENDED ? read_remnant(self, input) : state;
    (is_header ? read_header : read_game)(self, (const uint8_t *)source_bytes(input));
    input->start += is_header ? WTHOR_HEADER_BYTES : GAME_BYTES;
    return state;
}
