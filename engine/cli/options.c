#include "cli/options.h"

#include <flipdrop.h>
#include <strings.h>
#include <unistd.h>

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
