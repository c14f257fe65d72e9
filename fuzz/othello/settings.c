/* The encoding of the arguments that hold for a whole batch. */
#include "fuzz/othello/hooks.h"
#include "program/program.h"

#include <string.h>

enum { EXACT, SMALL, BELOW_2_32, BELOW_2_63, BELOW_2_64 };
/* The first code of each way to choose how many games a position gets. Lower ones give it one. */
enum { FEW_EACH = 144, SOME_EACH = 216, MANY_EACH = 248, EXACT_EACH = 255 };
enum { DEPTHS = 20, EFFORTS = 8, TABLE_SCALES = 12 };

static uint64_t take_game_number(byte_source *in, int last_form)
{
    static const uint64_t bounds[] = {
        [BELOW_2_32] = UINT64_C(1) << 32, [BELOW_2_63] = UINT64_C(1) << 63, [BELOW_2_64] = 0};
    int form = take_byte(in) % (last_form + 1);
    uint64_t number = take_number(in, 8), near = number % 1024;
    return form == EXACT ? number : form == SMALL ? near : bounds[form] - near;
}

void take_first(byte_source *in, batch *distinct, UNUSED size_t length)
{
    distinct->first = take_game_number(in, BELOW_2_63);
}

void put_first(byte_string *out, const batch *cases)
{
    put_number(out, EXACT, 1);
    put_number(out, cases->first, 8);
}

void take_seed(byte_source *in, batch *distinct, size_t length)
{
    distinct->seed = take_number(in, 8);
    take_first(in, distinct, length);
}

void put_seed(byte_string *out, const batch *cases)
{
    put_number(out, cases->seed, 8);
    put_first(out, cases);
}

void take_rollouts(byte_source *in, batch *distinct, size_t length)
{
    distinct->seed = take_number(in, 8);
    distinct->first = take_game_number(in, BELOW_2_64);
    int code = take_byte(in);
    uint64_t number = take_number(in, 2), most = MOST_GAMES / (length ? length : 1);
    uint64_t each = code < FEW_EACH     ? 1
                    : code < SOME_EACH  ? number % 10
                    : code < MANY_EACH  ? number % 70
                    : code < EXACT_EACH ? number % 600
                                        : number;
    distinct->options[EACH] = each < most ? each : most;
}

void put_rollouts(byte_string *out, const batch *cases)
{
    put_seed(out, cases);
    put_number(out, EXACT_EACH, 1);
    put_number(out, cases->options[EACH], 2);
}

/* Goes a ply deeper while the trees so far are small. They are counted, since no guess from
 * the roots alone bounds them. */
static int affordable_depth(const batch *distinct, size_t length, int wanted, int effort)
{
    enum { FREE_DEPTH = 2, LEAST_LEAVES = 16, ENGINE_SPEED_UP = 16 };
    /* The oracle counts each distinct tree once, and the faster engine every copy. */
    size_t weight = 1 + length / (ENGINE_SPEED_UP * distinct->count + 1);
    for (int depth = FREE_DEPTH; depth < wanted; depth++) {
        uint64_t leaves;
        fail_on_error(othello_perft(othello_walker(), size_of(distinct), depth,
                                    (flipdrop_convention)distinct->options[CONVENTION], 0,
                                    MOVERS(distinct), OPPONENTS(distinct), &leaves,
                                    distinct->count));
        if (leaves * weight > (uint64_t)LEAST_LEAVES << effort)
            return depth;
    }
    return wanted;
}

void take_tree(byte_source *in, batch *distinct, size_t length)
{
    int depth = take_byte(in) % DEPTHS, effort = take_byte(in) % EFFORTS;
    distinct->options[CONVENTION] = take_byte(in) % 3;
    int scale = take_byte(in);
    uint64_t units = 1 + (uint64_t)take_byte(in);
    distinct->options[TABLE_BYTES] = scale % 2 ? units << scale / 2 % TABLE_SCALES : 0;
    distinct->options[DEPTH] = (uint64_t)affordable_depth(distinct, length, depth, effort);
}

void choose_tree(uint64_t chance, batch *roots)
{
    uint8_t bytes[TREE_BYTES];
    memcpy(bytes, &chance, sizeof bytes);
    bytes[1] = EFFORTS - 1;
    byte_source in = source_of_bytes(bytes, sizeof bytes);
    take_tree(&in, roots, roots->count);
}

void put_tree(byte_string *out, const batch *cases)
{
    uint64_t table_bytes = cases->options[TABLE_BYTES], scale = 0;
    while (table_bytes >> scale > 256)
        scale++;
    put_number(out, cases->options[DEPTH], 1);
    put_number(out, EFFORTS - 1, 1);
    put_number(out, cases->options[CONVENTION], 1);
    put_number(out, table_bytes ? 2 * scale + 1 : 0, 1);
    put_number(out, table_bytes ? (table_bytes >> scale) - 1 : 0, 1);
}
