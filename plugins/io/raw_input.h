// Keeps a raw reader from taking a file's header for items. It looks only at bytes that have already arrived.
#pragma once

#include "input.h"

#include <danbi/signatures.h>

// The first bytes of a stream.
typedef struct io_raw_start {
    size_t size;
    unsigned char bytes[DANBI_SIGNATURE_REACH];
} io_raw_start;

// Items of u8 are a file's own bytes, whatever it holds.
#define IO_IS_BYTE(T) __builtin_types_compatible_p(T, uint8_t)

// Takes the next bytes of the stream, and fails once they complete a known signature.
static inline danbi_status io_check_raw_bytes(const kernel *k, const io_stream *stream, io_raw_start *start,
                                              const void *bytes, size_t size)
{
    size = smaller(size, sizeof start->bytes - start->size);
    if (size == 0)
        return DANBI_OK;
    memcpy(start->bytes + start->size, bytes, size);
    start->size += size;
    const char *format = danbi_known_format(start->bytes, start->size);
    return *format
               ? danbi_fail(k,
                            "%s holds no raw items: it is %s; to take it as raw all the same, use io.read "
                            "of u8, or io.read_at with an `offset`",
                            stream->name, format)
               : DANBI_OK;
}

// The same for a regular file, whose items start at `place`. Only the start of a file is a header.
static inline danbi_status io_check_raw_file(const kernel *k, const io_stream *stream, off_t place)
{
    unsigned char bytes[DANBI_SIGNATURE_REACH];
    const ssize_t got = place == 0 ? pread(stream->fd, bytes, sizeof bytes, 0) : 0;
    return io_check_raw_bytes(k, stream, &(io_raw_start){0}, bytes, got > 0 ? got : 0);
}
