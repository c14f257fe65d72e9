#include "ops/blocks/blocks.h"
#include "program/program.h"
#include "reference/blocks.h"

static void print_number(FILE *out, uint64_t number)
{
    fprintf(out, "%d", (int32_t)number);
}

const value_type number_type = {
    sizeof(int32_t), .fields = (const value_field[]){{WHOLE_VALUE(int32_t, print_number)}, {0}}};

static flipdrop_error each_board(int (*rule)(const unsigned char *, int, int), const batch *in,
                                 int32_t *numbers)
{
    for (size_t i = 0; i < in->count; i++) {
        int rows = BOARDS(in)[i].rows, columns = BOARDS(in)[i].columns;
        bool fits = rows >= 1 && rows <= 64 && columns >= 1 && columns <= 64;
        numbers[i] = fits ? rule(BOARDS(in)[i].cells, rows, columns) : FLIPDROP_BAD_SIDE;
    }
    return FLIPDROP_OK;
}

static flipdrop_error solve_on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_blocks_solve(engine, BOARDS(in), out->values[0], in->count);
}

static flipdrop_error solve_on_reference(UNUSED void *context, const batch *in, answer *out)
{
    return each_board(ref_removable_blocks, in, out->values[0]);
}

static const operation solve = {"blocks.solve",     0,
                                &valid_boards_kind, {{"removed", &number_type}},
                                solve_on_engine,    .reference.function = solve_on_reference};

static flipdrop_error validate_on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_blocks_validate(engine, BOARDS(in), out->values[0], in->count);
}

static flipdrop_error validate_on_reference(UNUSED void *context, const batch *in, answer *out)
{
    return each_board(ref_first_bad_block, in, out->values[0]);
}

static const operation validate = {"blocks.validate",  0,
                                   &any_boards_kind,   {{"verdict", &number_type}},
                                   validate_on_engine, .reference.function = validate_on_reference};

const operation *blocks_operation_at(size_t index)
{
    static const operation *const all[] = {&solve, &validate};
    return index < LENGTH(all) ? all[index] : NULL;
}

flipdrop_error blocks_solve(const implementation *rules, const flipdrop_board *boards,
                            int32_t *removed, size_t count)
{
    batch in = {&solve, count, .columns = {(void *)boards}};
    return run_operation(rules, &in, &(answer){.values = {removed}});
}

flipdrop_error blocks_validate(const implementation *rules, const flipdrop_board *boards,
                               int32_t *verdicts, size_t count)
{
    batch in = {&validate, count, .columns = {(void *)boards}};
    return run_operation(rules, &in, &(answer){.values = {verdicts}});
}
