#include "formats/stream/decode.h"

#include "formats/stream/bytes.h"

decoder decoder_for(const char *bytes, size_t size)
{
    decoder self = {.encoding = ENCODING_BYTES};
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        self.encoding = ENCODING_UTF16_LE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        self.encoding = ENCODING_UTF16_BE;
    return self;
}

/* Each half of a surrogate pair is encoded alone. */
static char *put_utf8(char *out, unsigned unit)
{
    if (unit >= 0x800) {
        *out++ = (char)(0xe0 | unit >> 12);
        *out++ = (char)(0x80 | (unit >> 6 & 0x3f));
    } else if (unit >= 0x80) {
        *out++ = (char)(0xc0 | unit >> 6);
    }
    *out++ = (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3f));
    return out;
}

static char *from_utf16(decoder *self, char *out, size_t size)
{
    if (size == 0 && self->has_half)
        return put_utf8(out, self->half);
    /* Moved to the far end of the room, the input stays ahead of the output. */
    const uint8_t *in = memmove(out + (DECODE_GROWTH - 1) * size, out, size);
    for (size_t i = 0; i < size; i++) {
        unsigned first = self->half, second = in[i];
        if (self->has_half)
            out = put_utf8(out, self->encoding == ENCODING_UTF16_LE ? second << 8 | first
                                                                    : first << 8 | second);
        self->half = (uint8_t)second;
        self->has_half = !self->has_half;
    }
    return out;
}

/* The first byte that may need a change. */
static char *find_special(char *at, char *end)
{
    for (; at < end; at += 16) {
        flags16 bytes = (flags16)load16(at);
        /* As signed numbers, the bytes above ASCII are below ' ' too. */
        uint64_t special = bits_of((bytes < ' ') & (bytes != '\n'));
        if (special) {
            at += __builtin_ctzll(special);
            break;
        }
    }
    return at < end ? at : end;
}

/* Replaces any wide space that ends at `end`, and returns the new end. */
static char *fold_space(const char *line, char *end)
{
    static const struct {
        char bytes[4];
        uint8_t length, width;
    } spaces[] = {
        {"\xc2\xa0", 2, 1},     /* no-break */
        {"\xe2\x80\xaf", 3, 1}, /* narrow no-break */
        {"\xe2\x80\x87", 3, 1}, /* figure */
        {"\xe2\x80\x89", 3, 1}, /* thin */
        {"\xe3\x80\x80", 3, 1}, /* ideographic */
        {"\xa1\xa1", 2, 1},     /* ideographic, in CP949 */
        {"\xe2\x80\x8b", 3, 0}, /* zero width */
        {"\xef\xbb\xbf", 3, 0}, /* a byte order mark, which joined files have anywhere */
    };
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        int length = spaces[i].length;
        if (end - line >= length && memcmp(end - length, spaces[i].bytes, length) == 0) {
            end[-length] = ' ';
            return end - length + spaces[i].width;
        }
    }
    /* After ASCII this byte continues no character, so it is Latin-1's no-break space. */
    if (end[-1] == '\xa0' && (end - line == 1 || (uint8_t)end[-2] < 0x80))
        end[-1] = ' ';
    return end;
}

static char *put_special(const char *line, char *out, char byte)
{
    const char dos_end_of_file = '\x1a';
    if (byte == '\r')
        byte = '\n';
    else if (byte == '\f' || byte == '\v' || byte == dos_end_of_file)
        byte = ' ';
    *out++ = byte;
    return (uint8_t)byte < 0x80 ? out : fold_space(line, out);
}

char *decode(decoder *self, const char *line, char *fresh, size_t size)
{
    char *end = self->encoding == ENCODING_BYTES ? fresh + size : from_utf16(self, fresh, size);
    char *out = fresh;
    for (char *in = fresh; in < end;) {
        /* A return has ended the line already, so that a terminal need not wait. */
        in += self->after_return && *in == '\n';
        char *special = find_special(in, end);
        if (out != in)
            memmove(out, in, (size_t)(special - in));
        out += special - in;
        self->after_return = special < end && *special == '\r';
        if (special == end)
            break;
        out = put_special(line, out, *special);
        in = special + 1;
    }
    return out;
}
