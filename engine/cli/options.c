#include "cli/options.h"

#include "cli/buffer.h"

#include <flipdrop.h>
#include <stdlib.h>
#include <unistd.h>

int next_own_option(int argc, char **argv, const struct option *options, const char *help,
                    shared_options *shared)
{
    if (!shared->backend)
        shared->backend = "auto";
    for (;;) {
        int option = next_option(argc, argv, options);
        if (option == 'b') {
            shared->backend = optarg;
        } else if (option == 't') {
            shared->threads = (int)parse_number("--threads", optarg, 1, FLIPDROP_MAX_THREADS);
        } else if (option == 'h') {
            write_output(help, strlen(help));
            exit(EXIT_WELL);
        } else {
            return option;
        }
    }
}

int parse_side(const char *text)
{
    static const char *const names[] = {"X", "O", "black", "white"};
    for (int i = 0; text && i < 4; i++)
        if (strcasecmp(text, names[i]) == 0)
            return i % 2;
    return text ? parse_choice("--side", text, (const char *const[]){"X", "O", NULL})
                : FLIPDROP_SIDE_UNKNOWN;
}

uint64_t parse_count(int argc, char **argv, const char *text)
{
    if (optind < argc)
        fail("gen takes no operand, but was given '%s'; the number goes after --count",
             argv[optind]);
    if (!text)
        fail("gen needs --count N");
    return parse_number("--count", text, 0, UINT64_MAX);
}

void refuse_terminal(void)
{
    if (isatty(STDOUT_FILENO))
        fail("--output plies is binary; send it to a file or a pipe");
}
