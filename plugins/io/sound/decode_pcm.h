// Decodes samples that come in blocks of one size: integers, floats, A-law, mu-law, ADPCM and GSM.
#pragma once

#include "extent.h"
#include "virtual_file.h"

#include <endian.h>

typedef struct pcm_decoder {
    sound_header header;
    sound_virtual_file file;
    bool knows_justification;
} pcm_decoder;

static inline void pcm_open_decoder(sound_source *in, void *state)
{
    pcm_decoder *self = state;
    const sound_header *header = &self->header;
    sound_read_header(in, &self->header);
    if (header->block_bytes == 0 || header->block_frames == 0) {
        sound_fail(in, "its header is damaged");
        return;
    }
    in->offset = header->data_start;
    in->stated_frames =
        header->is_open_ended ? 0 : header->data_size / header->block_bytes * header->block_frames;
    self->file = (sound_virtual_file){.in = in, .start = header->data_start, .length = INT64_MAX / 2};
}

// libsndfile decodes compressed blocks only in a WAV file, so it is shown the longest that it can count.
static inline bool pcm_start_decoding(sound_source *in, pcm_decoder *self)
{
    const sound_header *header = &self->header;
    SF_INFO info = {0};
    if (header->wav_format_size == 0) {
        info = (SF_INFO){
            .samplerate = in->rate, .channels = in->channels, .format = SF_FORMAT_RAW | header->format};
    } else {
        const uint32_t format_size = header->wav_format_size & ~1U;
        const uint32_t size = INT32_MAX / in->channels / header->block_frames * header->block_bytes;
        const uint32_t sizes[] = {htole32(20 + format_size + size), htole32(format_size), htole32(size)};
        io_bytes *prefix = &self->file.prefix;
        if (!io_append(prefix, "RIFF", 4) || !io_append(prefix, &sizes[0], 4) ||
            !io_append(prefix, "WAVEfmt ", 8) || !io_append(prefix, &sizes[1], 4) ||
            !io_append(prefix, header->wav_format, format_size) || !io_append(prefix, "data", 4) ||
            !io_append(prefix, &sizes[2], 4))
            return sound_fail(in, strerror(ENOMEM));
        self->file.length = (sf_count_t)(prefix->size + size);
    }
    return sound_virtual_open(&self->file, &info) || sound_fail(in, sf_strerror(NULL));
}

// The WAV format keeps a narrow sample in the high bits of its 4 bytes, but arecord uses the low ones under
// the same header. The first sample that fits only one of the two decides.
static inline void pcm_find_justification(sound_source *in, pcm_decoder *self, size_t size)
{
    sound_header *header = &self->header;
    uint64_t at = in->offset;
    while (at < in->offset + size && sound_number(in, at, 4, false) == 0)
        at += 4;
    self->knows_justification = at < in->offset + size;
    const uint64_t end = smaller(at + 4UL * sound_lookahead, header->data_start + header->data_size);
    for (; self->knows_justification && at < end && sound_has_byte(in, at + 3); at += 4) {
        const uint32_t word = sound_number(in, at, 4, header->is_big_endian);
        if (word & 0xff)
            return;
        if (word >> 24 != 0 && word >> 24 != 0xff) {
            header->spare_bits = 0;
            return;
        }
    }
}

static inline bool pcm_decode(sound_source *in, void *state)
{
    pcm_decoder *self = state;
    const sound_header *header = &self->header;
    const size_t size = sound_next_bytes(in, &self->header), rest = size % header->block_bytes;
    self->file.end = in->offset + size;
    if (size == 0 || (!self->file.sound && !pcm_start_decoding(in, self)))
        return false;
    if (header->spare_bits && !self->knows_justification)
        pcm_find_justification(in, self, size);

    // The last block of ADPCM may be short, and then lacks two samples for each byte.
    const size_t missing = (header->block_bytes - rest) * 2 / in->channels;
    const bool has_short_block =
        rest > 0 && header->format != SF_FORMAT_GSM610 && missing < header->block_frames;
    const size_t frames = size / header->block_bytes * header->block_frames +
                          (has_short_block ? header->block_frames - missing : 0);
    if (sound_virtual_decode(&self->file, frames) < frames)
        return sound_fail_as_damaged(in);
    in->offset += size;

    double *samples = (double *)in->samples.data;
    for (size_t i = 0; header->spare_bits && i < frames * in->channels; ++i)
        samples[i] = (int32_t)((uint32_t)(int32_t)(samples[i] * 0x1p31) << header->spare_bits) * 0x1p-31;
    return true;
}

static inline void pcm_close_decoder(void *state)
{
    sound_virtual_close(&((pcm_decoder *)state)->file);
}

static const sound_decoder sound_pcm_decoder = {sizeof(pcm_decoder), pcm_open_decoder, pcm_decode,
                                                pcm_close_decoder};
