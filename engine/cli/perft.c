/* flipdrop othello perft */
#include "cli/commands.h"
#include "cli/opening.h"
#include "cli/options.h"
#include "cli/perft_tree.h"
#include "ops/registry.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

static const char help[] =
    "usage: flipdrop othello perft DEPTH [OPTIONS]\n\n"
    "Counts the leaves DEPTH plies below a position. The count is the last line.\n\n"
    "options:\n"
    "  --size 6|8         the board (default: that of --position, or 8)\n"
    "  --position P       start from 64 or 36 squares (X, O, -) and the side to move\n"
    "  --side X|O         " SIDE_HELP "  --moves T          first play this transcript\n"
    "  --divide           first print each move with its own count\n"
    "  --hash MIB         merge equal and symmetric positions in this much memory (default 0)\n"
    "  --convention NAME  bik: a pass is a ply, and a finished game a leaf (default)\n"
    "                     edax: a pass is a ply, and a finished game is dropped\n"
    "                     free-pass: a pass costs no ply, and a finished game is a leaf\n"
    "  --shard I/N        count only part I, from 0, of N; the parts add up to the whole\n"
    "  --backend NAME     auto (default), or one of `flipdrop backends`\n"
    "  --threads N        default: all processors\n\n"
    "examples:\n"
    "  flipdrop othello perft 11\n"
    "  flipdrop othello perft 14 --hash 256\n"
    "  flipdrop othello perft 6 --moves f5d6c3 --divide\n";

static uint64_t divide(const perft_tree *tree, subtree root)
{
    uint64_t legal = legal_moves_of(tree, root), total = 0;
    subtree passed = child_of(tree, root, FLIPDROP_PASS);
    if (root.depth == 0 || (!legal && !legal_moves_of(tree, passed)))
        return count_shard(tree, root);
    if (!legal) {
        total = count_shard(tree, passed);
        printf("pass: %" PRIu64 "\n", total);
    }
    for (; legal; legal &= legal - 1) {
        int square = __builtin_ctzll(legal);
        uint64_t leaves = count_shard(tree, child_of(tree, root, square));
        printf("%c%c: %" PRIu64 "\n", 'a' + square % 8, '1' + square / 8, leaves);
        finish_output();
        total = add_counts(total, leaves);
    }
    return total;
}

int othello_perft_command(int argc, char **argv)
{
    static const char *const conventions[] = {"bik", "edax", "free-pass", NULL};
    const char *position = NULL, *side = NULL, *moves = NULL;
    int size = 0, convention = FLIPDROP_PERFT_BIK, hash_mib = 0;
    bool divides = false;
    shard part = {0, 1};
    shared_options shared = {.backend = "auto"};
    const option_row table[] = {
        {"size", .board_size = &size},
        {"position", .text = &position},
        {"moves", .text = &moves},
        {"side", .text = &side},
        {"divide", .flag = &divides},
        {"hash", .small_number = &hash_mib, .most = 1 << 20},
        {"convention", .choice = &convention, .choices = conventions},
        {"shard", .shard = &part},
        SHARED_OPTIONS(shared),
    };
    read_options(argc, argv, help, table);
    if (optind != argc - 1)
        fail("perft takes one DEPTH; try --help");
    int depth = (int)parse_number("DEPTH", argv[optind], 0, INT_MAX);

    implementation rules = open_backend(shared.backend, shared.threads);
    opening start = read_opening(size, parse_side(side), position, moves);
    perft_tree tree = {&rules, start.size, convention, (size_t)hash_mib << 20, part};
    subtree root = {start.mover, start.opponent, depth};
    printf("%" PRIu64 "\n", divides ? divide(&tree, root) : count_shard(&tree, root));
    implementation_close(&rules);
    finish_output();
    return EXIT_WELL;
}
