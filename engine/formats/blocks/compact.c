/* Reads a board of clean JSON 64 bytes at a time. Each window starts at a number, its
 * punctuation is checked as bit masks, and every value is worked out before it is known
 * where the numbers end. */
#include "formats/blocks/boards.h"
#include "formats/stream/bytes.h"

/* One bit for each byte of the window. */
typedef struct window {
    uint64_t digits, commas, spaces, openers, closers;
    uint64_t too_large; /* these two tell of a number that would end just before each byte */
    uint8_t values[64];
} window;

static inline void classify(window *self, const char *text, int shift)
{
    const char *at = text + shift;
    bytes16 bytes = load16(at);
    self->digits |= bits_of(bytes - '0' < 10) << shift;
    self->commas |= bits_of(bytes == ',') << shift;
    self->spaces |= bits_of(bytes == ' ') << shift;
    self->openers |= bits_of(bytes == '[') << shift;
    self->closers |= bits_of(bytes == ']') << shift;

    bytes16 units = load16(at - 1) - '0', tens = load16(at - 2) - '0';
    bytes16 hundreds = load16(at - 3) - '0', has_tens = (bytes16)(tens < 10);
    hundreds &= has_tens & (bytes16)(hundreds < 10);
    bytes16 low = units + (tens & has_tens) * 10;
    flags16 one = hundreds == 1, two = hundreds == 2;
    bytes16 values = low + ((bytes16)one & 100) + ((bytes16)two & 200);
    memcpy(self->values + shift, &values, sizeof values);
    self->too_large |= bits_of(((flags16)hundreds > 2) | (two & ((flags16)low > 55))) << shift;
}

static uint64_t past_space(const window *self, uint64_t places)
{
    return (places & ~self->spaces) | (places & self->spaces) << 1;
}

/* Whether each number that ends at a bit of `ends` leads rightly to the next. Since the
 * window starts at a number, that accounts for every byte between. */
static bool is_well_formed(const window *self, uint64_t ends, uint64_t board_end)
{
    uint64_t digits = self->digits, row_ends = ends & self->closers & ~board_end;
    uint64_t openers = past_space(self, row_ends << 2);
    uint64_t next_numbers = past_space(self, (ends & self->commas) << 1) | openers << 1;
    uint64_t four_digits = digits << 1 & digits << 2 & digits << 3 & digits << 4;
    return !((ends & (~(self->commas | self->closers) | self->too_large | four_digits)) |
             (row_ends << 1 & ~self->commas) | (openers & ~self->openers) |
             (next_numbers & ~digits));
}

typedef struct progress {
    int cells, rows, columns;
} progress;

static bool take_cells(const window *self, uint64_t ends, uint8_t *cells, progress *done)
{
    /* For the end of each number, how many the window has had by then. */
    uint8_t counts[64];
    size_t count = 0;
    cells += done->cells;
    for (uint64_t rest = ends; rest; rest &= rest - 1) {
        unsigned end = (unsigned)__builtin_ctzll(rest);
        cells[count++] = self->values[end];
        counts[end] = (uint8_t)count;
    }
    for (uint64_t rest = ends & self->closers; rest; rest &= rest - 1) {
        int so_far = done->cells + counts[__builtin_ctzll(rest)];
        if (done->rows++ == 0)
            done->columns = so_far;
        if (so_far != done->rows * done->columns)
            return false;
    }
    done->cells += (int)count;
    return done->cells <= MAX_CELLS;
}

const char *read_compact_board(draft *board, const text_line *line, const char *at, bool fills_line)
{
    if (at[0] != '[' || at[1] != '[' || !is_digit(at[2]))
        return NULL;
    progress done = {0};
    const char *text = at + 2;
    for (uint64_t board_end = 0; !board_end;) {
        window view;
        view.digits = view.commas = view.spaces = view.openers = view.closers = view.too_large = 0;
        classify(&view, text, 0);
        classify(&view, text, 16);
        classify(&view, text, 32);
        classify(&view, text, 48);
        board_end = view.closers & view.closers >> 1;
        board_end &= -board_end;
        /* The last number may be cut off, so the next window starts with it. */
        int length = board_end ? __builtin_ctzll(board_end) + 1
                               : 63 - __builtin_clzll(view.digits & ~(view.digits << 1));
        uint64_t ends = ~view.digits & view.digits << 1 & ((UINT64_C(1) << length) - 1);
        if (length == 0 || !is_well_formed(&view, ends, board_end) ||
            !take_cells(&view, ends, board->cells, &done))
            return NULL;
        text += length;
    }
    if (done.rows > FLIPDROP_MAX_SIDE || done.columns > FLIPDROP_MAX_SIDE ||
        (fills_line && text + 1 != line->end))
        return NULL;
    draft_begin(board, 0, place_at(line, at), offset_at(line, at));
    board->rows = done.rows;
    board->columns = done.columns;
    draft_end(board);
    return text + 1;
}
