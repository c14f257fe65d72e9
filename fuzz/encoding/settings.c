#include "fuzz/encoding/settings.h"

#include "fuzz/rules/batches.h"

enum { EXACT, SMALL, BELOW_2_32, BELOW_2_63, FIRST_FORMS };
enum { DEPTHS = 20, FREE_DEPTH = 2, EFFORTS = 8, LEAST_LEAVES = 128, ENGINE_SHARE = 16 };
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

/* A guess at the leaves below a position: each ply has about as many moves as that
 * side has now, and no more than there are empty squares. */
static double guessed_leaves(int empties, const int moves[2], int depth)
{
    double leaves = 1;
    for (int ply = 0; ply < depth && ply < empties && moves[0] + moves[1] > 0; ply++) {
        int width = moves[ply % 2] + ply / 2;
        width = width < empties - ply ? width : empties - ply;
        leaves *= width > 0 ? width : 1;
    }
    return leaves;
}

static int affordable_depth(const settings *chosen, const batch *distinct, size_t length)
{
    int size = distinct->operation->size;
    double leaves[DEPTHS] = {0};
    for (size_t i = 0; i < distinct->count && chosen->depth > FREE_DEPTH; i++) {
        sides root = position_at(distinct, i);
        int moves[2] = {disc_count(oracle_moves(size, root)),
                        disc_count(oracle_moves(size, swapped(root)))};
        for (int depth = 0; depth <= chosen->depth; depth++)
            leaves[depth] +=
                guessed_leaves(size * size - disc_count(root.mover | root.opponent), moves, depth);
    }
    /* The reference counts each distinct tree once, and the faster engine every copy. */
    size_t weight = 1 + length / (ENGINE_SHARE * distinct->count + 1);
    int depth = chosen->depth;
    while (depth > FREE_DEPTH && leaves[depth] * (double)weight > LEAST_LEAVES << chosen->effort)
        depth--;
    return depth;
}

void apply_settings(const settings *chosen, batch *input, batch *distinct)
{
    input->seed = distinct->seed = chosen->seed;
    input->first = distinct->first = chosen->first;
    input->convention = distinct->convention = chosen->convention;
    input->table_bytes = distinct->table_bytes = chosen->table_bytes;
    input->depth = distinct->depth = affordable_depth(chosen, distinct, input->count);
}
