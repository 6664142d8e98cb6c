// Finds out whether the run already has a file open, under whatever name and in whichever kernel.
#pragma once

#include "stream.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

// Whether another descriptor has the stream's file open with `access`, O_RDONLY or O_WRONLY. Those that
// were inherited lack FD_CLOEXEC, and do not count.
static inline bool io_is_also_open(const io_stream *stream, int access)
{
    DIR *descriptors = S_ISREG(stream->status.st_mode) ? opendir("/proc/self/fd") : NULL;
    if (!descriptors)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(descriptors));) {
        const int fd = (int)strtol(entry->d_name, NULL, 10);
        struct stat other;
        if (entry->d_name[0] == '.' || fd == stream->fd || fstat(fd, &other) != 0 ||
            other.st_dev != stream->status.st_dev || other.st_ino != stream->status.st_ino)
            continue;
        const int mode = fcntl(fd, F_GETFL) & O_ACCMODE;
        found = (fcntl(fd, F_GETFD) & FD_CLOEXEC) && (mode == access || mode == O_RDWR);
    }
    closedir(descriptors);
    return found;
}

// Whether the stream's file is mapped into memory, as a buffer's is.
static inline bool io_is_mapped(const io_stream *stream)
{
    FILE *maps = S_ISREG(stream->status.st_mode) ? fopen("/proc/self/maps", "re") : NULL;
    if (!maps)
        return false;
    char wanted[64];
    snprintf(wanted, sizeof wanted, " %02x:%02x %llu ", major(stream->status.st_dev),
             minor(stream->status.st_dev), (unsigned long long)stream->status.st_ino);
    bool found = false;
    for (char line[512]; !found && fgets(line, sizeof line, maps);)
        found = strstr(line, wanted) != NULL;
    fclose(maps);
    return found;
}
