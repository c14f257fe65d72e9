/* Gathers the candidate's FLIPDROP_PAIR lines, and makes operations of them. */
#include "ops/candidate/load.h"
#include "ops/pairs/pairs.h"
#include "program/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "pair."
enum { LONGEST_NAME = 80 };

static operation *operations;
static offer *offers;
static size_t operation_count, offer_count;

static void print_bits(FILE *out, uint64_t bits)
{
    fprintf(out, "0x%016" PRIx64, bits);
}

static void print_signed(FILE *out, uint64_t number)
{
    fprintf(out, "%" PRId64, (int64_t)number);
}

/* A result of 64 bits is most likely a board, and a narrower one a number. */
static const value_type bits_type = {
    sizeof(uint64_t), .fields = (const value_field[]){{WHOLE_VALUE(uint64_t, print_bits)}, {0}}};
static const value_type signed_type = {
    sizeof(uint64_t), .fields = (const value_field[]){{WHOLE_VALUE(uint64_t, print_signed)}, {0}}};

static flipdrop_error run_loop(flipdrop_pair_loop *loop, const batch *in, answer *out)
{
    const uint64_t *arguments[] = {ARGUMENT(in, 0), ARGUMENT(in, 1), ARGUMENT(in, 2),
                                   ARGUMENT(in, 3)};
    loop(arguments, out->values[0], in->count);
    return FLIPDROP_OK;
}

static flipdrop_error run_naive(void *line, const batch *in, answer *out)
{
    return run_loop(((flipdrop_pair_line *)line)->naive, in, out);
}

static flipdrop_error run_fast(void *line, const batch *in, answer *out)
{
    return run_loop(((flipdrop_pair_line *)line)->fast, in, out);
}

static int in_written_order(const void *left, const void *right)
{
    const flipdrop_pair_line *a = *(flipdrop_pair_line *const *)left,
                             *b = *(flipdrop_pair_line *const *)right;
    int by_file = strcmp(a->file, b->file);
    return by_file              ? by_file
           : a->line != b->line ? a->line - b->line
                                : strcmp(a->fast_name, b->fast_name);
}

#define REFUSE(at, format, ...) \
    fail("%s:%d: FLIPDROP_PAIR(%s): " format, (at)->file, (at)->line, (at)->name, __VA_ARGS__)

static bool is_reserved(const char *name)
{
    static const char *const ours[] = {"auto", REFERENCE, "candidate", "ceiling"};
    for (size_t i = 0; i < LENGTH(ours); i++)
        if (strcmp(name, ours[i]) == 0)
            return true;
    for (size_t i = 0; any_backend_name(i); i++)
        if (strcmp(name, any_backend_name(i)) == 0)
            return true;
    return false;
}

static void require_sound(const flipdrop_pair_line *line)
{
    const char *end = line->name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (*end || !*line->name || strlen(line->name) > LONGEST_NAME)
        REFUSE(line, "a name is 1 to %d letters, digits and underscores, with no quotes",
               LONGEST_NAME);
    if (strlen(line->fast_name) > LONGEST_NAME || strpbrk(line->fast_name, " /"))
        REFUSE(line, "'%s' cannot name a benchmark; wrap it in a function with a short, plain name",
               line->fast_name);
    if (strcmp(line->naive_expanded, line->fast_expanded) == 0)
        REFUSE(line, "%s is paired with itself, so nothing would be tested", line->fast_expanded);
    if (is_reserved(line->fast_name))
        REFUSE(line,
               "a fast function may not be called %s, which names an implementation of flipdrop's",
               line->fast_name);
}

static void require_agreement(const flipdrop_pair_line *line, const flipdrop_pair_line *earlier)
{
    if (memcmp(line->kinds, earlier->kinds, sizeof line->kinds) != 0)
        REFUSE(line, "its arguments differ from those at %s:%d; lines with one name must agree",
               earlier->file, earlier->line);
    if (strcmp(line->naive_expanded, earlier->naive_expanded) != 0)
        REFUSE(line, "its naive function is %s, but %s at %s:%d; lines with one name must agree",
               line->naive_name, earlier->naive_name, earlier->file, earlier->line);
}

static void require_own_name(const flipdrop_pair_line *line, const flipdrop_pair_line *earlier)
{
    if (strcmp(line->name, earlier->name) == 0 && strcmp(line->fast_name, earlier->fast_name) == 0)
        REFUSE(line, "%s is already its fast function at %s:%d; give each a name of its own",
               line->fast_name, earlier->file, earlier->line);
}

static const char *implementation_for(const flipdrop_pair_line *line, const variant *build)
{
    if (!build->name)
        return line->fast_name;
    size_t length = strlen(line->fast_name) + strlen("-") + strlen(build->name);
    if (length > LONGEST_NAME)
        REFUSE(line, "%s-%s is longer than %d characters", line->fast_name, build->name,
               LONGEST_NAME);
    char *name = allocate(length + 1, 1);
    stpcpy(stpcpy(stpcpy(name, line->fast_name), "-"), build->name);
    return name;
}

/* The first line with a name gives the reference, for every variant. */
static const char *operation_for(flipdrop_pair_line *line)
{
    for (size_t i = 0; i < operation_count; i++) {
        if (strcmp(line_of(&operations[i])->name, line->name) == 0) {
            require_agreement(line, line_of(&operations[i]));
            return operations[i].name;
        }
    }
    char *name = allocate(sizeof PREFIX + strlen(line->name), 1);
    stpcpy(stpcpy(name, PREFIX), line->name);
    const value_type *result = line->result_bytes == sizeof(uint64_t) ? &bits_type : &signed_type;
    APPEND(operations, operation_count,
           ((operation){
               name, 0, &arguments_kind, {{"result", result}}, .reference = {run_naive, line}}));
    return name;
}

static void offer_lines(const variant *build)
{
    flipdrop_pair_line **lines = build->lines;
    if (lines)
        qsort(lines, build->line_count, sizeof(flipdrop_pair_line *), in_written_order);
    for (size_t i = 0; lines && i < build->line_count; i++) {
        require_sound(lines[i]);
        const char *operation_name = operation_for(lines[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            require_own_name(lines[i], lines[earlier]);
        APPEND(offers, offer_count,
               ((offer){implementation_for(lines[i], build), operation_name,
                        .call = {run_fast, lines[i]}}));
    }
}

static void gather(void)
{
    if (offers || !variant_at(0))
        return;
    for (size_t i = 0; variant_at(i); i++)
        offer_lines(variant_at(i));
    APPEND(offers, offer_count, (offer){0});
}

const operation *pair_operation_at(size_t index)
{
    gather();
    return index < operation_count ? &operations[index] : NULL;
}

const offer *pair_offers(void)
{
    gather();
    return offers;
}
