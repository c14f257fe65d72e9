#include "cli/commands.h"
#include "cli/helper.h"
#include "ops/registry.h"
#include "program/guard.h"
#include "program/program.h"

#include <stdio.h>
#include <string.h>

static int backends_command(int argc, char **argv);

static const struct command {
    const char *game, *name; /* `game` is NULL for a command of one word */
    int (*run)(int argc, char **argv);
    const char *purpose;
} commands[] = {
    {"blocks", "solve", blocks_solve_command, "count the blocks that can be removed"},
    {"blocks", "gen", blocks_gen_command, "print random boards"},
    {"othello", "replay", othello_replay_command, "play and check recorded games"},
    {"othello", "gen", othello_gen_command, "play random games"},
    {"othello", "perft", othello_perft_command, "count the leaves of the game tree"},
    {NULL, "backends", backends_command, "list the backends that can run here"},
    {NULL, "check", run_compiled_helper, "compare every backend with the reference"},
    {NULL, "perft", run_python_helper, "count the game tree of your own engine and its naive twin"},
    {NULL, "prove", run_python_helper, "show that code is right for every position"},
    {NULL, "bench", run_compiled_helper, "time every operation on every backend"},
    {NULL, "fuzz", run_python_helper, "run libFuzzer and AFL++"},
    {NULL, "corpus", run_python_helper, "add findings to the corpus, merge and minimize it"},
    {NULL, "compare", run_python_helper, "tell whether one build is slower than another"},
    {NULL, "regress", run_python_helper, "check this build and compare it with a revision"},
    {NULL, "report", run_python_helper, "turn results into tables and charts"},
    {NULL, "stress", run_python_helper, "find the input that breaks a contest solution"},
    {NULL, "cluster", run_python_helper, "run shards on Slurm, and merge them"},
};
static const struct command *const commands_end = commands + sizeof commands / sizeof *commands;

static int backends_command(int argc, char **argv)
{
    static const char help[] =
        "usage: flipdrop backends\n\n"
        "Lists the backends that can run here, best first.\n\n"
        "examples:\n"
        "  flipdrop othello perft 11 --backend \"$(flipdrop backends | head -n 1)\"\n";
    read_options(argc, argv, help, &(option_row){0});
    if (optind < argc)
        fail("backends takes no arguments, but got '%s'", argv[optind]);
    for (size_t i = 0; implementation_name(i); i++)
        fprintf(results_stream(), "%s\n", implementation_name(i));
    finish_output();
    return EXIT_WELL;
}

static void print_usage(FILE *out)
{
    fputs("usage: flipdrop COMMAND [ARGUMENTS]\n\ncommands:\n", out);
    for (const struct command *c = commands; c < commands_end; c++) {
        int width = fprintf(out, "  %s%s%s", c->game ? c->game : "", c->game ? " " : "", c->name);
        fprintf(out, "%*s%s\n", 19 - width, "", c->purpose);
    }
    fputs("\nEach command has --help. `flipdrop --version` gives the release.\n"
          "Exit status: 0 all is well, 1 a finding, 2 the job could not be done.\n\n"
          "examples:\n"
          "  flipdrop blocks gen --count 3 | flipdrop blocks solve\n"
          "  flipdrop othello gen --count 1000000 --output summary\n"
          "  flipdrop stress blocks solution.py\n",
          out);
}

static bool is(const char *word, const char *expected)
{
    return word && expected && strcmp(word, expected) == 0;
}

static bool asks_for_help(const char *word)
{
    return is(word, "--help") || is(word, "-h") || is(word, "help");
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : NULL, *second = argc > 2 ? argv[2] : NULL;
    bool names_game = false;
    for (const struct command *c = commands; c < commands_end; c++) {
        int words = c->game ? 2 : 1;
        if (c->game ? is(first, c->game) && is(second, c->name) : is(first, c->name)) {
            guard_files(argc - words, argv + words);
            return c->run(argc - words, argv + words);
        }
        names_game |= is(first, c->game);
    }

    const char *word = names_game ? second : first;
    if (is(word, "--version")) {
        printf("flipdrop %s\n", flipdrop_version());
    } else if (asks_for_help(word)) {
        print_usage(stdout);
    } else if (word) {
        fail("unknown command '%s'; try flipdrop --help", word);
    } else {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    finish_output();
    return EXIT_WELL;
}
