// Numbered files, whose path has %d or %04d in its last part. A letter after the field makes it plain text,
// as in "50%done.png".
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The field's percent sign, or NULL if the path names one file.
static inline const char *io_find_series_field(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (const char *sign = slash ? slash : path; (sign = strchr(sign, '%')); ++sign) {
        const size_t digits = strspn(sign + 1, "0123456789");
        if ((digits > 0 && (sign[1] != '0' || digits > 3)) || sign[1 + digits] != 'd')
            continue;
        const int after = sign[2 + digits] | ('a' ^ 'A');
        if (after < 'a' || after > 'z')
            return sign;
    }
    return NULL;
}

// False if the name is too long.
static inline bool io_name_in_series(char name[PATH_MAX], const char *path, long long number)
{
    const char *field = io_find_series_field(path);
    char *letter;
    const int width = (int)strtol(field + 1, &letter, 10);
    return snprintf(name, PATH_MAX, "%.*s%0*lld%s", (int)(field - path), path, width, number, letter + 1) <
           PATH_MAX;
}
