// What the readers with `loop = true` share. The kernel's file first names its struct `kernel`.
#pragma once

#include "input.h"

static inline danbi_status io_check_loop(const kernel *k, const io_stream *stream)
{
    return k->params.loop && !S_ISREG(stream->status.st_mode)
               ? danbi_fail(k, "cannot loop %s: only a regular file can be read again, and no pipe or device",
                            stream->name)
               : DANBI_OK;
}

static inline danbi_status io_end_empty_loop(const kernel *k, const io_stream *stream)
{
    danbi_warn(k, "%s has nothing to loop, so the stream is empty", stream->name);
    return DANBI_DONE;
}

// Goes back to `origin` at the end of a file that is looped. DANBI_DONE if it is not, or has no items.
static inline danbi_status io_rewind(const kernel *k, const io_stream *stream, off_t origin, bool has_items)
{
    if (!k->params.loop)
        return DANBI_DONE;
    if (!has_items)
        return io_end_empty_loop(k, stream);
    return lseek(stream->fd, origin, SEEK_SET) < 0 ? io_fail_to_read(k, stream, errno) : DANBI_OK;
}

// Gives the items of a frame, or of a whole picture. A lap of any other length would shift the next one.
static inline uint64_t io_loop_grain(const danbi_signal *signal)
{
    const uint64_t pixels = signal->width > 0 && signal->height > 0 ? signal->width * signal->height : 1;
    uint64_t grain;
    return __builtin_mul_overflow(pixels, signal->channels > 0 ? signal->channels : 1, &grain) ? UINT64_MAX
                                                                                               : grain;
}
