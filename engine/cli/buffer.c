#include "cli/buffer.h"

#include "formats/write.h"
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

/* The length of the printable UTF-8 character at `text`, or 0. */
static int printable_length(const char *text)
{
    static const unsigned least[] = {' ', 0xa0, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    int more = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (more == 0)
        return bytes[0] >= ' ' && bytes[0] <= '~';
    unsigned code = bytes[0] & (0x7fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[more] && code <= 0x10ffff && !is_surrogate ? more + 1 : 0;
}

static void add_text(buffer *self, const char *text, bool as_json)
{
    while (*text) {
        int length = printable_length(text);
        unsigned char byte = (unsigned char)*text;
        if (as_json && (byte == '"' || byte == '\\'))
            buffer_add(self, "\\");
        if (length)
            buffer_keep(self, mempcpy(buffer_room(self, 4), text, (size_t)length));
        else if (as_json)
            buffer_print(self, "\\u%04x", byte < 0x80 ? byte : 0xfffd);
        else
            buffer_print(self, "\\x%02x", byte);
        text += length ? length : 1;
    }
}

void buffer_add_json(buffer *self, const char *text)
{
    buffer_add(self, "\"");
    add_text(self, text, true);
    buffer_add(self, "\"");
}

void buffer_add_escaped(buffer *self, const char *text)
{
    add_text(self, text, false);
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
