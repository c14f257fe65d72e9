/* Boards of any shape, drawn side by side. */
#ifndef FUZZ_CORE_PICTURES_H
#define FUZZ_CORE_PICTURES_H

#include "ops/candidate/view.h"

#include <stdio.h>

typedef struct picture {
    const char *title;
    const shown *grid;
} picture;

/* Row 0 is at the top. Of a large board, only the part round the given cell is drawn. */
void draw_pictures(FILE *out, const picture *pictures, int count, int row, int column);
/* As the pictures label it: "c2", or the two numbers where letters would run out. */
void print_cell_name(FILE *out, const shown *grid, int row, int column);

#endif
