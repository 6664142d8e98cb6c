// Encodes FLAC with libFLAC, and corrects the length in its header after each frame.
#pragma once

#include "sink.h"

#include <FLAC/stream_encoder.h>

typedef struct flac_encoder {
    FLAC__StreamEncoder *flac;
    sound_sink *out;
    uint64_t position, frames;
    int32_t integers[sound_samples_per_call];
} flac_encoder;

static inline FLAC__StreamEncoderWriteStatus flac_write(const FLAC__StreamEncoder *flac,
                                                        const FLAC__byte *bytes, size_t size, uint32_t frames,
                                                        uint32_t number, void *state)
{
    (void)flac, (void)number;
    flac_encoder *self = state;
    sound_write_at(self->out, self->position, bytes, size);
    self->position += size;
    self->frames += frames;
    if (frames > 0) {
        // The length has 36 bits, and shares byte 21 with the size of a sample. 0 leaves it open.
        uint8_t length[5];
        sound_put(length, (uint64_t)(self->out->bits - 1) << 36 | (self->frames >> 36 ? 0 : self->frames), 5,
                  true);
        sound_write_at(self->out, 21, length, sizeof length);
    }
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static inline FLAC__StreamEncoderSeekStatus flac_seek(const FLAC__StreamEncoder *flac, FLAC__uint64 position,
                                                      void *state)
{
    (void)flac;
    ((flac_encoder *)state)->position = position;
    return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
}

static inline FLAC__StreamEncoderTellStatus flac_tell_written(const FLAC__StreamEncoder *flac,
                                                              FLAC__uint64 *position, void *state)
{
    (void)flac;
    *position = ((flac_encoder *)state)->position;
    return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

static inline const char *flac_refusal(const sound_sink *out)
{
    if (out->channels > 8 || out->bits > 24)
        return "FLAC holds at most 8 channels, as pcm16 or pcm24";
    return FLAC__format_sample_rate_is_valid(out->rate) ? NULL : "FLAC cannot hold so high a rate";
}

// libFLAC holds a block back until it is full, so at a low rate a block is cut to half a second.
static inline void flac_open_encoder(sound_sink *out, void *state)
{
    flac_encoder *self = state;
    FLAC__StreamEncoder *flac = self->flac = FLAC__stream_encoder_new();
    self->out = out;
    if (!flac || !FLAC__stream_encoder_set_channels(flac, out->channels) ||
        !FLAC__stream_encoder_set_bits_per_sample(flac, out->bits) ||
        !FLAC__stream_encoder_set_sample_rate(flac, out->rate) ||
        !FLAC__stream_encoder_set_streamable_subset(flac, false) ||
        !FLAC__stream_encoder_set_blocksize(flac, out->rate < 32 ? 16 : smaller(out->rate / 2, 4096)) ||
        FLAC__stream_encoder_init_stream(flac, flac_write, flac_seek, flac_tell_written, NULL, self) !=
            FLAC__STREAM_ENCODER_INIT_STATUS_OK)
        sound_fail_to_encode(out, "libFLAC cannot start");
}

static inline void flac_encode(sound_sink *out, void *state, const double *samples, size_t frames)
{
    flac_encoder *self = state;
    for (size_t i = 0; i < frames * out->channels; ++i)
        self->integers[i] = sound_quantize(samples[i], out->bits);
    if (!FLAC__stream_encoder_process_interleaved(self->flac, self->integers, frames))
        sound_fail_to_encode(out, FLAC__stream_encoder_get_resolved_state_string(self->flac));
}

static inline void flac_close_encoder(sound_sink *out, void *state)
{
    const flac_encoder *self = state;
    if (!self->flac)
        return;
    if (!FLAC__stream_encoder_finish(self->flac))
        sound_fail_to_encode(out, FLAC__stream_encoder_get_resolved_state_string(self->flac));
    FLAC__stream_encoder_delete(self->flac);
}

static const sound_encoder sound_flac_encoder = {sizeof(flac_encoder), false,       flac_refusal,
                                                 flac_open_encoder,    flac_encode, flac_close_encoder};
