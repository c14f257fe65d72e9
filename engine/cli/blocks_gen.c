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
    int side, blocks;
    flipdrop_style style;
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
    static const struct option options[] = {
        {"count", required_argument, NULL, 'c'},  {"size", required_argument, NULL, 's'},
        {"blocks", required_argument, NULL, 'B'}, {"style", required_argument, NULL, 'y'},
        {"seed", required_argument, NULL, 'S'},   SHARED_OPTIONS};
    generator self = {.side = 10, .blocks = -1};
    pipeline plan = {
        .context = &self, .take = take_boards, .work = print_boards, .most_threads = MOST_THREADS};
    const char *count_text = NULL;
    for (int option; (option = next_own_option(argc, argv, options, HELP, &plan.options)) != -1;) {
        if (option == 'c')
            count_text = optarg;
        else if (option == 's')
            self.side = (int)parse_number("--size", optarg, 1, FLIPDROP_MAX_SIDE);
        else if (option == 'B')
            self.blocks = (int)parse_number("--blocks", optarg, 0, FLIPDROP_MAX_BLOCKS);
        else if (option == 'y')
            self.style = parse_choice("--style", optarg, STYLES);
        else
            self.seed = parse_number("--seed", optarg, 0, UINT64_MAX);
    }
    self.boards.end = parse_count(argc, argv, count_text);
    self.boards.step = (size_t)(CELLS_IN_JOB / (self.side * self.side));
    if (self.blocks < 0)
        self.blocks = usual_blocks(self.side);
    pipeline_run(&plan);
    return EXIT_WELL;
}
