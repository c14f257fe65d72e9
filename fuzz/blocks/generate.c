/* Random boards of every size, for the bulk stage: sparse or packed, and some with deep chains. */
#include "fuzz/blocks/hooks.h"
#include "program/program.h"

/* What the boards of one batch have in common. */
typedef struct style {
    int least_side, most_rows, most_columns, most_blocks;
    bool is_square;
    uint32_t stuck_in_64; /* the share of shapes that can never be removed */
    uint32_t most_stride; /* between the cells at which a block is tried */
    int mean_run;         /* of boards with the same sides, which are solved together */
} style;

typedef struct builder {
    randomness *random;
    style wanted;
    canvas board;
    /* The first `blocks` ids are on the board, each with a cell at its entry of `places`. */
    uint8_t ids[FLIPDROP_MAX_BLOCKS];
    int places[FLIPDROP_MAX_BLOCKS], blocks;
} builder;

static int below(randomness *random, int bound)
{
    return (int)draw_below(random, (uint32_t)bound);
}

static style draw_style(randomness *random, bool keeps_promises)
{
    /* Large boards cost a hundred times as much, and one stuck block shadows all below it. */
    static const int sides[] = {6, 8, 8, 8, 10, 12, 12, 17, 20, 33, FLIPDROP_MAX_SIDE};
    static const int runs[] = {1, 3, 8};
    static const uint32_t stuck[] = {0, 0, 1, 4, 16, 37}, strides[] = {1, 1, 3, 7, 15};
    style self = {.least_side = keeps_promises || below(random, 2) ? CONTEST_LEAST_SIDE : 1,
                  .most_blocks = keeps_promises ? CONTEST_MOST_BLOCKS : FLIPDROP_MAX_BLOCKS,
                  .is_square = keeps_promises};
    self.most_rows = sides[below(random, LENGTH(sides))];
    self.most_columns = below(random, 2) ? self.most_rows : sides[below(random, LENGTH(sides))];
    if (keeps_promises && self.most_rows > CONTEST_MOST_SIDE)
        self.most_rows = CONTEST_MOST_SIDE;
    self.stuck_in_64 = stuck[below(random, LENGTH(stuck))];
    self.most_stride = strides[below(random, LENGTH(strides))];
    self.mean_run = runs[below(random, LENGTH(runs))];
    return self;
}

static int draw_side(randomness *random, int least, int most)
{
    return below(random, 4) == 0 ? most : least + below(random, most - least + 1);
}

/* The block gets any id that is still free. */
static bool add_block(builder *self, int shape, int row, int column)
{
    int free_ids = self->wanted.most_blocks - self->blocks;
    if (free_ids == 0 || !canvas_fits(&self->board, shape, row, column))
        return false;
    uint8_t *chosen = &self->ids[self->blocks + below(self->random, free_ids)], id = *chosen;
    *chosen = self->ids[self->blocks];
    self->ids[self->blocks] = id;
    canvas_paint(&self->board, shape, row, column, id);
    flipdrop_cell cell = outline_of(shape)->cells[id % 4];
    self->places[self->blocks++] = (row + cell.row) * self->board.columns + column + cell.column;
    return true;
}

/* From the bottom up, lays removable blocks that each cover a gap of the one before. */
static void add_chain(builder *self)
{
    enum { TRIES = 6 }; /* for each row */
    int gap = below(self->random, self->board.columns);
    for (int end = self->board.rows; end > 1; end--)
        for (int try = 0; try < TRIES; try++) {
            int shape = below(self->random, REMOVABLE_SHAPES);
            const outline *form = outline_of(shape);
            int left = gap - below(self->random, form->columns);
            if (!add_block(self, shape, end - form->rows, left))
                continue;
            /* A removable shape's first cell is its stem, and its other columns have gaps. */
            gap = left + (form->cells[0].column + 1 + below(self->random, form->columns - 1)) %
                             form->columns;
            break;
        }
}

/* Goes through the rows from a random one on, trying a random shape at some of the cells. Half of
 * the boards use only a band of columns, so that the blocks also last for a large board's height.
 */
static void pack(builder *self)
{
    int rows = self->board.rows, left = 0, end = self->board.columns;
    if (below(self->random, 2)) {
        left = below(self->random, end);
        end = left + 1 + below(self->random, end - left);
    }
    for (int line = 0, top = below(self->random, rows), column = left;
         line < rows && self->blocks < self->wanted.most_blocks; line++, column -= end - left)
        while (column < end) {
            uint64_t chance = draw_word(self->random);
            int pick = (int)(chance >> 40);
            int shape = chance % 64 < self->wanted.stuck_in_64
                            ? REMOVABLE_SHAPES + pick % (VALID_SHAPES - REMOVABLE_SHAPES)
                            : pick % REMOVABLE_SHAPES;
            add_block(self, shape, (top + line) % rows, column);
            column += 1 + (int)(chance / 64 % 256 * self->wanted.most_stride / 256);
        }
}

/* Changes a cell nearby or anywhere, with the id of some block. Rows run on into each other. */
static void spoil(builder *self)
{
    enum { GROW, MOVE, ERASE, MERGE, STRAY, KINDS };
    canvas *board = &self->board;
    int area = board->rows * board->columns, anywhere = below(self->random, area);
    int from = self->blocks ? self->places[below(self->random, self->blocks)] : anywhere;
    int step = (below(self->random, 5) - 2) * board->columns;
    step += below(self->random, 7) - 3;
    int to = below(self->random, 4) ? (from + step + 5 * area) % area : anywhere;
    uint8_t id = board->cells[from];
    switch (below(self->random, KINDS)) {
    case GROW:
        board->cells[to] = id;
        break;
    case MOVE: /* each id keeps its number of cells */
        board->cells[from] = board->cells[to];
        board->cells[to] = id;
        break;
    case ERASE:
        board->cells[from] = 0;
        break;
    case MERGE:
        if (board->cells[to])
            canvas_rename(board, board->cells[to], id);
        break;
    default:
        board->cells[to] = self->ids[below(self->random, self->wanted.most_blocks)];
    }
}

void generate_boards(randomness *random, batch *cases, bool keeps_promises)
{
    builder self = {random, .wanted = draw_style(random, keeps_promises)};
    const style *wanted = &self.wanted;
    for (int i = 0; i < wanted->most_blocks; i++)
        self.ids[i] = (uint8_t)(1 + i);
    int rows = 0, columns = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if (i == 0 || below(random, wanted->mean_run) == 0) {
            rows = columns = draw_side(random, wanted->least_side, wanted->most_rows);
            if (!wanted->is_square)
                columns = draw_side(random, wanted->least_side, wanted->most_columns);
        }
        canvas_clear(&self.board, rows, columns);
        self.blocks = 0;
        int plan = below(random, 8);
        if (plan < 2)
            add_chain(&self);
        if (plan > 0)
            pack(&self);
        for (int left = may_be_invalid(cases) ? below(random, 3) : 0; left > 0; left--)
            spoil(&self);
        canvas_store(&self.board, cases, i);
    }
}
