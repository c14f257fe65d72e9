#include <stdio.h>

static char board[8][8];

static void play(int row, int column, char mine, char theirs)
{
    board[row][column] = mine;
    for (int way = 0; way < 9; way++) {
        int down = way / 3 - 1, right = way % 3 - 1, run = 1;
        while (run < 6 && board[row + run * down][column + run * right] == theirs)
            run++;
        if (board[row + run * down][column + run * right] == mine)
            while (--run)
                board[row + run * down][column + run * right] = mine;
    }
}

int main(void)
{
    int moves, row, column, lead = 0;
    board[3][3] = board[4][4] = 'W';
    board[3][4] = board[4][3] = 'B';
    scanf("%d", &moves);
    for (int turn = 0; turn < moves; turn++) {
        scanf("%d %d", &row, &column);
        play(row, column, "BW"[turn % 2], "WB"[turn % 2]);
    }
    for (row = 1; row <= 6; row++, puts(""))
        for (column = 1; column <= 6; column++) {
            putchar(board[row][column] ? board[row][column] : '.');
            lead += (board[row][column] == 'B') - (board[row][column] == 'W');
        }
    puts(lead > 0 ? "Black" : "White");
    return 0;
}
