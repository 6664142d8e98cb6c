// The bytes of a sound file, which decoders address by offset, so that a pipe and a file are read alike.
#pragma once

#include "../input.h"

#include <stdint.h>

// The parsers call some functions in a hundred places, and a copy in each would slow every first run's
// compiling.
#define SOUND_NOT_INLINED __attribute__((noinline, unused)) static

// A decoder looks this far past the samples to judge what follows them.
enum { sound_lookahead = 64 << 10 };

typedef struct sound_source {
    io_stream stream;
    const kernel *k;     // of the call that is running
    danbi_status status; // After a failure or a stop, nothing more is read or reported.
    uint64_t offset;     // A pipe forgets the bytes before this one.
    off_t origin;        // where a regular file's descriptor stood at first
    io_bytes window;
    uint64_t window_offset;
    bool window_is_last;
    bool has_warned; // An earlier lap of a loop has said all that there is to say.

    // The decoder sets these.
    int rate, channels;
    uint64_t stated_frames; // or 0
    io_bytes samples;       // interleaved doubles, from the last call of `decode`
} sound_source;

// A decoder starts at the source's offset, and leaves it behind the last byte that it used.
typedef struct sound_decoder {
    size_t state_size;
    void (*open)(sound_source *in, void *state);
    bool (*decode)(sound_source *in, void *state); // False at the end. It may give no samples before that.
    void (*close)(void *state);
} sound_decoder;

// Ctrl-C also ends the program that feeds a pipe, so an input that breaks off during a stop is no failure.
SOUND_NOT_INLINED bool sound_fail(sound_source *in, const char *cause)
{
    if (in->status == DANBI_OK)
        in->status = in->stream.has_peer && danbi_run_state(in->k) != DANBI_RUNNING
                         ? DANBI_DONE
                         : danbi_fail(in->k, "cannot read %s as sound: %s", in->stream.name, cause);
    return false;
}

static inline bool sound_fail_as_damaged(sound_source *in)
{
    char cause[64];
    snprintf(cause, sizeof cause, "it is damaged after byte %llu", (unsigned long long)in->offset);
    return sound_fail(in, cause);
}

static inline bool sound_fail_as_truncated(sound_source *in)
{
    return sound_fail(in, "it is truncated or damaged, since it holds less than its header says");
}

// Waits for `size` bytes at `at`, and gives how many are there: possibly more, and fewer only at the end.
// `bytes` is valid until the next look at the source.
SOUND_NOT_INLINED size_t sound_peek(sound_source *in, uint64_t at, size_t size, const uint8_t **bytes)
{
    io_bytes *window = &in->window;
    const bool is_regular = S_ISREG(in->stream.status.st_mode);
    *bytes = (const uint8_t *)"";
    if (at < in->window_offset || (is_regular && at > in->window_offset + window->size)) {
        if (!is_regular || lseek(in->stream.fd, (off_t)(in->origin + at), SEEK_SET) < 0)
            return 0;
        in->window_offset = at;
        in->window_is_last = false;
        window->size = 0;
    }
    while (in->status == DANBI_OK && !in->window_is_last && in->window_offset + window->size < at + size) {
        const uint64_t needed = is_regular || at < in->offset ? at : in->offset;
        if (needed > in->window_offset) {
            const size_t used = smaller(needed - in->window_offset, window->size);
            io_drop_front(window, used);
            in->window_offset += used;
        }
        size_t got = 0;
        in->status =
            io_make_room(window, sound_lookahead)
                ? io_read_some(in->k, &in->stream, window->data + window->size, sound_lookahead, &got)
                : io_fail_to_read(in->k, &in->stream, ENOMEM);
        window->size += got;
        in->window_is_last = got == 0;
    }
    if (at >= in->window_offset + window->size)
        return 0;
    *bytes = (const uint8_t *)window->data + (at - in->window_offset);
    return in->window_offset + window->size - at;
}

// Copies what is there of `size` bytes, once `least` of them have arrived.
static inline size_t sound_copy(sound_source *in, uint64_t at, void *target, size_t least, size_t size)
{
    const uint8_t *bytes;
    const size_t count = smaller(sound_peek(in, at, least, &bytes), size);
    memcpy(target, bytes, count);
    return count;
}

static inline bool sound_has_byte(sound_source *in, uint64_t at)
{
    const uint8_t *bytes;
    return sound_peek(in, at, 1, &bytes) > 0;
}

// Waits for no byte after the first that differs.
SOUND_NOT_INLINED bool sound_has_text(sound_source *in, uint64_t at, const char *text)
{
    for (const uint8_t *bytes; *text; ++text)
        if (sound_peek(in, at++, 1, &bytes) == 0 || *bytes != (uint8_t)*text)
            return false;
    return true;
}

// An unsigned integer of up to 8 bytes. Bytes past the end count as 0.
SOUND_NOT_INLINED uint64_t sound_number(sound_source *in, uint64_t at, size_t size, bool is_big_endian)
{
    uint8_t bytes[8] = {0};
    sound_copy(in, at, bytes, size, size);
    uint64_t number = 0;
    for (size_t i = 0; i < size; ++i)
        number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return number;
}

// Taggers put ID3 and APE tags before and after files of any format. Samples may spell "ID3" by chance, so
// the bits that are clear in its version, flags and size are checked too.
static inline uint64_t sound_skip_tags(sound_source *in, uint64_t at)
{
    for (;;) {
        if (sound_has_text(in, at, "ID3") && (sound_number(in, at + 3, 7, true) & 0xf8ff0f80808080) == 0) {
            const bool has_footer = sound_number(in, at + 5, 1, true) & 0x10;
            uint64_t size = 0;
            for (int i = 6; i < 10; ++i)
                size = size << 7 | (sound_number(in, at + i, 1, true) & 0x7f);
            at += size + (has_footer ? 20 : 10);
        } else if (sound_has_text(in, at, "APETAGEX")) {
            at += 32 + sound_number(in, at + 12, 4, false);
        } else if (sound_has_text(in, at, "TAG")) {
            at += 128;
        } else {
            return at;
        }
    }
}

// Skips tags, and the zeros with which some programs fill a file up.
static inline uint64_t sound_skip_filler(sound_source *in, uint64_t at)
{
    at = sound_skip_tags(in, at);
    for (const uint64_t far = at + sound_lookahead; at < far && sound_has_byte(in, at); ++at)
        if (sound_number(in, at, 1, true) != 0)
            break;
    return sound_skip_tags(in, at);
}

// Whether the header of a frame follows soon: four bytes that agree with `header` in the bits of `mask`.
static inline bool sound_has_later_frame(sound_source *in, uint32_t header, uint32_t mask)
{
    const uint8_t *bytes;
    const size_t size = smaller(sound_peek(in, in->offset + 1, sound_lookahead, &bytes), sound_lookahead);
    uint32_t word = 0;
    for (size_t i = 0; i < size; ++i) {
        word = word << 8 | bytes[i];
        if (((word ^ header) & mask) == 0)
            return true;
    }
    return false;
}

// A recording that states no length may have been ended at any byte.
static inline bool sound_end_unfinished(sound_source *in)
{
    if (in->status == DANBI_OK && !in->has_warned)
        danbi_warn(in->k, "%s is unfinished or truncated, and is read up to its last whole frame",
                   in->stream.name);
    for (const uint8_t *bytes; sound_has_byte(in, in->offset);)
        in->offset += sound_peek(in, in->offset, 1, &bytes);
    return false;
}

// Appends `frames` to the decoded samples, for the caller to fill. NULL after a failure.
static inline double *sound_add_frames(sound_source *in, size_t frames)
{
    const size_t size = frames * in->channels * sizeof(double);
    if (!io_make_room(&in->samples, size)) {
        sound_fail(in, strerror(ENOMEM));
        return NULL;
    }
    in->samples.size += size;
    return (double *)(in->samples.data + in->samples.size - size);
}

static inline bool sound_add_floats(sound_source *in, const float *floats, size_t frames)
{
    double *samples = sound_add_frames(in, frames);
    for (size_t i = 0; samples && i < frames * in->channels; ++i)
        samples[i] = floats[i];
    return samples != NULL;
}
