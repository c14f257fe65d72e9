#include "program/files.h"

#include "program/program.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

FILE *text_stream(char **text)
{
    static size_t unused_size;
    FILE *stream = open_memstream(text, &unused_size);
    if (!stream)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
    return stream;
}

void close_text(FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        fail_on_error(FLIPDROP_ERROR_MEMORY);
}

char *read_file(const char *path, size_t *size)
{
    char *bytes, chunk[1 << 16];
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    FILE *copy = text_stream(&bytes);
    *size = 0;
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0; *size += count)
        if (fwrite(chunk, 1, count, copy) != count)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
    if (ferror(file))
        fail("%s: %s", path, strerror(errno));
    fclose(file);
    close_text(copy);
    return bytes;
}

bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool is_stream(const char *path)
{
    return is_standard_output(path) || strcmp(path, "/dev/stderr") == 0 ||
           fnmatch("/dev/fd/*", path, 0) == 0 || fnmatch("/proc/*/fd/*", path, 0) == 0;
}

char *real_path(const char *path, char *real)
{
    char name[PATH_MAX], link[PATH_MAX], folder[PATH_MAX];
    snprintf(real, PATH_MAX, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        ssize_t length = readlink(real, link, sizeof link - 1);
        const char *slash = strrchr(real, '/');
        if (length < 0)
            snprintf(link, sizeof link, "%s", slash ? slash + 1 : real);
        else
            link[length] = '\0';
        snprintf(name, sizeof name, "%s", real);
        if (!realpath(dirname(name), folder))
            break;
        if (snprintf(real, PATH_MAX, "%s/%s", *link == '/' ? "" : folder, link) >= PATH_MAX)
            fail("%s: %s", path, strerror(ENAMETOOLONG));
        if (length < 0)
            break;
    }
    return real;
}

/* The file is written as `partial`, which then takes the place of `target`. */
typedef struct destination {
    char target[PATH_MAX], partial[PATH_MAX + 32];
    bool in_place; /* a device or a pipe must not be replaced */
} destination;

static destination destination_of(const char *path)
{
    destination self;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        fail("%s: %s", path, strerror(EISDIR));
    self.in_place = is_stream(path) || (exists && !S_ISREG(status.st_mode));
    real_path(path, self.target);
    snprintf(self.partial, sizeof self.partial, "%s.%ld.partial", self.target, (long)getpid());
    return self;
}

void require_writable(const char *option, const char *path)
{
    if (!*path)
        fail("%s needs the name of a file", option);
    if (is_stream(path))
        return;
    destination place = destination_of(path);
    if (place.in_place)
        return;
    FILE *file = fopen(place.partial, "w");
    if (!file)
        fail("%s: %s%s", path, strerror(errno),
             errno == ENOENT ? "; its folder is missing, so choose a folder that exists" : "");
    fclose(file);
    unlink(place.partial);
}

void save_file(const char *path, void (*write)(FILE *out, const void *context), const void *context)
{
    if (is_standard_output(path)) {
        write(results_stream(), context);
        return;
    }
    destination place = destination_of(path);
    FILE *file = place.in_place ? fopen(path, "a") : fopen(place.partial, "w");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    write(file, context);
    bool written = !ferror(file);
    if (fclose(file) == 0 && written && (place.in_place || !rename(place.partial, place.target)))
        return;
    int cause = errno;
    unlink(place.partial);
    fail("%s: %s", path, strerror(cause));
}
