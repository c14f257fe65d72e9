#include "fuzz/core/target.h"

#include "fuzz/readers/readers.h"
#include "program/program.h"

#include <string.h>

static const struct {
    const char *name;
    void (*run)(const target *self, const uint8_t *data, size_t size);
    const char *encoded_like; /* an operation, or NULL for raw bytes */
} property_targets[] = {
    {"blocks.explain", run_blocks_explain, "blocks.validate"},
    {"blocks.generate", run_blocks_generate, NULL},
    {"library.misuse", run_library_misuse, NULL},
};

enum { PROPERTY_TARGETS = sizeof property_targets / sizeof *property_targets };

/* Ends with a zeroed target. */
static const target *make_targets(void)
{
    size_t operations = 0;
    while (operation_at(operations))
        operations++;
    size_t readers = 0;
    while (reader_targets[readers].name)
        readers++;
    target *targets = allocate(operations + PROPERTY_TARGETS + readers + 1, sizeof *targets);
    for (size_t i = 0; i < operations; i++)
        targets[i] = (target){operation_at(i)->name, run_differential, operation_at(i), true};
    for (size_t i = 0; i < PROPERTY_TARGETS; i++) {
        const char *like = property_targets[i].encoded_like;
        targets[operations + i] = (target){property_targets[i].name, property_targets[i].run,
                                           like ? operation_named(like) : NULL, false};
    }
    for (size_t i = 0; i < readers; i++)
        targets[operations + PROPERTY_TARGETS + i] = reader_targets[i];
    return targets;
}

const target *target_at(size_t index)
{
    static const target *targets;
    if (!targets)
        targets = make_targets();
    for (size_t i = 0; i <= index; i++)
        if (!targets[i].name)
            return NULL;
    return &targets[index];
}

const target *target_named(const char *name)
{
    const target *found;
    for (size_t i = 0; (found = target_at(i)); i++)
        if (strcmp(found->name, name) == 0)
            break;
    return found;
}

bool target_applies_to(const target *self, const implementation *rules)
{
    return self->is_differential ? self->operation->offered_by(self->operation, rules)
                                 : rules->engine != NULL;
}
