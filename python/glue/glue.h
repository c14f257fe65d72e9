/* What the numpy module needs beyond the public library: calls on plain arrays, so that Python
 * knows no struct and no rule. Only python/flipdrop/_library.py uses them.
 *
 * A row is a game from the standard start: its squares, without passes, padded with NO_MOVE.
 * Python has checked `size` and the length of every array. */
#ifndef PYTHON_GLUE_H
#define PYTHON_GLUE_H

#include <flipdrop.h>
#include <stdbool.h>

enum { NO_MOVE = -1 };

/* Enough to fill the widest kernel twice, and few enough to stay in the cache. */
enum { GAMES_IN_CHUNK = 1024 };

static inline size_t row_width(int size)
{
    return (size_t)(size * size - 4);
}

static inline size_t chunk_of(size_t left)
{
    return left < GAMES_IN_CHUNK ? left : GAMES_IN_CHUNK;
}

/* The game must be legal, and its moves must not name their sides. */
void write_row(const flipdrop_game *game, int8_t *row, size_t width);

FLIPDROP_API uint64_t glue_board_squares(int size);
FLIPDROP_API uint64_t glue_start_discs(int size, int side);

/* The index of the first position whose sides overlap or leave the board, or `count`. */
FLIPDROP_API size_t glue_first_bad_position(int size, const uint64_t *mover,
                                            const uint64_t *opponent, size_t count);

FLIPDROP_API flipdrop_error glue_games(flipdrop_engine *engine, int size, uint64_t seed,
                                       uint64_t first, int8_t *rows, size_t count);

/* Replays one or more rows. At a bad move it stops, and sets `bad_index` to its index in `rows` and
 * `reason` to the end of a sentence about it. With `legal` or `sides`, it fills in those, and any
 * `black` and `white`, before each move but not in the padding. With neither, any `black` and
 * `white` get each row's last position. */
FLIPDROP_API flipdrop_error glue_positions(flipdrop_engine *engine, int size, const int8_t *rows,
                                           size_t width, size_t count, uint64_t *black,
                                           uint64_t *white, uint64_t *legal, int8_t *sides,
                                           size_t *bad_index, const char **reason);

/* Symmetry k mirrors the columns if it has bit 0 and the rows if bit 1, and then transposes if
 * bit 2. `ks` has one for each bitboard, or else `step` is 0. */
FLIPDROP_API void glue_transform(int size, const uint64_t *bitboards, const uint8_t *ks,
                                 size_t step, uint64_t *results, size_t count);

/* Turns legal rows so that each opens as f5 does. */
FLIPDROP_API void glue_canonical(int size, const int8_t *rows, size_t width, size_t count,
                                 int8_t *results);

/* `planes` has a byte, 0 or 1, for each square of each board. */
FLIPDROP_API void glue_bitboards(int size, const uint8_t *planes, uint64_t *bitboards,
                                 size_t count);

/* Stops at the first invalid board, and sets `bad_index` to it and `bad_id` to its bad block. */
FLIPDROP_API flipdrop_error glue_solve(flipdrop_engine *engine, const uint8_t *cells, int rows,
                                       int columns, int32_t *removed, size_t count,
                                       size_t *bad_index, int32_t *bad_id);

/* Reads the rows of a file. It leaves out bad records, set-ups and games of the other size, and
 * counts each as a FLIPDROP_FINDING. */
typedef struct game_file game_file;

/* Sets `got` as read(2) would return. It is left at -1 if Python is interrupted before that. */
typedef void glue_source(void *buffer, size_t size, ptrdiff_t *got);

/* `file` must be closed even if this fails. */
FLIPDROP_API flipdrop_error glue_file_open(glue_source *source, flipdrop_format format, int size,
                                           int side, const char *field, game_file **file);
FLIPDROP_API void glue_file_close(game_file *file);

/* Gives up to GAMES_IN_CHUNK more rows, each with its index among the file's records. */
FLIPDROP_API flipdrop_error glue_file_read(flipdrop_engine *engine, game_file *file, int8_t *rows,
                                           int64_t *indices, size_t *count, bool *is_last);

/* How many notes of a severity there have been, and the first, as it follows the file's name.
 * It is empty if there was none. */
FLIPDROP_API uint64_t glue_file_note_count(const game_file *file, flipdrop_severity severity);
FLIPDROP_API const char *glue_file_first_note(const game_file *file, flipdrop_severity severity);

/* A note in that form, if the games seem meant for the other size of board. */
FLIPDROP_API const char *glue_file_size_advice(const game_file *file);

#endif
