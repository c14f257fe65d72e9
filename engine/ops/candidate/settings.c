#include "ops/candidate/settings.h"

#include "program/files.h"

#include <stdlib.h>
#include <string.h>

const char *candidate_setting(const char *key, size_t index)
{
    static char *settings;
    static size_t size;
    if (!settings && getenv("FLIPDROP_CANDIDATE"))
        settings = read_file(getenv("FLIPDROP_CANDIDATE"), &size);
    size_t length = strlen(key);
    for (size_t at = 0; settings && at < size; at += strlen(settings + at) + 1)
        if (strncmp(settings + at, key, length) == 0 && settings[at + length] == '=' &&
            index-- == 0)
            return settings + at + length + 1;
    return NULL;
}
