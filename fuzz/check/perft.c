#include "fuzz/check/perft.h"

#include "fuzz/check/text.h"
#include "fuzz/games/hooks.h"
#include "fuzz/registry.h"
#include "ops/candidate/load.h"
#include "program/supervisor.h"

#include <inttypes.h>
#include <stdlib.h>

static const char help[] =
    "usage: flipdrop perft DEPTH [game.NAME] [options]\n\n"
    "Counts the leaves of your game's tree, on one core, with both sides in step. If they differ\n"
    "anywhere, prints the first position where they do. For Othello, see `flipdrop othello "
    "perft`.\n\n"
    "  --candidate FILE      your C, C++ or shared library; repeat it for code in several\n"
    "                        files (default: any flipdrop.toml here)\n"
    "  --position TEXT       start from this position (default startpos)\n"
    "  --moves 'NAME ...'    play these moves first, trying the other moves on the way\n"
    "  --divide              first print each move with its own count\n"
    "  --positions FILE      also test any count that this file states for the position\n"
    "  --backend NAME        test only this fast side\n"
    "  --sanitize WHICH      build the candidate with sanitizers: all, address or none\n"
    "  --time-limit SECONDS  report a hang after this long in one position (default 10)\n\n"
    "examples:\n"
    "  flipdrop perft 8 --candidate connect4.c\n"
    "  flipdrop perft 3 game.chess --moves 'e2e4 e7e5' --divide\n";

typedef struct request {
    const char *pattern, *position, *moves, *backend;
    int depth;
    bool divides;
    double time_limit;
    const target *test;
    byte_string input;
} request;

static request parse_request(int argc, char **argv)
{
    request self = {"game.*", "startpos", "", .time_limit = CANDIDATE_HANG_SECONDS};
    const option_row table[] = {
        {"position", .text = &self.position},        {"moves", .text = &self.moves},
        {"divide", .flag = &self.divides},           {"backend", .text = &self.backend},
        {"time-limit", .seconds = &self.time_limit}, {0},
    };
    read_options(argc, argv, help, table);
    if (optind == argc || argc - optind > 2)
        fail("perft takes a depth, and perhaps a game; put a position or moves in quotes");
    self.depth = (int)parse_number("the depth", argv[optind], 0, FLIPDROP_MAX_PLIES);
    if (optind + 1 < argc)
        self.pattern =
            formatted(strchr(argv[optind + 1], '.') ? "%s" : "game.%s", argv[optind + 1]);
    return self;
}

static const target *choose_game(const char *pattern)
{
    const target *chosen = NULL, *each;
    for (size_t i = 0; (each = target_at(i)); i++) {
        if (!pattern_matches("game.*", each->name) || !pattern_matches(pattern, each->name))
            continue;
        if (chosen)
            fail("name one game, such as %s or %s", chosen->name, each->name);
        chosen = each;
    }
    if (!chosen)
        fail("%s has no FLIPDROP_GAME that matches '%s'; `flipdrop check --list` names its games, "
             "and "
             "several moves go in quotes",
             candidate_label(), pattern);
    return chosen;
}

typedef struct subtotal {
    move_name name;
    uint64_t leaves;
} subtotal;

static int by_name(const void *left, const void *right)
{
    return strcmp(((const subtotal *)left)->name.text, ((const subtotal *)right)->name.text);
}

/* Nothing is printed until all is known to be well. */
static void count_tree(const void *context, UNUSED scene *own)
{
    const request *self = context;
    static subtotal parts[FLIPDROP_MAX_MOVES];
    lockstep *game = lockstep_for(self->test);
    variation line =
        variation_decode(first_line(self->test->operation), self->input.data, self->input.size);
    follow_variation(game, line);
    if (game->ply + self->depth > FLIPDROP_MAX_PLIES)
        fail("the moves and the depth come to more than %d plies", FLIPDROP_MAX_PLIES);
    blame_tree(game->ply, self->depth);
    /* One ply deeper each time, so that the shallowest fault is the one found. */
    for (int depth = 2; depth < self->depth && count_leaves(game, depth) > 0;)
        depth++;
    const position *root = position_in_hand(game);
    int count = self->depth > 0 ? root->count : 0;
    uint64_t leaves = self->depth == 0;
    for (int i = 0; i < count; i++) {
        parts[i] = (subtotal){root->names[i], 1};
        if (self->depth > 1) {
            try_move(game, i);
            parts[i].leaves = count_leaves(game, self->depth - 1);
            take_back(game);
        }
        leaves += parts[i].leaves;
    }
    if (game->ply == 0)
        expect_stated_count(game, line.start, self->depth, leaves);
    end_game(game);
    free(line.start);

    qsort(parts, (size_t)count, sizeof *parts, by_name);
    for (int i = 0; self->divides && i < count; i++)
        fprintf(results_stream(), "%s: %" PRIu64 "\n", parts[i].name.text, parts[i].leaves);
    fprintf(results_stream(), "%" PRIu64 "\n", leaves);
    finish_output();
}

static int run(void *context)
{
    request *self = context;
    start_candidate(self->time_limit);
    self->test = choose_game(self->pattern);
    open_subjects(NULL, 1);
    if (self->backend && subject_index(self->backend) == subject_count())
        fail("%s is not a fast side of %s", self->backend, self->test->name);
    open_subjects(self->backend, 1);
    size_t sides = 0;
    for (size_t i = 0; subject_at(i); i++)
        sides += subject_at(i)->offers && target_applies_to(self->test, subject_at(i));
    if (sides == 0)
        fail("%s is not a fast side of %s", subject_at(0)->name, self->test->name);
    self->input = variation_exact(self->position, self->moves, self->depth);

    isolation rules = {.time_limit = self->time_limit, .shows_output = true};
    /* The user chose how the moves begin, and the rest of them are the fewest. */
    triage_rules as_given = {rules, .keeps_input = true, .has_hung = true, .options = ""};
    child *counter = start_isolated(rules, count_tree, self);
    child_wait(counter);
    if (stop_signal())
        die_by(stop_signal());
    ending kind = scene_of(counter)->verdict.kind;
    if (kind == KILLED)
        fail("the process that counted was killed (%s)", counter->cause);
    if (kind == TROUBLED)
        tell_trouble(self->test, counter);
    else if (kind != PASSED)
        fprintf(results_stream(), "FAIL  %s", triage(&as_given, self->test, counter).report);
    finish_output();
    return kind == PASSED ? EXIT_WELL : kind == TROUBLED ? EXIT_TROUBLE : EXIT_FINDING;
}

int perft_command(int argc, char **argv)
{
    static request wanted;
    wanted = parse_request(argc, argv);
    if (!candidate_label())
        fail("perft counts a game of your own: give --candidate, or use `flipdrop othello perft`");
    return supervise(run, &wanted);
}
