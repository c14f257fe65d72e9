/* The main of a solution(board) in C or C++. */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>

enum { DRIVER_FAILED = 125 };

static void *checked(void *pointer)
{
    if (!pointer)
        _Exit(DRIVER_FAILED);
    return pointer;
}

static int read_number(void)
{
    int number;
    if (scanf("%d", &number) != 1)
        _Exit(DRIVER_FAILED);
    return number;
}

int call_solution(void) __asm__("__wrap_main");

/* The solution may free or change the board, so it is left alone after the call. */
int call_solution(void)
{
    size_t side = (size_t)read_number();
    /* Each row is an allocation of its own, so that a sanitizer sees any overrun. */
    int **board = checked(calloc(side, sizeof *board));
    for (size_t row = 0; row < side; row++) {
        board[row] = checked(calloc(side, sizeof **board));
        for (size_t column = 0; column < side; column++)
            board[row][column] = read_number();
    }
    flipdrop_answer answer = flipdrop_solve(board, side);
    FILE *file = checked(fopen(checked(getenv("FLIPDROP_ANSWER")), "w"));
    fprintf(file, "%lld\n", answer);
    return fclose(file) == 0 ? 0 : DRIVER_FAILED;
}
