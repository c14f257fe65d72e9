/* Random dense boards of every size, for the bulk stage. */
#include "fuzz/blocks/hooks.h"
#include "program/program.h"

/* What the boards of one batch have in common. */
typedef struct style {
    int least_side, most_side, most_blocks;
    bool is_square;
    uint32_t stuck_in_64; /* the share of shapes that can never be removed */
    uint32_t tries_in_64; /* the share of cells at which a block is tried */
} style;

static style draw_style(randomness *random, bool keeps_promises)
{
    /* Large boards cost a hundred times as much, and one stuck block shadows all below it. */
    static const int sides[] = {8, 8, 8, 12, 12, 12, 12, 20, 20, 36, FLIPDROP_MAX_SIDE};
    static const uint32_t stuck[] = {0, 0, 1, 4, 16, 37}, tries[] = {8, 16, 32, 64, 64};
    style self = {
        1, sides[draw_below(random, LENGTH(sides))], FLIPDROP_MAX_BLOCKS, keeps_promises, 0, 0};
    self.stuck_in_64 = stuck[draw_below(random, LENGTH(stuck))];
    self.tries_in_64 = tries[draw_below(random, LENGTH(tries))];
    if (keeps_promises || draw_below(random, 2))
        self.least_side = CONTEST_LEAST_SIDE;
    if (keeps_promises) {
        self.most_side = self.most_side < CONTEST_MOST_SIDE ? self.most_side : CONTEST_MOST_SIDE;
        self.most_blocks = CONTEST_MOST_BLOCKS;
    }
    return self;
}

static int draw_side(randomness *random, const style *wanted)
{
    return wanted->least_side +
           (int)draw_below(random, (uint32_t)(wanted->most_side - wanted->least_side + 1));
}

/* Goes through the cells from a random row on, trying a random shape at some of them. */
static void pack(randomness *random, const style *wanted, canvas *board)
{
    enum { ID_STRIDE = 7 }; /* shares no factor with 200 or 255, so no id comes twice */
    int id = (int)draw_below(random, (uint32_t)wanted->most_blocks), blocks = 0;
    for (int line = 0, top = (int)draw_below(random, (uint32_t)board->rows); line < board->rows;
         line++)
        for (int column = 0, row = (top + line) % board->rows;
             column < board->columns && blocks < wanted->most_blocks; column++) {
            uint64_t chance = draw_word(random);
            int pick = (int)(chance >> 40);
            int shape = chance / 64 % 64 < wanted->stuck_in_64
                            ? REMOVABLE_SHAPES + pick % (VALID_SHAPES - REMOVABLE_SHAPES)
                            : pick % REMOVABLE_SHAPES;
            if (chance % 64 >= wanted->tries_in_64 || !canvas_fits(board, shape, row, column))
                continue;
            id = (id + ID_STRIDE) % wanted->most_blocks;
            canvas_paint(board, shape, row, column, 1 + id);
            blocks++;
        }
}

/* Sets a cell to nothing, or to the id of a cell nearby or anywhere. */
static void spoil(randomness *random, canvas *board)
{
    int area = board->rows * board->columns, cell = (int)draw_below(random, (uint32_t)area);
    const int steps[] = {1, area - 1, board->columns, area - board->columns,
                         (int)draw_below(random, (uint32_t)area)};
    uint8_t *other = &board->cells[(cell + steps[draw_below(random, LENGTH(steps))]) % area];
    uint8_t before = board->cells[cell];
    board->cells[cell] = draw_below(random, 8) ? *other : 0;
    if (draw_below(random, 2)) /* a swap keeps each id's number of cells */
        *other = before;
}

void generate_boards(randomness *random, batch *cases, bool keeps_promises)
{
    style wanted = draw_style(random, keeps_promises);
    canvas board;
    for (size_t i = 0; i < cases->count; i++) {
        int rows = draw_side(random, &wanted);
        canvas_clear(&board, rows, wanted.is_square ? rows : draw_side(random, &wanted));
        pack(random, &wanted, &board);
        for (uint32_t left = may_be_invalid(cases) ? draw_below(random, 3) : 0; left > 0; left--)
            spoil(random, &board);
        canvas_store(&board, cases, i);
    }
}
