#include "bench/workloads/parts.h"

/* The cases are the moves of whole games in order, so the answer is that of one call on
 * them all. Only a game's first position is read from the input. */
static flipdrop_error step_move_by_move(const implementation *rules, const task *input,
                                        answer *output)
{
    const batch *cases = &input->cases;
    int size = cases->operation->size;
    const othello_calls *calls = othello_of(rules, size);
    uint64_t *mover = output->values[0], *opponent = output->values[1], *legal = output->values[2];
    uint8_t *outcomes = output->values[3];

    for (size_t i = 0; i < cases->count; i++) {
        bool starts = i == 0 || outcomes[i - 1] == FLIPDROP_STEP_FINISHED;
        flipdrop_error error =
            calls->step(rules, size, starts ? &cases->mover[i] : &mover[i - 1],
                        starts ? &cases->opponent[i] : &opponent[i - 1], &cases->squares[i],
                        &mover[i], &opponent[i], &legal[i], &outcomes[i], 1);
        if (error)
            return error;
    }
    return FLIPDROP_OK;
}

const route move_by_move = {.run = step_move_by_move};
