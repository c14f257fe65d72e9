#include "ops/registry.h"

#include "ops/blocks/blocks.h"
#include "ops/candidate/load.h"
#include "ops/candidate/manifest.h"
#include "ops/othello/othello.h"
#include "program/program.h"

#include <string.h>

/* The only place in the generic code that names the games. */
static const operation *(*const games[])(size_t index) = {othello_operation_at, blocks_operation_at,
                                                          declared_operation_at};

const operation *operation_at(size_t index)
{
    for (size_t game = 0; game < LENGTH(games); game++)
        for (size_t i = 0; games[game](i); i++)
            if (index-- == 0)
                return games[game](i);
    return NULL;
}

const operation *operation_named(const char *name)
{
    const operation *op;
    for (size_t i = 0; (op = operation_at(i)) && strcmp(op->name, name) != 0;)
        i++;
    return op;
}

static implementation *candidates;
static size_t candidate_count;

static void add_candidate(const char *name, const offer *offers)
{
    for (size_t i = 0; i < candidate_count; i++)
        if (strcmp(candidates[i].name, name) == 0)
            return;
    APPEND(candidates, candidate_count, ((implementation){name, .offers = offers}));
}

static const offer *gather_offers(void)
{
    static offer *all;
    static size_t count;
    for (size_t i = 0; variant_at(i); i++)
        for (size_t made = 0; made < variant_at(i)->offer_count; made++)
            APPEND(all, count, variant_at(i)->offers[made]);
    for (const offer *each = declared_offers(); each && each->operation; each++)
        APPEND(all, count, *each);
    APPEND(all, count, (offer){0});
    return all;
}

const implementation *candidate_at(size_t index)
{
    if (!candidates && variant_at(0))
        for (const offer *all = gather_offers(), *each = all; each->operation; each++)
            add_candidate(each->implementation, all);
    return index < candidate_count ? &candidates[index] : NULL;
}

const char *implementation_name(size_t index)
{
    if (candidate_at(index))
        return candidate_at(index)->name;
    index -= candidate_count;
    if (flipdrop_backend_name(index))
        return flipdrop_backend_name(index);
    return flipdrop_backend_name(index - 1) ? REFERENCE : NULL;
}

static _Noreturn void fail_unknown(const char *name)
{
    const char **choices = NULL;
    size_t count = 0;
    APPEND(choices, count, "auto");
    while (choices[count - 1])
        APPEND(choices, count, implementation_name(count - 1));
    fail_choice("on this processor, --backend", name, choices);
}

implementation open_backend(const char *name, int threads)
{
    if (strcmp(name, REFERENCE) == 0)
        return reference;

    flipdrop_engine *engine;
    flipdrop_error error = flipdrop_engine_new(name, &engine);
    for (size_t i = 0; error == FLIPDROP_ERROR_BACKEND && candidate_at(i); i++)
        if (strcmp(name, candidate_at(i)->name) == 0)
            return *candidate_at(i);
    if (error == FLIPDROP_ERROR_BACKEND)
        fail_unknown(name);
    fail_on_error(error);
    fail_on_error(flipdrop_engine_set_threads(engine, threads));
    return (implementation){flipdrop_engine_backend(engine), .engine = engine};
}
