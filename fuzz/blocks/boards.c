/* The encoding of boards. */
#include "fuzz/blocks/hooks.h"

#include <string.h>

enum { NO_FILL, SCATTER, STACK, PACK, CLUSTER, TOWER, FILL_CODES = 8 };
enum { SET_CELL, ERASE, NUDGE, MERGE, ODD_SHAPE, WRAP, FLOOD, NOISE, SPOIL_KINDS };
/* Counts from here up stand for "the real count follows, in two bytes". */
enum { LONG_COUNT = 255, SHORT_PLACEMENTS = 6, SHORT_SPOILS = 3 };

typedef struct builder {
    canvas board;
    bool used[FLIPDROP_MAX_BLOCKS + 1];
    int blocks;
} builder;

typedef struct filling {
    int style, blocks, mix, first_id;
    byte_source random;
} filling;

/* Half the codes give every side evenly; the rest small ones, and those around the
 * widths of vectors. */
static int side_of(int code)
{
    static const uint8_t seams[16] = {15, 16, 17, 18, 31, 32, 33, 34,
                                      35, 48, 50, 63, 64, 64, 64, 64};
    return code < 128 ? 1 + code % 64 : code < 192 ? 1 + code % 12 : seams[code % 16];
}

/* One of `choices` places. A quarter of the codes keep close to an end. */
static int place_of(int code, int choices)
{
    if (choices <= 0)
        return -1;
    if (code < 192)
        return code % choices;
    return code < 216 ? code % 3 % choices : choices - 1 - code % 2 % choices;
}

static int take_count(byte_source *in, int usual)
{
    int code = take_byte(in);
    return code == LONG_COUNT && !in->seeded ? (int)(take_number(in, 2) % (MAX_CELLS + 1))
                                             : code % usual;
}

static void put_count(byte_string *out, int count, int usual)
{
    if (count >= usual)
        put_number(out, LONG_COUNT, 1);
    put_number(out, (uint64_t)count, count >= usual ? 2 : 1);
}

/* Takes the first free id from `id` on, counting round. */
static bool add_block(builder *self, int shape, int row, int column, int id)
{
    if (self->blocks == FLIPDROP_MAX_BLOCKS || !canvas_fits(&self->board, shape, row, column))
        return false;
    while (id == 0 || self->used[id])
        id = id % FLIPDROP_MAX_BLOCKS + 1;
    canvas_paint(&self->board, shape, row, column, id);
    self->used[id] = true;
    self->blocks++;
    return true;
}

static void take_placement(builder *self, byte_source *in, int shape)
{
    const outline *form = outline_of(shape);
    int row = place_of(take_byte(in), self->board.rows - form->rows + 1);
    int column = place_of(take_byte(in), self->board.columns - form->columns + 1);
    add_block(self, shape, row, column, take_byte(in));
}

/* Random boards have few blocks that can go, so most mixes favour removable shapes. */
static int draw_shape(filling *fill)
{
    static const int stuck_in_256[8] = {0, 0, 4, 16, 64, 150, 150, 240};
    int roll = take_byte(&fill->random), pick = take_byte(&fill->random);
    if (fill->mix >= 224)
        return fill->mix % VALID_SHAPES;
    if (roll < stuck_in_256[fill->mix % 8])
        return REMOVABLE_SHAPES + pick % (VALID_SHAPES - REMOVABLE_SHAPES);
    return pick % REMOVABLE_SHAPES;
}

static int resting_row(const canvas *board, int shape, int column)
{
    int row = -1;
    while (canvas_fits(board, shape, row + 1, column))
        row++;
    return row;
}

static void fill_board(builder *self, filling *fill)
{
    const canvas *board = &self->board;
    int area = board->rows * board->columns;
    int tries = fill->style == PACK ? 3 * area : area < 3 * fill->blocks ? area : 3 * fill->blocks;
    int anchor = (int)(take_number(&fill->random, 2) % (unsigned)area);
    for (int try = 0, added = 0; try < tries && added < fill->blocks; try++) {
        int shape = draw_shape(fill);
        int down = take_byte(&fill->random), across = take_byte(&fill->random);
        int row = place_of(down, board->rows - outline_of(shape)->rows + 1);
        int column = place_of(across, board->columns - outline_of(shape)->columns + 1);
        if (fill->style == PACK) {
            row = (anchor + try / 3) % area / board->columns;
            column = (anchor + try / 3) % board->columns;
        } else if (fill->style == CLUSTER || fill->style == TOWER) {
            row = anchor / board->columns + down % 9 - 5;
            column = anchor % board->columns + across % 7 - 4;
        }
        if (fill->style == STACK || fill->style == TOWER)
            row = resting_row(board, shape, column);
        int id = fill->first_id % 2 ? take_byte(&fill->random) : (fill->first_id + added) % 256;
        added += add_block(self, shape, row, column, id);
    }
}

/* The first cell with a block in it from `cell` on, counting round; else `cell`. */
static int filled_cell(const canvas *board, int cell)
{
    int area = board->rows * board->columns;
    for (int step = 0; step < area; step++)
        if (board->cells[(cell + step) % area])
            return (cell + step) % area;
    return cell;
}

/* Ignores the edges, so that a shape may run on into the next row. */
static void paint_wrapped(canvas *board, int shape, int corner, int id)
{
    for (int i = 0; i < 4; i++) {
        flipdrop_cell cell = outline_of(shape)->cells[i];
        int at = corner + cell.row * board->columns + cell.column;
        if (at < board->rows * board->columns)
            board->cells[at] = (uint8_t)id;
    }
}

static void nudge(canvas *board, int from, int code)
{
    int to = from + (code % 5 - 2) * board->columns + code / 5 % 5 - 2;
    uint8_t id = board->cells[from];
    if (to >= 0 && to < board->rows * board->columns) {
        board->cells[from] = 0;
        board->cells[to] = id;
    }
}

static void take_spoil(canvas *board, byte_source *in)
{
    int code = take_byte(in), kind = code % SPOIL_KINDS, detail = code / SPOIL_KINDS;
    int row = place_of(take_byte(in), board->rows);
    int cell = row * board->columns + place_of(take_byte(in), board->columns);
    int id = take_byte(in), area = board->rows * board->columns;
    byte_source random = source_of_seed((uint64_t)id);
    switch (kind) {
    case SET_CELL:
        board->cells[cell] = (uint8_t)id;
        break;
    case ERASE:
        board->cells[filled_cell(board, cell)] = 0;
        break;
    case NUDGE:
        nudge(board, filled_cell(board, cell), detail);
        break;
    case MERGE:
        canvas_rename(board, board->cells[filled_cell(board, cell)],
                      board->cells[filled_cell(board, (cell + 16 * id) % area)]);
        break;
    case ODD_SHAPE:
        paint_wrapped(board, VALID_SHAPES + detail % (TETROMINOES - VALID_SHAPES), cell, id);
        break;
    case WRAP:
        paint_wrapped(board, detail % VALID_SHAPES, (row + 1) * board->columns - 1, id);
        break;
    case FLOOD: /* 256 cells too many would pass a one-byte count */
        for (int i = 0; i < 256 + detail % 2 * 4 && cell + i < area; i++)
            board->cells[cell + i] = (uint8_t)id;
        break;
    default:
        for (int i = 0; i < area; i++)
            board->cells[i] = take_byte(&random) % (2 + 8 * detail);
    }
}

void take_board(byte_source *in, batch *cases, size_t index)
{
    builder self;
    memset(self.used, 0, sizeof self.used);
    self.blocks = 0;
    int rows = side_of(take_byte(in));
    canvas_clear(&self.board, rows, side_of(take_byte(in)));

    filling fill;
    int style = take_byte(in) % FILL_CODES, amount = take_byte(in);
    fill.style = style > TOWER ? style - TOWER : style;
    fill.blocks = amount < 96 ? amount % 12 : amount < 224 ? 2 * (amount - 96) : 255;
    fill.mix = take_byte(in);
    fill.first_id = take_byte(in);
    fill.random = source_of_seed(take_number(in, 2));

    for (int i = take_count(in, SHORT_PLACEMENTS); i > 0; i--)
        take_placement(&self, in, take_byte(in) % VALID_SHAPES);
    if (fill.style != NO_FILL)
        fill_board(&self, &fill);
    if (may_be_invalid(cases))
        for (int i = take_count(in, SHORT_SPOILS); i > 0; i--)
            take_spoil(&self.board, in);
    canvas_store(&self.board, cases, index);
}

static void put_record(byte_string *out, int what, int row, int column, int id)
{
    uint8_t record[] = {(uint8_t)what, (uint8_t)row, (uint8_t)column, (uint8_t)id};
    put_bytes(out, record, sizeof record);
}

void put_board(byte_string *out, const batch *cases, size_t index)
{
    const flipdrop_board *board = &BOARDS(cases)[index];
    piece pieces[FLIPDROP_MAX_BLOCKS];
    bool misshapen[FLIPDROP_MAX_BLOCKS + 1] = {false};
    int count = list_pieces(board, pieces), blocks = 0, loose_cells = 0;
    for (int i = 0; i < count; i++) {
        misshapen[pieces[i].id] = pieces[i].shape == NO_SHAPE;
        blocks += !misshapen[pieces[i].id];
        loose_cells += misshapen[pieces[i].id] ? pieces[i].cells : 0;
    }
    put_number(out, (uint64_t)board->rows - 1, 1);
    put_number(out, (uint64_t)board->columns - 1, 1);
    put_number(out, NO_FILL, 6);
    put_count(out, blocks, SHORT_PLACEMENTS);
    for (const piece *block = pieces; block < pieces + count; block++)
        if (block->shape != NO_SHAPE)
            put_record(out, block->shape, block->top, block->left, block->id);
    if (!may_be_invalid(cases))
        return;
    put_count(out, loose_cells, SHORT_SPOILS);
    for (int cell = 0; cell < board->rows * board->columns; cell++)
        if (misshapen[board->cells[cell]])
            put_record(out, SET_CELL, cell / board->columns, cell % board->columns,
                       board->cells[cell]);
}
