// Encodes Vorbis and Opus. libsndfile would give each file a random serial number, and hold a page of quiet
// sound back for many seconds.
#pragma once

#include "sink.h"

#include <opus.h>
#include <vorbis/vorbisenc.h>

typedef struct ogg_encoder {
    ogg_stream_state stream;
    int64_t granule_rate, written_granule;

    vorbis_info info;
    vorbis_dsp_state analysis;
    vorbis_block block;

    OpusEncoder *opus;
    opus_int32 delay; // frames by which the encoder's output lags
    int64_t frames, encoded_frames;
    float floats[2 * 48000 / sound_lossy_calls_per_second];
} ogg_encoder;

// A page ends after a quarter of a second, and after the headers as both codecs require.
static inline void ogg_write_packet(sound_sink *out, ogg_encoder *self, ogg_packet *packet, bool ends_page)
{
    if (ogg_stream_packetin(&self->stream, packet) != 0)
        sound_fail_to_encode(out, strerror(ENOMEM));
    if (!ends_page && !packet->e_o_s && packet->granulepos - self->written_granule < self->granule_rate / 4)
        return;
    self->written_granule = packet->granulepos;
    for (ogg_page page; ogg_stream_flush(&self->stream, &page);) {
        sound_append(out, page.header, page.header_len);
        sound_append(out, page.body, page.body_len);
    }
}

static inline const char *vorbis_refusal(const sound_sink *out)
{
    return out->channels <= 2 && out->rate >= 8000 && out->rate <= 192000
               ? NULL
               : "Vorbis is written with 1 or 2 channels, at a rate from 8000 to 192000";
}

static inline void vorbis_open_encoder(sound_sink *out, void *state)
{
    ogg_encoder *self = state;
    vorbis_comment comment;
    ogg_packet headers[3];
    vorbis_comment_init(&comment);
    vorbis_info_init(&self->info);
    self->granule_rate = out->rate;
    if (ogg_stream_init(&self->stream, 1) != 0 ||
        vorbis_encode_init_vbr(&self->info, out->channels, out->rate, 0.6F) != 0 ||
        vorbis_analysis_init(&self->analysis, &self->info) != 0 ||
        vorbis_block_init(&self->analysis, &self->block) != 0 ||
        vorbis_analysis_headerout(&self->analysis, &comment, &headers[0], &headers[1], &headers[2]) != 0)
        sound_fail_to_encode(out, "libvorbis cannot start");
    for (int i = 0; i < 3 && out->status == DANBI_OK; ++i)
        ogg_write_packet(out, self, &headers[i], i != 1);
}

// No frames mean the end.
static inline void vorbis_encode(sound_sink *out, void *state, const double *samples, size_t frames)
{
    ogg_encoder *self = state;
    float **channels = vorbis_analysis_buffer(&self->analysis, (int)frames);
    for (size_t i = 0; i < frames; ++i)
        for (int channel = 0; channel < out->channels; ++channel)
            channels[channel][i] = (float)*samples++;
    vorbis_analysis_wrote(&self->analysis, (int)frames);
    for (ogg_packet packet; vorbis_analysis_blockout(&self->analysis, &self->block) == 1;) {
        if (vorbis_analysis(&self->block, &packet) == 0)
            ogg_write_packet(out, self, &packet, false);
        else
            sound_fail_to_encode(out, "libvorbis failed");
    }
}

static inline void vorbis_close_encoder(sound_sink *out, void *state)
{
    ogg_encoder *self = state;
    if (out->status == DANBI_OK)
        vorbis_encode(out, self, NULL, 0);
    vorbis_block_clear(&self->block);
    vorbis_dsp_clear(&self->analysis);
    vorbis_info_clear(&self->info);
    ogg_stream_clear(&self->stream);
}

static inline const char *opus_refusal(const sound_sink *out)
{
    const int rate = out->rate;
    return out->channels <= 2 &&
                   (rate == 8000 || rate == 12000 || rate == 16000 || rate == 24000 || rate == 48000)
               ? NULL
               : "Opus is written with 1 or 2 channels, at a rate of 8000, 12000, 16000, 24000 or 48000";
}

static inline void opus_open_encoder(sound_sink *out, void *state)
{
    ogg_encoder *self = state;
    self->granule_rate = 48000;
    self->opus = opus_encoder_create(out->rate, out->channels, OPUS_APPLICATION_AUDIO, NULL);
    if (!self->opus || ogg_stream_init(&self->stream, 1) != 0 ||
        opus_encoder_ctl(self->opus, OPUS_SET_BITRATE(64000 * out->channels)) != OPUS_OK ||
        opus_encoder_ctl(self->opus, OPUS_GET_LOOKAHEAD(&self->delay)) != OPUS_OK) {
        sound_fail_to_encode(out, "libopus cannot start");
        return;
    }
    uint8_t head[19] = "OpusHead\1", tags[21] = "OpusTags\5\0\0\0DANBI";
    head[9] = out->channels;
    sound_put(sound_put(head + 10, self->delay * self->granule_rate / out->rate, 2, false), out->rate, 4,
              false);
    ogg_write_packet(out, self, &(ogg_packet){.packet = head, .bytes = sizeof head}, true);
    ogg_write_packet(out, self, &(ogg_packet){.packet = tags, .bytes = sizeof tags}, true);
}

// Encodes `floats`, and leaves silence in them. The last packet's granule position cuts its padding off.
static inline bool opus_write_packet(sound_sink *out, ogg_encoder *self)
{
    uint8_t bytes[1500];
    const int frames = out->rate / sound_lossy_calls_per_second;
    ogg_packet packet = {.packet = bytes,
                         .bytes = opus_encode_float(self->opus, self->floats, frames, bytes, sizeof bytes)};
    memset(self->floats, 0, sizeof self->floats);
    self->encoded_frames += frames;
    packet.e_o_s = self->encoded_frames >= self->frames + self->delay;
    packet.granulepos =
        (packet.e_o_s ? self->frames + self->delay : self->encoded_frames) * (self->granule_rate / out->rate);
    if (packet.bytes < 0)
        sound_fail_to_encode(out, opus_strerror((int)packet.bytes));
    else
        ogg_write_packet(out, self, &packet, false);
    return !packet.e_o_s;
}

static inline void opus_encode_samples(sound_sink *out, void *state, const double *samples, size_t frames)
{
    ogg_encoder *self = state;
    for (size_t i = 0; i < frames * out->channels; ++i)
        self->floats[i] = (float)samples[i];
    self->frames += (int64_t)frames;
    if ((int)frames == out->rate / sound_lossy_calls_per_second)
        opus_write_packet(out, self);
}

static inline void opus_close_encoder(sound_sink *out, void *state)
{
    ogg_encoder *self = state;
    for (bool goes_on = true; goes_on && out->status == DANBI_OK;)
        goes_on = opus_write_packet(out, self);
    opus_encoder_destroy(self->opus);
    ogg_stream_clear(&self->stream);
}

static const sound_encoder sound_vorbis_encoder = {sizeof(ogg_encoder), true,          vorbis_refusal,
                                                   vorbis_open_encoder, vorbis_encode, vorbis_close_encoder};
static const sound_encoder sound_opus_encoder = {
    sizeof(ogg_encoder), true, opus_refusal, opus_open_encoder, opus_encode_samples, opus_close_encoder};
