/* The user's functions, all in batch form. One that is not defined is NULL. */
#ifndef OPS_CANDIDATE_MODULE_LOOPS_H
#define OPS_CANDIDATE_MODULE_LOOPS_H

#include "ops/othello/derived/kernels.h"

#include <flipdrop/blocks.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct othello_forms {
    othello_kernels single; /* our loops round the functions that take one position */
    othello_kernels batch;
} othello_forms;

typedef struct user_functions {
    void (*init)(void);
    othello_forms othello6, othello8;
    void (*solve)(const flipdrop_board *boards, int32_t *removed, size_t count);
} user_functions;

void flipdrop_find_functions(user_functions *found);

#ifdef __cplusplus
}
#endif
#endif
