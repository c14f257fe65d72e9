#include "fuzz/core/records.h"

#include "program/program.h"

#include <inttypes.h>

static const char *at_line(uint64_t line, const char *cause)
{
    static char text[256];
    snprintf(text, sizeof text, "line %" PRIu64 ": %s", line, cause);
    return line ? text : text + sizeof "line 0:";
}

static const char *take_record(const flipdrop_batch *read, record_taker *take, batch *cases)
{
    flipdrop_note fault;
    if (read->records->unreadable && flipdrop_batch_fault(read, 0, NULL, &fault) == FLIPDROP_OK)
        return at_line(fault.place.line, fault.text);
    batch_resize(cases, cases->count + 1);
    const char *complaint = take(read, cases, cases->count - 1);
    return complaint ? at_line(read->records->place.line, complaint) : NULL;
}

const char *read_records(const char *text, size_t size, flipdrop_format format, record_taker *take,
                         batch *cases)
{
    flipdrop_reader *reader;
    flipdrop_batch *read;
    fail_on_error(flipdrop_reader_from_memory(text, size, format, &reader));
    if (cases->operation->size)
        fail_on_error(flipdrop_reader_set_size(reader, cases->operation->size));
    fail_on_error(flipdrop_batch_new(1, &read));
    const char *complaint = NULL;
    do {
        flipdrop_read(reader, read); /* an error comes with a note */
        if (read->note_count > 0)
            complaint = at_line(read->notes->place.line, read->notes->text);
        else if (read->count > 0)
            complaint = take_record(read, take, cases);
    } while (!complaint && !read->last);
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    return complaint || cases->count > 0 ? complaint : "it holds no case";
}
