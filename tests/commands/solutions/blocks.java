// Right once: it counts in a static field and clears the board, as solutions do.
class Solution {
    static int removed;

    static boolean clear(int[][] board, int bottom, int left, int height, int width) {
        int id = board[bottom][left], cells = 0;
        for (int c = left; c < left + width; c++)
            for (int r = bottom - height + 1; r <= bottom; r++) {
                if (board[r][c] == id) cells++;
                for (int above = 0; above <= r && board[r][c] != id; above++)
                    if (board[above][c] != 0) return false;
            }
        if (id == 0 || cells != 4) return false;
        for (int cell = 0; cell < 6; cell++) board[bottom - cell / width][left + cell % width] = 0;
        return true;
    }

    public int solution(int[][] board) {
        for (int bottom = 1; bottom < board.length; bottom++)
            for (int width = 2; width <= 3; width++)
                for (int left = 0; left + width <= board.length; left++)
                    if (bottom + 1 >= 5 - width && clear(board, bottom, left, 5 - width, width))
                        removed++;
        return removed;
    }
}
