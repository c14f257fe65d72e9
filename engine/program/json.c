#include "program/json.h"

#include "program/program.h"

#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The length of the UTF-8 character that `text` starts with, or 0 if there is none. */
static int decode(const char *text, wchar_t *code)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static iconv_t from_utf8;
    *code = (unsigned char)*text;
    if (*code < 0x80)
        return 1;
    char *in = (char *)text, *out = (char *)code;
    size_t in_left = strnlen(text, 4), out_left = sizeof *code;
    pthread_mutex_lock(&lock);
    if (!from_utf8 && (intptr_t)(from_utf8 = iconv_open("WCHAR_T", "UTF-8")) == -1)
        fail("cannot read UTF-8: %s", strerror(errno));
    iconv(from_utf8, &in, &in_left, &out, &out_left); /* stops once it has filled `code` */
    pthread_mutex_unlock(&lock);
    return out_left == 0 && *code <= 0x10ffff ? (int)(in - text) : 0;
}

static bool is_control(wchar_t code)
{
    return code < ' ' || (code > '~' && code < 0xa0);
}

int printable_length(const char *text)
{
    wchar_t code;
    int length = decode(text, &code);
    return is_control(code) ? 0 : length;
}

char *put_json_string(char *out, const char *text)
{
    *out++ = '"';
    while (*text) {
        wchar_t code;
        int length = decode(text, &code);
        if (length == 0 || is_control(code)) {
            out += sprintf(out, "\\u%04x", length ? (unsigned)code : 0xfffd);
        } else {
            if (code == '"' || code == '\\')
                *out++ = '\\';
            out = mempcpy(out, text, (size_t)length);
        }
        text += length ? length : 1;
    }
    *out++ = '"';
    return out;
}

void write_json_string(FILE *out, const char *text)
{
    char *quoted = allocate(json_string_room(text), 1);
    fwrite(quoted, 1, (size_t)(put_json_string(quoted, text) - quoted), out);
    free(quoted);
}

void write_json_member(FILE *out, const char *key, const char *text)
{
    fprintf(out, "\"%s\": ", key);
    write_json_string(out, text);
}
