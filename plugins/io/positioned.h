// Reads at a given place in a regular file, which many workers may do at once.
#pragma once

#include "raw_input.h"

static inline danbi_status io_read_from(const kernel *k, const io_stream *stream, off_t start, void *bytes,
                                        size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(stream->fd, (char *)bytes + done, size - done, start + (off_t)done);
        if (got == 0)
            return danbi_fail(k, "%s became shorter while it was read", stream->name);
        if (got < 0 && errno != EINTR)
            return io_fail_to_read(k, stream, errno);
        done += got < 0 ? 0 : got;
    }
    return DANBI_OK;
}
