#include "fuzz/core/verdict.h"

#include "program/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_message(const verdict *found)
{
    fprintf(stderr, "%s: %s\n", found->backend, found->message);
}

const implementation input_maker = {.name = "the draw function"};

static verdict own = {.backend = ""};
static verdict *current = &own;
static void (*announce)(const verdict *found) = print_message;

void redirect_verdicts(verdict *place, void (*on_divergence)(const verdict *found))
{
    current = place;
    blame(NULL);
    announce = on_divergence;
}

void blame(const implementation *rules)
{
    blame_function(rules, NULL, NULL);
}

void blame_function(const implementation *rules, const char *stem, const char *suffix)
{
    current->backend = rules ? rules->name : "";
    current->function[0] = stem;
    current->function[1] = suffix;
}

void blame_case(size_t index)
{
    current->culprit = index;
}

void blame_tree(int root, int depth)
{
    current->tree_root = root;
    current->tree_depth = depth;
}

void blame_place(int place)
{
    current->has_place = place >= 0;
    current->place = place;
}

void blame_values(uint64_t expected, uint64_t actual)
{
    current->expected = expected;
    current->actual = actual;
}

FILE *open_details(void)
{
    FILE *out = fmemopen(current->details, sizeof current->details - 1, "w");
    if (!out)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
    return out;
}

void diverge(const char *topic, const char *format, ...)
{
    current->kind = DIVERGED;
    snprintf(current->topic, sizeof current->topic, "%s", topic);
    int used = snprintf(current->message, sizeof current->message, "%s: ", current->topic);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current->message + used, sizeof current->message - (size_t)used, format, arguments);
    va_end(arguments);
    announce(current);
    abort();
}

void expect_error(const char *call, flipdrop_error expected, flipdrop_error actual)
{
    EXPECT(actual == expected, call, "expected \"%s\", got \"%s\"", flipdrop_error_text(expected),
           flipdrop_error_text(actual));
}
