#include "strips.h"

#include "rows.h"

/* The solver stops once every column of every board is closed. That comes later the more boards
 * there are, and long reads are quicker. */
enum { CELLS_AT_ONCE = 640 * VEC_WORDS };

/* A comparison of VEC_BYTES cells gives VEC_WORDS bytes of a word. */
INLINE void store_bits(uint64_t *word, size_t first_bit, uint64_t bits)
{
    memcpy((uint8_t *)word + first_bit / 8, &bits, VEC_WORDS);
}

INLINE void compare_cells(strips *s, size_t board, const row_reader *reader, size_t word,
                          size_t bit, size_t moved_back)
{
    const uint8_t *above = reader->cells + 64 * word + bit - moved_back,
                  *window = above + reader->columns;
    strip_words *words = &s->words[word];
    vec cells = cells_at(window);
    store_bits(&words->is_empty[board], bit, bytes_equal(cells, (vec){0}) >> moved_back);
    store_bits(&words->is_as_left[board], bit,
               bytes_equal(cells, cells_at(window - 1)) >> moved_back);
    store_bits(&words->is_as_above[board], bit, bytes_equal(cells, cells_at(above)) >> moved_back);
}

void read_more(strips *s)
{
    const size_t start = s->cells_read, count = s->count;
    const size_t end = s->length - start < CELLS_AT_ONCE ? s->length : start + CELLS_AT_ONCE;
    for (size_t board = 0; board < count; board++) {
        uint8_t padded[PADDED_BYTES];
        const row_reader reader = open_rows(&s->boards[board], false, padded);
        if (start == 0)
            s->first_row[board] = read_row(&reader, 0, true).filled;

        size_t cell = start;
        for (size_t word = start / 64; word < end / 64; word++, cell += 64) {
            UNROLL
            for (size_t part = 0; part < 64; part += VEC_BYTES)
                compare_cells(s, board, &reader, word, part, 0);
        }
        for (; cell < end; cell += VEC_BYTES)
            compare_cells(s, board, &reader, cell / 64, cell % 64,
                          overshoot(&reader, reader.columns + cell));
    }
    s->cells_read = end;
}
