// Writes uncompressed samples, and corrects the header after each batch. The headers are made here, since
// libsndfile gives a pipe the length 0 and cannot turn a plain WAV file into RF64.
#pragma once

#include "sink.h"

#define W64_SUFFIX "\xf3\xac\xd3\x11\x8c\xd1\x00\xc0\x4f\x8e\xdb\x8a"

// A pipe states this in a length of 64 bits. With the largest number, FFmpeg would read nothing.
static const uint64_t pcm_endless = (uint64_t)1 << 52;

typedef struct pcm_encoder pcm_encoder;

typedef struct pcm_container {
    const char *format;
    uint8_t *(*put_header)(uint8_t *at, const sound_sink *out, const pcm_encoder *self);
    bool is_big_endian;
    bool is_padded; // to an even size
} pcm_container;

struct pcm_encoder {
    const pcm_container *container;
    uint64_t size; // of the samples
    uint8_t bytes[sound_samples_per_call * 4];
};

static inline unsigned pcm_frame_bytes(const sound_sink *out)
{
    return out->channels * out->bits / 8;
}

// libsndfile takes the floats of an extensible Wave64 file for integers.
static inline bool wav_is_extensible(const sound_sink *out)
{
    return (out->channels > 2 || out->bits > 16) && !(out->is_float && strcmp(out->format, "w64") == 0);
}

static inline uint8_t *wav_put_format(uint8_t *at, const sound_sink *out)
{
    // These are the usual speakers of mono, stereo, quadraphonic, 5.1 and 7.1 sound.
    static const uint32_t speakers[9] = {[1] = 0x4, [2] = 0x3, [4] = 0x33, [6] = 0x3f, [8] = 0x63f};
    at = sound_put(at, wav_is_extensible(out) ? 0xfffe : out->is_float ? 3 : 1, 2, false);
    at = sound_put(at, out->channels, 2, false);
    at = sound_put(at, out->rate, 4, false);
    at = sound_put(at, smaller((uint64_t)out->rate * pcm_frame_bytes(out), UINT32_MAX), 4, false);
    at = sound_put(at, pcm_frame_bytes(out), 2, false);
    at = sound_put(at, out->bits, 2, false);
    if (!wav_is_extensible(out))
        return at;
    at = sound_put(at, 22, 2, false);
    at = sound_put(at, out->bits, 2, false);
    at = sound_put(at, out->channels <= 8 ? speakers[out->channels] : 0, 4, false);
    at = sound_put(at, out->is_float ? 3 : 1, 4, false);
    return SOUND_PUT_TEXT(at, "\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71");
}

// A JUNK chunk keeps room for the 64-bit lengths of RF64. Players take the largest length for "until it
// ends".
static inline uint8_t *wav_put_header(uint8_t *at, const sound_sink *out, const pcm_encoder *self)
{
    const uint64_t size = out->can_seek ? self->size : pcm_endless, frames = size / pcm_frame_bytes(out);
    const uint64_t file_size = !out->can_seek ? size + 256 : out->length > 0 ? out->length - 8 : 0;
    const bool is_long = (out->can_seek && file_size >= UINT32_MAX) || strcmp(out->format, "rf64") == 0;
    const bool fits = out->can_seek && !is_long;
    at = is_long ? SOUND_PUT_TEXT(at, "RF64") : SOUND_PUT_TEXT(at, "RIFF");
    at = SOUND_PUT_TEXT(sound_put(at, fits ? file_size : UINT32_MAX, 4, false), "WAVE");
    if (out->can_seek || is_long) {
        at = sound_put(is_long ? SOUND_PUT_TEXT(at, "ds64") : SOUND_PUT_TEXT(at, "JUNK"), 28, 4, false);
        const uint64_t sizes[] = {file_size, size, frames};
        for (int i = 0; i < 3; ++i)
            at = sound_put(at, is_long ? sizes[i] : 0, 8, false);
        at = sound_put(at, 0, 4, false);
    }
    at = wav_put_format(sound_put(SOUND_PUT_TEXT(at, "fmt "), wav_is_extensible(out) ? 40 : 16, 4, false),
                        out);
    if (out->is_float)
        at = sound_put(SOUND_PUT_TEXT(at, "fact\4\0\0\0"), fits ? frames : UINT32_MAX, 4, false);
    return sound_put(SOUND_PUT_TEXT(at, "data"), fits ? self->size : UINT32_MAX, 4, false);
}

static inline uint8_t *w64_put_header(uint8_t *at, const sound_sink *out, const pcm_encoder *self)
{
    at = SOUND_PUT_TEXT(at, "riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb\x04\xc1\x00\x00");
    at = sound_put(at, out->can_seek ? out->length : pcm_endless + 256, 8, false);
    at = SOUND_PUT_TEXT(at, "wave" W64_SUFFIX "fmt " W64_SUFFIX);
    at = wav_put_format(sound_put(at, wav_is_extensible(out) ? 64 : 40, 8, false), out);
    return sound_put(SOUND_PUT_TEXT(at, "data" W64_SUFFIX), 24 + (out->can_seek ? self->size : pcm_endless),
                     8, false);
}

// Floats need AIFF-C. A pipe gets the length that SoX gives one.
static inline uint8_t *aiff_put_header(uint8_t *at, const sound_sink *out, const pcm_encoder *self)
{
    const bool is_aifc = out->is_float || strcmp(out->format, "aifc") == 0;
    const uint64_t frames = (out->can_seek ? self->size : 0x7f000000) / pcm_frame_bytes(out);
    const uint64_t size = frames * pcm_frame_bytes(out);
    const int exponent = ilogb(out->rate); // of an 80-bit float
    at = sound_put(SOUND_PUT_TEXT(at, "FORM"), out->can_seek ? out->length - 8 : size + (is_aifc ? 64 : 46),
                   4, true);
    at = is_aifc ? SOUND_PUT_TEXT(at, "AIFCFVER\0\0\0\4\xa2\x80\x51\x40") : SOUND_PUT_TEXT(at, "AIFF");
    at = sound_put(SOUND_PUT_TEXT(at, "COMM"), is_aifc ? 24 : 18, 4, true);
    at = sound_put(at, out->channels, 2, true);
    at = sound_put(at, frames, 4, true);
    at = sound_put(at, out->bits, 2, true);
    at = sound_put(at, 16383 + exponent, 2, true);
    at = sound_put(at, (uint64_t)out->rate << (63 - exponent), 8, true);
    if (is_aifc)
        at = out->is_float ? SOUND_PUT_TEXT(at, "fl32\0\0") : SOUND_PUT_TEXT(at, "NONE\0\0");
    return sound_put(sound_put(SOUND_PUT_TEXT(at, "SSND"), 8 + size, 4, true), 0, 8, true);
}

static inline uint8_t *caf_put_header(uint8_t *at, const sound_sink *out, const pcm_encoder *self)
{
    const double rate = out->rate;
    uint64_t rate_bits;
    memcpy(&rate_bits, &rate, sizeof rate);
    at = sound_put(SOUND_PUT_TEXT(at, "caff\0\1\0\0desc"), 32, 8, true);
    at = SOUND_PUT_TEXT(sound_put(at, rate_bits, 8, true), "lpcm");
    const uint32_t words[] = {out->is_float, pcm_frame_bytes(out), 1, out->channels, out->bits};
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
        at = sound_put(at, words[i], 4, true);
    at = sound_put(SOUND_PUT_TEXT(at, "data"), out->can_seek ? 4 + self->size : UINT64_MAX, 8, true);
    return sound_put(at, 0, 4, true);
}

static inline uint8_t *au_put_header(uint8_t *at, const sound_sink *out, const pcm_encoder *self)
{
    const uint32_t size = out->can_seek && self->size <= INT32_MAX ? self->size : UINT32_MAX;
    const uint32_t words[] = {32, size, out->is_float ? 6 : 1 + out->bits / 8, out->rate, out->channels,
                              0,  0};
    at = SOUND_PUT_TEXT(at, ".snd");
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
        at = sound_put(at, words[i], 4, true);
    return at;
}

static const pcm_container pcm_containers[] = {
    {"wav", wav_put_header, false, true},  {"rf64", wav_put_header, false, true},
    {"w64", w64_put_header, false, false}, {"aiff", aiff_put_header, true, true},
    {"aifc", aiff_put_header, true, true}, {"caf", caf_put_header, true, false},
    {"au", au_put_header, true, false},    {"raw", NULL, false, false},
};

static inline void pcm_write_header(sound_sink *out, const pcm_encoder *self)
{
    uint8_t header[160];
    if (self->container->put_header)
        sound_write_at(out, 0, header, self->container->put_header(header, out, self) - header);
}

static inline const char *pcm_refusal(const sound_sink *out)
{
    (void)out;
    return NULL;
}

static inline void pcm_open_encoder(sound_sink *out, void *state)
{
    pcm_encoder *self = state;
    for (self->container = pcm_containers; strcmp(self->container->format, out->format) != 0;)
        ++self->container;
    pcm_write_header(out, self);
    pcm_write_header(out, self); // The file's length includes the header, and is known only now.
}

static inline void pcm_encode(sound_sink *out, void *state, const double *samples, size_t frames)
{
    pcm_encoder *self = state;
    const bool big = self->container->is_big_endian;
    const size_t count = frames * out->channels, size = frames * pcm_frame_bytes(out);
    if (self->container->put_header == aiff_put_header && out->can_seek && out->length + size >= UINT32_MAX) {
        sound_fail_to_encode(out, "an AIFF file ends at 4 GiB; WAV, CAF and FLAC have no such limit");
        return;
    }
    const int bits = out->bits;
    const bool is_float = out->is_float;
    uint8_t *at = self->bytes;
    for (size_t i = 0; i < count; ++i) {
        const union {
            float real;
            uint32_t word;
        } sample = {(float)samples[i]};
        // A constant width lets the compiler store each sample at once.
        at = is_float     ? sound_put(at, sample.word, 4, big)
             : bits == 16 ? sound_put(at, sound_quantize(samples[i], 16), 2, big)
             : bits == 24 ? sound_put(at, sound_quantize(samples[i], 24), 3, big)
                          : sound_put(at, sound_quantize(samples[i], 32), 4, big);
    }
    sound_append(out, self->bytes, size);
    self->size += size;
    pcm_write_header(out, self);
}

static inline void pcm_close_encoder(sound_sink *out, void *state)
{
    const pcm_encoder *self = state;
    if (out->can_seek && self->container->is_padded && self->size % 2 != 0) {
        sound_append(out, "", 1);
        pcm_write_header(out, self);
    }
}

static const sound_encoder sound_pcm_encoder = {sizeof(pcm_encoder), false,      pcm_refusal,
                                                pcm_open_encoder,    pcm_encode, pcm_close_encoder};
