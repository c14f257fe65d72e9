#include "ops/draw.h"

static void draw_rank(FILE *out, int size, int row, uint64_t black, uint64_t white, uint64_t marked,
                      uint64_t played)
{
    char text[3 * 8];
    int length = 0;
    for (int square = 8 * row; square < 8 * row + size; square++) {
        const char *frame = played >> square & 1 ? "[]" : marked >> square & 1 ? "()" : "  ";
        text[length++] = frame[0];
        text[length++] = "-XO#"[(black >> square & 1) + 2 * (white >> square & 1)];
        text[length++] = frame[1];
    }
    fprintf(out, "%d %.*s\n", row + 1, length - (length > 0 && text[length - 1] == ' '), text);
}

void draw_position(FILE *out, int size, uint64_t black, uint64_t white, uint64_t marked,
                   uint64_t played)
{
    fprintf(out, "%.*s\n", 3 * size + 1, "   a  b  c  d  e  f  g  h");
    for (int row = 0; row < size; row++)
        draw_rank(out, size, row, black, white, marked, played);
}

/* The digits of the widest id or column number. */
static int cell_width(const flipdrop_board *board)
{
    int widest = board->columns;
    for (int i = 0; i < board->rows * board->columns; i++)
        if (board->cells[i] > widest)
            widest = board->cells[i];
    return 1 + (widest > 9) + (widest > 99);
}

void draw_board(FILE *out, const flipdrop_board *board)
{
    int width = cell_width(board);
    fputs("    ", out);
    for (int column = 0; column < board->columns; column++)
        fprintf(out, " %*d", width, column + 1);
    fputs("\n   +", out);
    for (int i = 0; i < board->columns * (width + 1); i++)
        fputc('-', out);
    for (int row = 0; row < board->rows; row++) {
        fprintf(out, "\n%2d |", row + 1);
        for (int column = 0; column < board->columns; column++) {
            int id = board->cells[row * board->columns + column];
            if (id)
                fprintf(out, " %*d", width, id);
            else
                fprintf(out, " %*s", width, ".");
        }
    }
    fputc('\n', out);
}
