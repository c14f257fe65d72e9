/* Loads a candidate and lists the operations that it offers, one a line. */
#include "ops/adapters.h"
#include "ops/operation.h"
#include "program/program.h"

#include <stdio.h>

int main(void)
{
    const implementation *candidate = candidate_at(0);
    if (!candidate)
        fail("this program serves --candidate, and is not for running by hand");
    const operation *op;
    for (size_t i = 0; (op = operation_at(i)); i++)
        if (op->offered_by(op, candidate))
            puts(op->name);
    finish_output();
    return EXIT_WELL;
}
