/* Turns the bytes of a text file into the one form that readers see: ASCII stays
 * itself, a line ends with LF, and every kind of space but the tab is ' '. Other
 * characters are only ever quoted, so their encoding does not matter. */
#include "formats/stream/bytes.h"
#include "formats/stream/source.h"

#include <errno.h>

bool decoder_open(decoder *self, const char *bytes, size_t size)
{
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return true;
    /* UCS-2 is UTF-16 without its surrogate pairs, which only names hold. glibc has it built in,
     * but loads UTF-16 from a module, which a static program or a small system may lack. */
    iconv_t opened = iconv_open("UTF-8", *bytes == '\xff' ? "UCS-2LE" : "UCS-2BE");
    self->from_utf16 = (intptr_t)opened == -1 ? NULL : opened;
    return self->from_utf16;
}

/* What cannot be converted becomes '?', so that at worst it spoils one record. */
static char *to_utf8(decoder *self, char *out, size_t size)
{
    /* The input moves to the far end of the room, clear of the output. */
    size_t room = (DECODE_GROWTH - 1) * size + 2 * sizeof self->partial;
    size_t left = self->partial_size + size;
    char *in = out + room;
    memmove(in + self->partial_size, out, size);
    memcpy(in, self->partial, self->partial_size);
    while (iconv(self->from_utf16, &in, &left, &out, &room) == (size_t)-1 &&
           (errno == EILSEQ || size == 0)) {
        size_t unit = left < 2 ? left : 2;
        *out++ = '?';
        in += unit;
        left -= unit;
    }
    memcpy(self->partial, in, self->partial_size = left);
    return out;
}

/* As signed numbers, the bytes above ASCII are below ' ' too. */
static flags16 special_bytes(const char *at)
{
    flags16 bytes = (flags16)load16(at);
    return (bytes < ' ') & (bytes != '\n');
}

/* The first byte that may need a change. */
static char *find_special(char *at, char *end)
{
    while (at < end && !bits_of(special_bytes(at) | special_bytes(at + 16) |
                                special_bytes(at + 32) | special_bytes(at + 48)))
        at += 64;
    while (at < end && !bits_of(special_bytes(at)))
        at += 16;
    at += at < end ? __builtin_ctzll(bits_of(special_bytes(at))) : 0;
    return at < end ? at : end;
}

/* Turns any wide space or mark that ends at `end` into ASCII, and returns the new end. */
static char *fold(const char *line, char *end)
{
    /* Byte order marks are among them, since joined files have them anywhere. */
    static const char *const folds[][2] = {
        {u8"\u00a0", " "}, {u8"\u202f", " "}, {u8"\u2007", " "},   {u8"\u2009", " "},
        {u8"\u3000", " "}, {u8"\u200b", ""},  {u8"\ufeff", ""},    {u8"\uff1a", ":"},
        {u8"\uff1d", "="}, {u8"\uff5c", "|"}, {u8"\u2026", "..."},
    };
    for (size_t i = 0; i < sizeof folds / sizeof *folds; i++) {
        ptrdiff_t length = (ptrdiff_t)strlen(folds[i][0]);
        if (end - line >= length && memcmp(end - length, folds[i][0], (size_t)length) == 0)
            return mempcpy(end - length, folds[i][1], strlen(folds[i][1]));
    }
    /* After ASCII this byte continues no character, so it is Latin-1's no-break space. */
    if (end[-1] == '\xa0' && (end - line == 1 || (uint8_t)end[-2] < 0x80))
        end[-1] = ' ';
    return end;
}

/* A CR ends its line at once, so that a terminal need not wait. A second one stays a CR until the
 * next byte shows what it is: CR CR LF, which Python's csv module writes on Windows, ends one line.
 */
char *decode(decoder *self, const char *line, char *fresh, size_t size)
{
    char *end = self->from_utf16 ? to_utf8(self, fresh, size) : fresh + size, *out = fresh;
    if (size == 0 && out > line && out[-1] == '\r')
        out[-1] = '\n';
    for (char *in = fresh; in < end;) {
        bool ends_return = self->after_return && *in == '\n';
        if (out > line && out[-1] == '\r') {
            out[-1] = '\n';
            out -= ends_return;
        }
        in += ends_return;
        char *special = find_special(in, end);
        if (out != in)
            memmove(out, in, (size_t)(special - in));
        out += special - in;
        self->after_return &= special == in && !ends_return;
        if (special == end)
            break;
        char byte = *special;
        bool is_blank = byte == '\f' || byte == '\v' || byte == '\x1a'; /* DOS's end of file */
        *out++ = byte == '\r' && !self->after_return ? '\n' : is_blank ? ' ' : byte;
        out = (uint8_t)byte < 0x80 ? out : fold(line, out);
        self->after_return = byte == '\r';
        in = special + 1;
    }
    return out;
}
