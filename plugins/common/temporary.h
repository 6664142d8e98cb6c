// A file for what does not fit in memory.
#pragma once

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Gives a file with no name, or NULL. tmpfile alone ignores TMPDIR, and its /tmp is often kept in memory.
static inline FILE *open_temporary_file(void)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/danbi.XXXXXX", folder && *folder ? folder : "/var/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return tmpfile();
    unlink(path);
    FILE *file = fdopen(descriptor, "w+");
    if (!file)
        close(descriptor);
    return file;
}
