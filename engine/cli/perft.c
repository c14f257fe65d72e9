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

typedef struct request {
    perft_tree tree;
    const char *position, *side, *moves;
    shared_options shared;
    int depth;
    bool divides;
} request;

static request parse_request(int argc, char **argv)
{
    static const char *const conventions[] = {"bik", "edax", "free-pass", NULL};
    static const struct option options[] = {{"size", required_argument, NULL, 's'},
                                            {"position", required_argument, NULL, 'p'},
                                            {"moves", required_argument, NULL, 'm'},
                                            {"divide", no_argument, NULL, 'd'},
                                            {"hash", required_argument, NULL, 'H'},
                                            {"convention", required_argument, NULL, 'c'},
                                            {"shard", required_argument, NULL, 'S'},
                                            {"side", required_argument, NULL, 'i'},
                                            SHARED_OPTIONS};

    request r = {.tree.part = {0, 1}};
    for (int option; (option = next_own_option(argc, argv, options, help, &r.shared)) != -1;) {
        if (option == 's')
            r.tree.size = parse_size(optarg);
        else if (option == 'p')
            r.position = optarg;
        else if (option == 'i')
            r.side = optarg;
        else if (option == 'm')
            r.moves = optarg;
        else if (option == 'd')
            r.divides = true;
        else if (option == 'H')
            r.tree.table_bytes = parse_number("--hash", optarg, 0, 1 << 20) << 20;
        else if (option == 'c')
            r.tree.convention = parse_choice("--convention", optarg, conventions);
        else if (option == 'S')
            r.tree.part = parse_shard(optarg);
    }
    if (optind != argc - 1)
        fail("perft takes one DEPTH; try --help");
    r.depth = (int)parse_number("DEPTH", argv[optind], 0, INT_MAX);
    return r;
}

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
    request r = parse_request(argc, argv);
    implementation rules = open_backend(r.shared.backend, r.shared.threads);
    r.tree.rules = &rules;
    opening start = read_opening(r.tree.size, parse_side(r.side), r.position, r.moves);
    r.tree.size = start.size;
    subtree root = {start.mover, start.opponent, r.depth};
    printf("%" PRIu64 "\n", r.divides ? divide(&r.tree, root) : count_shard(&r.tree, root));
    implementation_close(&rules);
    finish_output();
    return EXIT_WELL;
}
