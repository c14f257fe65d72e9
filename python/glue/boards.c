/* Block boards of one shape, one after another. */
#include "python/glue/glue.h"

/* At most 256 KiB, so that solving finds the cells in the cache. */
enum { BOARDS_IN_CHUNK = 64 };

flipdrop_error glue_solve(flipdrop_engine *engine, const uint8_t *cells, int rows, int columns,
                          int32_t *removed, size_t count, size_t *bad_index, int32_t *bad_id)
{
    flipdrop_board boards[BOARDS_IN_CHUNK];
    int32_t verdicts[BOARDS_IN_CHUNK];
    size_t area = (size_t)rows * (size_t)columns;
    for (size_t done = 0; done < count; done += BOARDS_IN_CHUNK) {
        size_t part = count - done < BOARDS_IN_CHUNK ? count - done : BOARDS_IN_CHUNK;
        for (size_t i = 0; i < part; i++)
            boards[i] = (flipdrop_board){cells + (done + i) * area, rows, columns};
        flipdrop_error error = flipdrop_blocks_validate(engine, boards, verdicts, part);
        if (error || (error = flipdrop_blocks_solve(engine, boards, removed + done, part)))
            return error;
        for (size_t i = 0; i < part; i++) {
            if (verdicts[i]) {
                *bad_index = done + i;
                *bad_id = verdicts[i];
                return FLIPDROP_OK;
            }
        }
    }
    return FLIPDROP_OK;
}
