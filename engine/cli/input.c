#include "cli/input.h"

#include "program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each message and row of JSON repeats the file's name, so long names get short batches. */
enum { LONG_NAME = 128, LONG_NAME_BATCH = 64 };

void input_open(input *self, int argc, char **argv)
{
    static char *standard_input[] = {"-", NULL};
    if (self->field && !*self->field)
        fail("--field takes the name of a column or key");
    self->files = optind < argc ? argv + optind : standard_input;
    for (char **file = self->files; *file; file++)
        if (strlen(*file) > LONG_NAME && self->batch_capacity > LONG_NAME_BATCH)
            self->batch_capacity = LONG_NAME_BATCH;
}

static bool is_standard_input(const char *file)
{
    return strcmp(file, "-") == 0;
}

static void write_file_name(buffer *out, const char *file)
{
    buffer_add_escaped(out, is_standard_input(file) ? "<stdin>" : file);
}

static void close_file(input *self)
{
    flipdrop_reader_free(self->reader);
    self->reader = NULL;
    if (!is_standard_input(self->file))
        close(self->descriptor);
}

/* Returns what is wrong, or NULL. */
static const char *open_file(input *self)
{
    struct stat facts;
    self->descriptor = is_standard_input(self->file) ? STDIN_FILENO : open(self->file, O_RDONLY);
    if (self->descriptor < 0)
        return strerror(errno);
    if (fstat(self->descriptor, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        close_file(self);
        return "this is a folder (directory); name the files in it, as in FOLDER/*";
    }
    fail_on_error(flipdrop_reader_from_descriptor(self->descriptor, self->format, &self->reader));
    fail_on_error(flipdrop_reader_set_size(self->reader, self->size));
    fail_on_error(flipdrop_reader_set_side(self->reader, self->side));
    fail_on_error(flipdrop_reader_set_field(self->reader, self->field));
    return NULL;
}

static bool take_batch(void *context, job *next)
{
    input *self = context;
    const char *problem = NULL;
    if (!self->reader) {
        if (!*self->files)
            return false;
        self->file = *self->files++;
        problem = open_file(self);
    }
    next->file = self->file;
    next->first = self->records;
    next->count = 0;
    if (problem) {
        write_file_name(&next->messages, self->file);
        buffer_print(&next->messages, ": %s\n", problem);
        next->status = EXIT_TROUBLE;
        flipdrop_batch_free(next->read);
        next->read = NULL;
        return true;
    }
    if (!next->read)
        fail_on_error(flipdrop_batch_new(self->batch_capacity, &next->read));
    /* A failure is told by the batch's last note. */
    flipdrop_read(self->reader, next->read);
    next->count = next->read->count;
    self->records += next->count;
    if (next->read->last)
        close_file(self);
    return true;
}

static void write_errors(const buffer *text)
{
    if (text->size)
        fwrite(text->bytes, 1, text->size, stderr);
}

static bool give_answers(void *context, job *done)
{
    input *self = context;
    write_output(done->output.bytes, done->output.size);
    write_errors(&done->messages);
    if (done->advice.size && self->advised_file != done->file) {
        self->advised_file = done->file;
        write_errors(&done->advice);
    }
    summary_add(&self->totals, &done->totals);
    if (done->status > self->status)
        self->status = done->status;
    return true;
}

pipeline input_pipeline(input *self, job_work *work)
{
    /* One thread reads at a time, so more than a few would only wait. */
    return (pipeline){
        .context = self, .take = take_batch, .work = work, .give = give_answers, .most_threads = 4};
}

void write_message(buffer *out, const job *current, const flipdrop_note *note)
{
    flipdrop_place place = note->place;
    bool is_wthor = current->read->format == FLIPDROP_FORMAT_WTHOR;
    write_file_name(out, current->file);
    if (place.line)
        buffer_print(out, is_wthor ? ": game %" PRIu64 : ":%" PRIu64, place.line);
    if (place.column)
        buffer_print(out, ":%" PRIu64, place.column);
    buffer_print(out, ": %s%s\n", note->severity == FLIPDROP_WARNING ? "warning: " : "",
                 note->text);
}

void report(job *current, const flipdrop_note *note)
{
    static const int statuses[] = {[FLIPDROP_WARNING] = EXIT_WELL,
                                   [FLIPDROP_FINDING] = EXIT_FINDING,
                                   [FLIPDROP_FAILURE] = EXIT_TROUBLE};
    write_message(&current->messages, current, note);
    if (statuses[note->severity] > current->status)
        current->status = statuses[note->severity];
}

void report_notes(job *current, size_t index, size_t *next)
{
    const flipdrop_batch *read = current->read;
    while (*next < read->note_count && read->notes[*next].record <= index)
        report(current, &read->notes[(*next)++]);
}

void write_json_origin(buffer *out, const job *current, size_t index, const flipdrop_note *fault)
{
    buffer_add(out, ",\"file\":");
    buffer_add_json(out, current->file);
    if (current->read->format != FLIPDROP_FORMAT_WTHOR) {
        buffer_add(out, ",\"line\":");
        buffer_add_number(out, current->read->records[index].place.line);
    }
    if (fault) {
        buffer_add(out, ",\"error\":");
        buffer_add_json(out, fault->text);
    }
}
