#include "formats/write.h"
#include "fuzz/blocks/hooks.h"
#include "fuzz/core/differential.h"
#include "fuzz/core/records.h"
#include "program/program.h"
#include "reference/blocks.h"

#include <stdlib.h>
#include <string.h>

static int lowest_free_id(const bool *used)
{
    for (int id = 1; id <= CONTEST_MOST_BLOCKS; id++)
        if (!used[id])
            return id;
    return 0;
}

/* Squares the board off, and drops the blocks for which it has no room or no id. */
static void keep_contest_limits(batch *cases, size_t index)
{
    const flipdrop_board *board = &BOARDS(cases)[index];
    int side = board->rows > board->columns ? board->rows : board->columns;
    side = side < CONTEST_LEAST_SIDE ? CONTEST_LEAST_SIDE : side;
    side = side > CONTEST_MOST_SIDE ? CONTEST_MOST_SIDE : side;
    piece pieces[FLIPDROP_MAX_BLOCKS];
    bool used[CONTEST_MOST_BLOCKS + 1] = {false};
    canvas kept;
    canvas_clear(&kept, side, side);
    int count = list_pieces(board, pieces);
    for (const piece *block = pieces; block < pieces + count; block++) {
        int id = block->id <= CONTEST_MOST_BLOCKS ? block->id : lowest_free_id(used);
        if (id && block->shape != NO_SHAPE && block->bottom < side && block->right < side) {
            canvas_paint(&kept, block->shape, block->top, block->left, id);
            used[id] = true;
        }
    }
    canvas_store(&kept, cases, index);
}

static void draw_culprit(FILE *out, const batch *cases, const verdict *found)
{
    draw_board(out, &BOARDS(cases)[found->culprit]);
}

static void write_cells(FILE *out, const flipdrop_board *board, bool ends_line)
{
    char *text = allocate(max_board_text(board->rows, board->columns), 1);
    fwrite(text, 1, (size_t)(write_board(text, board) - text) - !ends_line, out);
    free(text);
}

static void write_line(FILE *out, const batch *cases, size_t index)
{
    write_cells(out, &BOARDS(cases)[index], true);
}

static void write_json(FILE *out, const batch *cases, size_t index)
{
    fputs("{\"game\": \"blocks\", \"cells\": ", out);
    write_cells(out, &BOARDS(cases)[index], false);
    fputc('}', out);
}

static const char *take_record(const flipdrop_batch *read, batch *cases, size_t index)
{
    const flipdrop_board *board = read->boards;
    memcpy(resize_board(cases, index, board->rows, board->columns), board->cells,
           board_area(board));
    bool misshapen = ref_first_bad_block(board->cells, board->rows, board->columns);
    return misshapen && !may_be_invalid(cases) ? "a block is not a J, L or T" : NULL;
}

static const char *read_boards(const char *text, size_t size, batch *cases)
{
    return read_records(text, size, FLIPDROP_FORMAT_BOARDS, take_record, cases);
}

// clang-format off
#define OF_BOARDS \
    .longest = 4200, .fillers = 4, .take_case = take_board, .put_case = put_board, \
    .keep_promises = keep_contest_limits, .has_no_batch_form = true, .exhaust = exhaust_layouts, \
    .generate = generate_boards, .bulk_length = 256, .bulk_cases = 300000, .bulk_weight = 2, \
    .sweeps = {{"5x5 layouts", 219476, true, sweep_5_by_5}, \
               {"6x5 layouts", 3874879, false, sweep_6_by_5}}, \
    .reward = reward_boards, .shrink_case = shrink_board, .draw = draw_culprit, \
    .write_case = write_line, .read_cases = read_boards, .write_json = write_json
// clang-format on

static const case_kind valid_boards = {&valid_boards_kind, OF_BOARDS, .random_inputs = 300};
static const case_kind any_boards = {&any_boards_kind, OF_BOARDS, .random_inputs = 200};

/* Solve takes invalid boards on trust, yet they must not spoil their neighbours' answers. */
static void solve_among_invalid(UNUSED const target *test, const implementation *rules,
                                const batch *input, const answer *expected)
{
    enum { CHECKED_BOARDS = 16 }; /* the reference is slow, and later boards are mostly copies */
    const int32_t *verdicts = expected->values[0];
    int32_t *removed = allocate(input->count, sizeof *removed);
    expect_error("solve", FLIPDROP_OK, blocks_solve(rules, BOARDS(input), removed, input->count));
    for (size_t i = 1; i < input->count && i < CHECKED_BOARDS; i++) {
        int32_t alone;
        if (verdicts[i] != 0 || verdicts[i - 1] == 0)
            continue;
        fail_on_error(blocks_solve(&reference, &BOARDS(input)[i], &alone, 1));
        blame_case(i);
        expect_value("removed", &number_type, &alone, &removed[i]);
    }
    blame_case(0);
    free(removed);
}

static const case_kind *const kinds[] = {&valid_boards, &any_boards, NULL};

static const extras blocks_extras[] = {
    {"blocks.solve", .try_known_answer = try_known_board},
    {"blocks.validate", .try_other_forms = solve_among_invalid},
    {0},
};

static const target targets[] = {
    {"blocks.explain", run_blocks_explain, .encoded_like = "blocks.validate"},
    {"blocks.generate", .run = run_blocks_generate},
    {0},
};

const suite blocks_suite = {kinds, blocks_extras, .targets = targets, .misuse = misuse_blocks};
