/* The readers through their public calls. The commands' tests cover the formats. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "formats/write.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct fixture {
    flipdrop_reader *reader;
    flipdrop_batch *batch;
} fixture;

static int set_up(void **state)
{
    fixture *self = *state = calloc(1, sizeof *self);
    return !self || flipdrop_batch_new(8, &self->batch) != FLIPDROP_OK;
}

static int tear_down(void **state)
{
    fixture *self = *state;
    flipdrop_reader_free(self->reader);
    flipdrop_batch_free(self->batch);
    free(self);
    return 0;
}

static flipdrop_error read_text(fixture *self, const char *text, flipdrop_format format)
{
    flipdrop_reader_free(self->reader);
    assert_int_equal(flipdrop_reader_from_memory(text, strlen(text), format, &self->reader), 0);
    return flipdrop_read(self->reader, self->batch);
}

static void games_come_with_places_scores_and_notes(void **state)
{
    fixture *self = *state;
    const flipdrop_batch *read = self->batch;
    assert_int_equal(read_text(self, "f5\nnote\n  +d3-c3: -04\n", FLIPDROP_FORMAT_GAMES), 0);
    assert_true(read->count == 2 && read->last && read->size == 8 && !read->boards);
    assert_int_equal(read->format, FLIPDROP_FORMAT_TRANSCRIPT);
    assert_memory_equal(read->games[1].moves, ((uint8_t[]){19, 18 | FLIPDROP_BY_WHITE, 0}), 3);
    const flipdrop_record *second = &read->records[1];
    assert_true(second->place.line == 3 && second->place.column == 3);
    assert_true(second->has_score && second->black_score == 30 && second->white_score == 34);
    assert_true(read->note_count == 1 && read->notes[0].record == 1);
    assert_int_equal(read->notes[0].severity, FLIPDROP_WARNING);
}

static void the_first_fault_is_described(void **state)
{
    fixture *self = *state;
    flipdrop_note fault;
    flipdrop_result result = {.fault = FLIPDROP_FAULT_NO_FLIPS, .played = 1};
    assert_int_equal(read_text(self, "f5 a1 z9\nf5", FLIPDROP_FORMAT_GAMES), 0);
    assert_int_equal(self->batch->games[0].moves[2], FLIPDROP_UNREADABLE);
    assert_int_equal(flipdrop_batch_fault(self->batch, 0, &result, &fault), 0);
    assert_string_equal(fault.text, "move 2 (a1) flips nothing");
    assert_int_equal(fault.place.column, 4);
    assert_int_equal(flipdrop_batch_fault(self->batch, 0, NULL, &fault), 0);
    assert_string_equal(fault.text, "move 3 (z9) is off the board");
    for (size_t index = 1; index <= 2; index++)
        assert_int_equal(flipdrop_batch_fault(self->batch, index, NULL, &fault),
                         FLIPDROP_ERROR_ARGUMENT);
}

static void a_batch_holds_one_size(void **state)
{
    fixture *self = *state;
    const char *text = "f5\nd3\n--------------OX----XO-------------- X;c2\ne6\n";
    assert_int_equal(read_text(self, text, FLIPDROP_FORMAT_GAMES), 0);
    assert_true(self->batch->count == 2 && self->batch->size == 8 && !self->batch->last);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 1 && self->batch->size == 6 && !self->batch->last);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 1 && self->batch->size == 8 && self->batch->last);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 0 && self->batch->last);
}

/* Gives a byte at a time, and then fails. */
static ptrdiff_t drip(void *context, void *buffer, size_t size)
{
    const char **text = context;
    assert_true(size > 0);
    if (!**text) {
        errno = EIO;
        return -1;
    }
    *(char *)buffer = *(*text)++;
    return 1;
}

static void a_record_is_given_before_more_is_read(void **state)
{
    fixture *self = *state;
    const char *text = "f5\xc2\xa0 d6\r\nd3";
    assert_int_equal(flipdrop_reader_from_callback(drip, &text, 0, &self->reader), 0);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 1 && self->batch->games[0].length == 2);
    assert_string_equal(text, "d3");
    assert_int_equal(flipdrop_read(self->reader, self->batch), FLIPDROP_ERROR_IO);
    assert_true(errno == EIO && self->batch->count == 0 && self->batch->last);
    assert_int_equal(self->batch->notes[0].severity, FLIPDROP_FAILURE);
}

static void a_descriptor_need_not_block(void **state)
{
    fixture *self = *state;
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    assert_int_equal(write(ends[1], "[[0]]\n[[0,", 10), 10);
    assert_int_equal(
        flipdrop_reader_from_descriptor(ends[0], FLIPDROP_FORMAT_BOARDS, &self->reader), 0);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 1 && !self->batch->last && !self->batch->games);
    close(ends[1]);
    assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
    assert_true(self->batch->count == 1 && self->batch->last && self->batch->boards[0].rows == 0);
    close(ends[0]);
}

static void misuse_is_refused(void **state)
{
    fixture *self = *state;
    flipdrop_reader *reader;
    flipdrop_batch *batch;
    assert_int_equal(flipdrop_reader_from_descriptor(-1, 0, &reader), FLIPDROP_ERROR_ARGUMENT);
    assert_int_equal(flipdrop_reader_from_callback(NULL, NULL, 0, &reader),
                     FLIPDROP_ERROR_ARGUMENT);
    assert_int_equal(flipdrop_reader_from_memory("", 0, 10, &reader), FLIPDROP_ERROR_ARGUMENT);
    assert_int_equal(flipdrop_batch_new(0, &batch), FLIPDROP_ERROR_ARGUMENT);
    assert_true(!reader && !batch);
    assert_int_equal(read_text(self, "", FLIPDROP_FORMAT_GAMES), FLIPDROP_ERROR_INPUT);
    assert_string_equal(self->batch->notes[0].text, "the input is empty");
    assert_int_equal(flipdrop_reader_set_size(self->reader, 7), FLIPDROP_ERROR_ARGUMENT);
    assert_int_equal(flipdrop_reader_set_field(self->reader, ""), FLIPDROP_ERROR_ARGUMENT);
}

static unsigned next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*seed >> 33);
}

static size_t read_cells(fixture *self, const char *text, uint8_t *cells)
{
    read_text(self, text, FLIPDROP_FORMAT_BOARDS);
    const flipdrop_board *board = self->batch->boards;
    if (self->batch->count != 1 || self->batch->note_count || board->rows == 0)
        return 0;
    size_t size = (size_t)board->rows * (size_t)board->columns;
    cells[0] = (uint8_t)board->columns;
    memcpy(cells + 1, board->cells, size);
    return size + 1;
}

/* A space after the first bracket keeps a board off the fast path. Every other board has
 * a byte changed, which both paths must take alike. */
static void the_fast_path_for_boards_agrees_with_the_slow_one(void **state)
{
    enum { SIDE = 12 };
    uint64_t seed = 1;
    for (int round = 0; round < 6000; round++) {
        uint8_t cells[SIDE * SIDE], fast[1 + 4 * sizeof cells], slow[sizeof fast];
        for (size_t i = 0; i < sizeof cells; i++)
            cells[i] = next_random(&seed) % 3 ? 0 : (uint8_t)next_random(&seed);
        flipdrop_board board = {cells, 1 + next_random(&seed) % SIDE,
                                1 + next_random(&seed) % SIDE};
        char text[8 * sizeof cells] = "[", *plain = text + 1;
        size_t length = (size_t)(write_board(plain, &board) - plain);
        plain[length] = 0;
        if (round % 2)
            plain[2 + next_random(&seed) % (length - 3)] = "0269,[] x"[next_random(&seed) % 9];

        size_t size = read_cells(*state, plain, fast);
        plain[0] = ' ';
        assert_int_equal(read_cells(*state, text, slow), size);
        assert_memory_equal(fast, slow, size);
        if (round % 2 == 0) {
            assert_int_equal(size, 1 + board.rows * board.columns);
            assert_memory_equal(fast + 1, cells, size - 1);
        }
    }
}

static void every_wthor_code_is_read_rightly(void **state)
{
    fixture *self = *state;
    for (int code = 1; code < 256; code++) {
        uint8_t file[16 + 68] = {20, 24, 1, 1, 1, [16 + 8] = (uint8_t)code};
        int row = code / 10 - 1, column = code % 10 - 1;
        bool is_square = row >= 0 && row < 8 && column >= 0 && column < 8;
        flipdrop_reader_free(self->reader);
        assert_int_equal(flipdrop_reader_from_memory(file, sizeof file, 0, &self->reader), 0);
        assert_int_equal(flipdrop_read(self->reader, self->batch), 0);
        assert_int_equal(self->batch->games[0].length, 1);
        assert_int_equal(self->batch->games[0].moves[0],
                         is_square ? 8 * row + column : FLIPDROP_UNREADABLE);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(games_come_with_places_scores_and_notes),
        TEST(the_first_fault_is_described),
        TEST(a_batch_holds_one_size),
        TEST(a_record_is_given_before_more_is_read),
        TEST(a_descriptor_need_not_block),
        TEST(misuse_is_refused),
        TEST(the_fast_path_for_boards_agrees_with_the_slow_one),
        TEST(every_wthor_code_is_read_rightly),
    };
    return cmocka_run_group_tests_name("readers", tests, NULL, NULL);
}
