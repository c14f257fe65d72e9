#include "cli/commands.h"
#include "cli/options.h"
#include "cli/pipeline.h"
#include "formats/write.h"
#include "ops/blocks/blocks.h"

static const char HELP[] =
    "usage: flipdrop blocks gen --count N [OPTIONS]\n"
    "\n"
    "Prints random valid boards, one line of JSON each. A seed gives the same bytes on\n"
    "every machine and in every release, and a smaller count gives a prefix of them.\n"
    "\n"
    "  --count N        how many boards\n"
    "  --size N         the side, from 1 to 64 (default: 10)\n"
    "  --blocks N       up to 255; a board has fewer if no more fit (default: 8 for\n"
    "                   every 100 cells, at least 1 and at most 200)\n"
    "  --style NAME     scatter (the default): shapes and places drawn uniformly\n"
    "                   stack: blocks dropped until they rest\n"
    "                   chain: each block waits on one above it, and all can go\n"
    "  --seed S         the default is 0\n" SHARED_HELP "\n"
    "examples:\n"
    "  flipdrop blocks gen --count 1 --style stack | flipdrop blocks solve --explain\n"
    "  flipdrop blocks gen --count 1000 --size 50 --blocks 200 > boards.jsonl\n";

/* In the order of flipdrop_style. */
static const char *const STYLES[] = {"scatter", "stack", "chain", NULL};

enum { CELLS_IN_JOB = 1 << 16, MOST_THREADS = 32 };

typedef struct generator {
    int side, blocks, style;
    uint64_t seed;
    numbers boards;
} generator;

static bool take_boards(void *context, job *next)
{
    generator *self = context;
    return take_numbers(&self->boards, next);
}

/* Boards are the same on every backend, so the reference borrows the portable engine. */
static void generate(const generator *self, const implementation *rules, const job *current,
                     uint8_t *cells)
{
    flipdrop_engine *borrowed = NULL;
    if (!rules->engine)
        fail_on_error(flipdrop_engine_new("portable", &borrowed));
    fail_on_error(flipdrop_blocks_generate(borrowed ? borrowed : rules->engine, self->style,
                                           self->side, self->blocks, self->seed, current->first,
                                           cells, current->count));
    flipdrop_engine_free(borrowed);
}

static void print_boards(const void *context, const implementation *rules, job *current)
{
    const generator *self = context;
    size_t area = (size_t)self->side * (size_t)self->side;
    uint8_t *cells = buffer_array(&current->cases, current->count, area);
    generate(self, rules, current, cells);
    for (size_t i = 0; i < current->count; i++) {
        flipdrop_board board = {cells + i * area, self->side, self->side};
        char *out = buffer_room(&current->output, max_board_text(self->side, self->side));
        buffer_keep(&current->output, write_board(out, &board));
    }
}

static int usual_blocks(int side)
{
    int blocks = side * side * 8 / 100;
    return blocks < 1 ? 1 : blocks > CONTEST_MOST_BLOCKS ? CONTEST_MOST_BLOCKS : blocks;
}

int blocks_gen_command(int argc, char **argv)
{
    generator self = {.side = 10, .blocks = -1};
    pipeline plan = {
        .context = &self, .take = take_boards, .work = print_boards, .most_threads = MOST_THREADS};
    const char *count_text = NULL;
    const option_row table[] = {
        {"count", .text = &count_text},
        {"size", .small_number = &self.side, .least = 1, .most = FLIPDROP_MAX_SIDE},
        {"blocks", .small_number = &self.blocks, .most = FLIPDROP_MAX_BLOCKS},
        {"style", .choice = &self.style, .choices = STYLES},
        {"seed", .number = &self.seed, .most = UINT64_MAX},
        SHARED_OPTIONS(plan.options),
    };
    read_options(argc, argv, HELP, table);
    self.boards.end = parse_count(argc, argv, count_text);
    self.boards.step = (size_t)(CELLS_IN_JOB / (self.side * self.side));
    if (self.blocks < 0)
        self.blocks = usual_blocks(self.side);
    pipeline_run(&plan);
    return EXIT_WELL;
}
