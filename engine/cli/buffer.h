/* Growing buffers, in which a job's output waits for its turn. */
#ifndef CLI_BUFFER_H
#define CLI_BUFFER_H

#include <stdio.h>
#include <string.h>

typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

void buffer_grow(buffer *self, size_t room);

/* Returns the end, with room for `room` more bytes. buffer_keep says how many were used. */
static inline char *buffer_room(buffer *self, size_t room)
{
    if (self->capacity - self->size <= room)
        buffer_grow(self, room);
    return self->bytes + self->size;
}

static inline void buffer_keep(buffer *self, const char *end)
{
    self->size = (size_t)(end - self->bytes);
}

static inline void buffer_add(buffer *self, const char *text)
{
    buffer_keep(self, stpcpy(buffer_room(self, strlen(text)), text));
}

/* Room for an array, in a buffer that is used for nothing else. */
static inline void *buffer_array(buffer *self, size_t count, size_t size)
{
    return buffer_room(self, count * size);
}

void buffer_add_number(buffer *self, unsigned long long number);
void buffer_print(buffer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a quoted string. Bytes that are not UTF-8 become U+FFFD. */
void buffer_add_json(buffer *self, const char *text);
/* Adds text for a terminal, with control characters and stray bytes escaped. */
void buffer_add_escaped(buffer *self, const char *text);

/* A stream that adds to the buffer. Close it before using the buffer again. */
FILE *buffer_stream(buffer *self);

void buffer_free(buffer *self);

/* Writes to standard output. Exits if that fails: quietly, when a pipe has closed. */
void write_output(const char *bytes, size_t size);

#endif
