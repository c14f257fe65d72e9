/* A pair's case as a line of case.txt: the values of its draws, in order. */
#include "fuzz/pairs/hooks.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void print_values_drawn(FILE *out, drawn_case drawn)
{
    for (uint32_t i = 0; i < drawn.count; i++)
        fprintf(out, drawn.draws[i].bound ? "%s%" PRIu64 : "%s0x%016" PRIx64, i ? ", " : "",
                drawn.draws[i].value);
}

void write_draws(FILE *out, const batch *cases, size_t index)
{
    print_values_drawn(out, DRAWN(cases)[index]);
    fputc('\n', out);
}

static const char *read_values(const char **text, drawn_case *given)
{
    while (*(*text += strspn(*text, ", \t\r")) && **text != '\n') {
        char *end;
        errno = 0;
        uint64_t value = strtoull(*text, &end, strncasecmp(*text, "0x", 2) == 0 ? 16 : 10);
        if (!isdigit((unsigned char)**text) || errno)
            return "each line must hold only numbers, in decimal or after 0x";
        APPEND(given->draws, given->count, (draw){.value = value});
        *text = end;
    }
    return NULL;
}

static const char *take_values(drawn_case given, batch *cases, size_t index)
{
    replayer again = replayer_of(given);
    draw_case(&again.drawer, cases, index);
    drawn_case made = DRAWN(cases)[index];
    for (uint32_t i = 0; i < made.count && i < given.count; i++)
        if (made.draws[i].value != given.draws[i].value)
            return made.draws[i].bound ? "a number is too large for its draw or argument"
                                       : "a board has a bit that its kind of argument forbids";
    return made.count != given.count ? "each line must have one number for each draw or argument"
           : made.is_rejected        ? "the draw function rejects one of them"
                                     : NULL;
}

const char *read_draws(const char *text, size_t size, batch *cases)
{
    const char *complaint = strlen(text) < size ? "it is not ASCII text" : NULL;
    text += strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    while (!complaint && *(text += strspn(text, " \t\r\n"))) {
        drawn_case given = {0};
        batch_resize(cases, cases->count + 1);
        complaint = read_values(&text, &given);
        complaint = complaint ? complaint : take_values(given, cases, cases->count - 1);
        free(given.draws);
    }
    return complaint || cases->count > 0 ? complaint : "it holds no case";
}
