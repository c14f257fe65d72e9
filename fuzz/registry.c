#include "fuzz/registry.h"

#include "fuzz/core/differential.h"
#include "fuzz/core/subjects.h"
#include "fuzz/readers/readers.h"
#include "ops/registry.h"
#include "program/program.h"

#include <string.h>

/* The only place in the generic code that names the games. */
extern const suite othello_suite, blocks_suite, pairs_suite, games_suite;
static void run_misuse(const target *self, const uint8_t *data, size_t size);
static const target library_targets[] = {{"library.misuse", .run = run_misuse}, {0}};
static const suite library_suite = {.targets = library_targets};
static const suite readers_suite = {.targets = reader_targets};
static const suite *const suites[] = {&othello_suite, &blocks_suite,  &pairs_suite,
                                      &games_suite,   &library_suite, &readers_suite};

static target *targets;
static size_t target_count;

static void run_misuse(const target *self, const uint8_t *data, size_t size)
{
    for (const implementation *rules = NULL; (rules = next_subject(self, rules));)
        for (size_t i = 0; i < LENGTH(suites); i++)
            if (suites[i]->misuse)
                suites[i]->misuse(rules, source_of_bytes(data, size));
}

static const case_kind *kind_of(const operation *op)
{
    for (size_t i = 0; i < LENGTH(suites); i++)
        for (const case_kind *const *kind = suites[i]->kinds; kind && *kind; kind++)
            if ((*kind)->input == op->input)
                return *kind;
    fail("no suite has a case_kind for the input of %s", op->name);
}

static extras extras_of(const operation *op)
{
    for (size_t i = 0; i < LENGTH(suites); i++)
        for (const extras *each = suites[i]->extras; each && each->operations; each++)
            if (pattern_matches(each->operations, op->name))
                return *each;
    return (extras){0};
}

static const implementation *walker_of(const operation *op)
{
    for (size_t i = 0; i < LENGTH(suites); i++)
        if (suites[i]->walker && implements(suites[i]->walker(), op))
            return suites[i]->walker();
    return NULL;
}

static void add_target(target added)
{
    if (added.encoded_like) {
        added.operation = operation_named(added.encoded_like);
        added.kind = kind_of(added.operation);
        added.run = added.kind->run ? added.kind->run : added.run;
    }
    APPEND(targets, target_count, added);
}

static void list_targets(void)
{
    const operation *op;
    for (size_t i = 0; (op = operation_at(i)); i++)
        add_target((target){op->name, run_differential, op->name, .is_differential = true,
                            .extras = extras_of(op), .walker = walker_of(op)});
    for (size_t i = 0; i < LENGTH(suites); i++)
        for (const target *each = suites[i]->targets; each && each->name; each++)
            add_target(*each);
}

const target *target_at(size_t index)
{
    if (!targets)
        list_targets();
    return index < target_count ? &targets[index] : NULL;
}

const target *target_named(const char *name)
{
    const target *found;
    for (size_t i = 0; (found = target_at(i)) && strcmp(found->name, name) != 0;)
        i++;
    return found;
}
