/* Random boards. Their sequence is promised for good, so every draw here must
 * keep its order and its bound. */
#include "blocks/shapes.h"
#include "core/engine.h"
#include "core/random.h"
#include "core/workers.h"

#include <string.h>

enum { CONTEST_IDS = 200, BLIND_DRAWS = 64, CHAIN_WIDTH = 3, BOARD_GRAIN = 128 };

typedef struct canvas {
    uint8_t *cells;
    int side, blocks_left;
    uint64_t random;
    uint64_t filled[FLIPDROP_MAX_SIDE]; /* for each row, bits by column */
    uint8_t unused_ids[FLIPDROP_MAX_BLOCKS];
    int unused_count;
} canvas;

static int draw(canvas *c, int bound)
{
    return (int)random_below(&c->random, (uint32_t)bound);
}

static bool fits(const canvas *c, placement place)
{
    if (place.top + place.shape->height > c->side || place.left + place.shape->width > c->side)
        return false;
    for (int row = 0; row < place.shape->height; row++)
        if (c->filled[place.top + row] >> place.left & place.shape->rows[row])
            return false;
    return true;
}

static void paint(canvas *c, placement place)
{
    uint8_t *drawn = &c->unused_ids[draw(c, c->unused_count)], id = *drawn;
    *drawn = c->unused_ids[--c->unused_count];
    c->blocks_left--;

    for (int row = 0; row < place.shape->height; row++) {
        c->filled[place.top + row] |= (uint64_t)place.shape->rows[row] << place.left;
        for (int column = 0; column < place.shape->width; column++)
            if (shape_covers(place.shape, row, column))
                c->cells[(place.top + row) * c->side + place.left + column] = id;
    }
}

/* Placements are numbered by row, column and shape, so those of the top row come first. */
static placement placement_number(const canvas *c, int number)
{
    int cell = number / SHAPES;
    return (placement){&block_shapes[number % SHAPES], cell / c->side, cell % c->side};
}

/* Draws uniformly from the placements that fit with their top in the first `rows`. */
static bool draw_placement(canvas *c, int rows, placement *place)
{
    int choices = rows * c->side * SHAPES;
    for (int i = 0; i < BLIND_DRAWS; i++)
        if (fits(c, *place = placement_number(c, draw(c, choices))))
            return true;

    int found = 0;
    for (int number = 0; number < choices; number++)
        if (fits(c, placement_number(c, number)) && draw(c, ++found) == 0)
            *place = placement_number(c, number);
    return found > 0;
}

static void scatter(canvas *c)
{
    for (placement place; c->blocks_left > 0 && draw_placement(c, c->side, &place);)
        paint(c, place);
}

static void stack(canvas *c)
{
    for (placement place; c->blocks_left > 0 && draw_placement(c, 1, &place);) {
        while (fits(c, (placement){place.shape, place.top + 1, place.left}))
            place.top++;
        paint(c, place);
    }
}

/* Removable shapes under each other, each with a gap under the one before it. */
static void hang_chain(canvas *c, int left)
{
    unsigned covered = (1u << CHAIN_WIDTH) - 1;
    for (int top = 0; c->blocks_left > 0 && top + 2 <= c->side;) {
        const shape *s = &block_shapes[draw(c, REMOVABLE_SHAPES)];
        int indent = draw(c, CHAIN_WIDTH - s->width + 1);
        unsigned bottom = s->rows[s->height - 1], gaps = bottom & ~(unsigned)s->rows[0];
        if (top + s->height > c->side || !(gaps << indent & covered))
            continue;
        paint(c, (placement){s, top, left + indent});
        covered = bottom << indent;
        top += s->height;
    }
}

static void chain(canvas *c)
{
    int lefts[FLIPDROP_MAX_SIDE / CHAIN_WIDTH], count = c->side / CHAIN_WIDTH;
    int margin = draw(c, c->side % CHAIN_WIDTH + 1);
    for (int i = 0; i < count; i++)
        lefts[i] = margin + i * CHAIN_WIDTH;
    while (count > 0 && c->blocks_left > 0) {
        int *drawn = &lefts[draw(c, count)];
        hang_chain(c, *drawn);
        *drawn = lefts[--count];
    }
}

typedef struct order {
    flipdrop_style style;
    int side, blocks;
    uint64_t seed, first;
    uint8_t *cells;
} order;

static void generate_board(const order *o, size_t index)
{
    static void (*const styles[])(canvas *) = {
        [FLIPDROP_SCATTER] = scatter, [FLIPDROP_STACK] = stack, [FLIPDROP_CHAIN] = chain};
    size_t area = (size_t)o->side * (size_t)o->side;
    uint64_t kind = (uint64_t)o->style << 16 | (uint64_t)o->side << 8 | (uint64_t)o->blocks;
    canvas c = {.cells = o->cells + index * area,
                .side = o->side,
                .blocks_left = o->blocks,
                .random = sequence_key(o->seed, kind, o->first + index),
                .unused_count = o->blocks > CONTEST_IDS ? FLIPDROP_MAX_BLOCKS : CONTEST_IDS};
    for (int i = 0; i < c.unused_count; i++)
        c.unused_ids[i] = (uint8_t)(i + 1);
    memset(c.cells, 0, area);
    styles[o->style](&c);
}

static void generate_worker(work *shared)
{
    for (range r; take_range(shared, &r);)
        for (size_t i = 0; i < r.count; i++)
            generate_board(shared->job, r.start + i);
}

flipdrop_error flipdrop_blocks_generate(flipdrop_engine *engine, flipdrop_style style, int side,
                                        int blocks, uint64_t seed, uint64_t first, uint8_t *cells,
                                        size_t count)
{
    if ((unsigned)style > FLIPDROP_CHAIN || side < 1 || side > FLIPDROP_MAX_SIDE || blocks < 0 ||
        blocks > FLIPDROP_MAX_BLOCKS)
        return FLIPDROP_ERROR_ARGUMENT;
    order o = {style, side, blocks, seed, first, cells};
    run_workers(engine->threads, generate_worker, &o, count, BOARD_GRAIN);
    return FLIPDROP_OK;
}
