/* An implementation of the rules: the engine on one backend, the reference, or code that offers
 * some operations by name, as a candidate does. Programs reach the rules only through this. */
#ifndef OPS_IMPLEMENTATION_H
#define OPS_IMPLEMENTATION_H

#include "ops/batch.h"

#define REFERENCE "reference"

typedef struct offer {
    const char *implementation, *operation; /* NULL ends a list */
    bound_call call;
    bool is_derived; /* by our drivers, from other operations that it offers */
} offer;

typedef struct implementation {
    const char *name;
    flipdrop_engine *engine; /* NULL unless this is the engine */
    const offer *offers;     /* a list, in which those under `name` are its own; or NULL */
} implementation;

extern const implementation reference;

/* NULL if it makes none for `op`. */
const offer *offer_of(const implementation *self, const operation *op);
/* Its function is NULL if the implementation lacks `op`. */
bound_call call_of(const implementation *self, const operation *op);

static inline bool implements(const implementation *self, const operation *op)
{
    return call_of(self, op).function != NULL;
}

static inline flipdrop_error run_call(bound_call chosen, const batch *in, answer *out)
{
    return chosen.function(chosen.context, in, out);
}

static inline flipdrop_error run_operation(const implementation *self, const batch *in, answer *out)
{
    return run_call(call_of(self, in->operation), in, out);
}

/* Whether it takes only the cases of `op` that a candidate is promised. */
static inline bool needs_promises(const implementation *self, const operation *op)
{
    return self->offers && op->input->is_promised;
}

/* The engine's backends on any processor, whether or not they run here. NULL past the last. */
const char *any_backend_name(size_t index);

void implementation_close(implementation *self);

#endif
