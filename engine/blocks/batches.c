/* The public calls that give ranges of a batch to the backend's kernels. */
#include "blocks/kernels.h"
#include "core/engine.h"
#include "core/workers.h"

enum { BOARD_GRAIN = 2048 };

typedef struct call {
    boards_kernel *kernel;
    const flipdrop_board *boards;
    int32_t *answers;
} call;

static void boards_worker(work *shared)
{
    const call *c = shared->job;
    for (range r; take_range(shared, &r);)
        c->kernel(c->boards + r.start, c->answers + r.start, r.count);
}

flipdrop_error flipdrop_blocks_solve(flipdrop_engine *engine, const flipdrop_board *boards,
                                     int32_t *removed, size_t count)
{
    call c = {engine->backend->blocks->solve, boards, removed};
    run_workers(engine->threads, boards_worker, &c, count, BOARD_GRAIN);
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_blocks_validate(flipdrop_engine *engine, const flipdrop_board *boards,
                                        int32_t *verdicts, size_t count)
{
    call c = {engine->backend->blocks->validate, boards, verdicts};
    run_workers(engine->threads, boards_worker, &c, count, BOARD_GRAIN);
    return FLIPDROP_OK;
}
