#include "fuzz/othello/settings.h"

#include "fuzz/othello/squares.h"
#include "program/program.h"

enum { EXACT, SMALL, BELOW_2_32, BELOW_2_63, FIRST_FORMS };
enum { DEPTHS = 20, FREE_DEPTH = 2, EFFORTS = 8, LEAST_LEAVES = 16, ENGINE_SHARE = 16 };
enum { TABLE_SCALES = 12 };

static uint64_t take_first(byte_source *in)
{
    int form = take_byte(in) % FIRST_FORMS;
    uint64_t number = take_number(in, 8), near = number % 1024;
    if (form == EXACT || form == SMALL)
        return form == EXACT ? number : near;
    return ((uint64_t)1 << (form == BELOW_2_32 ? 32 : 63)) - near;
}

settings take_settings(byte_source *in, const operation *op)
{
    settings chosen = {0};
    if (op->input == INPUT_SEED)
        chosen.seed = take_number(in, 8);
    if (op->input == INPUT_SEED || op->input == INPUT_PLAYED_GAMES)
        chosen.first = take_first(in);
    if (op->input == INPUT_TREES) {
        chosen.depth = take_byte(in) % DEPTHS;
        chosen.effort = take_byte(in) % EFFORTS;
        chosen.convention = (flipdrop_convention)(take_byte(in) % 3);
        int scale = take_byte(in);
        size_t units = 1 + (size_t)take_byte(in);
        chosen.table_bytes = scale % 2 ? units << scale / 2 % TABLE_SCALES : 0;
    }
    return chosen;
}

void put_settings(byte_string *out, const batch *input)
{
    input_kind kind = input->operation->input;
    if (kind == INPUT_SEED)
        put_number(out, input->seed, 8);
    if (kind == INPUT_SEED || kind == INPUT_PLAYED_GAMES) {
        put_number(out, EXACT, 1);
        put_number(out, input->first, 8);
    }
    if (kind == INPUT_TREES) {
        unsigned scale = 0;
        while (input->table_bytes >> scale > 256)
            scale++;
        put_number(out, (uint64_t)input->depth, 1);
        put_number(out, EFFORTS - 1, 1);
        put_number(out, input->convention, 1);
        put_number(out, input->table_bytes ? 2 * scale + 1 : 0, 1);
        put_number(out, input->table_bytes ? (input->table_bytes >> scale) - 1 : 0, 1);
    }
}

/* Goes a ply deeper while the tree so far is small. It is counted, since no guess from
 * the roots alone bounds it. */
static int affordable_depth(const settings *chosen, const batch *distinct, size_t length)
{
    /* The reference counts each distinct tree once, and the faster engine every copy. */
    size_t weight = 1 + length / (ENGINE_SHARE * distinct->count + 1);
    int size = distinct->operation->size, depth = FREE_DEPTH;
    for (; depth < chosen->depth; depth++) {
        uint64_t leaves;
        fail_on_error(othello_of(oracle(), size)
                          ->perft(oracle(), size, depth, chosen->convention, 0, distinct->mover,
                                  distinct->opponent, &leaves, distinct->count));
        if (leaves * weight > (uint64_t)LEAST_LEAVES << chosen->effort)
            return depth;
    }
    return chosen->depth;
}

void apply_settings(const settings *chosen, batch *input, batch *distinct)
{
    input->seed = distinct->seed = chosen->seed;
    input->first = distinct->first = chosen->first;
    input->convention = distinct->convention = chosen->convention;
    input->table_bytes = distinct->table_bytes = chosen->table_bytes;
    input->depth = distinct->depth = affordable_depth(chosen, distinct, input->count);
}
