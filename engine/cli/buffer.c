#include "cli/buffer.h"

#include "formats/write.h"
#include "program/json.h"
#include "program/program.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

void buffer_grow(buffer *self, size_t room)
{
    self->capacity = self->size + self->size / 2 + room + 64;
    char *larger = realloc(self->bytes, self->capacity);
    if (!larger)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    self->bytes = larger;
}

void buffer_add_number(buffer *self, unsigned long long number)
{
    buffer_keep(self, write_number(buffer_room(self, MAX_NUMBER_TEXT), number));
}

void buffer_print(buffer *self, const char *format, ...)
{
    va_list arguments;
    for (size_t room = 256;;) {
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(buffer_room(self, room), room + 1, format, arguments);
        va_end(arguments);
        if (length <= room) {
            self->size += length;
            return;
        }
        room = length;
    }
}

void buffer_add_json(buffer *self, const char *text)
{
    buffer_keep(self, put_json_string(buffer_room(self, json_string_room(text)), text));
}

void buffer_add_escaped(buffer *self, const char *text)
{
    while (*text) {
        int length = printable_length(text);
        if (length)
            buffer_keep(self, mempcpy(buffer_room(self, 4), text, (size_t)length));
        else
            buffer_print(self, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
}

static ssize_t add_from_stream(void *self, const char *bytes, size_t size)
{
    buffer_keep(self, mempcpy(buffer_room(self, size), bytes, size));
    return (ssize_t)size;
}

FILE *buffer_stream(buffer *self)
{
    FILE *stream = fopencookie(self, "w", (cookie_io_functions_t){.write = add_from_stream});
    if (!stream)
        fail("%s", flipdrop_error_text(FLIPDROP_ERROR_MEMORY));
    return stream;
}

void buffer_free(buffer *self)
{
    free(self->bytes);
}

void write_output(const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno == EPIPE) {
            /* Our parent ignores the signal, but we end as any other filter would. */
            signal(SIGPIPE, SIG_DFL);
            raise(SIGPIPE);
            _exit(EXIT_TROUBLE);
        } else if (errno != EINTR) {
            fail("cannot write the output: %s", strerror(errno));
        }
    }
}
