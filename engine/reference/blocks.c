#include "blocks.h"

#include <stdbool.h>
#include <string.h>

typedef struct shape {
    int height, width;
    const char *rows[3];
} shape;

/* Only the first five have both gaps open to the top. */
enum { REMOVABLE_SHAPES = 5, SHAPES = 12 };
static const shape shapes[SHAPES] = {
    {2, 3, {"#..", "###"}},     {2, 3, {"..#", "###"}},     {2, 3, {".#.", "###"}},
    {3, 2, {"#.", "#.", "##"}}, {3, 2, {".#", ".#", "##"}}, {2, 3, {"###", "#.."}},
    {2, 3, {"###", "..#"}},     {2, 3, {"###", ".#."}},     {3, 2, {"##", "#.", "#."}},
    {3, 2, {"##", ".#", ".#"}}, {3, 2, {"#.", "##", "#."}}, {3, 2, {".#", "##", ".#"}},
};

/* Where the cells of one id lie, and how many they are. */
typedef struct box {
    int cells, top, bottom, left, right;
} box;

static void find_boxes(const unsigned char *cells, int rows, int columns, box boxes[256])
{
    memset(boxes, 0, 256 * sizeof *boxes);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            int id = cells[row * columns + column];
            if (id == 0)
                continue;
            box *b = &boxes[id];
            if (b->cells++ == 0)
                *b = (box){1, row, row, column, column};
            b->bottom = row;
            b->left = column < b->left ? column : b->left;
            b->right = column > b->right ? column : b->right;
        }
}

static bool has_shape(const unsigned char *cells, int columns, int id, box b, const shape *s)
{
    if (b.bottom - b.top + 1 != s->height || b.right - b.left + 1 != s->width)
        return false;
    for (int row = 0; row < s->height; row++)
        for (int column = 0; column < s->width; column++) {
            bool is_block = cells[(b.top + row) * columns + b.left + column] == id;
            if (is_block != (s->rows[row][column] == '#'))
                return false;
        }
    return true;
}

static bool is_among(const unsigned char *cells, int columns, int id, box b, int first_shapes)
{
    for (int i = 0; i < first_shapes; i++)
        if (has_shape(cells, columns, id, b, &shapes[i]))
            return true;
    return false;
}

int ref_first_bad_block(const unsigned char *cells, int rows, int columns)
{
    box boxes[256];
    find_boxes(cells, rows, columns, boxes);
    for (int id = 1; id < 256; id++)
        if (boxes[id].cells > 0 && !is_among(cells, columns, id, boxes[id], SHAPES))
            return id;
    return 0;
}

/* Whether both gaps are empty, with nothing above them. */
static bool stones_reach_gaps(const unsigned char *cells, int columns, int id, box b)
{
    for (int row = b.top; row <= b.bottom; row++)
        for (int column = b.left; column <= b.right; column++)
            if (cells[row * columns + column] != id)
                for (int above = row; above >= 0; above--)
                    if (cells[above * columns + column] != 0)
                        return false;
    return true;
}

static void clear_box(unsigned char *cells, int columns, box b)
{
    for (int row = b.top; row <= b.bottom; row++)
        for (int column = b.left; column <= b.right; column++)
            cells[row * columns + column] = 0;
}

int ref_removable_blocks(const unsigned char *cells, int rows, int columns)
{
    unsigned char board[64 * 64];
    memcpy(board, cells, (size_t)rows * (size_t)columns);
    box boxes[256];
    find_boxes(board, rows, columns, boxes);

    int waiting[256], count = 0;
    for (int id = 1; id < 256; id++)
        if (boxes[id].cells > 0 && is_among(board, columns, id, boxes[id], REMOVABLE_SHAPES))
            waiting[count++] = id;

    for (int removed = 0;;) {
        int kept = 0;
        for (int i = 0; i < count; i++)
            if (stones_reach_gaps(board, columns, waiting[i], boxes[waiting[i]]))
                clear_box(board, columns, boxes[waiting[i]]);
            else
                waiting[kept++] = waiting[i];
        if (kept == count)
            return removed;
        removed += count - kept;
        count = kept;
    }
}
