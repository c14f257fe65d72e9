#include "ops/othello/text.h"

#include <flipdrop/othello.h>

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

void print_move(FILE *out, uint64_t move)
{
    if (move < FLIPDROP_PASS)
        fprintf(out, "%c%d", 'a' + (int)move % 8, 1 + (int)move / 8);
    else if (move == FLIPDROP_PASS)
        fputs("--", out);
    else
        fprintf(out, "[%d]", (int)move);
}

void print_squares(FILE *out, uint64_t squares)
{
    if (!squares)
        fputs("none", out);
    for (; squares; squares &= squares - 1) {
        print_move(out, (uint64_t)__builtin_ctzll(squares));
        if (squares & (squares - 1))
            fputc(' ', out);
    }
}

/* Defines a function that prints a number as its word in the list, if it has one. */
#define PRINT_AS_WORD(function, ...)                      \
    void function(FILE *out, uint64_t number)             \
    {                                                     \
        static const char *const words[] = {__VA_ARGS__}; \
        if (number < sizeof words / sizeof *words)        \
            fputs(words[number], out);                    \
        else                                              \
            fprintf(out, "%d", (int)number);              \
    }

PRINT_AS_WORD(print_outcome, "moved", "passed", "finished", "illegal")
PRINT_AS_WORD(print_status, "finished", "unfinished", "illegal", "invalid")
PRINT_AS_WORD(print_fault, "none", "bad start", "off the board", "after the end", "wrong side",
              "needless pass", "occupied", "no flips")
PRINT_AS_WORD(print_side, "Black", "White")

void print_score(FILE *out, uint64_t score)
{
    fprintf(out, "%d", (int8_t)score);
}
