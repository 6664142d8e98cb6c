// Encodes MP3 with LAME, through libsndfile.
#pragma once

#include "sink.h"

#include <sndfile.h>

typedef struct mp3_encoder {
    SNDFILE *sound;
    sound_sink *out;
    sf_count_t position;
} mp3_encoder;

static inline sf_count_t mp3_length(void *state)
{
    return (sf_count_t)((mp3_encoder *)state)->out->length;
}

static inline sf_count_t mp3_tell(void *state)
{
    return ((mp3_encoder *)state)->position;
}

static inline sf_count_t mp3_seek(sf_count_t offset, int whence, void *state)
{
    mp3_encoder *self = state;
    return self->position = offset + (whence == SEEK_CUR   ? self->position
                                      : whence == SEEK_END ? mp3_length(self)
                                                           : 0);
}

static inline sf_count_t mp3_write(const void *bytes, sf_count_t size, void *state)
{
    mp3_encoder *self = state;
    sound_write_at(self->out, self->position, bytes, size);
    self->position += size;
    return size;
}

static inline const char *mp3_refusal(const sound_sink *out)
{
    for (int rate = out->rate, doublings = 0; out->channels <= 2 && rate <= 48000 && doublings < 3;
         rate *= 2, ++doublings)
        if (rate == 32000 || rate == 44100 || rate == 48000)
            return NULL;
    return "MP3 holds 1 or 2 channels, at a rate of 32000, 44100 or 48000, or a half or a quarter of those";
}

// The bit rate is constant, so that readers work out the right length of a file whose header was never
// finished.
static inline void mp3_open_encoder(sound_sink *out, void *state)
{
    mp3_encoder *self = state;
    SF_VIRTUAL_IO calls = {.get_filelen = mp3_length, .seek = mp3_seek, .write = mp3_write, .tell = mp3_tell};
    SF_INFO info = {.samplerate = out->rate,
                    .channels = out->channels,
                    .format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III};
    int mode = SF_BITRATE_MODE_CONSTANT;
    double compression = 0.44; // 192 kbit/s from 32,000 Hz up
    self->out = out;
    self->sound = sf_open_virtual(&calls, SFM_WRITE, &info, self);
    if (!self->sound) {
        sound_fail_to_encode(out, sf_strerror(NULL));
        return;
    }
    sf_command(self->sound, SFC_SET_BITRATE_MODE, &mode, sizeof mode);
    sf_command(self->sound, SFC_SET_COMPRESSION_LEVEL, &compression, sizeof compression);
    sf_command(self->sound, SFC_UPDATE_HEADER_NOW, NULL, 0); // An empty file would otherwise have no frame.
}

static inline void mp3_encode(sound_sink *out, void *state, const double *samples, size_t frames)
{
    const mp3_encoder *self = state;
    if (sf_writef_double(self->sound, samples, (sf_count_t)frames) != (sf_count_t)frames)
        sound_fail_to_encode(out, sf_strerror(self->sound));
}

static inline void mp3_close_encoder(sound_sink *out, void *state)
{
    const mp3_encoder *self = state;
    const int error = self->sound ? sf_close(self->sound) : 0;
    if (error)
        sound_fail_to_encode(out, sf_error_number(error));
}

static const sound_encoder sound_mp3_encoder = {sizeof(mp3_encoder), true,       mp3_refusal,
                                                mp3_open_encoder,    mp3_encode, mp3_close_encoder};
