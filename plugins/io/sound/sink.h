// Where an encoder's bytes go. They pass through an io_output, so that a full pipe parks the firing and every
// failure is seen.
#pragma once

#include "../../common/number.h"
#include "../output.h"

typedef struct sound_sink {
    io_output output;
    const kernel *k;     // of the call that is running
    danbi_status status; // of the first write that failed
    bool can_seek;
    uint64_t length;

    const char *format;
    int rate, channels, bits;
    bool is_float;
} sound_sink;

// An encoder keeps its file readable after every call, since the process may be killed at any time.
typedef struct sound_encoder {
    size_t state_size;
    // A lossy encoder gets 20 ms in each call but the last, since its bytes depend on how samples are
    // batched.
    bool is_lossy;
    const char *(*refusal)(const sound_sink *out); // why it cannot hold these samples, or NULL
    void (*open)(sound_sink *out, void *state);
    void (*encode)(sound_sink *out, void *state, const double *samples, size_t frames);
    void (*close)(sound_sink *out, void *state);
} sound_encoder;

enum { sound_lossy_calls_per_second = 50, sound_samples_per_call = 16384 };

static inline void sound_fail_to_encode(sound_sink *out, const char *cause)
{
    if (out->status == DANBI_OK)
        out->status = danbi_fail(out->k, "cannot write %s: %s", out->output.stream.name, cause);
}

static inline void sound_append(sound_sink *out, const void *bytes, size_t size)
{
    if (out->status == DANBI_OK)
        out->status = io_write_all(out->k, &out->output, bytes, size);
    out->length += size;
}

// Appends, or else corrects earlier bytes. A pipe cannot go back, so its header leaves the length open.
static inline void sound_write_at(sound_sink *out, uint64_t at, const void *bytes, size_t size)
{
    if (at >= out->length)
        sound_append(out, bytes, size);
    else if (out->can_seek && out->status == DANBI_OK &&
             pwrite(out->output.stream.fd, bytes, size, (off_t)at) < 0)
        out->status = io_fail_to_write(out->k, &out->output, errno);
}

// Rounds a sample from -1 to 1 so that reading and writing a file gives its samples back.
static inline int32_t sound_quantize(double sample, int bits)
{
    const double steps = (double)(1LL << (bits - 1));
    return i32_from_real(LESSER(sample * steps, steps - 1));
}

// Stores the low `size` bytes of a number, and gives the byte after them.
static inline uint8_t *sound_put(uint8_t *at, uint64_t number, int size, bool is_big_endian)
{
    for (int i = 0; i < size; ++i)
        at[is_big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
    return at + size;
}

#define SOUND_PUT_TEXT(at, text) ((uint8_t *)memcpy(at, text, sizeof(text) - 1) + sizeof(text) - 1)
