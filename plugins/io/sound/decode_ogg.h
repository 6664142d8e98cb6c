// Decodes the Vorbis or Opus stream of one link of an Ogg file, and checks every page.
#pragma once

#include "source.h"

#include <opus_multistream.h>
#include <vorbis/codec.h>

enum { ogg_header_bytes = 27, opus_granule_rate = 48000, opus_longest_packet = 5760 };

typedef struct ogg_decoder {
    ogg_sync_state sync;
    ogg_stream_state stream;
    bool has_stream, is_past_first_pages, has_sound;
    int64_t page_granule;

    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state synthesis;
    vorbis_block block;

    OpusMSDecoder *opus;
    float *floats;
    int64_t granule;   // Opus counts frames at 48,000 Hz, whatever rate it is decoded at.
    size_t to_discard; // frames with which the encoder started up
} ogg_decoder;

// False at the end of the link.
static inline bool ogg_read_page(sound_source *in, ogg_decoder *self, ogg_page *page)
{
    const bool is_unfinished = self->has_stream && !ogg_stream_eos(&self->stream);
    if (!sound_has_text(in, in->offset, "OggS")) {
        if (!is_unfinished)
            return false;
        const bool goes_on =
            sound_has_byte(in, in->offset + 3) && sound_has_byte(in, sound_skip_filler(in, in->offset));
        return goes_on ? sound_fail_as_damaged(in) : sound_end_unfinished(in);
    }
    const size_t segments = sound_number(in, in->offset + ogg_header_bytes - 1, 1, true);
    size_t size = ogg_header_bytes + segments;
    for (size_t i = 0; i < segments; ++i)
        size += sound_number(in, in->offset + ogg_header_bytes + i, 1, true);
    char *buffer = ogg_sync_buffer(&self->sync, (long)size);
    if (!buffer)
        return sound_fail(in, strerror(ENOMEM));
    if (sound_copy(in, in->offset, buffer, size, size) < size) {
        const bool is_last_page = sound_number(in, in->offset + 5, 1, true) & 4;
        return is_last_page || sound_has_later_frame(in, 0x4f676753 /* "OggS" */, UINT32_MAX)
                   ? sound_fail_as_truncated(in)
                   : sound_end_unfinished(in);
    }
    ogg_sync_wrote(&self->sync, (long)size);
    if (ogg_sync_pageout(&self->sync, page) != 1)
        return sound_fail_as_damaged(in);
    if (ogg_page_bos(page) && self->is_past_first_pages)
        return false;
    self->is_past_first_pages = !ogg_page_bos(page);
    in->offset += size;
    return true;
}

// Passes over the pages of other streams, such as video. A capture of a broadcast joins it at some later page
// than the one after its headers, so a gap is damage only once there has been sound.
static inline bool ogg_read_packet(sound_source *in, ogg_decoder *self, ogg_packet *packet)
{
    for (ogg_page page;;) {
        const int result = self->has_stream ? ogg_stream_packetout(&self->stream, packet) : 0;
        if (result > 0)
            return true;
        if (result < 0 && self->has_sound)
            return sound_fail_as_damaged(in);
        if (result < 0)
            continue;
        if (!ogg_read_page(in, self, &page))
            return false;
        if (!self->has_stream && page.body_len >= 8 &&
            (memcmp(page.body, "\1vorbis", 7) == 0 || memcmp(page.body, "OpusHead", 8) == 0))
            self->has_stream = ogg_stream_init(&self->stream, ogg_page_serialno(&page)) == 0;
        if (!self->has_stream && self->is_past_first_pages)
            return false;
        if (self->has_stream && ogg_stream_pagein(&self->stream, &page) == 0)
            self->page_granule = ogg_page_granulepos(&page);
    }
}

static inline bool vorbis_open_decoder(sound_source *in, ogg_decoder *self, ogg_packet *packet)
{
    vorbis_info_init(&self->info);
    vorbis_comment_init(&self->comment);
    for (int i = 0; i < 3; ++i)
        if ((i > 0 && !ogg_read_packet(in, self, packet)) ||
            vorbis_synthesis_headerin(&self->info, &self->comment, packet) != 0)
            return false;
    in->rate = (int)self->info.rate;
    in->channels = self->info.channels;
    return vorbis_synthesis_init(&self->synthesis, &self->info) == 0 &&
           vorbis_block_init(&self->synthesis, &self->block) == 0;
}

// Opus decodes at five rates only. The lowest that holds the rate of the encoder's input is taken.
static inline bool opus_open_decoder(sound_source *in, ogg_decoder *self, ogg_packet *packet)
{
    static const unsigned char stereo[] = {0, 1};
    const unsigned char *head = packet->packet;
    if (packet->bytes < 19 || head[9] == 0 || (head[18] ? packet->bytes < 21 + head[9] : head[9] > 2))
        return false;
    const uint32_t rate = head[12] | head[13] << 8 | head[14] << 16 | (uint32_t)head[15] << 24;
    in->rate = rate == 0 || rate > 24000 ? 48000
               : rate > 16000            ? 24000
               : rate > 12000            ? 16000
               : rate > 8000             ? 12000
                                         : 8000;
    in->channels = head[9];
    self->to_discard = (head[10] | head[11] << 8) / (opus_granule_rate / in->rate);
    self->floats = malloc(sizeof(float) * opus_longest_packet * in->channels);
    self->opus =
        head[18]
            ? opus_multistream_decoder_create(in->rate, in->channels, head[19], head[20], head + 21, NULL)
            : opus_multistream_decoder_create(in->rate, in->channels, 1, in->channels - 1, stereo, NULL);
    return self->floats && self->opus &&
           opus_multistream_decoder_ctl(self->opus, OPUS_SET_GAIN((int16_t)(head[16] | head[17] << 8))) ==
               OPUS_OK &&
           ogg_read_packet(in, self, packet); // The second packet holds the tags.
}

static inline void ogg_open_decoder(sound_source *in, void *state)
{
    ogg_decoder *self = state;
    ogg_packet packet;
    ogg_sync_init(&self->sync);
    if (!ogg_read_packet(in, self, &packet))
        sound_fail(in, "it is an Ogg file with neither Vorbis nor Opus in it");
    else if (!(packet.packet[0] == 'O' ? opus_open_decoder : vorbis_open_decoder)(in, self, &packet))
        sound_fail(in, "its header is truncated or damaged");
}

static inline bool vorbis_decode_packet(sound_source *in, ogg_decoder *self, ogg_packet *packet)
{
    if (vorbis_synthesis(&self->block, packet) != 0 ||
        vorbis_synthesis_blockin(&self->synthesis, &self->block) != 0)
        return packet->bytes == 0 || sound_fail_as_damaged(in);
    float **channels;
    const int frames = vorbis_synthesis_pcmout(&self->synthesis, &channels);
    double *samples = sound_add_frames(in, frames);
    for (int i = 0; samples && i < frames; ++i)
        for (int channel = 0; channel < in->channels; ++channel)
            *samples++ = channels[channel][i];
    return vorbis_synthesis_read(&self->synthesis, frames) == 0;
}

// The last page's granule position tells how much of it is padding, which may be more than one packet.
static inline bool opus_decode_packet(sound_source *in, ogg_decoder *self, const ogg_packet *packet)
{
    const int64_t step = opus_granule_rate / in->rate;
    int64_t frames = opus_multistream_decode_float(self->opus, packet->packet, (opus_int32)packet->bytes,
                                                   self->floats, opus_longest_packet, 0);
    if (frames < 0)
        return sound_fail_as_damaged(in);
    const int64_t start = self->granule;
    self->granule = packet->granulepos >= 0 ? packet->granulepos : start + frames * step;
    const int64_t end = self->page_granule;
    if (ogg_stream_eos(&self->stream) && end >= 0)
        frames = end > start ? (int64_t)smaller(frames, end / step - start / step) : 0;
    const size_t discarded = smaller(frames, self->to_discard);
    self->to_discard -= discarded;
    return sound_add_floats(in, self->floats + discarded * in->channels, frames - discarded);
}

static inline bool ogg_decode(sound_source *in, void *state)
{
    ogg_decoder *self = state;
    ogg_packet packet;
    if (!ogg_read_packet(in, self, &packet))
        return false;
    self->has_sound = true;
    return self->opus ? opus_decode_packet(in, self, &packet) : vorbis_decode_packet(in, self, &packet);
}

// Each of these calls takes a state that is still all zeros.
static inline void ogg_close_decoder(void *state)
{
    ogg_decoder *self = state;
    opus_multistream_decoder_destroy(self->opus);
    free(self->floats);
    vorbis_block_clear(&self->block);
    vorbis_dsp_clear(&self->synthesis);
    vorbis_comment_clear(&self->comment);
    vorbis_info_clear(&self->info);
    ogg_stream_clear(&self->stream);
    ogg_sync_clear(&self->sync);
}

static const sound_decoder sound_ogg_decoder = {sizeof(ogg_decoder), ogg_open_decoder, ogg_decode,
                                                ogg_close_decoder};
