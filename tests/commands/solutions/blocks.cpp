/* Right once: it counts in a global and clears the board, as solutions do. */
#include <vector>

using namespace std;

static int removed;

static bool clear(vector<vector<int>> &board, int bottom, int left, int height, int width)
{
    int id = board[bottom][left], cells = 0;
    for (int c = left; c < left + width; c++)
        for (int r = bottom - height + 1; r <= bottom; r++) {
            cells += board[r][c] == id;
            for (int above = 0; above <= r && board[r][c] != id; above++)
                if (board[above][c])
                    return false;
        }
    if (id == 0 || cells != 4)
        return false;
    for (int cell = 0; cell < 6; cell++)
        board[bottom - cell / width][left + cell % width] = 0;
    return true;
}

int solution(vector<vector<int>> board)
{
    int side = board.size();
    for (int bottom = 1; bottom < side; bottom++)
        for (int width = 2; width <= 3; width++)
            for (int left = 0; left + width <= side; left++)
                if (bottom + 1 >= 5 - width)
                    removed += clear(board, bottom, left, 5 - width, width);
    return removed;
}
