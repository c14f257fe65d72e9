/* Comes before a solution(board) in C or C++. One line after the solution defines
 * FLIPDROP_SOLVE; all else is here, out of reach of the solution's macros. */
#ifndef FLIPDROP_CALL_H
#define FLIPDROP_CALL_H

typedef long long flipdrop_answer;
typedef int **flipdrop_cells;
typedef __SIZE_TYPE__ flipdrop_size;

#define FLIPDROP_SOLVE \
    flipdrop_answer flipdrop_solve(flipdrop_cells flipdrop_board, flipdrop_size flipdrop_side)

#ifdef __cplusplus
#include <type_traits>

extern "C" FLIPDROP_SOLVE;

/* Takes any vector of vectors, by value or by reference. */
template <class Answer, class Board>
flipdrop_answer flipdrop_call(Answer (*solution)(Board), flipdrop_cells cells, flipdrop_size side)
{
    typename std::decay<Board>::type board(side);
    for (flipdrop_size row = 0; row < side; row++)
        board[row].assign(cells[row], cells[row] + side);
    return solution(static_cast<Board &&>(board));
}

template <class Answer, class Size>
flipdrop_answer flipdrop_call(Answer (*solution)(int **, Size, Size), flipdrop_cells cells,
                              flipdrop_size side)
{
    return solution(cells, side, side);
}
#else
FLIPDROP_SOLVE;
#endif
#endif
