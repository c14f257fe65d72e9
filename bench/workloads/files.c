#include "bench/workloads/files.h"

flipdrop_error read_and_answer(const implementation *rules, const task *input, answer *output,
                               flipdrop_format format, record_answerer *answer_records)
{
    flipdrop_reader *reader = NULL;
    flipdrop_batch *read = NULL;
    flipdrop_error error =
        flipdrop_reader_from_memory(input->text, input->text_bytes, format, &reader);
    if (!error)
        error = flipdrop_batch_new(RECORDS_AT_ONCE, &read);
    for (size_t done = 0; !error; done += read->count) {
        error = flipdrop_read(reader, read);
        if (!error && read->count > output->count - done)
            error = FLIPDROP_ERROR_INPUT;
        if (!error && read->count > 0)
            error = answer_records(rules, read, answer_value(output, 0, done));
        if (read->last)
            break;
    }
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    return error;
}
