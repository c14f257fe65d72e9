import java.io.*;
import java.util.*;

public class Main {
    static char[][] board = new char[8][8];

    static void play(int row, int column, char mine, char theirs) {
        board[row][column] = mine;
        for (int way = 0; way < 9; way++) {
            int down = way / 3 - 1, right = way % 3 - 1, run = 1;
            while (run < 6 && board[row + run * down][column + run * right] == theirs) run++;
            if (board[row + run * down][column + run * right] == mine)
                while (--run > 0) board[row + run * down][column + run * right] = mine;
        }
    }

    public static void main(String[] arguments) throws IOException {
        Scanner in = new Scanner(System.in);
        Writer out = new BufferedWriter(new OutputStreamWriter(System.out));
        board[3][3] = board[4][4] = 'W';
        board[3][4] = board[4][3] = 'B';
        for (int moves = in.nextInt(), turn = 0; turn < moves; turn++)
            play(in.nextInt(), in.nextInt(), "BW".charAt(turn % 2), "WB".charAt(turn % 2));
        int lead = 0;
        for (int row = 1; row <= 6; row++, out.write('\n'))
            for (char disc : Arrays.copyOfRange(board[row], 1, 7)) {
                out.write(disc == 0 ? '.' : disc);
                lead += disc == 'B' ? 1 : disc == 'W' ? -1 : 0;
            }
        out.write(lead > 0 ? "Black" : "White");
        in.close();
        out.close();
    }
}
