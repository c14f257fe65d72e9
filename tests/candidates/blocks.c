/* A right solver of the block puzzle. A test plants a fault by redefining TOP_ROW. */
#include <assert.h>
#include <flipdrop/candidate.h>
#include <string.h>

#ifndef TOP_ROW
#define TOP_ROW 0
#endif

static uint8_t board[50][50];

static int is_open(int row, int column)
{
    for (; row >= TOP_ROW; row--)
        if (board[row][column])
            return 0;
    return 1;
}

static int clear_box(int top, int left, int height, int width)
{
    int id = board[top + height - 1][left], own = 0;
    for (int row = top; row < top + height; row++) {
        for (int column = left; column < left + width; column++) {
            if (id && board[row][column] == id)
                own++;
            else if (board[row][column] || !is_open(row, column))
                return 0;
        }
    }
    for (int row = top; own == 4 && row < top + height; row++)
        memset(&board[row][left], 0, width);
    return own == 4;
}

int candidate_blocks_solve(const uint8_t *cells, int rows, int columns)
{
    assert(rows == columns && rows >= 4 && rows <= 50);
    for (int row = 0; row < rows; row++)
        memcpy(board[row], cells + row * columns, columns);
    int removed = 0;
    for (int before = -1; before < removed;) {
        before = removed;
        for (int top = 0; top < rows; top++)
            for (int left = 0; left < columns; left++)
                for (int height = 2, width = 3; height <= 3; height++, width--)
                    if (top + height <= rows && left + width <= columns)
                        removed += clear_box(top, left, height, width);
    }
    return removed;
}
