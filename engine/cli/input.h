/* The files that a command reads, and its messages about them. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/pipeline.h"

typedef struct input {
    flipdrop_format format;
    int size, side;
    const char *field; /* NULL to let the reader choose */
    size_t batch_capacity;
    /* For taking jobs. */
    char **files; /* those to come; ends with NULL */
    const char *file;
    int descriptor;
    flipdrop_reader *reader;
    uint64_t records;
    /* For giving them out. */
    const char *advised_file;
    summary totals;
    int status;
} input;

#define FIELD_HELP \
    "  --field NAME     the CSV column or JSON key to read (default: by name and content)\n"

/* Takes the operands as the files, or standard input if there are none. */
void input_open(input *self, int argc, char **argv);

/* A pipeline over the files, whose context is the struct that begins with `self`. A file
 * that cannot be opened gives a job with a message and no batch. */
pipeline input_pipeline(input *self, job_work *work);

/* Adds "FILE:LINE:COLUMN: text" to `out`. */
void write_message(buffer *out, const job *current, const flipdrop_note *note);
/* Adds it to the job's messages, and lets it count towards the exit status. */
void report(job *current, const flipdrop_note *note);
/* Reports the batch's notes up to record `index`. `next` is the first not yet reported. */
void report_notes(job *current, size_t index, size_t *next);

/* Adds the JSON keys that say where a record is from and what, if `fault` is not NULL,
 * is wrong with it. */
void write_json_origin(buffer *out, const job *current, size_t index, const flipdrop_note *fault);

#endif
